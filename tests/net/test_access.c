/* The decisions about hosts, origins and tokens. */
#include "cli/welcome.h"
#include "support/expect.h"
#include "support/workspace.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static access_policy policy;
static http_request request;
static fault why;

static void settle(const char *listen, const char *token) {
    policy = (access_policy){0};
    assert_int_equal(access_set_listener(&policy, listen, token, &why), DRENCH_OK);
    assert_int_equal(access_settle(&policy, ".", &why), DRENCH_OK);
}

static bool allows(const char *host, const char *origin) {
    http_reply refusal = {0};
    request = (http_request){.host = host, .origin = origin};
    bool allowed = access_allows(&policy, &request, &refusal);
    assert_int_equal(refusal.status, allowed ? 0 : 403);
    http_reply_discard(&refusal);
    return allowed;
}

static token_verdict judge(const char *authorization, const char *protocols) {
    return token_judge(policy.token, &(http_request){.authorization = authorization, .websocket_protocol = protocols});
}

static bool welcome_mentions(const char *listening, const char *part) {
    FILE *out = fopen("welcome.log", "we");
    welcome_print(out, listening, "data", &policy);
    fclose(out);
    char *text = workspace_read("welcome.log", NULL);
    bool found = strstr(text, part);
    free(text);
    return found;
}

TEST(only_the_daemon_s_own_origin_is_allowed) {
    settle("127.0.0.1:8080", NULL);
    assert_true(allows("localhost:9999", NULL));
    assert_string_equal(request.root, "http://localhost:9999/");
    assert_true(allows("localhost:9999", "http://localhost:9999"));
    assert_false(request.is_cross_origin);
    assert_true(allows("localhost", "https://localhost"));
    assert_false(allows("localhost:9999", "http://localhost:3000"));
    assert_false(allows("localhost:9999", "http://localhost:9999.example"));
    assert_false(allows("localhost:9999", "null"));
    assert_false(allows("localhost:9999", ""));
    assert_false(allows("other.example", NULL));
    assert_false(allows("other.example", "http://other.example"));
}

TEST(more_hosts_and_origins_can_be_allowed_as_people_type_them) {
    settle("127.0.0.1:8080", NULL);
    assert_int_equal(access_allow_hosts(&policy, "Sim.example, box.example:8080", &why), DRENCH_OK);
    assert_int_equal(access_allow_origins(&policy, "https://lab.example:443/,http://localhost:3000", &why), DRENCH_OK);
    assert_true(allows("sim.example:81", NULL) && allows("box.example", NULL));
    assert_false(allows("sim.example.other.example", NULL) || allows("example", NULL));
    assert_true(allows("localhost", "http://localhost:3000") && allows("localhost", "https://lab.example"));
    assert_true(request.is_cross_origin);
    assert_false(allows("localhost", "http://lab.example") || allows("localhost", "https://lab.example:444"));
    assert_int_equal(access_allow_hosts(&policy, "http://sim.example", &why), DRENCH_INVALID);
    assert_int_equal(access_allow_origins(&policy, "https://lab.example/page", &why), DRENCH_INVALID);
    assert_int_equal(access_allow_hosts(&policy, "*", &why), DRENCH_OK);
    assert_int_equal(access_allow_origins(&policy, "*", &why), DRENCH_OK);
    assert_true(allows("any.example", "null"));
    assert_false(allows("any.example/\"><b>", NULL));
}

TEST(a_public_url_is_the_root_and_allows_its_host_and_origin) {
    settle("127.0.0.1:8080", NULL);
    assert_int_equal(access_set_public_url(&policy, "https://sim.example:8443/drench", &why), DRENCH_OK);
    assert_true(allows("sim.example:8443", NULL) && allows("127.0.0.1:8080", "https://sim.example:8443"));
    assert_string_equal(request.root, "https://sim.example:8443/drench/");
    assert_false(allows("127.0.0.1:8080", "https://sim.example"));
    assert_int_equal(access_set_public_url(&policy, "sim.example", &why), DRENCH_INVALID);
    assert_int_equal(access_set_public_url(&policy, "https://sim.example/#/", &why), DRENCH_INVALID);
}

