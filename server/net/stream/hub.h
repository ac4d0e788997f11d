/* The one thread that serves every WebSocket, with libwebsockets. Its calls are for any other thread. */
#ifndef NET_STREAM_HUB_H
#define NET_STREAM_HUB_H

#include "net/stream/viewer.h"

#define HUB_PROTOCOL "drench"

typedef struct hub hub;

typedef struct {
    int socket;           /* the hub takes a copy */
    const char *key;      /* a valid Sec-WebSocket-Key */
    bool offers_protocol; /* the client named HUB_PROTOCOL */
} hub_handshake;

/* *out is NULL on failure. */
drench_status hub_start(int max_viewers, hub **out, fault *why);

/* Closes every stream properly, giving up on stalled ones after a moment, and takes no more. Accepts NULL. */
void hub_stop(hub *streams);

/* Stops it first. Accepts NULL. No other call may be in progress. */
void hub_destroy(hub *streams);

typedef struct {
    int viewers;
    int64_t sent_bytes;
} hub_usage;

hub_usage hub_usage_of(hub *streams);

/* DRENCH_NO_MEMORY if hub_attach would refuse a viewer now. */
drench_status hub_check_room(hub *streams, fault *why);

/* Answers the handshake and streams to the viewer, which it takes over whatever the answer. After a success the caller
 * must not read, write or shut down the socket. */
drench_status hub_attach(hub *streams, viewer *cursor, const hub_handshake *handshake, fault *why);

#endif
