/* The liquid's mass, momentum and energy, for a block in mid-air whose totals are known in closed form. */
#include "liquid/liquid.h"
#include "support/expect.h"

static const double GRAVITY[3] = {0, -10, 0};
static const domain BOX = {.dimensions = 3, .cells = {20, 12, 12}, .cell = 0.1};
static const fill_def BLOCK = {.shape = {.type = VOLUME_BOX, .min = {0.6, 0.4, 0.3}, .max = {1.2, 0.8, 0.8}},
                               .velocity = {-1, 2, 0.5}};
static const liquid_def WATER = {.density = 1000, .particles_per_cell = 8, .fills = &BLOCK, .fill_count = 1};
static const double MASS = 120; /* kg */

static const compute CPU = {0};
static const liquid_step STEP = {.cpu = &CPU, .dt = 0.01F};

static void fill(liquid *water) {
    const liquid_setting setting = {
        .box = &BOX, .gravity = GRAVITY, .boundary = {.walls = (1U << SIDES) - 1}, .most_particles = 1000};
    assert_true(liquid_init(water, &WATER, &setting));
    assert_int_equal(liquid_fill(water, &CPU, &(fault){0}), DRENCH_OK);
}

static void to_grid(liquid *water) {
    assert_true(liquid_activate_cells(water, &STEP) && liquid_particles_to_grid(water, &STEP) &&
                liquid_classify_cells(water, &STEP, &(air_boundary){0}));
}

static void expect_falling_block(liquid_totals totals, double seconds) {
    double kinetic = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double velocity = BLOCK.velocity[axis] + GRAVITY[axis] * seconds;
        expect_percent(totals.momentum[axis], MASS * velocity, 1e-3);
        kinetic += MASS * velocity * velocity / 2;
    }
    expect_percent(totals.kinetic, kinetic, 1e-3);
}

/* Its velocity along x equals PARTICLE_GONE, and a sort leaves old velocities in the targets' arrays. */
TEST(a_block_has_its_mass_momentum_energy_and_centre) {
    liquid water;
    fill(&water);
    for (int at_targets = 0; at_targets < 2; at_targets++) {
        const liquid_totals totals = liquid_particle_totals(&water, at_targets);
        expect_percent(totals.mass, MASS, 1e-4);
        expect_falling_block(totals, 0);
        for (int axis = 0; axis < 3; axis++)
            expect_near(totals.moment[axis] / MASS, (BLOCK.shape.min[axis] + BLOCK.shape.max[axis]) / 2, 1e-3);
    }
    liquid_free(&water);
}

TEST(a_step_of_free_fall_shows_on_the_grid_and_at_the_targets) {
    liquid water;
    fill(&water);
    to_grid(&water);
    expect_falling_block(liquid_grid_totals(&water), STEP.dt);
    liquid_grid_to_particles(&water, &STEP);
    const liquid_totals before = liquid_particle_totals(&water, false), after = liquid_particle_totals(&water, true);
    expect_falling_block(after, STEP.dt);
    for (int axis = 0; axis < 3; axis++)
        expect_percent(after.moment[axis] - before.moment[axis], after.momentum[axis] * STEP.dt, 0.01);
    liquid_remove_particle(&water, 7);
    expect_percent(liquid_particle_totals(&water, false).mass, MASS - liquid_particle_mass(&water.params), 1e-4);
    liquid_free(&water);
}

TEST(the_transfer_of_any_motion_to_the_grid_keeps_momentum_but_for_gravity) {
    liquid water;
    uint64_t seed = 1;
    fill(&water);
    for (int i = 0; i < water.particles.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            water.particles.velocity[axis][i] += (float)expect_random(&seed, -3, 3);
            for (int along = 0; along < 3; along++)
                water.particles.gradient[i].along[along][axis] = (float)expect_random(&seed, -1, 1);
        }
    const liquid_totals before = liquid_particle_totals(&water, false);
    to_grid(&water);
    const liquid_totals after = liquid_grid_totals(&water);
    for (int axis = 0; axis < 3; axis++)
        expect_near(after.momentum[axis], before.momentum[axis] + MASS * GRAVITY[axis] * STEP.dt, 1e-3);
    expect_below(after.kinetic, before.kinetic);
    liquid_free(&water);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_has_its_mass_momentum_energy_and_centre),
        cmocka_unit_test(a_step_of_free_fall_shows_on_the_grid_and_at_the_targets),
        cmocka_unit_test(the_transfer_of_any_motion_to_the_grid_keeps_momentum_but_for_gravity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
