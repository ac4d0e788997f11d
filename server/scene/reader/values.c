#include "scene/reader/values.h"

#include "scene/json/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *kind_of(const cJSON *node) {
    if (cJSON_IsNull(node)) return "null (leave a key out to get its default)";
    if (cJSON_IsBool(node)) return cJSON_IsTrue(node) ? "true" : "false";
    if (cJSON_IsNumber(node)) return "a number";
    return cJSON_IsArray(node) ? "a list" : "an object";
}

void reading_mismatch(reading *state, const cJSON *node, const char *wanted, const place *at) {
    if (cJSON_IsString(node))
        findings_error(state->found, at, "must be %s, not the text \"%s\"", wanted, excerpt_of(node->valuestring).text);
    else
        findings_error(state->found, at, "must be %s, not %s", wanted, kind_of(node));
}

static bool is_finite(reading *state, const cJSON *number, const place *at) {
    if (!isfinite(number->valuedouble)) findings_error(state->found, at, "this number is too large to represent");
    return isfinite(number->valuedouble);
}

static bool number_passes(reading *state, const field *row, const cJSON *node, const place *at) {
    bool whole = row->type == FIELD_INTEGER || row->type == FIELD_LONG;
    if (!cJSON_IsNumber(node)) {
        reading_mismatch(state, node, whole ? "a whole number" : "a number", at);
        return false;
    }
    if (!is_finite(state, node, at)) return false;
    double value = node->valuedouble;
    if (value < row->min || value > row->max || (row->above_min && value == row->min))
        findings_error(state->found, at, "must be %s, not %s", field_range(row).text, decimal_of(value).text);
    else if (whole && value != floor(value))
        findings_error(state->found, at, "must be a whole number, not %s", decimal_of(value).text);
    else
        return true;
    return false;
}

void reading_number(reading *state, const field *row, const cJSON *node, void *target, const place *at) {
    if (!number_passes(state, row, node, at) || !target) return;
    if (row->type == FIELD_INTEGER)
        *(int *)target = (int)node->valuedouble;
    else if (row->type == FIELD_LONG)
        *(int64_t *)target = (int64_t)node->valuedouble;
    else
        *(double *)target = node->valuedouble;
}

void reading_pair(reading *state, const field *row, const cJSON *node, double *target, const place *at) {
    if (cJSON_IsNumber(node)) {
        reading_number(state, row, node, target, at);
        if (target) target[1] = target[0];
    } else if (!cJSON_IsArray(node)) {
        reading_mismatch(state, node, "a number, or [warp, weft]", at);
    } else if (cJSON_GetArraySize(node) != 2) {
        findings_error(state->found, at, "must be a number, or [warp, weft], but has %d items",
                       cJSON_GetArraySize(node));
    } else {
        for (int i = 0; i < 2; i++)
            reading_number(state, row, cJSON_GetArrayItem(node, i), target ? &target[i] : NULL, PLACE_ITEM(at, i));
    }
}

static bool has_vector_length(reading *state, const cJSON *node, const place *at) {
    int dimensions = state->dimensions, count = cJSON_GetArraySize(node);
    const char *wanted = dimensions == 0   ? "a list of 3 numbers, or of 2 in a 2D scene"
                         : dimensions == 2 ? "a list of 2 numbers, as domain.size is"
                                           : "a list of 3 numbers, as domain.size is";
    if (!cJSON_IsArray(node))
        reading_mismatch(state, node, wanted, at);
    else if (dimensions ? count != dimensions : count != 2 && count != 3)
        findings_error(state->found, at, "must be %s, but has %d%s", wanted, count,
                       count > 3 ? " (decimals take a point, not a comma)" : "");
    else
        return true;
    return false;
}

void reading_vector(reading *state, const field *row, const cJSON *node, double *target, const place *at) {
    if (row->type == FIELD_ROTATION && (state->dimensions ? state->dimensions == 2 : cJSON_IsNumber(node))) {
        if (cJSON_IsArray(node))
            reading_mismatch(state, node, "one angle in a 2D scene", at);
        else
            reading_number(state, row, node, target ? &target[2] : NULL, at);
        return;
    }
    if (!has_vector_length(state, node, at)) return;
    int axis = 0;
    for (const cJSON *item = node->child; item; item = item->next, axis++)
        reading_number(state, row, item, target ? &target[axis] : NULL, PLACE_ITEM(at, axis));
}

static bool is_color(const char *text) {
    return text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6 && text[7] == '\0';
}

static int count_characters(const char *text) {
    int count = 0;
    for (; *text; text++) count += (*text & 0xC0) != 0x80;
    return count;
}

void reading_text(reading *state, const field *row, const cJSON *node, const place *at) {
    if (row->type == FIELD_COLOR) {
        if (!cJSON_IsString(node) || !is_color(node->valuestring))
            reading_mismatch(state, node, "a colour such as \"#3fa7d6\"", at);
    } else if (!cJSON_IsString(node)) {
        reading_mismatch(state, node, "text in double quotes", at);
    } else if (count_characters(node->valuestring) > row->max) {
        findings_error(state->found, at, "must be at most %.0f characters long", row->max);
    }
}

void reading_any(reading *state, const cJSON *node, const place *at) {
    if (cJSON_IsNumber(node)) is_finite(state, node, at);
    int index = 0;
    for (const cJSON *child = node->child; child; child = child->next)
        reading_any(state, child, &(const place){at, cJSON_IsObject(node) ? child->string : NULL, index++});
}

const field_choice *reading_choice(reading *state, const field_choice *choices, const cJSON *node, const place *at) {
    int dimensions = state->dimensions;
    phrase names = field_choice_names(choices, dimensions);
    if (!cJSON_IsString(node)) {
        char wanted[sizeof names.text + sizeof "one of "];
        (void)snprintf(wanted, sizeof wanted, "one of %s", names.text);
        reading_mismatch(state, node, wanted, at);
        return NULL;
    }
    const field_choice *choice = field_find_choice(choices, node->valuestring);
    if (!choice)
        findings_error(state->found, at, "\"%s\" is unknown: %s", excerpt_of(node->valuestring).text,
                       field_suggest_choice(choices, dimensions, node->valuestring).text);
    else if (!field_choice_fits(choice, dimensions))
        findings_error(state->found, at,
                       "\"%s\" is for %dD scenes, and domain.size makes this one %dD: the choices are %s", choice->name,
                       choice->only_in, dimensions, names.text);
    return choice;
}

void reading_flags(reading *state, const field *row, const cJSON *node, unsigned *target, const place *at) {
    if (!cJSON_IsArray(node)) {
        reading_mismatch(state, node, "a list of names in square brackets", at);
        return;
    }
    int index = 0;
    for (const cJSON *item = node->child; item && !state->found->closed; item = item->next) {
        const field_choice *choice = reading_choice(state, row->choices, item, PLACE_ITEM(at, index++));
        if (choice && target) *target |= choice->value;
    }
}
