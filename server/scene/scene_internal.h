/* What only this layer may do with a scene. Parsing the text and checking the tree are separate calls here, so that
 * edits and jobs can change the tree in between. Call them in the C locale. */
#ifndef SCENE_SCENE_INTERNAL_H
#define SCENE_SCENE_INTERNAL_H

#include "scene/json/findings.h"
#include "scene/scene.h"

/* A tree of the text, in the order that it was typed; NULL if it is no JSON. The caller deletes it. */
cJSON *scene_tree_parse(const char *text, size_t length, findings *found);

/* The same, through json_sort. */
cJSON *scene_tree_read(const char *text, size_t length, findings *found);

/* An accepted scene has yet to run, but was checked when it came in, perhaps by an earlier release. An edited
 * one is that of a run which has begun. So is that of a new edit, whose own files have not been taken on yet. */
typedef enum { SCENE_NEW, SCENE_ACCEPTED, SCENE_EDITED, SCENE_NEW_EDIT } scene_age;

/* Checks a sorted tree, which is left resolved. *out is NULL unless nothing at all has been found wrong.
 * `former` is NULL, or a scene whose meshes it borrows: the one that it is an edit of, with the fixed keys left alone;
 * or, for a new scene, one whose things have the same names and shapes. Every error is still found, but not the
 * warnings that take a search of those meshes. An edit's warnings leave out those that `former` had. */
drench_status scene_tree_check(cJSON *tree, const scene_files *files, scene_age age, const scene *former,
                               findings *found, scene **out);

/* For a scene that has just been checked, which may be NULL. If memory runs out it is destroyed, and becomes NULL. */
void scene_keep_source(scene **parsed, const char *text, size_t length, findings *found);

/* For a scene that has just been checked. It takes the text, which is from json_print. */
void scene_keep_patch(scene *edited, char *patch);

/* The keys that were written in it, before any default: a tree with null for each value that has none inside. It
 * belongs to the scene. NULL for one that was read back or edited. */
const cJSON *scene_written_keys(const scene *parsed);

bool scene_same_files(const scene *a, const scene *b);

/* Whether it has, or borrows, any mesh. */
bool scene_has_meshes(const scene *parsed);

#endif
