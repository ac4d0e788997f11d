/* A recording as it was at one moment, taken while its run goes on. */
#ifndef RECORD_RECORDING_COPY_H
#define RECORD_RECORDING_COPY_H

#include "record/recording/recording.h"

#include <limits.h>

/* The folder that the recording is in. */
void recording_folder(const recording *file, char out[PATH_MAX]);

/* Asked between the parts of a copy. False gives DRENCH_CANCELLED. */
typedef bool recording_copy_watcher(void *context);

/* The copy is a file with no name, beside the recording. The caller closes *descriptor, which is -1 on failure. */
drench_status recording_copy(recording *file, recording_copy_watcher *carry_on, void *context, int *descriptor,
                             fault *why);

#endif
