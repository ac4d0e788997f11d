/* A recording's stats as a table (docs/formats.md). */
#ifndef RECORD_RECORDING_STATS_CSV_H
#define RECORD_RECORDING_STATS_CSV_H

#include "record/recording/recording.h"

#include <stdio.h>

/* Writes a header, and a row for each frame stored when the call began. The caller checks `out` for write errors. */
drench_status stats_csv_write(recording *file, FILE *out, fault *why);

/* ---- The same, a row at a time. Survey every frame, then write the header, then those frames' rows. ---- */

typedef struct stats_csv stats_csv;

/* `file` is borrowed. NULL if memory ran out. */
stats_csv *stats_csv_create(recording *file);

/* Accepts NULL. */
void stats_csv_destroy(stats_csv *sheet);

/* Gives a column to each of the frame's stats that has none yet. It takes a small part of the time of writing a row. */
drench_status stats_csv_survey(stats_csv *sheet, int64_t number, fault *why);

void stats_csv_write_header(stats_csv *sheet, FILE *out);

/* A failure writes nothing. */
drench_status stats_csv_write_row(stats_csv *sheet, int64_t number, FILE *out, fault *why);

#endif
