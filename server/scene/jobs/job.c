/* Reading a job's own keys. */
#include "scene/jobs/job_internal.h"

#include "scene/json/json.h"
#include "scene/reader/presets.h"
#include "scene/reader/settings.h"
#include "scene/scene_internal.h"
#include "scene/text/c_locale.h"
#include "scene/text/spelling.h"

#include <math.h>
#include <string.h>

enum { MAX_NAME_BYTES = 1000, MAX_EVERY = 1000000000, MAX_ALIASES = 10000 };

static const char *const JOB_KEYS[] = {"scene",   "sweep",       "runs",     "record",  "files", "name",
                                       "version", "description", "metadata", "$schema", NULL};
static const char *const RECORD_KEYS[] = {"tensors", "every", "description", NULL};

static void check_keys(const cJSON *object, const char *const *known, const char *hint, const place *at,
                       findings *found) {
    for (const cJSON *member = object->child; member; member = member->next) {
        spelling guess = {.typed = member->string};
        const char *const *key = known;
        while (*key && strcmp(*key, member->string) != 0) spelling_offer(&guess, *key++);
        if (*key) continue;
        const place *here = PLACE_KEY(at, member->string);
        excerpt typed = excerpt_of(member->string);
        if (guess.best)
            findings_error(found, here, "unknown key \"%s\": did you mean \"%s\"?", typed.text, guess.best);
        else
            findings_error(found, here, "unknown key \"%s\": %s", typed.text, hint);
    }
}

/* Parts of the job are kept as text, in which infinity has no spelling. */
static void check_finite(const cJSON *node, const place *at, findings *found) {
    if (cJSON_IsNumber(node) && !isfinite(node->valuedouble)) findings_error(found, at, "this number is too large");
    int index = 0;
    for (const cJSON *child = node->child; child; child = child->next)
        check_finite(child, &(const place){at, cJSON_IsObject(node) ? child->string : NULL, index++}, found);
}

/* Takes over `text`, which is NULL if memory ran out. */
static void keep(text_list *texts, char *text, findings *found) {
    if (text && list_push(texts, text)) return;
    free(text);
    findings_out_of_memory(found);
}

static void read_axis(job_axis *axis, cJSON *values, const place *at, findings *found) {
    const char *path = values->string;
    if (!*path || strchr(path, '=') || strstr(path, "..") || strchr("./", path[0]) || path[strlen(path) - 1] == '.') {
        findings_error(found, at, "a path is keys with a dot between each two, as in sources.tap.rate");
    } else if (!cJSON_IsArray(values) || !values->child) {
        findings_error(found, at, "must be a list of one value or more, for a path such as \"sources.tap.rate\"");
    } else if (!(axis->path = strdup(path))) {
        findings_out_of_memory(found);
    }
    for (cJSON *value = axis->path ? values->child : NULL; value && !found->closed; value = value->next) {
        char *json = json_print(value, false), *setting = NULL;
        keep(&axis->settings, json && asprintf(&setting, "%s=%s", path, json) >= 0 ? setting : NULL, found);
        free(json);
    }
}

static bool admit_runs(double count, const place *at, findings *found) {
    if (count > JOB_MAX_RUNS)
        findings_error(found, at, "this makes %.15g runs, and the limit for one job is %d", count, JOB_MAX_RUNS);
    return count <= JOB_MAX_RUNS;
}

static void read_sweep(job *batch, cJSON *sweep, findings *found) {
    const place *at = PLACE_KEY(NULL, "sweep");
    if (!cJSON_IsObject(sweep) || !sweep->child || cJSON_GetArraySize(sweep) > JOB_MAX_PATHS) {
        findings_error(found, at, "must be an object of 1 to %d paths, as in {\"seed\": [1, 2, 3]}", JOB_MAX_PATHS);
        return;
    }
    double count = 1;
    for (const cJSON *values = sweep->child; values; values = values->next)
        count *= fmax(1, cJSON_GetArraySize(values));
    if (!admit_runs(count, at, found)) return;
    int stride = batch->run_count = (int)count;
    for (cJSON *values = sweep->child; values; values = values->next) {
        job_axis *axis = &batch->axes[batch->axis_count++];
        axis->stride = stride /= (int)fmax(1, cJSON_GetArraySize(values));
        read_axis(axis, values, PLACE_KEY(at, values->string), found);
    }
}

