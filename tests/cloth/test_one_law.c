/* A sheet, and its triangles as a mesh with the diagonals either way, obey one law and give the same answers. */
#include "dynamics/checkpoint.h"
#include "dynamics/integrator.h"
#include "solid/cloth/elastic/stability.h"
#include "support/lone_cloth.h"
#include "support/swatch.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
static const char SCENE[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"fps": 20}, "air": {"density": 0},
    "cloths": {"c": {"material": {"density": 0.2, "stretch": [200, 500], "shear": 20, "bend": 1e-5, "thickness": 3e-4,
                                  "max_strain": 0.5, "damping": 0}}}});
/* clang-format on */

static const double BEND = 1e-5;
static const double ALONG_THE_GRID[2][2] = {{1, 0}, {0, 1}};

enum { SHEET, MESH, FLIPPED_MESH, FORMS };

typedef struct {
    int columns, rows;
    double length, width;
    void (*deform)(double point[3]); /* NULL, or takes each vertex from its place in the swatch to where it starts */
} piece;

static void cut_along_one_diagonal(swatch *cut, int columns, bool is_flipped) {
    for (int index = 0; index < cut->triangle_count; index++) {
        int *corners = cut->triangles[index];
        cloth_def_grid_triangle(columns, index, corners);
        for (int i = 0; is_flipped && i < 3; i++) corners[i] += columns - 1 - 2 * (corners[i] % columns);
    }
}

static trial open_as(int form, const piece *shape, const char *settings) {
    swatch *cut =
        swatch_weave(swatch_grid(shape->columns, shape->rows, shape->length, shape->width, 0), ALONG_THE_GRID);
    cut_along_one_diagonal(cut, shape->columns, form == FLIPPED_MESH);
    char *all = NULL;
    size_t size;
    FILE *out = open_memstream(&all, &size);
    assert_non_null(out);
    if (form == SHEET)
        fprintf(out,
                "cloths.c.shape={\"type\":\"sheet\",\"origin\":[0.2,0.5,0.3],\"u\":[%g,0,0],\"v\":[0,0,%g],"
                "\"resolution\":[%d,%d]};",
                shape->length, shape->width, shape->columns, shape->rows);
    for (int i = 0; shape->deform && i < cut->vertex_count; i++) {
        double at[3] = {cut->points[i][0], cut->points[i][1], cut->points[i][2]};
        shape->deform(at);
        fprintf(out, "%s[%.9f,%.9f,%.9f]%s", i ? "," : "cloths.c.positions=[", at[0], at[1], at[2],
                i + 1 < cut->vertex_count ? "" : "];");
    }
    fputs(settings, out);
    assert_int_equal(fclose(out), 0);
    trial run = form == SHEET ? trial_open(SCENE, all) : swatch_open(cut, SCENE, all, NULL);
    free(all);
    return run;
}

static vectors positions_of(trial *run) { return trial_vectors(run, "cloths.c.position"); }
static double speed_of(trial *run) { return vectors_rms(trial_vectors(run, "cloths.c.velocity")); }

/* m: how far the mean of its vertices is below the highest, after `seconds`. */
static double depth_of(int form, const piece *shape, const char *settings, double seconds) {
    trial run = open_as(form, shape, settings);
    trial_run_to(&run, seconds);
    const double depth = vectors_most(positions_of(&run), 1) - vectors_mean(positions_of(&run), 1);
    trial_close(&run);
    return depth;
}

static void expect_same_depth(const piece *shape, const char *settings, double seconds, double percent) {
    const double of_sheet = depth_of(SHEET, shape, settings, seconds);
    for (int form = MESH; form < FORMS; form++)
        expect_percent(depth_of(form, shape, settings, seconds), of_sheet, percent);
}

/* ---- At rest ---- */

