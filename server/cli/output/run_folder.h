/* The output folder of `drench run`: its recording, stats.csv and exports, and what may be done to those already there.
 */
#ifndef CLI_OUTPUT_RUN_FOLDER_H
#define CLI_OUTPUT_RUN_FOLDER_H

#include "cli/output/run_exports.h"
#include "record/disk/cache_drain.h"
#include "record/recording/recorder.h"
#include "scene/edit/inherit.h"

/* Set `path`, `wanted` and `plan`, and zero the rest. Call run_folder_close whatever happens. */
typedef struct {
    const char *path;
    const scene *wanted; /* once it is claimed, the stored one if another release began the run */
    const record_plan *plan;
    run_exports exports;
    folder_lock *lock;
    char recording_path[PATH_MAX], stats_path[PATH_MAX];
    recording *file; /* NULL while the folder has none */
    inherited_scene inherited;
    recorder *writer;
    cache_drain *drain; /* of the recording, while it is written */
} run_folder;

/* `names` is a list of formats, with commas between them. */
drench_status run_folder_want_exports(run_folder *folder, const char *names, fault *why);

/* Locks the folder, and checks that it is free for this run or holds an earlier part of it. Changes nothing in it. */
drench_status run_folder_claim(run_folder *folder, fault *why);

/* The number of frames that are safely stored. */
int64_t run_folder_frames(const run_folder *folder);

/* Call it before the recording changes. It adds to the list of written files each file that the list lacks, if that is
 * just what the recording gives now. */
drench_status run_folder_adopt(run_folder *folder, fault *why);

/* Exports whichever stored frames lack their files, and gets ready for the rest of the run, if there is any. */
drench_status run_folder_begin(run_folder *folder, const atomic_bool *stop, fault *why);

/* After run_folder_begin: stores what is queued, marks the run failed with `failure` or else finished if it is, and
 * writes stats.csv. */
drench_status run_folder_end(run_folder *folder, const char *failure, fault *why);

/* After run_folder_end: writes the exports that do not follow the run. */
drench_status run_folder_export(run_folder *folder, fault *why);

/* stats.csv alone, unless there are no frames. */
drench_status run_folder_write_stats(const run_folder *folder, fault *why);

void run_folder_close(run_folder *folder);

/* Whether the folder holds frames of a run that another release began. */
bool run_folder_is_inherited(const char *folder);

/* Loads a mesh file from the recording in a folder, whose path is the context. */
scene_loader run_folder_load_file;

#endif
