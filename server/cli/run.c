#include "base/clock.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/run_folder.h"
#include "cli/run_scene.h"
#include "cli/scene_input.h"
#include "cli/stop.h"

#include <inttypes.h>
#include <string.h>

/* --out, or else out/NAME for NAME.json, which is written in `path`. */
static const char *chosen_folder(const cli_arguments *arguments, char path[PATH_MAX]) {
    const char *out = cli_value(arguments, "--out"), *name = basename(cli_operand(arguments));
    if (out) return out;
    if (strcmp(name, "-") == 0 || name[0] == '.') name = "scene";
    const char *extension = strrchr(name, '.');
    snprintf(path, PATH_MAX, "out/%.*s", (int)(extension ? (size_t)(extension - name) : strlen(name)), name);
    return path;
}

typedef struct {
    const run_request *request;
    progress meter;
} run_display;

static void show_beginning(void *context, int64_t recorded, int64_t checkpoint_frame) {
    run_display *display = context;
    const char *path = display->request->path;
    int64_t frames = scene_last_frame(display->request->wanted) + 1;
    if (recorded >= frames)
        message_line(stderr, "%s already holds the whole run", path);
    else if (recorded > 0)
        message_line(stderr, "resuming %s after its %" PRId64 " recorded frames, from frame %" PRId64, path, recorded,
                     checkpoint_frame);
    display->meter = progress_begin(stderr, "simulating", recorded, frames, clock_seconds());
}

static void show_frame(void *display, int64_t frames) {
    progress_report(&((run_display *)display)->meter, frames, clock_seconds());
}

static int report(const char *path, const run_outcome *outcome, drench_status status, const fault *why) {
    if (status == DRENCH_OK) {
        message_line(stdout, "%" PRId64 " frames in %s", outcome->frames, path);
        return CLI_DONE;
    }
    if (outcome->world_failed)
        return cli_fail(CLI_FAILED, "the run failed: %s; %" PRId64 " frames are kept in %s", why->message,
                        outcome->frames, path);
    if (status == DRENCH_INVALID || !outcome->has_recording) return cli_fail_with(why);
    return cli_fail(CLI_FAILED, "%s; %" PRId64 " frames are kept in %s, and the same command resumes",
                    status == DRENCH_CANCELLED ? "stopped" : why->message, outcome->frames, path);
}

static int run_scene(const cli_arguments *arguments, const scene *parsed, pool *workers) {
    char fallback[PATH_MAX];
    run_request request = {.path = chosen_folder(arguments, fallback),
                           .wanted = parsed,
                           .shows_exports = true,
                           .workers = workers,
                           .cancel = stop_on_signals(),
                           .on_begin = show_beginning,
                           .on_frame = show_frame};
    request.exports = cli_values(arguments, "--export", &request.export_count);
    run_display display = {.request = &request};
    request.context = &display;
    run_outcome outcome;
    fault why;
    drench_status status = run_into_folder(&request, &outcome, &why);
    progress_end(&display.meter);
    return report(request.path, &outcome, status, &why);
}

static int start_run(const cli_arguments *arguments) {
    char fallback[PATH_MAX];
    const scene_files recorded = {.load = run_folder_load_file, .context = chosen_folder(arguments, fallback)};
    return scene_input_simulate(arguments, &recorded, run_scene);
}

static const cli_flag FLAGS[] = {
    {.name = "--out", .value = "DIR", .help = "the folder to write into (default: out/NAME for NAME.json)"},
    {.name = "--export",
     .value = "FORMAT,...",
     .repeats = true,
     .help = "also write DIR/FORMAT/: " EXPORT_FORMAT_NAMES},
    SET_FLAG,
    SCENE_LIMIT_FLAGS,
    THREADS_FLAG,
    {.name = "--index"},
    {0},
};

const cli_command run_command = {
    .name = "run",
    .operand = "SCENE",
    .summary = "Simulate a scene into a folder, without a daemon",
    .details = "SCENE is a JSON file, or - for standard input. It needs a time.duration.\n"
               "Writes DIR/recording.drench and DIR/stats.csv. Ctrl-C stops cleanly; the same\n"
               "command again resumes, and with a longer duration it extends the run.\n",
    .flags = FLAGS,
    .run = start_run,
};
