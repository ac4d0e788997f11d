#include "liquid/pcg/pcg.h"

void KERNEL(pcg_multiply)(void *context, int begin, int end) {
    const pcg_pass *pass = context;
    const multigrid_level level = *pcg_finest(pass->system); /* a copy, whose pointers no store can change */
    const wide *x = pass->x;
    wide *product = pass->system->product.at, sum = wide_zero();
    for (int line = begin; line < end; line++) {
        multigrid_fetch_ahead(&level, x, line);
        product[line] = multigrid_product(&level, x, line);
        sum += product[line] * x[line];
    }
    pass->system->partials.at[begin / PCG_GRAIN] = wide_sum(sum);
}

/* r = r − factor × product. It also zeroes z, which the next multigrid cycle starts from. */
INLINE void reduce_residual(pcg *system, float factor, int begin, int end) {
    const wide *product = system->product.at;
    wide *residual = pcg_finest(system)->rhs.at, *preconditioned = pcg_finest(system)->solution.at,
         largest = wide_zero();
    for (int line = begin; line < end; line++) {
        residual[line] -= factor * product[line];
        largest = wide_max(largest, wide_abs(residual[line]));
        preconditioned[line] = wide_zero();
    }
    system->partials.at[begin / PCG_GRAIN] = wide_largest(largest);
}

void KERNEL(pcg_start)(void *context, int begin, int end) {
    pcg *system = ((const pcg_pass *)context)->system;
    reduce_residual(system, 1, begin, end);
    memset(system->direction.at + begin, 0, (size_t)(end - begin) * sizeof(wide));
}

void KERNEL(pcg_update_solution)(void *context, int begin, int end) {
    const pcg_pass pass = *(const pcg_pass *)context;
    const wide *direction = pass.system->direction.at;
    wide *solution = pass.system->solution.at;
    for (int line = begin; line < end; line++) solution[line] += pass.factor * direction[line];
    reduce_residual(pass.system, pass.factor, begin, end);
}

void KERNEL(pcg_dot_residuals)(void *context, int begin, int end) {
    pcg *system = ((const pcg_pass *)context)->system;
    const multigrid_level *level = pcg_finest(system);
    wide sum = wide_zero();
    for (int line = begin; line < end; line++) sum += level->rhs.at[line] * level->solution.at[line];
    system->partials.at[begin / PCG_GRAIN] = wide_sum(sum);
}

void KERNEL(pcg_update_direction)(void *context, int begin, int end) {
    const pcg_pass pass = *(const pcg_pass *)context;
    const wide *preconditioned = pcg_finest(pass.system)->solution.at;
    wide *direction = pass.system->direction.at;
    for (int line = begin; line < end; line++) direction[line] = preconditioned[line] + pass.factor * direction[line];
}
