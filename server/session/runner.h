/* The thread that drives a running session at its pace. */
#ifndef SESSION_RUNNER_H
#define SESSION_RUNNER_H

#include "session/session_internal.h"

/* With the turn: starts a session that is not running, or queues it if there is no room. One that is to be paused only
 * makes its frame 0. */
void runner_submit(session *subject);

/* The same for one that has just given up its world, unless that has failed it. */
void runner_queue_again(session *subject);

/* With the turn: the runner, if there is one, ends before it makes another frame. */
void runner_dismiss(session *subject);

/* For the scheduler. */
bool runner_start(session *subject);

/* Stops the session for good, and waits until it has no thread, world or room. */
typedef enum { RUNNER_SAVE, RUNNER_DISCARD } runner_ending;
void runner_stop(session *subject, runner_ending ending);

#endif
