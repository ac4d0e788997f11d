#include "support/invocation.h"

#include <cjson/cJSON.h>

static double number(const cJSON *figures, const char *key) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(figures, key);
    if (!cJSON_IsNumber(value)) fail_msg("%s is not a number", key);
    return cJSON_GetNumberValue(value);
}

static void it_prints_one_object_and_writes_nothing(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    cJSON *figures = cJSON_ParseWithOpts(drench_exits(0, "bench", "a.json", "--threads", "2")->out, NULL, true);
    assert_int_equal(workspace_count("."), 1);
    assert_true(number(figures, "simulated_seconds") == 0.2);
    assert_true(number(figures, "threads") == 2);
    assert_true(number(figures, "particles") == 8 * 4 * 4);
    assert_true(number(figures, "steps") >= 2);
    assert_true(number(figures, "particle_steps") == number(figures, "steps") * number(figures, "particles"));
    assert_true(number(figures, "particle_steps_per_second") > 0);
    assert_true(number(figures, "peak_memory_bytes") > 1e5);
    const cJSON *phases = cJSON_GetObjectItemCaseSensitive(figures, "phases"), *phase = NULL;
    double seconds = 0;
    cJSON_ArrayForEach(phase, phases) seconds += number(phases, phase->string);
    assert_true(seconds > number(phases, "setup") && seconds <= number(figures, "wall_seconds") + 1e-4);
    cJSON_Delete(figures);
}

static void a_checked_build_prints_its_ledger(void **state) {
    (void)state;
    workspace_write("a.json",
                    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.05}, \"time\": {\"duration\": 0.2}, \"fills\": "
                    "{\"a\": {\"shape\": {\"type\": \"box\", \"min\": [0.4, 0.6], \"max\": [0.6, 0.8]}}}}");
    cJSON *figures = cJSON_Parse(drench_exits(0, "bench", "a.json")->out);
    const cJSON *ledger = cJSON_GetObjectItemCaseSensitive(figures, "ledger");
    const double mass = 1000 * 0.2 * 0.2 * 0.05, speed = 9.81 * 0.2;
    const cJSON *impulse = cJSON_GetObjectItemCaseSensitive(ledger, "gravity_impulse");
    assert_float_equal(cJSON_GetNumberValue(cJSON_GetArrayItem(impulse, 1)), -mass * speed, 1e-4);
    double kinetic = 0;
    for (const cJSON *stage = impulse->next; stage; stage = stage->next) kinetic += number(stage, "liquid_kinetic");
    assert_float_equal(kinetic, mass * speed * speed / 2, 1e-2);
    cJSON_Delete(figures);
}

static void the_baseline_kernels_can_be_forced(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    assert_mentions(drench_exits(0, "bench", "a.json", "--baseline")->out, "\"kernels\": \"baseline\"");
}

static void it_needs_a_duration(void **state) {
    (void)state;
    workspace_write("a.json", "{\"domain\": {\"size\": [1, 1]}}");
    assert_mentions(drench_exits(2, "bench", "a.json")->err, "time.duration");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(it_prints_one_object_and_writes_nothing),
        workspace_test(a_checked_build_prints_its_ledger),
        workspace_test(the_baseline_kernels_can_be_forced),
        workspace_test(it_needs_a_duration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
