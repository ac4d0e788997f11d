/* JSON text as people type and save it. */
#include "scene/json/json.h"
#include "support/scene_cases.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST "{\"domain\":{\"size\":[1,1,1]}"

static void expect_broken(const char *text, size_t length, int line, int column, const char *words) {
    scene *parsed = NULL;
    scene_report report = {0};
    assert_int_equal(scene_parse(text, length, NULL, 0, &parsed, &report), DRENCH_SYNTAX);
    assert_null(parsed);
    assert_int_equal(report.error_count, 1);
    assert_string_equal(report.errors[0].pointer, "");
    if (report.line != line || report.column != column || !strstr(report.errors[0].detail, words))
        fail_msg("%.*s: %d:%d: %s", (int)length, text, report.line, report.column, report.errors[0].detail);
    scene_report_clear(&report);
}

static void broken_text_is_given_its_cause_and_place(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int line, column;
        const char *words;
    } CASES[] = {
        {"", 1, 1, "empty"},
        {" \n", 2, 1, "empty"},
        {"\xEF\xBB\xBF", 1, 1, "empty"},
        {"{\n  // note\n}", 2, 3, "comments"},
        {"{\"a\": 1 /* m */}", 1, 9, "comments"},
        {"# note\n{}", 1, 1, "comments"},
        {"{\"a\": 1,\n}", 1, 8, "trailing comma"},
        {"{\r\n\"a\": [1, 2, ]}", 2, 11, "trailing comma"},
        {"{\r\r'a': 1}", 3, 1, "single"},
        {"{\"a\": 'b'}", 1, 7, "single"},
        {"{\u201Ca\u201D: 1}", 1, 2, "curly"},
        {"{\"a\u201D: 1}", 1, 2, "closing straight quote"},
        {"{\"a\": \"b\n}", 1, 7, "closing straight quote"},
        {"\xEF\xBB\xBF{\"é防\":\u00A01}", 1, 7, "no-break"},
        {"{\"a\": \u22121}", 1, 7, "minus"},
        {"{a: 1}", 1, 2, "key in double quotes"},
        {"{\"a\": tarp}", 1, 7, "double quotes"},
        {"{\"a\": True}", 1, 7, "true"},
        {"{\"a\": NaN}", 1, 7, "finite"},
        {"{\"a\": -Infinity}", 1, 7, "finite"},
        {"{\"a\": .5}", 1, 7, "0.5"},
        {"{\"a\": 0x10}", 1, 7, "not a JSON number"},
        {"{\"a\": 0,5}", 1, 9, "decimal point"},
        {"{\"a\": [0,05]}", 1, 10, "leading zero"},
        {"{\"a\": 2cm}", 1, 8, "units"},
        {"{\"a\": 1/30}", 1, 8, "arithmetic"},
        {"{\"a\": (1, 2)}", 1, 7, "square brackets"},
        {"{\"a\": 1\n \"b\": 2}", 2, 2, "a comma or }"},
        {"{\"a\": [1}", 1, 9, "a comma or ]"},
        {"{\"a\" = 1}", 1, 6, "colon"},
        {"{\"a\": }", 1, 7, "missing"},
        {"{\"a\": [1", 1, 9, "a ] is missing"},
        {"{\"a\": [1]", 1, 10, "a } is missing"},
        {"{} x", 1, 4, "more text"},
        {"{}}", 1, 3, "more text"},
        {"scene.json", 1, 1, "put @"},
        {"{\"a\": \"C:\\users\"}", 1, 10, "backslash"},
        {"{\"a\": \"\\", 1, 8, "backslash"},
        {"{\"a\": \"x\\u0000y\"}", 1, 9, "u0000"},
        {"{\"a\": \"\\ud83d\"}", 1, 8, "half"},
        {"{\"a\": \"B\xE2"
         "che\"}",
         1, 9, "not UTF-8"},
        {"\"\xED\xA0\x80\"", 1, 2, "not UTF-8"},     /* a surrogate */
        {"\"\xC0\xAF\"", 1, 2, "not UTF-8"},         /* overlong */
        {"\"\xF4\x90\x80\x80\"", 1, 2, "not UTF-8"}, /* past U+10FFFF */
        {"\"\xE9\x98", 1, 2, "not UTF-8"},           /* cut short */
    };
    for (size_t i = 0; i < CASES_COUNT(CASES); i++)
        expect_broken(CASES[i].text, strlen(CASES[i].text), CASES[i].line, CASES[i].column, CASES[i].words);
    expect_broken("\xFF\xFE{\0}\0", 6, 1, 1, "UTF-16");
    expect_broken("\xFE\xFF\0{\0}", 6, 1, 1, "UTF-16");
    expect_broken("{\0}\0", 4, 1, 1, "UTF-16");
    expect_broken("{}\0{}", 5, 1, 3, "zero byte");
    expect_broken(NULL, 0, 1, 1, "empty");
}

