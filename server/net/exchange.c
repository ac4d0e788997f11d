#include "net/exchange.h"

#include "net/router.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name, *value;
} STANDING_HEADERS[] = {
    {"Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
                                "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"},
};

typedef struct {
    http_request request;
    http_reply refusal; /* its status is 0 unless the request has been refused */
    char *body;
    size_t capacity; /* counted in the host's bodies_bytes */
    size_t received; /* kept or not */
} exchange;

/* ---- The reply ---- */

static enum MHD_Result send_reply(struct MHD_Connection *connection, http_reply *reply) {
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        reply->size, (void *)reply->body, reply->release, reply->owner);
    if (!response) {
        http_reply_discard(reply);
        return MHD_NO;
    }
    reply->release = NULL;
    bool whole = !reply->content_type || MHD_add_response_header(response, "Content-Type", reply->content_type);
    if (reply->header_name) whole = whole && MHD_add_response_header(response, reply->header_name, reply->header_value);
    if (reply->status == 503) whole = whole && MHD_add_response_header(response, "Retry-After", "5");
    for (size_t i = 0; whole && i < sizeof STANDING_HEADERS / sizeof *STANDING_HEADERS; i++)
        whole = MHD_add_response_header(response, STANDING_HEADERS[i].name, STANDING_HEADERS[i].value);
    enum MHD_Result queued = whole ? MHD_queue_response(connection, reply->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result answer(const exchange_host *host, exchange *current, struct MHD_Connection *connection) {
    if (current->refusal.status) return send_reply(connection, &current->refusal);
    current->request.body = current->body ? current->body : "";
    current->request.body_size = current->body ? current->received : 0;
    http_reply reply = router_answer(&current->request);
    if (reply.status != 101) return send_reply(connection, &reply);
    /* The hub has a copy of the socket. The library is about to shut down and close ours, so give it a stand-in. */
    dup3(host->null_device, current->request.socket, O_CLOEXEC);
    return MHD_NO;
}

/* ---- The body ---- */

static http_reply refuse_size(const exchange_host *host) {
    return http_problem(413, "the body is over the limit of %zu bytes", host->limits.max_body_bytes);
}

/* The library cannot answer in the middle of a body, and many clients do not listen until they have sent it all. So a
 * refused body is read and dropped, up to this size. */
static size_t most_to_drop(const exchange_host *host) { return 4 * host->limits.max_body_bytes; }

static void drop_body(exchange_host *host, exchange *current) {
    atomic_fetch_sub(&host->bodies_bytes, current->capacity);
    free(current->body);
    current->body = NULL;
    current->capacity = 0;
}

static bool grow_body(exchange_host *host, exchange *current, size_t needed) {
    if (current->body && needed <= current->capacity) return true;
    size_t capacity = 2 * needed < host->limits.max_body_bytes ? 2 * needed : host->limits.max_body_bytes;
    size_t more = capacity - current->capacity;
    current->capacity = capacity;
    if (atomic_fetch_add(&host->bodies_bytes, more) + more > host->limits.max_bodies_bytes) return false;
    char *grown = realloc(current->body, capacity);
    if (grown) current->body = grown;
    return grown != NULL;
}

static enum MHD_Result receive(exchange_host *host, exchange *current, const char *piece, size_t size) {
    size_t start = current->received;
    current->received += size;
    if (!current->refusal.status && current->request.matched->takes_body) {
        if (current->received > host->limits.max_body_bytes)
            current->refusal = refuse_size(host);
        else if (grow_body(host, current, current->received))
            memcpy(current->body + start, piece, size);
        else
            current->refusal = http_problem(503, "the limit of %zu bytes for all the uploads in progress is reached",
                                            host->limits.max_bodies_bytes);
    }
    if (current->refusal.status) drop_body(host, current);
    return current->received > most_to_drop(host) ? MHD_NO : MHD_YES;
}

/* ---- The head ---- */

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result note_parameter(void *context, enum MHD_ValueKind kind, const char *name, const char *value) {
    (void)kind;
    http_request *request = context;
    if (!*name && !value) return MHD_YES; /* a stray & */
    if (request->query_count < HTTP_MAX_PARAMETERS)
        request->query[request->query_count] = (http_parameter){name, value ? value : ""};
    request->query_count++;
    return MHD_YES;
}

static void read_head(const exchange_host *host, struct MHD_Connection *connection, http_request *request) {
    request->sessions = host->sessions;
    request->streams = host->streams;
    request->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    request->host = header(connection, "Host");
    if (!request->host) request->host = host->address;
    request->origin = header(connection, "Origin");
    request->upgrade = header(connection, "Upgrade");
    request->websocket_key = header(connection, "Sec-WebSocket-Key");
    request->websocket_version = header(connection, "Sec-WebSocket-Version");
    request->websocket_protocol = header(connection, "Sec-WebSocket-Protocol");
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, note_parameter, request);
}

/* A reply that is queued this early closes the connection. */
static enum MHD_Result begin(exchange_host *host, exchange *current, struct MHD_Connection *connection) {
    read_head(host, connection, &current->request);
    const char *length = header(connection, "Content-Length");
    unsigned long long declared = length ? strtoull(length, NULL, 10) : 0;
    if (MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context) {
        current->refusal = http_problem(503, "the limit of %d connections is reached", host->limits.max_connections);
        return send_reply(connection, &current->refusal);
    }
    if (router_accepts(&current->request, &current->refusal) && declared > host->limits.max_body_bytes)
        current->refusal = refuse_size(host);
    if (current->refusal.status && (header(connection, "Expect") || declared > most_to_drop(host)))
        return send_reply(connection, &current->refusal);
    return MHD_YES;
}

/* ---- The library's callbacks ---- */

/* A connection's state is NULL unless it came past the limit. */
void exchange_count_connection(void *host, struct MHD_Connection *connection, void **state,
                               enum MHD_ConnectionNotificationCode what) {
    (void)connection;
    exchange_host *shared = host;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED)
        atomic_fetch_sub(&shared->connections, 1);
    else if (atomic_fetch_add(&shared->connections, 1) >= shared->limits.max_connections)
        *state = shared;
}

/* Called once for the head, once for each piece of the body, and once more. */
enum MHD_Result exchange_advance(void *host, struct MHD_Connection *connection, const char *path, const char *method,
                                 const char *version, const char *upload, size_t *upload_size, void **state) {
    (void)version;
    exchange_host *shared = host;
    exchange *current = *state;
    if (!current) {
        current = *state = calloc(1, sizeof *current);
        if (!current) return MHD_NO;
        atomic_fetch_add(&shared->exchanges, 1);
        current->request = (http_request){.method = method, .path = path};
        return begin(shared, current, connection);
    }
    size_t size = *upload_size;
    *upload_size = 0;
    return size ? receive(shared, current, upload, size) : answer(shared, current, connection);
}

void exchange_end(void *host, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode how) {
    (void)connection, (void)how;
    exchange_host *shared = host;
    exchange *current = *state;
    if (!current) return;
    http_reply_discard(&current->refusal);
    drop_body(shared, current);
    free(current);
    *state = NULL;
    atomic_fetch_sub(&shared->exchanges, 1);
}
