/* Stepping, editing and forking give the bytes of a straight run, however the world was put away meanwhile. */
#include "support/sample_sessions.h"

#include <pthread.h>
#include <stdlib.h>

#define TAP                                                                                                          \
    "{\"sources\": {\"tap\": {\"rate\": 0.2, \"shape\": {\"type\": \"sphere\", \"center\": [0.7, 0.7], \"radius\": " \
    "0.1}}}}"

static registry *all;
static fault why;

/* The sessions of a test, which it need not release. */
static session *held[16];
static int held_count;

static session *hold(session *subject) { return held[held_count++] = subject; }

static int enter(void **state) {
    if (workspace_enter(state) != 0) return -1;
    all = sample_registry(NULL);
    return 0;
}

static int leave(void **state) {
    while (held_count > 0) session_release(held[--held_count]);
    registry_close(all);
    return workspace_leave(state);
}

static session *restart(session *subject) {
    session_retain(subject);
    sample_restart(&all, &subject);
    return hold(subject);
}

static bool scene_mentions(session *subject, const char *part) {
    char *text = NULL;
    assert_int_equal(session_read_scene(subject, &text, &why), DRENCH_OK);
    bool found = strstr(text, part);
    free(text);
    return found;
}

static drench_status try_step(session *subject, session_edit *edit, int64_t frames) {
    session_status status;
    frame *newest = NULL;
    fault cause = {0};
    drench_status outcome = session_step(subject, edit, frames, SESSION_NO_CLIENT, &status, &newest, &cause);
    frame_release(newest);
    why = cause;
    return outcome;
}

/* Edits at frames 10 and 30, on either side of a checkpoint, and then on to frame 60. */
static session *edited_run(bool recorded) {
    session *subject = hold(sample_paused(all, ENDLESS_SCENE, recorded));
    sample_step(subject, NULL, 10);
    sample_step(subject, TAP, 20);
    sample_edit(subject, TILT);
    assert_int_equal(sample_step(subject, NULL, 30).frames, 61);
    return subject;
}

static void steps_and_pauses_change_no_byte_and_stop_at_the_end(void **state) {
    (void)state;
    session *straight = hold(sample_session(all, SHORT_SCENE, PACE_FAST, true));
    session *paused = hold(sample_session(all, SHORT_SCENE, PACE_REALTIME, true));
    session_status status;
    if (session_pause(paused, SESSION_NO_CLIENT, &status, &why) == DRENCH_OK)
        sample_resume(paused); /* unless it has finished */
    session *stepped = hold(sample_paused(all, SHORT_SCENE, true));
    assert_int_equal(sample_step(stepped, NULL, 4).state, SESSION_PAUSED);
    status = sample_step(stepped, NULL, 100);
    assert_true(status.state == SESSION_FINISHED && status.frames == 11);
    sample_outcome(straight);
    sample_outcome(paused);
    for (int number = 0; number <= 10; number++)
        assert_true(sample_same_frame(straight, stepped, number) && sample_same_frame(straight, paused, number));
    assert_int_equal(try_step(stepped, NULL, 1), DRENCH_INVALID);
    assert_int_equal(session_resume(stepped, SESSION_NO_CLIENT, &status, &why), DRENCH_INVALID);

    session *ended = hold(sample_fork(all, stepped, SESSION_NEWEST));
    assert_int_equal(sample_step(ended, NULL, 1).state, SESSION_FINISHED);
    assert_int_equal(sample_state(restart(ended)), SESSION_FINISHED);
}

static void a_fork_at_any_frame_has_the_edits_before_it(void **state) {
    (void)state;
    session *parent = edited_run(true);
    static const int FRAMES[] = {0, 10, 11, 24, 30, 31, 59};
    for (size_t i = 0; i < sizeof FRAMES / sizeof *FRAMES; i++) {
        int number = FRAMES[i];
        session *fork = hold(sample_fork(all, parent, number));
        session_status status = session_status_of(fork, NULL);
        assert_true(status.state == SESSION_PAUSED && status.frames == number + 1);
        assert_int_equal(status.edits, (number > 10) + (number > 30));
        assert_int_equal(scene_mentions(fork, "\"tap\""), number > 10);
        sample_step(fork, NULL, 1);
        assert_true(sample_same_frame(parent, fork, number / 2));
        assert_int_equal(sample_same_frame(parent, fork, number + 1), number != 10 && number != 30);
    }
    session *none = NULL;
    assert_int_equal(registry_fork(all, parent, 61, SESSION_NO_CLIENT, &none, &why), DRENCH_NOT_FOUND);
}

