/* From a job to the scene of one run, and from a place in that scene back to the job. */
#include "scene/job_parts.h"

#include "scene/c_locale.h"
#include "scene/json.h"
#include "scene/merge_patch.h"
#include "scene/scene_tree.h"

#include <string.h>

typedef struct {
    const cJSON *aliases;
    const scene_files *source;
} aliased_files;

static drench_status load_aliased(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const aliased_files *files = context;
    const char *alias = cJSON_GetStringValue(json_member(files->aliases, name));
    return files->source->load(files->source->context, alias ? alias : name, most, out, why);
}

static drench_status read_swept(const job *batch, int run, const scene_files *files, scene **out,
                                scene_report *report) {
    const char *settings[JOB_MAX_PATHS];
    for (int i = 0; i < batch->axis_count; i++)
        settings[i] = batch->axes[i].settings.at[job_axis_choice(&batch->axes[i], run)];
    return scene_parse_with(batch->scene_json, strlen(batch->scene_json), settings, batch->axis_count, files, out,
                            report);
}

static drench_status read_patched(const job *batch, int run, const scene_files *files, scene **out,
                                  scene_report *report) {
    findings found = {.report = report};
    locale_t before = c_locale_enter();
    cJSON *tree = json_literal(batch->scene_json), *patch = json_literal(batch->patches.at[run]);
    if (tree && patch)
        merge_patch_apply(tree, patch, &found);
    else
        findings_out_of_memory(&found);
    if (!found.closed) json_sort(tree, NULL, &found);
    if (!found.closed) scene_tree_check(tree, files, SCENE_NEW, &found, out);
    cJSON_Delete(tree);
    cJSON_Delete(patch);
    c_locale_restore(before);
    return findings_status(&found);
}

drench_status job_read_run(const job *batch, int run, const scene_files *files, scene **out, scene_report *report) {
    *out = NULL;
    scene_report_clear(report);
    const aliased_files context = {batch->aliases, files};
    const scene_files aliased = {load_aliased, &context, files ? files->limits : NULL};
    return (batch->axis_count > 0 ? read_swept : read_patched)(batch, run, files ? &aliased : NULL, out, report);
}

drench_status job_scene(const job *batch, int run, const scene_files *files, scene **out, fault *why) {
    scene_report report = {0};
    drench_status status = job_read_run(batch, run, files, out, &report);
    if (status == DRENCH_NO_MEMORY)
        fault_no_memory(why, "the scene");
    else if (status != DRENCH_OK)
        fault_set(why, status, "%s: %s", report.errors[0].pointer, report.errors[0].detail);
    scene_report_clear(&report);
    return status;
}

cJSON *job_parameters(const job *batch, int run) {
    locale_t before = c_locale_enter();
    cJSON *out = batch->axis_count > 0 ? cJSON_CreateObject() : json_literal(batch->patches.at[run]);
    bool ok = true;
    for (const job_axis *axis = batch->axes; ok && axis < batch->axes + batch->axis_count; axis++) {
        const char *setting = axis->settings.at[job_axis_choice(axis, run)];
        json_add(out, axis->path, json_literal(setting + strlen(axis->path) + 1), &ok);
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
