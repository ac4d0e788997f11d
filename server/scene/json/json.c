#include "scene/json/json.h"

#include "scene/text/c_locale.h"
#include "scene/text/encoding.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of what the lint lets through, cJSON refuses only surrogate escapes that do not pair. */
static cJSON *parse_linted(const char *text, json_flaw *flaw) {
    const char *end = text;
    errno = 0;
    cJSON *tree = json_parse_first(text, strlen(text), &end);
    if (tree) return tree;
    *flaw = (json_flaw){errno == ENOMEM ? DRENCH_NO_MEMORY : DRENCH_SYNTAX,
                        "this \\u escape is half of a character, without its other half", (size_t)(end - text)};
    return NULL;
}

cJSON *json_read(const char *text, size_t length, json_flaw *flaw) {
    size_t mark = text_encoding_of(text, length).mark_bytes;
    char *copy = calloc(length - mark + 1, 1);
    if (!copy) {
        *flaw = (json_flaw){.status = DRENCH_NO_MEMORY};
        return NULL;
    }
    if (length > 0) memcpy(copy, text + mark, length - mark);
    *flaw = json_lint(copy, length - mark);
    cJSON *tree = flaw->status == DRENCH_OK ? parse_linted(copy, flaw) : NULL;
    flaw->offset += mark;
    free(copy);
    return tree;
}

void json_locate(const char *text, const json_flaw *flaw, int *line, int *column) {
    *line = *column = 1;
    for (size_t i = text_encoding_of(text, flaw->offset).mark_bytes; i < flaw->offset; i++) {
        if (text[i] == '\n' && i > 0 && text[i - 1] == '\r') continue;
        if (text[i] == '\n' || text[i] == '\r') {
            ++*line;
            *column = 1;
        } else if ((text[i] & 0xC0) != 0x80) {
            ++*column;
        }
    }
}

typedef struct {
    cJSON *node;
    int rank; /* in the text */
} member;

static int by_key(const void *first, const void *second) {
    const member *a = first, *b = second;
    int order = strcmp(a->node->string, b->node->string);
    return order ? order : a->rank - b->rank;
}

static void sort_members(cJSON *object, const place *at, findings *found) {
    int count = cJSON_GetArraySize(object);
    if (count < 2) return;
    member *members = calloc((size_t)count, sizeof *members);
    if (!members) {
        findings_out_of_memory(found);
        return;
    }
    for (int i = 0; i < count; i++) members[i] = (member){cJSON_DetachItemViaPointer(object, object->child), i};
    qsort(members, (size_t)count, sizeof *members, by_key);
    const char *key = NULL;
    for (int i = 0; i < count; i++) {
        if (key && strcmp(key, members[i].node->string) == 0) {
            findings_error(found, PLACE_KEY(at, key), "the key \"%s\" is repeated: keep one", excerpt_of(key).text);
            cJSON_Delete(members[i].node);
        } else {
            key = members[i].node->string;
            cJSON_AddItemToArray(object, members[i].node); /* which keeps its key */
        }
    }
    free(members);
}

void json_sort(cJSON *node, const place *at, findings *found) {
    bool keyed = cJSON_IsObject(node);
    if (keyed) sort_members(node, at, found);
    int index = 0;
    for (cJSON *child = node->child; child && !found->closed; child = child->next)
        json_sort(child, &(const place){at, keyed ? child->string : NULL, index++}, found);
}

bool json_same(const cJSON *a, const cJSON *b) {
    if (cJSON_IsNumber(a)) return cJSON_IsNumber(b) && json_same_number(a->valuedouble, b->valuedouble);
    if (!cJSON_IsArray(a) && !cJSON_IsObject(a)) return cJSON_Compare(a, b, true);
    const bool keyed = cJSON_IsObject(a);
    if (keyed ? !cJSON_IsObject(b) : !cJSON_IsArray(b)) return false;
    for (a = a->child, b = b->child; a && b; a = a->next, b = b->next)
        if ((keyed && strcmp(a->string, b->string) != 0) || !json_same(a, b)) return false;
    return !a && !b;
}

cJSON *scene_json_number(double value) {
    if (!isfinite(value)) return cJSON_CreateNull();
    locale_t before = c_locale_enter();
    cJSON *number = cJSON_CreateRaw(decimal_of(value).text);
    c_locale_restore(before);
    return number;
}

static bool spell_numbers(cJSON *node) {
    if (cJSON_IsNumber(node)) {
        decimal digits = decimal_of(node->valuedouble);
        size_t size = strlen(digits.text) + 1;
        node->valuestring = cJSON_malloc(size);
        if (!node->valuestring) return false;
        memcpy(node->valuestring, digits.text, size);
        node->type = cJSON_Raw;
    }
    for (cJSON *child = node->child; child; child = child->next)
        if (!spell_numbers(child)) return false;
    return true;
}

char *json_print(cJSON *node, bool indented) {
    if (!spell_numbers(node)) return NULL;
    return indented ? cJSON_Print(node) : cJSON_PrintUnformatted(node);
}

cJSON *json_add(cJSON *parent, const char *key, cJSON *value, bool *ok) {
    if (key ? cJSON_AddItemToObject(parent, key, value) : cJSON_AddItemToArray(parent, value)) return value;
    cJSON_Delete(value);
    *ok = false;
    return NULL;
}

cJSON *json_pair(const double pair[2]) {
    cJSON *list = cJSON_CreateArray();
    bool ok = true;
    for (int i = 0; i < 2; i++) json_add(list, NULL, cJSON_CreateNumber(pair[i]), &ok);
    if (ok) return list;
    cJSON_Delete(list);
    return NULL;
}

bool json_is_pair(const cJSON *node, const double pair[2]) {
    return cJSON_IsArray(node) && cJSON_GetArraySize(node) == 2 && cJSON_GetNumberValue(node->child) == pair[0] &&
           cJSON_GetNumberValue(node->child->next) == pair[1];
}

bool json_set_pair(cJSON *object, const char *key, const double pair[2]) {
    cJSON *old = json_member(object, key);
    bool ok = true;
    cJSON *made = json_add(object, key, json_pair(pair), &ok);
    if (made && old) cJSON_ReplaceItemViaPointer(object, old, cJSON_DetachItemViaPointer(object, made));
    return ok;
}
