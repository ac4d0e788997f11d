/* The elastic energy is what the material says, and its gradient is the force that the model applies. */
#include "support/lone_cloth.h"
#include "support/swatch.h"

/* clang-format off */
static const char SHEET[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "gravity": [0, 0, 0],
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.3, 0, 0], "v": [0, 0, 0.2], "resolution": [21, 9]},
        "material": {"density": 0.5, "stretch": 700, "shear": 40, "bend": 0.02, "max_strain": 0.1}}}});

static const char STRIP[] = CASES_JSON({
    "domain": {"size": [1, 1]}, "gravity": [0, 0],
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.2, 0.5], [0.5, 0.5]], "resolution": 21},
        "material": {"density": 0.5, "stretch": 700, "bend": 0.02, "max_strain": 0.1}}}});
/* clang-format on */

static const double STRETCH = 700, BEND = 0.02, LENGTH = 0.3, WIDTH = 0.2, START[3] = {0.2, 0.5, 0.3};
enum { COLUMNS = 21, ROWS = 9 };

typedef enum { A_SHEET, A_STRIP, A_WOVEN_MESH, A_PLAIN_MESH, A_MESH_WITH_SLIVERS, KINDS } sample_kind;

typedef struct {
    trial run;
    lone_cloth lone;
    node_set *nodes;
    double area; /* m² */
    int dimensions;
} sample;

static void sample_open(sample *made, sample_kind kind, const char *settings) {
    if (kind == A_SHEET || kind == A_STRIP) {
        made->run = trial_open(kind == A_SHEET ? SHEET : STRIP, settings);
    } else {
        swatch *cut = swatch_grid(COLUMNS, ROWS, LENGTH, WIDTH, 0.2);
        for (int i = 0; kind == A_MESH_WITH_SLIVERS && i < 5; i++) swatch_split(cut, 60 * i + 7, 0.5, 0.02);
        if (kind == A_WOVEN_MESH) swatch_weave(cut, (const double[2][2]){{1, 0}, {0, 1}});
        made->run = swatch_open(cut, SHEET, settings, &(world_options){0});
    }
    const world_def *def = world_definition(made->run.sim);
    lone_cloth_open(&made->lone, def);
    made->nodes = &made->lone.fabric.nodes;
    made->area = LENGTH * (kind == A_STRIP ? def->domain.cell : WIDTH);
    made->dimensions = def->domain.dimensions;
}

static void sample_close(sample *made) {
    lone_cloth_close(&made->lone);
    trial_close(&made->run);
}

static double energy_of(const sample *made) { return cloth_elastic_energy(&made->lone.fabric); }

/* Stretches it along x, and rolls it into a cylinder whose axis is along z. */
static void deform(const sample *made, double strain, double curvature) {
    for (int node = 0; node < made->nodes->count; node++) {
        const double arc = (nodes_coordinate(made->nodes, node, 0) - START[0]) * (1 + strain);
        const double x = curvature ? sin(curvature * arc) / curvature : arc;
        const double y = curvature ? (1 - cos(curvature * arc)) / curvature : 0;
        made->nodes->position[0][node] = nodes_to_fixed(made->nodes, START[0] + x);
        made->nodes->position[1][node] = nodes_to_fixed(made->nodes, START[1] + y);
    }
}

/* With no substep behind it there is no damping. A mesh's hinges relax a little in each call. */
static void find_forces(const sample *made) {
    const solid *body = made->lone.solids.deformable;
    for (int pass = 0; pass < 400; pass++) body->model->find_forces(body->self, &(compute){0});
}

TEST(cloth_at_rest_has_no_energy) {
    for (sample_kind kind = 0; kind < KINDS; kind++) {
        sample made;
        sample_open(&made, kind, NULL);
        expect_near(energy_of(&made), 0, 1e-9);
        sample_close(&made);
    }
}

TEST(a_uniform_stretch_has_half_the_modulus_times_the_strain_squared) {
    for (sample_kind kind = 0; kind < A_MESH_WITH_SLIVERS; kind++) {
        sample made;
        sample_open(&made, kind, NULL);
        deform(&made, 0.03, 0);
        expect_percent(energy_of(&made), STRETCH * 0.03 * 0.03 * made.area / 2, 0.01);
        sample_close(&made);
    }
}

/* The ends are free of moment, so about half an edge at each of them stores nothing. The chords are a little short, so
 * the stretch is made too soft to count. */
TEST(a_cylinder_has_half_the_bending_stiffness_times_the_curvature_squared) {
    for (sample_kind kind = 0; kind < A_MESH_WITH_SLIVERS; kind++) {
        sample made;
        sample_open(&made, kind, "cloths.c.material.stretch=1;cloths.c.material.shear=0");
        deform(&made, 0, 2);
        find_forces(&made);
        expect_percent(energy_of(&made), BEND * 2 * 2 * made.area / 2 * (COLUMNS - 2) / (COLUMNS - 1),
                       kind <= A_STRIP ? 0.1 : 3);
        sample_close(&made);
    }
}

