/* The client's end of a loopback connection is a socket of this machine, whose addresses are ours the other way round.
 * sock_diag(7) finds one socket by its addresses, in constant time, and gives its owner. */
#include "net/access/peer.h"

#include "net/access/address.h"
#include "record/disk/system_fault.h"

#include <errno.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The same in every network namespace. Naming it also finds a client that has bound itself to the device. */
enum { LOOPBACK_INTERFACE = 1 };

static void copy_end(const socket_address *end, __be16 *port, __be32 host[4]) {
    if (end->any.sa_family == AF_INET6) {
        *port = end->v6.sin6_port;
        memcpy(host, &end->v6.sin6_addr, sizeof end->v6.sin6_addr);
    } else {
        *port = end->v4.sin_port;
        host[0] = end->v4.sin_addr.s_addr;
    }
}

/* Finds the socket that is at `local` and connected to `remote`, or else one that listens at `local`. The kernel keeps
 * a socket with IPv4-mapped addresses among those of IPv4, so either form finds it. Returns 0, or an errno. */
static int look_up(const socket_address *local, const socket_address *remote, struct inet_diag_msg *out) {
    struct {
        struct nlmsghdr head;
        struct inet_diag_req_v2 body;
    } request = {{.nlmsg_len = sizeof request, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
                 {.sdiag_family = (__u8)local->any.sa_family,
                  .sdiag_protocol = IPPROTO_TCP,
                  .id = {.idiag_if = LOOPBACK_INTERFACE, .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
    copy_end(local, &request.body.id.idiag_sport, request.body.id.idiag_src);
    copy_end(remote, &request.body.id.idiag_dport, request.body.id.idiag_dst);
    struct {
        struct nlmsghdr head;
        union {
            struct inet_diag_msg found; /* the attributes that follow it are cut off */
            struct nlmsgerr failure;
        };
    } answer = {0};
    int table = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (table < 0) return errno;
    /* The kernel has queued its answer by the time that send returns. */
    bool is_answered =
        send(table, &request, sizeof request, 0) >= 0 && recv(table, &answer, sizeof answer, MSG_DONTWAIT) >= 0;
    int cause = is_answered ? 0 : errno;
    close(table);
    if (cause != 0) return cause;
    if (answer.head.nlmsg_type != SOCK_DIAG_BY_FAMILY) return answer.failure.error ? -answer.failure.error : EPROTO;
    *out = answer.found;
    return 0;
}

/* A socket that its process has closed stays in the table, with no inode and soon with uid 0, which must not pass for
 * root. One that is listening or still connecting has only taken over the client's port. A client that has shut down
 * its sending side is in one of the FIN_WAIT states, and still has its inode. */
static bool is_live_client(const struct inet_diag_msg *found) {
    int state = found->idiag_state;
    return found->idiag_inode != 0 && (state == TCP_ESTABLISHED || state == TCP_FIN_WAIT1 || state == TCP_FIN_WAIT2);
}

/* It fails once the client has reset the connection. */
static bool read_peer(int connection, socket_address *out) {
    return getpeername(connection, &out->any, &(socklen_t){sizeof *out}) == 0;
}

drench_status peer_find_user(int connection, uid_t *out, fault *why) {
    socket_address ours = {0}, theirs = {0};
    struct inet_diag_msg found = {0};
    bool is_connected =
        getsockname(connection, &ours.any, &(socklen_t){sizeof ours}) == 0 && read_peer(connection, &theirs);
    int cause = is_connected ? look_up(&theirs, &ours, &found) : ENOENT;
    if (cause != 0 && cause != ENOENT) return system_fault(why, cause, "cannot ask the kernel who the client is");
    /* A reset frees the addresses for another user's connection. If ours still stands, the answer was about it. */
    if (cause == ENOENT || !is_live_client(&found) || !read_peer(connection, &theirs))
        return fault_set(why, DRENCH_NOT_FOUND, "no process of this machine holds the connection");
    *out = found.idiag_uid;
    return DRENCH_OK;
}

/* The number at that place, from 0, on a file's first line; or 0. */
static unsigned long read_number(const char *path, int place) {
    char line[64] = "", *at = line;
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    unsigned long number = 0;
    if (fgets(line, sizeof line, file))
        for (int i = 0; i <= place; i++) number = strtoul(at, &at, 10);
    (void)fclose(file);
    return number;
}

/* In a user namespace, all the users that it does not map are shown as one "overflow" uid (user_namespaces(7)). */
static bool shares_uid_with_strangers(void) {
    uid_t own = geteuid();
    return own != 0 && own == read_number("/proc/sys/kernel/overflowuid", 0) &&
           read_number("/proc/self/uid_map", 2) != UINT32_MAX;
}

bool peer_can_tell_users(void) {
    socket_address place = {.v4 = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)}};
    struct inet_diag_msg found = {0};
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0) return false;
    bool is_found = bind(probe, &place.any, sizeof place.v4) == 0 && listen(probe, 0) == 0 &&
                    getsockname(probe, &place.any, &(socklen_t){sizeof place}) == 0 &&
                    look_up(&place, &place, &found) == 0;
    close(probe);
    return is_found && found.idiag_inode != 0 && found.idiag_uid == geteuid() && !shares_uid_with_strangers();
}
