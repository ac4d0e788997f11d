#include "export/output/output.h"

#include "record/disk/folder.h"

drench_status export_output_begin(export_output *output, const char *name, fault *why) {
    if (output->packer) {
        output->stream = zip_add(output->packer, name, ZIP_SIZE_UNKNOWN);
        return DRENCH_OK;
    }
    drench_status status = folder_join(output->path, output->folder, name, why);
    if (status == DRENCH_OK) status = whole_file_begin(&output->draft, output->path, why);
    if (status == DRENCH_OK) output->stream = output->draft.stream;
    return status;
}

drench_status export_output_finish(export_output *output, fault *why) {
    FILE *stream = output->stream;
    output->stream = NULL;
    if (!output->packer) return output->take(output->context, &output->draft, why);
    return fflush(stream) == 0 && !ferror(stream) ? DRENCH_OK : zip_finish(output->packer, why);
}

void export_output_abandon(export_output *output) {
    if (output->stream && !output->packer) whole_file_abandon(&output->draft);
    output->stream = NULL;
}
