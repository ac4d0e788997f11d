#include "liquid/solver.h"

void KERNEL(solver_multiply)(void *context, int begin, int end) {
    const solver_pass *pass = context;
    const multigrid_level level = *solver_finest(pass->system); /* a copy, whose pointers no store can change */
    const wide *x = pass->x;
    wide *product = pass->system->product.at, sum = wide_zero();
    for (int line = begin; line < end; line++) {
        multigrid_fetch_ahead(&level, x, line);
        product[line] = multigrid_product(&level, x, line);
        sum += product[line] * x[line];
    }
    pass->system->partials.at[begin / SOLVER_GRAIN] = wide_sum(sum);
}

/* Also clears the preconditioner's result, as its next cycle needs. */
INLINE void reduce_residual(solver *system, float factor, int begin, int end) {
    const wide *product = system->product.at;
    wide *residual = solver_finest(system)->wanted.at, *found = solver_finest(system)->found.at, largest = wide_zero();
    for (int line = begin; line < end; line++) {
        residual[line] -= factor * product[line];
        largest = wide_max(largest, wide_abs(residual[line]));
        found[line] = wide_zero();
    }
    system->partials.at[begin / SOLVER_GRAIN] = wide_largest(largest);
}

void KERNEL(solver_start)(void *context, int begin, int end) {
    solver *system = ((const solver_pass *)context)->system;
    reduce_residual(system, 1, begin, end);
    memset(system->direction.at + begin, 0, (size_t)(end - begin) * sizeof(wide));
}

void KERNEL(solver_advance)(void *context, int begin, int end) {
    const solver_pass pass = *(const solver_pass *)context;
    const wide *direction = pass.system->direction.at;
    wide *solution = pass.system->solution.at;
    for (int line = begin; line < end; line++) solution[line] += pass.factor * direction[line];
    reduce_residual(pass.system, pass.factor, begin, end);
}

void KERNEL(solver_align)(void *context, int begin, int end) {
    solver *system = ((const solver_pass *)context)->system;
    const multigrid_level *level = solver_finest(system);
    wide sum = wide_zero();
    for (int line = begin; line < end; line++) sum += level->wanted.at[line] * level->found.at[line];
    system->partials.at[begin / SOLVER_GRAIN] = wide_sum(sum);
}

void KERNEL(solver_turn)(void *context, int begin, int end) {
    const solver_pass pass = *(const solver_pass *)context;
    const wide *found = solver_finest(pass.system)->found.at;
    wide *direction = pass.system->direction.at;
    for (int line = begin; line < end; line++) direction[line] = found[line] + pass.factor * direction[line];
}
