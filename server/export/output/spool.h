/* Frames come one at a time, but some formats hold all the frames of one array and then all those of the next. A spool
 * keeps any number of such strands in one nameless file, so that neither memory nor descriptors grow with them. */
#ifndef EXPORT_OUTPUT_SPOOL_H
#define EXPORT_OUTPUT_SPOOL_H

#include "base/fault.h"

#include <stdint.h>
#include <stdio.h>

typedef struct spool spool;

/* *out is NULL on failure. */
drench_status spool_create(const char *folder, int strands, spool **out, fault *why);

/* Accepts NULL. */
void spool_destroy(spool *store);

/* What is written to this stream, until the next call on the spool, goes on the end of that strand. */
FILE *spool_to(spool *store, int strand);

/* Bytes. */
int64_t spool_size(spool *store, int strand);

/* Stops early if either side fails. The caller checks `out`. */
void spool_copy(spool *store, int strand, FILE *out);

/* Whether all has gone well so far, and has reached the file. */
drench_status spool_check(spool *store, fault *why);

#endif
