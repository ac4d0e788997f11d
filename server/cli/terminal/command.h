/* A command of the program, as a table from which its parsing, its help and its usage errors all come. */
#ifndef CLI_TERMINAL_COMMAND_H
#define CLI_TERMINAL_COMMAND_H

#include "base/fault.h"

#include <stdbool.h>
#include <stdio.h>

/* Exit statuses. */
enum { CLI_DONE = 0, CLI_FAILED = 1, CLI_BAD_INPUT = 2 };

typedef struct {
    const char *name;  /* "--threads" */
    const char *value; /* what the help calls its value, such as "N"; NULL for a switch */
    const char *help;
    const char *variable; /* the DRENCH_* variable that stands in for the flag, or NULL; an empty one is not set */
    const char *fallback; /* the value when neither is given, shown in the help; or NULL */
    bool repeats;         /* may be given more than once */
} cli_flag;

typedef struct cli_arguments cli_arguments;

typedef struct {
    const char *name;
    const char *operand;   /* what the help calls the one word that it requires, such as "SCENE"; or NULL */
    const char *summary;   /* one line */
    const char *details;   /* more for its own help, in lines of up to 80 columns that end with a newline; or NULL */
    const cli_flag *flags; /* ends with a row that has no name */
    int (*run)(const cli_arguments *arguments); /* returns the exit status */
} cli_command;

extern const cli_command serve_command, validate_command, run_command, submit_command, export_command, bench_command;

/* Parses the words, of which the first is the command's name, and runs it, or prints its help. Returns the exit status.
 */
int cli_execute(const cli_command *command, int count, char *const *words);

/* ---- For a running command. `flag` is a name from its table. The strings last as long as the process. ---- */

const char *cli_operand(const cli_arguments *arguments);

/* From the command line, else the variable, else the fallback, else NULL. A switch that is given has the value "". */
const char *cli_value(const cli_arguments *arguments, const char *flag);

/* Every value of a flag that repeats, in order, and their number. Its variable gives one value. */
const char *const *cli_values(const cli_arguments *arguments, const char *flag, int *count);

/* Leaves *out alone if the flag has no value. Prints why and returns false unless it is a whole number in range. */
bool cli_integer(const cli_arguments *arguments, const char *flag, int low, int high, int *out);

/* Prints "drench: MESSAGE" on standard error, and returns `exit_status`. */
int cli_fail(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints the fault, and returns CLI_BAD_INPUT for DRENCH_SYNTAX, _INVALID and _NOT_FOUND, or else CLI_FAILED. */
int cli_fail_with(const fault *why);

/* Help text, from the commands' tables. */

/* `commands` ends with NULL. */
void help_for_program(FILE *out, const cli_command *const *commands);

void help_for_command(FILE *out, const cli_command *command);

#endif
