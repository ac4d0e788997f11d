/* Checking every run of a job. */
#include "scene/jobs/job_internal.h"

#include "scene/json/json.h"
#include "scene/text/c_locale.h"

#include <math.h>
#include <string.h>

/* The last steps of tensors' names. A test holds them to those of a world. */
static const char *const LIQUID_TENSORS[] = {"position", "velocity", "id", NULL};
static const char *const CLOTH_TENSORS[] = {"position", "velocity", "wetness",   "triangles", "uv",
                                            "tension",  "pin",      "pin_force", NULL};
static const char *const OBSTACLE_TENSORS[] = {"transform", NULL};

/* The distinct errors, or warnings, of all runs. */
typedef struct {
    struct {
        scene_problem problem;
        int first_run, runs;
    } at[FINDINGS_MAX + 1];
    int count;
} tally;

typedef struct {
    const job *batch;
    cJSON *scene_tree;
    job_cursor cursor;
    tally errors, warnings;
    bool matched[RECORD_PLAN_TEXT_SIZE]; /* by where each pattern starts in the plan */
    int runs_seen;
    findings found;
} inspection;

static void note(inspection *look, tally *seen, int run, const char *pointer, const char *detail) {
    if (seen->count > FINDINGS_MAX) return;
    char *placed = job_place(look->batch, look->scene_tree, run, pointer);
    for (int i = 0; placed && i < seen->count; i++) {
        const scene_problem *known = &seen->at[i].problem;
        if (strcmp(known->pointer, placed) != 0 || strcmp(known->detail, detail) != 0) continue;
        seen->at[i].runs++;
        free(placed);
        return;
    }
    scene_problem added = {placed, strdup(detail)};
    if (!added.pointer || !added.detail) {
        free(added.pointer);
        free(added.detail);
        findings_out_of_memory(&look->found);
        return;
    }
    seen->at[seen->count].problem = added;
    seen->at[seen->count].first_run = run;
    seen->at[seen->count++].runs = 1;
}

/* A place in the shared scene does not say which runs go wrong there, so the detail does. */
static void name_runs(inspection *look, scene_problem *problem, int first, int count, bool is_exact) {
    if (strncmp(problem->pointer, "/scene", 6) != 0 || count >= look->runs_seen) return;
    char *detail = NULL, others[32] = "";
    if (!is_exact)
        snprintf(others, sizeof others, ", and perhaps others");
    else if (count > 1)
        snprintf(others, sizeof others, " and %d more", count - 1);
    if (asprintf(&detail, "%s (in run %d%s)", problem->detail, first, others) < 0) {
        findings_out_of_memory(&look->found);
        return;
    }
    free(problem->detail);
    problem->detail = detail;
}

/* Moves the problems into an empty list of the report. */
static void publish(inspection *look, tally *seen, scene_problem **list, int *count) {
    if (seen->count > 0 && !(*list = calloc(FINDINGS_MAX + 1, sizeof **list))) findings_out_of_memory(&look->found);
    for (int i = 0; i < seen->count; i++) {
        scene_problem *problem = &seen->at[i].problem;
        if (*list && !look->found.out_of_memory && i < FINDINGS_MAX) {
            name_runs(look, problem, seen->at[i].first_run, seen->at[i].runs,
                      seen == &look->errors || !look->cursor.has_borrowed);
            (*list)[(*count)++] = *problem;
        } else {
            free(problem->pointer);
            free(problem->detail);
        }
    }
}

static void match_tensors(inspection *look, const char *group, const char *name, const char *const *kinds) {
    const char *patterns = look->batch->plan.tensors;
    for (; *patterns && *kinds; kinds++) {
        char tensor[TENSOR_NAME_SIZE];
        snprintf(tensor, sizeof tensor, "%s%s.%s", group, name, *kinds);
        for (const char *pattern = patterns; *pattern; pattern = strchr(pattern, ',') + 1)
            look->matched[pattern - patterns] |= record_pattern_matches(pattern, tensor);
    }
}

