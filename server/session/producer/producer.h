/* A world that makes frames and records them, with its edits and checkpoints. `drench run` and the daemon's sessions
 * each drive one. One caller at a time. After a failure it is only good for producer_clear. */
#ifndef SESSION_PRODUCER_PRODUCER_H
#define SESSION_PRODUCER_PRODUCER_H

#include "record/recording/recorder.h"
#include "scene/scene.h"

/* A crash costs a recorded run at most this many frames of work. */
enum { PRODUCER_MOST_LOST_FRAMES = 30 };

/* Start it zeroed, and set the first group. */
typedef struct {
    world_options options;
    recording *file;      /* borrowed; NULL without a recording */
    recorder *writer;     /* borrowed; needed from the first new frame or edit on */
    const scene *current; /* may be NULL with a recording, which has it */
    scene *owned;         /* `current`, unless that is borrowed */
    checkpoint parked;    /* without a recording, what to wake from */

    world *sim; /* NULL while asleep */
    int64_t frames, edits;
    int64_t last_checkpoint, previous_checkpoint; /* their frames */
    int64_t checkpoint_edits;                     /* that the last one includes */
    double checkpoint_time;                       /* of the last, by clock_seconds */
    double work_seconds;                          /* since the last */
    frame *withheld;                              /* the newest frame, until a rolling recording needs it */
    bool edited;                                  /* since the newest frame */
    bool world_failed;                            /* and so would fail again */
} producer;

/* Builds the world at the newest frame, if there is one: from the latest checkpoint, by replaying the frames and edits
 * that follow it. DRENCH_INVALID unless that gives the recorded frame. Frames that another release made are taken as
 * they are (session/producer/takeover.h). It writes nothing. */
drench_status producer_wake(producer *self, fault *why);

/* A frame or an edit is added in three calls: it is made, it is queued for the recording, and then comes
 * producer_checkpoint_if_due. The second call never waits, so a session makes it under the lock by which it shows the
 * frame or the edit to its readers. */

/* Makes the next frame, and waits until the recorder has room for it. The caller releases *out. */
drench_status producer_make_frame(producer *self, frame **out, fault *why);
drench_status producer_queue_frame(producer *self, frame *next, fault *why);

/* Goes on by `next`, which it takes over. */
drench_status producer_make_edit(producer *self, scene *next, fault *why);

/* `patch` is what made the edited scene. It is borrowed until producer_flush, which must come before the next edit. */
drench_status producer_queue_edit(producer *self, char *patch, fault *why);

/* Also waits for an earlier checkpoint, if a crash would otherwise cost more than PRODUCER_MOST_LOST_FRAMES. */
drench_status producer_checkpoint_if_due(producer *self, fault *why);

/* With a recording: waits until the newest frame and every edit are stored. */
drench_status producer_flush(producer *self, fault *why);

/* Queues a checkpoint of the newest frame, unless it has one or, in a whole recording, has been edited since. */
drench_status producer_checkpoint(producer *self, fault *why);

/* The same, before the world is given up and after producer_flush. It writes the recording itself, so a failure
 * leaves the recorder sound; and it does not wait for another program's reads. */
drench_status producer_last_checkpoint(producer *self, fault *why);

/* Without a recording: gives up the world, and keeps what it needs to wake. */
drench_status producer_park(producer *self, fault *why);

/* Without a recording: a parked copy. `out` is zeroed, and needs producer_clear whatever the status. */
drench_status producer_copy(const producer *self, producer *out, fault *why);

/* Zeroes it. */
void producer_clear(producer *self);

#endif
