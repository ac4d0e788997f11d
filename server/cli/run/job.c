#include "cli/run/job.h"

#include "cli/jobs/progress.h"
#include "cli/jobs/survey.h"
#include "cli/output/job_folder.h"
#include "cli/run/with_progress.h"
#include "cli/terminal/stop.h"
#include "session/host/budget.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    job_folder folder;
    run_request common;   /* what all runs share */
    pthread_mutex_t lock; /* over what follows */
    int next;
    job_progress shown;
    char **errors; /* for each run */
    bool is_refused;
} job_work;

/* A thread that takes one run after another. */
typedef struct {
    job_work *work;
    int threads;
    pthread_t thread;
    bool is_started;
    int64_t frames; /* that it has counted of its run */
} lane;

/* Frames that took no time, being recorded already or never to come, are left out of the time remaining. */
static void count_frames(lane *self, int64_t frames, bool took_time) {
    job_progress *shown = &self->work->shown;
    int64_t gained = frames > self->frames ? frames - self->frames : 0;
    self->frames += gained;
    pthread_mutex_lock(&self->work->lock);
    shown->frames += gained;
    if (!took_time) shown->meter.first += gained;
    job_progress_show(shown);
    pthread_mutex_unlock(&self->work->lock);
}

static void on_begin(void *self, int64_t frames, int64_t checkpoint_frame) {
    (void)checkpoint_frame;
    count_frames(self, frames, false);
}

static void on_frame(void *self, int64_t frames) { count_frames(self, frames, true); }

static void simulate_run(lane *self, int run, pool *workers) {
    job_work *work = self->work;
    char path[PATH_MAX];
    scene *parsed = NULL;
    fault why;
    drench_status status = job_folder_run_path(&work->folder, run, path, &why);
    if (status == DRENCH_OK) status = job_folder_scene(&work->folder, run, &parsed, &why);
    run_request request = work->common;
    request.path = path;
    request.wanted = parsed;
    request.workers = workers;
    request.context = self;
    self->frames = 0;
    if (status == DRENCH_OK) status = run_into_folder(&request, &(run_outcome){0}, &why);
    if (parsed && status != DRENCH_CANCELLED) count_frames(self, scene_last_frame(parsed) + 1, false);
    scene_destroy(parsed);
    if (status == DRENCH_CANCELLED) return;
    pthread_mutex_lock(&work->lock);
    if (status != DRENCH_OK) work->errors[run] = strdup(why.message);
    work->is_refused |= status == DRENCH_INVALID;
    job_progress_end_run(&work->shown, run, status == DRENCH_OK ? NULL : why.message);
    pthread_mutex_unlock(&work->lock);
}

static int take_run(job_work *work) {
    pthread_mutex_lock(&work->lock);
    int run = work->next < work->shown.runs && !*work->common.cancel ? work->next++ : -1;
    pthread_mutex_unlock(&work->lock);
    return run;
}

static void *work_lane(void *context) {
    lane *self = context;
    pool *workers = NULL;
    pool_create(self->threads, &workers, &(fault){0}); /* without one, the lane's own thread does it all */
    for (int run; (run = take_run(self->work)) >= 0;) simulate_run(self, run, workers);
    pool_destroy(workers);
    return NULL;
}

/* Whole runs side by side waste less than one run on many threads, as long as there are enough and they fit. */
static void work_lanes(job_work *work, int threads, double run_bytes) {
    if (threads == 0) threads = pool_usable_cores();
    int count = (int)fmax(1, fmin(fmin(threads, work->shown.runs), budget_default_bytes() / run_bytes));
    lane lanes[POOL_MAX_THREADS] = {{.work = work}};
    for (int i = 0; i < count; i++) lanes[i] = (lane){.work = work, .threads = (threads + i) / count};
    for (lane *at = lanes + 1; at < lanes + count; at++)
        at->is_started = pthread_create(&at->thread, NULL, work_lane, at) == 0;
    work_lane(lanes);
    for (lane *at = lanes + 1; at < lanes + count; at++)
        if (at->is_started) pthread_join(at->thread, NULL);
}

