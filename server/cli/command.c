#include "cli/command.h"

#include "cli/help.h"
#include "scene/spelling.h"

#include <assert.h>
#include <ctype.h>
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

/* The words that are still to be read. */
typedef struct {
    char *const *next, *const *end;
} word_list;

static const cli_flag *find_flag(const cli_command *command, const char *name, size_t length) {
    for (const cli_flag *flag = command->flags; flag->name; flag++)
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0) return flag;
    return NULL;
}

static int refuse_unknown_flag(const cli_command *command, const char *word, size_t length) {
    char doubled[64]; /* with two dashes, even if it was typed with one */
    size_t dashes = strspn(word, "-");
    snprintf(doubled, sizeof doubled, "--%.*s", (int)(length - dashes), word + dashes);
    spelling guess = {.typed = doubled};
    for (const cli_flag *flag = command->flags; flag->name; flag++) spelling_offer(&guess, flag->name);
    spelling_offer(&guess, "--help");
    if (guess.best)
        return cli_fail(CLI_BAD_INPUT, "%s has no flag %.*s: did you mean %s?", command->name, (int)length, word,
                        guess.best);
    return cli_fail(CLI_BAD_INPUT, "%s has no flag %.*s: see `drench %s --help`", command->name, (int)length, word,
                    command->name);
}

/* Takes "--flag", "--flag=value", or "--flag" and the next word. Returns an exit status. */
static int take_flag(cli_arguments *arguments, const char *word, word_list *rest) {
    size_t length = strcspn(word, "=");
    const cli_flag *flag = find_flag(arguments->command, word, length);
    if (!flag) return refuse_unknown_flag(arguments->command, word, length);

    const char *value = word[length] == '=' ? word + length + 1 : NULL;
    if (!flag->value && value) return cli_fail(CLI_BAD_INPUT, "%s takes no value", flag->name);
    if (flag->value && !value && rest->next < rest->end && strncmp(*rest->next, "--", 2) != 0) value = *rest->next++;
    if (flag->value && (!value || !*value))
        return cli_fail(CLI_BAD_INPUT, "%s needs a value: %s %s", flag->name, flag->name, flag->value);

    given_flag *given = &arguments->given[flag - arguments->command->flags];
    if (given->count > 0 && !flag->repeats) return cli_fail(CLI_BAD_INPUT, "%s is given twice", flag->name);
    assert(given->values);
    given->values[given->count++] = value ? value : "";
    return CLI_DONE;
}

static int take_operand(cli_arguments *arguments, const char *word) {
    const cli_command *command = arguments->command;
    if (!command->operand || arguments->operand)
        return cli_fail(CLI_BAD_INPUT, "unexpected \"%s\": see `drench %s --help`", word, command->name);
    arguments->operand = word;
    return CLI_DONE;
}

static int take_words(cli_arguments *arguments, word_list rest) {
    bool flags_ended = false;
    int status = CLI_DONE;
    while (status == CLI_DONE && rest.next < rest.end) {
        const char *word = *rest.next++;
        if (flags_ended || word[0] != '-' || word[1] == '\0')
            status = take_operand(arguments, word);
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else
            status = take_flag(arguments, word, &rest);
    }
    const cli_command *command = arguments->command;
    if (status == CLI_DONE && command->operand && !arguments->operand)
        return cli_fail(CLI_BAD_INPUT, "%s needs a %s: see `drench %s --help`", command->name, command->operand,
                        command->name);
    return status;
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

static bool asks_for_help(int count, char *const *words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) return true;
    return false;
}

int cli_execute(const cli_command *command, int count, char *const *words) {
    if (asks_for_help(count, words)) {
        help_for_command(stdout, command);
        return CLI_DONE;
    }
    size_t flags = 0;
    while (command->flags[flags].name) flags++;
    size_t room = (size_t)count + 1;
    given_flag *given = calloc(flags + 1, sizeof *given);
    const char **values = calloc((flags + 1) * room, sizeof *values);
    int status = CLI_FAILED;
    if (given && values) {
        for (size_t i = 0; i <= flags; i++) given[i].values = values + i * room;
        cli_arguments arguments = {.command = command, .given = given};
        status = take_words(&arguments, (word_list){words, words + count});
        for (size_t i = 0; i < flags; i++) take_default(&command->flags[i], &given[i]);
        if (status == CLI_DONE) status = command->run(&arguments);
    } else {
        cli_fail(status, "out of memory");
    }
    free(values);
    free(given);
    return status;
}

static const given_flag *given_for(const cli_arguments *arguments, const char *name) {
    const cli_flag *flag = find_flag(arguments->command, name, strlen(name));
    assert(flag);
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
