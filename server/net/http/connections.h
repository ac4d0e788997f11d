/* The HTTP connections that are open: how many, and how long each may keep the daemon waiting. The library's own
 * timeout counts only silence, so a client that sends or reads a byte now and then would hold its place for ever. */
#ifndef NET_HTTP_CONNECTIONS_H
#define NET_HTTP_CONNECTIONS_H

#include "net/http/http.h"

/* A body, either way, earns its client a second for this many bytes. */
enum { CONNECTIONS_LEAST_RATE = 16 << 10 };

typedef struct connection_slot connection_slot;

/* Starts the thread that cuts off slow clients. *out is NULL on failure. */
drench_status connections_start(int most, int timeout_seconds, connections **out, fault *why);

/* Accepts NULL. Every slot must have been closed. */
void connections_destroy(connections *all);

int connections_count(connections *all);

/* Starts the client's clock. `socket` must stay open until connection_close. NULL if memory ran out. */
connection_slot *connection_open(connections *all, int socket);

/* Accepts NULL. */
void connection_close(connection_slot *slot);

/* Whether it came when `most` others were open. */
bool connection_is_surplus(const connection_slot *slot);

/* Gives the client the timeout afresh. */
void connection_restart_clock(connection_slot *slot);

/* The daemon is at work, and the client is not to blame until connection_credit. */
void connection_stop_clock(connection_slot *slot);

/* Adds the time that `bytes` earn, and lets a stopped clock go on. */
void connection_credit(connection_slot *slot, size_t bytes);

#endif
