/* The work of `drench export`, which a resumed run does too. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "record/export.h"
#include "record/recording.h"

/* Exports every stored frame, showing progress, until `stop` is set. A damaged frame does not keep the others back:
 * it is reported at the end. */
drench_status export_stored_frames(recording *file, const export_format *format, const char *folder,
                                   const atomic_bool *stop, fault *why);

#endif
