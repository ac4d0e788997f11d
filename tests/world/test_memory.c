/* A world asks its host before it takes more memory. `make lint` checks that it has no other way to get any. */
#include "support/trial.h"
#include "support/workspace.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double limit, most; /* bytes */
    int asked, refused; /* `refused` is the number of a question to refuse, or 0 */
} ledger;

static drench_status reserve(void *context, double total_bytes, fault *why) {
    ledger *book = context;
    if (++book->asked == book->refused || total_bytes > book->limit)
        return fault_set(why, DRENCH_NO_MEMORY, "over the limit");
    book->most = fmax(book->most, total_bytes);
    return DRENCH_OK;
}

static world_options options_for(ledger *book) { return (world_options){.reserve = reserve, .reserve_context = book}; }

TEST(contacts_that_outgrow_the_limit_fail_the_run_with_that_cause) {
    char *text = cases_stack(40);
    pool *workers;
    assert_int_equal(pool_create(3, &workers, &(fault){0}), DRENCH_OK);
    ledger book = {.limit = 10e6};
    world_options options = options_for(&book);
    options.workers = workers;
    trial run = trial_open_with(text, NULL, &options);
    const fault why = trial_failure(&run, 0.2);
    assert_int_equal(why.status, DRENCH_NO_MEMORY);
    assert_string_equal(why.message, "out of memory for contacts: over the limit");
    expect_between(book.most, 0.5 * book.limit, book.limit);
    expect_near(world_profile_of(run.sim).most_bytes, book.most, 0);
    trial_close(&run);
    pool_destroy(workers);
    free(text);
}

/* Creates, advances, saves, restores and advances. */
static drench_status live(const world_def *def, ledger *book, fault *why) {
    const world_options options = options_for(book);
    world *sim = NULL;
    void *saved = NULL;
    size_t size = 0;
    drench_status status = world_create(def, &options, &sim, why);
    if (status == DRENCH_OK) status = world_advance(sim, why);
    if (status == DRENCH_OK) status = world_save(sim, &saved, &size, why);
    world_destroy(sim);
    sim = NULL;
    if (status == DRENCH_OK) status = world_restore(def, &options, saved, size, &sim, why);
    if (status == DRENCH_OK) status = world_advance(sim, why);
    world_destroy(sim);
    free(saved);
    return status;
}

TEST(each_refusal_fails_the_call_with_its_cause) {
    scene *parsed =
        cases_accept(CASES_STRIP, "time={\"fps\":200};cloths.band.material=\"towel\";"
                                  "obstacles.o.shape={\"type\":\"sphere\",\"center\":[0.5,0.1],\"radius\":0.06}");
    ledger whole = {.limit = INFINITY};
    fault why;
    assert_int_equal(live(scene_definition(parsed), &whole, &why), DRENCH_OK);
    assert_in_range(whole.asked, 100, 2000);
    for (int number = 1; number <= whole.asked; number++) {
        ledger book = {.limit = INFINITY, .refused = number};
        assert_int_equal(live(scene_definition(parsed), &book, &why), DRENCH_NO_MEMORY);
        assert_mentions(why.message, "over the limit");
        assert_int_equal(book.asked, number);
    }
    scene_destroy(parsed);
}

static size_t save(trial *run) {
    void *saved;
    size_t size;
    assert_int_equal(world_save(run->sim, &saved, &size, &(fault){0}), DRENCH_OK);
    free(saved);
    return size;
}

TEST(a_saved_state_is_counted) {
    ledger book = {.limit = INFINITY};
    const world_options options = options_for(&book);
    trial run = trial_open_with(CASES_STRIP, NULL, &options);
    const double fresh = book.most, saved = (double)save(&run);
    expect_between(book.most - fresh, saved / 2, saved);
    trial_close(&run);
}

TEST(what_edits_and_saves_give_back_is_not_counted_again) {
    ledger book = {.limit = INFINITY};
    const world_options options = options_for(&book);
    trial run = trial_open_with(CASES_TARP, "cloths.tarp.shape.v=[0.05,0,0.5]", &options); /* slanted: a mesh */
    double warm = 0;
    for (int round = 0; round < 6; round++) {
        if (round == 2) warm = book.most;
        trial_edit(&run, round % 2 ? "{\"cloths\":{\"tarp\":{\"material\":{\"bend\":1e-4}}}}"
                                   : "{\"cloths\":{\"tarp\":{\"material\":{\"bend\":2e-4}}}}");
        save(&run);
    }
    expect_near(book.most, warm, 0);
    trial_close(&run);
}

TEST(motion_keys_are_in_the_estimate_and_in_the_count) {
    enum { KEYS = 2000 };
    char *keys = cases_repeat("[", "{\"time\":1", ".5}", KEYS, "]"), *setting, *patch;
    assert_true(asprintf(&setting, "cloths.band.pins.left.motion=%s", keys) > 0);
    assert_true(asprintf(&patch, "{\"cloths\":{\"band\":{\"pins\":{\"left\":{\"motion\":%s}}}}}", keys) > 0);
    ledger book = {.limit = INFINITY};
    const world_options options = options_for(&book);
    trial run = trial_open_with(CASES_STRIP, NULL, &options);
    const double counted = book.most, estimated = world_def_estimate(world_definition(run.sim)).memory_bytes;
    scene *keyed = cases_accept(CASES_STRIP, setting);
    expect_between((world_def_estimate(scene_definition(keyed)).memory_bytes - estimated) / KEYS, 1000, 2000);
    trial_edit(&run, patch);
    expect_between((book.most - counted) / KEYS, 1000, 2000);
    scene_destroy(keyed);
    trial_close(&run);
    free(keys);
    free(setting);
    free(patch);
}

/* Its directories span 40 MB. */
TEST(a_drop_in_a_large_domain_is_charged_only_for_the_pages_that_it_uses) {
    ledger book = {.limit = INFINITY};
    const world_options options = options_for(&book);
    trial run = trial_open_with("{\"domain\":{\"size\":[4,4,2],\"cell\":0.01},\"fills\":{\"f\":{\"shape\":"
                                "{\"type\":\"sphere\",\"center\":[1,1,1],\"radius\":0.03}}}}",
                                NULL, &options);
    trial_run_to(&run, 0.04);
    expect_below(book.most, 3e6);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contacts_that_outgrow_the_limit_fail_the_run_with_that_cause),
        cmocka_unit_test(each_refusal_fails_the_call_with_its_cause),
        cmocka_unit_test(a_saved_state_is_counted),
        cmocka_unit_test(what_edits_and_saves_give_back_is_not_counted_again),
        cmocka_unit_test(motion_keys_are_in_the_estimate_and_in_the_count),
        cmocka_unit_test(a_drop_in_a_large_domain_is_charged_only_for_the_pages_that_it_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
