#include "session/log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void log_format_time(time_t when, char out[LOG_TIME_SIZE]) {
    struct tm parts = {0};
    gmtime_r(&when, &parts);
    (void)strftime(out, LOG_TIME_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts);
}

void log_event(const char *event, const char *session_id, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* Nothing in a message can end its quotes or its line. */
    for (char *at = message; *at; at++) {
        if (*at == '"' || *at == '\\') *at = '\'';
        if (iscntrl((unsigned char)*at)) *at = ' ';
    }
    char now[LOG_TIME_SIZE];
    log_format_time(time(NULL), now);
    (void)fprintf(stderr, "time=%s event=%s%s%s message=\"%s\"\n", now, event, session_id ? " session=" : "",
                  session_id ? session_id : "", message);
}
