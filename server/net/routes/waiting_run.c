/* Answering, on a session's routes, for a run of a job that is not a session yet. */
#include "net/http/session_json.h"
#include "net/routes/routes.h"

#include <string.h>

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
        status = job_queue_preview_scene(request->jobs, request->id, query_is(request, "form", "written"), &text, why);
        if (status == DRENCH_OK) *reply = http_json_text(200, text);
    } else if (handle == results_stats && query_is(request, "format", "csv")) {
        *reply = (http_reply){.status = 200, .content_type = HTTP_CSV, .body = ""};
    } else if (handle == results_stats) {
        *reply = http_json(200, cJSON_CreateArray());
    } else if (handle == results_edits) {
        *reply = http_list(cJSON_CreateArray());
    } else if (handle == builtin_embed_page) {
        *reply = handle(request);
    } else {
        bool wants_frame = handle == results_frame || handle == results_newest_frame;
        *reply = http_problem(wants_frame ? 404 : 409, "the run has not started, so it has no frames yet");
    }
    return status;
}

bool waiting_run_answers(const http_request *request, http_reply *reply) {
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
