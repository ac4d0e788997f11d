/* The scene in a request's body, and what a client is told about its mistakes. */
#ifndef NET_ROUTES_VALIDATION_H
#define NET_ROUTES_VALIDATION_H

#include "net/http/http.h"

/* The caller owns the scene and *warnings, an array. NULL, with the refusal, if the scene is wrong. */
scene *validation_parse(const http_request *request, cJSON **warnings, http_reply *refusal);

/* For a scene or an edit that was not read. */
http_reply validation_refuse_report(const http_request *request, drench_status status, const scene_report *report);

/* An array, for the caller to delete; NULL if memory ran out. */
cJSON *validation_warnings_json(const scene_report *report);

/* 422, for a fault of the scene as a whole. */
http_reply validation_refuse(const fault *why);

/* An edit's warnings, for an answer whose body is a scene or a frame and has no place for them. */

/* Adds Drench-Warnings, if there are any: a JSON list of {pointer, detail}, percent-encoded. Where they do not all fit,
 * a last item counts the rest. */
http_reply warnings_in_header(http_reply reply, const scene_report *report);

#endif
