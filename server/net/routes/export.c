/* Fetching a whole run. */
#include "net/routes/routes.h"
#include "session/results/download.h"

#include <string.h>

static ssize_t read_download(void *flow, char *buffer, size_t room) {
    ssize_t got = download_read(flow, buffer, room);
    if (got == DOWNLOAD_WHOLE) return HTTP_READ_END;
    return got == DOWNLOAD_BROKEN ? HTTP_READ_FAILED : got;
}

static void end_download(void *flow) { download_end(flow); }

http_reply export_route_get(const http_request *request) {
    const manifest *about = session_manifest(request->subject);
    const char *name = query_value(request, "format");
    if (!name) return http_problem(400, "give a format: drench, " EXPORT_FORMAT_NAMES);
    if (!about->recorded) return http_problem(409, "the session is not recorded, so it has nothing to export");

    const export_format *format = NULL;
    download *flow = NULL;
    fault why;
    drench_status status =
        strcmp(name, "drench") == 0 ? DRENCH_OK : export_format_find(name, strlen(name), &format, &why);
    download_order order = {format, http_client(request), .is_dry = strcmp(request->method, "HEAD") == 0};
    if (status == DRENCH_OK) status = download_start(request->subject, order, &flow, &why);
    if (status == DRENCH_CANCELLED) return http_problem(503, "%s", why.message);
    if (status != DRENCH_OK) return control_refuse(&why);

    http_reply reply = {.status = 200,
                        .content_type = format ? "application/zip" : "application/vnd.sqlite3",
                        .size = download_size(flow) < 0 ? HTTP_SIZE_UNKNOWN : (size_t)download_size(flow),
                        .read = read_download,
                        .release = end_download,
                        .owner = flow,
                        .header_name = "Content-Disposition"};
    snprintf(reply.header_value, sizeof reply.header_value, "attachment; filename=\"%s.%s%s\"", about->id, name,
             format ? ".zip" : "");
    return reply;
}
