/* A result does not depend on what the user did not mean. Each seed's scene (support/liquid_scenes.h) is staged in many
 * ways, which must agree, and every run is audited. Numbers are in the tank's units. docs/building.md says how to run
 * more seeds by hand. */
#include "support/liquid_scenes.h"
#include "support/seed_runs.h"
#include "support/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Cells. The grid carries nothing thinner than this, so no place is surer. */
static const double PLACE_SLACK = 0.5;

/* The share by which means, loads and rates may differ: "a few per cent". */
static const double SHARE_SLACK = 0.05;

/* To each of those is added this many times the difference that another jitter of the particles makes. */
static const double SPREADS = 3;

/* Cells: how well the free surface is placed (docs/method.md). To settle by that much frees or takes energy. */
static const double SURFACE_SLACK = 0.1;

/* Cells in a fall time: liquid that is slower is at rest. On cells of 2 cm it is 9 mm/s, with a head of 4 µm. */
static const double REST_SPEED = 0.02;

/* The share of its momentum, or of its angular momentum, that free liquid may gain or lose. */
static const double MOMENTUM_SLACK = 0.05;

/* ---- One run ---- */

typedef struct {
    double volume;
    double centre[3], velocity[3]; /* means over the particles, as the next three are */
    double speed;                  /* root mean square */
    double spin;                   /* the angular momentum about the centre, along z */
    double energy;                 /* kinetic, potential and the air's; a total, over the volume at the start */
    double drained;                /* over the volume at the start */
    double load[3];                /* on all the obstacles */
} reading;

enum { SAMPLES = 10 };

enum { CENTRE_X, CENTRE_Y, SPEED, DRAINED, MEASURES };

static const char *const MEASURE_NAMES[MEASURES] = {"the centre's x", "the centre's y", "the speed",
                                                    "the share drained"};

typedef struct {
    double of[MEASURES]; /* over the run */
} means;

typedef struct {
    liquid_recipe recipe;
    const char *change; /* the name of the staging in hand */
    int breaches;
    bool is_quiet;
} inquiry;

static void require(inquiry *asked, const char *what, double value, double wanted, double slack) {
    const bool holds = fabs(value - wanted) <= slack;
    asked->breaches += !holds;
    if (!asked->is_quiet && (!holds || getenv("MARGINS")))
        print_error("seed %llu (%dD %s), %s: %s is %.4g, and should be within %.2g of %.4g%s\n",
                    (unsigned long long)asked->recipe.seed, asked->recipe.dimensions, asked->recipe.name, asked->change,
                    what, value, slack, wanted, holds ? " (it is)" : "");
}

static void read_particles(const liquid_recipe *recipe, const liquid_staging *staging, trial *run, reading *now) {
    const vectors places = trial_vectors(run, "liquid.position"), velocities = trial_vectors(run, "liquid.velocity");
    double squares = 0;
    for (int i = 0; i < places.count; i++) {
        const float *place = places.at[i], *velocity = velocities.at[i];
        double x[3], v[3];
        liquid_unstage(recipe, staging, (double[]){place[0], place[1], place[2]}, staging->unit, x);
        liquid_unstage(recipe, staging, (double[]){velocity[0], velocity[1], velocity[2]},
                       sqrt(TRIAL_GRAVITY * staging->unit), v);
        for (int axis = 0; axis < 3; axis++) {
            now->centre[axis] += x[axis] / places.count;
            now->velocity[axis] += v[axis] / places.count;
            squares += v[axis] * v[axis] / places.count;
        }
        now->spin += (x[0] * v[1] - x[1] * v[0]) / places.count;
    }
    now->spin -= now->centre[0] * now->velocity[1] - now->centre[1] * now->velocity[0];
    now->speed = sqrt(squares);
}

