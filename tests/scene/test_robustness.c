/* The parser under seeded damage, failing allocations and several threads. The sanitizers do half of the checking. */
#include "scene/json/json.h"
#include "support/scene_cases.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *const SEEDS[] = {CASES_TARP, CASES_STRIP, CASES_FULL, CASES_VESSELS};

static size_t pick(unsigned short *random, size_t count) { return (size_t)nrand48(random) % count; }

static int rounds(void) {
    const char *asked = getenv("MUTATION_ROUNDS");
    return asked ? (int)strtol(asked, NULL, 10) : 3000;
}

static void assert_utf8(const char *text) {
    assert_int_equal(json_lint_encoding(text, strlen(text)).status, DRENCH_OK);
}

static void check_cloth(const cloth_def *fabric) {
    int count = cloth_def_vertex_count(fabric);
    assert_in_range(count, 2, 1000000);
    assert_true(world_def_substep_rate(fabric) <= 2e7);
    for (int pin = 0; pin < fabric->pin_count; pin++)
        for (int i = 0; i < fabric->pins[pin].vertex_count; i++)
            assert_in_range(fabric->pins[pin].vertices[i], 0, count - 1);
}

static void check_accepted(const scene *parsed) {
    const world_def *def = scene_definition(parsed);
    for (int axis = 0; axis < 3; axis++) assert_in_range(def->domain.cells[axis], 1, DOMAIN_MAX_CELLS_A_SIDE);
    assert_true(world_def_estimate(def).starting_particles <= def->liquid.max_particles);
    for (int i = 0; i < def->cloth_count; i++) check_cloth(&def->cloths[i]);
    scene *again = cases_accept(scene_resolved_json(parsed), NULL);
    assert_string_equal(scene_resolved_json(again), scene_resolved_json(parsed));
    scene_destroy(again);
}

/* Whatever the text, it is refused with a usable report or accepted with a usable definition. */
static drench_status check_any(const char *text, size_t length) {
    scene *parsed = NULL;
    scene_report report = {0};
    drench_status status = scene_parse(text, length, NULL, 0, &parsed, &report);
    assert_true(status == DRENCH_OK || status == DRENCH_SYNTAX || status == DRENCH_INVALID);
    assert_int_equal(report.error_count == 0, status == DRENCH_OK);
    assert_int_equal(report.line > 0, status == DRENCH_SYNTAX);
    for (int i = 0; i < report.error_count; i++) {
        assert_utf8(report.errors[i].pointer);
        assert_utf8(report.errors[i].detail);
    }
    if (status == DRENCH_OK) check_accepted(parsed);
    scene_destroy(parsed);
    scene_report_clear(&report);
    return status;
}

static void damaged_bytes(void **state) {
    (void)state;
    static const char LIKELY[] = "{}[]\",:\\u0123456789-+.eE \n\xC3\xFF";
    unsigned short random[3] = {4, 5, 6};
    int outcomes[DRENCH_INVALID + 1] = {0};
    for (int round = 0; round < rounds(); round++) {
        const char *seed = SEEDS[round % CASES_COUNT(SEEDS)];
        size_t length = pick(random, 10) ? strlen(seed) : 1 + pick(random, strlen(seed));
        char *text = malloc(length); /* with no terminator, so that reading past it is caught */
        memcpy(text, seed, length);
        for (size_t edits = 1 + pick(random, 2); edits > 0; edits--)
            text[pick(random, length)] = LIKELY[pick(random, sizeof LIKELY)];
        outcomes[check_any(text, length)]++;
        free(text);
    }
    assert_true(outcomes[DRENCH_OK] > 0 && outcomes[DRENCH_SYNTAX] > 0 && outcomes[DRENCH_INVALID] > 0);
}

/* A value somewhere below `root`, and its parent. */
static cJSON *pick_node(unsigned short *random, cJSON *root, cJSON **parent) {
    cJSON *node = root;
    do {
        *parent = node;
        node = cJSON_GetArrayItem(node, (int)pick(random, (size_t)cJSON_GetArraySize(node)));
    } while (node->child && pick(random, 8));
    return node;
}

