/* The public library, used as a host program would. */
#include "support/scene_cases.h"

#include <drench/drench.h>

#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
/* 0.008 m³ of water, which falls freely for the whole duration. */
static const char BLOCK[] = CASES_JSON({
    "domain": {"size": [1, 1, 1], "cell": 0.05}, "time": {"duration": 0.2, "fps": 10},
    "fills": {"block": {"shape": {"type": "box", "min": [0.4, 0.6, 0.4], "max": [0.6, 0.8, 0.6]}}}});
/* clang-format on */

static drench_world *create(const char *json, int threads) {
    drench_world *handle = NULL;
    assert_int_equal(drench_world_create(json, strlen(json), threads, &handle, NULL), DRENCH_OK);
    return handle;
}

static cJSON *stats_of(drench_world *handle) {
    const char *text = NULL;
    assert_int_equal(drench_world_stats(handle, &text), DRENCH_OK);
    return cJSON_Parse(text);
}

/* By keys with a dot between each two. */
static const cJSON *item_at(const cJSON *root, const char *path) {
    char *copy = strdup(path);
    for (char *rest = copy; rest;) root = cJSON_GetObjectItemCaseSensitive(root, strsep(&rest, "."));
    free(copy);
    assert_non_null(root);
    return root;
}

static double number_at(const cJSON *root, const char *path) { return cJSON_GetNumberValue(item_at(root, path)); }

static void the_version_is_that_of_the_headers(void **state) {
    (void)state;
    assert_string_equal(drench_version(), DRENCH_VERSION);
}

static void water_falls_at_g(void **state) {
    (void)state;
    drench_world *handle = create(BLOCK, 0);
    assert_int_equal(drench_world_frame(handle), 0);
    assert_int_equal(drench_world_last_frame(handle), 2);
    for (int frame = 1; frame <= 2; frame++) {
        cJSON_Delete(stats_of(handle)); /* which must not be served again */
        assert_int_equal(drench_world_advance(handle), DRENCH_OK);
        assert_int_equal(drench_world_frame(handle), frame);
    }
    assert_string_equal(drench_world_failure(handle), "");

    const drench_tensor *tensor = drench_world_find_tensor(handle, "liquid.velocity");
    float velocity[512][3]; /* 64 cells of 8 particles */
    assert_int_equal(drench_tensor_bytes(tensor), sizeof velocity);
    assert_int_equal(drench_tensor_read(tensor, velocity, sizeof velocity), DRENCH_OK);
    for (int i = 0; i < 512; i++) assert_true(fabs(velocity[i][1] + 9.81 * 0.2) < 0.02);

    cJSON *stats = stats_of(handle);
    assert_true(number_at(stats, "frame") == 2 && number_at(stats, "time") == 0.2);
    assert_true(number_at(stats, "liquid.particles") == 512);
    assert_true(fabs(number_at(stats, "liquid.particle_volume") - 0.008 / 512) < 1e-12);
    assert_true(fabs(number_at(stats, "liquid.initial") - 0.008) < 1e-9);
    assert_true(number_at(stats, "liquid.free") == number_at(stats, "liquid.initial"));
    assert_true(number_at(stats, "liquid.emitted") == 0 && number_at(stats, "liquid.drained") == 0);
    assert_true(number_at(stats, "liquid.absorbed") == 0);
    cJSON_Delete(stats);
    drench_world_destroy(handle);
}

static void expect_cloth_stats(const char *json, const char *pin, int vertices, int dimensions) {
    drench_world *handle = create(json, 1);
    cJSON *stats = stats_of(handle);
    const cJSON *fabric = item_at(stats, "cloths")->child, *held = item_at(item_at(fabric, "pins"), pin);
    assert_true(number_at(fabric, "max_strain") < 1e-4 && number_at(fabric, "absorbed") == 0);
    assert_true(number_at(held, "vertices") == vertices);
    assert_int_equal(cJSON_GetArraySize(item_at(held, "force")), dimensions);
    assert_null(item_at(stats, "obstacles")->child);
    assert_null(item_at(stats, "probes")->child);
    cJSON_Delete(stats);
    drench_world_destroy(handle);
}

