/* REST, WebSockets and the dashboard on one port. libmicrohttpd owns the port, with a thread for each connection so
 * that a handler may wait, and gives the socket of a stream away to net/stream/hub.h. */
#ifndef NET_SERVER_H
#define NET_SERVER_H

#include "net/options.h"

typedef struct server server;

/* Takes the port, but answers nobody yet. DRENCH_INVALID for an address that is not allowed. *out is NULL on failure.
 */
drench_status server_create(const server_options *options, server **out, fault *why);

/* `sessions`, `jobs` and `store` are borrowed, and must outlive the server. */
drench_status server_start(server *self, registry *sessions, job_queue *jobs, assets *store, fault *why);

/* HOST:PORT, with the port that was picked for 0. */
const char *server_address(const server *self);

/* Closes the streams, and gives answers in progress a moment to finish. Accepts NULL. */
void server_destroy(server *self);

#endif
