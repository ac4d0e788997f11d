#include "record/recording/stats_csv.h"
#include "support/sample_frames.h"
#include "support/workspace.h"

#include <stdlib.h>
#include <unistd.h>

static fault why;
static char table[4096];

static drench_status tabulate(const char *const *stats, int count) {
    unlink("run.drench");
    recording *file = sample_recording("run.drench", 0, 0);
    for (int number = 0; number < count; number++) {
        unsigned char *bytes = NULL;
        frame *next = frame_allocate(number, stats[number], 1, &bytes);
        bytes[0] = 0;
        assert_int_equal(sample_append(file, next, &why), DRENCH_OK);
        frame_release(next);
    }
    table[0] = '\0';
    FILE *out = fmemopen(table, sizeof table, "w");
    drench_status status = stats_csv_write(file, out, &why);
    fclose(out);
    recording_close(file);
    return status;
}

static void columns_are_dotted_paths_with_an_axis_for_vectors(void **state) {
    (void)state;
    const char *stats = "{\"frame\":0,\"cloths\":{\"-a\":{\"pins\":{\"rim\":{\"force\":[0,-40.2,1e-9]}}}},"
                        "\"obstacles\":{},\"probes\":{\"p\":[1,2]}}";
    assert_int_equal(tabulate(&stats, 1), DRENCH_OK);
    assert_string_equal(table, "frame,cloths.-a.pins.rim.force.x,cloths.-a.pins.rim.force.y,cloths.-a.pins.rim.force.z,"
                               "probes.p.x,probes.p.y\n0,0,-40.2,1e-09,1,2\n");
}

static void numbers_keep_every_bit(void **state) {
    (void)state;
    const char *stats = "{\"a\":0.1,\"b\":0.30000000000000004,\"c\":0.3333333333333333,\"d\":9007199254740991}";
    assert_int_equal(tabulate(&stats, 1), DRENCH_OK);
    assert_string_equal(table, "a,b,c,d\n0.1,0.30000000000000004,0.3333333333333333,9007199254740991\n");
}

static void a_stat_that_comes_or_goes_leaves_empty_cells(void **state) {
    (void)state;
    const char *stats[] = {"{\"a\":1,\"b\":2}", "{\"c\":3,\"b\":4,\"a\":5}", "{\"c\":6}"};
    assert_int_equal(tabulate(stats, 3), DRENCH_OK);
    assert_string_equal(table, "a,b,c\n1,2,\n5,4,3\n,,6\n");
}

static void names_that_differ_only_in_digits_have_columns_of_their_own(void **state) {
    (void)state;
    const char *stats[] = {"{\"p1\":1}", "{\"p1\":-2.5e-07}", "{\"p2\":3}", "{\"p2\":[4,5]}"};
    assert_int_equal(tabulate(stats, 4), DRENCH_OK);
    assert_string_equal(table, "p1,p2,p2.x,p2.y\n1,,,\n-2.5e-07,,,\n,3,,\n,,4,5\n");
}

static void damaged_stats_and_formulas_never_reach_the_table(void **state) {
    (void)state;
    char deep[2000] = "";
    char *end = deep;
    for (int i = 0; i < 300; i++) end = stpcpy(end, "{\"a\":");
    memset(stpcpy(end, "1"), '}', 300);
    const char *bad[] = {
        "{\"a\":",           "[1]", "{\"=1+1\":1}", "{\"-A1\":1}", "{\"a\":{\"b,c\":1}}", "{\"a\":1e999}",
        "{\"a\":[1,2,3,4]}", deep};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        const char *stats[] = {"{\"a\":1}", bad[i]};
        assert_int_equal(tabulate(stats, 2), DRENCH_INVALID);
        assert_mentions(why.message, "frame 1");
        assert_string_equal(table, strstr(bad[i], "1e999") ? "a\n1\n" : ""); /* the survey passes over numbers */
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(columns_are_dotted_paths_with_an_axis_for_vectors),
        workspace_test(numbers_keep_every_bit),
        workspace_test(a_stat_that_comes_or_goes_leaves_empty_cells),
        workspace_test(names_that_differ_only_in_digits_have_columns_of_their_own),
        workspace_test(damaged_stats_and_formulas_never_reach_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
