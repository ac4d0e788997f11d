/* Clients that race with each other and with the run. */
#include "session/session_internal.h"
#include "support/expect.h"
#include "support/sample_sessions.h"

#include <pthread.h>
#include <stdlib.h>

enum { CLIENTS = 4, SESSIONS = 4, COMMANDS = 60 };

static registry *all;
static session *subjects[SESSIONS];
static atomic_int surprises;

/* Refusals for the state, or for want of room, are in order. */
static void note(drench_status status, const fault *why) {
    if (status == DRENCH_OK || status == DRENCH_INVALID || status == DRENCH_NO_MEMORY) return;
    print_error("%s\n", why->message);
    surprises++;
}

static drench_status fork_and_delete(session *parent, fault *why) {
    session *fork = NULL;
    session_status status;
    drench_status outcome = registry_fork(all, parent, SESSION_NEWEST, SESSION_NO_CLIENT, &fork, why);
    if (outcome != DRENCH_OK) return outcome;
    note(session_resume(fork, SESSION_NO_CLIENT, &status, why), why);
    outcome = registry_delete(all, fork, why);
    session_release(fork);
    return outcome;
}

/* The edit changes no frame. */
static drench_status command(session *subject, int kind, fault *why) {
    static const char PATCH[] = "{\"metadata\": {\"by\": \"a client\"}}";
    session_edit edit = {.patch = PATCH, .size = sizeof PATCH - 1};
    session_status status;
    frame *newest = NULL;
    char *text = NULL;
    drench_status outcome =
        kind <= 1   ? session_pause(subject, SESSION_NO_CLIENT, &status, why)
        : kind == 2 ? session_resume(subject, SESSION_NO_CLIENT, &status, why)
        : kind == 3 ? session_apply_edit(subject, &edit, SESSION_NO_CLIENT, &text, why)
        : kind == 4 ? fork_and_delete(subject, why)
                    : session_step(subject, kind == 5 ? &edit : NULL, 7, SESSION_NO_CLIENT, &status, &newest, why);
    free(text);
    frame_release(newest);
    scene_report_clear(&edit.report);
    return outcome;
}

static void *act_at_random(void *seed) {
    for (int i = 0; i < COMMANDS; i++) {
        fault why;
        session *subject = subjects[(int)expect_random(seed, 0, SESSIONS)];
        note(command(subject, (int)expect_random(seed, 0, 8), &why), &why);
    }
    return NULL;
}

/* Several clients steer, fork and delete sessions at random, with too little room for them all. */
static void every_session_ends_with_the_bytes_of_a_straight_run(void **state) {
    (void)state;
    registry_options options = sample_registry_options();
    options.max_running = 2;
    options.idle_seconds = 0.002;
    all = sample_registry(&options);
    for (int i = 0; i < SESSIONS; i++) subjects[i] = sample_session(all, ENDLESS_SCENE, PACE_REALTIME, i % 2);
    pthread_t clients[CLIENTS];
    uint64_t seeds[CLIENTS] = {1, 2, 3, 4};
    for (int i = 0; i < CLIENTS; i++) assert_int_equal(pthread_create(&clients[i], NULL, act_at_random, &seeds[i]), 0);
    for (int i = 0; i < CLIENTS; i++) pthread_join(clients[i], NULL);
    assert_int_equal(surprises, 0);

    session_status status;
    fault why;
    for (int i = 0; i < SESSIONS; i++)
        assert_int_equal(session_pause(subjects[i], SESSION_NO_CLIENT, &status, &why), DRENCH_OK);
    for (int i = 0; i < SESSIONS; i++) {
        int64_t newest = sample_step(subjects[i], NULL, 1).frames - 1;
        session *straight = sample_paused(all, ENDLESS_SCENE, false);
        sample_step(straight, NULL, newest);
        assert_true(sample_same_frame(subjects[i], straight, newest));
        assert_int_equal(registry_delete(all, straight, &why), DRENCH_OK);
        assert_int_equal(registry_delete(all, subjects[i], &why), DRENCH_OK);
        session_release(straight);
        session_release(subjects[i]);
    }
    registry_usage left = registry_usage_of(all);
    assert_true(left.memory_bytes == 0 && left.disk_bytes == 0);
    registry_close(all);
}

/* Holding the session's lock stops the run wherever it next needs that, and so keeps open any moment at which the
 * recording and the status differ. */
static void the_recording_and_the_status_gain_a_frame_together(void **state) {
    (void)state;
    all = sample_registry(NULL);
    session *subject = sample_session(all, ENDLESS_SCENE, PACE_FAST, true);
    for (int round = 0; round < 10; round++) {
        session_await_frame(subject, session_status_of(subject, NULL).frames + 1, SESSION_NO_CLIENT);
        pthread_mutex_lock(&subject->lock);
        usleep(20000);
        recording *file = NULL;
        const drench_status opened = session_open_recording(subject, &file, &(fault){0});
        const int64_t shown = subject->status.frames, recorded = file ? recording_progress_of(file).frames : 0;
        pthread_mutex_unlock(&subject->lock);
        assert_int_equal(opened, DRENCH_OK);
        session_close_recording(subject);
        assert_int_equal(recorded, shown);
    }
    session_release(subject);
    registry_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(every_session_ends_with_the_bytes_of_a_straight_run),
        workspace_test(the_recording_and_the_status_gain_a_frame_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
