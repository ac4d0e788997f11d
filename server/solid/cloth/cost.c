#include "solid/cloth/cost.h"

#include "solid/cloth/shell.h"

/* Substeps a second. Each interval has a whole number of them, so they come in about multiples of the intervals. */
static const double LEAST_RATE = SOLID_LEAST_SUBSTEP_RATE, INTERVAL_RATE = SOLID_LEAST_INTERVAL_RATE;

/* For one vertex and substep, as `drench bench` measures them. */
static const double SHEET_SECONDS = 7e-9, MESH_SECONDS = 23e-9;

/* A term that is under this share of what can be afforded is not worth softening. */
static const double LEFT_ALONE = 0.45;

static double substeps_for(double square) {
    return fmax(INTERVAL_RATE * ceil(CLOTH_SAFETY * sqrt(square) / 2 / INTERVAL_RATE - 1e-3), LEAST_RATE);
}

static double total_of(const double terms[COST_TERMS]) {
    return terms[COST_STRETCH] + terms[COST_SHEAR] + terms[COST_BEND];
}

static bool measure_shell(const cloth_def *def, cloth_cost *cost) {
    shell *model = shell_create(def);
    if (!model) return false;
    double mass = 0, woven = 0, triangles = model->pattern->triangle_count;
    for (int vertex = 0; vertex < model->pattern->vertex_count; vertex++) mass += model->mass[vertex];
    for (int index = 0; index < model->pattern->triangle_count; index++)
        woven += model->pattern->triangles[index].woven;
    double stretch = def->material.stretch, shear = 2 * def->material.shear * woven / triangles;
    cost->terms[COST_STRETCH] = model->rest_stretching * stretch / (stretch + shear);
    cost->terms[COST_SHEAR] = model->rest_stretching * shear / (stretch + shear);
    cost->terms[COST_BEND] = model->bending;
    /* As on a grid of right triangles. */
    cost->even_substeps = substeps_for(8 * (stretch + shear) * triangles / (2 * mass));
    shell_destroy(model);
    return true;
}

bool cloth_cost_of(const cloth_def *def, cloth_cost *out) {
    *out = (cloth_cost){.vertices = cloth_def_vertex_count(def)};
    if (!def->shape.mesh)
        weave_rest_squares(def, out->terms);
    else if (!measure_shell(def, out))
        return false;
    double stiffening = weave_limit(&def->material).most_stiffening;
    out->substeps = substeps_for(total_of(out->terms));
    out->substeps_at_limit =
        substeps_for(total_of(out->terms) + (stiffening * stiffening - 1) * out->terms[COST_STRETCH]);
    out->work = out->vertices * out->substeps;
    out->core_seconds = out->work * (def->shape.mesh ? MESH_SECONDS : SHEET_SECONDS);
    return true;
}

bool cloth_cost_softening(const cloth_cost *cost, double factors[COST_TERMS]) {
    double rate = INTERVAL_RATE * floor(cost->substeps / 2 / INTERVAL_RATE), frequency = 2 * rate / CLOTH_SAFETY;
    double wanted = frequency * frequency, kept = 0;
    for (int term = 0; term < COST_TERMS; term++)
        if (cost->terms[term] < wanted * LEFT_ALONE) kept += cost->terms[term];
    for (int term = 0; term < COST_TERMS; term++)
        factors[term] = cost->terms[term] < wanted * LEFT_ALONE || rate < LEAST_RATE
                            ? 1
                            : (wanted - kept) / (total_of(cost->terms) - kept);
    return rate >= LEAST_RATE;
}

/* Of a sheet or strip as if it were square to itself, which scales as a slanted one does. */
static double grid_work(cloth_def def, const int resolution[2]) {
    double terms[COST_TERMS];
    memcpy(def.shape.resolution, resolution, sizeof def.shape.resolution);
    weave_rest_squares(&def, terms);
    return (double)resolution[0] * resolution[1] * substeps_for(total_of(terms));
}

bool cloth_cost_coarsening(const cloth_def *def, const cloth_cost *cost, int resolution[2]) {
    const int *now = def->shape.resolution;
    if (def->shape.type == CLOTH_MESH) {
        const double half_to_two_thirds = 0.63; /* work goes as vertices to the power of 3/2 */
        resolution[0] = (int)(cost->vertices * (cost->substeps > LEAST_RATE ? half_to_two_thirds : 0.5));
        return resolution[0] >= 3;
    }
    for (int percent = 99; percent > 0; percent--) {
        for (int i = 0; i < 2; i++) resolution[i] = int_min(now[i], int_max(1 + (now[i] - 1) * percent / 100, 2));
        if (grid_work(*def, resolution) <= grid_work(*def, now) / 2) return true;
    }
    return false;
}
