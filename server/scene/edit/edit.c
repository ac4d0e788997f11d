#include "scene/edit/edit.h"

#include "scene/edit/file_versions.h"
#include "scene/edit/merge_patch.h"
#include "scene/host/files.h"
#include "scene/json/json.h"
#include "scene/reader/field.h"
#include "scene/reader/presets.h"
#include "scene/reader/reading.h"
#include "scene/scene_internal.h"
#include "scene/text/c_locale.h"

#include <string.h>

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

/* Only a preset that the patch names is judged: a stored scene may have had an overridden one all along. */
static void refuse_overridden_presets(const cJSON *merged, const cJSON *patch, findings *found) {
    const cJSON *cloth = NULL;
    cJSON_ArrayForEach(cloth, json_member(merged, "cloths")) {
        const cJSON *change = json_member(json_member(patch, "cloths"), cloth->string);
        if (json_member(json_member(change, "material"), "preset")) presets_refuse_if_overridden(cloth, found);
    }
}

/* An edit on its way. */
typedef struct {
    const scene *current;
    const scene_files *files;    /* what the user's names mean now; or NULL */
    const scene_files *recorded; /* or NULL */
    bool is_replay;
    const former_default *defaults; /* of the earlier release that made it; or NULL */
} edit_context;

/* Writes out the values that each material's preset had then, and that it would now be given anew. */
static void give_former_values(const cJSON *tree, const former_default *defaults, findings *found) {
    const cJSON *cloth = NULL;
    bool ok = true;
    cJSON_ArrayForEach(cloth, json_member(tree, "cloths")) {
        cJSON *material = json_member(cloth, "material");
        reading_expand_shorthand(material, "preset", found);
        const char *preset = cJSON_GetStringValue(json_member(material, "preset"));
        for (const former_default *old = defaults; preset && old->group; old++)
            if (old->preset && strcmp(old->preset, preset) == 0 && !json_member(material, old->key))
                json_add(material, old->key, json_parse(old->json), &ok);
    }
    if (!ok) findings_out_of_memory(found);
}

static void merge(const edit_context *edit, cJSON *tree, cJSON *patch, findings *found) {
    presets_mark_values(tree);
    refuse_fixed(&FIELD_SCENE, tree, patch, NULL, found);
    merge_patch_apply(tree, patch, found);
    presets_forget_marked(tree, found);
    if (edit->defaults) give_former_values(tree, edit->defaults, found);
    if (!edit->is_replay) refuse_overridden_presets(tree, patch, found);
    json_sort(tree, NULL, found);
}

/* Files are looked for among the current scene's, the recording's, those that the patch brings, and then the host's. */
static void apply(const edit_context *edit, cJSON *patch, findings *found, scene **out) {
    held_files held;
    held.at = scene_attachments(edit->current, &held.count);
    const file_chain run_chain = {held_files_load, &held, edit->recorded};
    const scene_files of_run = file_chain_source(&run_chain);
    file_versions brought = {0};
    if (edit->files) file_versions_take(&brought, patch, edit->files, &of_run, found);
    const held_files fresh = {brought.at, brought.count};
    const file_chain host_chain = {held_files_load, &fresh, edit->files};
    const scene_files of_host = file_chain_source(&host_chain);
    const file_chain chain = {of_run.load, of_run.context, &of_host};
    const scene_files all = edit->files ? file_chain_source(&chain) : of_run;

    cJSON *typed = cJSON_Duplicate(patch, true), *tree = json_parse(scene_resolved_json(edit->current));
    char *text = typed && tree ? json_print(typed, false) : NULL;
    if (!text) findings_out_of_memory(found);
    json_sort(patch, NULL, found);
    if (!found->closed) merge(edit, tree, patch, found);
    const scene_age age = edit->is_replay ? SCENE_EDITED : SCENE_NEW_EDIT;
    if (!found->closed) scene_tree_check(tree, &all, age, edit->current, found, out);
    if (*out)
        scene_keep_patch(*out, text);
    else
        cJSON_free(text);
    cJSON_Delete(typed);
    cJSON_Delete(tree);
    file_versions_free(&brought);
}

static drench_status read_edit(const edit_context *edit, const char *patch, size_t length, scene **out,
                               scene_report *report) {
    *out = NULL;
    scene_report_clear(report);
    findings found = {.report = report};
    locale_t before = c_locale_enter();
    cJSON *changes = scene_tree_parse(patch, length, &found);
    if (cJSON_IsObject(changes))
        apply(edit, changes, &found, out);
    else if (changes)
        findings_error(&found, NULL, "an edit is an object in curly brackets, with the keys that are to change");
    cJSON_Delete(changes);
    c_locale_restore(before);
    return findings_status(&found);
}

drench_status scene_edit(const scene *current, const char *patch, size_t length, const scene_files *files, scene **out,
                         scene_report *report) {
    return scene_edit_recorded(current, patch, length, files, NULL, out, report);
}

drench_status scene_edit_recorded(const scene *current, const char *patch, size_t length, const scene_files *files,
                                  const scene_files *recorded, scene **out, scene_report *report) {
    return read_edit(&(edit_context){current, files, recorded, false, NULL}, patch, length, out, report);
}

drench_status scene_replay_edit(const scene *current, const char *patch, const scene_files *recorded,
                                const former_default *defaults, scene **out, scene_report *report) {
    return read_edit(&(edit_context){current, NULL, recorded, true, defaults}, patch, strlen(patch), out, report);
}
