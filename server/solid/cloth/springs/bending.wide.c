#include "solid/cloth/springs/bending.h"

#include "solid/cloth/elastic/folding.h"
#include "solid/cloth/elastic/wrinkle_damping.h"

static const float TINY_FOURTH_POWER = 1e-36F; /* m⁴: guards against dividing by zero */

/* The transpose of the second difference, negated: what eight nodes get from values at the flex springs along u and
 * v. */
INLINE wide sum_flex_terms(const float *u, const float *v, int columns) {
    return (2 * wide_load(u) - wide_load(u - 1) - wide_load(u + 1)) +
           (2 * wide_load(v) - wide_load(v - columns) - wide_load(v + columns));
}

/* ---- Elastic forces ---- */

/* m: as spring_grid_edges, but `lead` seconds from now. */
INLINE wide3 edges_ahead(const node_set *nodes, int first, int offset, float lead) {
    const wide3 rate = wide3_subtract(wide3_load(nodes->velocity, first + offset), wide3_load(nodes->velocity, first));
    return wide3_add(spring_grid_edges(nodes, first, offset), wide3_times(rate, lead));
}

/* m²: |c|², or 0 where there is no spring. */
INLINE wide square_of(wide3 difference, wide weight) {
    return wide_keep(wide_positive(weight), wide3_dot(difference, difference));
}

/* N: ∂E/∂c. Lowers *least_openness to that of these springs. */
INLINE wide3 gradient_of(wide3 difference, float stiffness, wide weight, float edge_squared, wide *least_openness) {
    const wide openness = folding_openness(square_of(difference, weight), edge_squared);
    *least_openness = wide_min(*least_openness, openness);
    return wide3_scale(difference, stiffness * weight / (openness * openness));
}

void KERNEL(bending_find_gradients)(void *context, int begin, int end) {
    const bending_pass *pass = context;
    /* Copies, so that the compiler knows that no store changes their members. */
    const node_set nodes = *pass->nodes;
    const spring_grid grid = *pass->grid;
    const bending_springs springs = *pass->springs;
    const float lead = pass->span;
    wide least_openness = wide_splat(1), cosine_squared = wide_zero();
    FOR_EACH_EIGHT (first, &nodes, begin, end) {
        const wide3 u = edges_ahead(&nodes, first, 1, lead), v = edges_ahead(&nodes, first, grid.columns, lead);
        const wide3 twist = wide3_subtract(wide3_subtract(edges_ahead(&nodes, first, grid.columns + 1, lead), u), v);
        const wide cell = wide_load(grid.cell_weight + first), product = cell * wide3_dot(u, v);
        cosine_squared =
            wide_max(cosine_squared, product * product / (wide3_dot(u, u) * wide3_dot(v, v) + TINY_FOURTH_POWER));
        wide3_store(springs.gradient[OF_CELL], first,
                    gradient_of(twist, springs.twist, cell, grid.length[0] * grid.length[1], &least_openness));
        UNROLLED for (int along = 0; along < 2; along++) {
            const wide3 behind = edges_ahead(&nodes, first, -spring_grid_stride(&grid, along), lead);
            wide3_store(springs.gradient[along], first,
                        gradient_of(wide3_add(along == ALONG_U ? u : v, behind), springs.flex[along],
                                    wide_load(grid.flex_weight[along] + first), grid.length[along] * grid.length[along],
                                    &least_openness));
        }
    }
    bending_extreme *found = &springs.extremes[begin / nodes.grain];
    found->openness = -wide_largest(-least_openness);
    found->cosine = sqrtf(wide_largest(cosine_squared));
}

