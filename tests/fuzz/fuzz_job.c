#include "fuzz/fuzz.h"

#include "scene/jobs/job.h"

#include <string.h>

enum { MOST_RUNS = 8 };

static void check_reads_back(const job *batch) {
    job *again = NULL;
    scene_report report = {0};
    require(job_parse(job_json(batch), strlen(job_json(batch)), NULL, 0, &again, &report) == DRENCH_OK);
    require(strcmp(job_json(again), job_json(batch)) == 0);
    scene_report_clear(&report);
    job_destroy(again);
}

int fuzz_job(const uint8_t *data, size_t size) {
    job *batch = NULL;
    scene_report report = {0};
    fuzz_check_report(job_parse((const char *)data, size, NULL, 0, &batch, &report), &report);
    if (batch) check_reads_back(batch);
    job_summary summary;
    if (batch && job_run_count(batch) <= MOST_RUNS)
        fuzz_check_report(job_check(batch, &(job_inspection){0}, &summary, &report), &report);
    job_destroy(batch);
    return 0;
}
