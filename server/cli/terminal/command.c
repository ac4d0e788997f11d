#include "cli/terminal/command.h"

#include "base/check.h"
#include "scene/text/spelling.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char **values;
    int count;
    const char *source; /* the flag or the variable, for messages */
} given_flag;

struct cli_arguments {
    const cli_command *command;
    const char *operand;
    given_flag *given; /* one for each row of the command's table */
};

/* What getopt_long answers for a word that is no flag, and for the first row of the command's table. */
enum { OPERAND = 1, FIRST_FLAG = 256 };

/* The state of reading a command line. */
typedef struct {
    cli_arguments *arguments;
    bool wants_help;
    fault mistake; /* the first; it is told at the end, since --help anywhere takes its place */
} parser;

static const cli_flag *find_flag(const cli_command *command, const char *name, size_t length) {
    for (const cli_flag *flag = command->flags; flag->name; flag++)
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0) return flag;
    return NULL;
}

static drench_status refuse_unknown_flag(const cli_command *command, const char *word, size_t length,
                                         const cli_flag *abbreviated, fault *why) {
    char doubled[64]; /* with two dashes, even if it was typed with one */
    size_t dashes = strspn(word, "-");
    snprintf(doubled, sizeof doubled, "--%.*s", (int)(length - dashes), word + dashes);
    spelling guess = {.typed = doubled};
    for (const cli_flag *flag = command->flags; flag->name; flag++) spelling_offer(&guess, flag->name);
    spelling_offer(&guess, "--help");
    if (abbreviated) guess.best = abbreviated->name;
    if (guess.best)
        return fault_set(why, DRENCH_INVALID, "%s has no flag %.*s: did you mean %s?", command->name, (int)length, word,
                         guess.best);
    return fault_set(why, DRENCH_INVALID, "%s has no flag %.*s: see `drench %s --help`", command->name, (int)length,
                     word, command->name);
}

/* `answer` and `value` are getopt_long's, for that word. It would take an abbreviation, but that is refused: `--r` must
 * not mean `--replace`, and a script must not change its meaning when a release adds a flag. */
static drench_status take_flag(cli_arguments *arguments, const char *word, int answer, const char *value, fault *why) {
    size_t length = strcspn(word, "=");
    int row = (answer >= FIRST_FLAG ? answer : optopt) - FIRST_FLAG; /* optopt names a flag that was misused */
    const cli_flag *flag = row >= 0 ? &arguments->command->flags[row] : NULL;
    if (!flag || strlen(flag->name) != length) return refuse_unknown_flag(arguments->command, word, length, flag, why);
    if (flag->value && (!value || !*value))
        return fault_set(why, DRENCH_INVALID, "%s needs a value: %s %s", flag->name, flag->name, flag->value);
    if (answer == '?') return fault_set(why, DRENCH_INVALID, "%s takes no value", flag->name);

    given_flag *given = &arguments->given[row];
    if (given->count > 0 && !flag->repeats) return fault_set(why, DRENCH_INVALID, "%s is given twice", flag->name);
    ASSERT(given->values);
    given->values[given->count++] = value ? value : "";
    return DRENCH_OK;
}

static drench_status take_operand(cli_arguments *arguments, const char *word, fault *why) {
    const cli_command *command = arguments->command;
    if (!command->operand || arguments->operand)
        return fault_set(why, DRENCH_INVALID, "unexpected \"%s\": see `drench %s --help`", word, command->name);
    arguments->operand = word;
    return DRENCH_OK;
}

static bool is_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

static void take_answer(parser *self, char *const *words, const char *word, int answer) {
    const char *value = optarg;
    /* In `--out --threads 1` the value was forgotten, so the next word is given back to be read as a flag. */
    if (answer >= FIRST_FLAG && value == words[optind - 1] && (strncmp(value, "--", 2) == 0 || is_help(value))) {
        optind--;
        value = NULL;
    }
    self->wants_help |= is_help(word);
    if (self->wants_help || self->mistake.status != DRENCH_OK) return;
    if (answer == OPERAND)
        take_operand(self->arguments, word, &self->mistake);
    else
        take_flag(self->arguments, word, answer, value, &self->mistake);
}

