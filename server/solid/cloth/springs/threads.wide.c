/* The equations and their symbols are in threads.h. */
#include "solid/cloth/springs/threads.h"

static const float TINY_FORCE = 1e-30F; /* N: guards against dividing by zero */

/* 1/kg: W. */
INLINE wide mobility_of(const thread_solver *solver, const node_set *nodes, int first) {
    return wide_load(solver->inverse_mass + first) * wide_load(nodes->is_free + first);
}

void KERNEL(threads_start_nodes)(void *context, int begin, int end) {
    const thread_pass *pass = context;
    const thread_solver *solver = pass->solver;
    for (int along = 0; along < 2; along++) {
        const int stride = spring_grid_stride(pass->grid, along);
        const float slack = solver->slack_length[along], buckled = solver->thrust[along] / solver->stiffness[along];
        for (int first = begin; first < end; first += LANES) {
            const wide weight = wide_load(pass->grid->edge_weight[along] + first);
            const wide length = spring_grid_length(spring_grid_edges(pass->nodes, first, stride));
            const wide extension = wide_keep(wide_positive(weight), length - slack);
            const wide wrinkle = wide_clamp(-extension - buckled, 0, solver->most_wrinkled[along]);
            wide_store(solver->wrinkle[along] + first, wrinkle);
            wide stiffening;
            const wide effective = strain_limit_apply(&solver->limit, (extension + wrinkle) / slack, &stiffening);
            wide_store(solver->tension[along] + first, solver->stiffness[along] * slack * weight * effective);
        }
    }
}

/* ---- The system ---- */

/* m/N: C_w, for a whole width. At the last tension, it would take w to the end of its range and no further. */
INLINE wide yielding_of(const thread_solver *solver, int along, wide wrinkle, wide tension, float most) {
    const wide drive = tension + solver->thrust[along];
    const wide room = wide_select(wide_positive(drive), wrinkle, solver->most_wrinkled[along] - wrinkle);
    return wide_clamp(room / (wide_abs(drive) + TINY_FORCE), 0, most);
}

/* m/N: dy/dT at this tension, for a whole width. *offset is the tangent's y at no tension, in m. */
INLINE wide tangent_of(const thread_solver *solver, int along, wide tension, wide *offset) {
    const float slack = solver->slack_length[along], compliance = 1 / solver->stiffness[along];
    const wide effective = tension * (compliance / slack);
    *offset = wide_zero();
    if (__builtin_expect(!wide_bits(wide_less(wide_splat(solver->limit.knee), effective)), 1))
        return wide_splat(compliance);
    wide slope;
    const wide strain = strain_limit_invert(&solver->limit, effective, &slope);
    *offset = slack * (strain - slope * effective);
    return compliance * slope;
}

/* `damping` is b. */
INLINE void assemble(const thread_solver *solver, const spring_grid *grid, const node_set *nodes, int along, int first,
                     float damping) {
    const int stride = spring_grid_stride(grid, along);
    const wide weight = wide_load(grid->edge_weight[along] + first), widened = spring_grid_over_weight(weight);
    const wide_int exists = wide_positive(weight);
    const wide3 edge = spring_grid_edges(nodes, first, stride), back = spring_grid_edges(nodes, first, -stride);
    const wide square = wide3_dot(edge, edge) + TINY_SQUARE, length = wide_sqrt(square);
    const wide extension = wide_keep(exists, length - solver->slack_length[along]);
    const wide change =
        spring_grid_exchange(solver->last_extension[along] + first, extension, nodes->last_substep == 0);

    /* The thread and its wrinkles. Their flow is part of both c and Δc. */
    const wide wrinkle = wide_load(solver->wrinkle[along] + first);
    const wide tension = wide_load(solver->tension[along] + first) * widened;
    const wide yielding = yielding_of(solver, along, wrinkle, tension,
                                      nodes->last_substep / (solver->viscous_time * solver->stiffness[along]));
    const wide flowing = (1 + damping) * yielding;
    wide offset;
    const wide compliance = (tangent_of(solver, along, tension, &offset) + flowing) * widened;
    const wide known = extension + wrinkle + damping * change - flowing * solver->thrust[along] - offset;

    /* The slip at its two ends. */
    const float time_squared = solver->slip_time * solver->slip_time;
    const wide here = time_squared * mobility_of(solver, nodes, first);
    const wide next = time_squared * mobility_of(solver, nodes, first + stride);
    const wide_int follows = exists & wide_positive(wide_load(grid->edge_weight[along] + first - stride));

    wide_store(solver->yielding[along] + first, wide_keep(exists, yielding * widened));
    wide_store(solver->diagonal[along] + first,
               wide_select(exists, square * (compliance + here + next), wide_splat(1)));
    wide_store(solver->lower[along] + first, wide_keep(follows, here * wide3_dot(edge, back)));
    wide_store(solver->right_side[along] + first, wide_keep(exists, length * known));
}

