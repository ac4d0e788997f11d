/* Fetching a session's frames, scene, stats and edits. */
#include "net/http/document.h"
#include "net/routes/routes.h"
#include "net/stream/encoding.h"
#include "scene/json/lint.h"
#include "session/results/stats_stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void release_frame(void *sent) { frame_release(sent); }

http_reply results_send_frame(frame *found) {
    return (http_reply){.status = 200,
                        .content_type = "application/octet-stream",
                        .body = frame_bytes(found),
                        .size = frame_size(found),
                        .release = release_frame,
                        .owner = found};
}

/* Releases `full`. */
static http_reply send_encoded(const http_request *request, frame *full) {
    frame *encoded = NULL;
    fault why;
    frame_form form = {.compact = query_is(request, "encoding", "compact")};
    drench_status status = encoding_make(full, form, &encoded, &why);
    frame_release(full);
    return status == DRENCH_OK ? results_send_frame(encoded) : http_fault(&why);
}

static http_reply send_frame(const http_request *request, int64_t number) {
    session *subject = request->subject;
    frame *found = NULL;
    fault why;
    if (session_read_frame(subject, number, &found, &why) == DRENCH_OK) return send_encoded(request, found);
    if (!session_manifest(subject)->recorded && number >= 0 && number < session_status_of(subject, NULL).frames - 1)
        return http_problem(409, "the session is not recorded, so frame %" PRId64 " is gone; fetch frames/latest",
                            number);
    return http_fault(&why);
}

http_reply results_newest_frame(const http_request *request) { return send_frame(request, SESSION_NEWEST); }

http_reply results_frame(const http_request *request) {
    int64_t number = query_parse_number(request->name);
    if (number < 0) return http_problem(404, "there is no frame \"%s\": give a whole number, or latest", request->name);
    return send_frame(request, number);
}

http_reply results_scene(const http_request *request) {
    char *text = NULL;
    fault why;
    drench_status status = query_is(request, "form", "written")
                               ? session_read_written_scene(request->subject, &text, &why)
                               : session_read_scene(request->subject, &text, &why);
    return status == DRENCH_OK ? http_json_text(200, text) : http_fault(&why);
}

static ssize_t read_stats(void *stream, char *buffer, size_t room) {
    size_t size = 0;
    if (stats_stream_read(stream, buffer, room, &size, &(fault){0}) != DRENCH_OK) return HTTP_READ_FAILED;
    return size > 0 ? (ssize_t)size : HTTP_READ_END;
}

static void close_stats(void *stream) { stats_stream_close(stream); }

http_reply results_stats(const http_request *request) {
    if (!session_manifest(request->subject)->recorded)
        return http_problem(409, "the session is not recorded, so it keeps no stats; each frame carries its own");
    bool is_csv = query_is(request, "format", "csv");
    stats_stream *stream = NULL;
    fault why;
    if (stats_stream_open(request->subject, is_csv ? STATS_CSV : STATS_JSON, http_client(request), &stream, &why) !=
        DRENCH_OK)
        return why.status == DRENCH_CANCELLED ? control_refuse(&why) : http_fault(&why);
    return (http_reply){.status = 200,
                        .content_type = is_csv ? HTTP_CSV : "application/json",
                        .size = HTTP_SIZE_UNKNOWN,
                        .read = read_stats,
                        .release = close_stats,
                        .owner = stream};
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

http_reply results_edits(const http_request *request) {
    const manifest *about = session_manifest(request->subject);
    if (!about->recorded)
        return http_problem(409, "the session is not recorded, so it keeps no edits; its scene shows their result");
    recording *file = NULL;
    fault why;
    drench_status status = session_open_recording(request->subject, &file, &why);
    if (status != DRENCH_OK) return http_fault(&why);
    int64_t limit = query_number(request, "limit", ROUTES_MAX_PAGE), listed = query_number(request, "cursor", 0);
    int64_t edits = recording_progress_of(file).edits, end = listed + limit < edits ? listed + limit : edits;
    cJSON *items = cJSON_CreateArray();
    for (size_t bytes = 0; status == DRENCH_OK && listed < end && bytes < PAGE_BYTES;)
        status = add_edit(items, file, ++listed, &bytes, &why);
    session_close_recording(request->subject);
    if (status != DRENCH_OK) {
        cJSON_Delete(items);
        return http_fault(&why);
    }
    return http_page(items, listed < edits, "v1/sessions/%s/edits?limit=%" PRId64 "&cursor=%" PRId64, about->id, limit,
                     listed);
}
