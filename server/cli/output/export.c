#include "cli/output/export.h"

#include "base/clock.h"
#include "cli/terminal/command.h"
#include "cli/terminal/message.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/stop.h"
#include "record/disk/folder.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const export_request *request;
    progress meter;
} watch;

static bool carry_on(void *context, int64_t done, int64_t total) {
    watch *over = context;
    over->meter.total = total;
    if (!over->request->quiet) progress_report(&over->meter, done, clock_seconds());
    return !over->request->stop || !*over->request->stop;
}

static drench_status write_files(exporter *writer, const export_request *request, int64_t *frames, fault *why) {
    export_folder folder = {.path = request->folder,
                            .format = request->format,
                            .policy = request->policy,
                            .written_root = request->written_root};
    export_output output;
    watch over = {request, progress_begin(stderr, "exporting", 0, 1, clock_seconds())};
    drench_status status = export_folder_open(&folder, &output, why);
    if (status == DRENCH_OK) status = export_write(writer, &output, (export_watcher){carry_on, &over}, why);
    progress_end(&over.meter);
    export_outcome outcome;
    fault damage;
    bool has_gaps = export_outcome_of(writer, &outcome, &damage) != DRENCH_OK;
    if (status == DRENCH_OK) status = export_folder_commit(&folder, has_gaps, why);
    export_folder_close(&folder);
    if (status != DRENCH_OK) return status;
    *frames = outcome.frames;
    if (outcome.lacking[0] && !request->quiet)
        message_line(stderr, "warning: the %s export leaves out what was not recorded, such as %s",
                     request->format->name, outcome.lacking);
    if (!has_gaps) return DRENCH_OK;
    *why = damage;
    return why->status;
}

drench_status export_stored_frames(recording *file, const export_request *request, fault *why) {
    exporter *writer = NULL;
    int64_t frames = 0;
    drench_status status = export_open(request->format, file, &writer, why);
    if (status == DRENCH_OK) status = write_files(writer, request, &frames, why);
    export_close(writer);
    return status;
}

static void print_result(recording *file, int64_t frames, const char *folder) {
    recording_progress stored = recording_progress_of(file);
    if (stored.state == RECORDING_UNFINISHED) message_line(stderr, "warning: the recorded run has not finished");
    if (stored.state == RECORDING_FAILED) message_line(stderr, "warning: the recorded run failed: %s", stored.error);
    message_line(stdout, "%" PRId64 " frames in %s", frames, folder);
}

static int export(const cli_arguments *arguments) {
    const char *name = cli_value(arguments, "--format");
    const char *folder = cli_value(arguments, "--out");
    if (!name) return cli_fail(CLI_BAD_INPUT, "export needs --format: " EXPORT_FORMAT_NAMES);
    const export_format *format = NULL;
    fault why;
    if (export_format_find(name, strlen(name), &format, &why) != DRENCH_OK) return cli_fail_with(&why);
    if (!folder) return cli_fail(CLI_BAD_INPUT, "export needs --out DIR");

    export_request request = {.format = format, .folder = folder, .stop = stop_on_signals()};
    if (cli_value(arguments, "--replace")) request.policy = EXPORT_REPLACE;
    recording *file = NULL;
    exporter *writer = NULL;
    folder_lock *lock = NULL;
    int64_t frames = 0;
    drench_status status = recording_open(cli_operand(arguments), RECORDING_READ, &file, &why);
    if (status == DRENCH_OK) status = export_open(format, file, &writer, &why);
    if (status == DRENCH_OK) status = folder_lock_take(folder, &lock, &why);
    if (status == DRENCH_OK) status = write_files(writer, &request, &frames, &why);
    if (status == DRENCH_OK) print_result(file, frames, folder);
    export_close(writer);
    folder_unlock(lock);
    recording_close(file);
    return status == DRENCH_OK ? CLI_DONE : cli_fail_with(&why);
}

static const cli_flag FLAGS[] = {
    {.name = "--format", .value = "FORMAT", .help = EXPORT_FORMAT_NAMES " (required)"},
    {.name = "--out", .value = "DIR", .help = "the folder to write into (required)"},
    {.name = "--replace", .help = "take the place of any other run that DIR holds in this format"},
    {0},
};

const cli_command export_command = {
    .name = "export",
    .operand = "RECORDING",
    .summary = "Write a recording's frames as files for other programs",
    .details = "RECORDING is a .drench file, from `drench run` or the daemon.\n",
    .flags = FLAGS,
    .run = export,
};
