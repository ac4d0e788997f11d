/* A recorded session's stats as text that is made as it is read, in memory that does not grow with the run. For one
 * thread at a time. */
#ifndef SESSION_RESULTS_STATS_STREAM_H
#define SESSION_RESULTS_STATS_STREAM_H

#include "session/session.h"

typedef struct stats_stream stats_stream;

typedef enum { STATS_JSON, STATS_CSV } stats_format;

/* Covers every frame so far. For CSV it first looks through them for the header's columns, and answers
 * DRENCH_CANCELLED if the client leaves or the session is stopped meanwhile. *out is NULL on failure. */
drench_status stats_stream_open(session *subject, stats_format format, session_client client, stats_stream **out,
                                fault *why);

/* Writes up to `room` bytes, and their number to *size, which is 0 at the end. No part of a damaged row is given.
 * DRENCH_NOT_FOUND once the session is deleted. */
drench_status stats_stream_read(stats_stream *stream, char *buffer, size_t room, size_t *size, fault *why);

/* Accepts NULL. */
void stats_stream_close(stats_stream *stream);

#endif
