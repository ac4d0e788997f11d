#include "scene/edit/inherit.h"

#include "scene/json/json.h"
#include "scene/reader/field.h"
#include "scene/reader/presets.h"
#include "scene/scene_internal.h"
#include "scene/text/c_locale.h"

#include <stdlib.h>
#include <string.h>

/* One place in the two scenes. Any of these may be absent. */
typedef struct {
    const cJSON *stored;  /* as the other release wrote it */
    const cJSON *reread;  /* the same, as this release resolves it */
    const cJSON *wanted;  /* resolved */
    const cJSON *written; /* of the wanted scene: see scene_written_keys */
} versions;

typedef struct {
    const former_default *defaults;
    inherited_scene *out;
    bool ok; /* cleared if memory runs out */
} comparison;

static bool agrees(comparison *state, const field *row, versions value, const place *at);

static bool differ_at(comparison *state, const place *at) {
    free(state->out->difference);
    state->out->difference = findings_pointer(at);
    state->ok &= state->out->difference != NULL;
    return false;
}

static bool was_default(comparison *state, const field_group *group, const cJSON *object, const cJSON *value) {
    if (!state->defaults) {
        const field *row = group ? field_find(group, value->string) : NULL;
        return cJSON_IsNumber(value) || (row && row->type == FIELD_PAIR);
    }
    const char *preset = cJSON_GetStringValue(json_member(object, "preset"));
    bool is_listed = false;
    for (const former_default *old = state->defaults; group && old->group && !is_listed; old++) {
        if (strcmp(old->group, group->name) != 0 || strcmp(old->key, value->string) != 0) continue;
        if (old->preset && !(preset && strcmp(old->preset, preset) == 0)) continue;
        cJSON *listed = json_parse(old->json);
        state->ok &= listed != NULL;
        is_listed = listed && json_same(listed, value);
        cJSON_Delete(listed);
    }
    return is_listed;
}

static bool member_agrees(comparison *state, const field *row, versions object, const char *key, const place *at) {
    const field_group *group = field_group_of(row, object.wanted);
    versions value = {json_member(object.stored, key), json_member(object.reread, key), json_member(object.wanted, key),
                      json_member(object.written, key)};
    if (cJSON_IsNull(object.written) && group && group->shorthand && strcmp(key, group->shorthand) == 0)
        value.written = object.written;
    const field *inner = field_inside(row, group, key);
    if (inner && inner->type == FIELD_OVERRIDE && field_is_auto(value.wanted)) value.written = NULL;
    /* A key that is not stored is newer than the run. */
    if (!value.written && !value.stored) return true;
    if (!value.written && value.wanted && was_default(state, group, object.stored, value.stored)) return true;
    return agrees(state, inner, value, PLACE_KEY(at, key));
}

/* Whether it gave the stored material all that the wanted one leaves out, and so made the two differ. */
static bool has_values_of(const field_choice *preset, versions material) {
    bool any = false;
    for (const preset_value *row = preset->preset; row->key; row++) {
        if (json_member(material.written, row->key)) continue;
        if (!presets_could_give(row, json_member(material.reread, row->key))) return false;
        any |= !presets_could_give(row, json_member(material.wanted, row->key));
    }
    return any;
}

/* Release 0.4.0 let the values in a resolved scene outlive a change of preset by --set or a sweep. */
static void note_wrong_preset(comparison *state, versions material, const place *at) {
    const cJSON *name = json_member(material.reread, "preset");
    if (!name || !json_same(name, json_member(material.wanted, "preset"))) return;
    const field_choice *other = PRESETS;
    while (other->name && !has_values_of(other, material)) other++;
    state->out->wrong_preset = other->name;
    if (other->name) differ_at(state, at);
}

static bool object_agrees(comparison *state, const field *row, versions object, const place *at) {
    bool same = true;
    for (const cJSON *member = object.wanted->child; same && member; member = member->next)
        same = member_agrees(state, row, object, member->string, at);
    for (const cJSON *member = object.reread->child; same && member; member = member->next)
        same = json_member(object.wanted, member->string) || member_agrees(state, row, object, member->string, at);
    if (!same && field_group_of(row, object.wanted)) note_wrong_preset(state, object, at);
    return same;
}

