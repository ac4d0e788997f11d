/* What /metrics counts. */
#include "support/expect.h"
#include "support/service.h"

#include <stdlib.h>

static double metric(const char *series) {
    const char *text = web_expect(200, "GET", "/metrics", NULL)->body, *start = web_format("\n%s ", series);
    assert_mentions(text, start);
    return strtod(strstr(text, start) + strlen(start), NULL);
}

TEST(sessions_frames_and_time_are_counted) {
    const char *done = service_create(SHORT_SCENE, "pace=fast");
    service_outcome(done);
    assert_int_equal(metric("drench_frames_total"), 11);
    expect_above(metric("drench_stage_seconds_total{stage=\"pressure\"}"), 1e-6);
    expect_above(metric("drench_disk_used_bytes"), 4096);
    service_create(SLOW_SCENE, "");
    service_create(SLOW_SCENE, "paused=true");
    const char *const states[] = {"running", "paused", "finished", "failed"};
    for (int i = 0; i < 4; i++) assert_int_equal(metric(web_format("drench_sessions{state=\"%s\"}", states[i])), i < 3);
    expect_between(metric("drench_memory_reserved_bytes"), 1, metric("drench_memory_limit_bytes"));
    expect_above(metric("process_resident_memory_bytes"), 1e6);
    web_expect(204, "DELETE", done, NULL);
    assert_int_equal(metric("drench_frames_total"), 13); /* a counter never falls */
}

TEST(requests_and_viewers_are_counted) {
    web_expect(404, "GET", "/v1/sessions/a", NULL);
    web_expect(404, "GET", "/v1/sessions/b", NULL);
    web_expect(404, "BREW", "/tea", NULL);
    assert_int_equal(metric("drench_request_duration_seconds_count"), 3);
    assert_int_equal(metric("drench_requests_total{method=\"GET\",route=\"/v1/sessions/{id}\",code=\"404\"}"), 2);
    assert_int_equal(metric("drench_requests_total{method=\"other\",route=\"other\",code=\"404\"}"), 1);
    int stream = web_open_stream(web_format("%s/stream", service_create(SLOW_SCENE, "")));
    double sent = (double)web_message(stream)->size;
    sent += (double)web_message(stream)->size;
    assert_int_equal(metric("drench_viewers"), 1);
    eventually(metric("drench_stream_sent_bytes_total") == sent);
    web_close(stream);
    eventually(metric("drench_viewers") == 0 && metric("drench_connections") == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(sessions_frames_and_time_are_counted),
        service_test(requests_and_viewers_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