/* `options` is zeroed, with room for the command's flags and one more. */
static void take_words(parser *self, int count, char *const *words, struct option *options) {
    const cli_command *command = self->arguments->command;
    for (int i = 0; command->flags[i].name; i++)
        options[i] = (struct option){command->flags[i].name + strlen("--"),
                                     command->flags[i].value ? required_argument : no_argument, NULL, FIRST_FLAG + i};
    /* "-" gives operands in their place, whatever POSIXLY_CORRECT says; ":" leaves the messages to us. */
    optind = 0;
    for (int at = 1, answer; (answer = getopt_long(count, words, "-:", options, NULL)) != -1; at = optind)
        take_answer(self, words, words[at], answer);
    for (int at = optind; at < count && self->mistake.status == DRENCH_OK; at++) /* those after "--" */
        take_operand(self->arguments, words[at], &self->mistake);
    if (self->mistake.status == DRENCH_OK && command->operand && !self->arguments->operand)
        fault_set(&self->mistake, DRENCH_INVALID, "%s needs a %s: see `drench %s --help`", command->name,
                  command->operand, command->name);
}

static void take_default(const cli_flag *flag, given_flag *given) {
    given->source = flag->name;
    if (given->count > 0) return;
    const char *value = flag->variable ? getenv(flag->variable) : NULL;
    if (value && *value)
        given->source = flag->variable;
    else
        value = flag->fallback;
    if (value) given->values[given->count++] = value;
}

static int parse_and_run(cli_arguments *arguments, int count, char *const *words, struct option *options) {
    const cli_command *command = arguments->command;
    parser self = {.arguments = arguments};
    take_words(&self, count, words, options);
    if (self.wants_help) {
        help_for_command(stdout, command);
        return CLI_DONE;
    }
    if (self.mistake.status != DRENCH_OK) return cli_fail_with(&self.mistake);
    for (size_t i = 0; command->flags[i].name; i++) take_default(&command->flags[i], &arguments->given[i]);
    return command->run(arguments);
}

int cli_execute(const cli_command *command, int count, char *const *words) {
    size_t flags = 0;
    while (command->flags[flags].name) flags++;
    size_t room = (size_t)count + 1;
    given_flag *given = calloc(flags + 1, sizeof *given);
    const char **values = calloc((flags + 1) * room, sizeof *values);
    struct option *options = calloc(flags + 1, sizeof *options);
    int status = CLI_FAILED;
    if (given && values && options) {
        for (size_t i = 0; i <= flags; i++) given[i].values = values + i * room;
        status = parse_and_run(&(cli_arguments){.command = command, .given = given}, count, words, options);
    } else {
        cli_fail(status, "out of memory");
    }
    free(options);
    free(values);
    free(given);
    return status;
}

static const given_flag *given_for(const cli_arguments *arguments, const char *name) {
    const cli_flag *flag = find_flag(arguments->command, name, strlen(name));
    ASSERT(flag);
    return &arguments->given[flag - arguments->command->flags];
}

const char *cli_operand(const cli_arguments *arguments) { return arguments->operand; }

const char *cli_value(const cli_arguments *arguments, const char *flag) {
    return given_for(arguments, flag)->values[0];
}

const char *const *cli_values(const cli_arguments *arguments, const char *flag, int *count) {
    const given_flag *given = given_for(arguments, flag);
    *count = given->count;
    return given->values;
}

bool cli_integer(const cli_arguments *arguments, const char *flag, int low, int high, int *out) {
    const given_flag *given = given_for(arguments, flag);
    const char *text = given->values[0];
    if (!text) return true;
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    bool is_number = end != text;
    while (isspace((unsigned char)*end)) end++;
    if (is_number && *end == '\0' && value >= low && value <= high) {
        *out = (int)value;
        return true;
    }
    cli_fail(CLI_BAD_INPUT, "%s must be a whole number from %d to %d, not \"%s\"", given->source, low, high, text);
    return false;
}

/* ---- Help text ---- */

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
