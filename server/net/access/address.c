#include "net/access/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool parse_port(const char *rest, int *port) {
    *port = -1;
    if (*rest == '\0') return true;
    size_t digits = strspn(rest + 1, "0123456789");
    if (*rest != ':' || digits == 0 || digits > 5 || rest[1 + digits] != '\0') return false;
    *port = (int)strtol(rest + 1, NULL, 10);
    return *port <= UINT16_MAX;
}

bool address_parse(const char *text, address *out) {
    *out = (address){0};
    bool bracketed = *text == '[';
    const char *start = text + bracketed, *end = strchrnul(start, bracketed ? ']' : ':');
    if ((bracketed && *end != ']') || !parse_port(end + bracketed, &out->port)) return false;
    out->host_length = (int)(end + bracketed - text);
    char host[INET6_ADDRSTRLEN];
    if (snprintf(host, sizeof host, "%.*s", (int)(end - start), start) >= (int)sizeof host) return true;
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)out->port)};
    struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = v6.sin6_port};
    const char *digits = strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host;
    if (bracketed && inet_pton(AF_INET6, host, &v6.sin6_addr) == 1) {
        out->socket.v6 = v6;
        out->is_loopback = IN6_IS_ADDR_LOOPBACK(&v6.sin6_addr);
        out->is_wildcard = IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr);
    } else if (!bracketed && inet_pton(AF_INET, digits, &v4.sin_addr) == 1) {
        out->socket.v4 = v4;
        out->is_loopback = ntohl(v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
        out->is_wildcard = v4.sin_addr.s_addr == INADDR_ANY;
    }
    return true;
}

static drench_status cannot_listen(const char *text, int cause, fault *why) {
    if (cause == EADDRINUSE)
        return fault_set(why, DRENCH_IO,
                         "cannot listen on %s: the port is in use, perhaps by another drench. Stop that program, or "
                         "choose another port; --listen 127.0.0.1:0 picks a free one",
                         text);
    return fault_set(why, DRENCH_IO, "cannot listen on %s: %s", text, strerror(cause));
}

drench_status address_listen(const char *text, int *descriptor, char bound[ADDRESS_SIZE], fault *why) {
    address place;
    *descriptor = -1;
    if (!address_parse(text, &place) || place.port < 0)
        return fault_set(why, DRENCH_INVALID, "cannot listen on \"%s\": give HOST:PORT, such as 127.0.0.1:8080", text);
    if (place.socket.any.sa_family == AF_UNSPEC)
        return fault_set(why, DRENCH_INVALID,
                         "cannot listen on \"%s\": the host must be localhost or an IP address, such as 0.0.0.0 for "
                         "every network",
                         text);
    bool is_v6 = place.socket.any.sa_family == AF_INET6;
    socklen_t size = is_v6 ? sizeof place.socket.v6 : sizeof place.socket.v4;
    int made = socket(place.socket.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (made < 0) return cannot_listen(text, errno, why);
    if (setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(made, &place.socket.any, size) != 0 || listen(made, SOMAXCONN) != 0 ||
        getsockname(made, &place.socket.any, &size) != 0) {
        int cause = errno;
        close(made);
        return cannot_listen(text, cause, why);
    }
    int port = ntohs(is_v6 ? place.socket.v6.sin6_port : place.socket.v4.sin_port);
    (void)snprintf(bound, ADDRESS_SIZE, "%.*s:%d", (int)(strrchr(text, ':') - text), text, port);
    *descriptor = made;
    return DRENCH_OK;
}
