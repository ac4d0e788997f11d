/* One use of `drench submit`. A lone scene goes to the daemon as a job of one run. */
#ifndef CLI_SUBMIT_SUBMISSION_H
#define CLI_SUBMIT_SUBMISSION_H

#include "cli/jobs/survey.h"
#include "cli/output/job_folder.h"
#include "cli/submit/remote.h"
#include "session/storage/manifest.h"

typedef struct {
    const scene_input *input;
    int runs;
    job_survey survey; /* of a lone scene, only the digests */
    remote *server;
    const atomic_bool *stop;

    const char *out; /* NULL if nothing is to be fetched */
    const char *const *exports;
    int export_count;
    job_folder folder; /* unused for a lone scene */

    char id[SESSION_ID_SIZE];
    char (*sessions)[SESSION_ID_SIZE];
} submission;

/* Uploads the meshes that the daemon lacks, and makes the job unless the daemon has it. Sets `id` and `sessions`, and
 * prints the mistakes that the daemon finds. */
drench_status submission_send(submission *order, fault *why);

/* Whether a lone scene's folder is free for it. Changes nothing in it. */
drench_status submission_check_folder(const submission *order, fault *why);

/* Brings a run that is over into its folder, with its stats.csv and its exports. */
drench_status submission_fetch_run(const submission *order, int run, fault *why);

drench_status submission_fetch_table(const submission *order, fault *why);

#endif
