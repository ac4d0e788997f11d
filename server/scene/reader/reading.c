#include "scene/reader/reading.h"

#include "scene/json/json.h"
#include "scene/reader/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct reading_block {
    reading_block *next;
    max_align_t items[];
};

static void read_value(reading *state, const field *row, cJSON *node, void *target, const place *at);

void reading_free_blocks(reading_block *blocks) {
    while (blocks) {
        reading_block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static void *stored_at(void *base, size_t at) { return base && at ? (char *)base + at - 1 : NULL; }

static size_t item_size(const field *item) {
    if (item->type == FIELD_OBJECT) return item->members->size;
    if (item->type == FIELD_VARIANT) return item->choices[0].members->size;
    return item->type == FIELD_INTEGER ? sizeof(int) : sizeof(double[3]);
}

/* Zeroed room for a list's items, with its address stored at `target`. NULL if the list is not stored. */
static char *make_items(reading *state, const field *row, int count, void *target) {
    if (!target || row->length) return target;
    if (count == 0) return NULL;
    reading_block *block = calloc(1, sizeof *block + (size_t)count * item_size(row->item));
    if (!block) {
        findings_out_of_memory(state->found);
        return NULL;
    }
    block->next = state->blocks;
    state->blocks = block;
    char *items = (char *)block->items;
    memcpy(target, &items, sizeof items);
    return items;
}

/* Stores the count beside a list's address, which is at `target`. */
static void store_count(const field *row, void *target, int count) {
    if (target && row->count_at) memcpy((char *)target - row->at + row->count_at, &count, sizeof count);
}

static bool count_passes(reading *state, const field *row, int count, const place *at) {
    if (row->length && count != row->length)
        findings_error(state->found, at, "must have %d items, not %d", row->length, count);
    else if (!row->length && (count < row->min || count > row->max))
        findings_error(state->found, at, "must have %s items, not %d", field_range(row).text, count);
    else
        return true;
    return false;
}

static void read_list(reading *state, const field *row, cJSON *node, void *target, const place *at) {
    if (!cJSON_IsArray(node)) {
        reading_mismatch(state, node, "a list in square brackets", at);
        return;
    }
    int count = cJSON_GetArraySize(node), index = 0;
    if (!count_passes(state, row, count, at)) return;
    char *items = make_items(state, row, count, target);
    for (cJSON *item = node->child; item; item = item->next, index++)
        read_value(state, row->item, item, items ? items + index * item_size(row->item) : NULL, PLACE_ITEM(at, index));
    if (items) store_count(row, target, count);
}

static bool name_passes(reading *state, const char *name, const place *at) {
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    if (length > 0 && length <= NAME_MAX_LENGTH && name[length] == '\0') return true;
    findings_error(state->found, at, "a name must be 1 to %d of the characters A-Z, a-z, 0-9, _ and -",
                   NAME_MAX_LENGTH);
    return false;
}

static void read_named(reading *state, const field *row, cJSON *node, void *target, const place *at) {
    if (!cJSON_IsObject(node)) {
        reading_mismatch(state, node, "an object with a key for each name, as in {\"first\": {...}}", at);
        return;
    }
    int count = cJSON_GetArraySize(node), stored = 0;
    if (!count_passes(state, row, count, at)) return;
    char *items = make_items(state, row, count, target);
    for (cJSON *item = node->child; item; item = item->next) {
        const place *here = PLACE_KEY(at, item->string);
        char *slot = NULL;
        if (name_passes(state, item->string, here) && items) {
            slot = items + stored++ * item_size(row->item);
            memcpy(slot, item->string, strlen(item->string) + 1);
        }
        read_value(state, row->item, item, slot, here);
    }
    store_count(row, target, stored);
}

/* Adds a row's default to `object` and returns it; NULL if it has none. */
static cJSON *add_default(reading *state, const field *row, cJSON *object) {
    double derived = row->derive ? row->derive(object, row->key) : NAN, pair[2];
    if (!row->fallback && isnan(derived)) return NULL;
    const bool is_pair = row->derive_pair && !state->lacks_weave && row->derive_pair(object, row->key, pair);
    bool ok = true;
    cJSON *made = row->fallback ? field_fallback(row, state->dimensions)
                  : is_pair     ? json_pair(pair)
                                : cJSON_CreateNumber(derived);
    cJSON *value = json_add(object, row->key, made, &ok);
    if (!ok) findings_out_of_memory(state->found);
    return value;
}

/* Moves a member to the end of its object, where it keeps its key. Doing so for each row gives the table's order. */
static cJSON *move_last(cJSON *object, const char *key) {
    cJSON *member = cJSON_DetachItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToArray(object, member);
    return member;
}

static void read_member(reading *state, const field *row, cJSON *object, void *base, const place *parent) {
    const place *at = PLACE_KEY(parent, row->key);
    void *target = stored_at(base, row->at);
    cJSON *node = move_last(object, row->key);
    if (!node) node = add_default(state, row, object);
    if (node)
        read_value(state, row, node, target, at);
    else if (row->required)
        findings_error(state->found, at, "\"%s\" is missing: %s", row->key, row->about);
    else if (target && row->type == FIELD_NUMBER)
        *(double *)target = row->absent;
}

static void check_keys(reading *state, const field_group *group, const cJSON *object, bool typed, const place *at) {
    for (const cJSON *member = object->child; member && !state->found->closed; member = member->next) {
        const char *key = member->string;
        if (field_find(group, key) || strcmp(key, FIELD_DESCRIPTION.key) == 0) continue;
        if (typed && strcmp(key, FIELD_VARIANT_KEY) == 0) continue;
        findings_error(state->found, PLACE_KEY(at, key), "unknown key \"%s\": %s", excerpt_of(key).text,
                       field_suggest_key(group, key).text);
    }
}

static void check_alternatives(reading *state, const field_group *group, const cJSON *object, const place *at) {
    int offered = 0, given = 0;
    for (const field *row = group->fields; row->key; row++) {
        offered += row->alternative;
        given += row->alternative && json_member(object, row->key);
    }
    if (offered > 0 && given != 1)
        findings_error(state->found, at, "must have exactly one of the keys %s", field_keys(group, true).text);
}

static void read_members(reading *state, const field_group *group, cJSON *object, void *base, const place *at) {
    for (const field *row = group->fields; row->key; row++) read_member(state, row, object, base, at);
    read_member(state, &FIELD_DESCRIPTION, object, base, at);
    check_alternatives(state, group, object, at);
    if (group->rule && base && !state->found->closed) group->rule(state, object, base, at);
}

void reading_expand_shorthand(cJSON *node, const char *key, findings *found) {
    if (!cJSON_IsString(node)) return;
    if (!cJSON_AddStringToObject(node, key, node->valuestring)) {
        findings_out_of_memory(found);
        return;
    }
    cJSON_free(node->valuestring);
    node->valuestring = NULL;
    node->type = cJSON_Object;
}

/* A mistake in a shorthand is reported where it was typed, and not at the key that it stands for. */
static bool shorthand_passes(reading *state, const field_group *group, const cJSON *node, const place *at) {
    int errors = state->found->report->error_count;
    reading_choice(state, field_find(group, group->shorthand)->choices, node, at);
    return state->found->report->error_count == errors;
}

static void read_object(reading *state, const field_group *group, cJSON *node, void *base, const place *at) {
    if (group->shorthand && cJSON_IsString(node)) {
        if (!shorthand_passes(state, group, node, at)) return;
        reading_expand_shorthand(node, group->shorthand, state->found);
    }
    if (!cJSON_IsObject(node)) {
        reading_mismatch(state, node, group->shorthand ? "a name or an object" : "an object in curly brackets", at);
        return;
    }
    check_keys(state, group, node, false, at);
    read_members(state, group, node, base, at);
}

static void read_variant(reading *state, const field *row, cJSON *node, void *base, const place *at) {
    if (!cJSON_IsObject(node)) {
        reading_mismatch(state, node, "an object with a \"" FIELD_VARIANT_KEY "\"", at);
        return;
    }
    const place *type_at = PLACE_KEY(at, FIELD_VARIANT_KEY);
    const cJSON *type = move_last(node, FIELD_VARIANT_KEY);
    if (!type) {
        findings_error(state->found, type_at, "\"" FIELD_VARIANT_KEY "\" is missing: the choices are %s",
                       field_choice_names(row->choices, state->dimensions).text);
        return;
    }
    const field_choice *choice = reading_choice(state, row->choices, type, type_at);
    if (!choice || !field_choice_fits(choice, state->dimensions)) return;
    if (base) memcpy((char *)base + row->type_offset, &choice->value, sizeof choice->value);
    check_keys(state, choice->members, node, true, at);
    read_members(state, choice->members, node, base, at);
}

static void read_value(reading *state, const field *row, cJSON *node, void *target, const place *at) {
    if (state->found->closed) return;
    switch (row->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
    case FIELD_LONG:
        reading_number(state, row, node, target, at);
        break;
    case FIELD_PAIR:
        reading_pair(state, row, node, target, at);
        break;
    case FIELD_VECTOR:
    case FIELD_ROTATION:
        reading_vector(state, row, node, target, at);
        break;
    case FIELD_TEXT:
    case FIELD_COLOR:
        reading_text(state, row, node, at);
        break;
    case FIELD_BOOLEAN:
        if (!cJSON_IsBool(node))
            reading_mismatch(state, node, "true or false", at);
        else if (target)
            *(bool *)target = cJSON_IsTrue(node);
        break;
    case FIELD_OVERRIDE:
        if (!cJSON_IsBool(node) && !field_is_auto(node)) reading_mismatch(state, node, "true or false", at);
        break;
    case FIELD_ANY:
        reading_any(state, node, at);
        break;
    case FIELD_CHOICE:
        reading_choice(state, row->choices, node, at);
        break;
    case FIELD_FLAGS:
        reading_flags(state, row, node, target, at);
        break;
    case FIELD_OBJECT:
        read_object(state, row->members, node, target, at);
        break;
    case FIELD_VARIANT:
        read_variant(state, row, node, target, at);
        break;
    case FIELD_LIST:
        read_list(state, row, node, target, at);
        break;
    case FIELD_NAMED:
        read_named(state, row, node, target, at);
        break;
    }
    if (row->rule && !state->found->closed) row->rule(state, node, target, at);
}

void reading_run(reading *state, cJSON *tree) {
    const cJSON *size = json_member(json_member(tree, "domain"), "size");
    int count = cJSON_IsArray(size) ? cJSON_GetArraySize(size) : 0;
    state->dimensions = count == 2 || count == 3 ? count : 0;
    read_value(state, &FIELD_SCENE, tree, state->def, NULL);
}
