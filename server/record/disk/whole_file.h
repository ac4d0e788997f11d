/* A file that appears whole or not at all: it is written under a hidden name beside its own, then renamed. */
#ifndef RECORD_DISK_WHOLE_FILE_H
#define RECORD_DISK_WHOLE_FILE_H

#include "base/fault.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

/* Whether to wait until the file would outlast a power cut. */
typedef enum { WHOLE_FILE_CACHED, WHOLE_FILE_DURABLE } whole_file_safety;

typedef struct {
    char text[PATH_MAX + 16];
} whole_file_name;

typedef struct {
    FILE *stream; /* write to this; whole_file_finish looks for errors */
    const char *path;
    whole_file_name draft;
} whole_file;

/* `path` is borrowed, and has one writer at a time. Follow success with whole_file_finish or whole_file_abandon. */
drench_status whole_file_begin(whole_file *file, const char *path, fault *why);

/* Replaces whatever has the name. */
drench_status whole_file_finish(whole_file *file, whole_file_safety safety, fault *why);

void whole_file_abandon(whole_file *file);

/* Finishes it, durably, if the `status` of its writing is DRENCH_OK; otherwise abandons it and passes that on. */
drench_status whole_file_settle(whole_file *file, drench_status status, fault *why);

/* From beginning to finish, for bytes that are at hand. */
drench_status whole_file_write(const char *path, const void *bytes, size_t size, whole_file_safety safety, fault *why);

/* Makes the names in a folder outlast a power cut, on the file systems that can. */
void whole_file_sync_folder(const char *path);

/* ---- Finishing in two steps, for a caller that looks at the draft first, or holds several back ---- */

/* The hidden name under which that file is written. */
whole_file_name whole_file_draft_of(const char *path);

bool whole_file_is_draft(const char *name);

/* Looks for errors, and leaves the draft unless there was one. Follow success with one of the next two. */
drench_status whole_file_close(whole_file *file, whole_file_safety safety, fault *why);

drench_status whole_file_publish(const char *path, fault *why);

/* Does nothing if there is no draft. */
void whole_file_discard(const char *path);

/* Closes it, durably, if the `status` of its writing is DRENCH_OK; otherwise abandons it and passes that on. */
drench_status whole_file_settle_draft(whole_file *file, drench_status status, fault *why);

typedef enum { WHOLE_FILE_ABSENT, WHOLE_FILE_SAME, WHOLE_FILE_SHORTER, WHOLE_FILE_OTHER } whole_file_likeness;

/* How a file stands to another. It is shorter only if it is the other's start. */
whole_file_likeness whole_file_compare(const char *path, const char *other_path);

#endif
