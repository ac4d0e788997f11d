/* The output folder of a job: DIR/K for each run, and DIR/runs.csv. One process may have it whole, or any number may
 * share it, each with its own run. */
#ifndef CLI_OUTPUT_JOB_FOLDER_H
#define CLI_OUTPUT_JOB_FOLDER_H

#include "record/disk/folder.h"
#include "scene/jobs/job.h"

#include <stdio.h>

#define JOB_FOLDER_MARKER ".drench-job"

/* Set the first three, and zero the rest. Call job_folder_close whatever happens. */
typedef struct {
    const char *path;
    const job *batch;
    const scene_files *files;
    char table_path[PATH_MAX], marker_path[PATH_MAX];
    FILE *locks;
    cJSON *digests; /* of the files that it is marked with, once it is claimed */
} job_folder;

/* Whether the folder is marked as this very job's, which shows that all its runs have been checked. */
bool job_folder_is_marked(const job_folder *folder);

/* Whether it holds results of some job. Only that job, or a longer one, can then claim it. */
bool job_folder_has_begun(const job_folder *folder);

/* Takes the folder, and marks it as this job's. DRENCH_INVALID, with nothing changed, if it is another's. `digests` are
 * those of all the job's files, or NULL where job_folder_is_marked. */
drench_status job_folder_claim(job_folder *folder, const cJSON *digests, bool is_shared, fault *why);

/* job_scene, but DRENCH_INVALID if a file of the run is not the one that the folder is marked with. */
drench_status job_folder_scene(const job_folder *folder, int run, scene **out, fault *why);

drench_status job_folder_run_path(const job_folder *folder, int run, char out[PATH_MAX], fault *why);

/* Whether every run has ended at least once since the folder was marked. Quick while the answer is no. */
bool job_folder_is_complete(const job_folder *folder);

/* Before any run changes: lists a runs.csv that the list of written files lacks, if it is what the recordings give now.
 */
drench_status job_folder_adopt_table(const job_folder *folder, fault *why);

/* Writes runs.csv from the recordings. `errors` is NULL, or has for each run NULL or a failure that they may not show.
 */
drench_status job_folder_write_table(const job_folder *folder, char *const *errors, fault *why);

void job_folder_close(job_folder *folder);

#endif
