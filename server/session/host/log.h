/* The daemon's log: one line for each event on standard error, as key=value pairs. */
#ifndef SESSION_HOST_LOG_H
#define SESSION_HOST_LOG_H

#include <time.h>

enum { LOG_TIME_SIZE = 32 };

/* `event` is one word, and `session_id` may be NULL. The message may hold any bytes. For any thread. */
void log_event(const char *event, const char *session_id, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* RFC 3339, in UTC. */
void log_format_time(time_t when, char out[LOG_TIME_SIZE]);

#endif
