/* From a job to the scene of one run, and from a place in that scene back to the job. */
#include "scene/jobs/job_internal.h"

#include "scene/edit/merge_patch.h"
#include "scene/json/json.h"
#include "scene/reader/presets.h"
#include "scene/reader/settings.h"
#include "scene/scene_internal.h"
#include "scene/text/c_locale.h"

#include <string.h>

drench_status job_load_file(const job *batch, const scene_files *files, const char *name, size_t most, attachment *out,
                            fault *why) {
    const char *alias = cJSON_GetStringValue(json_member(batch->aliases, name));
    return files->load(files->context, alias ? alias : name, most, out, why);
}

typedef struct {
    const job *batch;
    const scene_files *source;
} aliased_files;

static drench_status load_aliased(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const aliased_files *files = context;
    return job_load_file(files->batch, files->source, name, most, out, why);
}

/* The caller deletes it. It is sorted, unless `found` is closed. */
static cJSON *tree_of_run(const job *batch, int run, findings *found) {
    cJSON *tree = json_parse(batch->scene_json);
    cJSON *patch = batch->axis_count > 0 ? NULL : json_parse(batch->patches.at[run]);
    presets_mark_values(tree);
    if (!tree || (batch->axis_count == 0 && !patch))
        findings_out_of_memory(found);
    else if (patch)
        merge_patch_apply(tree, patch, found);
    for (const job_axis *axis = batch->axes; tree && axis < batch->axes + batch->axis_count; axis++)
        settings_apply(tree, axis->settings.at[job_axis_choice(axis, run)], found);
    presets_forget_marked(tree, found);
    if (!found->closed) json_sort(tree, NULL, found);
    cJSON_Delete(patch);
    return tree;
}

static cJSON *copy_member(const cJSON *object, const char *key) {
    const cJSON *member = json_member(object, key);
    return member ? cJSON_Duplicate(member, true) : cJSON_CreateNull();
}

/* All that a scene's meshes are made from, or judged by, as text to compare. The caller frees it; NULL if memory ran
 * out. */
static char *print_shapes(const cJSON *tree) {
    static const char *const GROUPS[] = {"cloths", "fills", "obstacles", "sinks", "sources", NULL};
    cJSON *all = cJSON_CreateObject();
    bool ok = true;
    static const char *const KEYS[] = {"shape", "solid", "hollow_at", "positions"};
    json_add(all, "domain", copy_member(tree, "domain"), &ok);
    for (const char *const *key = GROUPS; ok && *key; key++) {
        const cJSON *group = json_member(tree, *key);
        cJSON *shapes = json_add(all, *key, cJSON_CreateObject(), &ok);
        for (const cJSON *thing = group && cJSON_IsObject(group) ? group->child : NULL; ok && thing;
             thing = thing->next) {
            cJSON *values = json_add(shapes, thing->string, cJSON_CreateArray(), &ok);
            for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++)
                json_add(values, NULL, copy_member(thing, KEYS[i]), &ok);
        }
    }
    char *text = ok ? json_print(all, false) : NULL;
    cJSON_Delete(all);
    return text;
}

static void check_tree(job_cursor *cursor, cJSON *tree, const scene_files *files, scene_age age, findings *found) {
    char *shapes = print_shapes(tree);
    scene *parsed = NULL;
    bool borrows = shapes && cursor->shapes && findings_status(found) == DRENCH_OK && scene_has_meshes(cursor->last) &&
                   strcmp(shapes, cursor->shapes) == 0;
    cursor->has_borrowed |= borrows;
    scene_tree_check(tree, files, age, borrows ? cursor->last : NULL, found, &parsed);
    if (!parsed) {
        free(shapes);
        return;
    }
    job_cursor_clear(cursor);
    cursor->last = parsed;
    cursor->shapes = shapes;
}

static drench_status read_run(job_cursor *cursor, const job *batch, int run, const scene_files *files, bool is_to_start,
                              scene_report *report) {
    scene_report_clear(report);
    const aliased_files context = {batch, files};
    const scene_files aliased = {load_aliased, &context, files ? files->limits : NULL};
    findings found = {.report = report};
    locale_t before = c_locale_enter();
    cJSON *tree = tree_of_run(batch, run, &found);
    if (!cursor->is_accepted) presets_refuse_overridden(tree, &found);
    if (!found.closed)
        check_tree(cursor, tree, files ? &aliased : NULL, cursor->is_accepted ? SCENE_ACCEPTED : SCENE_NEW, &found);
    if (is_to_start) scene_keep_source(&cursor->last, batch->scene_json, strlen(batch->scene_json), &found);
    cJSON_Delete(tree);
    c_locale_restore(before);
    return findings_status(&found);
}

