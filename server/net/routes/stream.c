/* Opening a stream: every refusal is made here, in HTTP, before the socket goes to the hub. */
#include "net/routes/routes.h"
#include "net/stream/hub.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* Sixteen bytes in base64 (RFC 6455, section 4.1). */
static bool is_websocket_key(const char *key) {
    static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    return key && strspn(key, BASE64) == 22 && strcmp(key + 22, "==") == 0;
}

static bool session_allows(session *subject, const viewer_options *options, http_reply *refusal) {
    const manifest *about = session_manifest(subject);
    session_status status = session_status_of(subject, NULL);
    bool over = session_is_over(status.state);
    int64_t last = over ? status.frames - 1 : about->last_frame;
    if (last >= 0 && options->from > last)
        *refusal = http_problem(404, "there is no frame %" PRId64 ": the last is %" PRId64, options->from, last);
    else if (!about->recorded && options->every_frame)
        *refusal = http_problem(409, "delivery=all needs a recorded session; create one with record=true");
    else if (!about->recorded && options->from != SESSION_NEWEST && options->from < status.frames - 1)
        *refusal = http_problem(409, "the session is not recorded, so frame %" PRId64 " is gone", options->from);
    else
        return true;
    return false;
}

static bool is_handshake(const http_request *request, http_reply *refusal) {
    if (strcmp(request->method, "GET") != 0 || !http_lists(request->upgrade, "websocket"))
        *refusal = http_with_header(http_problem(426, "this is a WebSocket: connect to it with ws://"), "Upgrade",
                                    "websocket");
    else if (!http_lists(request->websocket_version, "13"))
        *refusal =
            http_with_header(http_problem(400, "Sec-WebSocket-Version must be 13"), "Sec-WebSocket-Version", "13");
    else if (!is_websocket_key(request->websocket_key))
        *refusal = http_problem(400, "Sec-WebSocket-Key must be 16 bytes in base64");
    else
        return true;
    return false;
}

http_reply stream_open(const http_request *request) {
    int64_t most = query_number(request, "max_particles", 0);
    viewer_options options = {.from = query_number(request, "from", SESSION_NEWEST),
                              .every_frame = query_is(request, "delivery", "all"),
                              .root = request->root,
                              .compact = query_is(request, "encoding", "compact"),
                              .max_particles = most < INT_MAX ? (int)most : 0};
    http_reply refusal;
    fault why;
    viewer *made = NULL;
    if (!session_allows(request->subject, &options, &refusal)) return refusal;
    if (hub_check_room(request->streams, &why) != DRENCH_OK ||
        viewer_create(request->subject, &options, &made, &why) != DRENCH_OK)
        return http_fault(&why);
    /* This comes last, so that a plain GET tells a browser's script why its handshake was refused. */
    if (!is_handshake(request, &refusal)) {
        viewer_destroy(made);
        return refusal;
    }
    hub_handshake handshake = {request->socket, request->websocket_key,
                               http_lists(request->websocket_protocol, HUB_PROTOCOL)};
    if (hub_attach(request->streams, made, &handshake, &why) != DRENCH_OK) return http_fault(&why);
    return (http_reply){.status = 101};
}