static void the_way_it_was_saved_changes_nothing(void **state) {
    (void)state;
    scene *plain = cases_accept("{\"name\":\"é😀\",\"domain\":{\"size\":[1,2],\"cell\":0.5}}", NULL);
    scene *saved = cases_accept("\xEF\xBB\xBF{\r\n\t\"domain\" : {\"cell\": 5E-1, \"size\": [1.0, 2.]},\r\n"
                                "\t\"name\": \"\\u00e9\\ud83d\\ude00\"}\r\n\r\n",
                                NULL);
    assert_string_equal(scene_resolved_json(saved), scene_resolved_json(plain));
    scene_destroy(plain);
    scene_destroy(saved);
}

static void only_the_given_bytes_are_read(void **state) {
    (void)state;
    scene *parsed = NULL;
    scene_report report = {0};
    assert_int_equal(scene_parse(LEAST "}junk", strlen(LEAST) + 1, NULL, 0, &parsed, &report), DRENCH_OK);
    scene_destroy(parsed);
}

static void expect_error(const char *text, const char *pointer, const char *words) {
    cases_expect_errors(text, &(cases_problem){NULL, pointer, words}, 1);
}

static void what_cjson_lets_through_is_refused(void **state) {
    (void)state;
    expect_error(LEAST ",\"seed\":1,\"seed\":1}", "/seed", "repeated");
    expect_error(LEAST ",\"metadata\":[{\"a/~\":1,\"b\":2,\"a\\/~\":3}]}", "/metadata/0/a~1~0", "repeated");
    expect_error(LEAST ",\"metadata\":{\"a\":[1e999]}}", "/metadata/a/0", "too large");
    expect_error("{\"domain\":{\"size\":[1,1,1e999]}}", "/domain/size/2", "too large");
    expect_error(LEAST ",\"Seed\":1}", "/Seed", "did you mean \"seed\"");
    expect_error("[]", "", "must be an object");
}

static char *nested(int depth) {
    static const char HEAD[] = LEAST ",\"metadata\":";
    char *text = calloc(sizeof HEAD + 2 * (size_t)depth, 1), *end = stpcpy(text, HEAD);
    memset(end, '[', depth - 1);
    memset(end + depth - 1, ']', depth - 1);
    end[2 * depth - 2] = '}';
    return text;
}

static void expect_too_much(char *text, const char *words) {
    expect_error(text, "", words);
    free(text);
}

static void text_has_limits(void **state) {
    (void)state;
    char *deepest = nested(JSON_MAX_DEPTH);
    scene_destroy(cases_accept(deepest, NULL));
    free(deepest);
    expect_too_much(nested(JSON_MAX_DEPTH + 1), "64 deep");
    expect_too_much(nested(100000), "64 deep");
    expect_too_much(cases_repeat("{\"", "k", NULL, JSON_MAX_KEY_BYTES / 2 + 1, "\":1}"), "256 bytes");

    char *text = calloc(SCENE_MAX_BYTES + 2, 1);
    memset(text, ' ', SCENE_MAX_BYTES + 1);
    expect_too_much(text, "32 MiB");
}

static void values_are_counted_before_a_tree_is_built(void **state) {
    (void)state;
    char *text = calloc(2 * JSON_MAX_VALUES + 2, 1);
    for (int i = 0; i <= 2 * JSON_MAX_VALUES; i++) text[i] = ",0"[i % 2];
    text[0] = '[';
    text[2 * JSON_MAX_VALUES] = ']';
    expect_too_much(text, "5000000 values");
}

static void expect_printed(double value, const char *wanted) {
    cJSON *number = scene_json_number(value);
    char *text = cJSON_PrintUnformatted(number);
    if (wanted) assert_string_equal(text, wanted);
    if (isfinite(value)) assert_true(strtod(text, NULL) == value);
    free(text);
    cJSON_Delete(number);
}

static void numbers_print_short_and_exact(void **state) {
    (void)state;
    expect_printed(0.1, "0.1");
    expect_printed(0.1 + 0.2, "0.30000000000000004");
    expect_printed(1.0 / 3, "0.3333333333333333");
    expect_printed(50000000, "50000000");
    expect_printed(9007199254740991, "9007199254740991");
    expect_printed(-DBL_MAX, "-1.7976931348623157e+308");
    expect_printed(NAN, "null");
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 5000; i++) expect_printed(ldexp(erand48(seed) / 3, i % 2000 - 1000), NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_text_is_given_its_cause_and_place),
        cmocka_unit_test(the_way_it_was_saved_changes_nothing),
        cmocka_unit_test(only_the_given_bytes_are_read),
        cmocka_unit_test(what_cjson_lets_through_is_refused),
        cmocka_unit_test(text_has_limits),
        cmocka_unit_test(values_are_counted_before_a_tree_is_built),
        cmocka_unit_test(numbers_print_short_and_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