/* A slanted sheet is a mesh. This one has more hinges than the plate's energy keeps on the stack. */
TEST(a_large_mesh_has_the_energy_of_a_cylinder_too) {
    sample made;
    sample_open(&made, A_SHEET,
                "cloths.c.material.stretch=1;cloths.c.material.shear=0;cloths.c.shape.v=[0.02,0,0.2];"
                "cloths.c.shape.resolution=[61,41]");
    deform(&made, 0, 2);
    find_forces(&made);
    expect_percent(energy_of(&made), BEND * 2 * 2 * made.area / 2 * 59 / 60, 1);
    sample_close(&made);
}

/* N. */
static double energy_slope(const sample *made, int node, int axis) {
    int32_t *position = &made->nodes->position[axis][node];
    const int32_t was = *position, step = nodes_to_fixed(made->nodes, 2e-6);
    *position = was + step;
    const double above = energy_of(made);
    *position = was - step;
    const double below = energy_of(made);
    *position = was;
    return (above - below) / (2 * step * made->nodes->unit);
}

static void expect_forces_from_energy(const char *settings, double strain, double curvature, double noise) {
    for (sample_kind kind = 0; kind < KINDS; kind++) {
        sample made;
        sample_open(&made, kind, settings);
        node_set *nodes = made.nodes;
        deform(&made, strain, curvature);
        uint64_t seed = 1;
        for (int i = 0; i < made.dimensions * nodes->count; i++)
            nodes->position[i / nodes->count][i % nodes->count] +=
                nodes_to_fixed(nodes, expect_random(&seed, -noise, noise));

        /* A kick of one second, from rest, leaves each node's force as its momentum. */
        find_forces(&made);
        const solid *body = made.lone.solids.deformable;
        body->model->apply_forces(body->self, 0, nodes->count, 1, &(compute){0});
        double error = 0, size = 0;
        for (int i = 0; i < made.dimensions * nodes->count; i++) {
            const int axis = i / nodes->count, node = i % nodes->count;
            const double force = nodes->mass[node] * nodes->velocity[axis][node];
            error += pow(force + energy_slope(&made, node, axis), 2);
            size += force * force;
        }
        expect_below(sqrt(error / size), 0.01);
        sample_close(&made);
    }
}

TEST(the_force_of_stretch_is_the_slope_of_the_energy_below_on_and_beyond_the_limit) {
    const double strains[] = {0.03, 0.09, 0.11};
    for (size_t i = 0; i < CASES_COUNT(strains); i++)
        expect_forces_from_energy("cloths.c.material.bend=0", strains[i], 0, 5e-5);
}

TEST(the_force_of_crushed_cloth_is_the_slope_of_the_energy) {
    expect_forces_from_energy("cloths.c.material.bend=0", -0.5, 0, 1e-4);
}

TEST(the_force_of_wrinkled_cloth_is_the_slope_of_the_energy) {
    expect_forces_from_energy("cloths.c.material.bend=5e-4", -0.1, 0, 1e-4);
}

TEST(the_force_of_prestressed_cloth_is_the_slope_of_the_energy) {
    expect_forces_from_energy("cloths.c.material.bend=0;cloths.c.prestress=30", 0, 0, 1e-4);
}

TEST(the_force_of_shear_is_the_slope_of_the_energy) {
    expect_forces_from_energy("cloths.c.material.bend=0;cloths.c.material.shear=5000", 0, 0, 1e-4);
}

TEST(the_force_of_bending_is_the_slope_of_the_energy) {
    expect_forces_from_energy("cloths.c.material.stretch=1;cloths.c.material.shear=0", 0, 8, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_at_rest_has_no_energy),
        cmocka_unit_test(a_uniform_stretch_has_half_the_modulus_times_the_strain_squared),
        cmocka_unit_test(a_cylinder_has_half_the_bending_stiffness_times_the_curvature_squared),
        cmocka_unit_test(a_large_mesh_has_the_energy_of_a_cylinder_too),
        cmocka_unit_test(the_force_of_stretch_is_the_slope_of_the_energy_below_on_and_beyond_the_limit),
        cmocka_unit_test(the_force_of_crushed_cloth_is_the_slope_of_the_energy),
        cmocka_unit_test(the_force_of_wrinkled_cloth_is_the_slope_of_the_energy),
        cmocka_unit_test(the_force_of_prestressed_cloth_is_the_slope_of_the_energy),
        cmocka_unit_test(the_force_of_shear_is_the_slope_of_the_energy),
        cmocka_unit_test(the_force_of_bending_is_the_slope_of_the_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
