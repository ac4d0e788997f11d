/* `drench run` for a job. */
#ifndef CLI_RUN_JOB_H
#define CLI_RUN_JOB_H

#include "cli/input/scene_input.h"

/* Every run, or the one that --index names. */
job_simulator run_job;

#endif