static reading read_frame(const liquid_recipe *recipe, const liquid_staging *staging, trial *run) {
    const world_stats stats = trial_stats(run);
    const double unit_volume = pow(staging->unit, recipe->dimensions);
    reading now = {.volume = stats.free / unit_volume, .drained = stats.drained / stats.initial};
    read_particles(recipe, staging, run, &now);
    now.energy =
        (now.speed * now.speed / 2 + (recipe->family == LIQUID_BLOBS ? 0 : now.centre[1])) * stats.free / stats.initial;
    now.energy += world_air_energy(run->sim) /
                  (liquid_staged_density(recipe, staging) * stats.initial * TRIAL_GRAVITY * staging->unit);
    double load[3] = {0};
    for (int i = 0; i < scene_definition(run->parsed)->obstacle_count; i++) {
        double force[3];
        world_obstacle_force(run->sim, i, force);
        for (int axis = 0; axis < recipe->dimensions; axis++) load[axis] += force[axis];
    }
    liquid_unstage(recipe, staging, load, liquid_staged_density(recipe, staging) * TRIAL_GRAVITY * unit_volume,
                   now.load);
    return now;
}

static double rest_speed(const liquid_staging *staging) { return REST_SPEED / sqrt(staging->cells); }

/* The domain's walls report no load. */
static void audit_rest(inquiry *asked, const liquid_staging *staging, const reading *last) {
    require(asked, "the speed at rest", last->speed, 0, rest_speed(staging));
    for (int axis = 0; axis < asked->recipe.dimensions && staging->tank != TANK_OF_WALLS; axis++)
        require(asked, axis == 1 ? "the load over the weight" : "the sideways load over the weight",
                last->load[axis] / last->volume, axis == 1 ? -1 : 0, SHARE_SLACK);
}

/* What the energy may rise by. Surface energy is not measured, so all that there is may be freed: no fill has more
 * area than 3 / 0.15 times its volume. Under gravity the surface may also settle, and with none the slack is a
 * hundredth. */
static double energy_slack(const liquid_recipe *recipe, const liquid_staging *staging, const reading *first) {
    return recipe->tension * 3 / 0.15 +
           (recipe->family == LIQUID_BLOBS ? first->energy / 100 : SURFACE_SLACK / staging->cells);
}

static void audit(inquiry *asked, const liquid_staging *staging, const reading at[SAMPLES + 1]) {
    const liquid_family family = asked->recipe.family;
    double least = at[0].energy, rise = 0;
    for (int i = 1; i <= SAMPLES; i++) {
        rise = fmax(rise, at[i].energy - least);
        least = fmin(least, at[i].energy);
    }
    if (family != LIQUID_POUR)
        require(asked, "the rise in energy", rise, 0, energy_slack(&asked->recipe, staging, &at[0]));
    if (family == LIQUID_POOL) audit_rest(asked, staging, &at[SAMPLES]);
    if (family != LIQUID_BLOBS) return;
    for (int axis = 0; axis < asked->recipe.dimensions; axis++)
        require(asked, "the momentum", at[SAMPLES].velocity[axis], at[0].velocity[axis], MOMENTUM_SLACK * at[0].speed);
    require(asked, "the angular momentum", at[SAMPLES].spin, at[0].spin, MOMENTUM_SLACK * fabs(at[0].spin));
}

/* With the variable STAGING set to a staging's name, it prints that scene. */
static void run_staged(inquiry *asked, const char *change, const liquid_staging *staging, reading at[SAMPLES + 1]) {
    char *text = liquid_scene(&asked->recipe, staging);
    const char *wanted = getenv("STAGING");
    if (wanted && strcmp(wanted, change) == 0) puts(text);
    asked->change = change;
    trial run = trial_open(text, NULL);
    fault why;
    bool is_sound = true;
    for (int i = 0; i <= SAMPLES; i++) {
        while (is_sound && trial_stats(&run).frame < i * staging->frames / SAMPLES)
            is_sound = trial_advance(&run, &why);
        at[i] = is_sound ? read_frame(&asked->recipe, staging, &run) : at[i - 1];
    }
    if (!is_sound) require(asked, why.message, 1, 0, 0);
    trial_close(&run);
    free(text);
}