/* Two square cells, with every vertex held. The moment is B sin θ / o², for the openness o and its floor of 1/4. */
TEST(the_moment_in_a_fold_is_the_same_at_any_angle) {
    const double side = 0.02;
    for (int degrees = 10; degrees < 180; degrees += 35) {
        const double angle = degrees * M_PI / 180, openness = fmax(pow(cos(angle / 2), 2), 0.25);
        char settings[300];
        (void)snprintf(settings, sizeof settings,
                       "gravity=[0,0,0];cloths.c.pins={\"a\":{\"vertices\":[0,3]},\"b\":{\"vertices\":[1,4]},"
                       "\"c\":{\"vertices\":[2,5],\"motion\":[{\"time\":0.05,\"offset\":[%.9f,%.9f,0]}]}}",
                       side * (cos(angle) - 1), side * sin(angle));
        for (int form = 0; form < FORMS; form++) {
            trial run = open_as(form, &(piece){3, 2, 2 * side, side, NULL}, settings);
            trial_run_to(&run, 0.15);
            expect_percent(-side * world_pin_stats_of(run.sim, 0, 0).force[1],
                           BEND * sin(angle) / (openness * openness), 0.1);
            trial_close(&run);
        }
    }
}

/* Four cells droop steeply. The two have the same energy in any such bend, but for the twist that a mesh's
 * uneven corners give it. */
TEST(a_coarse_cantilever_droops_as_far) {
    expect_same_depth(&(piece){6, 4, 0.045, 0.027, NULL},
                      "cloths.c.material.damping=40;cloths.c.pins={\"clamp\":{\"vertices\":[0,1,6,7,12,13,18,19]}}",
                      0.8, 0.5);
}

/* Lays it on the floor, with all beyond 0.1 m turned back over a half circle. */
static void fold_back(double point[3]) {
    const double radius = 0.02, beyond = point[0] - 0.3, angle = fmin(fmax(beyond / radius, 0), M_PI);
    point[0] = 0.3 + fmin(beyond, 0) + radius * sin(angle) - fmax(beyond - M_PI * radius, 0);
    point[1] = 0.002 + radius * (1 - cos(angle));
}

/* The loop is only two edges high, which makes it a sixth higher than on a fine grid. The bound is a fifth of that
 * error. */
TEST(a_fold_on_the_floor_stands_as_high) {
    expect_same_depth(&(piece){25, 4, 0.24, 0.03, fold_back}, "cloths.c.material.damping=20", 1.2, 3);
}

/* Shear is found for each cell of a sheet and for each triangle of a mesh. That difference goes as the square of the
 * edge. The frames are short, which keeps the sheet's threads explicit, since their slip would add 0.4 % to its sag. */
TEST(a_loaded_membrane_sags_as_far_and_more_nearly_so_when_it_is_finer) {
    const char settings[] =
        "time.fps=2000;gravity=[0,-100,0];cloths.c.material.damping=60;cloths.c.pins={\"rim\":{\"at\":[\"border\"]}}";
    const piece coarse = {7, 7, 0.4, 0.4, NULL}, fine = {13, 13, 0.4, 0.4, NULL};
    const double of_coarse = depth_of(SHEET, &coarse, settings, 0.5), of_fine = depth_of(SHEET, &fine, settings, 0.5);
    for (int form = MESH; form < FORMS; form++) {
        const double apart = fabs(depth_of(form, &coarse, settings, 0.5) / of_coarse - 1);
        expect_below(apart, 0.01);
        expect_below(fabs(depth_of(form, &fine, settings, 0.5) / of_fine - 1), apart / 3);
    }
}

/* ---- In motion ---- */

/* On a square of 0.4 m: four half waves along x, and one along z. It is high enough that the guard for flat cloth takes
 * only 1 % off its damping. */
static void ripple(double point[3]) {
    point[1] += 2e-3 * sin(4 * M_PI * (point[0] - 0.2) / 0.4) * sin(M_PI * (point[2] - 0.3) / 0.4);
}

/* Over the next `seconds`, with the weights of Hann's window, so that a part of a period at either end counts for
 * nothing. */
