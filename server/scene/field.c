/* Looking things up in the table, and putting them into words. */
#include "scene/field.h"

#include "scene/json.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const field *field_find(const field_group *group, const char *key) {
    for (const field *row = group->fields; row->key; row++)
        if (strcmp(row->key, key) == 0) return row;
    return NULL;
}

const field_choice *field_find_choice(const field_choice *choices, const char *name) {
    for (const field_choice *choice = choices; choice->name; choice++)
        if (strcmp(choice->name, name) == 0) return choice;
    return NULL;
}

__attribute__((format(printf, 2, 3))) static void append(phrase *words, const char *format, ...) {
    size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}

static void append_listed(phrase *words, const char *name) { append(words, "%s%s", words->text[0] ? ", " : "", name); }

phrase field_range(const field *row) {
    phrase words = {{0}};
    if (row->min != row->max)
        append(&words, row->above_min ? "above %s, up to " : "from %s to ", json_digits_of(row->min).text);
    append(&words, "%s", json_digits_of(row->max).text);
    if (row->unit) append(&words, " %s", row->unit);
    return words;
}

static bool fits(const field_choice *choice, int dimensions) {
    return !choice->only_in || !dimensions || choice->only_in == dimensions;
}

phrase field_choice_names(const field_choice *choices, int dimensions) {
    phrase words = {{0}};
    for (const field_choice *choice = choices; choice->name; choice++)
        if (!choice->unbuilt && fits(choice, dimensions)) append_listed(&words, choice->name);
    return words;
}

phrase field_keys(const field_group *group, bool alternatives) {
    phrase words = {{0}};
    for (const field *row = group->fields; row->key; row++)
        if (row->alternative || !alternatives) append_listed(&words, row->key);
    return words;
}

enum { LONGEST_COMPARED = 32 };

static int least(int a, int b) { return a < b ? a : b; }

static bool alike(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Letters to add, drop, change or swap with a neighbour, whatever their case. */
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, LONGEST_COMPARED), columns = (int)strnlen(b, LONGEST_COMPARED);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++) cost[i][0] = i;
    for (int j = 0; j <= columns; j++) cost[0][j] = j;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int best =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            bool swapped = i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]);
            cost[i][j] = swapped ? least(best, cost[i - 2][j - 2] + 1) : best;
        }
    return cost[rows][columns];
}

typedef struct {
    const char *typed, *best;
    int distance;
} search;

/* A name is near if at most a third of it differs, or if one of the two holds the other. */
static void consider(search *nearest, const char *name) {
    const char *typed = nearest->typed;
    int distance = edit_distance(typed, name);
    bool holds = strlen(typed) >= 3 && strlen(name) >= 3 && (strcasestr(name, typed) || strcasestr(typed, name));
    if (!holds && 3 * distance > (int)strlen(name) + 1) return;
    if (!nearest->best || distance < nearest->distance) *nearest = (search){typed, name, distance};
}

phrase field_suggest_key(const field_group *group, const char *key) {
    phrase words = {{0}};
    search nearest = {.typed = key};
    for (const field *row = group->fields; row->key; row++) {
        consider(&nearest, row->key);
        if (row->type == FIELD_OBJECT && field_find(row->members, key))
            append(&words, "%s\"%s\"", words.text[0] ? " or " : "it belongs inside ", row->key);
    }
    consider(&nearest, FIELD_DESCRIPTION.key);
    if (words.text[0]) return words;
    if (nearest.best)
        append(&words, "did you mean \"%s\"?", nearest.best);
    else
        append(&words, "the keys here are %s", field_keys(group, false).text);
    return words;
}

phrase field_suggest_choice(const field_choice *choices, int dimensions, const char *name) {
    phrase words = {{0}};
    search nearest = {.typed = name};
    for (const field_choice *choice = choices; choice->name; choice++)
        if (fits(choice, dimensions)) consider(&nearest, choice->name);
    if (nearest.best) append(&words, "did you mean \"%s\"? ", nearest.best);
    append(&words, "%she choices are %s", nearest.best ? "T" : "t", field_choice_names(choices, dimensions).text);
    return words;
}
