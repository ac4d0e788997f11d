#include "export/output/output.h"

#include "record/disk/folder.h"

drench_status sink_begin(export_sink *sink, const char *name, fault *why) {
    if (sink->packer) {
        sink->stream = zip_add(sink->packer, name, ZIP_SIZE_UNKNOWN);
        return DRENCH_OK;
    }
    drench_status status = folder_join(sink->path, sink->folder, name, why);
    if (status == DRENCH_OK) status = whole_file_begin(&sink->draft, sink->path, why);
    if (status == DRENCH_OK) sink->stream = sink->draft.stream;
    return status;
}

drench_status sink_finish(export_sink *sink, fault *why) {
    FILE *stream = sink->stream;
    sink->stream = NULL;
    if (!sink->packer) return sink->take(sink->context, &sink->draft, why);
    return fflush(stream) == 0 && !ferror(stream) ? DRENCH_OK : zip_finish(sink->packer, why);
}

void sink_abandon(export_sink *sink) {
    if (sink->stream && !sink->packer) whole_file_abandon(&sink->draft);
    sink->stream = NULL;
}
