#include "record/export.h"

#include <string.h>

const export_format EXPORT_FORMATS[EXPORT_FORMAT_COUNT] = {
    {"safetensors", "frame_*.safetensors", export_safetensors_frame},
    {.name = "npz"},
    {.name = "vtk"},
    {.name = "usd"},
    {.name = "ply"},
    {.name = "obj"},
    {.name = "pc2"},
};

drench_status export_format_find(const char *name, size_t length, const export_format **out, fault *why) {
    for (const export_format *format = EXPORT_FORMATS; format < EXPORT_FORMATS + EXPORT_FORMAT_COUNT; format++) {
        if (strlen(format->name) != length || strncmp(format->name, name, length) != 0) continue;
        *out = format;
        if (format->write_frame) return DRENCH_OK;
        return fault_set(why, DRENCH_INVALID, "the format %s is not in this release, which has safetensors",
                         format->name);
    }
    return fault_set(why, DRENCH_INVALID, "unknown format \"%.*s\": this release has safetensors", (int)length, name);
}
