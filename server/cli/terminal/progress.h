/* How far a long task has come: a bar on a terminal, and a few plain lines in a log. */
#ifndef CLI_TERMINAL_PROGRESS_H
#define CLI_TERMINAL_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *out;
    const char *task;
    const char *unit;     /* what it counts: "frames", unless that is changed */
    int64_t first, total; /* done before it began, and in all */
    double began, next_report;
    bool on_terminal, bar_shown;
} progress;

/* `task` is a word such as "simulating", and is borrowed. Times are by clock_seconds. */
progress progress_begin(FILE *out, const char *task, int64_t first, int64_t total, double now);

void progress_report(progress *meter, int64_t done, double now);

/* Wipes the bar, so that a message can follow. */
void progress_end(progress *meter);

#endif
