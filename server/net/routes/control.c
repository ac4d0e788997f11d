/* Pausing, resuming, stepping and editing a session. */
#include "session/control.h"

#include "net/http/document.h"
#include "net/http/session_json.h"
#include "net/routes/routes.h"
#include "net/routes/validation.h"

#include <string.h>

http_reply control_refuse(const fault *why) {
    if (why->status == DRENCH_INVALID) return http_problem(409, "%s", why->message);
    if (why->status == DRENCH_CANCELLED)
        return http_problem(503, "the session is being deleted, or the daemon is stopping");
    return http_fault(why);
}

static cJSON *describe(const http_request *request, const session_status *status) {
    return session_json(session_manifest(request->subject), status, request->root);
}

http_reply control_pause(const http_request *request) {
    session_status status;
    fault why;
    if (session_pause(request->subject, http_client(request), &status, &why) != DRENCH_OK) return control_refuse(&why);
    return http_json(200, describe(request, &status));
}

http_reply control_resume(const http_request *request) {
    session_status status;
    fault why;
    if (session_resume(request->subject, http_client(request), &status, &why) != DRENCH_OK) return control_refuse(&why);
    return http_json(200, describe(request, &status));
}

static session_edit edit_in_body(const http_request *request) {
    return (session_edit){
        .patch = request->body ? request->body : "", .size = request->body_size, .files = request->files};
}

static http_reply refuse_edit(const http_request *request, const session_edit *edit, const fault *why) {
    return edit->verdict != DRENCH_OK ? validation_refuse_report(request, edit->verdict, &edit->report)
                                      : control_refuse(why);
}

http_reply control_edit(const http_request *request) {
    session_edit edit = edit_in_body(request);
    char *scene_json = NULL;
    fault why;
    http_reply reply = session_apply_edit(request->subject, &edit, http_client(request), &scene_json, &why) == DRENCH_OK
                           ? warnings_in_header(http_json_text(200, scene_json), &edit.report)
                           : refuse_edit(request, &edit, &why);
    scene_report_clear(&edit.report);
    return reply;
}

/* Takes over `newest`. */
static http_reply answer_step(const http_request *request, const session_status *status, frame *newest,
                              const scene_report *report) {
    if (query_is(request, "return", "frame")) return results_send_frame(newest);
    cJSON *out = describe(request, status);
    bool whole = cJSON_AddRawToObject(out, "stats", frame_stats(newest)) &&
                 (report->warning_count == 0 || document_add(out, "warnings", validation_warnings_json(report)));
    frame_release(newest);
    return http_json(200, document_finish(out, whole));
}

/* `{}` is what many clients send for want of a body, and a step with it records no edit. */
static bool has_edit(const http_request *request) {
    int marks = 0;
    for (size_t i = 0; i < request->body_size; i++) {
        if (strchr(" \t\r\n", request->body[i]) && request->body[i]) continue;
        if (marks == 2 || request->body[i] != "{}"[marks++]) return true;
    }
    return marks == 1;
}

bool control_refuses_for_job(const http_request *request, http_reply *reply) {
    if (request->matched->handle != control_edit && (request->matched->handle != control_step || !has_edit(request)))
        return false;
    *reply = http_problem(409, "the session is a run of a job, and cannot be edited: fork it, and edit the fork");
    return true;
}

http_reply control_step(const http_request *request) {
    session_edit edit = edit_in_body(request);
    session_status status;
    frame *newest = NULL;
    fault why;
    drench_status outcome =
        session_step(request->subject, has_edit(request) ? &edit : NULL, query_number(request, "frames", 1),
                     http_client(request), &status, &newest, &why);
    http_reply reply = outcome == DRENCH_OK
                           ? warnings_in_header(answer_step(request, &status, newest, &edit.report), &edit.report)
                           : refuse_edit(request, &edit, &why);
    scene_report_clear(&edit.report);
    return reply;
}
