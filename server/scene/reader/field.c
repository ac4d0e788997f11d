/* Looking things up in the table, and putting them into words. */
#include "scene/reader/field.h"

#include "scene/json/json.h"
#include "scene/text/spelling.h"

#include <float.h>
#include <math.h>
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

const field_group *field_group_of(const field *row, const cJSON *object) {
    if (!row || row->type != FIELD_VARIANT) return row ? row->members : NULL;
    const char *type = cJSON_GetStringValue(json_member(object, FIELD_VARIANT_KEY));
    const field_choice *choice = type ? field_find_choice(row->choices, type) : NULL;
    return choice ? choice->members : NULL;
}

const field *field_inside(const field *row, const field_group *group, const char *key) {
    return group ? field_find(group, key) : row ? row->item : NULL;
}

bool field_names_file(const field *row) { return row->type == FIELD_TEXT && strcmp(row->key, "file") == 0; }

cJSON *field_fallback(const field *row, int dimensions) {
    cJSON *value = json_parse(dimensions == 2 && row->fallback_2d ? row->fallback_2d : row->fallback);
    if (dimensions == 2 && row->type == FIELD_VECTOR) cJSON_DeleteItemFromArray(value, 2);
    return value;
}

__attribute__((format(printf, 2, 3))) static void append(phrase *words, const char *format, ...) {
    size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}

static void append_listed(phrase *words, const char *name) { append(words, "%s%s", words->text[0] ? ", " : "", name); }

/* Such as 0.5, 1000 and 1e8, which is easier to read than its zeros. */
static void append_bound(phrase *words, const char *before, double bound) {
    double exponent = round(log10(fabs(bound) + DBL_MIN));
    if (bound > 0 && fabs(exponent) > 4 && fabs(bound / pow(10, exponent) - 1) < 1e-12)
        append(words, "%s1e%.0f", before, exponent);
    else
        append(words, "%s%s", before, decimal_of(bound).text);
}

phrase field_range(const field *row) {
    phrase words = {{0}};
    if (row->min == row->max) {
        append_bound(&words, "", row->max);
    } else if (row->min == -row->max) {
        append_bound(&words, "within ±", row->max);
    } else {
        append_bound(&words, row->above_min ? "above " : "from ", row->min);
        append_bound(&words, row->above_min ? " and at most " : " to ", row->max);
    }
    if (row->unit) append(&words, " %s", row->unit);
    return words;
}

bool field_choice_fits(const field_choice *choice, int dimensions) {
    return !choice->only_in || !dimensions || choice->only_in == dimensions;
}

phrase field_choice_names(const field_choice *choices, int dimensions) {
    phrase words = {{0}};
    for (const field_choice *choice = choices; choice->name; choice++)
        if (field_choice_fits(choice, dimensions)) append_listed(&words, choice->name);
    return words;
}

phrase field_keys(const field_group *group, bool alternatives) {
    phrase words = {{0}};
    for (const field *row = group->fields; row->key; row++)
        if (row->alternative || !alternatives) append_listed(&words, row->key);
    return words;
}

phrase field_suggest_key(const field_group *group, const char *key) {
    phrase words = {{0}};
    spelling nearest = {.typed = key};
    for (const field *row = group->fields; row->key; row++) {
        spelling_offer(&nearest, row->key);
        if (row->type == FIELD_OBJECT && field_find(row->members, key))
            append(&words, "%s\"%s\"", words.text[0] ? " or " : "it belongs inside ", row->key);
    }
    spelling_offer(&nearest, FIELD_DESCRIPTION.key);
    if (words.text[0]) return words;
    if (nearest.best)
        append(&words, "did you mean \"%s\"?", nearest.best);
    else
        append(&words, "the keys here are %s", field_keys(group, false).text);
    return words;
}

phrase field_suggest_choice(const field_choice *choices, int dimensions, const char *name) {
    phrase words = {{0}};
    spelling nearest = {.typed = name};
    for (const field_choice *choice = choices; choice->name; choice++)
        if (field_choice_fits(choice, dimensions)) spelling_offer(&nearest, choice->name);
    if (nearest.best) append(&words, "did you mean \"%s\"? ", nearest.best);
    append(&words, "%she choices are %s", nearest.best ? "T" : "t", field_choice_names(choices, dimensions).text);
    return words;
}
