/* Finding the user at the other end of connections that the test makes to itself. */
#include "net/access/address.h"
#include "net/access/peer.h"
#include "support/expect.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <sys/fsuid.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int client, server;
    socket_address client_end;
} pair;

static fault why;

/* Only root can make a socket that is another user's. */
static uid_t client_user(void) { return geteuid() == 0 ? 4242 : geteuid(); }

static socket_address place_of(const char *text) {
    address parsed;
    assert_true(address_parse(text, &parsed));
    return parsed.socket;
}

/* Skips the test if the machine lacks IPv6. `device` may be NULL. */
static pair connect_pair(const char *listening, const char *dialled, const char *device) {
    socket_address place = place_of(listening), target = place_of(dialled);
    int listener = socket(place.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, &place.any, sizeof place) != 0) {
        assert_true(place.any.sa_family == AF_INET6 && (errno == EAFNOSUPPORT || errno == EADDRNOTAVAIL));
        skip();
    }
    assert_int_equal(listen(listener, 1) | getsockname(listener, &place.any, &(socklen_t){sizeof place}), 0);
    target.v4.sin_port = place.v4.sin_port; /* both families have it at one offset */
    setfsuid(client_user());
    pair made = {.client = socket(target.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    setfsuid(geteuid());
    if (device) setsockopt(made.client, SOL_SOCKET, SO_BINDTODEVICE, device, 3);
    const socket_address any_port = place_of(dialled); /* connect alone would pick one that others share */
    assert_int_equal(bind(made.client, &any_port.any, sizeof any_port), 0);
    assert_int_equal(connect(made.client, &target.any, sizeof target), 0);
    assert_int_equal(getsockname(made.client, &made.client_end.any, &(socklen_t){sizeof made.client_end}), 0);
    made.server = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    close(listener);
    return made;
}

static void await_hang_up(int server) { assert_int_equal(poll(&(struct pollfd){server, POLLRDHUP, 0}, 1, 60000), 1); }

static void expect_client(int server) {
    uid_t user = 1;
    assert_int_equal(peer_find_user(server, &user, &why), DRENCH_OK);
    assert_int_equal(user, client_user());
}

static void expect_nobody(int server) { assert_int_equal(peer_find_user(server, &(uid_t){0}, &why), DRENCH_NOT_FOUND); }

static void follow_connection(const char *listening, const char *dialled, const char *device) {
    pair ends = connect_pair(listening, dialled, device);
    expect_client(ends.server);
    shutdown(ends.client, SHUT_WR); /* as nc does at the end of its input */
    await_hang_up(ends.server);
    expect_client(ends.server);
    close(ends.client);
    expect_nobody(ends.server);
    close(ends.server);
}

TEST(an_ipv4_client_is_known_until_it_closes) {
    follow_connection("127.0.0.1:0", "127.0.0.1:0", NULL);
    follow_connection("127.0.0.2:0", "127.0.0.2:0", "lo");
}

TEST(so_is_one_with_an_ipv6_or_a_mapped_address) {
    follow_connection("[::1]:0", "[::1]:0", NULL);
    follow_connection("127.0.0.1:0", "[::ffff:127.0.0.1]:0", NULL);
    follow_connection("[::ffff:127.0.0.1]:0", "127.0.0.1:0", NULL);
}

TEST(a_closed_socket_that_still_has_data_to_send_is_nobody_s) {
    static const char BLOCK[1 << 16];
    pair ends = connect_pair("127.0.0.1:0", "127.0.0.1:0", NULL);
    while (send(ends.client, BLOCK, sizeof BLOCK, MSG_DONTWAIT) > 0) continue;
    close(ends.client);
    expect_nobody(ends.server);
    close(ends.server);
}

TEST(whoever_takes_the_client_s_port_is_not_the_client) {
    pair ends = connect_pair("127.0.0.1:0", "127.0.0.1:0", NULL);
    setsockopt(ends.client, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    close(ends.client);
    await_hang_up(ends.server);
    int heir = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(heir, &ends.client_end.any, sizeof ends.client_end), 0);
    assert_int_equal(listen(heir, 1), 0);
    expect_nobody(ends.server);
    close(heir);
    close(ends.server);
}

TEST(users_cannot_be_told_apart_in_a_namespace_that_maps_none) {
    assert_true(peer_can_tell_users());
    pid_t child = fork();
    if (child == 0) _exit(unshare(CLONE_NEWUSER) != 0 ? 2 : peer_can_tell_users());
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WEXITSTATUS(status) == 2) skip();
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ipv4_client_is_known_until_it_closes),
        cmocka_unit_test(so_is_one_with_an_ipv6_or_a_mapped_address),
        cmocka_unit_test(a_closed_socket_that_still_has_data_to_send_is_nobody_s),
        cmocka_unit_test(whoever_takes_the_client_s_port_is_not_the_client),
        cmocka_unit_test(users_cannot_be_told_apart_in_a_namespace_that_maps_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
