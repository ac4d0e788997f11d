#include "net/exchange.h"

#include "base/clock.h"
#include "net/http/reply.h"
#include "net/router.h"
#include "net/routes/traffic.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    struct MHD_Connection *connection;
    connection_slot *slot;
    http_request request;
    http_reply refusal; /* its status is 0 unless the request has been refused */
    char *body;
    size_t capacity;                /* counted in the host's bodies_bytes */
    size_t received;                /* kept or not */
    char *if_match, *if_none_match; /* the request borrows them */
} exchange;

/* ---- The reply ---- */

static enum MHD_Result refuse(const exchange_host *host, exchange *current) {
    traffic_count(host->tally, current->request.matched, current->refusal.status, 0);
    return reply_send(current->connection, current->slot, &current->request, &current->refusal);
}

static void drop_body(exchange_host *host, exchange *current) {
    atomic_fetch_sub(&host->bodies_bytes, current->capacity);
    free(current->body);
    current->body = NULL;
    current->capacity = 0;
    asset_draft_destroy(current->request.upload);
    current->request.upload = NULL;
}

static enum MHD_Result answer(exchange_host *host, exchange *current) {
    if (current->refusal.status) return refuse(host, current);
    current->request.body = current->body ? current->body : "";
    current->request.body_size = current->body ? current->received : 0;
    connection_stop_clock(current->slot);
    double began = clock_seconds();
    http_reply reply = router_answer(&current->request);
    drop_body(host, current); /* now, since a client that has the reply may send its next body at once */
    traffic_count(host->tally, current->request.matched, reply.status, clock_seconds() - began);
    if (reply.status != 101) return reply_send(current->connection, current->slot, &current->request, &reply);
    /* The hub has a copy of the socket. The library is about to shut down and close ours, so give it a stand-in. */
    dup3(host->null_device, current->request.socket, O_CLOEXEC);
    return MHD_NO;
}

/* ---- The body ---- */

static bool takes_asset(const exchange *current) {
    return current->request.matched && current->request.matched->takes_asset;
}

static size_t most_to_keep(const exchange_host *host, const exchange *current) {
    return takes_asset(current) ? host->limits.max_asset_bytes : host->limits.max_body_bytes;
}

static http_reply refuse_size(const exchange_host *host, const exchange *current) {
    return http_problem(413, "the body is over the limit of %zu bytes (%s)", most_to_keep(host, current),
                        takes_asset(current) ? "--max-asset" : "--max-body");
}

/* The library cannot answer in the middle of a body, and many clients do not listen until they have sent it all. So a
 * refused body is read and dropped, up to this size. */
static size_t most_to_drop(const exchange_host *host, const exchange *current) {
    return most_to_keep(host, current) + 3 * (size_t)SCENE_MAX_BYTES;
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

/* `piece` ends what has been received. */
static void keep(exchange_host *host, exchange *current, const char *piece, size_t size) {
    fault why;
    if (current->received > most_to_keep(host, current)) {
        current->refusal = refuse_size(host, current);
    } else if (takes_asset(current)) {
        if (asset_draft_append(current->request.upload, piece, size, &why) != DRENCH_OK)
            current->refusal = http_fault(&why);
    } else if (grow_body(host, current, current->received)) {
        memcpy(current->body + current->received - size, piece, size);
    } else {
        current->refusal = http_problem(503, "the limit of %zu bytes for all the bodies being received is reached",
                                        host->limits.max_bodies_bytes);
    }
}

static enum MHD_Result receive(exchange_host *host, exchange *current, const char *piece, size_t size) {
    current->received += size;
    connection_stop_clock(current->slot);
    if (!current->refusal.status && current->request.matched->takes_body) keep(host, current, piece, size);
    if (current->refusal.status) drop_body(host, current);
    connection_credit(current->slot, current->refusal.status ? 0 : size);
    return current->received > most_to_drop(host, current) ? MHD_NO : MHD_YES;
}

/* ---- The head ---- */

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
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

/* A list may come in several lines, which mean the same as one with commas between them (RFC 9110, section 5.3). */
typedef struct {
    const char *name;
    char *joined;
    bool is_whole;
} header_list;

static enum MHD_Result join_line(void *context, enum MHD_ValueKind kind, const char *name, const char *value) {
    (void)kind;
    header_list *list = context;
    if (strcasecmp(name, list->name) != 0) return MHD_YES;
    char *before = list->joined;
    list->is_whole = asprintf(&list->joined, "%s%s%s", before ? before : "", before ? "," : "", value) >= 0;
    free(before);
    if (!list->is_whole) list->joined = NULL;
    return list->is_whole ? MHD_YES : MHD_NO;
}

/* The caller frees *out, which is NULL if there is no such header. False if memory ran out. */
static bool read_list(struct MHD_Connection *connection, const char *name, char **out) {
    header_list list = {name, .is_whole = true};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, join_line, &list);
    *out = list.joined;
    return list.is_whole;
}

static bool read_conditions(exchange *current) {
    bool is_whole = read_list(current->connection, "If-Match", &current->if_match) &&
                    read_list(current->connection, "If-None-Match", &current->if_none_match);
    current->request.if_match = current->if_match;
    current->request.if_none_match = current->if_none_match;
    current->request.if_unmodified_since = header(current->connection, "If-Unmodified-Since");
    return is_whole;
}

