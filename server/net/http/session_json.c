#include "net/http/session_json.h"

#include "net/http/document.h"
#include "scene/json/json.h"
#include "session/host/log.h"

static double newest_frame(const session_status *status) { return status->frames > 0 ? (double)status->frames - 1 : 0; }

static bool add_progress(cJSON *out, const session_status *status) {
    return cJSON_AddStringToObject(out, "state", SESSION_STATES[status->state]) &&
           (status->state != SESSION_FAILED || document_add_text(out, "error", "%s", status->error)) &&
           document_add_number(out, "frame", newest_frame(status));
}

static cJSON *links_json(const manifest *about) {
    cJSON *links = cJSON_CreateObject();
    return document_finish(
        links, document_add_text(links, "self", "v1/sessions/%s", about->id) &&
                   document_add_text(links, "dashboard", "#/sessions/%s", about->id) &&
                   document_add_text(links, "stream", "v1/sessions/%s/stream", about->id) &&
                   document_add_text(links, "scene", "v1/sessions/%s/scene", about->id) &&
                   (!*about->embed_key ||
                    document_add_text(links, "embed", "v1/sessions/%s/embed?key=%s", about->id, about->embed_key)) &&
                   (!about->recorded || document_add_text(links, "edits", "v1/sessions/%s/edits", about->id)) &&
                   (!about->recorded || document_add_text(links, "stats", "v1/sessions/%s/stats", about->id)));
}

cJSON *session_json(const manifest *about, const session_status *status, const char *root) {
    char created[LOG_TIME_SIZE];
    log_format_time((time_t)(about->created_ms / 1000), created);
    cJSON *out = cJSON_CreateObject();
    bool whole =
        cJSON_AddStringToObject(out, "id", about->id) &&
        document_add_text(out, "url", "%s#/sessions/%s", root, about->id) &&
        document_add_text(out, "name", "%s", about->name ? about->name : "") && add_progress(out, status) &&
        (!status->held ||
         cJSON_AddStringToObject(out, "waiting_for", "another program to stop reading its recording")) &&
        document_add_number(out, "time", newest_frame(status) / about->fps) &&
        document_add(out, "last_frame",
                     about->last_frame < 0 ? cJSON_CreateNull() : scene_json_number((double)about->last_frame)) &&
        cJSON_AddStringToObject(out, "pace", SESSION_PACES[about->pace]) &&
        cJSON_AddBoolToObject(out, "record", about->recorded) && cJSON_AddStringToObject(out, "created", created) &&
        (!*about->job || document_add_text(out, "job", "%s", about->job)) &&
        document_add(out, "links", links_json(about));
    return document_finish(out, whole);
}

cJSON *session_json_event(const char *type, const session_status *status) {
    cJSON *out = cJSON_CreateObject();
    return document_finish(out, cJSON_AddStringToObject(out, "type", type) && add_progress(out, status));
}
