#include "liquid/solver.h"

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

/* In the order of the chunks, whichever threads made them. */
static double total(const solver *system) {
    double sum = 0;
    for (int chunk = 0; chunk < system->partials.count; chunk++) sum += system->partials.at[chunk];
    return sum;
}

static bool any_above(const solver *system, float tolerance) {
    for (int chunk = 0; chunk < system->partials.count; chunk++)
        if (system->partials.at[chunk] > tolerance) return true;
    return false;
}

/* Returns x . A x. */
static double multiply(solver *system, const solver_term *term, const wide *x, const compute *cpu) {
    kernel_for(cpu, system->solution.count, SOLVER_GRAIN, solver_multiply, (&(solver_pass){system, .x = x}));
    return total(system) + (term ? term->add(term->context, x, system->product.at) : 0);
}

int solver_solve(solver *system, const solver_term *term, float tolerance, int most_iterations, const compute *cpu) {
    int lines = system->solution.count, iterations = 0;
    solver_pass pass = {.system = system};
    multiply(system, term, system->solution.at, cpu);
    kernel_for(cpu, lines, SOLVER_GRAIN, solver_start, &pass);
    for (double last_alignment = 1; any_above(system, tolerance) && iterations < most_iterations; iterations++) {
        if (iterations == 0) multigrid_prepare(&system->grids, cpu);
        multigrid_cycle(&system->grids, cpu);
        kernel_for(cpu, lines, SOLVER_GRAIN, solver_align, &pass);
        double alignment = total(system);
        pass.factor = (float)(alignment / last_alignment);
        kernel_for(cpu, lines, SOLVER_GRAIN, solver_turn, &pass);
        double curvature = multiply(system, term, system->direction.at, cpu);
        if (!(alignment > 0 && curvature > 0)) break; /* rounding has the last word */
        pass.factor = (float)(alignment / curvature);
        kernel_for(cpu, lines, SOLVER_GRAIN, solver_advance, &pass);
        last_alignment = alignment;
    }
    return iterations;
}
