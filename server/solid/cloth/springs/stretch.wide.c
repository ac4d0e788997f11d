#include "solid/cloth/springs/stretch.h"

#include "solid/cloth/elastic/stability.h"

/* The edges and diagonals of eight cells, in m. */
typedef struct {
    wide3 u, v;
    wide3 diagonal; /* from the lowest corner to the highest */
    wide3 other;    /* from the end of u to the end of v */
} cell_edges;

INLINE cell_edges cell_edges_at(const node_set *nodes, int columns, int first) {
    const wide3 u = spring_grid_edges(nodes, first, 1), v = spring_grid_edges(nodes, first, columns);
    return (cell_edges){u, v, spring_grid_edges(nodes, first, columns + 1), wide3_subtract(v, u)};
}

/* m²: q − q₀. */
INLINE wide skew_of(const stretch_springs *springs, const cell_edges *cell) {
    return wide3_dot(cell->diagonal, cell->diagonal) - wide3_dot(cell->other, cell->other) - springs->rest_skew;
}

/* Stores an extension for the next substep, and returns its change since the last. */
INLINE wide exchange_extension(float *last, wide extension, bool is_first_substep) {
    const wide change = is_first_substep ? wide_zero() : extension - wide_load(last);
    wide_store(last, extension);
    return change;
}

/* The greatest of each, in each lane. */
typedef struct {
    wide extension[2]; /* m, along u and v */
    wide tautness;     /* N/m */
} edge_extremes;

/* N/m: the force of the edges along u or v, over their length. `threads` is NULL unless they are solved. */
INLINE wide edge_tension(const spring_grid *grid, const stretch_springs *springs, const thread_solver *threads,
                         int along, int first, wide length, bool is_first_substep, edge_extremes *most) {
    const float rest = springs->slack_length[along];
    const wide weight = wide_load(grid->edge_weight[along] + first);
    const wide extension = wide_keep(wide_positive(weight), length - rest);
    const wide change = exchange_extension(springs->last_extension[along] + first, extension, is_first_substep);
    most->extension[along] = wide_max(most->extension[along], wide_max(extension, extension + 2 * change));

    /* m: what pulls, as an extension of the spring. */
    wide effective = wide_zero();
    if (!threads)
        effective =
            extension + RINGING_DAMPING * change +
            wrinkling_of(extension, wide_splat(springs->buckling_strain[along] * rest), wide_splat(MAX_WRINKLING * rest));
    if (__builtin_expect(wide_bits(wide_less(wide_splat(springs->limit.knee * rest), extension)), 0)) {
        wide stiffening;
        const wide strain = extension * (1 / rest);
        effective += rest * (strain_limit_apply(&springs->limit, strain, &stiffening) - strain);
        /* The damping follows the limit's slope, but no further than the last substep's length allowed for. */
        stiffening = wide_min(stiffening, wide_splat(springs->stiffening));
        effective += RINGING_DAMPING * change * (stiffening * stiffening - 1);
    }
    const wide force = springs->stiffness[along] * weight * effective;
    if (!threads) return force / length;
    const wide tension = (force + threads_take_tension(threads, along, first, weight, length, is_first_substep)) / length;
    most->tautness = wide_max(most->tautness, tension * spring_grid_over_weight(weight));
    return tension;
}

INLINE void find_pulls(const node_set *nodes, const spring_grid *grid, const stretch_springs *springs,
                       const thread_solver *threads, int first, edge_extremes *most) {
    const bool is_first_substep = nodes->last_substep == 0;
    const cell_edges cell = cell_edges_at(nodes, grid->columns, first);

    /* Shear pulls the ends of one diagonal together, and pushes those of the other apart. */
    const wide skew = skew_of(springs, &cell);
    const wide change = exchange_extension(springs->last_extension[OF_CELL] + first, skew, is_first_substep);
    const wide shear = springs->shear * wide_load(grid->cell_weight + first) * (skew + RINGING_DAMPING * change);
    wide3_store(springs->pull[OF_CELL], first, wide3_scale(cell.diagonal, shear));

    /* The other diagonal does not end at this node. Its force is added to one edge's and taken from the other's, so it
     * cancels here and reaches the two corners that it is for. */
    const wide along_u =
        edge_tension(grid, springs, threads, ALONG_U, first, spring_grid_length(cell.u), is_first_substep, most);
    const wide along_v =
        edge_tension(grid, springs, threads, ALONG_V, first, spring_grid_length(cell.v), is_first_substep, most);
    const wide3 across = wide3_scale(cell.other, shear);
    wide3_store(springs->pull[ALONG_U], first, wide3_add(wide3_scale(cell.u, along_u), across));
    wide3_store(springs->pull[ALONG_V], first, wide3_subtract(wide3_scale(cell.v, along_v), across));
}

void KERNEL(stretch_find_pulls)(void *context, int begin, int end) {
    const stretch_pass *pass = context;
    /* Copies, so that the compiler knows that no store changes their members. */
    const node_set nodes = *pass->nodes;
    const spring_grid grid = *pass->grid;
    const stretch_springs springs = *pass->springs;
    edge_extremes most = {0};
    if (threads_are_solved(pass->threads)) {
        const thread_solver threads = *pass->threads;
        FOR_EACH_EIGHT (first, &nodes, begin, end) find_pulls(&nodes, &grid, &springs, &threads, first, &most);
    } else {
        FOR_EACH_EIGHT (first, &nodes, begin, end) find_pulls(&nodes, &grid, &springs, NULL, first, &most);
    }
    stretch_extreme *found = &springs.extremes[begin / nodes.grain];
    found->strain = wide_largest(wide_max(most.extension[ALONG_U] / springs.slack_length[ALONG_U],
                                          most.extension[ALONG_V] / springs.slack_length[ALONG_V]));
    found->tautness = wide_largest(most.tautness);
}

/* J, of eight edges along u or v. */
INLINE double edge_energy(const stretch_pass *pass, int along, int first, wide3 edge) {
    const stretch_springs *springs = pass->springs;
    const float rest = springs->slack_length[along], unit = springs->stiffness[along] * rest * rest;
    const wide weight = wide_load(pass->grid->edge_weight[along] + first);
    const wide extension = wide_keep(wide_positive(weight), spring_grid_length(edge) - rest);
    const wide strain = extension * (1 / rest);
    const double unwrinkled = strain_limit_sum_potentials(&springs->limit, strain, weight);
    if (threads_are_solved(pass->threads)) {
        const double of_limit = unwrinkled - wide_sum(weight * strain * strain) / 2;
        return unit * of_limit + threads_energy(pass->threads, along, first, weight, extension,
                                                wide_load(springs->last_extension[along] + first));
    }
    const wide buckling = wide_splat(springs->buckling_strain[along]);
    const wide relief = wrinkling_relief(strain, buckling, wrinkling_of(strain, buckling, wide_splat(MAX_WRINKLING)));
    return unit * (unwrinkled - wide_sum(weight * relief));
}

void KERNEL(stretch_add_energy)(void *context, int begin, int end) {
    stretch_pass *pass = context;
    const spring_grid *grid = pass->grid;
    const stretch_springs *springs = pass->springs;
    for (int first = begin; first < end; first += LANES) {
        const cell_edges cell = cell_edges_at(pass->nodes, grid->columns, first);
        const wide skew = wide_load(grid->cell_weight + first) * skew_of(springs, &cell);
        pass->energy += edge_energy(pass, ALONG_U, first, cell.u) +
                        edge_energy(pass, ALONG_V, first, cell.v) + wide_sum(springs->shear * skew * skew) / 4;
    }
}
