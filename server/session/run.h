/* A session's world: waking it, making its frames, and giving it up. */
#ifndef SESSION_RUN_H
#define SESSION_RUN_H

#include "session/session_internal.h"

/* ---- With the turn ---- */

/* Builds the world of a session that has room, unless it has one, and makes frame 0 if that is still to come. */
drench_status run_wake(session *subject, fault *why);

/* Gets the memory that the edited scene adds, or else changes nothing. DRENCH_INVALID if that could never fit. */
drench_status run_reserve_edit(session *subject, const scene *next, fault *why);

/* Makes and publishes the next frame. */
drench_status run_advance(session *subject, fault *why);

bool run_is_at_end(session *subject);

/* Waits until all that it has made would outlast a crash. */
drench_status run_flush(session *subject, fault *why);

/* The same, for a session that has a world and a recording, and then a checkpoint if one can be written now. */
drench_status run_store_for_later(session *subject, fault *why);

/* Gives up its world and its room. DRENCH_OK finishes the session, DRENCH_CANCELLED leaves it as the daemon's next
 * start will find it, and any other status fails it with that cause. */
void run_conclude(session *subject, drench_status status, const fault *why);

/* After a failure. If other sessions held the memory that it needed, and its recording can bring it back, it gives up
 * its world to wait for that memory, unless that fails it. False, with nothing done, after any other failure. */
bool run_stand_back(session *subject);

/* Gives up the world and the room of a session that is to go on later. */
void run_suspend(session *subject);

/* The memory that a session holds when it has no world. */
double run_kept_bytes(session *subject);

#endif
