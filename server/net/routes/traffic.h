/* How many requests have been answered, and how fast, for /metrics. For any thread. */
#ifndef NET_ROUTES_TRAFFIC_H
#define NET_ROUTES_TRAFFIC_H

#include "net/http/http.h"

/* NULL if memory ran out. */
traffic *traffic_create(void);

/* Accepts NULL. */
void traffic_destroy(traffic *tally);

/* `matched` is NULL for a request that matched no route. `seconds` is the time that its handler took. */
void traffic_count(traffic *tally, const route *matched, unsigned status, double seconds);

/* In Prometheus's text format. */
void traffic_write(traffic *tally, FILE *out);

#endif
