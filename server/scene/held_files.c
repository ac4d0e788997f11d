#include "scene/held_files.h"

#include <string.h>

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
