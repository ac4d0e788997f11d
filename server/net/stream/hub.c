#include "net/stream/hub.h"

#include "net/http/document.h"
#include "session/host/log.h"

#include <errno.h>
#include <fcntl.h>
#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A message goes out in fragments, so that viewers take turns, and a stalled one holds little in the kernel. */
enum { FRAGMENT_BYTES = 128 << 10, CLOSE_REASON_BYTES = 123, FAREWELL_SECONDS = 2 };

/* Pings keep a quiet stream alive behind a proxy. A viewer that is busy with a frame may be long in answering. */
static const lws_retry_bo_t IDLE_POLICY = {.secs_since_valid_ping = 30, .secs_since_valid_hangup = 300};

static const char LAST_PING[] = "end";

typedef struct client {
    hub *streams;
    viewer *cursor;
    int socket;
    char head[256];      /* the handshake, in our own words: the library never parses a stranger's HTTP */
    struct lws *link;    /* NULL unless the stream is open */
    atomic_bool stirred; /* the viewer may have more */
    viewer_message message;
    size_t sent; /* of the message */
    bool has_last_ping, has_read_all;
    struct client *next;
} client;

struct hub {
    struct lws_context *context;
    struct lws_vhost *vhost;
    frame_reader *reader;
    pthread_t thread;
    int max_viewers;
    atomic_bool stopping, woken;
    _Atomic int64_t sent_bytes;

    /* Sessions and the reader take this lock while they hold their own, so never call them under it. */
    pthread_mutex_t lock;
    client *arrivals;
    int count;       /* arrivals and clients */
    bool is_serving; /* the thread is there to be woken */

    /* The thread's own. */
    client *clients, *adopting;
    lws_sorted_usec_list_t farewell;
    bool out_of_patience;
    unsigned char scratch[LWS_PRE + FRAGMENT_BYTES];
};

/* ---- Any thread ---- */

static void wake(hub *streams) {
    if (atomic_exchange(&streams->woken, true)) return;
    pthread_mutex_lock(&streams->lock);
    if (streams->is_serving) lws_cancel_service(streams->context);
    pthread_mutex_unlock(&streams->lock);
}

static void stir(void *context) {
    client *peer = context;
    atomic_store(&peer->stirred, true);
    wake(peer->streams);
}

hub_usage hub_usage_of(hub *streams) {
    pthread_mutex_lock(&streams->lock);
    hub_usage usage = {streams->count, atomic_load(&streams->sent_bytes)};
    pthread_mutex_unlock(&streams->lock);
    return usage;
}

static drench_status check_room(const hub *streams, fault *why) {
    if (atomic_load(&streams->stopping)) return fault_set(why, DRENCH_NO_MEMORY, "the daemon is stopping");
    if (streams->count < streams->max_viewers) return DRENCH_OK;
    return fault_set(why, DRENCH_NO_MEMORY, "the limit of %d viewers (--max-viewers) is reached", streams->max_viewers);
}

drench_status hub_check_room(hub *streams, fault *why) {
    pthread_mutex_lock(&streams->lock);
    drench_status status = check_room(streams, why);
    pthread_mutex_unlock(&streams->lock);
    return status;
}

static drench_status enqueue(hub *streams, client *peer, int socket, fault *why) {
    pthread_mutex_lock(&streams->lock);
    drench_status status = check_room(streams, why);
    if (status == DRENCH_OK) peer->socket = fcntl(socket, F_DUPFD_CLOEXEC, 3);
    if (status == DRENCH_OK && peer->socket < 0)
        status = fault_set(why, DRENCH_NO_MEMORY, "cannot take another viewer: %s", strerror(errno));
    if (status == DRENCH_OK) {
        peer->next = streams->arrivals;
        streams->arrivals = peer;
        streams->count++;
    }
    pthread_mutex_unlock(&streams->lock);
    return status;
}

drench_status hub_attach(hub *streams, viewer *cursor, const hub_handshake *handshake, fault *why) {
    client *peer = malloc(sizeof *peer);
    if (peer) {
        *peer = (client){.streams = streams, .cursor = cursor};
        (void)snprintf(peer->head, sizeof peer->head,
                       "GET / HTTP/1.1\r\nHost: drench\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                       "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n%s\r\n",
                       handshake->key,
                       handshake->offers_protocol ? "Sec-WebSocket-Protocol: " HUB_PROTOCOL "\r\n" : "");
    }
    drench_status status = peer ? enqueue(streams, peer, handshake->socket, why) : fault_no_memory(why, "a viewer");
    if (status == DRENCH_OK) {
        wake(streams);
    } else {
        viewer_destroy(cursor);
        free(peer);
    }
    return status;
}

