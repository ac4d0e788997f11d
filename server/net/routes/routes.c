#include "net/routes/routes.h"

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const query_rule CREATE_QUERY[] = {
    {.name = "pace", .choices = SESSION_PACES},
    {.name = "record", .choices = CHOICES("true", "false")},
    {.name = "paused", .choices = CHOICES("true", "false")},
    {0},
};

static const query_rule LIST_QUERY[] = {
    {.name = "limit", .low = 1, .high = ROUTES_MAX_PAGE},
    {.name = "cursor", .high = QUERY_MAX_NUMBER},
    {0},
};

static const query_rule STEP_QUERY[] = {
    {.name = "frames", .low = 1, .high = QUERY_MAX_NUMBER},
    {.name = "return", .choices = CHOICES("session", "frame")},
    {0},
};

static const query_rule FORK_QUERY[] = {
    {.name = "frame", .high = QUERY_MAX_NUMBER},
    {0},
};

static const query_rule CREATE_JOB_QUERY[] = {
    {.name = "reuse", .choices = CHOICES("true", "false")},
    {0},
};

static const query_rule JOBS_QUERY[] = {
    {.name = "limit", .low = 1, .high = ROUTES_MAX_PAGE},
    {.name = "cursor", .high = QUERY_MAX_NUMBER},
    {.name = "sessions", .choices = CHOICES("true", "false")},
    {0},
};

static const query_rule JOB_QUERY[] = {
    {.name = "sessions", .choices = CHOICES("true", "false")},
    {0},
};

static const query_rule ASSETS_QUERY[] = {
    {.name = "limit", .low = 1, .high = ROUTES_MAX_PAGE},
    {.name = "cursor", .is_text = true},
    {0},
};

static const query_rule SCENE_QUERY[] = {
    {.name = "form", .choices = CHOICES("resolved", "written")},
    {0},
};

static const query_rule STATS_QUERY[] = {
    {.name = "format", .choices = CHOICES("json", "csv")},
    {0},
};

static const query_rule KEY_QUERY[] = {
    {.name = "key", .is_text = true},
    {0},
};

static const query_rule FRAME_QUERY[] = {
    {.name = "encoding", .choices = CHOICES("full", "compact")},
    {.name = "key", .is_text = true},
    {0},
};

static const query_rule EXPORT_QUERY[] = {
    {.name = "format", .choices = CHOICES("drench", "safetensors", "npz", "vtk", "usd", "ply", "obj", "pc2")},
    {0},
};

static const query_rule STREAM_QUERY[] = {
    {.name = "from", .high = QUERY_MAX_NUMBER},
    {.name = "delivery", .choices = CHOICES("latest", "all")},
    {.name = "encoding", .choices = CHOICES("full", "compact")},
    {.name = "max_particles", .low = 1, .high = QUERY_MAX_NUMBER},
    {.name = "key", .is_text = true},
    {0},
};

const route ROUTES[] = {
    {"POST", "/v1/sessions", .handle = sessions_create, .query = CREATE_QUERY, .takes_body = true},
    {"GET", "/v1/sessions", .handle = sessions_list, .query = LIST_QUERY},
    {"GET", "/v1/sessions/{id}", .handle = sessions_get},
    {"DELETE", "/v1/sessions/{id}", .handle = sessions_delete},
    {"POST", "/v1/sessions/{id}/pause", .handle = control_pause},
    {"POST", "/v1/sessions/{id}/resume", .handle = control_resume},
    {"POST", "/v1/sessions/{id}/step", .handle = control_step, .query = STEP_QUERY, .takes_body = true},
    {"POST", "/v1/sessions/{id}/fork", .handle = sessions_fork, .query = FORK_QUERY},
    {"GET", "/v1/sessions/{id}/edits", .handle = results_edits, .query = LIST_QUERY},
    {"GET", "/v1/sessions/{id}/frames/latest", .handle = results_newest_frame, .query = FRAME_QUERY,
     .shows_session = true},
    {"GET", "/v1/sessions/{id}/frames/{frame}", .handle = results_frame, .query = FRAME_QUERY, .shows_session = true},
    {"GET", "/v1/sessions/{id}/scene", .handle = results_scene, .query = SCENE_QUERY},
    {"PATCH", "/v1/sessions/{id}/scene", .handle = control_edit, .takes_body = true},
    {"GET", "/v1/sessions/{id}/stats", .handle = results_stats, .query = STATS_QUERY},
    {"GET", "/v1/sessions/{id}/export", .handle = export_route_get, .query = EXPORT_QUERY},
    {"GET", "/v1/sessions/{id}/stream", .handle = stream_open, .query = STREAM_QUERY, .shows_session = true},
    {"GET", "/v1/sessions/{id}/embed", .handle = builtin_embed_page, .query = KEY_QUERY, .shows_session = true},
    {"POST", "/v1/jobs", .handle = job_routes_create, .query = CREATE_JOB_QUERY, .takes_body = true},
    {"GET", "/v1/jobs", .handle = job_routes_list, .query = JOBS_QUERY},
    {"GET", "/v1/jobs/{job}", .handle = job_routes_get, .query = JOB_QUERY},
    {"DELETE", "/v1/jobs/{job}", .handle = job_routes_delete},
    {"GET", "/v1/jobs/{job}/table", .handle = job_routes_table},
    {"POST", "/v1/validate", .handle = validation_run, .takes_body = true},
    {"GET", "/v1/assets", .handle = asset_routes_list, .query = ASSETS_QUERY},
    {"PUT", "/v1/assets/{name}", .handle = asset_routes_put, .takes_body = true, .takes_asset = true, .has_tags = true},
    {"GET", "/v1/assets/{name}", .handle = asset_routes_get, .has_tags = true},
    {"DELETE", "/v1/assets/{name}", .handle = asset_routes_delete, .has_tags = true},
    {"GET", "/v1/materials", .handle = builtin_materials},
    {"GET", "/v1/scenes", .handle = builtin_scenes},
    {"GET", "/v1/scenes/{name}", .handle = builtin_scene},
    {"GET", "/v1/openapi.json", .handle = builtin_api_file},
    {"GET", "/v1/scene.schema.json", .handle = builtin_api_file},
    {"GET", "/healthz", .handle = builtin_health, .is_open = true},
    {"GET", "/metrics", .handle = metrics_report},
    {"GET", "/", .handle = builtin_web_file, .is_open = true},
    {"GET", "/{file}", .handle = builtin_web_file, .is_open = true, .exists = builtin_has_web_file},

    {0},
};
