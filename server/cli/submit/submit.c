#include "base/clock.h"
#include "cli/input/digest.h"
#include "cli/jobs/progress.h"
#include "cli/submit/submission.h"
#include "cli/terminal/message.h"
#include "cli/terminal/stop.h"
#include "scene/json/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Polling starts briskly, for a short job, and slows to this. */
static const double POLL_SECONDS = 1;

typedef struct {
    const submission *order;
    job_progress shown;
    int settled; /* the runs before this are over, and fetched */
    char waiting_for[FAULT_MESSAGE_SIZE];
} follower;

static const char *text_of(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(json_member(object, key));
    return text ? text : "";
}

static int64_t count_of(const cJSON *object, const char *key) {
    return (int64_t)fmin(fmax(cJSON_GetNumberValue(json_member(object, key)), 0), 0x1p53);
}

static drench_status poll_job(follower *self, bool is_first, fault *why) {
    char path[64];
    snprintf(path, sizeof path, "v1/jobs/%s?sessions=false", self->order->id);
    remote_request get = {.method = "GET", .path = path};
    drench_status status = remote_ask(self->order->server, &get, why);
    if (status == DRENCH_OK) {
        const char *waiting_for = text_of(get.answer, "waiting_for");
        if (*waiting_for && strncmp(waiting_for, self->waiting_for, sizeof self->waiting_for - 1) != 0) {
            progress_end(&self->shown.meter);
            message_line(stderr, "the job is held up: %s", waiting_for);
        }
        snprintf(self->waiting_for, sizeof self->waiting_for, "%s", waiting_for);
        self->shown.frames = count_of(get.answer, "frames");
        self->shown.meter.total = count_of(get.answer, "total_frames");
        if (is_first) self->shown.meter.first = self->shown.frames;
        job_progress_show(&self->shown);
    }
    cJSON_Delete(get.answer);
    return status;
}

/* Fetches the next run if it is over. A run that cannot be exported fails alone. */
static drench_status settle_next(follower *self, fault *why) {
    const submission *order = self->order;
    char path[64];
    snprintf(path, sizeof path, "v1/sessions/%s", order->sessions[self->settled]);
    remote_request get = {.method = "GET", .path = path};
    drench_status status = remote_ask(order->server, &get, why);
    const char *state = text_of(get.answer, "state");
    const char *failure = strcmp(state, "failed") == 0 ? text_of(get.answer, "error") : NULL;
    bool is_over = failure || strcmp(state, "finished") == 0;
    if (status == DRENCH_OK && is_over && order->out) status = submission_fetch_run(order, self->settled, why);
    if (status == DRENCH_NOT_FOUND || (is_over && (status == DRENCH_INVALID || status == DRENCH_FAILED))) {
        if (!failure) failure = status == DRENCH_NOT_FOUND ? "its session has been deleted" : why->message;
        is_over = true;
        status = DRENCH_OK;
    }
    if (status == DRENCH_OK && is_over) job_progress_end_run(&self->shown, self->settled++, failure);
    cJSON_Delete(get.answer);
    return status;
}

static drench_status follow(follower *self, fault *why) {
    drench_status status = DRENCH_OK;
    for (int polls = 0; status == DRENCH_OK && self->settled < self->order->runs; polls++) {
        status = poll_job(self, polls == 0, why);
        double next_poll = clock_seconds() + fmin(0.02 * (polls + 1), POLL_SECONDS);
        for (int before = -1; status == DRENCH_OK && self->settled > before && self->settled < self->order->runs &&
                              (before < 0 || clock_seconds() < next_poll);) {
            before = self->settled;
            status = settle_next(self, why);
        }
        if (status == DRENCH_OK && self->settled < self->order->runs)
            status = remote_pause(self->order->server, next_poll - clock_seconds(), why);
    }
    return status;
}

static int wait_for(const submission *order) {
    follower self = {.order = order};
    job_progress_begin(&self.shown, order->runs, 1);
    fault why;
    drench_status status = follow(&self, &why);
    progress_end(&self.shown.meter);
    if (status == DRENCH_OK && order->out && order->input->batch) status = submission_fetch_table(order, &why);
    if (status == DRENCH_OK) return job_progress_conclude(&self.shown, order->out ? order->out : "the daemon");
    if (status == DRENCH_NOT_FOUND) return cli_fail(CLI_FAILED, "the job has been deleted");
    return cli_fail(CLI_FAILED, "%s; the daemon keeps the job, and the same command follows it again", why.message);
}

