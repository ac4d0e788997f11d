#include "liquid/pcg/pcg.h"

/* The review comes when the residual is under this many times the tolerance. Tuned by eye: more wastes fewer
 * iterations on a system that is abandoned, and judges it by a rougher solution. */
static const double REVIEW_RESIDUAL = 30;

bool pcg_init(pcg *system, const int cells[3]) {
    *system = (pcg){0};
    return multigrid_init(&system->preconditioner, cells);
}

void pcg_free(pcg *system) {
    multigrid_free(&system->preconditioner);
    list_free(&system->solution);
    list_free(&system->direction);
    list_free(&system->product);
    list_free(&system->partials);
}

bool pcg_lay_out(pcg *system, const line_place *places, int count, const compute *cpu) {
    int lines = count + 1;
    if (!multigrid_lay_out(&system->preconditioner, places, count, cpu) || !list_renew(&system->solution, lines) ||
        !list_renew(&system->direction, lines) || !list_renew(&system->product, lines) ||
        !list_renew(&system->partials, pool_chunks(lines, PCG_GRAIN)))
        return false;
    system->solution.at[0] = wide_zero();
    return true;
}

double pcg_sum_partials(const pcg *system) {
    double sum = 0;
    for (int chunk = 0; chunk < system->partials.count; chunk++) sum += system->partials.at[chunk];
    return sum;
}

static double largest_residual(const pcg_blocks *system) {
    double largest = 0;
    for (const pcg *block = system->blocks; block < system->blocks + system->count; block++)
        for (int chunk = 0; chunk < block->partials.count; chunk++) largest = fmax(largest, block->partials.at[chunk]);
    return largest;
}

static void on_every_block(const pcg_blocks *system, pool_task *kernel, double factor, const compute *cpu) {
    for (pcg *block = system->blocks; block < system->blocks + system->count; block++)
        pool_for(cpu->workers, block->solution.count, PCG_GRAIN, kernel, &(pcg_pass){block, .factor = (float)factor});
}

/* z = V r. Returns r · z. */
static double precondition(const pcg_blocks *system, bool first_time, const compute *cpu) {
    double r_dot_z = 0;
    for (pcg *block = system->blocks; block < system->blocks + system->count; block++) {
        if (host_has_stopped()) return 0;
        if (first_time) multigrid_prepare(&block->preconditioner, cpu);
        multigrid_cycle(&block->preconditioner, cpu);
        kernel_for(cpu, block->solution.count, PCG_GRAIN, pcg_dot_residuals, &(pcg_pass){.system = block});
        r_dot_z += pcg_sum_partials(block);
    }
    return r_dot_z;
}

pcg_result pcg_solve_blocks(const pcg_blocks *system, const pcg_goal *goal, const compute *cpu) {
    system->multiply(system->context, true);
    on_every_block(system, KERNEL_FOR(cpu, pcg_start), 0, cpu);
    pcg_result result = {.first_residual = largest_residual(system)};
    const double tolerance = fmin(goal->tolerance, system->relative_tolerance * result.first_residual);
    bool review_is_due = goal->review != NULL;
    for (double last_r_dot_z = 1;; result.iterations++) {
        const double residual = largest_residual(system);
        result.converged = !(residual > tolerance);
        if (result.converged || result.iterations >= goal->most_iterations) break;
        if (review_is_due && residual < REVIEW_RESIDUAL * tolerance) {
            if (goal->review(goal->context)) return result;
            review_is_due = false;
        }
        const double r_dot_z = precondition(system, result.iterations == 0, cpu);
        if (host_has_stopped()) return result;
        on_every_block(system, KERNEL_FOR(cpu, pcg_update_direction), r_dot_z / last_r_dot_z, cpu);
        const double s_dot_ks = system->multiply(system->context, false);
        /* Both are positive in exact arithmetic. If either is not, rounding prevents any more progress. */
        if (!(r_dot_z > 0 && s_dot_ks > 0)) break;
        on_every_block(system, KERNEL_FOR(cpu, pcg_update_solution), r_dot_z / s_dot_ks, cpu);
        last_r_dot_z = r_dot_z;
    }
    if (review_is_due) goal->review(goal->context);
    return result;
}

typedef struct {
    pcg *system;
    const pcg_term *term;
    const compute *cpu;
} single_system;

static double multiply_single(void *context, bool of_solution) {
    const single_system *single = context;
    pcg *system = single->system;
    const wide *x = of_solution ? system->solution.at : system->direction.at;
    kernel_for(single->cpu, system->solution.count, PCG_GRAIN, pcg_multiply, (&(pcg_pass){system, .x = x}));
    return pcg_sum_partials(system) +
           (single->term ? single->term->add(single->term->context, x, system->product.at) : 0);
}

pcg_result pcg_solve(pcg *system, const pcg_term *term, const pcg_goal *goal, const compute *cpu) {
    single_system single = {system, term, cpu};
    return pcg_solve_blocks(&(pcg_blocks){system, 1, multiply_single, &single, 1}, goal, cpu);
}
