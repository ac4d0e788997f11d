#include "net/warnings.h"

#include "net/document.h"
#include "net/validation.h"

#include <curl/curl.h>
#include <string.h>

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