static void damage_value(unsigned short *random, cJSON *root) {
    static const char *const VALUES[] = {"0",          "-0",   "-1",   "1",    "2",        "0.5",       "1e-320",
                                         "1e-9",       "1e-4", "40",   "1e4",  "1e8",      "-1e8",      "1e300",
                                         "2147483648", "null", "true", "\"\"", "\"mesh\"", "\"strip\"", "\"sheet\"",
                                         "\"box\"",    "[]",   "{}",   "[[]]", "[{}]",     "[0,0]",     "[0,0,0]"};
    cJSON *parent = NULL, *donor = pick_node(random, root, &parent), *node = pick_node(random, root, &parent);
    size_t kind = pick(random, 6);
    if (kind == 0) {
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, node));
        return;
    }
    cJSON *value = kind == 1 ? cJSON_Duplicate(donor, true) : cJSON_Parse(VALUES[pick(random, CASES_COUNT(VALUES))]);
    if (cJSON_IsObject(parent))
        cJSON_ReplaceItemInObjectCaseSensitive(parent, node->string, value);
    else
        cJSON_ReplaceItemViaPointer(parent, node, value);
}

static void damaged_values(void **state) {
    (void)state;
    unsigned short random[3] = {7, 8, 9};
    int accepted = 0;
    for (int round = 0; round < rounds(); round++) {
        cJSON *tree = cJSON_Parse(SEEDS[round % CASES_COUNT(SEEDS)]);
        for (size_t edits = 1 + pick(random, 3); edits > 0; edits--) damage_value(random, tree);
        char *text = json_print(tree, false);
        accepted += check_any(text, strlen(text)) == DRENCH_OK;
        free(text);
        cJSON_Delete(tree);
    }
    assert_in_range(accepted, rounds() / 20, rounds() / 2);
}

static int allocations_left;

static void *failing_malloc(size_t size) {
    if (allocations_left-- != 0) return malloc(size);
    errno = ENOMEM;
    return NULL;
}

/* Fails cJSON's first allocation, then its second, and so on, until `attempt` no longer gets that far. */
static void fail_each_allocation(char *(*attempt)(void)) {
    char *wanted = attempt();
    cJSON_InitHooks(&(cJSON_Hooks){failing_malloc, free});
    for (int nth = 0;; nth++) {
        allocations_left = nth;
        char *got = attempt();
        if (got) assert_string_equal(got, wanted);
        bool finished = allocations_left >= 0, succeeded = got != NULL;
        free(got);
        assert_int_equal(succeeded, finished);
        if (finished) break;
    }
    cJSON_InitHooks(NULL);
    free(wanted);
}

static char *resolve_strip(void) {
    scene *parsed = NULL;
    scene_report report = {0};
    drench_status status = cases_parse(CASES_STRIP, "cloths.band.material.bend=0;air.gusts=0", &parsed, &report);
    assert_true(status == DRENCH_OK || status == DRENCH_NO_MEMORY);
    char *text = parsed ? strdup(scene_resolved_json(parsed)) : NULL;
    scene_destroy(parsed);
    scene_report_clear(&report);
    return text;
}

static void running_out_of_memory_is_reported(void **state) {
    (void)state;
    fail_each_allocation(resolve_strip);
}

static void *parse_often(void *wanted) {
    for (int i = 0; i < 50; i++) {
        scene *parsed = NULL;
        scene_report report = {0};
        bool same = cases_parse("[\"\\ud800\"]", NULL, &parsed, &report) == DRENCH_SYNTAX &&
                    cases_parse(CASES_FULL, NULL, &parsed, &report) == DRENCH_OK &&
                    strcmp(scene_resolved_json(parsed), wanted) == 0;
        scene_destroy(parsed);
        scene_report_clear(&report);
        if (!same) return NULL;
    }
    return wanted;
}

static void threads_may_parse_at_once(void **state) {
    (void)state;
    scene *parsed = cases_accept(CASES_FULL, NULL);
    pthread_t threads[4];
    for (size_t i = 0; i < CASES_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, parse_often, (void *)scene_resolved_json(parsed)), 0);
    for (size_t i = 0; i < CASES_COUNT(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    scene_destroy(parsed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_may_parse_at_once),
        cmocka_unit_test(damaged_bytes),
        cmocka_unit_test(damaged_values),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
