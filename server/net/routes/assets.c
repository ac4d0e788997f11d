/* Storing, fetching, listing and deleting assets. */
#include "net/http/conditions.h"
#include "net/http/document.h"
#include "net/routes/routes.h"
#include "session/host/log.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static cJSON *asset_json(const asset_info *info) {
    char modified[LOG_TIME_SIZE];
    log_format_time((time_t)info->modified, modified);
    cJSON *out = cJSON_CreateObject();
    bool whole =
        cJSON_AddStringToObject(out, "name", info->name) && document_add_number(out, "size", (double)info->size) &&
        cJSON_AddStringToObject(out, "modified", modified) && document_add_text(out, "etag", "\"%s\"", info->tag) &&
        document_add_text(cJSON_AddObjectToObject(out, "links"), "self", "v1/assets/%s", info->name);
    return document_finish(out, whole);
}

static http_reply with_tag(http_reply reply, const asset_info *info) {
    char quoted[ASSET_TAG_SIZE + 2];
    (void)snprintf(quoted, sizeof quoted, "\"%s\"", info->tag);
    return http_with_header(reply, "ETag", quoted);
}

static conditions_verdict judge(const http_request *request, const asset_info *present) {
    return conditions_judge(request, present ? (conditions_target){true, present->tag, present->modified}
                                             : (conditions_target){0});
}

static bool conditions_hold(const void *request, const asset_info *present) {
    return judge(request, present) == CONDITIONS_HOLD;
}

/* It borrows the request. */
static asset_condition condition_of(const http_request *request) { return (asset_condition){conditions_hold, request}; }

/* For a fault from session/assets.h. */
static http_reply refuse(const http_request *request, const fault *why) {
    if (why->status == DRENCH_INVALID) return http_problem(400, "%s", why->message);
    if (why->status != DRENCH_CANCELLED) return http_fault(why);
    if (request->if_match || request->if_unmodified_since)
        return http_problem(412, "%s: the request's condition is for another version; fetch it again", why->message);
    return http_problem(412, "%s: it exists already. Use another name, or leave out If-None-Match", why->message);
}

bool asset_routes_begin_upload(http_request *request, size_t declared_size, http_reply *refusal) {
    fault why;
    if (asset_draft_begin(request->store, request->name, declared_size, &request->upload, &why) == DRENCH_OK &&
        asset_draft_require(request->upload, condition_of(request), &why) == DRENCH_OK)
        return true;
    *refusal = refuse(request, &why);
    return false;
}

http_reply asset_routes_put(const http_request *request) {
    asset_info info;
    bool replaced = false;
    fault why;
    if (asset_draft_publish(request->upload, &info, &replaced, &why) != DRENCH_OK) return refuse(request, &why);
    log_event("asset_stored", NULL, "%s, %" PRId64 " bytes", info.name, info.size);
    return with_tag(http_json(replaced ? 200 : 201, asset_json(&info)), &info);
}

static ssize_t read_file(void *descriptor, char *buffer, size_t size) {
    ssize_t got = TEMP_FAILURE_RETRY(read(*(int *)descriptor, buffer, size));
    return got > 0 ? got : HTTP_READ_FAILED; /* it is not asked for more than the file had */
}

static void close_file(void *descriptor) {
    close(*(int *)descriptor);
    free(descriptor);
}

http_reply asset_routes_get(const http_request *request) {
    int *descriptor = malloc(sizeof *descriptor);
    if (!descriptor) return http_problem(503, "out of memory");
    asset_info info;
    fault why;
    if (assets_read(request->store, request->name, descriptor, &info, &why) != DRENCH_OK) {
        free(descriptor);
        return refuse(request, &why);
    }
    conditions_verdict verdict = judge(request, &info);
    if (verdict == CONDITIONS_CHANGED) {
        close_file(descriptor);
        return http_problem(412, "the asset %s has changed", info.name);
    }
    /* The library sends no body with a 304, but gives the length that it would have. */
    http_reply reply = {.status = verdict == CONDITIONS_HOLD ? 200 : 304,
                        .content_type = "application/octet-stream",
                        .read = read_file,
                        .size = (size_t)info.size,
                        .release = close_file,
                        .owner = descriptor};
    return with_tag(reply, &info);
}

http_reply asset_routes_delete(const http_request *request) {
    fault why;
    if (assets_delete(request->store, request->name, condition_of(request), &why) != DRENCH_OK)
        return refuse(request, &why);
    log_event("asset_deleted", NULL, "%s", request->name);
    return (http_reply){.status = 204};
}

static http_reply send_page(const asset_info *page, int count, int limit) {
    cJSON *items = cJSON_CreateArray();
    bool whole = true;
    for (int i = 0; whole && i < count && i < limit; i++) whole = document_add(items, NULL, asset_json(&page[i]));
    return http_page(document_finish(items, whole), count > limit, "v1/assets?limit=%d&cursor=%s", limit,
                     page[limit - 1].name);
}

http_reply asset_routes_list(const http_request *request) {
    int limit = (int)query_number(request, "limit", ROUTES_DEFAULT_PAGE), count = 0;
    const char *cursor = query_value(request, "cursor");
    asset_info *page = calloc((size_t)limit, sizeof *page);
    if (!page) return http_problem(503, "out of memory");
    fault why;
    drench_status status = assets_list(request->store, cursor ? cursor : "", page, limit, &count, &why);
    http_reply reply = status == DRENCH_OK ? send_page(page, count, limit) : http_fault(&why);
    free(page);
    return reply;
}
