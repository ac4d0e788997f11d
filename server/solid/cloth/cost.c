#include "solid/cloth/cost.h"

#include "solid/cloth/elastic/stability.h"
#include "solid/cloth/fem/fem.h"
#include "solid/cloth/springs/springs.h"
#include "solid/solid.h"

/* Substeps a second. Each interval has a whole number of them, so they come in about multiples of the intervals. Those
 * go by the cloth's size (dynamics/dynamics.c), and the estimate rounds to the rate of one that is 1 m across. */
static const double LEAST_RATE = SOLID_LEAST_SUBSTEP_RATE, INTERVAL_RATE = 300;

/* For one vertex and substep, as `drench bench` measures them. */
static const double SHEET_SECONDS = 7e-9, MESH_SECONDS = 23e-9;

/* Substeps a second, for this ω² (elastic/stability.h). */
static double substeps_for(double square) {
    const double rounding = 1e-3;
    return fmax(INTERVAL_RATE * ceil(SUBSTEP_MARGIN * sqrt(square) / 2 / INTERVAL_RATE - rounding), LEAST_RATE);
}

static double total_of(const double terms[COST_TERMS]) {
    return terms[COST_STRETCH] + terms[COST_SHEAR] + terms[COST_BEND];
}

/* The membrane has one bound on ω², which is divided here between stretch and shear by their moduli. */
static bool estimate_mesh(const cloth_def *def, cloth_cost *cost) {
    fem_estimate estimate;
    if (!fem_estimate_of(def, &estimate)) return false;
    const cloth_mesh *welded = def->shape.mesh;
    double woven = 0;
    for (int index = 0; index < welded->triangle_count; index++) woven += welded->triangles[index].woven;
    const double triangles = welded->triangle_count;
    const double stretch = cloth_pair_mean(def->material.stretch) + cloth_pair_mean(def->prestress),
                 shear = 2 * def->material.shear * woven / triangles;
    cost->explicit_stretch = cost->terms[COST_STRETCH] =
        estimate.membrane_frequency_squared * stretch / (stretch + shear);
    cost->terms[COST_SHEAR] = estimate.membrane_frequency_squared * shear / (stretch + shear);
    cost->terms[COST_BEND] = estimate.plate_frequency_squared;
    /* On a grid of right triangles, ω² is 8 times the modulus over the mass of two of them. */
    cost->even_substeps = substeps_for(8 * (stretch + shear) * triangles / (2 * estimate.mass));
    return true;
}

static void estimate_sheet(const cloth_def *def, cloth_cost *cost) {
    const springs_estimate estimate = springs_estimate_of(def, cost->blow);
    cost->terms[COST_STRETCH] = frequencies_stretch(&estimate.terms, estimate.slip_time);
    cost->terms[COST_SHEAR] = estimate.terms.shear;
    cost->terms[COST_BEND] = estimate.terms.bending;
    cost->substep_seconds = SHEET_SECONDS * (estimate.slip_time > 0 ? SOLVED_COST : 1);
    cost->explicit_stretch = estimate.terms.stretch;
}

bool cloth_cost_of(const cloth_def *def, double blow, cloth_cost *out) {
    *out = (cloth_cost){.blow = blow, .vertices = cloth_def_vertex_count(def), .substep_seconds = MESH_SECONDS};
    if (!def->shape.mesh)
        estimate_sheet(def, out);
    else if (!estimate_mesh(def, out))
        return false;
    const double stiffening = strain_limit_of(&def->material).max_stiffening;
    out->substeps = substeps_for(total_of(out->terms));
    out->substeps_at_limit =
        substeps_for(stiffening * stiffening * out->explicit_stretch + out->terms[COST_SHEAR] + out->terms[COST_BEND]);
    out->work = out->vertices * out->substeps;
    out->core_seconds = out->work * out->substep_seconds;
    return true;
}

const char *cloth_cost_cause(const cloth_cost *cost, bool if_explicit) {
    static const char *const KEYS[COST_TERMS] = {"stretch", "shear", "bend"};
    const int other = cost->terms[COST_BEND] > cost->terms[COST_SHEAR] ? COST_BEND : COST_SHEAR;
    const double stretch = if_explicit ? cost->explicit_stretch : cost->terms[COST_STRETCH];
    return KEYS[cost->terms[other] > stretch ? other : COST_STRETCH];
}

/* s of a core, for a sheet or a strip. A slanted sheet is made as a mesh, whose threads are always explicit. */
static double grid_seconds(cloth_def def, double blow, const int resolution[2]) {
    cloth_cost cost = {.blow = blow, .vertices = (double)resolution[0] * resolution[1]};
    memcpy(def.shape.resolution, resolution, sizeof def.shape.resolution);
    estimate_sheet(&def, &cost);
    if (def.shape.mesh) {
        cost.terms[COST_STRETCH] = cost.explicit_stretch;
        cost.substep_seconds = MESH_SECONDS;
    }
    return cost.vertices * substeps_for(total_of(cost.terms)) * cost.substep_seconds;
}

bool cloth_cost_coarsening(const cloth_def *def, const cloth_cost *cost, int resolution[2]) {
    const int *now = def->shape.resolution;
    if (def->shape.type == CLOTH_MESH) {
        const double half_to_two_thirds = 0.63; /* work goes as vertices to the power of 3/2 */
        resolution[0] = (int)(cost->vertices * (cost->substeps > LEAST_RATE ? half_to_two_thirds : 0.5));
        return resolution[0] >= 3;
    }
    for (int percent = 99; percent > 0; percent--) {
        for (int i = 0; i < 2; i++)
            resolution[i] = int_min(now[i], int_max(1 + (now[i] - 1) * percent / 100, 2 + def->shape.is_closed));
        if (grid_seconds(*def, cost->blow, resolution) <= grid_seconds(*def, cost->blow, now) / 2) return true;
    }
    return false;
}
