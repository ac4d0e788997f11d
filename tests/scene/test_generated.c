/* The schema and the reference must be what the field table gives. With REWRITE=1 this writes them instead. */
#include "support/scene_cases.h"
#include "support/scene_reference.h"

#include <stdlib.h>
#include <string.h>

static const char SCHEMA[] = "api/scene.schema.json", PAGE[] = "docs/scenes.md";
static const char MARKER[] = "<!-- The rest of this page is written from server/scene/fields.c. -->\n";

static char *read_whole(const char *path) {
    char *text = NULL;
    size_t size = 0;
    FILE *in = fopen(path, "r");
    assert_non_null(in);
    assert_true(getdelim(&text, &size, '\0', in) > 0);
    fclose(in);
    return text;
}

static void expect_contents(const char *path, const char *wanted) {
    if (getenv("REWRITE")) {
        FILE *out = fopen(path, "w");
        assert_non_null(out);
        fputs(wanted, out);
        assert_int_equal(fclose(out), 0);
    }
    char *text = read_whole(path);
    bool fresh = strcmp(text, wanted) == 0;
    free(text);
    if (!fresh) fail_msg("%s is stale: run this test with REWRITE=1", path);
}

static void the_schema_is_fresh(void **state) {
    (void)state;
    char *schema = scene_schema_json(), *wanted = NULL;
    assert_non_null(schema);
    assert_true(asprintf(&wanted, "%s\n", schema) > 0);
    expect_contents(SCHEMA, wanted);
    free(wanted);
    free(schema);
}

static void the_reference_is_fresh(void **state) {
    (void)state;
    char *page = read_whole(PAGE), *marker = strstr(page, MARKER), *wanted = NULL;
    assert_non_null(marker);
    size_t length = 0;
    FILE *out = open_memstream(&wanted, &length);
    fprintf(out, "%.*s%s", (int)(marker - page), page, MARKER);
    reference_write(out);
    assert_int_equal(fclose(out), 0);
    expect_contents(PAGE, wanted);
    free(wanted);
    free(page);
}

static void the_examples_on_the_page_are_sound(void **state) {
    (void)state;
    static const char FENCE[] = "```json\n";
    char *page = read_whole(PAGE);
    int examples = 0;
    for (char *start = strstr(page, FENCE); start; start = strstr(start, FENCE), examples++) {
        start += strlen(FENCE);
        char *example = strndup(start, strcspn(start, "`"));
        cases_expect_clean(example, (const char *[]){NULL}, 1);
        free(example);
    }
    assert_true(examples > 0);
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_is_fresh),
        cmocka_unit_test(the_reference_is_fresh),
        cmocka_unit_test(the_examples_on_the_page_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
