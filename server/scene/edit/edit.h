/* Live edits: a JSON Merge Patch (RFC 7396) turns a scene into the next one, which world_edit then takes. */
#ifndef SCENE_EDIT_EDIT_H
#define SCENE_EDIT_EDIT_H

#include "scene/edit/inherit.h"

/* Applies `length` bytes of JSON, which need no terminator. Answers as scene_parse does; a change to a key that cannot
 * be edited is an error at that key, and the warnings are those that `current` did not have. A file that the patch
 * names comes from `files` as it is now, or from `current` if it is not there or `files` is NULL. If `current` has
 * other bytes under that name, the new ones get a name of their own: see file_versions.h. Either scene may be destroyed
 * first. */
drench_status scene_edit(const scene *current, const char *patch, size_t length, const scene_files *files, scene **out,
                         scene_report *report);

/* The same, for a run whose recording holds the files in `recorded`, which may be NULL. Those keep their bytes too. */
drench_status scene_edit_recorded(const scene *current, const char *patch, size_t length, const scene_files *files,
                                  const scene_files *recorded, scene **out, scene_report *report);

/* Applies a patch from scene_applied_patch again. It leaves out the checks that only a new edit must pass. If an
 * earlier release made the edit, `defaults` are that release's, and a preset gives what it gave then. Otherwise they
 * are NULL. */
drench_status scene_replay_edit(const scene *current, const char *patch, const scene_files *recorded,
                                const former_default *defaults, scene **out, scene_report *report);

#endif
