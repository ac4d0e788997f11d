/* A scene read from JSON and checked. Once made it never changes, so threads may share it. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "scene/host/files.h"
#include "scene/json/report.h"
#include "world/world.h"

#include <cjson/cJSON.h>

enum { SCENE_MAX_BYTES = 32 << 20 };

typedef struct scene scene;

/* Reads `length` bytes of JSON, which need no terminator. Each of `settings` is PATH=JSON, applied before the check.
 * Answers DRENCH_SYNTAX (one error), DRENCH_INVALID (every error) or DRENCH_NO_MEMORY, and then *out is NULL.
 * It opens no file: a scene that names one is refused. */
drench_status scene_parse(const char *text, size_t length, const char *const *settings, int setting_count, scene **out,
                          scene_report *report);

/* As scene_parse, with somewhere to get files from unless `files` is NULL. */
drench_status scene_parse_with(const char *text, size_t length, const char *const *settings, int setting_count,
                               const scene_files *files, scene **out, scene_report *report);

/* The same, for a scene that an earlier release took on. It leaves out the refusals that have been added since. */
drench_status scene_parse_accepted(const char *text, size_t length, const char *const *settings, int setting_count,
                                   const scene_files *files, scene **out, scene_report *report);

/* Reads back the resolved JSON of any scene, edited or not. It leaves out the checks that only a new scene must pass,
 * such as that each pin holds a vertex. A mesh that is not closed and has no "solid" is a shell, as in 0.4.0. */
drench_status scene_parse_edited(const char *resolved, size_t length, const scene_files *files, scene **out,
                                 scene_report *report);

/* Accepts NULL. */
void scene_destroy(scene *parsed);

/* These belong to the scene. */
const world_def *scene_definition(const scene *parsed);
const char *scene_name(const scene *parsed);                          /* "" if it has none */
const attachment *scene_attachments(const scene *parsed, int *count); /* the files that it names, once each */

/* The resolved scene as compact JSON: every default and preset value written out, keys in a fixed order, and numbers
 * that read back to the same bits. Parsing it, with the same files, gives the same definition and the same text. */
const char *scene_resolved_json(const scene *parsed);

/* The JSON that the scene was first read from, as it was typed: without the settings, the job's changes and the edits
 * that came after, which scene_as_written puts in. NULL for a scene that was read back, or edited from such a one. */
const char *scene_source_json(const scene *parsed);

/* A scene that resolves to `resolved`, in the words of `source`, which is what it was first read from. It has the
 * source's keys, order and short forms, and otherwise only what no default or preset gives. With no source (NULL) it is
 * the shortest such scene. It is meant to be changed and run anew: so no preset is written out in full, a material has
 * the name of the preset whose values it has, and a mesh file has the user's name for it, whichever version an edit
 * took. It is the source itself if nothing differs, and otherwise compact. The caller frees it; NULL if memory ran out.
 */
char *scene_as_written(const char *source, const char *resolved);

/* The patch that made an edited scene, for a recording to store beside its attachments: compact, and with the names
 * that its files were given. It belongs to the scene. */
const char *scene_applied_patch(const scene *edited);

/* round(duration x fps), with ties to even, or -1 for a scene without a duration. */
int64_t scene_last_frame(const scene *parsed);

/* Whether `next` differs from `first` in nothing but a duration that is no shorter. Files are compared too. */
bool scene_continues(const scene *first, const scene *next);

/* The JSON Schema of a scene, from the field table. The caller frees it; NULL if memory ran out. */
char *scene_schema_json(void);

/* The current frame's stats as compact JSON. The caller frees it; NULL if memory ran out. */
char *scene_stats_json(const world *sim);

/* {NAME: {"vertices", "triangles"}} for each obstacle that is a mesh or a shell, as it is at the start. The caller
 * frees it; NULL if memory ran out. */
char *scene_obstacle_meshes_json(const scene *parsed);

#endif
