#include "cli/terminal/message.h"

#include "cli/terminal/command.h"

#include <ctype.h>
#include <stdarg.h>

enum { LINE_SIZE = 8192 };

__attribute__((format(printf, 3, 0))) static void print_line(FILE *out, const char *prefix, const char *format,
                                                             va_list arguments) {
    char line[LINE_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    for (char *at = line; *at; at++)
        if (iscntrl((unsigned char)*at)) *at = '?';
    fprintf(out, "%s%s\n", prefix, line);
}

void message_line(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(out, "", format, arguments);
    va_end(arguments);
}

int cli_fail(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "drench: ", format, arguments);
    va_end(arguments);
    return exit_status;
}

int cli_fail_with(const fault *why) {
    bool bad_input = why->status == DRENCH_SYNTAX || why->status == DRENCH_INVALID || why->status == DRENCH_NOT_FOUND;
    return cli_fail(bad_input ? CLI_BAD_INPUT : CLI_FAILED, "%s", why->message);
}
