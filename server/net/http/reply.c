#include "net/http/reply.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 64 << 10 };

#define OWN_FILES_ONLY                                                                                          \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; " \
    "base-uri 'none'; form-action 'none'"

/* What a page from an allowed origin may read, and may send. */
static const char EXPOSED_HEADERS[] = "Location, Retry-After, Content-Disposition, ETag, Drench-Warnings";
static const char ALLOWED_HEADERS[] = "Authorization, Content-Type, If-Match, If-None-Match, If-Unmodified-Since";

/* A body that is made as it is sent. */
typedef struct {
    http_reply reply;
    struct MHD_Connection *connection;
    connection_slot *slot;
} flow;

/* The time that the body takes to make is not the client's silence. Setting a timeout after none starts it afresh. */
static ssize_t read_flow(void *context, uint64_t position, char *buffer, size_t room) {
    (void)position;
    const flow *self = context;
    unsigned timeout =
        MHD_get_connection_info(self->connection, MHD_CONNECTION_INFO_CONNECTION_TIMEOUT)->connection_timeout;
    MHD_set_connection_option(self->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    connection_stop_clock(self->slot);
    ssize_t size = self->reply.read(self->reply.owner, buffer, room);
    connection_credit(self->slot, size > 0 ? (size_t)size : 0);
    MHD_set_connection_option(self->connection, MHD_CONNECTION_OPTION_TIMEOUT, timeout);
    if (size >= 0) return size;
    return size == HTTP_READ_END ? MHD_CONTENT_READER_END_OF_STREAM : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void free_flow(void *context) {
    flow *self = context;
    http_reply_discard(&self->reply);
    free(self);
}

static struct MHD_Response *create_response(struct MHD_Connection *connection, connection_slot *slot,
                                            const http_reply *reply) {
    if (!reply->read)
        return MHD_create_response_from_buffer_with_free_callback_cls(reply->size, (void *)reply->body, reply->release,
                                                                      reply->owner);
    flow *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (flow){*reply, connection, slot};
    uint64_t size = reply->size == HTTP_SIZE_UNKNOWN ? MHD_SIZE_UNKNOWN : reply->size;
    struct MHD_Response *response = MHD_create_response_from_callback(size, BLOCK_BYTES, read_flow, self, free_flow);
    if (!response) free(self);
    return response;
}

static bool add_headers(struct MHD_Response *response, const http_request *request, const http_reply *reply) {
    bool shares = request->is_cross_origin, is_preflight = shares && request->preflight_method;
    const char *const headers[][2] = {
        {"Content-Type", reply->content_type},
        {reply->header_name, reply->header_name ? reply->header_value : NULL},
        {"Retry-After", reply->status == 503 || reply->status == 429 ? "5" : NULL},
        {"Content-Security-Policy", reply->may_be_framed ? OWN_FILES_ONLY : OWN_FILES_ONLY "; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", reply->may_be_framed ? "cross-origin" : "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Cache-Control", "no-store"},
        {"Access-Control-Allow-Origin", shares && *request->origin ? request->origin : NULL},
        {"Access-Control-Expose-Headers", shares ? EXPOSED_HEADERS : NULL},
        {"Access-Control-Allow-Methods", is_preflight ? "GET, POST, PUT, PATCH, DELETE" : NULL},
        {"Access-Control-Allow-Headers", is_preflight ? ALLOWED_HEADERS : NULL},
        {"Access-Control-Max-Age", is_preflight ? "600" : NULL},
    };
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        if (headers[i][1] && !MHD_add_response_header(response, headers[i][0], headers[i][1])) return false;
    return true;
}

enum MHD_Result reply_send(struct MHD_Connection *connection, connection_slot *slot, const http_request *request,
                           http_reply *reply) {
    connection_restart_clock(slot);
    if (!reply->read) connection_credit(slot, reply->size);
    struct MHD_Response *response = create_response(connection, slot, reply);
    if (!response) {
        http_reply_discard(reply);
        return MHD_NO;
    }
    reply->release = NULL;
    enum MHD_Result queued =
        add_headers(response, request, reply) ? MHD_queue_response(connection, reply->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return queued;
}