static void stats_have_a_force_for_each_pin(void **state) {
    (void)state;
    expect_cloth_stats(CASES_TARP, "rim", 32, 3);
    expect_cloth_stats(CASES_STRIP, "left", 1, 2);
}

static void tensors_are_listed_and_described(void **state) {
    (void)state;
    drench_world *handle = create(CASES_TARP, 1);
    int count = drench_world_tensor_count(handle);
    for (int i = 0; i < count; i++) {
        const drench_tensor *tensor = drench_world_tensor(handle, i);
        assert_ptr_equal(drench_world_find_tensor(handle, drench_tensor_name(tensor)), tensor);
    }
    assert_null(drench_world_tensor(handle, -1));
    assert_null(drench_world_tensor(handle, count));
    assert_null(drench_world_find_tensor(handle, "liquid"));

    const drench_tensor *ids = drench_world_find_tensor(handle, "liquid.id");
    assert_true(drench_tensor_type(ids) == DRENCH_I64 && drench_tensor_rank(ids) == 1);
    assert_true(drench_tensor_extent(ids, 0) == 0 && drench_tensor_extent(ids, 1) == -1);
    assert_int_equal(drench_tensor_read(ids, NULL, 0), DRENCH_OK);
    assert_int_equal(drench_tensor_type(drench_world_find_tensor(handle, "cloths.tarp.triangles")), DRENCH_I32);

    const drench_tensor *position = drench_world_find_tensor(handle, "cloths.tarp.position");
    assert_true(drench_tensor_type(position) == DRENCH_F32 && drench_tensor_rank(position) == 2);
    assert_true(drench_tensor_extent(position, 0) == 81 && drench_tensor_extent(position, 1) == 3);
    float room[82][3];
    assert_int_equal(drench_tensor_read(position, room, drench_tensor_bytes(position) - 1), DRENCH_INVALID);
    assert_int_equal(drench_tensor_read(position, (char *)room + 1, sizeof room - 1), DRENCH_INVALID);
    assert_int_equal(drench_tensor_read(NULL, room, sizeof room), DRENCH_NOT_FOUND);
    assert_int_equal(drench_tensor_read(position, room, sizeof room), DRENCH_OK);
    assert_float_equal(room[80][2], 0.9, 1e-6);

    assert_int_equal(drench_world_advance(handle), DRENCH_OK);
    assert_true(drench_tensor_extent(drench_world_find_tensor(handle, "liquid.id"), 0) > 0);
    drench_world_destroy(handle);
}

static drench_report *report_of(const char *json, int threads, drench_status wanted) {
    drench_world *handle = NULL;
    drench_report *report = NULL;
    assert_int_equal(drench_world_create(json, strlen(json), threads, &handle, &report), wanted);
    assert_int_equal(handle != NULL, wanted == DRENCH_OK);
    assert_non_null(report);
    drench_world_destroy(handle);
    return report;
}

