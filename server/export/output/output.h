/* Where an export's files go, one after another: into a folder, or into a zip. */
#ifndef EXPORT_OUTPUT_OUTPUT_H
#define EXPORT_OUTPUT_OUTPUT_H

#include "export/output/zip.h"
#include "record/disk/whole_file.h"

/* Takes over a file that has been written, to finish or abandon it. */
typedef drench_status sink_taker(void *context, whole_file *file, fault *why);

/* Set `folder`, and `packer` or else `take`. Zero the rest. */
typedef struct {
    const char *folder; /* for the files, unless there is a zip, and for scratch */
    zip *packer;        /* borrowed */
    sink_taker *take;
    void *context;

    FILE *stream; /* of the file that is begun, or NULL */
    whole_file draft;
    char path[PATH_MAX];
} export_sink;

/* Follow success with sink_finish or sink_abandon. */
drench_status sink_begin(export_sink *sink, const char *name, fault *why);

/* Looks for errors in the stream. */
drench_status sink_finish(export_sink *sink, fault *why);

/* Does nothing unless a file is begun. */
void sink_abandon(export_sink *sink);

#endif