static void read_head(const exchange_host *host, struct MHD_Connection *connection, http_request *request) {
    request->sessions = host->sessions;
    request->jobs = host->jobs;
    request->store = host->store;
    request->files = &host->files;
    request->streams = host->streams;
    request->tally = host->tally;
    request->clients = host->clients;
    request->socket = socket_of(connection);
    request->host = header(connection, "Host");
    if (!request->host) request->host = host->address;
    request->origin = header(connection, "Origin");
    request->authorization = header(connection, "Authorization");
    if (strcmp(request->method, "OPTIONS") == 0)
        request->preflight_method = header(connection, "Access-Control-Request-Method");
    request->is_forwarded = header(connection, "Forwarded") || header(connection, "X-Forwarded-For");
    request->accept = header(connection, "Accept");
    request->upgrade = header(connection, "Upgrade");
    request->websocket_key = header(connection, "Sec-WebSocket-Key");
    request->websocket_version = header(connection, "Sec-WebSocket-Version");
    request->websocket_protocol = header(connection, "Sec-WebSocket-Protocol");
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, note_parameter, request);
}

static bool is_coded(const char *codings, const char *plain) {
    for (size_t length; codings && (length = http_next_word(&codings)) > 0; codings += length)
        if (length != strlen(plain) || strncasecmp(codings, plain, length) != 0) return true;
    return false;
}

/* A body is taken for the file or the document itself. False, with the refusal, if the head says that it is only a part
 * of one, or that it is compressed or wrapped in a form (RFC 9110, sections 14.5 and 15.5.16; RFC 9112, section 6.1).
 */
static bool body_is_plain(struct MHD_Connection *connection, http_reply *refusal) {
    static const char FORM[] = "multipart/";
    const char *type = header(connection, "Content-Type"), *coding = header(connection, "Content-Encoding");
    if (header(connection, "Content-Range"))
        *refusal = http_problem(400, "an upload cannot be resumed or sent in parts: send the whole file, with no "
                                     "Content-Range (for curl, no -C)");
    else if (is_coded(coding, "identity"))
        *refusal = http_with_header(
            http_problem(415, "the body has the Content-Encoding \"%.40s\": send it uncompressed", coding),
            "Accept-Encoding", "identity");
    else if (type && strncasecmp(type, FORM, strlen(FORM)) == 0)
        *refusal = http_problem(415, "the body is a multipart form: send the file itself (for curl, -T or "
                                     "--data-binary in place of -F)");
    else if (is_coded(header(connection, "Transfer-Encoding"), "chunked"))
        *refusal = http_problem(501, "the only Transfer-Encoding is chunked: send the body uncompressed");
    else
        return true;
    return false;
}

static void admit(const exchange_host *host, exchange *current, size_t declared_size) {
    http_request *request = &current->request;
    if (!router_accepts(host->limits.access, request, &current->refusal)) return;
    if (request->matched->takes_body && !body_is_plain(current->connection, &current->refusal)) return;
    if (declared_size > most_to_keep(host, current))
        current->refusal = refuse_size(host, current);
    else if (takes_asset(current))
        asset_routes_begin_upload(request, declared_size, &current->refusal);
}

/* A reply that is queued this early closes the connection. */
static enum MHD_Result begin(exchange_host *host, exchange *current) {
    read_head(host, current->connection, &current->request);
    if (!read_conditions(current)) return MHD_NO;
    if (connection_is_surplus(current->slot)) {
        current->refusal = http_problem(503, "the limit of %d connections (--max-connections) is reached",
                                        host->limits.max_connections);
        return refuse(host, current);
    }
    connection_restart_clock(current->slot);
    const char *length = header(current->connection, "Content-Length");
    size_t declared = length ? strtoull(length, NULL, 10) : 0;
    admit(host, current, declared);
    bool has_no_end = is_coded(header(current->connection, "Transfer-Encoding"), "chunked");
    bool refuses_now = header(current->connection, "Expect") || has_no_end || declared > most_to_drop(host, current);
    return current->refusal.status && refuses_now ? refuse(host, current) : MHD_YES;
}

/* ---- The library's callbacks ---- */

/* The library tells of a close before it closes the socket. */
void exchange_count_connection(void *host, struct MHD_Connection *connection, void **state,
                               enum MHD_ConnectionNotificationCode what) {
    const exchange_host *shared = host;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED)
        connection_close(*state);
    else
        *state = connection_open(shared->clients, socket_of(connection));
}

/* Called once for the head, once for each piece of the body, and once more. */
enum MHD_Result exchange_advance(void *host, struct MHD_Connection *connection, const char *path, const char *method,
                                 const char *version, const char *upload, size_t *upload_size, void **state) {
    (void)version;
    exchange_host *shared = host;
    exchange *current = *state;
    if (!current) {
        connection_slot *slot = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
        current = *state = slot ? malloc(sizeof *current) : NULL;
        if (!current) return MHD_NO;
        atomic_fetch_add(&shared->exchanges, 1);
        *current = (exchange){connection, slot, .request = {.method = method, .path = path}};
        return begin(shared, current);
    }
    size_t size = *upload_size;
    *upload_size = 0;
    return size ? receive(shared, current, upload, size) : answer(shared, current);
}

void exchange_end(void *host, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode how) {
    (void)connection;
    exchange_host *shared = host;
    exchange *current = *state;
    if (!current) return;
    if (how == MHD_REQUEST_TERMINATED_COMPLETED_OK) connection_restart_clock(current->slot);
    http_reply_discard(&current->refusal);
    drop_body(shared, current);
    free(current->if_match);
    free(current->if_none_match);
    free(current);
    *state = NULL;
    atomic_fetch_sub(&shared->exchanges, 1);
}
