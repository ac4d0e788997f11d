/* The inside of a job. */
#ifndef SCENE_JOBS_JOB_INTERNAL_H
#define SCENE_JOBS_JOB_INTERNAL_H

#include "base/list.h"
#include "scene/jobs/job.h"
#include "scene/json/findings.h"

typedef LIST(char *) text_list;

typedef struct {
    char *path;
    text_list settings; /* PATH=JSON for each value */
    int stride;         /* runs from one value to the next */
} job_axis;

struct job {
    char *json, *name, *scene_json;
    job_axis axes[JOB_MAX_PATHS];
    int axis_count, run_count;
    text_list patches; /* empty in a sweep */
    cJSON *aliases;    /* its `files`, or NULL */
    record_plan plan;
};

static inline int job_axis_choice(const job_axis *axis, int run) { return run / axis->stride % axis->settings.count; }

/* The place in the job that is to blame for a place in a run's scene. The caller frees it; NULL if memory ran out. */
char *job_place(const job *batch, const cJSON *scene_tree, int run, const char *pointer);

#endif