drench_status job_cursor_read(job_cursor *cursor, const job *batch, int run, const scene_files *files,
                              scene_report *report) {
    return read_run(cursor, batch, run, files, false, report);
}

void job_cursor_clear(job_cursor *cursor) {
    scene_destroy(cursor->last);
    free(cursor->shapes);
    cursor->last = NULL;
    cursor->shapes = NULL;
}

drench_status job_scene(const job *batch, int run, const scene_files *files, scene **out, fault *why) {
    scene_report report = {0};
    job_cursor alone = {.is_accepted = true}; /* it was checked when its job came in */
    drench_status status = read_run(&alone, batch, run, files, true, &report);
    *out = alone.last;
    free(alone.shapes);
    if (status == DRENCH_NO_MEMORY)
        fault_no_memory(why, "the scene");
    else if (status != DRENCH_OK)
        fault_set(why, status, "%s: %s", report.errors[0].pointer, report.errors[0].detail);
    scene_report_clear(&report);
    return status;
}

cJSON *job_parameters(const job *batch, int run) {
    locale_t before = c_locale_enter();
    cJSON *out = batch->axis_count > 0 ? cJSON_CreateObject() : json_parse(batch->patches.at[run]);
    bool ok = true;
    for (const job_axis *axis = batch->axes; ok && axis < batch->axes + batch->axis_count; axis++) {
        const char *setting = axis->settings.at[job_axis_choice(axis, run)];
        json_add(out, axis->path, json_parse(setting + strlen(axis->path) + 1), &ok);
    }
    c_locale_restore(before);
    if (ok) return out;
    cJSON_Delete(out);
    return NULL;
}

/* ---- Places ---- */

/* What follows the pointer's first step, if that step is the first `length` bytes of `key`; or else NULL. */
static const char *after_step(const char *pointer, const char *key, size_t length) {
    if (*pointer++ != '/') return NULL;
    for (size_t i = 0; i < length; i++) {
        const char *spelt = key[i] == '~' ? "~0" : key[i] == '/' ? "~1" : NULL;
        if (spelt ? strncmp(pointer, spelt, 2) != 0 : *pointer != key[i]) return NULL;
        pointer += spelt ? 2 : 1;
    }
    return *pointer == '/' || *pointer == '\0' ? pointer : NULL;
}

/* The steps of `pointer` that lead out of the tree. A list or a lone value holds all that is below it. */
static const char *beyond(const cJSON *node, const char *pointer) {
    if (!cJSON_IsObject(node)) return pointer + strlen(pointer);
    for (const cJSON *child = node->child; child; child = child->next) {
        const char *rest = after_step(pointer, child->string, strlen(child->string));
        if (rest) return beyond(child, rest);
    }
    return pointer;
}

/* Takes the steps that they share off the front of both. */
static void skip_shared_steps(const char **path, const char **pointer) {
    while (**path) {
        size_t length = strcspn(*path, ".");
        const char *rest = after_step(*pointer, *path, length);
        if (!rest) return;
        *pointer = rest;
        *path += length + ((*path)[length] == '.');
    }
}

static char *joined(const place *at, const char *rest) {
    char *start = findings_pointer(at), *whole = NULL;
    if (start && asprintf(&whole, "%s%s", start, rest) < 0) whole = NULL;
    free(start);
    return whole;
}

/* A value is to blame for all that lies in it, and a path for the objects that only it brings into the scene. */
static char *place_in_sweep(const job *batch, const char *outside, int run, const char *pointer) {
    for (int i = batch->axis_count - 1; i >= 0; i--) {
        const job_axis *axis = &batch->axes[i];
        const place *at = PLACE_KEY(PLACE_KEY(NULL, "sweep"), axis->path);
        const char *path = axis->path, *rest = pointer;
        skip_shared_steps(&path, &rest);
        if (!*path) return joined(PLACE_ITEM(at, job_axis_choice(axis, run)), rest);
        if (rest > outside) return joined(at, "");
    }
    return joined(PLACE_KEY(NULL, "scene"), pointer);
}

char *job_place(const job *batch, const cJSON *scene_tree, int run, const char *pointer) {
    const char *outside = beyond(scene_tree, pointer);
    if (batch->axis_count > 0) return place_in_sweep(batch, outside, run, pointer);
    cJSON *patch = job_parameters(batch, run);
    if (!patch) return NULL;
    const char *rest = beyond(patch, pointer);
    cJSON_Delete(patch);
    bool is_patched = rest > outside || (*pointer && !*rest);
    return joined(is_patched ? PLACE_ITEM(PLACE_KEY(NULL, "runs"), run) : PLACE_KEY(NULL, "scene"), pointer);
}
