/* The work of `drench export`, which a run does too. */
#ifndef CLI_OUTPUT_EXPORT_H
#define CLI_OUTPUT_EXPORT_H

#include "cli/output/export_folder.h"

typedef struct {
    const export_format *format;
    const char *folder;
    export_policy policy;
    const char *written_root; /* for the policies that need one */
    bool quiet;               /* shows no progress and no warnings */
    const atomic_bool *stop;  /* or NULL */
} export_request;

/* Exports every stored frame into a folder that the caller has locked. A damaged frame does not keep the others back:
 * it is reported at the end. */
drench_status export_stored_frames(recording *file, const export_request *request, fault *why);

#endif
