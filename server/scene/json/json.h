/* JSON text to trees and back, around cJSON's traps. Call these in the C locale. */
#ifndef SCENE_JSON_JSON_H
#define SCENE_JSON_JSON_H

#include "base/format/decimal.h"
#include "base/format/json_parse.h"
#include "scene/json/findings.h"
#include "scene/json/lint.h"

#include <cjson/cJSON.h>
#include <math.h>

/* A tree of the text, which needs no terminator; or NULL, and *flaw says why. */
cJSON *json_read(const char *text, size_t length, json_flaw *flaw);

/* The line and column, from 1 and in characters, of a flaw in this text. */
void json_locate(const char *text, const json_flaw *flaw, int *line, int *column);

/* Sorts every object's members by key, so that their order cannot matter. A repeated key is reported and dropped. */
void json_sort(cJSON *node, const place *at, findings *found);

/* A number that prints with the fewest digits that read back to the same bits, which cJSON's own do not. */
cJSON *scene_json_number(double value);

/* Compact or indented text with exact numbers, which are left in the tree as raw items. NULL if memory ran out. */
char *json_print(cJSON *node, bool indented);

static inline cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

/* Equal, and with one sign if they are 0. */
static inline bool json_same_number(double a, double b) { return a == b && !signbit(a) == !signbit(b); }

/* Whether both have the same values, and the same keys in the same order. Unlike cJSON_Compare, it is exact. */
bool json_same(const cJSON *a, const cJSON *b);

/* A list of two numbers; NULL if memory ran out. */
cJSON *json_pair(const double pair[2]);

/* Whether the node, which may be NULL, is a list of just these two numbers. */
bool json_is_pair(const cJSON *node, const double pair[2]);

/* Puts a list of two numbers in place of an object's member, or adds it. False if memory ran out. */
bool json_set_pair(cJSON *object, const char *key, const double pair[2]);

/* Adds `value` under `key`, or to a list if that is NULL, and returns it. Either node may be NULL, from a failed
 * allocation. On failure `value` is freed, *ok is cleared and the result is NULL. */
cJSON *json_add(cJSON *parent, const char *key, cJSON *value, bool *ok);

#endif
