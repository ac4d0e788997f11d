#include "base/clock.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/run_folder.h"
#include "cli/scene_input.h"
#include "cli/stop.h"
#include "record/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    run_folder folder;
    world_options options;
    world *sim; /* NULL where every frame is recorded already */
    bool world_failed;
} run_state;

/* --out, or else out/NAME for NAME.json, which is written in `path`. */
static const char *chosen_folder(const cli_arguments *arguments, char path[PATH_MAX]) {
    const char *out = cli_value(arguments, "--out"), *name = basename(cli_operand(arguments));
    if (out) return out;
    if (strcmp(name, "-") == 0 || name[0] == '.') name = "scene";
    const char *extension = strrchr(name, '.');
    snprintf(path, PATH_MAX, "out/%.*s", (int)(extension ? (size_t)(extension - name) : strlen(name)), name);
    return path;
}

static drench_status advance_to(run_state *run, int64_t number, fault *why) {
    if (*run->options.cancel) return fault_set(why, DRENCH_CANCELLED, "stopped");
    if (world_stats_of(run->sim).frame == number) return DRENCH_OK;
    drench_status status = world_advance(run->sim, why);
    run->world_failed = status != DRENCH_OK && status != DRENCH_CANCELLED;
    return status;
}

static drench_status capture(world *sim, frame **out, fault *why) {
    char *stats = scene_stats_json(sim);
    drench_status status = stats ? frame_capture(sim, stats, out, why) : fault_no_memory(why, "a frame's stats");
    free(stats);
    return status;
}

static void show_replayed(void *meter, int64_t number) { progress_report(meter, number + 1, clock_seconds()); }

/* The world at the last recorded frame, or at frame 0. */
static drench_status make_world(run_state *run, int64_t recorded, fault *why) {
    const world_def *def = scene_definition(run->folder.wanted);
    if (recorded == 0) return world_create(def, &run->options, &run->sim, why);
    message_line(stderr, "resuming %s: replaying its %" PRId64 " recorded frames", run->folder.path, recorded);
    progress meter = progress_begin(stderr, "replaying", 0, recorded, clock_seconds());
    replay_watcher watcher = {show_replayed, &meter};
    drench_status status = replay_restore(run->folder.file, def, &run->options, &watcher, &run->sim, why);
    progress_end(&meter);
    return status;
}

static drench_status simulate(run_state *run, int64_t first, int64_t frames, fault *why) {
    drench_status status = DRENCH_OK;
    progress meter = progress_begin(stderr, "simulating", first, frames, clock_seconds());
    for (int64_t number = first; status == DRENCH_OK && number < frames; number++) {
        frame *next = NULL;
        status = advance_to(run, number, why);
        if (status == DRENCH_OK) status = capture(run->sim, &next, why);
        if (status == DRENCH_OK) status = run_folder_add(&run->folder, next, why);
        if (status == DRENCH_OK) progress_report(&meter, number + 1, clock_seconds());
        frame_release(next);
    }
    progress_end(&meter);
    return status;
}

/* Nothing in the folder changes until the run is known to be able to carry on from what it holds. */
static drench_status produce(run_state *run, fault *why) {
    int64_t recorded = run_folder_frames(&run->folder);
    int64_t frames = scene_last_frame(run->folder.wanted) + 1;
    if (recorded >= frames) message_line(stderr, "%s already holds the whole run", run->folder.path);
    drench_status status = recorded < frames ? make_world(run, recorded, why) : DRENCH_OK;
    if (status == DRENCH_OK) status = run_folder_begin(&run->folder, run->options.cancel, why);
    if (status != DRENCH_OK) return status;

    status = simulate(run, recorded, frames, why);
    fault ending;
    drench_status ended = run_folder_end(&run->folder, run->world_failed ? why->message : NULL, &ending);
    if (ended == DRENCH_OK && (status == DRENCH_OK || run->world_failed))
        ended = run_folder_export(&run->folder, &ending);
    if (ended == DRENCH_OK) return status;
    if (status == DRENCH_OK || status == DRENCH_CANCELLED) *why = ending;
    return why->status;
}

static int report(const run_state *run, drench_status status, const fault *why) {
    const char *path = run->folder.path;
    int64_t stored = run_folder_frames(&run->folder);
    if (status == DRENCH_OK) {
        message_line(stdout, "%" PRId64 " frames in %s", stored, path);
        return CLI_DONE;
    }
    if (run->world_failed)
        return cli_fail(CLI_FAILED, "the run failed: %s; %" PRId64 " frames are kept in %s", why->message, stored,
                        path);
    if (status == DRENCH_INVALID || !run->folder.file) return cli_fail_with(why);
    return cli_fail(CLI_FAILED, "%s; %" PRId64 " frames are kept in %s, and the same command resumes",
                    status == DRENCH_CANCELLED ? "stopped" : why->message, stored, path);
}

static int run_scene(const cli_arguments *arguments, const scene *parsed, pool *workers) {
    char fallback[PATH_MAX];
    run_state run = {
        .folder = {.path = chosen_folder(arguments, fallback), .wanted = parsed},
        .options = {.workers = workers, .cancel = stop_on_signals()},
    };
    int count = 0;
    const char *const *exports = cli_values(arguments, "--export", &count);
    fault why;
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < count; i++)
        status = run_folder_want_exports(&run.folder, exports[i], &why);
    if (status == DRENCH_OK) status = run_folder_claim(&run.folder, &why);
    if (status == DRENCH_OK) status = produce(&run, &why);
    int exit_status = report(&run, status, &why);
    world_destroy(run.sim);
    run_folder_close(&run.folder);
    return exit_status;
}

static int start_run(const cli_arguments *arguments) {
    char fallback[PATH_MAX];
    const scene_files recorded = {run_folder_load_file, chosen_folder(arguments, fallback)};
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
