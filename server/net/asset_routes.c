/* Storing, fetching, listing and deleting assets. */
#include "net/document.h"
#include "net/routes.h"
#include "session/log.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static cJSON *asset_json(const asset_info *info) {
    char modified[LOG_TIME_SIZE];
    log_format_time((time_t)info->modified, modified);
    cJSON *out = cJSON_CreateObject();
    bool whole = cJSON_AddStringToObject(out, "name", info->name) &&
                 document_add_number(out, "size", (double)info->size) &&
                 cJSON_AddStringToObject(out, "modified", modified) &&
                 document_add_text(cJSON_AddObjectToObject(out, "links"), "self", "v1/assets/%s", info->name);
    return document_finish(out, whole);
}

http_reply asset_routes_refuse(const fault *why) {
    return why->status == DRENCH_INVALID ? http_problem(400, "%s", why->message) : http_fault(why);
}

http_reply asset_routes_put(const http_request *request) {
    asset_info info;
    bool replaced = false;
    fault why;
    if (asset_draft_publish(request->upload, &info, &replaced, &why) != DRENCH_OK) return http_fault(&why);
    log_event("asset_stored", NULL, "%s, %" PRId64 " bytes", info.name, info.size);
    return http_json(replaced ? 200 : 201, asset_json(&info));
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
        return asset_routes_refuse(&why);
    }
    return (http_reply){.status = 200,
                        .content_type = "application/octet-stream",
                        .read = read_file,
                        .size = (size_t)info.size,
                        .release = close_file,
                        .owner = descriptor};
}

http_reply asset_routes_delete(const http_request *request) {
    fault why;
    if (assets_delete(request->store, request->name, &why) != DRENCH_OK) return asset_routes_refuse(&why);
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
