#include "cli/help.h"

#include <string.h>

enum { WIDTH = 80, INDENT = 24 };

void help_for_program(FILE *out, const cli_command *const *commands) {
    fputs("Drench simulates liquid and cloth acting on each other.\n\n"
          "Usage: drench COMMAND [FLAG]...\n\n"
          "Commands:\n",
          out);
    for (; *commands; commands++) fprintf(out, "  %-10s%s\n", (*commands)->name, (*commands)->summary);
    fputs("\n`drench COMMAND --help` describes a command; `drench --version` gives the release.\n"
          "Exit status: 0 done, 1 the run failed, 2 bad input or usage.\n",
          out);
}

/* Carries on a flag's description from `column`, a word at a time, and returns the column reached. */
static int print_wrapped(FILE *out, int column, const char *text) {
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column >= INDENT && column + 1 + length > WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column < INDENT ? INDENT - column : 1, "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    return column;
}

static void print_flag(FILE *out, const cli_flag *flag) {
    int column = fprintf(out, "  %s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
    if (column > INDENT - 2) {
        fputc('\n', out);
        column = 0;
    }
    column = print_wrapped(out, column, flag->help);
    char note[WIDTH];
    if (flag->fallback) {
        snprintf(note, sizeof note, "(default: %s)", flag->fallback);
        column = print_wrapped(out, column, note);
    }
    if (flag->variable) {
        snprintf(note, sizeof note, "[$%s]", flag->variable);
        print_wrapped(out, column, note);
    }
    fputc('\n', out);
}

void help_for_command(FILE *out, const cli_command *command) {
    fprintf(out, "Usage: drench %s%s%s [FLAG]...\n\n%s\n", command->name, command->operand ? " " : "",
            command->operand ? command->operand : "", command->summary);
    if (command->details) fprintf(out, "\n%s", command->details);
    fputs("\nFlags:\n", out);
    for (const cli_flag *flag = command->flags; flag->name; flag++) print_flag(out, flag);
    print_flag(out, &(cli_flag){.name = "-h, --help", .help = "show this help"});
}