static void a_refusal_comes_with_its_reasons(void **state) {
    (void)state;
    drench_report *report =
        report_of("{\"domain\":{\"size\":[1,1]},\"sed\":1,\"time\":{\"fps\":0}}", 1, DRENCH_INVALID);
    assert_int_equal(drench_report_error_count(report), 2);
    assert_non_null(strstr(drench_report_error_detail(report, 0), "\"seed\""));
    assert_string_equal(drench_report_error_pointer(report, 1), "/time/fps");
    assert_null(drench_report_error_pointer(report, 2));
    assert_null(drench_report_error_detail(report, -1));
    assert_int_equal(drench_report_line(report), 0);
    assert_null(drench_report_size(report));
    drench_report_destroy(report);

    drench_world *empty;
    static const char EMPTY[] = "{\"domain\":{\"size\":[1,1]}}";
    assert_int_equal(drench_world_create(EMPTY, strlen(EMPTY), 1, &empty, &report), DRENCH_OK);
    drench_world_destroy(empty);
    assert_non_null(strstr(drench_report_size(report), "\"cells\":4096,"));
    drench_report_destroy(report);

    report = report_of("{\n\"a\":1,}", 1, DRENCH_SYNTAX);
    assert_true(drench_report_line(report) == 2 && drench_report_column(report) == 6);
    drench_report_destroy(report);

    report = report_of(BLOCK, -1, DRENCH_INVALID);
    assert_non_null(strstr(drench_report_error_detail(report, 0), "threads"));
    drench_report_destroy(report);

    drench_world *handle = NULL;
    assert_int_equal(drench_world_create("{}", 2, 1, &handle, NULL), DRENCH_INVALID);
    assert_int_equal(drench_report_error_count(NULL) + drench_report_warning_count(NULL), 0);
    drench_report_destroy(NULL);
}

static void warnings_come_with_a_world(void **state) {
    (void)state;
    drench_report *report = report_of("{\"domain\":{\"size\":[1,1.4],\"cell\":1}}", 1, DRENCH_OK);
    assert_true(drench_report_error_count(report) == 0 && drench_report_warning_count(report) == 1);
    assert_string_equal(drench_report_warning_pointer(report, 0), "/domain/size/1");
    assert_non_null(strstr(drench_report_warning_detail(report, 0), "1.4 m becomes 1 m"));
    assert_null(drench_report_warning_detail(report, 1));
    drench_report_destroy(report);
}

static void a_world_that_fails_stays_failed(void **state) {
    (void)state;
    /* A closed box of 1 m² that is given 0.3 m² in each frame. */
    drench_world *handle = create("{\"domain\":{\"size\":[1,1],\"cell\":0.25},\"sources\":{\"tap\":{\"rate\":9,"
                                  "\"shape\":{\"type\":\"box\",\"min\":[0,0],\"max\":[1,1]}}}}",
                                  1);
    assert_int_equal(drench_world_last_frame(handle), -1);
    int completed = 0;
    while (completed < 10 && drench_world_advance(handle) == DRENCH_OK) completed++;
    assert_in_range(completed, 2, 9);
    assert_non_null(strstr(drench_world_failure(handle), "\"tap\""));
    assert_int_equal(drench_world_advance(handle), DRENCH_FAILED);
    assert_int_equal(drench_world_frame(handle), completed);
    const char *stats = "";
    assert_int_equal(drench_world_stats(handle, &stats), DRENCH_FAILED);
    assert_null(stats);
    assert_null(drench_world_find_tensor(handle, "liquid.position"));
    drench_world_destroy(handle);
}

/* ---- Nothing around a world changes what it gives. ---- */

typedef struct {
    int threads;
    char stats[1024];
    float velocity[2048];
} outcome;

static void *run_strip(void *result) {
    outcome *out = result;
    drench_world *handle = NULL;
    const char *stats = "";
    drench_status status = drench_world_create(CASES_STRIP, strlen(CASES_STRIP), out->threads, &handle, NULL);
    for (int frame = 0; frame < 6 && status == DRENCH_OK; frame++) status = drench_world_advance(handle);
    if (status == DRENCH_OK) status = drench_world_stats(handle, &stats);
    if (status == DRENCH_OK)
        status = drench_tensor_read(drench_world_find_tensor(handle, "liquid.velocity"), out->velocity,
                                    sizeof out->velocity);
    snprintf(out->stats, sizeof out->stats, "%s", stats);
    drench_world_destroy(handle);
    return status == DRENCH_OK ? out : NULL;
}

static void expect_the_usual(const outcome *got) {
    outcome usual = {.threads = 1};
    assert_non_null(run_strip(&usual));
    assert_string_equal(got->stats, usual.stats);
    assert_memory_equal(got->velocity, usual.velocity, sizeof usual.velocity);
}

