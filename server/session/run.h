/* The thread that owns a session's world. It ends with the run. */
#ifndef SESSION_RUN_H
#define SESSION_RUN_H

#include "session/owner.h"

/* Runs a session that `room` has admitted, from after its last recorded frame, and settles its share at the end.
 * Takes over `parsed`. If the run cannot start, the session fails with the cause. `workers` and `room` are borrowed
 * until session_stop returns. */
void run_start(session *subject, scene *parsed, pool *workers, budget *room);

/* Fails a session that has no run, keeping its frames. */
void run_refuse(session *subject, const fault *why);

#endif
