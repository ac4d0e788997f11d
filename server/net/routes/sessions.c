/* Creating, forking, listing and deleting sessions. */
#include "net/http/document.h"
#include "net/http/session_json.h"
#include "net/routes/routes.h"
#include "net/routes/validation.h"

#include <inttypes.h>

static cJSON *describe(const http_request *request, session *subject) {
    session_status status = session_status_of(subject, NULL);
    return session_json(session_manifest(subject), &status, request->root);
}

/* Takes over `warnings`. */
static http_reply announce(const http_request *request, session *made, cJSON *warnings) {
    cJSON *out = describe(request, made);
    if (cJSON_GetArraySize(warnings) > 0)
        out = document_finish(out, document_add(out, "warnings", warnings));
    else
        cJSON_Delete(warnings);
    /* Relative to the request's own path, so that it holds under a proxy's prefix. It leads to the same place from
     * a root with no prefix, for a client that takes it for one of the links. */
    char location[48];
    (void)snprintf(location, sizeof location, "%s../v1/sessions/%s", request->subject ? "../../" : "",
                   session_manifest(made)->id);
    return http_with_header(http_json(201, out), "Location", location);
}

http_reply sessions_create(const http_request *request) {
    http_reply reply;
    cJSON *warnings = NULL;
    scene *parsed = validation_parse(request, &warnings, &reply);
    if (!parsed) return reply;
    session_options options = {.pace = query_is(request, "pace", SESSION_PACES[PACE_FAST]) ? PACE_FAST : PACE_REALTIME,
                               .recorded = query_value(request, "record") ? query_is(request, "record", "true")
                                                                          : scene_last_frame(parsed) >= 0,
                               .rolling = !query_value(request, "record") && scene_last_frame(parsed) < 0,
                               .paused = query_is(request, "paused", "true")};
    session *made = NULL;
    fault why;
    if (registry_create(request->sessions, parsed, &options, &made, &why) != DRENCH_OK) {
        cJSON_Delete(warnings);
        return why.status == DRENCH_INVALID ? validation_refuse(&why) : http_fault(&why);
    }
    /* A paused session has stored its frame 0 by the time that it is known to make no more. */
    if (session_status_of(made, NULL).state != SESSION_QUEUED)
        session_await_frame(made, options.paused ? 1 : 0, http_client(request));
    reply = announce(request, made, warnings);
    session_release(made);
    return reply;
}

http_reply sessions_fork(const http_request *request) {
    session *made = NULL;
    fault why;
    int64_t number = query_number(request, "frame", SESSION_NEWEST);
    if (registry_fork(request->sessions, request->subject, number, http_client(request), &made, &why) != DRENCH_OK)
        return control_refuse(&why);
    http_reply reply = announce(request, made, NULL);
    session_release(made);
    return reply;
}

http_reply sessions_list(const http_request *request) {
    int limit = (int)query_number(request, "limit", ROUTES_DEFAULT_PAGE);
    int64_t cursor = query_number(request, "cursor", INT64_MAX);
    session *page[ROUTES_MAX_PAGE];
    int count = registry_list(request->sessions, &cursor, page, limit);
    cJSON *items = cJSON_CreateArray();
    bool whole = true;
    for (int i = 0; i < count; i++) {
        whole = whole && document_add(items, NULL, describe(request, page[i]));
        session_release(page[i]);
    }
    return http_page(document_finish(items, whole), cursor >= 0, "v1/sessions?limit=%d&cursor=%" PRId64, limit, cursor);
}

http_reply sessions_get(const http_request *request) { return http_json(200, describe(request, request->subject)); }

http_reply sessions_delete(const http_request *request) {
    fault why;
    if (registry_delete(request->sessions, request->subject, &why) != DRENCH_OK) return http_fault(&why);
    return (http_reply){.status = 204};
}
