#include "solid/cloth/springs/threads.h"

#include "solid/cloth/elastic/elastic_model.h"

bool threads_init(thread_solver *solver, const spring_grid *grid, const node_set *nodes, int *next_array) {
    const int first = *next_array;
    float **const pairs[] = {solver->wrinkle,       solver->tension,  solver->saved_wrinkle,
                             solver->saved_tension, solver->diagonal, solver->lower,
                             solver->right_side,    solver->solution, solver->yielding};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) elastic_take_arrays(nodes, next_array, pairs[i], 2);
    elastic_take_arrays(nodes, next_array, &solver->inverse_mass, 1);
    ASSERT(*next_array == first + THREADS_NODE_ARRAYS);

    const int steps = threads_bundles(grid, ALONG_U) * grid->columns + threads_bundles(grid, ALONG_V) * grid->rows;
    solver->elimination = memory_allocate((size_t)steps, sizeof *solver->elimination);
    solver->surveys = memory_allocate((size_t)nodes_chunks(nodes), sizeof *solver->surveys);
    return solver->elimination && solver->surveys;
}

void threads_free(const thread_solver *solver) {
    memory_free(solver->elimination);
    memory_free(solver->surveys);
}

void threads_start(const thread_solver *solver, const spring_grid *grid, const node_set *nodes, const compute *cpu) {
    kernel_for(cpu, nodes->count, nodes->grain, threads_start_nodes, (&(thread_pass){solver, grid, nodes}));
}

void threads_solve(const thread_solver *solver, const spring_grid *grid, const node_set *nodes, const compute *cpu) {
    ASSERT(threads_are_solved(solver));
    thread_pass pass = {solver, grid, nodes};
    /* The ghost of node 0 is free only for this kernel, since the integrator would move it if it were. */
    if (grid->is_closed) nodes->is_free[grid->columns] = nodes->is_free[0];
    kernel_for(cpu, nodes->count, nodes->grain, threads_assemble_nodes, &pass);
    if (grid->is_closed) nodes->is_free[grid->columns] = 0;
    const int bundles = threads_bundles(grid, ALONG_U) + threads_bundles(grid, ALONG_V);
    kernel_for(cpu, bundles, pool_chunks(bundles, nodes_chunks(nodes)), threads_solve_bundles, &pass);
}

thread_survey threads_survey(const thread_solver *solver, const spring_grid *grid, const node_set *nodes,
                             const compute *cpu) {
    if (grid->is_closed) solver->tension[ALONG_U][-1] = solver->tension[ALONG_U][grid->columns - 1];
    kernel_for(cpu, nodes->count, nodes->grain, threads_survey_nodes, (&(thread_pass){solver, grid, nodes}));
    thread_survey all = {0};
    for (const thread_survey *part = solver->surveys; part < solver->surveys + nodes_chunks(nodes); part++) {
        all.mean_square += part->mean_square;
        all.elastic += part->elastic;
        all.kinetic += part->kinetic;
        all.mass += part->mass;
        all.greatest_square = float_max(all.greatest_square, part->greatest_square);
        all.greatest_speed_square = float_max(all.greatest_speed_square, part->greatest_speed_square);
    }
    all.mean_square /= all.mass;
    all.elastic /= all.mass;
    all.kinetic /= all.mass;
    return all;
}

vec3 threads_slip(const thread_solver *solver, const spring_grid *grid, const node_set *nodes, int node) {
    vec3 force = {0};
    for (int along = 0; along < 2 && threads_are_solved(solver); along++)
        for (int way = -1; way <= 1; way += 2) {
            const int beyond = node + way * spring_grid_stride(grid, along), count = nodes->count;
            if (grid->edge_weight[along][int_min(node, beyond)] == 0) continue;
            const float tension = solver->tension[along][(int_min(node, beyond) + count) % count];
            force += vec3_unit(nodes_edge(nodes, node, (beyond + count) % count)) * tension;
        }
    return force * (solver->slip_time * solver->slip_time * solver->inverse_mass[node] * nodes->is_free[node]);
}

static void copy_pair(float *const to[2], float *const from[2], int count) {
    for (int along = 0; along < 2; along++) memcpy(to[along], from[along], (size_t)count * sizeof(float));
}

void threads_checkpoint(thread_solver *solver, int node_count) {
    solver->saved_slip_time = solver->slip_time;
    if (!threads_are_solved(solver)) return;
    copy_pair(solver->saved_wrinkle, solver->wrinkle, node_count);
    copy_pair(solver->saved_tension, solver->tension, node_count);
}

void threads_rewind(thread_solver *solver, int node_count) {
    solver->slip_time = solver->saved_slip_time;
    if (!threads_are_solved(solver)) return;
    copy_pair(solver->wrinkle, solver->saved_wrinkle, node_count);
    copy_pair(solver->tension, solver->saved_tension, node_count);
}