static void read_runs(job *batch, cJSON *runs, findings *found) {
    const place *at = PLACE_KEY(NULL, "runs");
    if (!cJSON_IsArray(runs) || !runs->child) {
        findings_error(found, at, "must be a list of one merge patch or more, as in [{\"seed\": 1}, {\"seed\": 2}]");
        return;
    }
    if (!admit_runs(cJSON_GetArraySize(runs), at, found)) return;
    for (cJSON *patch = runs->child; patch && !found->closed; patch = patch->next, batch->run_count++) {
        if (!cJSON_IsObject(patch))
            findings_error(found, PLACE_ITEM(at, batch->run_count), "must be an object: {} runs the scene as it is");
        keep(&batch->patches, json_print(patch, false), found);
    }
}

static void read_tensors(record_plan *plan, const cJSON *tensors, const place *at, findings *found) {
    if (!cJSON_IsArray(tensors)) {
        findings_error(found, at, "must be a list of names, as in [\"liquid.position\", \"cloths.*.position\"]");
        return;
    }
    plan->tensors[0] = ','; /* an empty list keeps none */
    size_t used = 0;
    int index = 0;
    for (const cJSON *item = tensors->child; item && used < sizeof plan->tensors; item = item->next, index++) {
        const char *name = cJSON_GetStringValue(item);
        if (!name || !*name || strchr(name, ','))
            findings_error(found, PLACE_ITEM(at, index), "must be one tensor's name, such as \"liquid.position\"");
        else
            used += (size_t)snprintf(plan->tensors + used, sizeof plan->tensors - used, "%s,", name);
    }
    if (used >= sizeof plan->tensors)
        findings_error(found, at, "the names pass the limit of %zu bytes: * stands for any cloth or obstacle",
                       sizeof plan->tensors - 1);
}

static void read_record(record_plan *plan, const cJSON *record, findings *found) {
    const place *at = PLACE_KEY(NULL, "record");
    if (!cJSON_IsObject(record)) {
        findings_error(found, at, "must be an object, with \"tensors\" or \"every\"");
        return;
    }
    check_keys(record, RECORD_KEYS, "the keys here are tensors and every", at, found);
    const cJSON *every = json_member(record, "every"), *tensors = json_member(record, "tensors");
    double frames = every ? cJSON_GetNumberValue(every) : 1;
    if (frames >= 1 && frames <= MAX_EVERY && frames == floor(frames))
        plan->every = frames > 1 ? (int)frames : 0;
    else
        findings_error(found, PLACE_KEY(at, "every"), "must be a whole number of frames, from 1 to %d", MAX_EVERY);
    if (tensors) read_tensors(plan, tensors, PLACE_KEY(at, "tensors"), found);
}

static void read_aliases(job *batch, const cJSON *files, findings *found) {
    bool sound = cJSON_IsObject(files) && cJSON_GetArraySize(files) <= MAX_ALIASES;
    for (const cJSON *source = files->child; source; source = source->next) sound = sound && cJSON_IsString(source);
    if (!sound)
        findings_error(found, PLACE_KEY(NULL, "files"),
                       "must be an object of up to %d names, as in {\"towel.obj\": \"towel-v2.obj\"}", MAX_ALIASES);
    else if (!(batch->aliases = cJSON_Duplicate(files, true)))
        findings_out_of_memory(found);
}

static void read_labels(job *batch, const cJSON *tree, findings *found) {
    const cJSON *version = json_member(tree, "version"), *name = json_member(tree, "name");
    if (version && cJSON_GetNumberValue(version) != 1)
        findings_error(found, PLACE_KEY(NULL, "version"), "must be 1: another needs a newer Drench");
    const char *text = cJSON_GetStringValue(name ? name : json_member(json_member(tree, "scene"), "name"));
    if (name && (!text || strlen(text) > MAX_NAME_BYTES))
        findings_error(found, PLACE_KEY(NULL, "name"), "must be text of up to %d bytes", MAX_NAME_BYTES);
    batch->name = strdup(text ? text : "");
}

static void apply_settings(cJSON *tree, const char *const *settings, int setting_count, findings *found) {
    const place *at = PLACE_KEY(NULL, "scene");
    if (!cJSON_IsObject(tree)) {
        findings_error(found, at, "%s",
                       cJSON_IsString(tree) ? "must be the scene itself, not the name of one"
                                            : "a job needs a scene here, as an object");
        return;
    }
    presets_complete_former(tree, found);
    if (setting_count > 0) presets_mark_values(tree);
    for (int i = 0; i < setting_count; i++) settings_apply(tree, settings[i], found);
    presets_forget_marked(tree, found);
    if (setting_count > 0) json_sort(tree, at, found);
}

