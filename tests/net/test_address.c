/* Which addresses count as this machine. Nothing here opens a socket. */
#include "net/access/address.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loopback_names_are_known),
        cmocka_unit_test(other_names_are_not_loopback),
        cmocka_unit_test(malformed_addresses_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
