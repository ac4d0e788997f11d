#include "scene/edit/merge_patch.h"

#include "scene/json/json.h"
#include "scene/reader/reading.h"

#include <string.h>

static bool gives(const cJSON *patch, const char *key) {
    return json_member(patch, key) && !cJSON_IsNull(json_member(patch, key));
}

/* Whether the patch leaves no place for a key that the object has. */
static bool is_displaced(const field_group *group, const char *key, const cJSON *patch) {
    const field *own = field_find(group, key);
    if (!own) return gives(patch, FIELD_VARIANT_KEY) && strcmp(key, FIELD_DESCRIPTION.key) != 0;
    for (const field *row = group->fields; own->alternative && row->key; row++)
        if (row->alternative && row != own && gives(patch, row->key)) return true;
    return false;
}

static void drop_displaced(const field_group *group, cJSON *object, const cJSON *patch) {
    for (cJSON *member = object->child, *next; member; member = next) {
        next = member->next;
        if (is_displaced(group, member->string, patch)) cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
    }
}

/* `row` is NULL where the table has none. */
static void merge(cJSON *object, const cJSON *patch, const field *row, findings *found) {
    const field_group *group = field_group_of(row, gives(patch, FIELD_VARIANT_KEY) ? patch : object);
    if (group) drop_displaced(group, object, patch);
    bool ok = true;
    for (const cJSON *change = patch->child; change && ok; change = change->next) {
        const field *inner = field_inside(row, group, change->string);
        cJSON *old = json_member(object, change->string);
        if (old && cJSON_IsObject(change) && inner && inner->members && inner->members->shorthand)
            reading_expand_shorthand(old, inner->members->shorthand, found);
        if (!cJSON_IsObject(change) || !cJSON_IsObject(old)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(object, old));
            if (cJSON_IsNull(change)) continue;
            cJSON *fresh = cJSON_IsObject(change) ? cJSON_CreateObject() : cJSON_Duplicate(change, true);
            old = json_add(object, change->string, fresh, &ok);
        }
        if (ok && cJSON_IsObject(change)) merge(old, change, inner, found);
    }
    if (!ok) findings_out_of_memory(found);
}

void merge_patch_apply(cJSON *tree, const cJSON *patch, findings *found) { merge(tree, patch, &FIELD_SCENE, found); }