static means means_of(const reading at[SAMPLES + 1]) {
    means found = {0};
    for (int i = 1; i <= SAMPLES; i++) {
        const double values[MEASURES] = {at[i].centre[0], at[i].centre[1], at[i].speed, at[i].drained};
        for (int k = 0; k < MEASURES; k++) found.of[k] += values[k] / SAMPLES;
    }
    return found;
}

static means run_audited(inquiry *asked, const char *change, liquid_staging staging) {
    reading at[SAMPLES + 1];
    run_staged(asked, change, &staging, at);
    audit(asked, &staging, at);
    return means_of(at);
}

/* ---- The changes ---- */

typedef struct {
    liquid_staging staging;
    means found, slack;
} baseline;

static baseline baseline_of(inquiry *asked) {
    baseline plain = {.staging = liquid_plain_staging(&asked->recipe)};
    liquid_staging again = plain.staging;
    again.jitter++;
    const means first = run_audited(asked, "plain", plain.staging), second = run_audited(asked, "jittered", again);
    for (int k = 0; k < MEASURES; k++) {
        plain.found.of[k] = (first.of[k] + second.of[k]) / 2;
        plain.slack.of[k] =
            SPREADS * fabs(first.of[k] - second.of[k]) +
            (k == CENTRE_X || k == CENTRE_Y ? PLACE_SLACK / again.cells : SHARE_SLACK * plain.found.of[k]);
    }
    plain.slack.of[SPEED] += rest_speed(&again);
    return plain;
}

static void compare(inquiry *asked, const baseline *plain, const char *change, liquid_staging staging) {
    const means found = run_audited(asked, change, staging);
    for (int k = 0; k < MEASURES; k++)
        require(asked, MEASURE_NAMES[k], found.of[k], plain->found.of[k], plain->slack.of[k]);
}

/* Returns the last staging, which is as far from the grid's lines as any. */
static liquid_staging compare_stagings(inquiry *asked, const baseline *plain) {
    uint64_t stream = asked->recipe.seed << 16;
    liquid_staging next = plain->staging;
    next.roll = (int)expect_random(&stream, 1, asked->recipe.dimensions);
    next.reversed = expect_random(&stream, 0, 1) < 0.5;
    compare(asked, plain, "rolled", next);

    next = plain->staging;
    next.frames *= (int)expect_random(&stream, 10, 40); /* which shortens the steps */
    compare(asked, plain, "fps", next);

    next = plain->staging;
    next.unit = pow(10, expect_random(&stream, -2, 2));
    compare(asked, plain, "scaled", next);

    next = plain->staging;
    next.tank = TANK_OF_BOXES;
    compare(asked, plain, "boxes", next);

    for (int axis = 0; axis < 3; axis++) next.shift[axis] = expect_random(&stream, 0, 1);
    compare(asked, plain, "shifted", next);

    next.tank = expect_random(&stream, 0, 1) < 0.5 ? TANK_OF_PLATES : TANK_OF_SHELL;
    compare(asked, plain, "thin", next);

    next.tank = TANK_OF_BOXES;
    next.turn = expect_random(&stream, 0, M_PI / 2);
    compare(asked, plain, "turned", next);
    return next;
}

/* The error is taken against half the plain cell. It must be no greater on the plain cell than on twice that, but for
 * the slack of the finest grid. */
static void compare_cells(inquiry *asked, const baseline *plain) {
    liquid_staging coarse = plain->staging, fine = plain->staging;
    coarse.cells /= 2;
    fine.cells *= 2;
    reading at[SAMPLES + 1];
    run_staged(asked, "coarse", &coarse, at);
    const means rough = means_of(at), best = run_audited(asked, "fine", fine);
    for (int k = 0; k < MEASURES; k++)
        require(asked, MEASURE_NAMES[k], plain->found.of[k], best.of[k],
                fabs(rough.of[k] - best.of[k]) + plain->slack.of[k] / 2);
}

