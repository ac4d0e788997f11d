/* A run in one SQLite file (docs/formats.md): its scene and meshes, its frames from 0 with no gap, its edits and
 * checkpoints, and how it ended. A rolling one keeps only what it takes to carry its run on: the latest checkpoint, the
 * edits since, and the newest frame that it was given.
 * Any number of threads may share one handle. Each call is one transaction, and may wait for the disk.
 * A file that is damaged, foreign or from a newer release gives DRENCH_INVALID; a failing or full disk, DRENCH_IO. */
#ifndef RECORD_RECORDING_RECORDING_H
#define RECORD_RECORDING_RECORDING_H

#include "base/format/record_plan.h"
#include "base/format/scene_names.h"
#include "record/frame.h"

typedef struct recording recording;

typedef enum { RECORDING_READ, RECORDING_WRITE } recording_access;

/* A run that is going on, was stopped or has crashed is unfinished. */
typedef enum { RECORDING_UNFINISHED, RECORDING_FINISHED, RECORDING_FAILED } recording_state;

/* By recording_state. */
extern const char *const RECORDING_STATES[];

typedef struct {
    int64_t frames; /* frames 0 to frames - 1 are safely stored; in a rolling one, the last of them */
    int64_t edits;
    int64_t checkpoint; /* the frame of the latest, or 0 */
    int64_t inherited;  /* frames: another release made the last of these, and this one all that follow */
    int64_t bytes;      /* of the file */
    bool paused;
    bool held;    /* a write is waiting for another program to stop reading */
    int attempts; /* to carry it on, since it last gained a frame or was stopped cleanly */
    recording_state state;
    char error[FAULT_MESSAGE_SIZE]; /* why it failed, or "" */
} recording_progress;

typedef struct {
    int64_t frame; /* the newest when it was made */
    char *patch;
    const char *release; /* that made it, if that was an earlier one; otherwise NULL. It is never freed. */
} recording_edit;

/* A world's state just after it made a frame or, in a rolling recording, after edits at that frame. Before the first,
 * frame 0 stands for one, with no state. */
typedef struct {
    int64_t frame;
    int64_t edits; /* how many had been made */
    char *scene;   /* resolved; NULL if there had been none */
    void *state;
    size_t size;
} checkpoint;

void checkpoint_clear(checkpoint *saved);

/* What a recording starts with. */
typedef struct {
    const char *scene_json;  /* resolved */
    const char *source_json; /* as its user wrote it, or NULL */
    const attachment *files; /* that the scene names */
    int file_count;
    const record_plan *plan; /* NULL to keep everything */
    bool paused, rolling;
    double memory_bytes; /* that the run is expected to need, which hints at the size of its frames; or 0 */
} recording_start;

/* Makes a recording with no frames, open for writing. The file appears whole or not at all, and never replaces
 * another. *out is NULL on failure. */
drench_status recording_begin(const char *path, const recording_start *start, recording **out, fault *why);

/* Makes a paused recording, for this release to carry on, of the frames up to `last`, the first `edits` edits and the
 * checkpoints among them. A failure may leave part of it. `cancel` may be NULL. */
drench_status recording_fork(recording *source, int64_t last, int64_t edits, const char *path,
                             const atomic_bool *cancel, fault *why);

/* DRENCH_NOT_FOUND if there is no such file. *out is NULL on failure. */
drench_status recording_open(const char *path, recording_access access, recording **out, fault *why);

/* Opens a rolling one, which recording_open refuses. It takes one handle at a time. */
drench_status recording_open_rolling(const char *path, recording_access access, recording **out, fault *why);

/* As if it had been opened for writing. */
drench_status recording_allow_writing(recording *file, fault *why);

/* Accepts NULL. No other call may be in progress. */
void recording_close(recording *file);

/* The resolved scene that it started with, unless that is damaged; and what it keeps. These belong to the handle. */
drench_status recording_scene(const recording *file, const char **out, fault *why);
const record_plan *recording_plan(const recording *file);

