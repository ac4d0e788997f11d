/* The one pass over a job's runs that a command makes before it starts any. */
#ifndef CLI_JOBS_SURVEY_H
#define CLI_JOBS_SURVEY_H

#include "cli/input/scene_input.h"

/* Set the first four, and zero the rest. */
typedef struct {
    const scene_input *input;
    const char *const *exports; /* lists of formats, which each run must have something for */
    int export_count;
    bool is_accepted; /* see job_inspection */
    job_summary summary;
    cJSON *digests; /* of all the files that the runs name (cli/input/digest.h); for the caller to delete */
    bool was_slow;
} job_survey;

/* Checks every run, prints what is wrong, and returns an exit status. */
int job_survey_take(job_survey *survey);

/* The exports alone, for one run. With NULL, only their names are checked. */
drench_status job_survey_check_exports(const job_survey *survey, const scene *parsed, fault *why);

#endif