/* The job is stored and read again, so it must still be within the limits once its settings are written out. */
static void check_reads_back(const char *json, findings *found) {
    size_t length = strlen(json);
    json_flaw flaw = json_lint(json, length);
    if (flaw.status == DRENCH_NO_MEMORY)
        findings_out_of_memory(found);
    else if (flaw.status != DRENCH_OK || length > SCENE_MAX_BYTES)
        findings_error(found, NULL, "once it is written out, %s", flaw.status ? flaw.cause : "the job is too large");
}

static void read_job(job *batch, cJSON *tree, const char *const *settings, int setting_count, findings *found) {
    if (!cJSON_IsObject(tree) || json_member(tree, "domain")) {
        findings_error(found, NULL,
                       "a job is {\"scene\": SCENE, \"sweep\": {...}} or {\"scene\": SCENE, \"runs\": [...]}");
        return;
    }
    check_keys(tree, JOB_KEYS, "a job has scene, sweep or runs, and record", NULL, found);
    apply_settings(json_member(tree, "scene"), settings, setting_count, found);
    check_finite(tree, NULL, found);
    read_labels(batch, tree, found);
    if (json_member(tree, "scene")) batch->scene_json = json_print(json_member(tree, "scene"), false);
    cJSON *sweep = json_member(tree, "sweep"), *runs = json_member(tree, "runs");
    if (!sweep == !runs) findings_error(found, NULL, "a job needs \"sweep\" or \"runs\"%s", sweep ? ", not both" : "");
    if (sweep) read_sweep(batch, sweep, found);
    if (runs) read_runs(batch, runs, found);
    if (json_member(tree, "record")) read_record(&batch->plan, json_member(tree, "record"), found);
    if (json_member(tree, "files")) read_aliases(batch, json_member(tree, "files"), found);
    batch->json = json_print(tree, false);
    if (!batch->json || !batch->name || (!batch->scene_json && json_member(tree, "scene")))
        findings_out_of_memory(found);
    else if (findings_status(found) == DRENCH_OK)
        check_reads_back(batch->json, found);
}

bool job_recognize(const char *text, size_t length) {
    json_flaw flaw;
    locale_t before = c_locale_enter();
    cJSON *tree = length <= SCENE_MAX_BYTES ? json_read(text, length, &flaw) : NULL;
    c_locale_restore(before);
    bool is_job = !json_member(tree, "domain") &&
                  (json_member(tree, "scene") || json_member(tree, "sweep") || json_member(tree, "runs"));
    cJSON_Delete(tree);
    return is_job;
}

drench_status job_parse(const char *text, size_t length, const char *const *settings, int setting_count, job **out,
                        scene_report *report) {
    *out = NULL;
    scene_report_clear(report);
    job *batch = calloc(1, sizeof *batch);
    if (!batch) return DRENCH_NO_MEMORY;
    findings found = {.report = report};
    locale_t before = c_locale_enter();
    cJSON *tree = scene_tree_read(text, length, &found);
    if (tree) read_job(batch, tree, settings, setting_count, &found);
    cJSON_Delete(tree);
    c_locale_restore(before);
    drench_status status = findings_status(&found);
    if (status == DRENCH_OK)
        *out = batch;
    else
        job_destroy(batch);
    return status;
}

static void free_texts(text_list *texts) {
    for (int i = 0; i < texts->count; i++) free(texts->at[i]);
    list_free(texts);
}

void job_destroy(job *batch) {
    if (!batch) return;
    for (int i = 0; i < batch->axis_count; i++) {
        free(batch->axes[i].path);
        free_texts(&batch->axes[i].settings);
    }
    free_texts(&batch->patches);
    cJSON_Delete(batch->aliases);
    free(batch->json);
    free(batch->name);
    free(batch->scene_json);
    free(batch);
}

int job_run_count(const job *batch) { return batch->run_count; }

const char *job_name(const job *batch) { return batch->name; }

const char *job_json(const job *batch) { return batch->json; }

const record_plan *job_record_plan(const job *batch) { return &batch->plan; }
