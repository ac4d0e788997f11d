/* Whoever holds a session's turn may drive its world and change its state: its runner, for one frame at a time, or the
 * thread of a command. Turns are given in the order of asking. Locks are taken in the order: turn, scheduler, session.
 */
#ifndef SESSION_TURN_H
#define SESSION_TURN_H

#include "session/session.h"

/* A command that needs no answer, to be done with the turn. Of two in a row, the second alone must have the effect of
 * both. */
typedef void turn_errand(session *subject);

void turn_take(session *subject);
bool turn_try(session *subject);

/* False, without the turn, if the client leaves during a long wait. Then `errand`, unless it is NULL, keeps the place
 * in the queue, and is done by the thread that ends the turn before it. */
bool turn_take_for(session *subject, session_client client, turn_errand *errand);

/* Whether anyone who has an errand is waiting. */
bool turn_has_errand(session *subject);

void turn_end(session *subject);

/* Waits for the session to change, under its lock, which was first taken for this at `began`, by clock_seconds. False
 * if the client has left. */
bool turn_await_change(session *subject, session_client client, double began);

/* DRENCH_INVALID, for a command whose client left before its turn came. */
drench_status turn_abandoned(fault *why);

#endif
