/* A recorded session's frames so far, as bytes to send: an export in a zip, or the recording itself. */
#ifndef SESSION_RESULTS_DOWNLOAD_H
#define SESSION_RESULTS_DOWNLOAD_H

#include "export/export.h"
#include "session/session.h"

#include <sys/types.h>

typedef struct download download;

enum { DOWNLOAD_MAX_AT_ONCE = 16 };

typedef struct {
    const export_format *format; /* NULL for the recording */
    session_client client;       /* for download_start alone */
    bool is_dry;                 /* it gives the refusals and the size, but makes nothing and must not be read */
} download_order;

/* Returns once there is a first byte to read, or else the fault that the export met before it.
 * DRENCH_INVALID if the run has nothing for the format; DRENCH_NO_MEMORY past the limit, or if the disk has no room for
 * the copy; DRENCH_CANCELLED if the client leaves or the session is stopped meanwhile. *out is NULL on failure. */
drench_status download_start(session *subject, download_order order, download **out, fault *why);

/* Bytes, or -1 for a zip, which is made as it is read. */
int64_t download_size(const download *flow);

typedef enum { DOWNLOAD_WHOLE = -1, DOWNLOAD_BROKEN = -2 } download_ending;

/* Returns how many bytes it gave, which after a short wait may be 0, or a download_ending. */
ssize_t download_read(download *flow, char *buffer, size_t room);

/* At any point. Accepts NULL. */
void download_end(download *flow);

#endif
