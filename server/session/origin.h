/* The three ways in which a session comes to be. None of them starts it. The caller holds the reference to *out, which
 * is NULL on failure, and stops the session with runner_stop. */
#ifndef SESSION_ORIGIN_H
#define SESSION_ORIGIN_H

#include "session/session_internal.h"
#include "session/storage/data_folder.h"

/* Queued. Takes over `parsed`, whatever the answer. */
drench_status origin_scene(const data_folder *data, commons *shared, scene *parsed, const session_options *options,
                           session **out, fault *why);

/* Paused, at one of the parent's frames. Answers as registry_fork does. */
drench_status origin_fork(const data_folder *data, session *parent, int64_t number, session_client client,
                          session **out, fault *why);

/* A stored session as it was left, and queued if it was cut short. One that is damaged or cannot go on comes back
 * failed, with the cause, and its recording is left as it is. */
drench_status origin_restore(const data_folder *data, commons *shared, const char *id, session **out, fault *why);

#endif
