#include "cli/jobs/survey.h"

#include "base/clock.h"
#include "cli/input/digest.h"
#include "cli/output/run_exports.h"
#include "cli/terminal/progress.h"

#include <math.h>

static const double SLOW_SECONDS = 1.5;

typedef struct {
    job_survey *survey;
    progress meter;
} surveying;

drench_status job_survey_check_exports(const job_survey *survey, const scene *parsed, fault *why) {
    run_exports wanted = {.plan = job_record_plan(survey->input->batch)};
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < survey->export_count; i++)
        status = run_exports_want(&wanted, "", survey->exports[i], parsed ? scene_definition(parsed) : NULL, why);
    run_exports_close(&wanted);
    return status;
}

static drench_status visit(void *context, int run, const scene *parsed, fault *why) {
    surveying *self = context;
    progress_report(&self->meter, run + 1, clock_seconds());
    drench_status status = job_survey_check_exports(self->survey, parsed, why);
    return status == DRENCH_OK ? digest_add_files(self->survey->digests, parsed, why) : status;
}

int job_survey_take(job_survey *survey) {
    const scene_input *input = survey->input;
    fault why;
    if (job_survey_check_exports(survey, NULL, &why) != DRENCH_OK) return cli_fail_with(&why);
    survey->digests = cJSON_CreateObject();
    if (!survey->digests) return cli_fail(CLI_FAILED, "out of memory for the job");
    double began = clock_seconds();
    surveying self = {survey, progress_begin(stderr, "checking", 0, job_run_count(input->batch), began)};
    self.meter.unit = "runs";
    self.meter.next_report = fmin(self.meter.next_report, began + SLOW_SECONDS);
    scene_report report = {0};
    drench_status status = job_check(input->batch, &(job_inspection){&input->files, visit, &self, survey->is_accepted},
                                     &survey->summary, &report);
    progress_end(&self.meter);
    survey->was_slow = clock_seconds() - began > SLOW_SECONDS;
    int exit_status = scene_input_print_report(input, status, &report);
    scene_report_clear(&report);
    return exit_status;
}
