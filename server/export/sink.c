#include "export/sink.h"

#include "record/folder.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

drench_status sink_begin(export_sink *sink, const char *name, sink_file_kind kind, fault *why) {
    sink->kind = kind;
    if (sink->packer) {
        sink->stream = zip_add(sink->packer, name, ZIP_SIZE_UNKNOWN);
        return DRENCH_OK;
    }
    drench_status status = folder_join(sink->path, sink->folder, name, why);
    if (status == DRENCH_OK) status = whole_file_begin(&sink->draft, sink->path, why);
    if (status == DRENCH_OK) sink->stream = sink->draft.stream;
    return status;
}

/* Whether all of one file is the start of another. */
static bool is_start_of(const char *path, const char *other_path) {
    FILE *part = fopen(path, "re"), *other = fopen(other_path, "re");
    bool matches = part && other;
    char piece[1 << 14], other_piece[sizeof piece];
    for (size_t got; matches && (got = fread(piece, 1, sizeof piece, part)) > 0;)
        matches = fread(other_piece, 1, got, other) == got && memcmp(piece, other_piece, got) == 0;
    if (part) fclose(part);
    if (other) fclose(other);
    return matches;
}

/* Files are not synced, since the recording can give them again: one that a power cut left short is completed. */
static drench_status finish_in_folder(export_sink *sink, fault *why) {
    struct stat found;
    FILE *draft = sink->draft.stream;
    if (fflush(draft) != 0 || ferror(draft) || stat(sink->path, &found) != 0)
        return whole_file_finish(&sink->draft, WHOLE_FILE_CACHED, why);
    bool is_ours = S_ISREG(found.st_mode) && is_start_of(sink->path, sink->draft.draft);
    bool may_replace =
        sink->replacing == SINK_REPLACE_ALL || (sink->replacing == SINK_REPLACE_GROWING && sink->kind == SINK_GROWING);
    if (is_ours ? found.st_size < ftello(draft) : may_replace)
        return whole_file_finish(&sink->draft, WHOLE_FILE_CACHED, why);
    whole_file_abandon(&sink->draft);
    if (is_ours) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "%s already holds other data: move it, or choose another folder", sink->path);
}

drench_status sink_finish(export_sink *sink, fault *why) {
    FILE *stream = sink->stream;
    sink->stream = NULL;
    if (!sink->packer) return finish_in_folder(sink, why);
    return fflush(stream) == 0 && !ferror(stream) ? DRENCH_OK : zip_finish(sink->packer, why);
}

void sink_abandon(export_sink *sink) {
    if (sink->stream && !sink->packer) whole_file_abandon(&sink->draft);
    sink->stream = NULL;
}
