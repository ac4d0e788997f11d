/* Creating, listing and deleting jobs, and answering for runs that are not sessions yet. */
#include "net/document.h"
#include "net/routes.h"
#include "net/session_json.h"
#include "net/validation.h"
#include "session/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
    cJSON *out = cJSON_CreateObject();
    cJSON *items = cJSON_AddArrayToObject(out, "items");
    bool whole = items != NULL;
    for (int i = 0; i < count; i++) {
        whole = whole && document_add(items, NULL, describe(request, page[i], query_is(request, "sessions", "true")));
        queued_job_release(page[i]);
    }
    if (cursor < 0)
        whole = whole && cJSON_AddNullToObject(out, "next");
    else
        whole = whole && document_add_text(out, "next", "v1/jobs?limit=%d&cursor=%" PRId64 "%s", limit, cursor,
                                           query_is(request, "sessions", "true") ? "&sessions=true" : "");
    return http_json(200, document_finish(out, whole));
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

static http_reply send_table(const http_request *request, queued_job *entry) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return http_problem(503, "out of memory for the table");
    fault why;
    drench_status status = job_queue_write_table(request->jobs, entry, out, &why);
    bool spoilt = ferror(out);
    if (fclose(out) != 0 || spoilt) status = fault_no_memory(&why, "the table");
    if (status == DRENCH_OK) return http_text(200, "text/csv; charset=utf-8", text, size);
    free(text);
    return http_fault(&why);
}

http_reply job_routes_get(const http_request *request) { return with_job(request, send_job); }

http_reply job_routes_delete(const http_request *request) { return with_job(request, delete_job); }

http_reply job_routes_table(const http_request *request) { return with_job(request, send_table); }

/* What a run that has not begun has to show. */
static drench_status show_waiting(const http_request *request, http_reply *reply, fault *why) {
    http_reply (*handle)(const http_request *) = request->matched->handle;
    drench_status status = DRENCH_OK;
    if (handle == sessions_get) {
        manifest about;
        session_status state;
        status = job_queue_preview(request->jobs, request->id, &about, &state, why);
        if (status == DRENCH_OK) *reply = http_json(200, session_json(&about, &state, request->root));
        manifest_clear(&about);
    } else if (handle == results_scene) {
        char *text = NULL;
        status = job_queue_preview_scene(request->jobs, request->id, &text, why);
        if (status == DRENCH_OK) *reply = http_json_text(200, text);
    } else if (handle == results_stats && query_is(request, "format", "csv")) {
        *reply = (http_reply){.status = 200, .content_type = "text/csv; charset=utf-8", .body = ""};
    } else if (handle == results_stats || handle == control_edits) {
        *reply = http_json_text(200, strdup(handle == results_stats ? "[]" : "{\"items\": [], \"next\": null}"));
    } else if (handle == builtin_embed_page) {
        *reply = handle(request);
    } else {
        bool wants_frame = handle == results_frame || handle == results_newest_frame;
        *reply = http_problem(wants_frame ? 404 : 409, "the run has not started, so it has no frames yet");
    }
    return status;
}

bool job_routes_stand_in(const http_request *request, http_reply *reply) {
    if (!job_queue_awaits(request->jobs, request->id)) return false;
    if (control_refuses_for_job(request, reply)) return true;
    bool only_looks =
        strcmp(request->matched->method, "GET") == 0 && !(request->matched->handle == stream_open && request->upgrade);
    fault why;
    drench_status status =
        only_looks ? show_waiting(request, reply, &why) : job_queue_hasten(request->jobs, request->id, &why);
    if (status == DRENCH_OK && only_looks) return true;
    if (status == DRENCH_OK || status == DRENCH_NOT_FOUND) return false;
    *reply = status == DRENCH_FAILED ? http_problem(409, "the run could not start: %s", why.message) : http_fault(&why);
    return true;
}
