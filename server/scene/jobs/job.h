/* A job: one scene and the ways to vary it (docs/jobs.md). It holds text alone, and makes a run's scene when asked.
 * Once made it never changes, so threads may share it. */
#ifndef SCENE_JOBS_JOB_H
#define SCENE_JOBS_JOB_H

#include "base/format/record_plan.h"
#include "scene/scene.h"

enum { JOB_MAX_RUNS = 100000, JOB_MAX_PATHS = 64 };

typedef struct job job;

/* Whether the text is meant as a job rather than as a scene, right or wrong. */
bool job_recognize(const char *text, size_t length);

/* Reads the job's own keys, and answers as scene_parse does. The settings change its scene. job_check does the runs. */
drench_status job_parse(const char *text, size_t length, const char *const *settings, int setting_count, job **out,
                        scene_report *report);

/* Accepts NULL. */
void job_destroy(job *batch);

int job_run_count(const job *batch);

/* These belong to the job. */
const char *job_name(const job *batch); /* its own, or else its scene's, or "" */
const char *job_json(const job *batch); /* compact, with sorted keys and the settings applied */
const record_plan *job_record_plan(const job *batch);

/* The scene of one run, for the caller to destroy. It can fail after job_check if a file has changed. */
drench_status job_scene(const job *batch, int run, const scene_files *files, scene **out, fault *why);

/* Loads a file by the name that a run's scene has for it, as a scene_loader does. */
drench_status job_load_file(const job *batch, const scene_files *files, const char *name, size_t most, attachment *out,
                            fault *why);

/* For going through many runs. One that has the shapes of the last sound one borrows its meshes, and then gets every
 * error but not every warning. Start it zeroed, and clear it afterwards. */
typedef struct {
    scene *last; /* the last sound run */
    char *shapes;
    bool has_borrowed;
    bool is_accepted; /* may be set at the start: see job_inspection */
} job_cursor;

/* On success the run is cursor->last. Each mistake is at its place in the scene. */
drench_status job_cursor_read(job_cursor *cursor, const job *batch, int run, const scene_files *files,
                              scene_report *report);
void job_cursor_clear(job_cursor *cursor);

/* What the run changes: its merge patch, or {PATH: value}. The caller deletes it; NULL if memory ran out. */
cJSON *job_parameters(const job *batch, int run);

typedef struct {
    int64_t frames;     /* of all runs */
    world_size largest; /* the most that any run has of each */
} job_summary;

typedef struct {
    const scene_files *files;
    /* Called for each sound run, or NULL. A failure is that run's mistake, but DRENCH_CANCELLED ends the check. */
    drench_status (*visit)(void *context, int run, const scene *parsed, fault *why);
    void *context;
    bool is_accepted; /* it was taken on before, perhaps by an earlier release, so newer refusals are left out */
} job_inspection;

/* Checks every run. A mistake is reported once however many runs have it, at its place in the job. */
drench_status job_check(const job *batch, const job_inspection *how, job_summary *out, scene_report *report);

#endif