static void a_fork_of_the_present_has_its_last_edit_and_outlives_its_parent(void **state) {
    (void)state;
    for (int recorded = 0; recorded < 2; recorded++) {
        session *parent = edited_run(recorded), *twin = edited_run(true), *none = NULL;
        sample_edit(parent, "{\"sources\": null}");
        sample_step(twin, "{\"sources\": null}", 5);
        session *fork = hold(sample_fork(all, parent, 60));
        if (!recorded) assert_int_equal(registry_fork(all, parent, 59, SESSION_NO_CLIENT, &none, &why), DRENCH_INVALID);
        assert_int_equal(registry_delete(all, parent, &why), DRENCH_OK);
        assert_true(sample_same_frame(fork, twin, 60));
        session *second = hold(sample_fork(all, fork, SESSION_NEWEST));
        sample_step(second, NULL, 5);
        assert_true(sample_same_frame(second, twin, 65));
    }
}

static void a_restart_keeps_the_pause_and_an_edit_that_has_not_yet_acted(void **state) {
    (void)state;
    session *broken = edited_run(true), *whole = edited_run(true);
    sample_edit(broken, "{\"sources\": null}");
    sample_step(whole, "{\"sources\": null}", 5);
    broken = restart(broken);
    whole = hold(registry_find(all, session_manifest(whole)->id));
    session_status status = session_status_of(broken, NULL);
    assert_true(status.state == SESSION_PAUSED && status.frames == 61 && status.edits == 3);
    assert_true(scene_mentions(broken, "\"gravity\":[3,-9]") && !scene_mentions(broken, "\"tap\""));
    sample_step(broken, NULL, 5);
    assert_true(sample_same_frame(broken, whole, 65));
}

static void a_wrong_edit_changes_nothing(void **state) {
    (void)state;
    session *subject = hold(sample_paused(all, ENDLESS_SCENE, true));
    static const char WRONG[] = "{\"gravity\": [1, 1], \"domain\": {\"cell\": 0.25}}";
    session_edit edit = {.patch = WRONG, .size = strlen(WRONG)};
    assert_int_equal(try_step(subject, &edit, 1), DRENCH_INVALID);
    assert_mentions(edit.report.errors[0].pointer, "/domain");
    scene_report_clear(&edit.report);
    session_status status = sample_step(subject, NULL, 1);
    assert_true(status.frames == 2 && status.edits == 0 && scene_mentions(subject, "-9.81"));
}

static void *step_for_ever(void *subject) { return try_step(subject, NULL, INT64_MAX) == DRENCH_OK ? subject : NULL; }

static void a_pause_or_a_deletion_ends_a_long_step(void **state) {
    (void)state;
    session *subject = hold(sample_paused(all, ENDLESS_SCENE, true));
    for (int deletes = 0; deletes < 2; deletes++) {
        session_status status = session_status_of(subject, NULL);
        pthread_t stepper;
        assert_int_equal(pthread_create(&stepper, NULL, step_for_ever, subject), 0);
        eventually(session_status_of(subject, NULL).frames > status.frames + 2);
        fault cause;
        assert_int_equal(deletes ? registry_delete(all, subject, &cause)
                                 : session_pause(subject, SESSION_NO_CLIENT, &status, &cause),
                         DRENCH_OK);
        void *succeeded = NULL;
        pthread_join(stepper, &succeeded);
        assert_int_equal(succeeded != NULL, !deletes);
    }
}

static void a_running_session_takes_edits_but_no_steps(void **state) {
    (void)state;
    session *live = hold(sample_session(all, ENDLESS_SCENE, PACE_REALTIME, true));
    assert_int_equal(try_step(live, NULL, 1), DRENCH_INVALID);
    assert_mentions(why.message, "pause it");
    session_await_frame(live, 2, SESSION_NO_CLIENT);
    sample_edit(live, TILT);
    int64_t edited_at = session_status_of(live, NULL).edit_frame;
    session_await_frame(live, edited_at + 2, SESSION_NO_CLIENT);
    session *twin = hold(sample_paused(all, ENDLESS_SCENE, false));
    sample_step(twin, NULL, edited_at);
    sample_step(twin, TILT, 2);
    assert_true(sample_same_frame(live, twin, edited_at + 2));
}

