/* Creating, listing and deleting jobs. */
#include "net/http/document.h"
#include "net/routes/routes.h"
#include "net/routes/validation.h"
#include "session/host/log.h"

#include <inttypes.h>

static cJSON *counts_json(const job_status *status) {
    cJSON *out = cJSON_CreateObject();
    bool whole = true;
    for (int state = 0; whole && state <= SESSION_DELETED; state++)
        whole = document_add_number(out, SESSION_STATES[state], status->counts[state]);
    return document_finish(out, whole);
}

static cJSON *sessions_json(const queued_job *entry) {
    cJSON *out = cJSON_CreateArray();
    bool whole = true;
    for (int run = 0; whole && run < queued_job_manifest(entry)->runs; run++) {
        char id[SESSION_ID_SIZE];
        queued_job_session_id(entry, run, id);
        whole = document_add(out, NULL, cJSON_CreateString(id));
    }
    return document_finish(out, whole);
}

static cJSON *links_json(const char *id) {
    cJSON *out = cJSON_CreateObject();
    return document_finish(out, document_add_text(out, "self", "v1/jobs/%s", id) &&
                                    document_add_text(out, "table", "v1/jobs/%s/table", id));
}

static cJSON *describe(const http_request *request, queued_job *entry, bool with_sessions) {
    const job_manifest *about = queued_job_manifest(entry);
    job_status status = job_queue_status_of(request->jobs, entry);
    char created[LOG_TIME_SIZE];
    log_format_time((time_t)(about->created_ms / 1000), created);
    cJSON *out = cJSON_CreateObject();
    return document_finish(
        out, cJSON_AddStringToObject(out, "id", about->id) && document_add_text(out, "name", "%s", about->name) &&
                 cJSON_AddStringToObject(out, "state", SESSION_STATES[status.state]) &&
                 (!*status.hindrance || document_add_text(out, "waiting_for", "%s", status.hindrance)) &&
                 cJSON_AddStringToObject(out, "created", created) && document_add_number(out, "runs", about->runs) &&
                 document_add(out, "counts", counts_json(&status)) &&
                 document_add_number(out, "frames", (double)status.frames) &&
                 document_add_number(out, "total_frames", (double)about->frames) &&
                 document_add(out, "links", links_json(about->id)) &&
                 (!with_sessions || document_add(out, "sessions", sessions_json(entry))));
}

static http_reply announce(const http_request *request, queued_job *entry, const job_order *order) {
    cJSON *out = describe(request, entry, true);
    if (order->report.warning_count > 0)
        out = document_finish(out, document_add(out, "warnings", validation_warnings_json(&order->report)));
    char location[32];
    snprintf(location, sizeof location, "../v1/jobs/%s", queued_job_manifest(entry)->id);
    return http_with_header(http_json(order->was_reused ? 200 : 201, out), "Location", location);
}

http_reply job_routes_create(const http_request *request) {
    job *batch = NULL;
    queued_job *entry = NULL;
    job_order order = {.files = request->files, .may_reuse = query_is(request, "reuse", "true")};
    fault why = {0};
    drench_status status = job_parse(request->body, request->body_size, NULL, 0, &batch, &order.report);
    order.batch = batch;
    if (batch) status = job_queue_add(request->jobs, &order, &entry, &why);
    bool is_refused = !batch || status == DRENCH_INVALID || status == DRENCH_CANCELLED;
    http_reply reply = entry        ? announce(request, entry, &order)
                       : is_refused ? validation_refuse_report(request, status, &order.report)
                                    : http_fault(&why);
    queued_job_release(entry);
    scene_report_clear(&order.report);
    job_destroy(batch);
    return reply;
}

http_reply job_routes_list(const http_request *request) {
    int limit = (int)query_number(request, "limit", ROUTES_DEFAULT_PAGE);
    int64_t cursor = query_number(request, "cursor", INT64_MAX);
    queued_job *page[ROUTES_MAX_PAGE];
    int count = job_queue_list(request->jobs, &cursor, page, limit);
    bool with_sessions = query_is(request, "sessions", "true");
    cJSON *items = cJSON_CreateArray();
    bool whole = true;
    for (int i = 0; i < count; i++) {
        whole = whole && document_add(items, NULL, describe(request, page[i], with_sessions));
        queued_job_release(page[i]);
    }
    return http_page(document_finish(items, whole), cursor >= 0, "v1/jobs?limit=%d&cursor=%" PRId64 "%s", limit, cursor,
                     with_sessions ? "&sessions=true" : "");
}

static http_reply with_job(const http_request *request, http_reply (*answer)(const http_request *, queued_job *)) {
    queued_job *entry = job_queue_find(request->jobs, request->name);
    if (!entry) return http_problem(404, "there is no job \"%s\"", request->name);
    http_reply reply = answer(request, entry);
    queued_job_release(entry);
    return reply;
}

static http_reply send_job(const http_request *request, queued_job *entry) {
    return http_json(200, describe(request, entry, !query_is(request, "sessions", "false")));
}

static http_reply delete_job(const http_request *request, queued_job *entry) {
    fault why;
    return job_queue_delete(request->jobs, entry, &why) == DRENCH_OK ? (http_reply){.status = 204} : http_fault(&why);
}

typedef struct {
    job_queue *jobs;
    queued_job *entry;
} table_source;

static drench_status print_table(const void *context, FILE *out, fault *why) {
    const table_source *source = context;
    return job_queue_write_table(source->jobs, source->entry, out, why);
}

static http_reply send_table(const http_request *request, queued_job *entry) {
    return http_print(HTTP_CSV, "the table", print_table, &(table_source){request->jobs, entry});
}

http_reply job_routes_get(const http_request *request) { return with_job(request, send_job); }

http_reply job_routes_delete(const http_request *request) { return with_job(request, delete_job); }

http_reply job_routes_table(const http_request *request) { return with_job(request, send_table); }
