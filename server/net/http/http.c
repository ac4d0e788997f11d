#include "net/http/http.h"

#include "net/http/document.h"
#include "record/disk/system_fault.h"
#include "session/host/log.h"

#include <microhttpd.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char PROBLEM_TYPE[] = "application/problem+json";

static bool has_hung_up(const void *socket) {
    return poll(&(struct pollfd){.fd = *(const int *)socket, .events = POLLRDHUP}, 1, 0) > 0;
}

session_client http_client(const http_request *request) { return (session_client){has_hung_up, &request->socket}; }

static http_reply out_of_memory(void) {
    static const char PROBLEM[] =
        "{\"title\": \"Service Unavailable\", \"status\": 503, \"detail\": \"out of memory\"}\n";
    return (http_reply){.status = 503, .content_type = PROBLEM_TYPE, .body = PROBLEM, .size = sizeof PROBLEM - 1};
}

/* Takes over `text`, which is from malloc. */
static http_reply text_reply(unsigned status, const char *content_type, char *text, size_t size) {
    http_reply reply = {.status = status, .content_type = content_type, .body = text, .size = size, .release = free};
    reply.owner = text;
    return reply;
}

http_reply http_json_text(unsigned status, char *text) {
    if (!text) return out_of_memory();
    size_t length = strlen(text);
    text[length] = '\n';
    return text_reply(status, "application/json", text, length + 1);
}

http_reply http_json(unsigned status, cJSON *value) {
    char *text = cJSON_Print(value);
    cJSON_Delete(value);
    return http_json_text(status, text);
}

static http_reply page_reply(cJSON *items, const char *next) {
    cJSON *page = cJSON_CreateObject();
    bool whole = document_add(page, "items", items) &&
                 document_add(page, "next", next ? cJSON_CreateString(next) : cJSON_CreateNull());
    return http_json(200, document_finish(page, whole));
}

http_reply http_list(cJSON *items) { return page_reply(items, NULL); }

http_reply http_page(cJSON *items, bool has_more, const char *format, ...) {
    char next[HTTP_URL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    return page_reply(items, has_more ? next : NULL);
}

http_reply http_print(const char *content_type, const char *what, http_printer *print, const void *context) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return http_problem(503, "out of memory for %s", what);
    fault why;
    drench_status status = print(context, out, &why);
    bool spoilt = ferror(out);
    if (fclose(out) != 0 || spoilt) status = fault_no_memory(&why, what);
    if (status == DRENCH_OK) return text_reply(200, content_type, text, size);
    free(text);
    return http_fault(&why);
}

cJSON *http_problem_json(unsigned status, const char *detail) {
    cJSON *problem = cJSON_CreateObject();
    return document_finish(problem, cJSON_AddStringToObject(problem, "title", MHD_get_reason_phrase_for(status)) &&
                                        document_add_number(problem, "status", status) &&
                                        document_add_text(problem, "detail", "%s", detail));
}

http_reply http_problem_reply(unsigned status, cJSON *problem) {
    http_reply reply = http_json(status, problem);
    reply.content_type = PROBLEM_TYPE;
    return reply;
}

http_reply http_problem(unsigned status, const char *format, ...) {
    char detail[FAULT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return http_problem_reply(status, http_problem_json(status, detail));
}

http_reply http_stopping(void) {
    cJSON *problem = http_problem_json(503, "the daemon is stopping");
    return http_problem_reply(
        503, document_finish(problem, cJSON_AddStringToObject(problem, "type", HTTP_TYPE_STOPPING) != NULL));
}

http_reply http_fault(const fault *why) {
    unsigned status = system_fault_is_full_disk(why)    ? 507
                      : why->status == DRENCH_NOT_FOUND ? 404
                      : why->status == DRENCH_NO_MEMORY ? 503
                                                        : 500;
    if (status == 500 || status == 507) log_event("error", NULL, "%s", why->message);
    return http_problem(status, "%s", why->message);
}

http_reply http_with_header(http_reply reply, const char *name, const char *value) {
    reply.header_name = name;
    (void)snprintf(reply.header_value, sizeof reply.header_value, "%s", value);
    return reply;
}

void http_reply_discard(http_reply *reply) {
    if (reply->release) reply->release(reply->owner);
    *reply = (http_reply){0};
}

size_t http_next_word(const char **list) {
    static const char SEPARATORS[] = ", \t\r\n";
    *list += strspn(*list, SEPARATORS);
    return strcspn(*list, SEPARATORS);
}

bool http_lists(const char *list, const char *word) {
    for (size_t length; list && (length = http_next_word(&list)) > 0; list += length)
        if (length == strlen(word) && strncasecmp(list, word, length) == 0) return true;
    return false;
}
