/* The two halves of reading a scene, for those who change its tree in between. Call them in the C locale. */
#ifndef SCENE_SCENE_TREE_H
#define SCENE_SCENE_TREE_H

#include "scene/findings.h"

/* A tree of the text, through json_sort; NULL if it is no JSON. The caller deletes it. */
cJSON *scene_tree_read(const char *text, size_t length, findings *found);

typedef enum { SCENE_NEW, SCENE_EDITED } scene_age;

/* Checks a sorted tree, which is left resolved. *out is NULL unless nothing at all has been found wrong. */
drench_status scene_tree_check(cJSON *tree, const scene_files *files, scene_age age, findings *found, scene **out);

/* The same for an edit of `former` that has left the fixed keys alone, and so shares the meshes that they give. */
drench_status scene_tree_check_edit(cJSON *tree, const scene_files *files, const scene *former, findings *found,
                                    scene **out);

/* The same for a new scene whose things have the names and shapes of `former`'s. It borrows their meshes, and finds
 * every error, but leaves out the warnings that take a search of them. */
drench_status scene_tree_check_variant(cJSON *tree, const scene_files *files, const scene *former, findings *found,
                                       scene **out);

/* Whether it has, or borrows, any mesh. */
bool scene_has_meshes(const scene *parsed);

#endif