static double sum_of_squared_speeds(trial *run, double seconds) {
    const double start = trial_stats(run).time;
    double sum = 0;
    while (trial_before(run, start + seconds))
        sum += pow(speed_of(run) * sin(M_PI * (trial_stats(run).time - start) / seconds), 2);
    return sum;
}

/* The waves are 8 and 32 edges long, and the energy fades as their velocities would with no springs. */
TEST(a_ripple_fades_at_the_same_rate) {
    const char settings[] =
        "gravity=[0,0,0];time.fps=1000;cloths.c.prestress=5;cloths.c.pins={\"rim\":{\"at\":[\"border\"]}}";
    const double window = 0.25, rate = 200 * (pow(sin(M_PI / 8), 4) + pow(sin(M_PI / 32), 4));
    double found[FORMS];
    for (int form = 0; form < FORMS; form++) {
        trial run = open_as(form, &(piece){17, 17, 0.4, 0.4, ripple}, settings);
        const double early = sum_of_squared_speeds(&run, window);
        found[form] = log(early / sum_of_squared_speeds(&run, window)) / window;
        expect_percent(found[form], rate, 3);
        expect_percent(found[form], found[SHEET], 2);
        trial_close(&run);
    }
}

/* A mesh moves mass to its quickest nodes, which on a grid are two corners. They must not lead the fall. */
TEST(a_level_cloth_falls_level_through_air) {
    const double terminal_speed = sqrt(2 * 0.2 * TRIAL_GRAVITY / (1.2 * 120));
    for (int form = 0; form < FORMS; form++) {
        trial run = open_as(form, &(piece){5, 5, 0.4, 0.4, NULL}, "air.density=120");
        trial_run_to(&run, 0.5);
        expect_below(vectors_most(positions_of(&run), 1) - vectors_least(positions_of(&run), 1), 1e-5);
        expect_percent(speed_of(&run), terminal_speed, 0.1);
        trial_close(&run);
    }
}

/* A hundredth of an edge out of its plane, in no pattern. */
static void roughen(double point[3]) { point[1] += 8e-5 * sin(1e5 * point[0] * point[2]); }

/* Tension quickens the modes that bend. If their forces were reused for as long as in slack cloth, they would grow to
 * metres a second. */
TEST(small_taut_cloth_quietens) {
    const char settings[] =
        "gravity=[0,0,0];time.fps=100;cloths.c.prestrain=0.1;cloths.c.pins={\"rim\":{\"at\":[\"border\"]}}";
    for (int form = 0; form < FORMS; form++) {
        trial run = open_as(form, &(piece){13, 13, 0.1, 0.1, roughen}, settings);
        const double early = sum_of_squared_speeds(&run, 0.1);
        expect_below(sum_of_squared_speeds(&run, 0.1), early / 2);
        trial_close(&run);
    }
}

/* A fold can bring the warp and the weft into line, so the bound on ω² has their sum. No corner of the grid raises it.
 * Each interval rounds up to whole substeps. */
TEST(a_grid_of_triangles_takes_no_more_substeps_than_its_threads_ask_for) {
    const double node_mass = 0.2 * pow(0.1 / 16, 2), frequency = sqrt(4 * (200 + 500 + 4 * 20) / node_mass);
    trial run = open_as(MESH, &(piece){17, 17, 0.1, 0.1, NULL}, "gravity=[0,0,0];cloths.c.material.bend=0");
    trial_run_to(&run, 0.1);
    const world_profile counts = world_profile_of(run.sim);
    const double least = 0.1 * SUBSTEP_MARGIN * frequency / 2;
    expect_between((double)counts.cloth.substeps, least, least + (double)counts.cloth.intervals);
    trial_close(&run);
}

/* ---- Any mesh ---- */

static trial open_uneven_mesh(void) {
    swatch *cut = swatch_grid(13, 9, 0.3, 0.2, 0.3);
    for (int triangle = 30; triangle < 170; triangle += 29) swatch_split(cut, triangle, 0.5, 0.01);
    return swatch_open(cut, SCENE, "cloths.c.material.stretch=350", NULL);
}