static void worlds_may_run_at_once(void **state) {
    (void)state;
    outcome outcomes[] = {{.threads = 1}, {.threads = 2}, {.threads = 3}};
    pthread_t hosts[CASES_COUNT(outcomes)];
    for (size_t i = 0; i < CASES_COUNT(hosts); i++)
        assert_int_equal(pthread_create(&hosts[i], NULL, run_strip, &outcomes[i]), 0);
    for (size_t i = 0; i < CASES_COUNT(hosts); i++) pthread_join(hosts[i], NULL);
    for (size_t i = 0; i < CASES_COUNT(hosts); i++) expect_the_usual(&outcomes[i]);
}

static void the_hosts_rounding_mode_changes_nothing(void **state) {
    (void)state;
    outcome got = {.threads = 2};
    fesetround(FE_UPWARD);
    run_strip(&got);
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(mode, FE_UPWARD);
    expect_the_usual(&got);
}

static void shell(const char *command) {
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c): the commands are fixed text
}

/* A machine may have no locale with a decimal comma, so this compiles one. localedef exits with 1 for the categories
 * that are left out. */
static void set_comma_locale(void) {
    char folder[] = "/tmp/drench-locale-XXXXXX";
    assert_non_null(mkdtemp(folder));
    setenv("LOCPATH", folder, 1);
    shell("localedef --quiet -c -f tests/library/comma.charmap -i tests/library/comma.locale \"$LOCPATH/comma\" || [ "
          "$? = 1 ]");
    const char *chosen = setlocale(LC_NUMERIC, "comma");
    shell("rm -r \"$LOCPATH\"");
    unsetenv("LOCPATH");
    assert_non_null(chosen);
}

static void a_file_is_opened_only_from_a_given_folder(void **state) {
    (void)state;
    static const char JSON[] = "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.05}, \"fills\": {\"f\": {\"shape\":"
                               " {\"type\": \"mesh\", \"file\": \"fixtures/wedge.obj\"}}}}";
    drench_world *handle = NULL;
    drench_report *report = NULL;
    assert_int_equal(drench_world_create(JSON, strlen(JSON), 1, &handle, &report), DRENCH_INVALID);
    assert_non_null(strstr(drench_report_error_detail(report, 0), "inline"));
    drench_report_destroy(report);
    assert_int_equal(drench_world_create_in(".", JSON, strlen(JSON), 1, &handle, NULL), DRENCH_INVALID);
    assert_int_equal(drench_world_create_in("tests", JSON, strlen(JSON), 1, &handle, NULL), DRENCH_OK);
    /* 1/48 m³, at 8 particles a cell. */
    assert_in_range(drench_tensor_extent(drench_world_find_tensor(handle, "liquid.id"), 0), 1270, 1400);
    drench_world_destroy(handle);
}

static void a_comma_locale_changes_nothing(void **state) {
    set_comma_locale();
    outcome got = {.threads = 1};
    run_strip(&got);
    warnings_come_with_a_world(state);
    a_file_is_opened_only_from_a_given_folder(state);
    char half[8];
    snprintf(half, sizeof half, "%g", 0.5);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(half, "0,5");
    expect_the_usual(&got);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_that_of_the_headers),        cmocka_unit_test(water_falls_at_g),
        cmocka_unit_test(stats_have_a_force_for_each_pin),           cmocka_unit_test(tensors_are_listed_and_described),
        cmocka_unit_test(a_refusal_comes_with_its_reasons),          cmocka_unit_test(warnings_come_with_a_world),
        cmocka_unit_test(a_world_that_fails_stays_failed),           cmocka_unit_test(worlds_may_run_at_once),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing),   cmocka_unit_test(a_comma_locale_changes_nothing),
        cmocka_unit_test(a_file_is_opened_only_from_a_given_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
