#include "cli/terminal/command.h"
#include "scene/text/spelling.h"

#include <drench/version.h>
#include <errno.h>
#include <signal.h>
#include <string.h>

static const cli_command *const COMMANDS[] = {
    &serve_command, &validate_command, &run_command, &submit_command, &export_command, &bench_command, NULL,
};

static bool is(const char *word, const char *known) { return strcmp(word, known) == 0; }

static int refuse_command(const char *word) {
    spelling guess = {.typed = word};
    for (const cli_command *const *command = COMMANDS; *command; command++) spelling_offer(&guess, (*command)->name);
    spelling_offer(&guess, "--help");
    spelling_offer(&guess, "--version");
    if (guess.best) return cli_fail(CLI_BAD_INPUT, "no command \"%s\": did you mean %s?", word, guess.best);
    return cli_fail(CLI_BAD_INPUT, "no command \"%s\": see `drench --help`", word);
}

static int dispatch(int count, char **words) {
    if (count <= 0) {
        help_for_program(stderr, COMMANDS);
        return CLI_BAD_INPUT;
    }
    if (is(words[0], "--version")) {
        puts("drench " DRENCH_VERSION);
        return CLI_DONE;
    }
    bool wants_help = is(words[0], "--help") || is(words[0], "-h") || is(words[0], "help");
    if (wants_help && count == 1) {
        help_for_program(stdout, COMMANDS);
        return CLI_DONE;
    }
    const char *name = words[wants_help ? 1 : 0];
    for (const cli_command *const *command = COMMANDS; *command; command++) {
        if (!is(name, (*command)->name)) continue;
        if (!wants_help) return cli_execute(*command, count, words);
        help_for_command(stdout, *command);
        return CLI_DONE;
    }
    return refuse_command(name);
}

int main(int argc, char **argv) {
    /* A closed pipe or a limit on file size is an error from the write, not the end of the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 && errno != EPIPE && status == CLI_DONE)
        return cli_fail(CLI_FAILED, "cannot write to standard output: %s", strerror(errno));
    return status;
}
