/* Every kernel's AVX2 build gives the bits of its baseline build. The makefile lists them in KERNELS, and has the
 * linker send their calls through here, so a kernel that no scene below reaches fails the test. */
#include "base/compute.h"
#include "support/lone_cloth.h"

#ifndef KERNELS
#define KERNELS
#endif

#define EACH(name)                                                 \
    static bool reached_##name;                                    \
    pool_task __real_##name##_avx2, __wrap_##name##_avx2;          \
    void __wrap_##name##_avx2(void *context, int begin, int end) { \
        reached_##name = true;                                     \
        __real_##name##_avx2(context, begin, end);                 \
    }
KERNELS
#undef EACH

/* clang-format off */
/* Liquid leaps off the floor, past a ball, into a sheet that a mesh is thrown down on. */
static const char LEAP[] = CASES_JSON({
    "domain": {"size": [0.4, 0.4, 0.3], "cell": 0.025}, "time": {"fps": 40},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0, 0], "max": [0.3, 0.12, 1]}, "velocity": [1, 0.5, 0]}},
    "obstacles": {"ball": {"shape": {"type": "sphere", "center": [0.2, 0.1, 0.15], "radius": 0.06}}},
    "cloths": {
        "mesh": {"shape": {"type": "sheet", "origin": [0.08, 0.19, 0.05], "u": [0.2, 0, 0], "v": [0.04, 0, 0.2], "resolution": [6, 6]},
                 "material": {"stretch": 200, "shear": 10, "density": 1},
                 "pins": {"hand": {"vertices": [14], "motion": [{"time": 0.05, "offset": [0, -0.1, 0]}]}}},
        "sheet": {"shape": {"type": "sheet", "origin": [0.08, 0.17, 0.05], "u": [0.24, 0, 0], "v": [0, 0, 0.2], "resolution": [7, 6]},
                  "material": {"stretch": 200, "shear": 10, "density": 1}}}});
/* clang-format on */

static void expect_same_bits(const char *settings) {
    trial plain = trial_open_with(LEAP, settings, &(world_options){.baseline_kernels = true});
    trial wide_run = trial_open(LEAP, settings);
    while (trial_before(&plain, 0.15) && trial_before(&wide_run, 0.15))
        assert_int_equal(trial_digest(&plain), trial_digest(&wide_run));
    trial_close(&plain);
    trial_close(&wide_run);
}

/* Of the first cloth, with its nodes moved at random. No frame shows this energy. */
static void expect_same_elastic_energy(const char *settings) {
    trial run = trial_open(LEAP, settings);
    lone_cloth lone;
    lone_cloth_open(&lone, world_definition(run.sim));
    const node_set *nodes = &lone.fabric.nodes;
    uint64_t seed = 1;
    for (int i = 0; i < 3 * nodes->count; i++)
        nodes->position[i % 3][i / 3] += nodes_to_fixed(nodes, expect_random(&seed, -0.01, 0.01));
    const elastic_model *model = &lone.fabric.elastic;
    assert_true(cloth_elastic_energy(&lone.fabric) == model->methods->energy(model->self, &(compute){.avx2 = false}));
    lone_cloth_close(&lone);
    trial_close(&run);
}

TEST(every_kernel_agrees_with_its_baseline) {
    if (!compute_has_avx2()) skip();
    expect_same_bits(NULL);
    expect_same_bits("time.fps=500;fills.pool.shape.max=[0.1,0.1,0.1];fills.pool.velocity=[0,0,0]");
    expect_same_bits("liquid.viscosity=5;liquid.surface_tension=2;domain.contact_angle=60");
    expect_same_bits("cloths.sheet.material.stretch=1e5;cloths.sheet.shape.resolution=[11,10]");
    expect_same_elastic_energy(NULL);
    expect_same_elastic_energy("cloths.mesh=null");
    int kernels = 0;
#define EACH(name) \
    if (kernels++, !reached_##name) fail_msg("no scene here reaches the kernel " #name);
    KERNELS
    assert_true(kernels > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_agrees_with_its_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
