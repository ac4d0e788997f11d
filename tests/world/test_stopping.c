/* Cancelling a world at each place where it looks. The linker sends those looks through this file. */
#include "support/trial.h"

#include <stdlib.h>

static atomic_bool cancel;
static int looks_left, looks_after; /* until it is cancelled, or negative for never; and since then */
static int looks;

static void look(void) {
    looks++;
    if (cancel) looks_after++;
    if (looks_left-- == 0) cancel = true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
bool __real_host_has_stopped(void), __wrap_host_has_stopped(void);
drench_status __real_host_check(fault *why), __wrap_host_check(fault *why);

bool __wrap_host_has_stopped(void) {
    look();
    return __real_host_has_stopped();
}

drench_status __wrap_host_check(fault *why) {
    look();
    return __real_host_check(why);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* clang-format off */
/* Thick liquid is poured on a towel that is simulated as a mesh, and lies on an obstacle. */
static const char EVERYTHING[] = CASES_JSON({
    "domain": {"size": [0.3, 0.3, 0.2], "cell": 0.05}, "time": {"fps": 500},
    "liquid": {"viscosity": 50, "surface_tension": 7},
    "fills": {"f": {"shape": {"type": "box", "min": [0.1, 0, 0], "max": [0.2, 0.2, 0.1]}, "velocity": [0, -1, 0]}},
    "sources": {"s": {"shape": {"type": "box", "min": [0, 0.2, 0], "max": [0.3, 0.3, 0.2]}, "rate": 0.02}},
    "obstacles": {"o": {"shape": {"type": "sphere", "center": [0.15, 0.04, 0.1], "radius": 0.04}}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.02, 0.1, 0.02], "u": [0.24, 0, 0], "v": [0.02, 0, 0.16], "resolution": [4, 3]},
        "material": "towel", "wetness": 0.3, "pins": {"p": {"at": ["corners"]}}}}});
/* clang-format on */

/* Creates, advances, saves, restores and advances, unless it is cancelled at the look of that number. */
static drench_status live(const world_def *def, int number) {
    const world_options options = {.cancel = &cancel};
    world *sim = NULL;
    void *saved = NULL;
    size_t size = 0;
    fault why;
    cancel = false;
    looks = looks_after = 0;
    looks_left = number;
    drench_status status = world_create(def, &options, &sim, &why);
    if (status == DRENCH_OK) status = world_advance(sim, &why);
    if (status == DRENCH_OK) status = world_save(sim, &saved, &size, &why);
    world_destroy(sim);
    sim = NULL;
    if (status == DRENCH_OK) status = world_restore(def, &options, saved, size, &sim, &why);
    if (status == DRENCH_OK) status = world_advance(sim, &why);
    assert_true(status == DRENCH_OK || why.status == status);
    world_destroy(sim);
    free(saved);
    return status;
}

/* On its way out it may pass a look for each chunk that it leaves undone, and for each caller. */
TEST(a_world_that_is_cancelled_anywhere_gives_up_at_once) {
    scene *parsed = cases_accept(EVERYTHING, NULL);
    assert_int_equal(live(scene_definition(parsed), -1), DRENCH_OK);
    const int all = looks;
    assert_in_range(all, 300, 3000);
    for (int number = 0; number < all; number++) {
        assert_int_equal(live(scene_definition(parsed), number), DRENCH_CANCELLED);
        assert_in_range(looks_after, 0, 16);
    }
    looks_left = -1;
    scene_destroy(parsed);
}

TEST(a_world_that_was_stopped_between_frames_can_still_be_saved) {
    cancel = false;
    trial run = trial_open_with(EVERYTHING, NULL, &(world_options){.cancel = &cancel});
    trial_run_to(&run, 0.002);
    const uint64_t before = trial_digest(&run);
    cancel = true;
    void *saved;
    size_t size;
    assert_int_equal(world_save(run.sim, &saved, &size, &(fault){0}), DRENCH_OK);
    assert_int_equal(world_advance(run.sim, &(fault){0}), DRENCH_CANCELLED);
    cancel = false;
    trial_restore(&run, saved, size);
    assert_int_equal(trial_digest(&run), before);
    free(saved);
    trial_close(&run);
}

int main(void) {
    looks_left = -1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_is_cancelled_anywhere_gives_up_at_once),
        cmocka_unit_test(a_world_that_was_stopped_between_frames_can_still_be_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
