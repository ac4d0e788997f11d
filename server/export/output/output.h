/* Where an export's files go, one after another: into a folder, or into a zip. */
#ifndef EXPORT_OUTPUT_OUTPUT_H
#define EXPORT_OUTPUT_OUTPUT_H

#include "export/output/zip.h"
#include "record/disk/whole_file.h"

/* Takes over a file that has been written, to finish or abandon it. */
typedef drench_status export_file_handler(void *context, whole_file *file, fault *why);

/* Set `folder`, and `packer` or else `take`. Zero the rest. */
typedef struct {
    const char *folder; /* for the files, unless there is a zip, and for scratch */
    zip *packer;        /* borrowed */
    export_file_handler *take;
    void *context;

    FILE *stream; /* of the file that is begun, or NULL */
    whole_file draft;
    char path[PATH_MAX];
} export_output;

/* Follow success with export_output_finish or export_output_abandon. */
drench_status export_output_begin(export_output *output, const char *name, fault *why);

/* Looks for errors in the stream. */
drench_status export_output_finish(export_output *output, fault *why);

/* Does nothing unless a file is begun. */
void export_output_abandon(export_output *output);

#endif
