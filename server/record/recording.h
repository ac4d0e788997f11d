/* A run in one SQLite file (docs/formats.md): its scene and meshes, its frames from 0 with no gap, and how it ended.
 * Any number of threads may share one handle. Each call is one transaction, and may wait for the disk.
 * A file that is damaged, foreign or from a newer release gives DRENCH_INVALID; a failing or full disk, DRENCH_IO. */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "base/attachment.h"
#include "record/frame.h"

typedef struct recording recording;

typedef enum { RECORDING_READ, RECORDING_WRITE } recording_access;

/* A run that is going on, was stopped or has crashed is unfinished. */
typedef enum { RECORDING_UNFINISHED, RECORDING_FINISHED, RECORDING_FAILED } recording_state;

typedef struct {
    int64_t frames; /* frames 0 to frames - 1 are safely stored */
    recording_state state;
    char error[FAULT_MESSAGE_SIZE]; /* why it failed, or "" */
} recording_progress;

/* Makes a recording with no frames, open for writing. The file appears whole or not at all, and never replaces
 * another. *out is NULL on failure. */
drench_status recording_create(const char *path, const char *scene_json, recording **out, fault *why);

/* The same, holding the files that the scene names. */
drench_status recording_create_with(const char *path, const char *scene_json, const attachment *files, int file_count,
                                    recording **out, fault *why);

/* DRENCH_NOT_FOUND if there is no such file. *out is NULL on failure. */
drench_status recording_open(const char *path, recording_access access, recording **out, fault *why);

/* Accepts NULL. No other call may be in progress. */
void recording_close(recording *file);

/* The release that wrote it, and the resolved scene. These belong to the handle. */
const char *recording_release(const recording *file);
const char *recording_scene(const recording *file);

/* As of opening, and of the writes through this handle since. Never waits for the disk. */
recording_progress recording_progress_of(recording *file);

/* The caller releases *out. DRENCH_NOT_FOUND for a frame that is not stored. */
drench_status recording_read_frame(recording *file, int64_t number, frame **out, fault *why);

/* That frame's stats as JSON, without unpacking it. The caller frees *out. */
drench_status recording_read_stats(recording *file, int64_t number, char **out, fault *why);

/* Sets the bytes and size of a file that the scene names, unless it is over `most` bytes. The caller frees the bytes,
 * whatever the status. DRENCH_NOT_FOUND if the recording does not hold it. */
drench_status recording_read_file(recording *file, const char *name, size_t most, attachment *out, fault *why);

/* ---- Writing: one thread at a time. A call that fails changes nothing. A run writes through record/recorder.h. ----
 */

/* Stores frames that carry on from the last one. */
drench_status recording_append(recording *file, frame *const *frames, int count, fault *why);

/* Marks the run finished or, given a `failure`, failed with that cause. */
drench_status recording_end(recording *file, const char *failure, fault *why);

/* Marks the run unfinished again, under a scene that continues the stored one. Ends the life of what
 * recording_scene has returned. */
drench_status recording_continue(recording *file, const char *scene_json, fault *why);

#endif
