#include "cli/output/run_folder.h"
#include "cli/run/job.h"
#include "cli/run/with_progress.h"
#include "cli/terminal/stop.h"

static int run_scene(const cli_arguments *arguments, const scene *parsed, pool *workers) {
    if (cli_value(arguments, "--index")) return cli_fail(CLI_BAD_INPUT, "--index is for a job, and this is one scene");
    char fallback[PATH_MAX];
    run_request request = {.path = scene_input_out(arguments, fallback),
                           .wanted = parsed,
                           .workers = workers,
                           .cancel = stop_on_signals()};
    request.exports = cli_values(arguments, "--export", &request.export_count);
    return run_with_progress(&request, &(bool){false});
}

static int start_run(const cli_arguments *arguments) {
    char fallback[PATH_MAX];
    const char *folder = scene_input_out(arguments, fallback);
    const scene_past past = {{.load = run_folder_load_file, .context = folder}, run_folder_is_inherited(folder)};
    return scene_input_simulate(arguments, &past, run_scene, run_job);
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
    {.name = "--index", .value = "K", .help = "do only this run of a job, from 0"},
    {0},
};

const cli_command run_command = {
    .name = "run",
    .operand = "SCENE|JOB",
    .summary = "Simulate a scene or a job into a folder, without a daemon",
    .details = "SCENE is a JSON file, or - for standard input. It needs a time.duration.\n"
               "Writes DIR/recording.drench and DIR/stats.csv. Ctrl-C stops cleanly; the same\n"
               "command again resumes, and with a longer duration it extends the run.\n"
               "A JOB writes its run K into DIR/K, and a table of them all as DIR/runs.csv.\n",
    .flags = FLAGS,
    .run = start_run,
};
