/* Mesh files that change while a run goes on. Within a run a file's name always stands for the same bytes, so that a
 * replay reads what the run read. When an edit names a file that has changed since, the new bytes are named NAME@HASH,
 * with 16 hexadecimal digits. No asset can have such a name. */
#ifndef SCENE_EDIT_FILE_VERSIONS_H
#define SCENE_EDIT_FILE_VERSIONS_H

#include "scene/host/files.h"
#include "scene/json/findings.h"

#include <cjson/cJSON.h>

typedef LIST(attachment) file_versions;

/* Loads each file that a patch names from `present`, and compares it with the one of that name in `of_run`. One that
 * differs is renamed in the patch or, where no edit may change the shape, gets a warning. Those that are new to the run
 * are added to `brought`, so that the bytes that were judged are the ones that are used. */
void file_versions_take(file_versions *brought, cJSON *patch, const scene_files *present, const scene_files *of_run,
                        findings *found);

void file_versions_free(file_versions *files);

/* The length of a name without its @HASH. */
size_t file_versions_plain_length(const char *name);

#endif