bool recording_is_rolling(const recording *file);

/* That scene as its user wrote it, or NULL if that was not stored. The caller frees *out. */
drench_status recording_read_source(recording *file, char **out, fault *why);

/* The release that made its first frame or, if it has none, the file. The caller frees *out, whatever the status. */
drench_status recording_read_first_release(recording *file, char **out, fault *why);

/* As of opening, and of the writes through this handle since. Never waits for the disk. */
recording_progress recording_progress_of(recording *file);

/* The caller releases *out. DRENCH_NOT_FOUND for a frame that is not stored. */
drench_status recording_read_frame(recording *file, int64_t number, frame **out, fault *why);

/* That frame's stats as JSON. It is unpacked for its own copy only if theirs has no checksum, or fails it. The caller
 * frees *out. */
drench_status recording_read_stats(recording *file, int64_t number, char **out, fault *why);

/* The row as it is stored, or NULL if it fails its checksum. One that has none may be damaged, so never show it.
 * It unpacks no frame. The caller frees *out, whatever the status. */
drench_status recording_peek_stats(recording *file, int64_t number, char **out, fault *why);

/* Sets the bytes and size of a file that the scene names, unless it is over `most` bytes. The caller frees the bytes,
 * whatever the status. DRENCH_NOT_FOUND if the recording does not hold it. */
drench_status recording_read_file(recording *file, const char *name, size_t most, attachment *out, fault *why);

/* The same, as a scene_loader whose context is the recording. */
drench_status recording_load_file(const void *file, const char *name, size_t most, attachment *out, fault *why);

/* Edits are numbered from 1. The caller frees the patch, whatever the status. */
drench_status recording_read_edit(recording *file, int64_t number, recording_edit *out, fault *why);

/* How many edits were made before that frame was. */
drench_status recording_count_edits(recording *file, int64_t before_frame, int64_t *out, fault *why);

typedef enum { CHECKPOINT_WITHOUT_STATE, CHECKPOINT_WHOLE } checkpoint_parts;

/* The latest at or before that frame. Follow it with checkpoint_clear, whatever the status. */
drench_status recording_read_checkpoint(recording *file, int64_t number, checkpoint_parts parts, checkpoint *out,
                                        fault *why);

/* ---- Writing. A call that fails changes nothing. A run writes through record/recording/recorder.h. ---- */

/* While another program reads the file, a write waits for as long as that takes. Any of these may be NULL. */
typedef struct {
    const atomic_bool *cancel;              /* once it is true, such a write gives DRENCH_CANCELLED */
    void (*tell)(void *context, bool held); /* called when a wait has lasted a second, and then when it ends */
    void *context;
} recording_host;

/* Before the first write. */
void recording_set_host(recording *file, recording_host host);

/* All of it is borrowed, and any of it may be absent. */
typedef struct {
    frame *const *frames; /* that carry on from the last one; in a rolling recording, any later ones */
    int frame_count;
    recording_edit edit;
    const attachment *files; /* that the edited scene names; those that the recording holds are passed over */
    int file_count;
    checkpoint saved;
    int64_t spacing; /* the checkpoint before `saved` is dropped, unless that would leave a longer gap, in frames */
    bool optional;   /* it fails rather than wait for another program */
} recording_batch;

/* One thread at a time. */
drench_status recording_store(recording *file, const recording_batch *batch, fault *why);

drench_status recording_set_paused(recording *file, bool paused, fault *why);
drench_status recording_count_attempt(recording *file, fault *why);

/* Does nothing if the file cannot be written now. */
void recording_forget_attempts(recording *file);

/* Marks the run finished or, given a `failure`, failed with that cause. */
drench_status recording_end(recording *file, const char *failure, fault *why);

/* Marks the run unfinished again, under a scene that continues the stored one. Ends the life of what
 * recording_scene has given. */
drench_status recording_continue(recording *file, const char *scene_json, fault *why);

#endif