static int run_all(job_work *work, const job_summary *summary, int threads) {
    int runs = job_run_count(work->folder.batch);
    work->errors = calloc((size_t)runs, sizeof *work->errors);
    if (!work->errors) return cli_fail(CLI_FAILED, "out of memory for the job");
    job_progress_begin(&work->shown, runs, summary->frames);
    work_lanes(work, threads, summary->largest.memory_bytes);
    progress_end(&work->shown.meter);
    fault why;
    drench_status status = job_folder_write_table(&work->folder, work->errors, &why);
    for (int run = 0; run < runs; run++) free(work->errors[run]);
    free(work->errors);
    if (status != DRENCH_OK) return cli_fail_with(&why);
    if (work->shown.over < runs)
        return cli_fail(CLI_FAILED, "stopped after %d of %d runs; they are kept in %s, and the same command resumes",
                        work->shown.over, runs, work->folder.path);
    int exit_status = job_progress_conclude(&work->shown, work->folder.path);
    return work->is_refused ? CLI_BAD_INPUT : exit_status;
}

/* The process that ends the job's last run writes the table. */
static int run_one(const job_work *work, const job_survey *survey, int run, int threads) {
    const job_folder *folder = &work->folder;
    char path[PATH_MAX];
    scene *parsed = NULL;
    run_request request = work->common;
    fault why;
    drench_status status = job_folder_run_path(folder, run, path, &why);
    if (status == DRENCH_OK) status = job_folder_scene(folder, run, &parsed, &why);
    if (status == DRENCH_OK) status = job_survey_check_exports(survey, parsed, &why);
    if (status == DRENCH_OK) status = pool_create(threads, &request.workers, &why);
    request.path = path;
    request.wanted = parsed;
    bool was_whole = false;
    int exit_status = status == DRENCH_OK ? run_with_progress(&request, &was_whole) : cli_fail_with(&why);
    pool_destroy(request.workers);
    scene_destroy(parsed);
    if (status != DRENCH_OK || *request.cancel || (was_whole && access(folder->table_path, F_OK) == 0) ||
        !job_folder_is_complete(folder))
        return exit_status;
    return job_folder_write_table(folder, NULL, &why) == DRENCH_OK ? exit_status : cli_fail_with(&why);
}

int run_job(const cli_arguments *arguments, const scene_input *input, int threads) {
    int index = -1;
    if (!cli_integer(arguments, "--index", 0, job_run_count(input->batch) - 1, &index)) return CLI_BAD_INPUT;
    char fallback[PATH_MAX];
    job_work work = {
        .folder = {.path = scene_input_out(arguments, fallback), .batch = input->batch, .files = &input->files},
        .common = {.plan = job_record_plan(input->batch), .on_begin = on_begin, .on_frame = on_frame},
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    work.common.exports = cli_values(arguments, "--export", &work.common.export_count);
    job_survey survey = {.input = input, .exports = work.common.exports, .export_count = work.common.export_count};
    survey.is_accepted = job_folder_has_begun(&work.folder);
    /* Otherwise each task of an array would check the runs of all the others. */
    bool is_checked = index >= 0 && job_folder_is_marked(&work.folder);
    int exit_status = is_checked ? CLI_DONE : job_survey_take(&survey);
    work.common.cancel = stop_on_signals();
    fault why;
    if (exit_status == CLI_DONE && job_folder_claim(&work.folder, survey.digests, index >= 0, &why) != DRENCH_OK)
        exit_status = cli_fail_with(&why);
    if (exit_status == CLI_DONE && job_folder_adopt_table(&work.folder, &why) != DRENCH_OK)
        exit_status = cli_fail_with(&why);
    if (exit_status == CLI_DONE)
        exit_status = index >= 0 ? run_one(&work, &survey, index, threads) : run_all(&work, &survey.summary, threads);
    job_folder_close(&work.folder);
    cJSON_Delete(survey.digests);
    return exit_status;
}
