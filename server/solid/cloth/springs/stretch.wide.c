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

/* N/m: the force of the edges along u or v, over their length. Raises *longest to their extension, in m. */
INLINE wide edge_tension(const spring_grid *grid, const stretch_springs *springs, int along, int first, wide length,
                         bool is_first_substep, wide *longest) {
    const float rest = springs->slack_length[along];
    const wide weight = wide_load(grid->edge_weight[along] + first);
    wide extension = wide_keep(wide_positive(weight), length - rest);
    wide change = spring_grid_exchange(springs->last_extension[along] + first, extension, is_first_substep);
    *longest = wide_max(*longest, wide_max(extension, extension + 2 * change));
    if (__builtin_expect(wide_bits(wide_less(wide_splat(springs->limit.knee * rest), extension)), 0)) {
        wide stiffening;
        extension = rest * strain_limit_apply(&springs->limit, extension * (1 / rest), &stiffening);
        /* The damping follows the limit's slope, but no further than the last substep's length allowed for. */
        stiffening = wide_min(stiffening, wide_splat(springs->stiffening));
        change *= stiffening * stiffening;
    }
    extension +=
        wrinkling_of(extension, wide_splat(springs->buckling_strain[along] * rest), wide_splat(MAX_WRINKLING * rest));
    return springs->stiffness[along] * weight * (extension + RINGING_DAMPING * change) / length;
}

/* The same, once the threads are solved. Raises *tautest to it, for a whole width, and *greatest to the force in N. */
INLINE wide solved_tension(const spring_grid *grid, const thread_solver *threads, int along, int first, wide *greatest,
                           wide *tautest) {
    const wide weight = wide_load(grid->edge_weight[along] + first), widened = spring_grid_over_weight(weight);
    const wide before = wide_load(threads->tension[along] + first);
    const wide tension = threads_take_tension(threads, along, first, weight);
    const wide force = wide_load(threads->tension[along] + first);
    *greatest = wide_max(*greatest, wide_max(force, 3 * force - 2 * before) * widened);
    *tautest = wide_max(*tautest, tension * widened);
    return tension;
}

/* m: a bound on the extension of solved threads that have this force, or are about to. One that is nearing the strain
 * limit may be well into it before its force shows that, so up to `max_strain` this goes by Hooke's law. */
INLINE wide solved_extension(const thread_solver *threads, int along, wide force) {
    const float at_limit = (threads->limit.knee + threads->limit.width) * threads->slack_length[along];
    return wide_max(threads_extension(threads, along, force),
                    wide_min(force / threads->stiffness[along], wide_splat(at_limit)));
}

/* `threads` is NULL unless they are solved. `most`, by direction, and *tautness are raised as by the functions above.
 */
INLINE void find_pulls(const node_set *nodes, const spring_grid *grid, const stretch_springs *springs,
                       const thread_solver *threads, int first, wide most[2], wide *tautness) {
    const bool is_first_substep = nodes->last_substep == 0;
    const cell_edges cell = cell_edges_at(nodes, grid->columns, first);

    /* Shear pulls the ends of one diagonal together, and pushes those of the other apart. */
    const wide skew = skew_of(springs, &cell);
    const wide change = spring_grid_exchange(springs->last_extension[OF_CELL] + first, skew, is_first_substep);
    const wide shear = springs->shear * wide_load(grid->cell_weight + first) * (skew + RINGING_DAMPING * change);
    wide3_store(springs->pull[OF_CELL], first, wide3_scale(cell.diagonal, shear));

    /* The other diagonal does not end at this node. Its force is added to one edge's and taken from the other's, so it
     * cancels here and reaches the two corners that it is for. */
    wide tension[2];
    UNROLLED for (int along = 0; along < 2; along++) {
        const wide length = spring_grid_length(along == ALONG_U ? cell.u : cell.v);
        tension[along] = threads ? solved_tension(grid, threads, along, first, &most[along], tautness)
                                 : edge_tension(grid, springs, along, first, length, is_first_substep, &most[along]);
    }
    const wide3 across = wide3_scale(cell.other, shear);
    wide3_store(springs->pull[ALONG_U], first, wide3_add(wide3_scale(cell.u, tension[ALONG_U]), across));
    wide3_store(springs->pull[ALONG_V], first, wide3_subtract(wide3_scale(cell.v, tension[ALONG_V]), across));
}

void KERNEL(stretch_find_pulls)(void *context, int begin, int end) {
    const stretch_pass *pass = context;
    /* Copies, so that the compiler knows that no store changes their members. */
    const node_set nodes = *pass->nodes;
    const spring_grid grid = *pass->grid;
    const stretch_springs springs = *pass->springs;
    wide most[2] = {0}, tautness = wide_zero();
    if (threads_are_solved(pass->threads)) {
        const thread_solver threads = *pass->threads;
        FOR_EACH_EIGHT (first, &nodes, begin, end)
            find_pulls(&nodes, &grid, &springs, &threads, first, most, &tautness);
        UNROLLED for (int along = 0; along < 2; along++) most[along] = solved_extension(&threads, along, most[along]);
    } else {
        FOR_EACH_EIGHT (first, &nodes, begin, end) find_pulls(&nodes, &grid, &springs, NULL, first, most, NULL);
        UNROLLED for (int along = 0; along < 2; along++) tautness =
            wide_max(tautness, most[along] * (springs.stiffness[along] / springs.slack_length[along]));
    }
    springs.extremes[begin / nodes.grain].tautness = wide_largest(tautness);
    springs.extremes[begin / nodes.grain].strain = wide_largest(
        wide_max(most[ALONG_U] / springs.slack_length[ALONG_U], most[ALONG_V] / springs.slack_length[ALONG_V]));
}

/* J, of eight edges along u or v. */
INLINE double edge_energy(const stretch_pass *pass, int along, int first, wide3 edge) {
    const stretch_springs *springs = pass->springs;
    const float rest = springs->slack_length[along];
    const wide weight = wide_load(pass->grid->edge_weight[along] + first);
    const wide extension = wide_keep(wide_positive(weight), spring_grid_length(edge) - rest);
    if (threads_are_solved(pass->threads)) return threads_energy(pass->threads, along, first, weight, extension);
    const wide strain = extension * (1 / rest);
    const wide buckling = wide_splat(springs->buckling_strain[along]);
    const wide relief = wrinkling_relief(strain, buckling, wrinkling_of(strain, buckling, wide_splat(MAX_WRINKLING)));
    return springs->stiffness[along] * rest * rest *
           (strain_limit_sum_potentials(&springs->limit, strain, weight) - wide_sum(weight * relief));
}

void KERNEL(stretch_add_energy)(void *context, int begin, int end) {
    stretch_pass *pass = context;
    const spring_grid *grid = pass->grid;
    const stretch_springs *springs = pass->springs;
    for (int first = begin; first < end; first += LANES) {
        const cell_edges cell = cell_edges_at(pass->nodes, grid->columns, first);
        const wide skew = wide_load(grid->cell_weight + first) * skew_of(springs, &cell);
        pass->energy += edge_energy(pass, ALONG_U, first, cell.u) + edge_energy(pass, ALONG_V, first, cell.v) +
                        wide_sum(springs->shear * skew * skew) / 4;
    }
}
