/* The scene in a request's body, and what a client is told about its mistakes. */
#ifndef NET_VALIDATION_H
#define NET_VALIDATION_H

#include "net/http.h"

/* The caller owns the scene and *warnings, an array. NULL, with the refusal, if the scene is wrong. */
scene *validation_parse(const http_request *request, cJSON **warnings, http_reply *refusal);

/* For a scene or an edit that was not read. */
http_reply validation_refuse_report(const http_request *request, drench_status status, const scene_report *report);

/* An array, for the caller to delete; NULL if memory ran out. */
cJSON *validation_warnings_json(const scene_report *report);

/* 422, for a fault of the scene as a whole. */
http_reply validation_refuse(const fault *why);

#endif