TEST(beyond_loopback_a_token_is_made_and_printed) {
    const char *const addresses[] = {"0.0.0.0:8080", "[::]:8080", "192.0.2.1:8080"};
    char previous[TOKEN_SIZE] = "";
    for (int i = 0; i < 3; i++) {
        settle(addresses[i], NULL);
        assert_int_equal(strlen(policy.token), 48);
        assert_string_not_equal(policy.token, previous);
        memcpy(previous, policy.token, sizeof previous);
        assert_int_equal(unlink("drench-token"), 0);
        assert_true(welcome_mentions(addresses[i], policy.token));
        assert_true(welcome_mentions(addresses[i], i < 2 ? "http://localhost:8080/" : "http://192.0.2.1:8080/"));
        assert_true(allows("any.example", "http://any.example"));
        assert_false(allows("any.example", "http://other.example"));
    }
    settle("0.0.0.0:8080", "chosen-token");
    assert_string_equal(policy.token, "chosen-token");
    assert_false(welcome_mentions("0.0.0.0:8080", "chosen-token"));
    settle("[::1]:8080", NULL);
    assert_string_equal(policy.token, "");
}

TEST(whatever_opens_the_daemon_to_the_world_makes_a_token) {
    const struct {
        drench_status (*open)(access_policy *, const char *, fault *);
        const char *value;
        size_t token_length;
    } cases[] = {{access_set_public_url, "https://sim.example", 48},
                 {access_allow_hosts, "sim.example,*", 48},
                 {access_allow_origins, "*", 48},
                 {access_allow_hosts, "sim.example", 0},
                 {access_allow_origins, "http://localhost:3000", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        settle("127.0.0.1:8080", NULL);
        assert_int_equal(cases[i].open(&policy, cases[i].value, &why), DRENCH_OK);
        assert_int_equal(access_settle(&policy, ".", &why), DRENCH_OK);
        assert_int_equal(strlen(policy.token), cases[i].token_length);
    }
}

static mode_t mode_of(const char *path) {
    struct stat found;
    assert_int_equal(stat(path, &found), 0);
    return found.st_mode & ALLPERMS;
}

TEST(a_kept_token_is_private_wherever_it_is_written) {
    umask(022);
    settle("0.0.0.0:8080", NULL);
    assert_int_equal(mode_of("drench-token"), 0600);
    workspace_write("drench-token", "typed-by-hand\r\n");
    assert_int_equal(chmod("drench-token", 0664), 0);
    settle("0.0.0.0:8080", NULL);
    assert_string_equal(policy.token, "typed-by-hand");
    assert_int_equal(mode_of("drench-token"), 0600);
    assert_true(welcome_mentions("0.0.0.0:8080", "DRENCH_TOKEN=typed-by-hand\n"));
    assert_int_equal(mode_of("welcome.log"), 0600);

    workspace_write("drench-token", "");
    policy = (access_policy){.wants_token = true};
    assert_int_equal(access_settle(&policy, ".", &why), DRENCH_INVALID);
    assert_mentions(why.message, "drench-token does not hold a token");
}

TEST(only_the_whole_token_passes) {
    settle("127.0.0.1:8080", " s3/cr+t???~>>=\r\n");
    assert_int_equal(judge("Bearer s3/cr+t???~>>=", NULL), TOKEN_RIGHT);
    assert_int_equal(judge("bearer  s3/cr+t???~>>= ", NULL), TOKEN_RIGHT);
    const char *const wrong[] = {"Bearer ", "Bearer s3", "Bearer s3/cr+t???~>>==", "Bearer S3/cr+t???~>>="};
    for (int i = 0; i < 4; i++) assert_int_equal(judge(wrong[i], NULL), TOKEN_WRONG);
    assert_int_equal(judge("Basic s3/cr+t???~>>=", "drench"), TOKEN_ABSENT);
    assert_int_equal(judge(NULL, "drench, bearer.czMvY3IrdD8_P34-Pj0"), TOKEN_RIGHT);
    assert_int_equal(judge(NULL, "bearer.czMvY3IrdD8_P34-Pj0,drench"), TOKEN_RIGHT);
    assert_int_equal(judge(NULL, "drench, bearer.czMv"), TOKEN_WRONG);
    assert_int_equal(judge(NULL, "drench, bearer."), TOKEN_WRONG);
    assert_false(token_matches("", "", 0));
    assert_int_equal(access_set_listener(&policy, "127.0.0.1:0", " ", &why), DRENCH_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_daemon_s_own_origin_is_allowed),
        cmocka_unit_test(more_hosts_and_origins_can_be_allowed_as_people_type_them),
        cmocka_unit_test(a_public_url_is_the_root_and_allows_its_host_and_origin),
        workspace_test(beyond_loopback_a_token_is_made_and_printed),
        workspace_test(whatever_opens_the_daemon_to_the_world_makes_a_token),
        workspace_test(a_kept_token_is_private_wherever_it_is_written),
        cmocka_unit_test(only_the_whole_token_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
