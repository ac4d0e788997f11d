#include "liquid/pressure/pressure.h"

/* The share of a cell's volume that may be gained or lost in a fall time, or in the time that the median particle
 * takes to cross the cell if that is shorter. Tuned by eye: less costs iterations, and more leaves motion in still
 * liquid. */
static const float PRESSURE_TOLERANCE = 2.25e-4F;

enum { MOST_PRESSURE_ITERATIONS = 200 }; /* a guard against a solve that does not converge */

/* How often the pressure may be solved again with other separating faces. The next step corrects what is still
 * wrong. Tuned by eye: each costs a solve. */
enum { MOST_REVISIONS = 2 };

/* Cells in a fall time: how fast liquid must move into a separating face, or pull away from an attached one, to call
 * for another solve. Tuned by eye: less costs more solves. */
static const float MISJUDGED_SPEED = 0.25F;

/* One projection in progress. */
typedef struct {
    const pressure_input *input;
    sealed_regions *sealed;
    pressure_pass pass;
    pocket_pass pockets;
    float tolerance;   /* m/s */
    pcg_result result; /* of the last solve */
} projection;

/* ---- The coupled faces' term, Gᵀ C G ---- */

/* Sets the faces' jumps from the scaled pressures x, and has the boundary's owner find their changes of velocity. */
static void find_response(const coupled_faces *coupled, const liquid_grid *grid, const wide *x) {
    const float *scaled_pressure = (const float *)x;
    for (coupled_face *face = coupled->faces; face < coupled->faces + coupled->count; face++)
        face->jump =
            scaled_pressure[poisson_index(grid, face->cell[0])] - scaled_pressure[poisson_index(grid, face->cell[1])];
    coupled->apply(coupled->context);
}

/* The preconditioner sees only the 7-point matrix, so that gets the term with C lumped on to its diagonal. */
static void add_lumped_term(const coupled_faces *coupled, const liquid_grid *grid, matrix_line *matrix) {
    for (int i = 0; i < coupled->count; i++) {
        const coupled_face *face = &coupled->faces[i];
        ASSERT(face->cell[0] || face->cell[1]);
        ASSERT_INDEX(face->axis, 3);
        const int index = poisson_index(grid, face->cell[1] ? face->cell[1] : face->cell[0]);
        matrix_line *line = &matrix[index / LANES];
        wide *coefficient = face->cell[0] && face->cell[1] ? &line->link[face->axis] : &line->extra_diagonal;
        (*coefficient)[index % LANES] += face->lumped;
    }
}

/* The rest, Gᵀ (C − lumped C) G, as a pcg_term adds it. */
static double add_unlumped_term(const projection *now, const wide *x, wide *product) {
    const coupled_faces *coupled = now->input->coupled;
    const liquid_grid *grid = now->pass.grid;
    float *outflow = (float *)product;
    double dot = 0;
    find_response(coupled, grid, x);
    for (const coupled_face *face = coupled->faces; face < coupled->faces + coupled->count; face++) {
        const float rest = face->velocity_change - face->lumped * face->jump;
        if (face->cell[0]) outflow[poisson_index(grid, face->cell[0])] += rest;
        if (face->cell[1]) outflow[poisson_index(grid, face->cell[1])] -= rest;
        dot += (double)rest * face->jump;
    }
    return dot;
}

/* ---- The solve ---- */

/* A pcg_term for all that the 7-point matrix lacks. */
static double add_terms(void *context, const wide *x, wide *product) {
    const projection *now = context;
    const double coupled = now->input->coupled->count > 0 ? add_unlumped_term(now, x, product) : 0;
    return coupled + pocket_term_add(&now->pockets, x, product);
}

static void prepare(projection *now, const pressure_input *input, liquid_grid *grid, poisson_system *system,
                    sealed_regions *sealed, bool is_correction) {
    const liquid_params *params = input->params;
    const float pascals = liquid_pascals(params, input->step);
    *now = (projection){
        .input = input,
        .sealed = sealed,
        .pass =
            {
                .grid = grid,
                .system = &system->pcg,
                .is_correction = is_correction,
                .pascals = pascals,
                .capillary = is_correction ? 0 : liquid_capillary_pressure(params, input->step),
                .clear_speed = MISJUDGED_SPEED * (float)params->cell / params->fall_time,
            },
        .tolerance = PRESSURE_TOLERANCE * float_max(liquid_fall_speed(params), input->median_speed),
    };
    now->pockets = (pocket_pass){input->regions,     input->air, input->pockets,      grid,
                                 params->atmosphere, pascals,    now->pass.capillary, is_correction};
}

static void add_source_outflow(const liquid_inflow *inflow, const liquid_grid *grid, wide *rhs) {
    for (int i = 0; i < inflow->cells.count; i++) {
        const source_cell *source = &inflow->cells.at[i];
        if (grid_is_liquid(grid, source->cell)) ((float *)rhs)[poisson_index(grid, source->cell)] += source->outflow;
    }
}

