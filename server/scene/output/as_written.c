/* From a resolved scene back to one as a user writes it. The resolved tree is trimmed and reordered in place, beside
 * the tree of what was written. */
#include "scene/scene.h"

#include "scene/edit/file_versions.h"
#include "scene/json/json.h"
#include "scene/reader/field.h"
#include "scene/reader/presets.h"
#include "scene/text/c_locale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int dimensions;
    bool ok;      /* cleared if memory runs out */
    bool is_mesh; /* the cloth that is being trimmed */
} trimming;

/* A member of a resolved object. */
typedef struct {
    cJSON *node;
    const cJSON *written; /* NULL if the user left it out */
    int rank;             /* in the result: the user's keys in the user's order, and then the others */
    bool is_needless;
} member;

static void trim(trimming *state, const field *row, cJSON *node, const cJSON *written);

static int by_key(const void *a, const void *b) {
    return strcmp(((const member *)a)->node->string, ((const member *)b)->node->string);
}

static int by_rank(const void *a, const void *b) { return ((const member *)a)->rank - ((const member *)b)->rank; }

/* Sorting keeps this quick for `metadata`, which may have any number of keys. */
static void pair_up(member *members, int count, const cJSON *written) {
    qsort(members, (size_t)count, sizeof *members, by_key);
    int rank = -cJSON_GetArraySize(written);
    for (cJSON *given = written->child; given; given = given->next, rank++) {
        member *match = bsearch(&(member){.node = given}, members, (size_t)count, sizeof *members, by_key);
        if (match) *match = (member){.node = match->node, .written = given, .rank = rank};
    }
}

static bool is_default(trimming *state, const field *row, const cJSON *object, const cJSON *value) {
    if (row->type == FIELD_OVERRIDE) return field_is_auto(value);
    double pair[2];
    if (row->derive_pair && row->derive_pair(object, row->key, pair)) {
        if (json_is_pair(value, pair)) return true;
        /* Of meshes, only one with no weave has the mean as one number: see check_weave in scene/rules/cloth.c. */
        if (!state->is_mesh) return false;
    }
    if (row->derive)
        return cJSON_IsNumber(value) && json_same_number(value->valuedouble, row->derive(object, row->key));
    if (!row->fallback || row->required) return false;
    cJSON *fallback = field_fallback(row, state->dimensions);
    bool same = fallback && json_same(value, fallback);
    state->ok &= fallback != NULL;
    cJSON_Delete(fallback);
    return same;
}

/* A key that the user wrote stays. But where an edit has handed its value back to a preset, it must not hold on. */
static bool is_needless(trimming *state, const field *row, const cJSON *object, const member *item) {
    if (!row || (item->written && (!row->derive || json_same(item->node, item->written)))) return false;
    return is_default(state, row, object, item->node);
}

static void contract_shorthand(cJSON *object, const char *key) {
    cJSON *only = object->child;
    if (!only || only->next || strcmp(only->string, key) != 0 || !cJSON_IsString(only)) return;
    object->type = cJSON_String;
    object->valuestring = only->valuestring;
    only->valuestring = NULL;
    cJSON_Delete(cJSON_DetachItemViaPointer(object, only));
}

static void trim_object(trimming *state, const field *row, cJSON *object, const cJSON *written) {
    const field_group *group = field_group_of(row, object);
    const char *shorthand = group ? group->shorthand : NULL;
    if (group && field_find(group, "material")) {
        const char *type = cJSON_GetStringValue(json_member(json_member(object, "shape"), FIELD_VARIANT_KEY));
        state->is_mesh = type && strcmp(type, "mesh") == 0;
    }
    int count = 0;
    member *members = calloc((size_t)cJSON_GetArraySize(object) + 1, sizeof *members);
    state->ok &= members != NULL;
    if (!members) return;
    for (cJSON *node = object->child; node; node = node->next, count++) {
        bool is_short = shorthand && cJSON_IsString(written) && strcmp(node->string, shorthand) == 0;
        members[count] = (member){.node = node, .written = is_short ? written : NULL, .rank = count};
    }
    if (written && cJSON_IsObject(written)) pair_up(members, count, written);
    for (member *item = members; item < members + count; item++) {
        const field *inner = field_inside(row, group, item->node->string);
        trim(state, inner, item->node, item->written);
        item->is_needless = is_needless(state, inner, object, item);
    }
    qsort(members, (size_t)count, sizeof *members, by_rank);
    for (member *item = members; item < members + count; item++) {
        cJSON_DetachItemViaPointer(object, item->node);
        if (item->is_needless)
            cJSON_Delete(item->node);
        else
            cJSON_AddItemToArray(object, item->node); /* which keeps its key */
    }
    free(members);
    if (shorthand && !cJSON_IsObject(written)) contract_shorthand(object, shorthand);
}

static void restore_file_name(cJSON *name, const cJSON *written) {
    if (cJSON_IsString(name) && !cJSON_Compare(name, written, true))
        name->valuestring[file_versions_plain_length(name->valuestring)] = '\0';
}

/* `row` is NULL where the table has none, and `written` where the user wrote nothing. */
static void trim(trimming *state, const field *row, cJSON *node, const cJSON *written) {
    if (row && field_names_file(row)) restore_file_name(node, written);
    if (cJSON_IsObject(node)) {
        trim_object(state, row, node, written);
        return;
    }
    const cJSON *given = written && cJSON_IsArray(written) ? written->child : NULL;
    for (cJSON *item = node->child; item; item = item->next, given = given ? given->next : NULL)
        trim(state, row ? row->item : NULL, item, given);
}

/* The resolved size is in whole cells. Each length that the user wrote comes back if it rounds to the same number. */
static void restore_size(cJSON *domain_node, const cJSON *written) {
    const double cell = cJSON_GetNumberValue(json_member(domain_node, "cell"));
    cJSON *side = NULL;
    int axis = 0;
    cJSON_ArrayForEach(side, json_member(domain_node, "size")) {
        double length = cJSON_GetNumberValue(cJSON_GetArrayItem(json_member(written, "size"), axis++));
        if (round(length / cell) == round(side->valuedouble / cell)) side->valuedouble = length;
    }
}

/* A stored scene may name one preset and have another's values, which is what ran, and what a new scene must say. */
static void restore_presets(trimming *state, const cJSON *cloths) {
    const cJSON *cloth = NULL;
    cJSON_ArrayForEach(cloth, cloths) {
        const cJSON *material = json_member(cloth, "material");
        const field_choice *other = presets_overriding(material);
        if (other) state->ok &= cJSON_SetValuestring(json_member(material, "preset"), other->name) != NULL;
    }
}

char *scene_as_written(const char *source, const char *resolved) {
    locale_t before = c_locale_enter();
    json_flaw flaw = {0};
    cJSON *tree = json_parse(resolved), *written = source ? json_read(source, strlen(source), &flaw) : NULL;
    cJSON *domain_node = json_member(tree, "domain");
    trimming state = {.dimensions = cJSON_GetArraySize(json_member(domain_node, "size")),
                      .ok = tree && flaw.status != DRENCH_NO_MEMORY};
    const bool is_as_typed = written && !presets_forget_values(written);
    if (state.ok) {
        restore_size(domain_node, json_member(written, "domain"));
        if (!written) restore_presets(&state, json_member(tree, "cloths"));
        trim(&state, &FIELD_SCENE, tree, written);
    }
    char *text = !state.ok ? NULL : is_as_typed && json_same(tree, written) ? strdup(source) : json_print(tree, false);
    cJSON_Delete(tree);
    cJSON_Delete(written);
    c_locale_restore(before);
    return text;
}
