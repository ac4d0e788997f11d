/* What `run` and `submit` show of a job as it goes, and at its end. For one thread at a time. */
#ifndef CLI_JOBS_PROGRESS_H
#define CLI_JOBS_PROGRESS_H

#include "cli/terminal/progress.h"

/* The meter points to the label, so this is never copied. */
typedef struct {
    progress meter;
    int64_t frames; /* done, of all runs */
    int runs, over, failed;
    char label[64];
} job_progress;

void job_progress_begin(job_progress *shown, int runs, int64_t total_frames);

void job_progress_show(job_progress *shown);

/* `failure` is NULL for a run that finished. */
void job_progress_end_run(job_progress *shown, int run, const char *failure);

/* Prints the outcome once every run is over, and returns the exit status. */
int job_progress_conclude(const job_progress *shown, const char *place);

#endif