static int prepare_job(submission *order) {
    order->survey = (job_survey){.input = order->input, .exports = order->exports, .export_count = order->export_count};
    int exit_status = job_survey_take(&order->survey);
    if (exit_status != CLI_DONE || !order->out) return exit_status;
    fault why;
    drench_status status = job_folder_claim(&order->folder, order->survey.digests, false, &why);
    if (status == DRENCH_OK) status = job_folder_adopt_table(&order->folder, &why);
    return status == DRENCH_OK ? CLI_DONE : cli_fail_with(&why);
}

static int prepare_scene(submission *order) {
    int exit_status = scene_input_need_duration(order->input->parsed);
    if (exit_status != CLI_DONE) return exit_status;
    order->survey.digests = cJSON_CreateObject();
    if (!order->survey.digests) return cli_fail(CLI_FAILED, "out of memory for the job");
    fault why;
    drench_status status = digest_add_files(order->survey.digests, order->input->parsed, &why);
    if (status == DRENCH_OK && order->out) status = submission_check_folder(order, &why);
    return status == DRENCH_OK ? CLI_DONE : cli_fail_with(&why);
}

/* All that can be refused here is refused before the daemon is asked for anything. */
static int submit_input(const cli_arguments *arguments, submission *order) {
    int exit_status = order->input->batch ? prepare_job(order) : prepare_scene(order);
    if (exit_status != CLI_DONE) return exit_status;
    fault why;
    if (submission_send(order, &why) != DRENCH_OK) return cli_fail_with(&why);
    const char *root = remote_root(order->server);
    message_line(stdout, "%sv1/jobs/%s", root, order->id);
    fflush(stdout);
    if (order->input->parsed) message_line(stderr, "watch it at %s#/sessions/%s", root, order->sessions[0]);
    return order->out || cli_value(arguments, "--wait") ? wait_for(order) : CLI_DONE;
}

static int submit(const cli_arguments *arguments) {
    remote_options options = {.url = cli_value(arguments, "--server"),
                              .token = cli_value(arguments, "--token"),
                              .authority = cli_value(arguments, "--cacert")};
    if (!options.url) return cli_fail(CLI_BAD_INPUT, "submit needs --server URL, such as http://127.0.0.1:8080");
    if (!cli_integer(arguments, "--patience", 0, INT_MAX, &options.patience_seconds)) return CLI_BAD_INPUT;
    scene_input input;
    int exit_status = scene_input_read(arguments, NULL, &input);
    submission order = {.input = &input, .runs = input.batch ? job_run_count(input.batch) : 1};
    order.exports = cli_values(arguments, "--export", &order.export_count);
    char fallback[PATH_MAX];
    if (cli_value(arguments, "--out") || order.export_count > 0) order.out = scene_input_out(arguments, fallback);
    order.folder = (job_folder){.path = order.out, .batch = input.batch, .files = &input.files};
    order.stop = options.stop = stop_on_signals();
    fault why;
    if (exit_status == CLI_DONE)
        exit_status = remote_open(&options, &order.server, &why) == DRENCH_OK ? submit_input(arguments, &order)
                                                                              : cli_fail_with(&why);
    remote_close(order.server);
    job_folder_close(&order.folder);
    cJSON_Delete(order.survey.digests);
    free(order.sessions);
    scene_input_clear(&input);
    return exit_status;
}

static const cli_flag FLAGS[] = {
    {.name = "--server", .value = "URL", .variable = "DRENCH_SERVER", .help = "the daemon, with any path prefix"},
    {.name = "--token", .value = "T", .variable = "DRENCH_TOKEN", .help = "its token"},
    {.name = "--wait", .help = "show progress until every run is over"},
    {.name = "--out", .value = "DIR", .help = "wait, and fetch the results into this folder"},
    {.name = "--export", .value = "FORMAT,...", .repeats = true, .help = "wait, fetch, and write these formats too"},
    SET_FLAG,
    {.name = "--patience",
     .value = "SECONDS",
     .fallback = "600",
     .help = "how long to wait for a daemon that has gone"},
    {.name = "--cacert", .value = "FILE", .help = "certificates to trust for https, in place of the system's"},
    SCENE_LIMIT_FLAGS,
    {0},
};

const cli_command submit_command = {
    .name = "submit",
    .operand = "SCENE|JOB",
    .summary = "Run a scene or a job on a daemon, and fetch the results",
    .details = "Uploads the meshes, queues the runs, and prints the job's URL. What it fetches\n"
               "is laid out as `drench run` writes it. Ctrl-C leaves the job running; the same\n"
               "command again follows that job, and makes no second one.\n",
    .flags = FLAGS,
    .run = submit,
};
