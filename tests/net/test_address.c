/* Which addresses, hosts and origins count as this machine. Nothing here opens a socket. */
#include "net/access.h"
#include "net/address.h"
#include "support/workspace.h"

static void loopback_names_are_known(void **state) {
    (void)state;
    const struct {
        const char *text;
        int port;
    } cases[] = {
        {"127.0.0.1:8080", 8080}, {"127.3.2.1:0", 0}, {"LocalHost", -1}, {"[::1]:65535", 65535}, {"[::1]", -1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        address parsed;
        assert_true(address_parse(cases[i].text, &parsed));
        assert_true(parsed.is_loopback);
        assert_int_equal(parsed.port, cases[i].port);
    }
}

static void other_names_are_not_loopback(void **state) {
    (void)state;
    const char *const texts[] = {"0.0.0.0:80",
                                 "[::]:80",
                                 ":80",
                                 "128.0.0.1:80",
                                 "localhost.example:80",
                                 "127.0.0.1.example",
                                 "[127.0.0.1]",
                                 "[localhost]",
                                 "user@localhost",
                                 "a-name-that-is-longer-than-any-address-can-be.example"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        address parsed;
        assert_true(address_parse(texts[i], &parsed));
        assert_false(parsed.is_loopback);
    }
}

static void malformed_addresses_are_refused(void **state) {
    (void)state;
    const char *const texts[] = {"localhost:",
                                 "localhost:65536",
                                 "localhost:-1",
                                 "localhost:80/x",
                                 "localhost:8 0",
                                 "[::1",
                                 "[::1]x",
                                 "::1",
                                 "localhost:99999999999999999999"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) assert_false(address_parse(texts[i], &(address){0}));
}

static bool allows(const char *host, const char *origin) {
    http_reply refusal = {0};
    bool allowed = access_allows(&(http_request){.host = host, .origin = origin}, &refusal);
    assert_int_equal(refusal.status, allowed ? 0 : 403);
    http_reply_discard(&refusal);
    return allowed;
}

static void only_the_daemon_s_own_origin_is_allowed(void **state) {
    (void)state;
    assert_true(allows("localhost:9999", NULL));
    assert_true(allows("localhost:9999", "http://localhost:9999"));
    assert_true(allows("localhost", "https://localhost"));
    assert_false(allows("localhost:9999", "http://localhost:3000"));
    assert_false(allows("localhost:9999", "http://localhost:9999.example"));
    assert_false(allows("localhost:9999", "null"));
    assert_false(allows("localhost:9999", ""));
    assert_false(allows("other.example", NULL));
    assert_false(allows("other.example", "http://other.example"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loopback_names_are_known),
        cmocka_unit_test(other_names_are_not_loopback),
        cmocka_unit_test(malformed_addresses_are_refused),
        cmocka_unit_test(only_the_daemon_s_own_origin_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
