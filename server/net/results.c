/* Fetching a session's frames, scene and stats. */
#include "net/encoding.h"
#include "net/routes.h"

#include <inttypes.h>
#include <stdlib.h>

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
    if (session_read_scene(request->subject, &text, &why) != DRENCH_OK) return http_fault(&why);
    return http_json_text(200, text);
}

/* The whole answer is made before any is sent, so that a slow client never keeps the recording open. */
http_reply results_stats(const http_request *request) {
    if (!session_manifest(request->subject)->recorded)
        return http_problem(409, "the session is not recorded, so it keeps no stats; each frame carries its own");
    bool csv = query_is(request, "format", "csv");
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return http_problem(503, "out of memory for the stats");
    fault why;
    drench_status status = session_write_stats(request->subject, csv ? STATS_CSV : STATS_JSON, out, &why);
    bool spoilt = ferror(out);
    if (fclose(out) != 0 || spoilt) status = fault_no_memory(&why, "the stats");
    if (status == DRENCH_OK) return http_text(200, csv ? "text/csv; charset=utf-8" : "application/json", text, size);
    free(text);
    return http_fault(&why);
}
