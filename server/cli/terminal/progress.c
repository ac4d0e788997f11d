#include "cli/terminal/progress.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double REDRAW_SECONDS = 0.1;

/* A log's lines start this far apart, and thin out with the task's age to the second figure. */
static const double LOG_SECONDS = 5, LOG_SECONDS_AT_MOST = 300;

enum { BAR_CELLS = 24, TEXT_SIZE = 160 };

progress progress_begin(FILE *out, const char *task, int64_t first, int64_t total, double now) {
    bool on_terminal = isatty(fileno(out));
    return (progress){.out = out,
                      .task = task,
                      .unit = "frames",
                      .first = first,
                      .total = total,
                      .began = now,
                      .next_report = on_terminal ? now : now + LOG_SECONDS,
                      .on_terminal = on_terminal};
}

static void describe(const progress *meter, int64_t done, double now, char text[TEXT_SIZE]) {
    int length = snprintf(text, TEXT_SIZE, "%" PRId64 "/%" PRId64 " %s", done, meter->total, meter->unit);
    double elapsed = now - meter->began;
    if (done <= meter->first || elapsed < 1) return;
    double left = ceil(elapsed * (double)(meter->total - done) / (double)(done - meter->first));
    snprintf(text + length, (size_t)(TEXT_SIZE - length), ", %.0f:%02.0f:%02.0f left", floor(left / 3600),
             fmod(floor(left / 60), 60), fmod(left, 60));
}

/* The line is cut to the window's width: one that wrapped could not be drawn over. */
static void draw_bar(progress *meter, int64_t done, const char *text) {
    char bar[BAR_CELLS + 1] = "";
    memset(bar, '-', BAR_CELLS);
    memset(bar, '#', (size_t)(BAR_CELLS * fmin(1, (double)done / (double)meter->total)));
    char line[2 * TEXT_SIZE];
    snprintf(line, sizeof line, "%s [%s] %s", meter->task, bar, text);
    struct winsize window = {0};
    ioctl(fileno(meter->out), TIOCGWINSZ, &window);
    fprintf(meter->out, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : 79, line);
    meter->bar_shown = true;
}

void progress_report(progress *meter, int64_t done, double now) {
    if (now < meter->next_report) return;
    char text[TEXT_SIZE];
    describe(meter, done, now, text);
    if (meter->on_terminal) {
        draw_bar(meter, done, text);
        meter->next_report = now + REDRAW_SECONDS;
    } else {
        fprintf(meter->out, "%s: %s\n", meter->task, text);
        meter->next_report = now + fmin(fmax((now - meter->began) / 2, LOG_SECONDS), LOG_SECONDS_AT_MOST);
    }
}

void progress_end(progress *meter) {
    if (meter->bar_shown) fputs("\r\033[K", meter->out);
    meter->bar_shown = false;
}
