/* Steering a session. Each call waits for the frame in progress, and returns once what it did would outlast a crash.
 * They answer DRENCH_INVALID for what the session's state rules out, a failure on the way included; DRENCH_NO_MEMORY,
 * if there is no room for its world, the edit or its frames now; and DRENCH_CANCELLED once it is being
 * stopped. None goes on waiting for its turn once its client has left: a pause or a resume then still acts, in its
 * order, and an edit or a step is dropped. */
#ifndef SESSION_CONTROL_H
#define SESSION_CONTROL_H

#include "session/session.h"

/* A JSON Merge Patch. Set the first group, zero the rest, and clear the report afterwards. */
typedef struct {
    const char *patch;
    size_t size;
    const scene_files *files; /* for those that the session does not hold; may be NULL */

    drench_status verdict; /* as scene_edit gave it; unless that is DRENCH_OK, nothing has changed */
    scene_report report;   /* its mistakes, or the warnings that it newly causes */
} session_edit;

/* *out is the status that each left the session in. Each also cuts a step short. */
drench_status session_pause(session *subject, session_client client, session_status *out, fault *why);
drench_status session_resume(session *subject, session_client client, session_status *out, fault *why);

/* The caller frees *scene_json, which is the resolved scene after the edit. */
drench_status session_apply_edit(session *subject, session_edit *edit, session_client client, char **scene_json,
                                 fault *why);

/* Applies `edit` unless it is NULL, and advances a paused session by that many frames, or to its end. After the first
 * frame it stops once `client` has left. The caller releases *newest. */
drench_status session_step(session *subject, session_edit *edit, int64_t frames, session_client client,
                           session_status *out, frame **newest, fault *why);

#endif
