#include "scene/scene.h"

#include "scene/json/json.h"
#include "scene/reader/presets.h"
#include "scene/reader/reading.h"
#include "scene/reader/settings.h"
#include "scene/scene_internal.h"
#include "scene/text/c_locale.h"
#include "scene/text/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct scene {
    world_def def;
    reading_block *blocks;
    mesh_store meshes;
    char *name;
    char *source; /* see scene_source_json; an edited scene has its lender's */
    char *patch;  /* of the edit that made it, or NULL */
    char *resolved;
    char *timeless; /* the resolved scene without its duration */
    cJSON *written_keys;
    scene *lender; /* an earlier one, which has the meshes that no edit can change; or NULL */
    atomic_int borrowers;
    warning_set warnings;
};

cJSON *scene_tree_parse(const char *text, size_t length, findings *found) {
    if (length > SCENE_MAX_BYTES) {
        findings_error(found, NULL, "the scene is larger than the limit of %d MiB", SCENE_MAX_BYTES >> 20);
        return NULL;
    }
    json_flaw flaw;
    cJSON *tree = json_read(text, length, &flaw);
    if (tree) return tree;
    int line = 0, column = 0;
    if (flaw.status == DRENCH_NO_MEMORY) {
        findings_out_of_memory(found);
    } else if (flaw.status == DRENCH_SYNTAX) {
        json_locate(text, &flaw, &found->report->line, &found->report->column);
        findings_error(found, NULL, "%s", flaw.cause);
    } else {
        json_locate(text, &flaw, &line, &column);
        findings_error(found, NULL, "%s, at line %d, column %d", flaw.cause, line, column);
    }
    return NULL;
}

cJSON *scene_tree_read(const char *text, size_t length, findings *found) {
    cJSON *tree = scene_tree_parse(text, length, found);
    if (tree) json_sort(tree, NULL, found);
    return tree;
}

/* The resolved scene is stored and read again, so it must be within the limits too. */
static void check_resolved(const char *resolved, findings *found) {
    size_t length = strlen(resolved);
    if (length > SCENE_MAX_BYTES) {
        findings_error(found, NULL, "with its defaults written out, the scene is larger than the limit of %d MiB",
                       SCENE_MAX_BYTES >> 20);
        return;
    }
    json_flaw flaw = json_lint(resolved, length);
    if (flaw.status == DRENCH_NO_MEMORY)
        findings_out_of_memory(found);
    else if (flaw.status != DRENCH_OK)
        findings_error(found, NULL, "with its settings and defaults written out, %s", flaw.cause);
}

static void keep_text(scene *parsed, cJSON *tree, findings *found) {
    const char *name = cJSON_GetStringValue(json_member(tree, "name"));
    parsed->name = strdup(name ? name : "");
    parsed->resolved = json_print(tree, false);
    cJSON_DeleteItemFromObjectCaseSensitive(json_member(tree, "time"), "duration");
    parsed->timeless = json_print(tree, false);
    if (parsed->name && parsed->resolved && parsed->timeless)
        check_resolved(parsed->resolved, found);
    else
        findings_out_of_memory(found);
}

/* Lists of numbers are left out, so it is small whatever meshes the scene has inline. */
static cJSON *copy_keys(const cJSON *node, bool *ok) {
    const bool is_object = cJSON_IsObject(node);
    if (!is_object && !cJSON_IsObject(node->child)) return cJSON_CreateNull();
    cJSON *copy = is_object ? cJSON_CreateObject() : cJSON_CreateArray();
    for (const cJSON *item = node->child; item && *ok; item = item->next)
        json_add(copy, is_object ? item->string : NULL, copy_keys(item, ok), ok);
    return copy;
}

static void keep_keys(scene *parsed, const cJSON *tree, findings *found) {
    bool ok = true;
    parsed->written_keys = copy_keys(tree, &ok);
    if (!ok || !parsed->written_keys) findings_out_of_memory(found);
}

drench_status scene_tree_check(cJSON *tree, const scene_files *files, scene_age age, const scene *former,
                               findings *found, scene **out) {
    *out = NULL;
    scene *parsed = calloc(1, sizeof *parsed);
    if (!parsed) {
        findings_out_of_memory(found);
        return DRENCH_NO_MEMORY;
    }
    const bool has_begun = age == SCENE_EDITED || age == SCENE_NEW_EDIT;
    if (!has_begun) keep_keys(parsed, tree, found);
    parsed->meshes.is_stored = age == SCENE_ACCEPTED || age == SCENE_EDITED;
    if (former) {
        parsed->meshes.former = &former->meshes;
        parsed->lender = former->lender ? former->lender : (scene *)former;
        parsed->lender->borrowers++;
        parsed->meshes.vertices = parsed->lender->meshes.vertices;
        parsed->meshes.triangles = parsed->lender->meshes.triangles;
    }
    reading state = {.found = found,
                     .def = &parsed->def,
                     .files = files,
                     .meshes = &parsed->meshes,
                     .former = former ? &former->def : NULL,
                     .accepted = age != SCENE_NEW,
                     .edited = has_begun};
    found->raised = &parsed->warnings;
    found->known = former && has_begun ? &former->warnings : NULL;
    reading_run(&state, tree);
    found->known = found->raised = NULL;
    warning_set_sort(&parsed->warnings);
    mesh_store_settle(&parsed->meshes);
    parsed->blocks = state.blocks;
    if (findings_status(found) == DRENCH_OK) keep_text(parsed, tree, found);
    if (findings_status(found) == DRENCH_OK)
        *out = parsed;
    else
        scene_destroy(parsed);
    return findings_status(found);
}

