#include "scene/edit.h"

#include "scene/c_locale.h"
#include "scene/field.h"
#include "scene/file_chain.h"
#include "scene/held_files.h"
#include "scene/json.h"
#include "scene/merge_patch.h"
#include "scene/presets.h"
#include "scene/scene_tree.h"

#include <string.h>

/* A resolved material spells out its preset. Those values go, or they would outlive a change of preset. */
static void forget_preset_values(cJSON *tree) {
    const cJSON *cloths = json_member(tree, "cloths");
    for (const cJSON *cloth = cloths->child; cloth; cloth = cloth->next) {
        cJSON *material = json_member(cloth, "material");
        for (cJSON *value = material->child, *next; value; value = next) {
            next = value->next;
            if (cJSON_IsNumber(value) && value->valuedouble == presets_value(material, value->string))
                cJSON_Delete(cJSON_DetachItemViaPointer(material, value));
        }
    }
}

/* Whether merging the change into the value, which may be NULL, would leave it exactly as it is. */
static bool changes_nothing(const cJSON *value, const cJSON *change) {
    if (!value || cJSON_IsNull(change)) return !value && cJSON_IsNull(change);
    if (cJSON_IsNumber(value)) return cJSON_IsNumber(change) && value->valuedouble == change->valuedouble;
    if (!cJSON_IsArray(value) || !cJSON_IsArray(change)) return cJSON_Compare(value, change, true);
    for (value = value->child, change = change->child; value && change; value = value->next, change = change->next)
        if (!changes_nothing(value, change)) return false;
    return !value && !change;
}

/* Takes out of the patch, as errors, the changes that it may not make. Unknown keys are left for the reading to name.
 */
static void refuse_fixed(const field *row, const cJSON *object, cJSON *patch, const place *at, findings *found) {
    const field_group *group = field_group_of(row, object);
    for (cJSON *change = patch->child, *next; change; change = next) {
        next = change->next;
        const place *here = PLACE_KEY(at, change->string);
        const field *inner = group ? field_find(group, change->string) : row->item;
        const cJSON *value = json_member(object, change->string);
        const bool is_type = row->type == FIELD_VARIANT && strcmp(change->string, FIELD_VARIANT_KEY) == 0;
        if (inner ? inner->live : !is_type) continue;
        if (inner && cJSON_IsObject(value) && cJSON_IsObject(change)) {
            refuse_fixed(inner, value, change, here, found);
        } else if (!changes_nothing(value, change)) {
            findings_error(found, here,
                           "%s once a run has begun: an edit may change gravity, air, sources, sinks, probes, "
                           "materials, motions and pins",
                           row->type == FIELD_NAMED ? "this cannot be added or removed" : "this cannot be changed");
            cJSON_Delete(cJSON_DetachItemViaPointer(patch, change));
        }
    }
}

static void apply(const scene *current, cJSON *patch, const scene_files *files, findings *found, scene **out) {
    cJSON *tree = json_parse(scene_resolved_json(current));
    if (!tree) {
        findings_out_of_memory(found);
        return;
    }
    forget_preset_values(tree);
    refuse_fixed(&FIELD_SCENE, tree, patch, NULL, found);
    merge_patch_apply(tree, patch, found);
    json_sort(tree, NULL, found);
    held_files held;
    held.at = scene_attachments(current, &held.count);
    const file_chain chain = {held_files_load, &held, files};
    const scene_files source = file_chain_source(&chain);
    scene_tree_check(tree, &source, SCENE_EDITED, current, found, out);
    cJSON_Delete(tree);
}

drench_status scene_edit(const scene *current, const char *patch, size_t length, const scene_files *files, scene **out,
                         scene_report *report) {
    *out = NULL;
    scene_report_clear(report);
    findings found = {.report = report};
    locale_t before = c_locale_enter();
    cJSON *changes = scene_tree_read(patch, length, &found);
    if (cJSON_IsObject(changes))
        apply(current, changes, files, &found, out);
    else if (changes)
        findings_error(&found, NULL, "an edit is an object in curly brackets, with the keys that are to change");
    cJSON_Delete(changes);
    c_locale_restore(before);
    return findings_status(&found);
}
