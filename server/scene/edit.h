/* Live edits: a JSON Merge Patch (RFC 7396) turns a scene into the next one, which world_edit then takes. */
#ifndef SCENE_EDIT_H
#define SCENE_EDIT_H

#include "scene/scene.h"

/* Applies `length` bytes of JSON, which need no terminator. Answers as scene_parse does; a change to a key that cannot
 * be edited is an error at that key. Files that `current` holds are used again, and others come from `files`, which may
 * be NULL. Either scene may be destroyed first. */
drench_status scene_edit(const scene *current, const char *patch, size_t length, const scene_files *files, scene **out,
                         scene_report *report);

#endif
