/* Admission and listing. */
#include "support/sample_sessions.h"
#include "support/scene_cases.h"

#include <stdlib.h>

static void assert_refused(registry *all, drench_status status, const char *cause) {
    int stored = workspace_count("data/sessions");
    session *made = NULL;
    fault why;
    assert_int_equal(registry_create(all, sample_scene(SLOW_SCENE), &(session_options){.recorded = true}, &made, &why),
                     status);
    assert_null(made);
    assert_mentions(why.message, cause);
    assert_int_equal(workspace_count("data/sessions"), stored);
}

static registry *registry_with_memory_for(double runs) {
    scene *parsed = sample_scene(SLOW_SCENE);
    registry_options options = sample_registry_options();
    options.memory_bytes = runs * world_def_estimate(scene_definition(parsed)).memory_bytes;
    scene_destroy(parsed);
    return sample_registry(&options);
}

static void run_to_the_end(registry *all, bool recorded) {
    session *subject = sample_session(all, SHORT_SCENE, PACE_FAST, recorded);
    assert_int_equal(sample_outcome(subject).state, SESSION_FINISHED);
    session_release(subject);
}

static void delete_newest(registry *all) {
    session *newest = NULL;
    fault why;
    assert_int_equal(registry_list(all, &(int64_t){INT64_MAX}, &newest, 1), 1);
    assert_int_equal(registry_delete(all, newest, &why), DRENCH_OK);
    session_release(newest);
}

static void a_scene_over_the_whole_budget_is_invalid(void **state) {
    (void)state;
    registry *all = registry_with_memory_for(0.99);
    assert_refused(all, DRENCH_INVALID, "memory budget");
    registry_close(all);
}

static void delete_and_release(registry *all, session *subject) {
    fault why;
    assert_int_equal(registry_delete(all, subject, &why), DRENCH_OK);
    session_release(subject);
}

static void sessions_queue_for_memory_and_start_in_order(void **state) {
    (void)state;
    registry *all = registry_with_memory_for(1.5);
    session *made[4];
    for (int i = 0; i < 4; i++) {
        made[i] = sample_session(all, SLOW_SCENE, PACE_REALTIME, i % 2);
        assert_int_equal(sample_state(made[i]), i == 0 ? SESSION_RUNNING : SESSION_QUEUED);
    }
    assert_int_equal(registry_usage_of(all).sessions[SESSION_QUEUED], 3);
    delete_and_release(all, made[2]);
    delete_and_release(all, made[0]);
    session_await_frame(made[1], 0, SESSION_NO_CLIENT);
    assert_int_equal(sample_state(made[1]), SESSION_RUNNING);
    assert_int_equal(sample_state(made[3]), SESSION_QUEUED);
    delete_and_release(all, made[1]);
    session_await_frame(made[3], 0, SESSION_NO_CLIENT);
    delete_and_release(all, made[3]);
    run_to_the_end(all, true);
    assert_true(registry_usage_of(all).memory_bytes == 0);
    run_to_the_end(all, false);
    assert_in_range(registry_usage_of(all).memory_bytes, 64 * 32, 20000); /* its last frame, and its scene */
    registry_close(all);
}

/* The stack is estimated at 13 MB and needs about 40. The others hold 8.4 MB each. */
static void a_run_that_outgrows_its_estimate_waits_for_the_memory_that_others_hold(void **state) {
    (void)state;
    enum { OTHERS = 5 };
    char *stack = cases_stack(30);
    registry *all = registry_with_memory_for(OTHERS + 1.6);
    session *alone = sample_session(all, stack, PACE_FAST, true), *others[OTHERS];
    assert_int_equal(sample_outcome(alone).state, SESSION_FINISHED);
    for (int i = 0; i < OTHERS; i++) others[i] = sample_session(all, SLOW_SCENE, PACE_REALTIME, false);
    session *crowded = sample_session(all, stack, PACE_FAST, true);
    session_await_frame(crowded, 0, SESSION_NO_CLIENT);
    eventually(sample_state(crowded) != SESSION_RUNNING);
    assert_int_equal(sample_state(crowded), SESSION_QUEUED);
    for (int i = 0; i < OTHERS; i++) delete_and_release(all, others[i]);
    eventually(sample_state(crowded) >= SESSION_FINISHED);
    assert_int_equal(sample_state(crowded), SESSION_FINISHED);
    assert_true(sample_same_frame(crowded, alone, 6));
    session_release(alone);
    session_release(crowded);
    registry_close(all);
    free(stack);
}

