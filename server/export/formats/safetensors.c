/* Each frame as it is. */
#include "export/formats/common.h"

#include <fnmatch.h>
#include <inttypes.h>

static drench_status write_frame(export_output *output, const frame *next, fault *why) {
    export_name name;
    snprintf(name.text, sizeof name.text, "frame_%05" PRId64 ".safetensors", frame_number(next));
    drench_status status = export_output_begin(output, name.text, why);
    if (status != DRENCH_OK) return status;
    fwrite(frame_bytes(next), 1, frame_size(next), output->stream);
    return export_output_finish(output, why);
}

static drench_status add_frame(exporter *self, fault *why) { return write_frame(self->output, self->now->bytes, why); }

/* The header follows its 8-byte length. */
static bool wrote(const char *folder, const char *name) {
    return fnmatch("frame_" EXPORT_NUMBER_PATTERN ".safetensors", name, FNM_EXTMATCH) == 0 &&
           export_file_has(folder, name, 8, "{\"__metadata__\":{\"frame\":\"");
}

const export_format EXPORT_SAFETENSORS = {.name = "safetensors",
                                          .files = "frame_*.safetensors",
                                          .wrote = wrote,
                                          .add_frame = add_frame,
                                          .write_frame = write_frame};