static bool has_misjudged_face(void *context) {
    projection *now = context;
    pocket_term_apply(&now->pockets, now->pass.system->solution.at);
    kernel_for(now->input->step->cpu, grid_line_count(now->pass.grid), GRID_GRAIN, pressure_review, &now->pass);
    return atomic_load(&now->pass.misjudged);
}

/* Assembles the system for the present separating faces, and solves it. With a review, it stops early if it finds
 * one of them misjudged. */
static drench_status solve(projection *now, bool with_review, int64_t *iterations, fault *why) {
    const pressure_input *input = now->input;
    const liquid_grid *grid = now->pass.grid;
    multigrid_level *level = pcg_finest(now->pass.system);
    kernel_for(input->step->cpu, grid_line_count(grid), GRID_GRAIN, pressure_assemble, &now->pass);
    add_lumped_term(input->coupled, grid, level->matrix.at);
    add_source_outflow(input->inflow, grid, level->rhs.at);
    pocket_term_assemble(&now->pockets, level->rhs.at);
    const sealed_input surroundings = {input->params, input->step,    grid,
                                       input->inflow, input->coupled, input->particle_count};
    const drench_status status = sealed_make_solvable(&surroundings, now->sealed, level, why);
    if (status != DRENCH_OK) return status;
    const pcg_term term = {add_terms, now};
    const pcg_goal goal = {now->tolerance, MOST_PRESSURE_ITERATIONS, with_review ? has_misjudged_face : NULL, now};
    atomic_store(&now->pass.misjudged, false);
    now->result = pcg_solve(now->pass.system, &term, &goal, input->step->cpu);
    *iterations += now->result.iterations;
    return host_check(why);
}

/* m/s: how far a cell's net outflow may be from s after this solve. That is the tolerance, plus rounding in
 * proportion to the largest numbers that the solve met. It is infinite if nothing is promised: the solve did not
 * converge or met a number that is not finite, or sources or sealed regions changed the right-hand side. */
static float allowed_divergence(const projection *now) {
    const float rounding = 1e-3F;
    const pressure_pass *pass = &now->pass;
    if (!now->result.converged || now->input->inflow->cells.count > 0 || now->sealed->count > 0) return INFINITY;
    wide largest = wide_zero(), residuals = wide_zero();
    for (int index = 1; index < grid_line_count(pass->grid); index++) {
        const grid_line *line = &pass->grid->lines.at[index];
        const wide first_guess = line->pressure / pass->pascals;
        largest = wide_max(largest, wide_abs(first_guess) + wide_abs(pass->system->solution.at[line->pcg_line]));
        residuals += pcg_finest(pass->system)->rhs.at[line->pcg_line];
    }
    if (!isfinite(wide_sum(residuals))) return INFINITY;
    return now->tolerance + rounding * (wide_largest(largest) + (float)now->result.first_residual + pass->capillary);
}

static void apply(projection *now) {
    const coupled_faces *coupled = now->input->coupled;
    const compute *cpu = now->input->step->cpu;
    liquid_grid *grid = now->pass.grid;
    pocket_term_apply(&now->pockets, now->pass.system->solution.at);
    if (CHECKED_BUILD) now->pass.allowed_divergence = allowed_divergence(now);
    kernel_for(cpu, grid_line_count(grid), GRID_GRAIN, pressure_apply, &now->pass);
    if (coupled->count > 0) {
        find_response(coupled, grid, now->pass.system->solution.at);
        coupled_faces_commit(coupled, grid);
    }
    if (CHECKED_BUILD && isfinite(now->pass.allowed_divergence))
        kernel_for(cpu, grid_line_count(grid), GRID_GRAIN, pressure_check_divergence, &now->pass);
}

drench_status pressure_project(const pressure_input *input, liquid_grid *grid, poisson_system *system,
                               sealed_regions *sealed, int64_t *iterations, fault *why) {
    projection now;
    prepare(&now, input, grid, system, sealed, false);
    if (!vessels_find(input->params, grid, input->regions, input->inflow, PRESSURE_REGULARIZATION,
                      &input->pockets->vessels) ||
        !pocket_term_begin(&now.pockets, input->params, input->step->dt / (float)input->params->cell))
        return fault_no_memory(why, "trapped air");
    drench_status status = solve(&now, input->params->separates_from_walls, iterations, why);
    for (int revisions = 1; status == DRENCH_OK && atomic_load(&now.pass.misjudged); revisions++) {
        kernel_for(input->step->cpu, grid_line_count(grid), GRID_GRAIN, pressure_revise, &now.pass);
        status = solve(&now, revisions < MOST_REVISIONS, iterations, why);
    }
    if (status == DRENCH_OK) apply(&now);
    return status;
}

drench_status pressure_correct(const pressure_input *input, liquid_grid *grid, poisson_system *system,
                               sealed_regions *sealed, int64_t *iterations, fault *why) {
    projection now;
    prepare(&now, input, grid, system, sealed, true);
    const drench_status status = solve(&now, false, iterations, why);
    if (status == DRENCH_OK) apply(&now);
    return status;
}
