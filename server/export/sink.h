/* Where an export's files go, one after another: into a folder, or into a zip. */
#ifndef EXPORT_SINK_H
#define EXPORT_SINK_H

#include "export/zip.h"
#include "record/whole_file.h"

#include <stdbool.h>

/* Whether a file's contents change as the run gets longer. */
typedef enum { SINK_SETTLED, SINK_GROWING } sink_file_kind;

/* Which files may take the place of one in the folder that holds other data. For any other that is DRENCH_INVALID. */
typedef enum { SINK_REPLACE_NONE, SINK_REPLACE_GROWING, SINK_REPLACE_ALL } sink_replacing;

/* Set the first three, and zero the rest. */
typedef struct {
    const char *folder; /* for the files, unless there is a zip, and for scratch */
    zip *packer;        /* borrowed, or NULL */
    sink_replacing replacing;

    FILE *stream; /* of the file that is begun, or NULL */
    sink_file_kind kind;
    whole_file draft;
    char path[PATH_MAX];
} export_sink;

/* Follow success with sink_finish or sink_abandon. */
drench_status sink_begin(export_sink *sink, const char *name, sink_file_kind kind, fault *why);

/* Looks for errors in the stream. In a folder the file now appears, whole, unless it was there already. */
drench_status sink_finish(export_sink *sink, fault *why);

/* Does nothing unless a file is begun. */
void sink_abandon(export_sink *sink);

#endif