/* ---- The hub's thread: one client ---- */

static void free_client(hub *streams, client *peer) {
    client **link = &streams->clients;
    while (*link != peer) link = &(*link)->next;
    *link = peer->next;
    viewer_destroy(peer->cursor);
    free(peer);
    pthread_mutex_lock(&streams->lock);
    streams->count--;
    pthread_mutex_unlock(&streams->lock);
}

/* The library closes the socket, even if this fails. */
static void adopt(hub *streams, client *peer) {
    setsockopt(peer->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(peer->socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){FRAGMENT_BYTES}, sizeof(int));
    viewer_start(peer->cursor, streams->reader, stir, peer);
    peer->next = streams->clients;
    streams->clients = streams->adopting = peer;
    char head[sizeof peer->head]; /* a handshake that fails frees the client within the call */
    memcpy(head, peer->head, sizeof head);
    lws_adopt_socket_vhost_readbuf(streams->vhost, peer->socket, head, strlen(head));
    if (streams->adopting) free_client(streams, peer);
    streams->adopting = NULL;
}

/* Returns what the library's callback must, to close. */
static int close_stream(client *peer, enum lws_close_status code, const char *reason) {
    char text[CLOSE_REASON_BYTES + 1];
    (void)snprintf(text, sizeof text, "%.*s", CLOSE_REASON_BYTES, reason);
    document_mend_text(text);
    lws_close_reason(peer->link, code, (unsigned char *)text, strlen(text));
    peer->link = NULL;
    return -1;
}

/* Frames are shared, and the library writes a header before what it sends: hence the copy. */
static int send_fragment(hub *streams, client *peer) {
    size_t left = peer->message.size - peer->sent, size = left < FRAGMENT_BYTES ? left : FRAGMENT_BYTES;
    unsigned char *fragment = streams->scratch + LWS_PRE;
    memcpy(fragment, (const unsigned char *)peer->message.bytes + peer->sent, size);
    int kind = peer->message.kind == VIEWER_FRAME ? LWS_WRITE_BINARY : LWS_WRITE_TEXT;
    int flags = lws_write_ws_flags(kind, peer->sent == 0, size == left);
    if (lws_write(peer->link, fragment, size, (enum lws_write_protocol)flags) < 0) return -1;
    peer->sent += size;
    atomic_fetch_add(&streams->sent_bytes, (int64_t)size);
    lws_callback_on_writable(peer->link);
    return 0;
}

/* The library drops the socket a few seconds after a close, and with it whatever a slow viewer has yet to read. So the
 * close waits for the answer to a ping. */
static int finish_stream(hub *streams, client *peer) {
    if (peer->has_read_all) return close_stream(peer, LWS_CLOSE_STATUS_NORMAL, "");
    if (peer->has_last_ping) return 0;
    peer->has_last_ping = true;
    memcpy(streams->scratch + LWS_PRE, LAST_PING, sizeof LAST_PING);
    return lws_write(peer->link, streams->scratch + LWS_PRE, strlen(LAST_PING), LWS_WRITE_PING) < 0 ? -1 : 0;
}

static void on_pong(client *peer, const void *payload, size_t length) {
    if (!peer->link || length != strlen(LAST_PING) || memcmp(payload, LAST_PING, length) != 0) return;
    peer->has_read_all = true;
    lws_callback_on_writable(peer->link);
}

static int on_writable(hub *streams, client *peer) {
    if (peer->sent < peer->message.size) return send_fragment(streams, peer);
    if (atomic_load(&streams->stopping))
        return close_stream(peer, LWS_CLOSE_STATUS_GOINGAWAY, "the daemon is stopping");
    peer->message = viewer_next(peer->cursor);
    peer->sent = 0;
    switch (peer->message.kind) {
    case VIEWER_WAIT:
        return 0;
    case VIEWER_DONE:
        return finish_stream(streams, peer);
    case VIEWER_BROKEN:
        log_event("error", NULL, "a stream broke: %s", (const char *)peer->message.bytes);
        return close_stream(peer, LWS_CLOSE_STATUS_UNEXPECTED_CONDITION, peer->message.bytes);
    default:
        return send_fragment(streams, peer);
    }
}

