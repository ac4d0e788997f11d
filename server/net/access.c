#include "net/access.h"

#include "net/address.h"

#include <string.h>

/* Behind a proxy that adds TLS, the dashboard's origin is https. */
static bool is_origin_of(const char *origin, const char *host) {
    const char *name = NULL;
    if (strncmp(origin, "http://", 7) == 0) name = origin + 7;
    if (strncmp(origin, "https://", 8) == 0) name = origin + 8;
    return name && strcasecmp(name, host) == 0;
}

/* A page can send requests to any loopback port, and the browser then names it in Origin. It can also point its own
 * host name at 127.0.0.1, and then that name is in Host. */
bool access_allows(const http_request *request, http_reply *refusal) {
    address named;
    if (!address_parse(request->host, &named) || !named.is_loopback) {
        *refusal = http_problem(403, "the Host \"%.100s\" is not this machine: use localhost, 127.0.0.1 or [::1]",
                                request->host);
        return false;
    }
    if (request->origin && !is_origin_of(request->origin, request->host)) {
        *refusal = http_problem(403, "a page from the Origin \"%.100s\" may not use this daemon", request->origin);
        return false;
    }
    return true;
}