static void a_step_that_is_crowded_out_leaves_its_session_paused(void **state) {
    (void)state;
    enum { OTHERS = 5 };
    char *stack = cases_stack(30);
    registry *all = registry_with_memory_for(OTHERS + 1.6);
    session *subject = sample_paused(all, stack, true), *others[OTHERS];
    sample_outcome(subject);
    for (int i = 0; i < OTHERS; i++) others[i] = sample_session(all, SLOW_SCENE, PACE_REALTIME, false);
    session_status status;
    frame *newest = NULL;
    fault why;
    assert_int_equal(session_step(subject, NULL, 6, SESSION_NO_CLIENT, &status, &newest, &why), DRENCH_NO_MEMORY);
    assert_int_equal(sample_state(subject), SESSION_PAUSED);
    for (int i = 0; i < OTHERS; i++) delete_and_release(all, others[i]);
    assert_int_equal(sample_step(subject, NULL, 6).state, SESSION_FINISHED);
    session_release(subject);
    registry_close(all);
    free(stack);
}

static drench_status add_moving_source(session *subject, int keys) {
    session_edit edit = {0};
    char *patch = NULL, *edited = NULL;
    FILE *out = open_memstream(&patch, &edit.size);
    fputs("{\"sources\": {\"s\": {\"rate\": 0, \"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.5], "
          "\"radius\": 0.2}, \"motion\": [",
          out);
    for (int key = 1; key <= keys; key++) fprintf(out, "{\"time\": %d}%s", key, key < keys ? "," : "]}}}");
    fclose(out);
    edit.patch = patch;
    fault why;
    drench_status status = session_apply_edit(subject, &edit, SESSION_NO_CLIENT, &edited, &why);
    if (status != DRENCH_OK) assert_mentions(why.message, "--max-memory");
    scene_report_clear(&edit.report);
    free(edited);
    free(patch);
    return status;
}

/* A key takes over a kilobyte, and the budget is 21 MB. */
static void an_edit_that_does_not_fit_changes_nothing(void **state) {
    (void)state;
    registry *all = registry_with_memory_for(2.5);
    session *subject = sample_paused(all, ENDLESS_SCENE, false);
    session *other = sample_session(all, SLOW_SCENE, PACE_REALTIME, false);
    assert_int_equal(add_moving_source(subject, 40000), DRENCH_INVALID);
    assert_int_equal(add_moving_source(subject, 12000), DRENCH_NO_MEMORY);
    const session_status status = sample_step(subject, NULL, 1);
    assert_true(status.state == SESSION_PAUSED && status.edits == 0);
    delete_and_release(all, other);
    assert_int_equal(add_moving_source(subject, 12000), DRENCH_OK);
    session_release(subject);
    registry_close(all);
}

static void paused_sessions_take_turns_in_one_place(void **state) {
    (void)state;
    registry_options options = sample_registry_options();
    options.max_running = 1;
    registry *all = sample_registry(&options);
    session *pair[] = {sample_paused(all, ENDLESS_SCENE, true), sample_paused(all, ENDLESS_SCENE, false)};
    sample_outcome(pair[0]);
    for (int round = 0; round < 3; round++)
        for (int i = 0; i < 2; i++) sample_step(pair[i], round == 1 ? TILT : NULL, 4);
    assert_true(sample_same_frame(pair[0], pair[1], 12));

    session *endless = sample_session(all, SLOW_SCENE, PACE_REALTIME, false);
    session_await_frame(endless, 0, SESSION_NO_CLIENT); /* once the paused one has lain idle */
    session_status status;
    frame *newest = NULL;
    fault why;
    assert_int_equal(session_step(pair[0], NULL, 1, SESSION_NO_CLIENT, &status, &newest, &why), DRENCH_NO_MEMORY);
    assert_mentions(why.message, "--max-running");
    assert_int_equal(sample_resume(pair[0]).state, SESSION_QUEUED);
    delete_and_release(all, endless);
    session_await_frame(pair[0], 20, SESSION_NO_CLIENT);
    for (int i = 0; i < 2; i++) session_release(pair[i]);
    registry_close(all);
}

