/* The API as a table, which a test holds to api/openapi.json, and the handlers that it names. */
#ifndef NET_ROUTES_ROUTES_H
#define NET_ROUTES_ROUTES_H

#include "net/http/query.h"

enum { ROUTES_DEFAULT_PAGE = 100, ROUTES_MAX_PAGE = 1000 };

typedef http_reply route_handler(const http_request *request);

struct route {
    const char *method;
    const char *pattern; /* a {word} stands for one segment of the path; {id} must name a session */
    route_handler *handle;
    const query_rule *query; /* or NULL */
    bool takes_body;
    bool takes_asset;                 /* its body goes to the disk, as the request's `upload` */
    bool has_tags;                    /* its target has an ETag, so the handler judges the request's conditions */
    bool is_open;                     /* anyone may ask for it */
    bool shows_session;               /* the session's embed key, as the query's `key`, does in place of the token */
    bool (*exists)(const char *name); /* narrows what its {word} matches; or NULL */
};

/* The first match counts. Ends with a row that has no method. */
extern const route ROUTES[];

route_handler sessions_create, sessions_fork, sessions_list, sessions_get, sessions_delete;
route_handler control_pause, control_resume, control_step, control_edit;
route_handler results_newest_frame, results_frame, results_scene, results_stats, results_edits;
route_handler export_route_get;
route_handler stream_open;
route_handler metrics_report;
route_handler asset_routes_put, asset_routes_get, asset_routes_delete, asset_routes_list;
route_handler job_routes_create, job_routes_list, job_routes_get, job_routes_delete, job_routes_table;
route_handler validation_run;
route_handler builtin_scenes, builtin_scene, builtin_materials, builtin_api_file, builtin_web_file, builtin_embed_page,
    builtin_health;

bool builtin_has_web_file(const char *name);

/* Takes over `found`. */
http_reply results_send_frame(frame *found);

/* For a fault from session/control.h, a fork or a download. */
http_reply control_refuse(const fault *why);

/* For an {id} that names no session, but may name a waiting run of a job. True, with the reply, if it answers for that
 * run. Otherwise the session may be there now. */
bool waiting_run_answers(const http_request *request, http_reply *reply);

/* A job's results must be those of its text, so its runs take no edits. True if this is one, and then *reply is set. */
bool control_refuses_for_job(const http_request *request, http_reply *reply);

/* Starts the request's `upload`, before any of the body has come. False, with the refusal, if it cannot succeed. */
bool asset_routes_begin_upload(http_request *request, size_t declared_size, http_reply *refusal);

#endif
