/* Who may use the daemon. */
#ifndef NET_ACCESS_H
#define NET_ACCESS_H

#include "net/http.h"

/* False, with the refusal, for a request that a foreign web page could have sent. After true, the request's `host` is
 * safe to put in a URL. */
bool access_allows(const http_request *request, http_reply *refusal);

#endif