void KERNEL(threads_assemble_nodes)(void *context, int begin, int end) {
    const thread_pass *pass = context;
    /* Copies, so that the compiler knows that no store changes their members. */
    const thread_solver solver = *pass->solver;
    const spring_grid grid = *pass->grid;
    const node_set nodes = *pass->nodes;
    const float substep = nodes.last_substep;
    const float damping = substep > 0 ? RINGING_DAMPING * threads_pace(solver.slip_time, substep) / substep : 0;
    FOR_EACH_EIGHT (first, &nodes, begin, end) assemble(&solver, &grid, &nodes, ALONG_U, first, damping);
    if (spring_grid_is_strip(&grid)) return;
    FOR_EACH_EIGHT (first, &nodes, begin, end) assemble(&solver, &grid, &nodes, ALONG_V, first, damping);
}

/* ---- Thomas's algorithm, on a bundle ---- */

/* The row before, once it has been eliminated. */
typedef struct {
    wide inverse_pivot, right_side;
} eliminated_row;

/* Keeps, for the way back, the multiple of the row before that was taken from this one, and this row over its pivot. */
INLINE void eliminate(eliminated_row *row, wide diagonal, wide lower, wide right_side, wide kept[2]) {
    kept[0] = lower * row->inverse_pivot;
    row->inverse_pivot = 1 / (diagonal - lower * lower * row->inverse_pivot);
    row->right_side = right_side - kept[0] * row->right_side;
    kept[1] = row->right_side * row->inverse_pivot;
}

/* The solution in a row. `from_next` carries the next row's part in it, and starts at 0. */
INLINE wide substitute(const wide kept[2], wide *from_next) {
    const wide solution = kept[1] - *from_next;
    *from_next = kept[0] * solution;
    return solution;
}

INLINE void store_lanes(float *to, wide values, int count) {
    if (count >= LANES)
        wide_store(to, values);
    else
        for (int lane = 0; lane < count; lane++) to[lane] = values[lane];
}

/* The threads along v from this column on. Lanes beyond the last column solve other rows' numbers, to no effect. */
static void solve_columns(const thread_solver *solver, const spring_grid *grid, int column, wide (*kept)[2]) {
    const int columns = grid->columns, rows = grid->rows;
    const float *diagonal = solver->diagonal[ALONG_V] + column, *lower = solver->lower[ALONG_V] + column;
    const float *right_side = solver->right_side[ALONG_V] + column;
    eliminated_row row = {0};
    for (int j = 0, at = 0; j < rows - 1; j++, at += columns)
        eliminate(&row, wide_load(diagonal + at), wide_load(lower + at), wide_load(right_side + at), kept[j]);
    float *solution = solver->solution[ALONG_V] + column;
    wide from_next = wide_zero();
    for (int j = rows - 2; j >= 0; j--)
        store_lanes(solution + j * columns, substitute(kept[j], &from_next), columns - column);
}

/* Eight items from each of eight rows, with a row in each lane. */
INLINE void load_tile(const float *values, const int starts[LANES], wide tile[LANES]) {
    UNROLLED for (int lane = 0; lane < LANES; lane++) tile[lane] = wide_load(values + starts[lane]);
    wide_transpose(tile);
}

/* The threads along u from this row on. Lanes beyond the last row solve it again. */
static void solve_rows(const thread_solver *solver, const spring_grid *grid, int first_row, wide (*kept)[2]) {
    const int edges = grid->columns - 1, rows = int_min(grid->rows - first_row, LANES);
    int starts[LANES];
    for (int lane = 0; lane < LANES; lane++) starts[lane] = (first_row + int_min(lane, rows - 1)) * grid->columns;
    eliminated_row row = {0};
    for (int i = 0; i < edges; i += LANES) {
        wide diagonal[LANES], lower[LANES], right_side[LANES];
        load_tile(solver->diagonal[ALONG_U] + i, starts, diagonal);
        load_tile(solver->lower[ALONG_U] + i, starts, lower);
        load_tile(solver->right_side[ALONG_U] + i, starts, right_side);
        for (int k = 0; k < int_min(edges - i, LANES); k++)
            eliminate(&row, diagonal[k], lower[k], right_side[k], kept[i + k]);
    }
    wide from_next = wide_zero(), tile[LANES] = {0};
    for (int i = (edges - 1) / LANES * LANES; i >= 0; i -= LANES) {
        for (int k = int_min(edges - i, LANES) - 1; k >= 0; k--) tile[k] = substitute(kept[i + k], &from_next);
        wide_transpose(tile);
        for (int lane = 0; lane < rows; lane++)
            store_lanes(solver->solution[ALONG_U] + starts[lane] + i, tile[lane], edges - i);
    }
}

