#include "record/export.h"
#include "record/folder.h"
#include "record/whole_file.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* Whether the file holds the first `size` of `bytes`. */
static bool holds(const char *path, const unsigned char *bytes, size_t size) {
    FILE *in = fopen(path, "re");
    if (!in) return false;
    unsigned char piece[1 << 16];
    size_t matched = 0;
    for (;;) {
        size_t got = fread(piece, 1, sizeof piece, in);
        if (got == 0 || got > size - matched || memcmp(piece, bytes + matched, got) != 0) break;
        matched += got;
    }
    fclose(in);
    return matched == size;
}

/* Files are not synced, since the recording can give them again: one that a power cut left short is completed. */
drench_status export_safetensors_frame(const char *folder, const frame *next, fault *why) {
    char name[64];
    char path[PATH_MAX];
    snprintf(name, sizeof name, "frame_%05" PRId64 ".safetensors", frame_number(next));
    drench_status status = folder_join(path, folder, name, why);
    if (status != DRENCH_OK) return status;

    struct stat found;
    if (stat(path, &found) == 0) {
        size_t size = (size_t)found.st_size;
        if (!S_ISREG(found.st_mode) || size > frame_size(next) || !holds(path, frame_bytes(next), size))
            return fault_set(why, DRENCH_INVALID, "%s already holds other data: move it, or choose another folder",
                             path);
        if (size == frame_size(next)) return DRENCH_OK;
    }
    return whole_file_write(path, frame_bytes(next), frame_size(next), WHOLE_FILE_CACHED, why);
}
