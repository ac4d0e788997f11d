#include "liquid/viscosity/viscosity.h"

#include "liquid/viscosity/system.h"

/* The largest residual, in cells a fall time. A step of gravity gives up to about 0.18 of those. Tuned by eye: less
 * costs iterations. */
static const float VISCOSITY_TOLERANCE = 1e-3F;

/* The residual must also fall to this share of the first, so that slow flow is resolved too. Tuned by eye: less
 * costs iterations. */
static const float VISCOSITY_RELATIVE_TOLERANCE = 1e-2F;

enum { MOST_VISCOSITY_ITERATIONS = 300 }; /* a guard against a solve that does not converge */

/* Liquid in a source's cell is held to the source's velocity, and is free to expand. */
static void mark_sources(const liquid_inflow *inflow, const liquid_grid *grid, viscous_system *system) {
    for (int i = 0; i < inflow->cells.count; i++) {
        const source_cell *source = &inflow->cells.at[i];
        viscous_line *own = viscous_system_line(system, grid, source->cell / LANES);
        const int lane = grid_lane_of(source->cell);
        own->in_source[lane] = 1;
        for (int axis = 0; axis < 3; axis++) own->source_velocity[axis][lane] = source->velocity[axis];
    }
}

/* Coupled faces are not unknowns of the solve. Instead, each softens its cell's normal stress as a spring in series
 * would. A face with liquid on both sides may be moved by both at once, so it counts twice for each. */
static void add_compliances(const coupled_faces *coupled, const liquid_grid *grid, viscous_system *system) {
    for (const coupled_face *face = coupled->faces; face < coupled->faces + coupled->count; face++)
        for (int above = 0; above < 2; above++) {
            const int cell = face->cell[above];
            if (!cell) continue;
            viscous_system_line(system, grid, cell / LANES)->compliance[face->axis][grid_lane_of(cell)] +=
                face->cell[!above] ? 2 * face->lumped : face->lumped;
        }
}

/* A cell's normal stress acts on its coupled faces as a scaled pressure of the opposite sign would. */
static void move_coupled_faces(const coupled_faces *coupled, liquid_grid *grid, viscous_system *system) {
    if (coupled->count == 0) return;
    for (coupled_face *face = coupled->faces; face < coupled->faces + coupled->count; face++) {
        face->jump = 0;
        for (int above = 0; above < 2; above++) {
            const int cell = face->cell[above];
            if (!cell) continue;
            const viscous_line *own = viscous_system_line(system, grid, cell / LANES);
            face->jump += (above ? 1.0F : -1.0F) * own->normal_stress[face->axis][grid_lane_of(cell)];
        }
    }
    coupled->apply(coupled->context);
    coupled_faces_commit(coupled, grid);
}

static void find_stresses(viscous_pass *pass, bool of_solution, bool with_velocity) {
    viscous_system *system = pass->system;
    for (int axis = 0; axis < system->dimensions; axis++)
        pass->change[axis] = of_solution ? system->blocks[axis].solution.at : system->blocks[axis].direction.at;
    pass->with_velocity = with_velocity;
    kernel_for(pass->cpu, system->lines.count, PCG_GRAIN, viscous_find_stresses, pass);
}

static double multiply(void *context, bool of_solution) {
    viscous_pass *pass = context;
    find_stresses(pass, of_solution, false);
    kernel_for(pass->cpu, pass->system->lines.count, PCG_GRAIN, viscous_multiply, pass);
    return pcg_sum_partials(&pass->system->blocks[0]);
}

/* False if the host stopped it. */
static bool assemble(viscous_pass *pass) {
    const int lines = pass->system->lines.count;
    if (!kernel_try_for(pass->cpu, lines, GRID_GRAIN, viscous_measure_cells, pass) ||
        !kernel_try_for(pass->cpu, lines, GRID_GRAIN, viscous_find_masses, pass) ||
        !kernel_try_for(pass->cpu, lines, GRID_GRAIN, viscous_find_stiffnesses, pass) ||
        !kernel_try_for(pass->cpu, lines, GRID_GRAIN, viscous_assemble_blocks, pass))
        return false;
    find_stresses(pass, true, true);
    return kernel_try_for(pass->cpu, lines, GRID_GRAIN, viscous_find_rhs, pass);
}

bool viscosity_prepare(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                       viscous_system *system) {
    if (!list_renew(&system->chords, grid_line_count(grid))) return false;
    chord_pass pass = {grid, step->dt / (float)params->cell, system->chords.at};
    return kernel_try_for(step->cpu, grid_line_count(grid), GRID_GRAIN, chord_find_strains, &pass);
}

drench_status viscosity_solve(const liquid_params *params, const liquid_step *step, const liquid_inflow *inflow,
                              const friction_scratch *friction, const coupled_faces *coupled, liquid_grid *grid,
                              viscous_system *system, int64_t *iterations, fault *why) {
    if (!viscous_system_lay_out(system, grid, step->cpu)) return fault_no_memory(why, "the liquid's viscosity");
    mark_sources(inflow, grid, system);
    add_compliances(coupled, grid, system);
    viscous_pass pass = {.system = system,
                         .grid = grid,
                         .layers = friction->layers.at,
                         .cpu = step->cpu,
                         .diffusion = params->solved_share * liquid_diffusion_number(params, step->dt)};
    if (!assemble(&pass)) return host_check(why);

    const pcg_blocks blocks = {system->blocks, system->dimensions, multiply, &pass, VISCOSITY_RELATIVE_TOLERANCE};
    const pcg_goal goal = {.tolerance = VISCOSITY_TOLERANCE * liquid_fall_speed(params),
                           .most_iterations = MOST_VISCOSITY_ITERATIONS};
    *iterations += pcg_solve_blocks(&blocks, &goal, step->cpu).iterations;
    if (host_has_stopped()) return host_check(why);

    find_stresses(&pass, true, true);
    kernel_for(step->cpu, system->lines.count, GRID_GRAIN, viscous_apply, &pass);
    move_coupled_faces(coupled, grid, system);
    return DRENCH_OK;
}
