/* Pausing, resuming, stepping and editing a session, and listing its edits. */
#include "session/control.h"

#include "net/document.h"
#include "net/routes.h"
#include "net/session_json.h"
#include "net/validation.h"
#include "scene/json_lint.h"

#include <inttypes.h>
#include <stdlib.h>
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
    if (session_pause(request->subject, &status, &why) != DRENCH_OK) return control_refuse(&why);
    return http_json(200, describe(request, &status));
}

http_reply control_resume(const http_request *request) {
    session_status status;
    fault why;
    if (session_resume(request->subject, &status, &why) != DRENCH_OK) return control_refuse(&why);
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
    http_reply reply = session_apply_edit(request->subject, &edit, &scene_json, &why) == DRENCH_OK
                           ? http_json_text(200, scene_json)
                           : refuse_edit(request, &edit, &why);
    scene_report_clear(&edit.report);
    return reply;
}

/* Takes over `newest`. */
static http_reply answer_step(const http_request *request, const session_status *status, frame *newest) {
    if (query_is(request, "return", "frame")) return results_send_frame(newest);
    cJSON *out = describe(request, status);
    bool whole = cJSON_AddRawToObject(out, "stats", frame_stats(newest));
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
    http_reply reply = outcome == DRENCH_OK ? answer_step(request, &status, newest) : refuse_edit(request, &edit, &why);
    scene_report_clear(&edit.report);
    return reply;
}

/* ---- The list of edits ---- */

/* A page also ends once its patches come to this much. */
enum { PAGE_BYTES = 4 << 20 };

/* A damaged patch must not spoil the answer's own JSON. */
static drench_status add_edit(cJSON *items, recording *file, int64_t number, size_t *bytes, fault *why) {
    recording_edit edit;
    drench_status status = recording_read_edit(file, number, &edit, why);
    if (status == DRENCH_OK && json_lint(edit.patch, strlen(edit.patch)).status != DRENCH_OK)
        status = fault_set(why, DRENCH_INVALID, "the recorded edit %" PRId64 " is damaged", number);
    if (status == DRENCH_OK) {
        cJSON *item = cJSON_CreateObject();
        *bytes += strlen(edit.patch);
        if (!document_add(items, NULL, item) || !document_add_number(item, "frame", (double)edit.frame) ||
            !cJSON_AddRawToObject(item, "patch", edit.patch))
            status = fault_no_memory(why, "the edits");
    }
    free(edit.patch);
    return status;
}

http_reply control_edits(const http_request *request) {
    const manifest *about = session_manifest(request->subject);
    if (!about->recorded)
        return http_problem(409, "the session is not recorded, so it keeps no edits; its scene shows their result");
    recording *file = NULL;
    fault why;
    drench_status status = session_open_recording(request->subject, &file, &why);
    if (status != DRENCH_OK) return http_fault(&why);
    int64_t limit = query_number(request, "limit", ROUTES_MAX_PAGE), listed = query_number(request, "cursor", 0);
    int64_t edits = recording_progress_of(file).edits, end = listed + limit < edits ? listed + limit : edits;
    cJSON *out = cJSON_CreateObject();
    cJSON *items = cJSON_AddArrayToObject(out, "items");
    for (size_t bytes = 0; status == DRENCH_OK && listed < end && bytes < PAGE_BYTES;)
        status = add_edit(items, file, ++listed, &bytes, &why);
    session_close_recording(request->subject);
    if (status != DRENCH_OK) {
        cJSON_Delete(out);
        return http_fault(&why);
    }
    bool whole = listed < edits
                     ? document_add_text(out, "next", "v1/sessions/%s/edits?limit=%" PRId64 "&cursor=%" PRId64,
                                         about->id, limit, listed)
                     : cJSON_AddNullToObject(out, "next") != NULL;
    return http_json(200, document_finish(out, whole && items));
}
