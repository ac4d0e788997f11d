/* Lines for a person to read. */
#ifndef CLI_TERMINAL_MESSAGE_H
#define CLI_TERMINAL_MESSAGE_H

#include <stdio.h>

/* Prints one line. Control characters, which a scene or a file's name could use to drive the terminal, become '?'. */
void message_line(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
