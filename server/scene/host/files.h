/* Where the files that a scene names come from: the disk, memory, or one place and then another. */
#ifndef SCENE_HOST_FILES_H
#define SCENE_HOST_FILES_H

#include "base/fault.h"
#include "base/format/scene_names.h"
#include "scene/host/limits.h"

/* Sets the `bytes` and `size`, both 0 before, of a file that a scene names. The caller frees the bytes, whatever the
 * status. A file of over `most` bytes is refused. The message is UTF-8, and need not name the file. */
typedef drench_status scene_loader(const void *context, const char *name, size_t most, attachment *out, fault *why);

/* What a host gives the scenes that it reads. */
typedef struct {
    scene_loader *load;
    const void *context;
    const scene_limits *limits; /* from the program's flags, which refusals then name; or NULL for the highest */
} scene_files;

/* Loads from the disk. Its context is the folder that relative paths start from, or "" for the working folder.
 * DRENCH_NOT_FOUND if there is no such file. */
scene_loader scene_load_from_folder;

/* ---- From memory ---- */

typedef struct {
    const attachment *at;
    int count;
} held_files;

/* Its context is a held_files. */
scene_loader held_files_load;

/* ---- From one place, or else another ---- */

typedef struct {
    scene_loader *load_first;
    const void *context;       /* of `load_first` */
    const scene_files *others; /* for a name that it does not find; or NULL */
} file_chain;

/* Like `others` in all but where it looks first. `chain` is borrowed. */
scene_files file_chain_source(const file_chain *chain);

#endif
