/* Conditional requests (RFC 9110, section 13): "do this only if the thing is new", or "only if nobody has changed it".
 */
#ifndef NET_HTTP_CONDITIONS_H
#define NET_HTTP_CONDITIONS_H

#include "net/http/http.h"

/* What a request's target is at present. */
typedef struct {
    bool exists;
    const char *tag;  /* its strong entity tag, without the quotes; NULL if it has none */
    int64_t modified; /* seconds since 1970; 0 if it has no date */
} conditions_target;

/* False, with the refusal, if If-Match or If-None-Match is neither * nor a list of entity tags. To ignore such a header
 * would do the very thing that its sender meant to prevent. */
bool conditions_are_sound(const http_request *request, http_reply *refusal);

typedef enum {
    CONDITIONS_HOLD,
    CONDITIONS_CHANGED,      /* If-Match or If-Unmodified-Since is false */
    CONDITIONS_ALREADY_THERE /* If-None-Match is false */
} conditions_verdict;

conditions_verdict conditions_judge(const http_request *request, conditions_target target);

#endif