void scene_keep_source(scene **parsed, const char *text, size_t length, findings *found) {
    if (!*parsed) return;
    size_t mark = text_encoding_of(text, length).mark_bytes;
    (*parsed)->source = strndup(text + mark, length - mark);
    if ((*parsed)->source) return;
    findings_out_of_memory(found);
    scene_destroy(*parsed);
    *parsed = NULL;
}

void scene_keep_patch(scene *edited, char *patch) { edited->patch = patch; }

const cJSON *scene_written_keys(const scene *parsed) { return parsed->written_keys; }

bool scene_same_files(const scene *a, const scene *b) { return mesh_store_same_files(&a->meshes, &b->meshes); }

bool scene_has_meshes(const scene *parsed) { return parsed->meshes.vertices > 0; }

static drench_status parse(const char *text, size_t length, const char *const *settings, int setting_count,
                           const scene_files *files, scene_age age, scene **out, scene_report *report) {
    *out = NULL;
    scene_report_clear(report);
    findings found = {.report = report};
    locale_t before = c_locale_enter();
    cJSON *tree = scene_tree_read(text, length, &found);
    presets_complete_former(tree, &found);
    if (setting_count > 0) presets_mark_values(tree);
    for (int i = 0; tree && i < setting_count; i++) settings_apply(tree, settings[i], &found);
    presets_forget_marked(tree, &found);
    if (tree && setting_count > 0) json_sort(tree, NULL, &found);
    if (age == SCENE_NEW) presets_refuse_overridden(tree, &found);
    if (tree) scene_tree_check(tree, files, age, NULL, &found, out);
    if (age == SCENE_NEW) scene_keep_source(out, text, length, &found);
    cJSON_Delete(tree);
    c_locale_restore(before);
    return findings_status(&found);
}

drench_status scene_parse(const char *text, size_t length, const char *const *settings, int setting_count, scene **out,
                          scene_report *report) {
    return parse(text, length, settings, setting_count, NULL, SCENE_NEW, out, report);
}

drench_status scene_parse_with(const char *text, size_t length, const char *const *settings, int setting_count,
                               const scene_files *files, scene **out, scene_report *report) {
    return parse(text, length, settings, setting_count, files, SCENE_NEW, out, report);
}

drench_status scene_parse_accepted(const char *text, size_t length, const char *const *settings, int setting_count,
                                   const scene_files *files, scene **out, scene_report *report) {
    return parse(text, length, settings, setting_count, files, SCENE_ACCEPTED, out, report);
}

drench_status scene_parse_edited(const char *resolved, size_t length, const scene_files *files, scene **out,
                                 scene_report *report) {
    return parse(resolved, length, NULL, 0, files, SCENE_EDITED, out, report);
}

void scene_destroy(scene *parsed) {
    if (!parsed || parsed->borrowers-- > 0) return; /* the last of its users frees it */
    scene_destroy(parsed->lender);
    reading_free_blocks(parsed->blocks);
    mesh_store_free(&parsed->meshes);
    list_free(&parsed->warnings);
    free(parsed->name);
    free(parsed->source);
    cJSON_Delete(parsed->written_keys);
    cJSON_free(parsed->patch);
    cJSON_free(parsed->resolved);
    cJSON_free(parsed->timeless);
    free(parsed);
}

const world_def *scene_definition(const scene *parsed) { return &parsed->def; }

const char *scene_name(const scene *parsed) { return parsed->name; }

const attachment *scene_attachments(const scene *parsed, int *count) {
    *count = parsed->meshes.files.count;
    return parsed->meshes.files.at;
}

const char *scene_resolved_json(const scene *parsed) { return parsed->resolved; }

const char *scene_source_json(const scene *parsed) { return (parsed->lender ? parsed->lender : parsed)->source; }

const char *scene_applied_patch(const scene *edited) { return edited->patch; }

int64_t scene_last_frame(const scene *parsed) {
    return isinf(parsed->def.duration) ? -1 : llrint(parsed->def.duration * parsed->def.fps);
}

bool scene_continues(const scene *first, const scene *next) {
    return next->def.duration >= first->def.duration && strcmp(first->timeless, next->timeless) == 0 &&
           scene_same_files(first, next);
}
