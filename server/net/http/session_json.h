/* A session as clients see it. The caller deletes what these return, which is NULL if memory ran out. */
#ifndef NET_HTTP_SESSION_JSON_H
#define NET_HTTP_SESSION_JSON_H

#include "session/session.h"

/* The session object. `root` is the daemon's URL, with a slash at its end. */
cJSON *session_json(const manifest *about, const session_status *status, const char *root);

/* A `state` or an `end` event. */
cJSON *session_json_event(const char *type, const session_status *status);

#endif
