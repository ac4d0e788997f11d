/* The thread that packs a run's frames and stores them in batches, so that the run does not wait for the disk. */
#ifndef RECORD_RECORDING_RECORDER_H
#define RECORD_RECORDING_RECORDER_H

#include "record/recording/recording.h"

typedef struct recorder recorder;

/* `file` is borrowed, is open for writing, and must outlive the recorder. *out is NULL on failure. */
drench_status recorder_start(recording *file, recorder **out, fault *why);

/* Queues the next frame, taking a reference of its own; it is stored within about a second. Waits while the queue is
 * full. Once a write has failed, this and recorder_flush answer with that cause, and nothing more is stored. */
drench_status recorder_append(recorder *writer, frame *next, fault *why);

/* Waits while the queue is full, so that the next recorder_append does not. */
drench_status recorder_await_room(recorder *writer, fault *why);

/* Queues an edit, with the files that the edited scene names. All are borrowed until recorder_flush returns. */
drench_status recorder_add_edit(recorder *writer, recording_edit edit, const attachment *files, int file_count,
                                fault *why);

/* Queues a checkpoint of the last frame, to be stored at once, and takes over what it holds. `spacing` is as in
 * recording_batch. */
drench_status recorder_add_checkpoint(recorder *writer, checkpoint *saved, int64_t spacing, fault *why);

/* Waits until no checkpoint is queued. */
drench_status recorder_await_checkpoint(recorder *writer, fault *why);

/* Waits until everything queued so far is safely stored. Follow it with recording_end when the run is over. */
drench_status recorder_flush(recorder *writer, fault *why);

/* The same for a reader, who makes do with what is stored if a write fails or is held up by another program. */
void recorder_catch_up(recorder *writer);

/* Any frame that has been appended, from the queue or else from the file; for any thread. The caller releases *out. */
drench_status recorder_read_frame(recorder *writer, int64_t number, frame **out, fault *why);

/* Stores what is queued, if it can, and ends the thread. Accepts NULL. No other call may be in progress. */
void recorder_destroy(recorder *writer);

#endif
