/* A session's recording, which is open only while someone uses it: so a finished session holds no file. For any
 * thread. */
#ifndef SESSION_STORAGE_ARCHIVE_H
#define SESSION_STORAGE_ARCHIVE_H

#include "record/recording/recorder.h"

typedef struct archive archive;

typedef struct {
    recording *file;
    recorder *writer; /* NULL unless a run has had it open */
} archive_handles;

/* Opens nothing. NULL if memory ran out. */
archive *archive_create(const char *path, bool rolling, recording_host host);

/* Accepts NULL. Nobody may be inside. */
void archive_destroy(archive *stored);

/* Lends the handles until archive_leave, which only a success needs. DRENCH_NOT_FOUND once sealed, and only then. */
drench_status archive_enter(archive *stored, recording_access access, archive_handles *out, fault *why);

void archive_leave(archive *stored);

/* Lets nobody else in. Those inside can go on reading, even once the file is removed. */
void archive_seal(archive *stored);

#endif
