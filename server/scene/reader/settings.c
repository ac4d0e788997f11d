#include "scene/reader/settings.h"

#include "scene/json/json.h"
#include "scene/reader/presets.h"
#include "scene/reader/reading.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text; /* the whole setting, for messages */
    char *path;       /* the steps not yet taken; NULL after the last */
    const char *json;
    findings *found;
} parsed_setting;

static void refuse(const parsed_setting *change, const place *at, const char *why) {
    findings_error(change->found, at, "cannot set %s: %s", excerpt_of(change->text).text, why);
}

static cJSON *read_json(const parsed_setting *change, const place *at) {
    json_flaw flaw;
    cJSON *value = json_read(change->json, strlen(change->json), &flaw);
    if (flaw.status == DRENCH_NO_MEMORY)
        findings_out_of_memory(change->found);
    else if (!value && !strchr("[{\"+-.0123456789", change->json[0]))
        refuse(change, at,
               "the value is JSON, so text needs double quotes that the shell leaves on, as in name='\"Rain\"'");
    else if (!value)
        refuse(change, at, flaw.cause);
    return value;
}

/* `old` is what is at that place now, if anything; a list always has something. */
static void put(const parsed_setting *change, cJSON *parent, cJSON *old, const place *at) {
    cJSON *value = read_json(change, at);
    if (!value) return;
    bool ok = true;
    if (cJSON_IsNull(value)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, old));
        cJSON_Delete(value);
    } else if (cJSON_IsArray(parent)) {
        cJSON_ReplaceItemViaPointer(parent, old, value);
    } else {
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, old));
        if (!json_add(parent, at->key, value, &ok)) findings_out_of_memory(change->found);
    }
}

static cJSON *item_of(const cJSON *list, const char *step) {
    size_t digits = strspn(step, "0123456789");
    return digits <= 9 && step[digits] == '\0' ? cJSON_GetArrayItem(list, (int)strtol(step, NULL, 10)) : NULL;
}

/* The row for a step from `row`; NULL where the table has none, or needs a "type" to tell. */
static const field *row_after(const field *row, const char *step) {
    if (!row) return NULL;
    return row->members ? field_find(row->members, step) : row->item;
}

/* So that one item of a pair can be set, this writes the pair out if it is one number, or is left to its default. */
static void write_out_pair(cJSON *object, const field *row, findings *found) {
    const cJSON *value = json_member(object, row->key);
    if (presets_is_outdated(object, value)) value = NULL;
    if (value && !cJSON_IsNumber(value) && !cJSON_IsArray(value)) return;
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) != 2) return;
    double pair[2] = {0};
    if (value)
        for (int i = 0; i < 2; i++)
            pair[i] = cJSON_GetNumberValue(cJSON_IsArray(value) ? cJSON_GetArrayItem(value, i) : value);
    else if (row->derive && !row->derive_pair(object, row->key, pair))
        pair[0] = pair[1] = row->derive(object, row->key);
    /* A list is made anew too, since it is now the user's and must lose its preset's mark. */
    if (!isnan(pair[0] + pair[1]) && !json_set_pair(object, row->key, pair)) findings_out_of_memory(found);
}

static void descend(parsed_setting *change, cJSON *node, const field *row, const place *at, int depth) {
    if (row && row->members && row->members->shorthand)
        reading_expand_shorthand(node, row->members->shorthand, change->found);
    const char *step = strsep(&change->path, ".");
    const field *inner = row_after(row, step);
    if (inner && inner->type == FIELD_PAIR && change->path && cJSON_IsObject(node))
        write_out_pair(node, inner, change->found);
    cJSON *child = cJSON_IsArray(node) ? item_of(node, step) : json_member(node, step);
    if (step[0] == '\0' || strlen(step) > JSON_MAX_KEY_BYTES || depth == JSON_MAX_DEPTH) {
        refuse(change, at, "a path is keys with a dot between each two, as in time.duration=2");
    } else if (!child && !cJSON_IsObject(node)) {
        refuse(change, at, cJSON_IsArray(node) ? "this list has no such item; they count from 0" : "this has no keys");
    } else if (!change->path) {
        put(change, node, child, PLACE_KEY(at, step));
    } else if (child || strcmp(change->json, "null") != 0) {
        if (!child) child = cJSON_AddObjectToObject(node, step);
        if (child)
            descend(change, child, inner, PLACE_KEY(at, step), depth + 1);
        else
            findings_out_of_memory(change->found);
    }
}

void settings_apply(cJSON *tree, const char *setting, findings *found) {
    drench_status encoding = json_lint_encoding(setting, strlen(setting)).status;
    if (encoding != DRENCH_OK) {
        if (encoding == DRENCH_NO_MEMORY) findings_out_of_memory(found);
        findings_error(found, NULL, "a setting is not UTF-8 text");
        return;
    }
    parsed_setting change = {.text = setting, .found = found};
    const char *equals = strchr(setting, '=');
    if (!equals) {
        refuse(&change, NULL, "a setting is PATH=JSON, as in time.duration=2");
        return;
    }
    char *path = strndup(setting, (size_t)(equals - setting));
    change.path = path;
    change.json = equals + 1;
    if (path)
        descend(&change, tree, &FIELD_SCENE, NULL, 0);
    else
        findings_out_of_memory(found);
    free(path);
}