static void crumple(const node_set *nodes, uint64_t seed) {
    for (int axis = 0; axis < 3; axis++)
        for (int node = 0; node < nodes->count; node++) {
            nodes->position[axis][node] += nodes_to_fixed(nodes, expect_random(&seed, -0.01, 0.01));
            nodes->velocity[axis][node] = (float)expect_random(&seed, -1, 1);
        }
}

typedef struct {
    double energy, momentum, spin; /* J; and along x and about y, in SI units */
} motion_totals;

static motion_totals totals_of(const node_set *nodes) {
    motion_totals sum = {0};
    for (int node = 0; node < nodes->count; node++) {
        const vec3 velocity = vec3_load(nodes->velocity, node);
        const double mass = nodes->mass[node];
        sum.energy += mass * vec3_dot(velocity, velocity) / 2;
        sum.momentum += mass * velocity[0];
        sum.spin +=
            mass * (nodes_coordinate(nodes, node, 2) * velocity[0] - nodes_coordinate(nodes, node, 0) * velocity[2]);
    }
    return sum;
}

TEST(damping_a_crumpled_mesh_takes_energy_and_keeps_momentum_and_spin) {
    const compute cpu = {.avx2 = compute_has_avx2()};
    trial run = open_uneven_mesh();
    lone_cloth lone;
    lone_cloth_open(&lone, world_definition(run.sim));
    const solid *body = lone.solids.deformable;
    crumple(body->nodes, 1);
    body->model->find_forces(body->self, &cpu);
    for (int i = 0; i < 20; i++) {
        const motion_totals before = totals_of(body->nodes);
        body->model->damp(body->self, 1, &cpu);
        const motion_totals after = totals_of(body->nodes);
        expect_below(after.energy / before.energy, i ? 1 : 0.95);
        expect_near(after.momentum, before.momentum, 1e-8);
        expect_near(after.spin, before.spin, 1e-8);
    }
    lone_cloth_close(&lone);
    trial_close(&run);
}

static void take_substeps(solid *body, int count, const compute *cpu) {
    for (int i = 0; i < count; i++) {
        const float length = body->model->find_forces(body->self, cpu);
        integrator_kick_and_drift(body, integrator_begin_substep(body, length, 0, cpu), cpu);
    }
}

TEST(a_rewound_mesh_forgets_the_motion_that_was_undone) {
    const compute cpu = {.avx2 = compute_has_avx2()};
    trial run = open_uneven_mesh();
    lone_cloth lone;
    lone_cloth_open(&lone, world_definition(run.sim));
    solid *body = lone.solids.deformable;
    crumple(body->nodes, 2);
    take_substeps(body, 20, &cpu);
    checkpoint saved = {0};
    assert_true(checkpoint_take(&saved, body));
    double energies[2];
    for (int i = 0; i < 2; i++) {
        take_substeps(body, 10 + 50 * i, &cpu);
        checkpoint_rewind(&saved, body, &cpu);
        take_substeps(body, 10, &cpu);
        energies[i] = cloth_elastic_energy(&lone.fabric);
    }
    expect_near(energies[1], energies[0], 0);
    checkpoint_free(&saved);
    lone_cloth_close(&lone);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_moment_in_a_fold_is_the_same_at_any_angle),
        cmocka_unit_test(a_coarse_cantilever_droops_as_far),
        cmocka_unit_test(a_fold_on_the_floor_stands_as_high),
        cmocka_unit_test(a_loaded_membrane_sags_as_far_and_more_nearly_so_when_it_is_finer),
        cmocka_unit_test(a_ripple_fades_at_the_same_rate),
        cmocka_unit_test(a_level_cloth_falls_level_through_air),
        cmocka_unit_test(small_taut_cloth_quietens),
        cmocka_unit_test(a_grid_of_triangles_takes_no_more_substeps_than_its_threads_ask_for),
        cmocka_unit_test(damping_a_crumpled_mesh_takes_energy_and_keeps_momentum_and_spin),
        cmocka_unit_test(a_rewound_mesh_forgets_the_motion_that_was_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
