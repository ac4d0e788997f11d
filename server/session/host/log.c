#include "session/host/log.h"

#include "scene/json/lint.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 1024, LONGEST_ESCAPE = 6 };

void log_format_time(time_t when, char out[LOG_TIME_SIZE]) {
    struct tm parts = {0};
    gmtime_r(&when, &parts);
    (void)strftime(out, LOG_TIME_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts);
}

/* The character at `at` if it could end a line or drive a terminal, with its length in bytes; or else 0. */
static unsigned control_at(const unsigned char *at, int *length) {
    *length = 1;
    if (at[0] < 0x20 || at[0] == 0x7f) return at[0];
    if (at[0] == 0xc2 && at[1] < 0xa0) {
        *length = 2;
        return at[1];
    }
    if (at[0] != 0xe2 || at[1] != 0x80 || at[2] < 0xa8 || at[2] > 0xae) return 0;
    *length = 3; /* the separators of lines and paragraphs, and the overrides of direction */
    return 0x2000U + at[2] - 0x80;
}

/* As the inside of a JSON string. A byte that is not UTF-8 becomes U+FFFD. */
static void escape(const char *text, char *out) {
    const char *flaw = NULL;
    for (int length = 1; *text; text += length) {
        if (!flaw || text > flaw) {
            json_flaw next = json_lint_encoding(text, strlen(text));
            flaw = text + (next.status == DRENCH_SYNTAX ? next.offset : strlen(text));
        }
        length = 1;
        unsigned code = text == flaw ? 0xfffd : control_at((const unsigned char *)text, &length);
        if (*text == '"' || *text == '\\') *out++ = '\\';
        if (code)
            out += snprintf(out, LONGEST_ESCAPE + 1, "\\u%04x", code);
        else
            *out++ = *text;
    }
    *out = '\0';
}

void log_event(const char *event, const char *session_id, const char *format, ...) {
    char message[MESSAGE_SIZE], escaped[LONGEST_ESCAPE * MESSAGE_SIZE], now[LOG_TIME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    escape(message, escaped);
    log_format_time(time(NULL), now);
    (void)fprintf(stderr, "time=%s event=%s%s%s message=\"%s\"\n", now, event, session_id ? " session=" : "",
                  session_id ? session_id : "", escaped);
}
