/* A zip archive, written from start to end with no seeking. */
#ifndef EXPORT_OUTPUT_ZIP_H
#define EXPORT_OUTPUT_ZIP_H

#include "base/fault.h"

#include <stdint.h>
#include <stdio.h>

typedef struct zip zip;

typedef enum {
    ZIP_REPEATABLE, /* not compressed and not dated, so equal contents give equal bytes */
    ZIP_DOWNLOAD
} zip_manner;

enum { ZIP_SIZE_UNKNOWN = -1 };

/* `target` is borrowed. Once it has failed, so does the stream of every entry. *out is NULL on failure. */
drench_status zip_create(FILE *target, zip_manner manner, zip **out, fault *why);

/* Ends any entry before, and gives the stream for the next, which belongs to the archive. `name` is ASCII. Only a
 * download may have entries of unknown size; one that gets another size than it was given fails the archive. */
FILE *zip_add(zip *packer, const char *name, int64_t size);

/* Writes the directory that makes it whole. */
drench_status zip_finish(zip *packer, fault *why);

/* Accepts NULL. Writes nothing more, so that what was not finished cannot pass for whole. */
void zip_destroy(zip *packer);

#endif