static void check_all_matched(inspection *look) {
    const char *patterns = look->batch->plan.tensors;
    int index = 0;
    for (const char *pattern = patterns; *pattern && *pattern != ','; pattern = strchr(pattern, ',') + 1, index++)
        if (!look->matched[pattern - patterns])
            findings_error(&look->found, PLACE_ITEM(PLACE_KEY(PLACE_KEY(NULL, "record"), "tensors"), index),
                           "no run has such a tensor: they are named as liquid.position, cloths.NAME.wetness and "
                           "obstacles.NAME.transform are");
}

static void measure(inspection *look, const scene *parsed, job_summary *sum) {
    const world_def *def = scene_definition(parsed);
    world_size size = world_def_estimate(def), *most = &sum->largest;
    most->cells = fmax(most->cells, size.cells);
    most->starting_particles = fmax(most->starting_particles, size.starting_particles);
    most->particles = fmax(most->particles, size.particles);
    most->cloth_vertices = fmax(most->cloth_vertices, size.cloth_vertices);
    most->memory_bytes = fmax(most->memory_bytes, size.memory_bytes);
    if (__builtin_add_overflow(sum->frames, scene_last_frame(parsed) + 1, &sum->frames)) sum->frames = INT64_MAX;

    match_tensors(look, "liquid", "", LIQUID_TENSORS);
    for (int i = 0; i < def->cloth_count; i++) match_tensors(look, "cloths.", def->cloths[i].name, CLOTH_TENSORS);
    for (int i = 0; i < def->obstacle_count; i++)
        match_tensors(look, "obstacles.", def->obstacles[i].name, OBSTACLE_TENSORS);
}

/* False if the check is cancelled. */
static bool check_run(inspection *look, int run, const job_inspection *how, job_summary *sum) {
    scene_report report = {0};
    fault why = {0};
    drench_status status = job_cursor_read(&look->cursor, look->batch, run, how->files, &report);
    const scene *parsed = status == DRENCH_OK ? look->cursor.last : NULL;
    for (int i = 0; i < report.error_count; i++)
        note(look, &look->errors, run, report.errors[i].pointer, report.errors[i].detail);
    for (int i = 0; i < report.warning_count; i++)
        note(look, &look->warnings, run, report.warnings[i].pointer, report.warnings[i].detail);
    if (parsed) measure(look, parsed, sum);
    if (parsed && scene_last_frame(parsed) < 0) {
        note(look, &look->errors, run, "/time/duration", "the runs of a job need a duration");
    } else if (parsed && how->visit) {
        status = how->visit(how->context, run, parsed, &why);
        if (status != DRENCH_OK) note(look, &look->errors, run, "", why.message);
    }
    if (status == DRENCH_NO_MEMORY) findings_out_of_memory(&look->found);
    scene_report_clear(&report);
    return status != DRENCH_CANCELLED;
}

drench_status job_check(const job *batch, const job_inspection *how, job_summary *out, scene_report *report) {
    *out = (job_summary){0};
    scene_report_clear(report);
    inspection *look = calloc(1, sizeof *look);
    if (!look) return DRENCH_NO_MEMORY;
    look->batch = batch;
    look->cursor.is_accepted = how->is_accepted;
    look->found.report = report;
    locale_t before = c_locale_enter();
    look->scene_tree = json_parse(batch->scene_json);
    c_locale_restore(before);
    if (!look->scene_tree) findings_out_of_memory(&look->found);
    bool goes_on = true;
    while (goes_on && !look->found.closed && look->errors.count <= FINDINGS_MAX && look->runs_seen < batch->run_count)
        goes_on = check_run(look, look->runs_seen++, how, out);
    publish(look, &look->errors, &report->errors, &report->error_count);
    publish(look, &look->warnings, &report->warnings, &report->warning_count);
    if (look->errors.count > FINDINGS_MAX) findings_error(&look->found, NULL, "there are more mistakes");
    if (look->errors.count == 0) check_all_matched(look);
    drench_status status = goes_on ? findings_status(&look->found) : DRENCH_CANCELLED;
    job_cursor_clear(&look->cursor);
    cJSON_Delete(look->scene_tree);
    free(look);
    return status;
}
