/* Help text, from the commands' tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

/* `commands` ends with NULL. */
void help_for_program(FILE *out, const cli_command *const *commands);

void help_for_command(FILE *out, const cli_command *command);

#endif
