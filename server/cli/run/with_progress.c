#include "cli/run/with_progress.h"

#include "base/clock.h"
#include "cli/terminal/command.h"
#include "cli/terminal/message.h"
#include "cli/terminal/progress.h"

#include <inttypes.h>

typedef struct {
    const run_request *request;
    progress meter;
    bool was_whole;
} run_display;

static void show_beginning(void *context, int64_t recorded, int64_t checkpoint_frame) {
    run_display *display = context;
    const char *path = display->request->path;
    int64_t frames = scene_last_frame(display->request->wanted) + 1;
    display->was_whole = recorded >= frames;
    if (display->was_whole)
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

int run_with_progress(const run_request *given, bool *was_whole) {
    run_request request = *given;
    run_display display = {.request = &request};
    request.shows_exports = true;
    request.on_begin = show_beginning;
    request.on_frame = show_frame;
    request.context = &display;
    run_outcome outcome;
    fault why;
    drench_status status = run_into_folder(&request, &outcome, &why);
    progress_end(&display.meter);
    *was_whole = display.was_whole;
    return report(request.path, &outcome, status, &why);
}
