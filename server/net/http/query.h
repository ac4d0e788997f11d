/* A route's query parameters, as a table from which their checks and their refusals come. */
#ifndef NET_HTTP_QUERY_H
#define NET_HTTP_QUERY_H

#include "net/http/http.h"

/* The largest whole number that JSON's readers keep exact. */
#define QUERY_MAX_NUMBER INT64_C(9007199254740991)

typedef struct {
    const char *name;
    const char *const *choices; /* ended by NULL; or NULL for a whole number from `low` to `high` */
    int64_t low, high;
    bool is_text; /* in place of those: any value will do */
} query_rule;

/* False, with the refusal, if a parameter is unknown, repeated or wrong. `rules` ends with a row that has no name, or
 * is NULL. */
bool query_check(const http_request *request, const query_rule *rules, http_reply *refusal);

/* NULL if it was not given. */
const char *query_value(const http_request *request, const char *name);

/* ---- For a request that has passed. ---- */

bool query_is(const http_request *request, const char *name, const char *value);
int64_t query_number(const http_request *request, const char *name, int64_t fallback);

/* Digits and nothing else, up to QUERY_MAX_NUMBER; otherwise -1. */
int64_t query_parse_number(const char *text);

#endif
