/* A recording's stats as a table (docs/formats.md). */
#ifndef RECORD_STATS_CSV_H
#define RECORD_STATS_CSV_H

#include "record/recording.h"

#include <stdio.h>

/* Writes a header, and a row for each frame stored when the call began. The caller checks `out` for write errors. */
drench_status stats_csv_write(recording *file, FILE *out, fault *why);

#endif