static const cJSON *first_of(const cJSON *list) { return list ? list->child : NULL; }
static const cJSON *next_of(const cJSON *item) { return item ? item->next : NULL; }

static bool list_agrees(comparison *state, const field *row, versions list, const place *at) {
    versions item = {first_of(list.stored), list.reread->child, list.wanted->child, first_of(list.written)};
    for (int index = 0; item.reread || item.wanted; index++) {
        if (!agrees(state, row->item, item, PLACE_ITEM(at, index))) return false;
        item = (versions){next_of(item.stored), next_of(item.reread), next_of(item.wanted), next_of(item.written)};
    }
    return true;
}

static bool agrees(comparison *state, const field *row, versions value, const place *at) {
    if (!value.reread || !value.wanted) return differ_at(state, at);
    if (row && row->type != FIELD_ANY && cJSON_IsObject(value.wanted) && cJSON_IsObject(value.reread))
        return object_agrees(state, row, value, at);
    if (row && row->type == FIELD_LIST) return list_agrees(state, row, value, at);
    return json_same(value.reread, value.wanted) || differ_at(state, at);
}

/* A duration that may not be added is left as it is, to be found as a difference. */
static char *lengthen(const char *stored, double duration) {
    cJSON *tree = json_parse(stored), *held = json_member(json_member(tree, "time"), "duration");
    const bool grows = held && isfinite(duration) && cJSON_GetNumberValue(held) < duration;
    if (grows) held->valuedouble = duration;
    char *text = grows ? json_print(tree, false) : strdup(stored);
    cJSON_Delete(tree);
    return text;
}

static drench_status compare(const former_default *defaults, const scene *wanted, inherited_scene *out) {
    cJSON *stored = json_parse(out->json), *reread = json_parse(scene_resolved_json(out->parsed));
    cJSON *resolved = json_parse(scene_resolved_json(wanted));
    comparison state = {defaults, out, stored && reread && resolved};
    if (state.ok) agrees(&state, &FIELD_SCENE, (versions){stored, reread, resolved, scene_written_keys(wanted)}, NULL);
    out->has_other_files = !scene_same_files(out->parsed, wanted);
    cJSON_Delete(stored);
    cJSON_Delete(reread);
    cJSON_Delete(resolved);
    return state.ok ? DRENCH_OK : DRENCH_NO_MEMORY;
}

drench_status scene_inherit(const char *stored, const scene_files *files, const former_default *defaults,
                            const scene *wanted, inherited_scene *out) {
    locale_t before = c_locale_enter();
    *out = (inherited_scene){.json = lengthen(stored, scene_definition(wanted)->duration)};
    scene_report report = {0};
    drench_status status =
        out->json ? scene_parse_edited(out->json, strlen(out->json), files, &out->parsed, &report) : DRENCH_NO_MEMORY;
    if (status == DRENCH_OK) status = compare(defaults, wanted, out);
    scene_report_clear(&report);
    c_locale_restore(before);
    return status;
}

void inherited_scene_clear(inherited_scene *found) {
    free(found->json);
    scene_destroy(found->parsed);
    free(found->difference);
}

/* ---- The defaults of earlier releases ---- */

/* To change a default or a preset's value, add the old one here for each release that had it, as in
 * {"material", "stretch", "5000", "cotton"}. tests/scene/test_inherit.c fails until then. A preset's old value is also
 * its row's `former` in scene/reader/presets.c, so that it gives way to a change of preset. */

static const former_default OF_0_4_0[] = {
    {.group = "liquid", .key = "surface_tension", .json = "0"},
    {"material", "stretch", "5360", "cotton"},
    {"material", "stretch", "1280", "silk"},
    {"material", "stretch", "8890", "denim"},
    {"material", "loss_coefficient", "0", "cotton"},
    {"material", "loss_coefficient", "0", "silk"},
    {"material", "loss_coefficient", "0", "denim"},
    {"material", "loss_coefficient", "0", "towel"},
    {"material", "loss_coefficient", "0", "cheesecloth"},
    {0},
};

const former_default *former_defaults_of(const char *release) {
    return strcmp(release, "0.4.0") == 0 ? OF_0_4_0 : NULL;
}
