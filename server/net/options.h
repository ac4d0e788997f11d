/* The server's settings, which the daemon takes from its flags. */
#ifndef NET_OPTIONS_H
#define NET_OPTIONS_H

#include "net/access/access.h"

typedef struct {
    const char *listen;          /* HOST:PORT */
    const access_policy *access; /* borrowed; settled for that address before server_start */
    int max_connections;         /* not counting viewers */
    int max_viewers;             /* of all sessions */
    int timeout_seconds;         /* for a client that is silent or slow */
    size_t max_body_bytes;       /* of one request */
    size_t max_bodies_bytes;     /* of all the requests in progress */
    size_t max_asset_bytes;
    scene_limits scenes;
} server_options;

#endif