/* A closed strip's one thread, whose last row is also coupled to its first. The others are solved in lane 0 as if the
 * last unknown were 0, and in lane 1 for what each unit of it takes off them. Its own row then gives it. */
static void solve_loop(const thread_solver *solver, int count, wide (*kept)[2]) {
    const float *diagonal = solver->diagonal[ALONG_U], *lower = solver->lower[ALONG_U];
    const float *right_side = solver->right_side[ALONG_U];
    const int last = count - 1;
    eliminated_row row = {0};
    for (int i = 0; i < last; i++) {
        const float to_last = i == 0 ? lower[0] : i == last - 1 ? lower[last] : 0;
        eliminate(&row, wide_splat(diagonal[i]), wide_splat(lower[i]), (wide){right_side[i], to_last}, kept[i]);
    }
    wide from_next = wide_zero();
    for (int i = last - 1; i >= 0; i--) kept[i][1] = substitute(kept[i], &from_next);
    const wide of_neighbours = lower[0] * kept[0][1] + lower[last] * kept[last - 1][1];
    float *solution = solver->solution[ALONG_U];
    solution[last] = (right_side[last] - of_neighbours[0]) / (diagonal[last] - of_neighbours[1]);
    for (int i = 0; i < last; i++) solution[i] = kept[i][1][0] - solution[last] * kept[i][1][1];
}

void KERNEL(threads_solve_bundles)(void *context, int begin, int end) {
    const thread_pass *pass = context;
    const spring_grid *grid = pass->grid;
    const int along_u = threads_bundles(grid, ALONG_U);
    wide(*of_rows)[2] = pass->solver->elimination, (*of_columns)[2] = of_rows + along_u * grid->columns;
    for (int bundle = begin; bundle < end; bundle++)
        if (grid->is_closed)
            solve_loop(pass->solver, grid->columns, of_rows);
        else if (bundle < along_u)
            solve_rows(pass->solver, grid, bundle * LANES, of_rows + bundle * grid->columns);
        else
            solve_columns(pass->solver, grid, (bundle - along_u) * LANES, of_columns + (bundle - along_u) * grid->rows);
}

/* ---- The survey ---- */

void KERNEL(threads_survey_nodes)(void *context, int begin, int end) {
    const thread_pass *pass = context;
    const thread_solver *solver = pass->solver;
    const node_set *nodes = pass->nodes;
    wide sum = wide_zero(), greatest = wide_zero(), speed = wide_zero();
    wide elastic = wide_zero(), kinetic = wide_zero(), masses = wide_zero();
    for (int first = begin; first < end; first += LANES) {
        const wide3 velocity = wide3_load(nodes->velocity, first);
        const wide mass = wide_load(nodes->mass + first);
        speed = wide_max(speed, wide3_dot(velocity, velocity));
        kinetic += mass * wide3_dot(velocity, velocity);
        masses += mass;
        UNROLLED for (int along = 0; along < 2; along++) {
            const int stride = spring_grid_stride(pass->grid, along);
            const float *tension = solver->tension[along] + first;
            const wide3 edge = spring_grid_edges(nodes, first, stride), back = spring_grid_edges(nodes, first, -stride);
            const wide ahead = wide_load(tension) / spring_grid_length(edge);
            const wide behind = wide_load(tension - stride) / spring_grid_length(back);
            const wide3 acceleration = wide3_scale(wide3_add(wide3_scale(edge, ahead), wide3_scale(back, behind)),
                                                   mobility_of(solver, nodes, first));
            const wide square = wide3_dot(acceleration, acceleration);
            const wide widened = spring_grid_over_weight(wide_load(pass->grid->edge_weight[along] + first));
            elastic += wide_load(tension) * wide_load(tension) * widened * (1 / solver->stiffness[along]);
            sum += mass * square;
            greatest = wide_max(greatest, square);
        }
    }
    solver->surveys[begin / nodes->grain] = (thread_survey){.mean_square = (float)wide_sum(sum),
                                                            .elastic = (float)wide_sum(elastic) / 2,
                                                            .kinetic = (float)wide_sum(kinetic) / 2,
                                                            .mass = (float)wide_sum(masses),
                                                            .greatest_square = wide_largest(greatest),
                                                            .greatest_speed_square = wide_largest(speed)};
}
