#include "cli/export.h"

#include "base/clock.h"
#include "cli/command.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/stop.h"
#include "record/folder.h"

#include <inttypes.h>
#include <string.h>

/* Past this many, the rest of the file is taken to be lost too. */
enum { MAX_DAMAGED_FRAMES = 1000 };

drench_status export_stored_frames(recording *file, const export_format *format, const char *folder,
                                   const atomic_bool *stop, fault *why) {
    int64_t frames = recording_progress_of(file).frames;
    int64_t exported = 0;
    int damaged = 0;
    fault first_damage;
    drench_status status = DRENCH_OK;
    progress meter = progress_begin(stderr, "exporting", 0, frames, clock_seconds());
    for (int64_t number = 0; status == DRENCH_OK && number < frames && damaged < MAX_DAMAGED_FRAMES; number++) {
        frame *stored = NULL;
        status = *stop ? fault_set(why, DRENCH_CANCELLED, "stopped") : recording_read_frame(file, number, &stored, why);
        if (status == DRENCH_INVALID) {
            if (damaged++ == 0) first_damage = *why;
            status = DRENCH_OK;
        } else if (status == DRENCH_OK) {
            status = format->write_frame(folder, stored, why);
            exported++;
        }
        frame_release(stored);
        progress_report(&meter, number + 1, clock_seconds());
    }
    progress_end(&meter);
    if (status != DRENCH_OK || damaged == 0) return status;
    return fault_set(why, DRENCH_INVALID, "%s: %" PRId64 " of %" PRId64 " frames were exported", first_damage.message,
                     exported, frames);
}

static void print_result(recording *file, const char *folder) {
    recording_progress stored = recording_progress_of(file);
    if (stored.state == RECORDING_UNFINISHED) message_line(stderr, "warning: the recorded run has not finished");
    if (stored.state == RECORDING_FAILED) message_line(stderr, "warning: the recorded run failed: %s", stored.error);
    message_line(stdout, "%" PRId64 " frames in %s", stored.frames, folder);
}

static int export(const cli_arguments *arguments) {
    const char *name = cli_value(arguments, "--format");
    const char *folder = cli_value(arguments, "--out");
    if (!name) return cli_fail(CLI_BAD_INPUT, "export needs --format, such as --format safetensors");
    const export_format *format = NULL;
    fault why;
    if (export_format_find(name, strlen(name), &format, &why) != DRENCH_OK) return cli_fail_with(&why);
    if (!folder) return cli_fail(CLI_BAD_INPUT, "export needs --out DIR");

    recording *file = NULL;
    folder_lock *lock = NULL;
    drench_status status = recording_open(cli_operand(arguments), RECORDING_READ, &file, &why);
    if (status == DRENCH_OK) status = folder_lock_take(folder, &lock, &why);
    if (status == DRENCH_OK) status = export_stored_frames(file, format, folder, stop_on_signals(), &why);
    if (status == DRENCH_OK) print_result(file, folder);
    folder_unlock(lock);
    recording_close(file);
    return status == DRENCH_OK ? CLI_DONE : cli_fail_with(&why);
}

static const cli_flag FLAGS[] = {
    {.name = "--format", .value = "FORMAT", .help = "safetensors (required)"},
    {.name = "--out", .value = "DIR", .help = "the folder to write into (required)"},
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
