#include "scene/host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- From the disk ---- */

/* In English whatever the host's locale, since messages are UTF-8. */
static drench_status cannot_read(int cause, fault *why) {
    return fault_set(why, DRENCH_IO, "cannot read it: %s", strerrordesc_np(cause));
}

static drench_status read_whole(int descriptor, size_t most, attachment *out, fault *why) {
    struct stat found;
    if (fstat(descriptor, &found) != 0) return cannot_read(errno, why);
    if (!S_ISREG(found.st_mode))
        return fault_set(why, DRENCH_INVALID, "this is %s", S_ISDIR(found.st_mode) ? "a folder" : "not a plain file");
    size_t size = (size_t)found.st_size;
    if (size > most) return fault_set(why, DRENCH_INVALID, "the file is larger than the limit of %zu MiB", most >> 20);
    out->bytes = malloc(size + 1);
    if (!out->bytes) return fault_no_memory(why, "a file");
    for (ssize_t got = 1; got > 0 && out->size < size; out->size += got) {
        got = TEMP_FAILURE_RETRY(read(descriptor, out->bytes + out->size, size - out->size));
        if (got < 0) return cannot_read(errno, why);
    }
    return DRENCH_OK;
}

drench_status scene_load_from_folder(const void *folder, const char *name, size_t most, attachment *out, fault *why) {
    char path[PATH_MAX];
    bool relative = name[0] != '/';
    const char *start = relative ? folder : "";
    if (snprintf(path, sizeof path, "%s%s%s", start, *start ? "/" : "", name) >= PATH_MAX)
        return cannot_read(ENAMETOOLONG, why);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a named pipe must not hold up the refusal */
    if (descriptor < 0 && errno == ENOENT)
        return fault_set(why, DRENCH_NOT_FOUND, "there is no such file%s%s", relative ? " in the scene's folder" : "",
                         strchr(name, '\\') ? ": write a path with /" : "");
    if (descriptor < 0) return cannot_read(errno, why);
    drench_status status = read_whole(descriptor, most, out, why);
    close(descriptor);
    return status;
}

/* ---- From memory ---- */

drench_status held_files_load(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    (void)most;
    const held_files *held = context;
    for (int i = 0; i < held->count; i++) {
        if (strcmp(held->at[i].name, name) != 0) continue;
        out->bytes = malloc(held->at[i].size + 1);
        if (!out->bytes) return fault_no_memory(why, "a file");
        memcpy(out->bytes, held->at[i].bytes, out->size = held->at[i].size);
        return DRENCH_OK;
    }
    return fault_set(why, DRENCH_NOT_FOUND,
                     "no new file is opened here: give the mesh inline, as \"vertices\" and \"triangles\"");
}

/* ---- From one place, or else another ---- */

static drench_status load(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const file_chain *chain = context;
    drench_status status = chain->load_first(chain->context, name, most, out, why);
    if (status != DRENCH_NOT_FOUND || !chain->others) return status;
    return chain->others->load(chain->others->context, name, most, out, why);
}

scene_files file_chain_source(const file_chain *chain) {
    return (scene_files){load, chain, chain->others ? chain->others->limits : NULL};
}
