/* A session's recording, which is open only while someone uses it: so a finished session holds no file. For any
 * thread. */
#ifndef SESSION_ARCHIVE_H
#define SESSION_ARCHIVE_H

#include "record/recorder.h"

typedef struct archive archive;

typedef struct {
    recording *file;
    recorder *writer; /* NULL unless a run has it open */
} archive_handles;

/* Opens nothing. NULL if memory ran out. */
archive *archive_create(const char *path);

/* Accepts NULL. Nobody may be inside. */
void archive_destroy(archive *stored);

/* Lends the handles until archive_leave, which only a success needs. RECORDING_WRITE is for the one run, and waits for
 * others to leave. DRENCH_NOT_FOUND once sealed, and only then. */
drench_status archive_enter(archive *stored, recording_access access, archive_handles *out, fault *why);

void archive_leave(archive *stored);

/* Lets nobody else in, and waits until the file is closed. */
void archive_seal(archive *stored);

#endif
