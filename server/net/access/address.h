/* HOST:PORT, as in a flag or a Host header. No name is ever looked up. */
#ifndef NET_ACCESS_ADDRESS_H
#define NET_ACCESS_ADDRESS_H

#include "base/fault.h"

#include <netinet/in.h>
#include <stdbool.h>

enum { ADDRESS_SIZE = 64 };

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

typedef struct {
    bool is_loopback;      /* localhost, 127.x.x.x or [::1] */
    bool is_wildcard;      /* 0.0.0.0 or [::] */
    int host_length;       /* of the text before the port */
    int port;              /* -1 if none is given */
    socket_address socket; /* its family is AF_UNSPEC unless the host is localhost or an IP address */
} address;

/* False unless `text` is a host, and perhaps a colon and a port from 0 to 65535. */
bool address_parse(const char *text, address *out);

/* Listens on HOST:PORT, and writes where to `bound`, with the port that was picked for 0. The caller closes
 * *descriptor. DRENCH_INVALID for a host that is a name. */
drench_status address_listen(const char *text, int *descriptor, char bound[ADDRESS_SIZE], fault *why);

#endif
