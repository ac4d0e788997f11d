/* The exports of a run, which go in DIR/FORMAT/ beside its recording. */
#ifndef CLI_OUTPUT_RUN_EXPORTS_H
#define CLI_OUTPUT_RUN_EXPORTS_H

#include "export/export.h"
#include "record/disk/folder.h"

typedef struct {
    const export_format *format;
    char path[PATH_MAX];
    folder_lock *lock;
} run_export;

/* Start one zeroed, and call run_exports_close whatever happens. */
typedef struct {
    run_export each[EXPORT_FORMAT_COUNT];
    int count;
    const char *folder;      /* the run's; set by run_exports_want */
    const record_plan *plan; /* of the run; wanted along with a `def` */
    bool quiet;              /* shows no progress and no warnings */
    const atomic_bool *stop; /* or NULL */
} run_exports;

/* `names` is a list of formats, with commas between them. Unless `def` is NULL, a format that would hold nothing of
 * that scene is refused. */
drench_status run_exports_want(run_exports *all, const char *folder, const char *names, const world_def *def,
                               fault *why);

/* The path of one that has files with its format's names already, or NULL. */
const char *run_exports_find_taken(const run_exports *all);

/* Call it before the recording grows. It adds to the list of written files each growing file that the list lacks, if
 * that is just what `file` gives now. */
drench_status run_exports_adopt(run_exports *all, recording *file, fault *why);

/* Locks their folders. Those that follow the run catch up with `file`, unless that is NULL. */
drench_status run_exports_begin(run_exports *all, recording *file, fault *why);

drench_status run_exports_add(run_exports *all, const frame *next, fault *why);

/* Writes those that do not follow the run. */
drench_status run_exports_end(run_exports *all, recording *file, fault *why);

void run_exports_close(run_exports *all);

#endif