static int on_event(struct lws *link, enum lws_callback_reasons reason, void *user, void *in, size_t length) {
    (void)user;
    if (reason == LWS_CALLBACK_SERVER_NEW_CLIENT_INSTANTIATED) {
        hub *streams = lws_context_user(lws_get_context(link));
        lws_set_opaque_user_data(link, streams->adopting);
        streams->adopting = NULL;
    }
    client *peer = link ? lws_get_opaque_user_data(link) : NULL;
    if (!peer) return 0;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        peer->link = link;
        lws_callback_on_writable(link);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return peer->link ? on_writable(peer->streams, peer) : 0;
    case LWS_CALLBACK_RECEIVE_PONG:
        on_pong(peer, in, length);
        return 0;
    case LWS_CALLBACK_CLOSED:
        peer->link = NULL;
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(link, NULL);
        free_client(peer->streams, peer);
        return 0;
    default:
        return 0;
    }
}

/* ---- The hub's thread: its loop ---- */

static void attend(hub *streams, bool to_all) {
    atomic_store(&streams->woken, false);
    pthread_mutex_lock(&streams->lock);
    client *arrivals = streams->arrivals;
    streams->arrivals = NULL;
    pthread_mutex_unlock(&streams->lock);
    while (arrivals) {
        client *peer = arrivals;
        arrivals = peer->next;
        adopt(streams, peer);
    }
    for (client *peer = streams->clients; peer; peer = peer->next)
        if ((atomic_exchange(&peer->stirred, false) || to_all) && peer->link) lws_callback_on_writable(peer->link);
}

static void lose_patience(lws_sorted_usec_list_t *timer) {
    hub *streams = lws_container_of(timer, hub, farewell);
    streams->out_of_patience = true;
    lws_cancel_service(streams->context);
}

static void *serve(void *context) {
    hub *streams = context;
    while (!atomic_load(&streams->stopping)) {
        lws_service(streams->context, 0);
        if (atomic_load(&streams->woken)) attend(streams, false);
    }
    attend(streams, true);
    lws_sul_schedule(streams->context, 0, &streams->farewell, lose_patience, FAREWELL_SECONDS * LWS_US_PER_SEC);
    while (streams->clients && !streams->out_of_patience) lws_service(streams->context, 0);
    lws_sul_cancel(&streams->farewell);
    return NULL;
}

/* ---- Starting and stopping ---- */

/* The library reports each adopted handshake as an error. */
static void log_library(int level, const char *line) {
    (void)level;
    if (!strstr(line, "calling service")) log_event("websocket", NULL, "%.*s", (int)strcspn(line, "\n"), line);
}

static bool create_context(hub *streams) {
    static const struct lws_protocols PROTOCOLS[] = {
        {.name = HUB_PROTOCOL, .callback = on_event, .rx_buffer_size = 1024, .tx_packet_size = FRAGMENT_BYTES}, {0}};
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .gid = -1,
        .uid = -1,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_VALIDATE_UTF8,
        .user = streams,
        .retry_and_idle_policy = &IDLE_POLICY,
        /* Or it would size its tables by the process's limit on files, which in a container can be a billion. */
        .fd_limit_per_thread = (unsigned)streams->max_viewers + 8,
    };
    lws_set_log_level(LLL_ERR, log_library);
    streams->context = lws_create_context(&info);
    streams->vhost = streams->context ? lws_create_vhost(streams->context, &info) : NULL;
    return streams->vhost != NULL;
}

drench_status hub_start(int max_viewers, hub **out, fault *why) {
    *out = NULL;
    hub *streams = calloc(1, sizeof *streams);
    if (!streams) return fault_no_memory(why, "the WebSocket hub");
    streams->max_viewers = max_viewers;
    pthread_mutex_init(&streams->lock, NULL);
    drench_status status = frame_reader_start(&streams->reader, why);
    if (status == DRENCH_OK) {
        streams->is_serving = create_context(streams) && pthread_create(&streams->thread, NULL, serve, streams) == 0;
        if (!streams->is_serving) status = fault_set(why, DRENCH_IO, "cannot start the WebSocket server");
    }
    if (status == DRENCH_OK)
        *out = streams;
    else
        hub_destroy(streams);
    return status;
}

void hub_stop(hub *streams) {
    if (!streams || !streams->is_serving) return;
    pthread_mutex_lock(&streams->lock);
    atomic_store(&streams->stopping, true);
    lws_cancel_service(streams->context);
    streams->is_serving = false;
    pthread_mutex_unlock(&streams->lock);
    pthread_join(streams->thread, NULL);
}

void hub_destroy(hub *streams) {
    if (!streams) return;
    hub_stop(streams);
    if (streams->context) lws_context_destroy(streams->context);
    frame_reader_destroy(streams->reader);
    pthread_mutex_destroy(&streams->lock);
    free(streams);
}