void KERNEL(bending_sum_forces)(void *context, int begin, int end) {
    const bending_pass *pass = context;
    const int columns = pass->grid->columns;
    for (int axis = 0; axis < 3; axis++) {
        const float *u = pass->springs->gradient[ALONG_U][axis], *v = pass->springs->gradient[ALONG_V][axis];
        const float *cells = pass->springs->gradient[OF_CELL][axis];
        float *force = pass->springs->force[axis];
        FOR_EACH_EIGHT (first, pass->nodes, begin, end) {
            const float *twist = cells + first;
            wide_store(force + first, sum_flex_terms(u + first, v + first, columns) +
                                          ((wide_load(twist - 1) - wide_load(twist)) +
                                           (wide_load(twist - columns) - wide_load(twist - columns - 1))));
        }
    }
}

/* J, of eight springs. */
INLINE double energy_of(wide3 difference, float stiffness, wide weight, float edge_squared) {
    return wide_sum(weight * folding_square(square_of(difference, weight), edge_squared)) * stiffness / 2;
}

void KERNEL(bending_add_energy)(void *context, int begin, int end) {
    bending_pass *pass = context;
    const node_set *nodes = pass->nodes;
    const spring_grid *grid = pass->grid;
    for (int first = begin; first < end; first += LANES) {
        wide3 twist = spring_grid_edges(nodes, first, grid->columns + 1);
        UNROLLED for (int along = 0; along < 2; along++) {
            const int stride = spring_grid_stride(grid, along);
            const wide3 ahead = spring_grid_edges(nodes, first, stride);
            twist = wide3_subtract(twist, ahead);
            pass->energy +=
                energy_of(wide3_add(ahead, spring_grid_edges(nodes, first, -stride)), pass->springs->flex[along],
                          wide_load(grid->flex_weight[along] + first), grid->length[along] * grid->length[along]);
        }
        pass->energy += energy_of(twist, pass->springs->twist, wide_load(grid->cell_weight + first),
                                  grid->length[0] * grid->length[1]);
    }
}

/* ---- Wrinkle damping ---- */

void KERNEL(bending_find_wrinkle_impulses)(void *context, int begin, int end) {
    const bending_pass *pass = context;
    const node_set nodes = *pass->nodes;
    const spring_grid *grid = pass->grid;
    const float strength = wrinkle_damping_loss(pass->span) / 16 * grid->node_mass;
    for (int along = 0; along < 2; along++) {
        const int stride = spring_grid_stride(grid, along);
        const wide edge = wide_splat(grid->length[along]);
        FOR_EACH_EIGHT (first, &nodes, begin, end) {
            const wide3 difference =
                wide3_add(spring_grid_edges(&nodes, first, stride), spring_grid_edges(&nodes, first, -stride));
            wide3 rate;
            UNROLLED for (int axis = 0; axis < 3; axis++) {
                const float *velocity = nodes.velocity[axis] + first;
                rate.along[axis] =
                    wide_load(velocity + stride) - 2 * wide_load(velocity) + wide_load(velocity - stride);
            }
            const wide mass = strength * wide_load(grid->flex_weight[along] + first);
            wide3_store(pass->springs->wrinkle_impulse[along], first,
                        wrinkle_damping_impulse(difference, rate, mass, edge));
        }
    }
}

void KERNEL(bending_apply_wrinkle_impulses)(void *context, int begin, int end) {
    const bending_pass *pass = context;
    const node_set *nodes = pass->nodes;
    const bending_springs *springs = pass->springs;
    const int columns = pass->grid->columns;
    FOR_EACH_EIGHT (first, nodes, begin, end) {
        const wide_int is_free = wide_positive(wide_load(nodes->is_free + first));
        const wide inverse_mass = wide_keep(is_free, 1 / wide_load(nodes->mass + first));
        wide3 impulse, velocity = wide3_load(nodes->velocity, first);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            impulse.along[axis] = sum_flex_terms(springs->wrinkle_impulse[ALONG_U][axis] + first,
                                                 springs->wrinkle_impulse[ALONG_V][axis] + first, columns);
            velocity.along[axis] += inverse_mass * impulse.along[axis];
        }
        nodes_add_reactions(nodes, first, is_free, impulse);
        wide3_store(nodes->velocity, first, velocity);
    }
}
