/* A scene's files, from the disk. */
#include "scene/scene.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
