/* Serving what is built into the program: the dashboard, the example scenes, the materials and the API's description.
 */
#include "base/format/json_parse.h"
#include "net/http/document.h"
#include "net/routes/embedded.h"
#include "net/routes/routes.h"
#include "scene/json/json.h"
#include "scene/reader/presets.h"

#include <drench/version.h>
#include <string.h>

static const char SCENES[] = "scenes/", JSON[] = ".json";

static const embedded_file *find_file(const char *folder, const char *name, const char *ending) {
    char path[2 * HTTP_MAX_SEGMENT];
    (void)snprintf(path, sizeof path, "%s%s%s", folder, name, ending);
    for (const embedded_file *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file;
    return NULL;
}

static const char *content_type(const char *path) {
    static const struct {
        const char *ending, *type;
    } TYPES[] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".webp", "image/webp"},
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof TYPES / sizeof *TYPES; i++)
        if (strcmp(ending, TYPES[i].ending) == 0) return TYPES[i].type;
    return "application/octet-stream";
}

static http_reply send_file(const embedded_file *file) {
    if (!file) return http_problem(404, "this build lacks that file");
    return (http_reply){
        .status = 200, .content_type = content_type(file->path), .body = file->data, .size = file->size};
}

bool builtin_has_web_file(const char *name) { return find_file("web/", name, "") != NULL; }

http_reply builtin_web_file(const http_request *request) {
    return send_file(find_file("web/", *request->name ? request->name : "index.html", ""));
}

/* The router has checked the key, if there is one. */
http_reply builtin_embed_page(const http_request *request) {
    if (!query_value(request, "key"))
        return http_problem(403, "this page needs its key: use the session's links.embed");
    http_reply reply = send_file(find_file("web/", "embed.html", ""));
    reply.may_be_framed = true;
    return reply;
}

http_reply builtin_api_file(const http_request *request) {
    return send_file(find_file("api", strrchr(request->matched->pattern, '/'), ""));
}

http_reply builtin_scene(const http_request *request) {
    const embedded_file *file = find_file(SCENES, request->name, JSON);
    return file ? send_file(file) : http_problem(404, "there is no scene \"%s\"; /v1/scenes lists them", request->name);
}

static const char *text_of(const cJSON *document, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(document, key));
    return text ? text : "";
}

static cJSON *describe_scene(const embedded_file *file) {
    const char *name = file->path + strlen(SCENES);
    int length = (int)(strlen(name) - strlen(JSON));
    cJSON *document = json_parse(file->data);
    cJSON *item = cJSON_CreateObject();
    bool whole = document && document_add_text(item, "name", "%.*s", length, name) &&
                 cJSON_AddStringToObject(item, "title", text_of(document, "name")) &&
                 cJSON_AddStringToObject(item, "description", text_of(document, "description")) &&
                 document_add_text(cJSON_AddObjectToObject(item, "links"), "self", "v1/scenes/%.*s", length, name);
    cJSON_Delete(document);
    return document_finish(item, whole);
}

http_reply builtin_scenes(const http_request *request) {
    (void)request;
    cJSON *items = cJSON_CreateArray();
    bool whole = true;
    for (const embedded_file *file = embedded_files; whole && file->path; file++)
        if (strncmp(file->path, SCENES, strlen(SCENES)) == 0) whole = document_add(items, NULL, describe_scene(file));
    return http_list(document_finish(items, whole));
}

static bool add_preset_value(cJSON *values, const preset_value *row) {
    return row->weft ? document_add(values, row->key, json_pair((const double[2]){row->value, row->weft}))
                     : document_add_number(values, row->key, row->value);
}

static cJSON *describe_material(const field_choice *preset) {
    cJSON *item = cJSON_CreateObject();
    bool whole = cJSON_AddStringToObject(item, "name", preset->name) &&
                 cJSON_AddStringToObject(item, "description", preset->about);
    cJSON *values = cJSON_AddObjectToObject(item, "values"), *basis = cJSON_AddObjectToObject(item, "basis");
    for (const preset_value *row = preset->preset; whole && row->key; row++)
        whole = add_preset_value(values, row) && cJSON_AddStringToObject(basis, row->key, row->basis);
    return document_finish(item, whole);
}

http_reply builtin_materials(const http_request *request) {
    (void)request;
    cJSON *items = cJSON_CreateArray();
    bool whole = true;
    for (const field_choice *preset = PRESETS; whole && preset->name; preset++)
        whole = document_add(items, NULL, describe_material(preset));
    return http_list(document_finish(items, whole));
}

http_reply builtin_health(const http_request *request) {
    (void)request;
    cJSON *out = cJSON_CreateObject();
    return http_json(200, document_finish(out, cJSON_AddStringToObject(out, "status", "ok") &&
                                                   cJSON_AddStringToObject(out, "version", DRENCH_VERSION)));
}