static void sessions_are_limited(void **state) {
    (void)state;
    registry_options options = sample_registry_options();
    options.max_sessions = 2;
    registry *all = sample_registry(&options);
    run_to_the_end(all, false);
    run_to_the_end(all, false);
    assert_refused(all, DRENCH_NO_MEMORY, "limit of 2 sessions (--max-sessions)");
    delete_newest(all);
    run_to_the_end(all, false);
    registry_close(all);
}

static void a_session_that_cannot_be_stored_gives_its_place_back(void **state) {
    (void)state;
    registry_options options = sample_registry_options();
    options.max_sessions = options.max_running = 1;
    registry *all = sample_registry(&options);
    assert_int_equal(rmdir("data/sessions"), 0);
    workspace_write("data/sessions", "");
    assert_refused(all, DRENCH_IO, "data/sessions");
    run_to_the_end(all, false);
    registry_close(all);
}

static void a_stopped_run_that_no_longer_fits_waits_for_a_start_that_has_room(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session_release(sample_session(all, SLOW_SCENE, PACE_REALTIME, true));
    registry_close(all);
    for (int runs = 0; runs <= 1; runs++) {
        all = registry_with_memory_for(runs);
        session *subject = NULL;
        assert_int_equal(registry_list(all, &(int64_t){INT64_MAX}, &subject, 1), 1);
        assert_int_equal(session_status_of(subject, NULL).state, runs ? SESSION_RUNNING : SESSION_FAILED);
        session_release(subject);
        registry_close(all);
    }
}

enum { LISTED = 5 };

static void assert_pages(registry *all, session *const made[LISTED]) {
    int64_t cursor = INT64_MAX;
    int left = LISTED;
    while (cursor >= 0) {
        session *page[2];
        int count = registry_list(all, &cursor, page, 2);
        assert_int_equal(count, left < 2 ? left : 2);
        for (int i = 0; i < count && left > 0; i++) {
            assert_string_equal(session_manifest(page[i])->id, session_manifest(made[--left])->id);
            session_release(page[i]);
        }
    }
    assert_int_equal(left, 0);
}

static void pages_go_from_the_newest_even_after_a_restart(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *made[LISTED];
    for (int i = 0; i < LISTED; i++) {
        made[i] = sample_session(all, SLOW_SCENE, PACE_REALTIME, true);
        usleep(1000); /* creation is stored to the millisecond */
    }
    assert_pages(all, made);
    registry_close(all);
    all = sample_registry(NULL);
    assert_pages(all, made);
    for (int i = 0; i < LISTED; i++) session_release(made[i]);
    registry_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_scene_over_the_whole_budget_is_invalid),
        workspace_test(sessions_queue_for_memory_and_start_in_order),
        workspace_test(a_run_that_outgrows_its_estimate_waits_for_the_memory_that_others_hold),
        workspace_test(a_step_that_is_crowded_out_leaves_its_session_paused),
        workspace_test(an_edit_that_does_not_fit_changes_nothing),
        workspace_test(paused_sessions_take_turns_in_one_place),
        workspace_test(sessions_are_limited),
        workspace_test(a_session_that_cannot_be_stored_gives_its_place_back),
        workspace_test(a_stopped_run_that_no_longer_fits_waits_for_a_start_that_has_room),
        workspace_test(pages_go_from_the_newest_even_after_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
