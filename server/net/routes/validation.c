#include "net/routes/validation.h"

#include "net/http/document.h"
#include "net/routes/routes.h"
#include "scene/output/size.h"

#include <curl/curl.h>
#include <math.h>
#include <string.h>

static cJSON *problems_json(const scene_problem *problems, int count) {
    cJSON *list = cJSON_CreateArray();
    bool whole = true;
    for (int i = 0; whole && i < count; i++) {
        cJSON *item = cJSON_CreateObject();
        whole = document_add(list, NULL, item) && cJSON_AddStringToObject(item, "pointer", problems[i].pointer) &&
                cJSON_AddStringToObject(item, "detail", problems[i].detail);
    }
    return document_finish(list, whole);
}

cJSON *validation_warnings_json(const scene_report *report) {
    return problems_json(report->warnings, report->warning_count);
}

static http_reply refuse_mistakes(const char *noun, const scene_problem *errors, int count) {
    char detail[64];
    (void)snprintf(detail, sizeof detail, "the %s has %d %s", noun, count, count == 1 ? "mistake" : "mistakes");
    cJSON *problem = http_problem_json(422, detail);
    return http_problem_reply(422,
                              document_finish(problem, document_add(problem, "errors", problems_json(errors, count))));
}

/* What curl sends when it is given a file's name without an @. */
static bool is_file_name(const http_request *request) {
    size_t size = request->body_size;
    return size > 5 && request->body[0] != '{' && memcmp(request->body + size - 5, ".json", 5) == 0;
}

static http_reply refuse_syntax(const http_request *request, const scene_report *report) {
    const char *detail = report->errors[0].detail;
    if (is_file_name(request)) detail = "the body is a file's name; curl sends the file itself with --json @FILE";
    cJSON *problem = http_problem_json(400, detail);
    return http_problem_reply(400,
                              document_finish(problem, document_add_number(problem, "line", report->line) &&
                                                           document_add_number(problem, "column", report->column)));
}

http_reply validation_refuse(const fault *why) {
    fault copy = *why;
    char whole_scene[] = "";
    return refuse_mistakes("scene", &(scene_problem){.pointer = whole_scene, .detail = copy.message}, 1);
}

http_reply validation_refuse_report(const http_request *request, drench_status status, const scene_report *report) {
    if (status == DRENCH_SYNTAX) return refuse_syntax(request, report);
    const char *noun = request->matched->handle == job_routes_create ? "job" : "scene";
    if (status == DRENCH_CANCELLED) return http_stopping();
    if (status == DRENCH_INVALID) return refuse_mistakes(noun, report->errors, report->error_count);
    return http_problem(503, "out of memory for the scene");
}

scene *validation_parse(const http_request *request, cJSON **warnings, http_reply *refusal) {
    scene *parsed = NULL;
    scene_report report = {0};
    host_watch watching;
    host_watch_begin(&watching, job_queue_is_halted(request->jobs));
    drench_status status =
        scene_parse_with(request->body, request->body_size, NULL, 0, request->files, &parsed, &report);
    if (host_watch_end(&watching)) {
        scene_destroy(parsed);
        parsed = NULL;
        status = DRENCH_CANCELLED;
    }
    if (status == DRENCH_OK)
        *warnings = validation_warnings_json(&report);
    else
        *refusal = validation_refuse_report(request, status, &report);
    scene_report_clear(&report);
    return parsed;
}

static http_reply validate_job(const http_request *request) {
    job *batch = NULL;
    job_summary summary;
    scene_report report = {0};
    drench_status status = job_parse(request->body, request->body_size, NULL, 0, &batch, &report);
    if (status == DRENCH_OK) status = job_queue_check(request->jobs, batch, request->files, &summary, &report);
    http_reply reply;
    if (status == DRENCH_OK) {
        cJSON *out = cJSON_CreateObject();
        bool whole = document_add(out, "warnings", validation_warnings_json(&report)) &&
                     document_add_number(out, "runs", job_run_count(batch)) &&
                     document_add_number(out, "total_frames", (double)summary.frames) &&
                     document_add_number(out, "memory_bytes", ceil(summary.largest.memory_bytes));
        reply = http_json(200, document_finish(out, whole));
    } else {
        reply = validation_refuse_report(request, status, &report);
    }
    scene_report_clear(&report);
    job_destroy(batch);
    return reply;
}

http_reply validation_run(const http_request *request) {
    if (job_recognize(request->body, request->body_size)) return validate_job(request);
    http_reply refusal;
    cJSON *warnings = NULL;
    scene *parsed = validation_parse(request, &warnings, &refusal);
    if (!parsed) return refusal;
    cJSON *out = cJSON_CreateObject();
    host_watch watching;
    host_watch_begin(&watching, job_queue_is_halted(request->jobs));
    bool whole = document_add(out, "warnings", warnings) && document_add(out, "size", size_json(parsed));
    const bool is_stopping = host_watch_end(&watching) && !whole;
    scene_destroy(parsed);
    out = document_finish(out, whole);
    return is_stopping ? http_stopping() : http_json(200, out);
}

/* ---- An edit's warnings ---- */

/* The first `shown` warnings. The caller frees it with curl_free. NULL if memory ran out. */
static char *encode(const scene_report *report, int shown) {
    cJSON *list = validation_warnings_json(&(scene_report){.warnings = report->warnings, .warning_count = shown});
    if (shown < report->warning_count) {
        cJSON *rest = cJSON_CreateObject();
        list =
            document_finish(list, document_add(list, NULL, rest) && cJSON_AddStringToObject(rest, "pointer", "") &&
                                      document_add_text(rest, "detail", "and %d more", report->warning_count - shown));
    }
    char *text = cJSON_PrintUnformatted(list);
    char *encoded = text ? curl_easy_escape(NULL, text, 0) : NULL;
    cJSON_free(text);
    cJSON_Delete(list);
    return encoded;
}

http_reply warnings_in_header(http_reply reply, const scene_report *report) {
    enum { SHORTEST_ITEM = 32 }; /* bytes: its keys and punctuation alone take more */
    const int most = HTTP_HEADER_VALUE_SIZE / SHORTEST_ITEM;
    bool is_sent = report->warning_count == 0;
    for (int shown = report->warning_count < most ? report->warning_count : most; !is_sent && shown >= 0; shown--) {
        char *value = encode(report, shown);
        is_sent = value && strlen(value) < HTTP_HEADER_VALUE_SIZE;
        if (is_sent) reply = http_with_header(reply, "Drench-Warnings", value);
        curl_free(value);
    }
    return reply;
}
