/* An edit's warnings, for an answer whose body is a scene or a frame and has no place for them. */
#ifndef NET_WARNINGS_H
#define NET_WARNINGS_H

#include "net/http.h"

/* Adds Drench-Warnings, if there are any: a JSON list of {pointer, detail}, percent-encoded. Where they do not all fit,
 * a last item counts the rest. */
http_reply warnings_in_header(http_reply reply, const scene_report *report);

#endif
