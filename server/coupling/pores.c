/* How open the weave is. */
#include "coupling/pores.h"

#include "math/random.h"

/* Permittivity is measured with water, in metres of its head. */
static const double WATER_VISCOSITY = 1e-3, WATER_WEIGHT = 9810;

/* Pa s. A liquid with no viscosity is taken to have this, so that a weave still has some resistance. */
static const double LEAST_VISCOSITY = 1e-9;

double pores_thinness(const liquid_def *def) { return WATER_VISCOSITY / fmax(def->viscosity, LEAST_VISCOSITY); }

/* Credit starts at random, so that small triangles pass the right share from the start, and not all at once. */
void pores_init(coupling *link) {
    const uint64_t key = random_at(link->water->params.seed, RANDOM_CREDIT);
    for (int index = 0; index < link->triangles.count; index++)
        for (int way = 0; way < 2; way++)
            link->triangles.at[index].credit[way] = (float)random_unit(random_at(key, 2 * (uint64_t)index + way));
}

void pores_open(coupling *link) {
    const double to_conductance = pores_thinness(link->water->params.def) / WATER_WEIGHT;
    coupled_triangle *shape = link->triangles.at;
    for (const cloth *fabric = link->cloths; fabric < link->cloths + link->cloth_count; fabric++) {
        const cloth_material *material = &fabric->def->material;
        for (int index = 0; index < cloth_triangle_count(fabric); index++, shape++) {
            double permittivity = material->permittivity;
            double over = material->leak_permittivity > 0
                              ? cloth_triangle_strains(fabric, index).most / material->leak_strain - 1
                              : 0;
            if (over > 0) permittivity += material->leak_permittivity * fmin(over, 1);
            shape->conductance = (float)(permittivity * to_conductance);
        }
    }
}

/* Whether a wall or an obstacle closes the face as well. The grid would take the far side for air. */
static bool is_backed(const coupling *link, quad_int below, int axis) {
    const domain *box = &link->water->grid.box;
    quad_int above = below;
    above[axis]++;
    if (below[axis] < 0 && !domain_is_open(box, 2 * axis)) return true;
    if (above[axis] >= box->cells[axis] && !domain_is_open(box, 2 * axis + 1)) return true;
    return obstacles_block_sight(link->obstacles, cell_sample_point(below), cell_sample_point(above), NULL) ||
           obstacles_contain(link->obstacles, cell_sample_point(below));
}

/* The flow is along the normal, and a face has its own component of that. */
float pores_resistance(const coupling *link, int index, quad_int below, int axis) {
    float conductance = link->triangles.at[index].conductance * fabsf(link->sweeps.at[index].start.normal[axis]);
    return conductance > 0 && !is_backed(link, below, axis) ? 1 / conductance : INFINITY;
}

unsigned pores_between(const coupling *link, vec3 from, vec3 to, int ignored) {
    unsigned kinds = 0;
    bin_search search = bins_search(&link->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const coupled_triangle *shape = &link->triangles.at[index];
        if (shape->cloth != ignored && triangle_blocks(&link->sweeps.at[index].start, from, to))
            kinds |= shape->conductance > 0 ? PORES_OPEN : PORES_CLOSED;
    }
    return kinds;
}
