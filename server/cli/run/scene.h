/* One scene simulated into one folder, or carried on there. Several threads may each run one. */
#ifndef CLI_RUN_SCENE_H
#define CLI_RUN_SCENE_H

#include "base/format/record_plan.h"
#include "scene/scene.h"

/* All of it is borrowed. */
typedef struct {
    const char *path;
    const scene *wanted;        /* with a duration */
    const char *const *exports; /* each a list of formats, with commas between them */
    int export_count;
    bool shows_exports;      /* their progress and warnings; it prints nothing else */
    const record_plan *plan; /* NULL to record everything */
    pool *workers;           /* NULL for one thread */
    const atomic_bool *cancel;
    /* Either may be NULL. The first is called once the folder is known to suit the run, with what it holds. */
    void (*on_begin)(void *context, int64_t frames, int64_t checkpoint_frame);
    void (*on_frame)(void *context, int64_t frames);
    void *context;
} run_request;

typedef struct {
    int64_t frames; /* that are safely stored */
    bool has_recording;
    bool world_failed; /* and would fail again */
} run_outcome;

/* DRENCH_INVALID if the folder holds something else, and DRENCH_CANCELLED if it was stopped. */
drench_status run_into_folder(const run_request *request, run_outcome *out, fault *why);

#endif
