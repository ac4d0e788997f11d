/* A job's runs as a table: what each changed, how it ended, and its last stats (docs/jobs.md). */
#ifndef SESSION_JOBS_TABLE_H
#define SESSION_JOBS_TABLE_H

#include "scene/jobs/job.h"

#include <stdio.h>

typedef struct {
    const char *state;
    char error[FAULT_MESSAGE_SIZE];
    char *stats; /* JSON, which the table frees; NULL if the run has no frame */
} job_row;

/* Fills in a zeroed row. */
typedef void job_row_reader(void *context, int run, job_row *out);

/* Reads each row twice, so that memory does not grow with the runs. The caller checks `out` for write errors. */
drench_status job_table_write(const job *batch, job_row_reader *read, void *context, FILE *out, fault *why);

#endif
