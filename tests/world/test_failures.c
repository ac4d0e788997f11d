/* Running out of memory or particles, and being stopped. LeakSanitizer checks that nothing is left behind. */
#include "support/failing_allocator.h"
#include "support/trial.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* clang-format off */
/* In two frames liquid is poured, wets the cloth, and drains. */
static const char SMALL[] = CASES_JSON({
    "domain": {"size": [0.3, 0.3, 0.2], "cell": 0.05, "open": ["y-"]}, "time": {"fps": 60},
    "fills": {"f": {"shape": {"type": "box", "min": [0.1, 0, 0], "max": [0.2, 0.2, 0.1]}, "velocity": [0, -1, 0]}},
    "sources": {"s": {"shape": {"type": "box", "min": [0, 0.15, 0], "max": [0.3, 0.3, 0.2]}, "rate": 0.1}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.02, 0.1, 0.02], "u": [0.26, 0, 0], "v": [0, 0, 0.16], "resolution": [4, 3]},
        "material": "rubber", "pins": {"p": {"at": ["corners"]}}}}});
/* clang-format on */

/* Returns whether there was an allocation of that number to fail. */
static bool fail_allocation(const world_def *def, int number) {
    world *sim;
    fault why;
    allocations_left = number;
    drench_status status = world_create(def, &(world_options){0}, &sim, &why);
    assert_true((status == DRENCH_OK) == (sim != NULL));
    for (int frame = 0; frame < 2 && status == DRENCH_OK; frame++) status = world_advance(sim, &why);
    bool failed = allocations_left < 0;
    allocations_left = -1;
    world_destroy(sim);
    assert_int_equal(status, failed ? DRENCH_NO_MEMORY : DRENCH_OK);
    if (failed) assert_non_null(strstr(why.message, "out of memory for "));
    return failed;
}

TEST(each_allocation_that_fails_gives_a_clean_error) {
    const char *variants[] = {NULL,
                              "cloths=null;liquid={\"viscosity\":50,\"surface_tension\":7};"
                              "obstacles.o.shape={\"type\":\"sphere\",\"center\":[0.15,0.1,0.1],\"radius\":0.06}"};
    for (size_t i = 0; i < CASES_COUNT(variants); i++) {
        scene *parsed = cases_accept(SMALL, variants[i]);
        int number = 0;
        while (fail_allocation(scene_definition(parsed), number)) number++;
        assert_in_range(number, 50, 1000);
        scene_destroy(parsed);
    }
}

static void *cancel_soon(void *flag) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    atomic_store((atomic_bool *)flag, true);
    return NULL;
}

TEST(another_thread_can_stop_a_frame_that_would_take_hours) {
    atomic_bool cancel = false;
    trial run = trial_open_with(CASES_STRIP, "time={\"fps\":1e-6}", &(world_options){.cancel = &cancel});
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, &cancel), 0);
    assert_int_equal(trial_failure(&run, 1e6).status, DRENCH_CANCELLED);
    pthread_join(thread, NULL);
    trial_close(&run);
}

TEST(the_limit_on_particles_has_only_the_name_that_the_host_gives_it) {
    const char *names[] = {NULL, "--few"}, *causes[] = {"of 200 particles: use", "of 200 particles (--few): use"};
    for (size_t i = 0; i < CASES_COUNT(names); i++) {
        world_options options = {.most_particles = 200, .particle_limit_name = names[i]};
        trial run = trial_open_with(SMALL, "cloths=null;domain.open=[]", &options);
        fault why = trial_failure(&run, 1);
        assert_int_equal(why.status, DRENCH_FAILED);
        assert_non_null(strstr(why.message, causes[i]));
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_that_fails_gives_a_clean_error),
        cmocka_unit_test(another_thread_can_stop_a_frame_that_would_take_hours),
        cmocka_unit_test(the_limit_on_particles_has_only_the_name_that_the_host_gives_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
