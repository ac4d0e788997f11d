#include "cli/jobs/progress.h"

#include "base/clock.h"
#include "cli/terminal/command.h"
#include "cli/terminal/message.h"

enum { FAILURES_SHOWN = 20 };

void job_progress_begin(job_progress *shown, int runs, int64_t total_frames) {
    *shown = (job_progress){.runs = runs};
    shown->meter = progress_begin(stderr, shown->label, 0, total_frames, clock_seconds());
}

void job_progress_show(job_progress *shown) {
    snprintf(shown->label, sizeof shown->label, "%d/%d runs", shown->over, shown->runs);
    progress_report(&shown->meter, shown->frames, clock_seconds());
}

void job_progress_end_run(job_progress *shown, int run, const char *failure) {
    shown->over++;
    if (failure && shown->failed++ <= FAILURES_SHOWN) {
        progress_end(&shown->meter);
        if (shown->failed <= FAILURES_SHOWN)
            message_line(stderr, "run %d failed: %s", run, failure);
        else
            message_line(stderr, "more runs have failed: the table of runs has their causes");
    }
    job_progress_show(shown);
}

int job_progress_conclude(const job_progress *shown, const char *place) {
    int finished = shown->runs - shown->failed;
    message_line(stdout, "%d %s finished in %s", finished, finished == 1 ? "run" : "runs", place);
    return shown->failed ? cli_fail(CLI_FAILED, "%d of %d runs failed", shown->failed, shown->runs) : CLI_DONE;
}
