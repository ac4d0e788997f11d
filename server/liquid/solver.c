#include "liquid/solver.h"

/* A solution is roughly known at this many times the tolerance. */
static const double ROUGHLY = 30;

bool solver_init(solver *system, const int cells[3]) {
    *system = (solver){0};
    return multigrid_init(&system->grids, cells);
}

void solver_free(solver *system) {
    multigrid_free(&system->grids);
    list_free(&system->solution);
    list_free(&system->direction);
    list_free(&system->product);
    list_free(&system->partials);
}

bool solver_lay_out(solver *system, const line_place *places, int count, const compute *cpu) {
    int lines = count + 1;
    if (!multigrid_lay_out(&system->grids, places, count, cpu) || !list_renew(&system->solution, lines) ||
        !list_renew(&system->direction, lines) || !list_renew(&system->product, lines) ||
        !list_renew(&system->partials, pool_chunks(lines, SOLVER_GRAIN)))
        return false;
    system->solution.at[0] = wide_zero();
    return true;
}

double solver_total(const solver *system) {
    double sum = 0;
    for (int chunk = 0; chunk < system->partials.count; chunk++) sum += system->partials.at[chunk];
    return sum;
}

static double largest_residual(const solver_blocks *system) {
    double largest = 0;
    for (const solver *block = system->blocks; block < system->blocks + system->count; block++)
        for (int chunk = 0; chunk < block->partials.count; chunk++) largest = fmax(largest, block->partials.at[chunk]);
    return largest;
}

static void on_every_block(const solver_blocks *system, pool_task *kernel, double factor, const compute *cpu) {
    for (solver *block = system->blocks; block < system->blocks + system->count; block++)
        pool_for(cpu->workers, block->solution.count, SOLVER_GRAIN, kernel,
                 &(solver_pass){block, .factor = (float)factor});
}

/* Returns the residual's dot product with the preconditioned one. */
static double precondition(const solver_blocks *system, bool first_time, const compute *cpu) {
    double alignment = 0;
    for (solver *block = system->blocks; block < system->blocks + system->count; block++) {
        if (host_has_stopped()) return 0;
        if (first_time) multigrid_prepare(&block->grids, cpu);
        multigrid_cycle(&block->grids, cpu);
        kernel_for(cpu, block->solution.count, SOLVER_GRAIN, solver_align, &(solver_pass){.system = block});
        alignment += solver_total(block);
    }
    return alignment;
}

int solver_solve_blocks(const solver_blocks *system, const solver_goal *goal, const compute *cpu) {
    int iterations = 0;
    system->multiply(system->context, true);
    on_every_block(system, KERNEL_FOR(cpu, solver_start), 0, cpu);
    const double enough = fmin(goal->tolerance, system->most_left * largest_residual(system));
    bool asked = goal->is_in_vain == NULL;
    for (double last_alignment = 1; largest_residual(system) > enough && iterations < goal->most_iterations;
         iterations++) {
        if (!asked && largest_residual(system) < ROUGHLY * enough) {
            if (goal->is_in_vain(goal->context)) return iterations;
            asked = true;
        }
        double alignment = precondition(system, iterations == 0, cpu);
        if (host_has_stopped()) return iterations;
        on_every_block(system, KERNEL_FOR(cpu, solver_turn), alignment / last_alignment, cpu);
        double curvature = system->multiply(system->context, false);
        if (!(alignment > 0 && curvature > 0)) break; /* rounding has the last word */
        on_every_block(system, KERNEL_FOR(cpu, solver_advance), alignment / curvature, cpu);
        last_alignment = alignment;
    }
    if (!asked) goal->is_in_vain(goal->context);
    return iterations;
}

typedef struct {
    solver *system;
    const solver_term *term;
    const compute *cpu;
} single_system;

static double multiply_single(void *context, bool of_solution) {
    const single_system *single = context;
    solver *system = single->system;
    const wide *x = of_solution ? system->solution.at : system->direction.at;
    kernel_for(single->cpu, system->solution.count, SOLVER_GRAIN, solver_multiply, (&(solver_pass){system, .x = x}));
    return solver_total(system) + (single->term ? single->term->add(single->term->context, x, system->product.at) : 0);
}

int solver_solve(solver *system, const solver_term *term, const solver_goal *goal, const compute *cpu) {
    single_system single = {system, term, cpu};
    return solver_solve_blocks(&(solver_blocks){system, 1, multiply_single, &single, 1}, goal, cpu);
}