static void an_idle_session_gives_up_its_world_and_goes_on_as_before(void **state) {
    (void)state;
    registry_close(all);
    registry_options options = sample_registry_options();
    options.idle_seconds = 0.001;
    all = sample_registry(&options);
    int files = workspace_count("/proc/self/fd");
    session *pair[] = {edited_run(true), edited_run(false)};
    eventually(registry_usage_of(all).memory_bytes < 1e6);
    assert_int_equal(workspace_count("/proc/self/fd"), files);
    for (int i = 0; i < 2; i++) sample_step(pair[i], NULL, 3);
    assert_true(sample_same_frame(pair[0], pair[1], 63));
}

/* Gives a tetrahedron that depends on its context. */
static drench_status load_corner(const void *corner, const char *name, size_t most, attachment *out, fault *cause) {
    (void)name, (void)most, (void)cause;
    out->size =
        (size_t)asprintf(&out->bytes, "v 0 0 0\nv %s 0 0\nv 0 0.5 0\nv 0 0 0.5\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
                         (const char *)corner);
    return DRENCH_OK;
}

static void a_file_that_an_edit_names_is_kept_as_it_first_was(void **state) {
    (void)state;
    static const char PROBE[] =
        "{\"probes\": {\"p\": {\"type\": \"volume\", \"shape\": {\"type\": \"mesh\", \"file\": \"a.obj\"}}}}";
    session *subject = hold(sample_paused(
        all,
        "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.25}, \"time\": {\"fps\": 1000}, \"fills\": {\"f\": "
        "{\"shape\": {\"type\": \"box\", \"min\": [0, 0, 0], \"max\": [1, 0.5, 1]}}}}",
        true));
    const char *const corners[] = {"0.5", "1"};
    for (int i = 0; i < 2; i++) {
        session_edit edit = {
            .patch = PROBE, .size = strlen(PROBE), .files = &(scene_files){.load = load_corner, .context = corners[i]}};
        sample_edit(subject, "{\"probes\": null}");
        assert_int_equal(try_step(subject, &edit, 2), DRENCH_OK);
        scene_report_clear(&edit.report);
    }
    session *fork = hold(sample_fork(all, subject, 3));
    sample_step(fork, NULL, 1);
    assert_true(sample_same_frame(subject, fork, 4));
}

static void a_plan_keeps_some_tensors_of_some_frames_and_the_run_can_still_be_forked(void **state) {
    (void)state;
    session *subject = NULL;
    session_options options = {.pace = PACE_FAST, .recorded = true, .plan = &(record_plan){4, "liquid.id,"}};
    assert_int_equal(registry_create(all, sample_scene(SHORT_SCENE), &options, &subject, &why), DRENCH_OK);
    sample_outcome(hold(subject));
    session *fork = hold(sample_fork(all, subject, 5));
    sample_step(fork, NULL, 5);
    for (int number = 0; number <= 10; number++) {
        frame *found = NULL;
        assert_int_equal(session_read_frame(subject, number, &found, &why), DRENCH_OK);
        assert_int_equal(memmem(frame_bytes(found), frame_size(found), "liquid.id", 9) != NULL,
                         number % 4 == 0 || number == 10);
        assert_null(memmem(frame_bytes(found), frame_size(found), "liquid.position", 15));
        frame_release(found);
        assert_true(sample_same_frame(subject, fork, number));
    }
}

#define control_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        control_test(steps_and_pauses_change_no_byte_and_stop_at_the_end),
        control_test(a_fork_at_any_frame_has_the_edits_before_it),
        control_test(a_fork_of_the_present_has_its_last_edit_and_outlives_its_parent),
        control_test(a_restart_keeps_the_pause_and_an_edit_that_has_not_yet_acted),
        control_test(a_wrong_edit_changes_nothing),
        control_test(a_pause_or_a_deletion_ends_a_long_step),
        control_test(a_running_session_takes_edits_but_no_steps),
        control_test(an_idle_session_gives_up_its_world_and_goes_on_as_before),
        control_test(a_file_that_an_edit_names_is_kept_as_it_first_was),
        control_test(a_plan_keeps_some_tensors_of_some_frames_and_the_run_can_still_be_forked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