/* Water would slosh for hundreds of periods, so the liquid is a syrup. The slowest wave then decays at least as
 * exp(−2 ν π² t), which is to under a thousandth. But a shallow pool creeps to its level, at the rate π² d³ / 3ν. The
 * sides of a 3D tank cut that to about a third, which is 0.2 at the least depth. */
static void leave_alone(inquiry *asked, liquid_staging staging) {
    asked->recipe.viscosity = 0.02;
    asked->recipe.duration = asked->recipe.dimensions == 2 ? 20 : 40;
    reading at[SAMPLES + 1];
    run_staged(asked, "alone", &staging, at);
    audit(asked, &staging, at);
    audit_rest(asked, &staging, &at[SAMPLES]);
}

static bool seed_agrees(__attribute__((unused)) const void *context, uint64_t seed) {
    inquiry asked = {.recipe = liquid_recipe_of(seed)};
    const baseline plain = baseline_of(&asked);
    const liquid_staging turned = compare_stagings(&asked, &plain);
    if (asked.recipe.dimensions == 2) compare_cells(&asked, &plain); /* in 3D that would cost 16 runs */
    if (asked.recipe.family == LIQUID_SLOSH || asked.recipe.family == LIQUID_COLLAPSE) leave_alone(&asked, turned);
    return asked.breaches == 0;
}

/* A scene in 3D costs four times as much, so only four are among these. Seed 40 has a ball that is wedged between three
 * walls. */
TEST(each_family_agrees_with_itself_however_it_is_staged) {
    int failed = 0;
    for (uint64_t seed = 0; seed < LIQUID_FAMILIES; seed++) failed += !seed_agrees(NULL, seed);
    failed += !seed_agrees(NULL, LIQUID_FAMILIES + LIQUID_POOL);
    failed += !seed_agrees(NULL, LIQUID_FAMILIES + LIQUID_DRAIN);
    failed += !seed_agrees(NULL, LIQUID_FAMILIES + LIQUID_SLIDE);
    failed += !seed_agrees(NULL, 40);
    assert_int_equal(failed, 0);
}

/* ---- The checks can fail ---- */

TEST(another_liquid_is_noticed) {
    inquiry asked = {.recipe = liquid_recipe_of(LIQUID_HEAP), .is_quiet = true};
    const baseline plain = baseline_of(&asked);
    assert_int_equal(asked.breaches, 0);
    asked.recipe.viscosity *= 2;
    compare(&asked, &plain, "thicker", plain.staging);
    assert_int_not_equal(asked.breaches, 0);
}

TEST(each_audit_notices_a_planted_fault) {
    const liquid_family families[] = {LIQUID_POOL, LIQUID_POOL, LIQUID_POOL, LIQUID_BLOBS, LIQUID_BLOBS};
    for (size_t i = 0; i < CASES_COUNT(families); i++) {
        inquiry asked = {.recipe = liquid_recipe_of(families[i]), .is_quiet = true};
        liquid_staging staging = liquid_plain_staging(&asked.recipe);
        staging.tank = TANK_OF_BOXES;
        reading at[SAMPLES + 1], *last = &at[SAMPLES];
        run_staged(&asked, "planted", &staging, at);
        double *const planted[] = {&last->energy, &last->speed, &last->load[1], &last->velocity[0], &last->spin};
        *planted[i] += 0.05;
        audit(&asked, &staging, at);
        assert_int_equal(asked.breaches, 1);
    }
}

int main(void) {
    const char *range = getenv("SEEDS");
    if (range) return seeds_run_range(range, seed_agrees, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_family_agrees_with_itself_however_it_is_staged),
        cmocka_unit_test(another_liquid_is_noticed),
        cmocka_unit_test(each_audit_notices_a_planted_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
