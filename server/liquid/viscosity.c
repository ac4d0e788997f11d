#include "liquid/viscosity.h"

/* Of the typical speed. A step of gravity gives about 0.18 of that. */
static const float TOLERANCE = 1e-3F;
static const float MOST_LEFT = 1e-2F; /* so that slow flow is resolved too */
enum { MOST_ITERATIONS = 300 };

bool viscosity_init(viscosity *thick, const domain *box) {
    *thick = (viscosity){.dimensions = box->dimensions};
    for (int axis = 0; axis < thick->dimensions; axis++)
        if (!solver_init(&thick->blocks[axis], box->cells)) return false;
    return true;
}

void viscosity_free(viscosity *thick) {
    for (int axis = 0; axis < 3; axis++) solver_free(&thick->blocks[axis]);
    list_free(&thick->lines);
}

static viscous_line *line_for(viscosity *thick, const liquid_grid *grid, int line) {
    const int *at = grid->map.places.at[line].at;
    return &thick->lines.at[*line_map_entry(&solver_finest(&thick->blocks[0])->map, at[0], at[1], at[2])];
}

bool viscosity_lay_out(viscosity *thick, const liquid_grid *grid, const compute *cpu) {
    int lines = grid_line_count(grid);
    for (int axis = 0; axis < thick->dimensions; axis++)
        if (!solver_lay_out(&thick->blocks[axis], grid->map.places.at + 1, lines - 1, cpu)) return false;
    if (!list_renew(&thick->lines, lines)) return false;
    thick->lines.at[0] = (viscous_line){0};
    for (int line = 1; line < lines; line++) {
        if (host_has_stopped_at(line)) return false;
        viscous_line *own = line_for(thick, grid, line);
        own->line = line;
        own->nozzle = wide_zero();
        for (int axis = 0; axis < 3; axis++) own->nozzle_velocity[axis] = own->give[axis] = wide_zero();
    }
    return true;
}

void viscosity_set_nozzle(viscosity *thick, const liquid_grid *grid, int cell, vec3 velocity) {
    viscous_line *own = line_for(thick, grid, cell / LANES);
    own->nozzle[grid_lane_of(cell)] = 1;
    for (int axis = 0; axis < 3; axis++) own->nozzle_velocity[axis][grid_lane_of(cell)] = velocity[axis];
}

void viscosity_add_give(viscosity *thick, const liquid_grid *grid, int cell, int axis, float give) {
    line_for(thick, grid, cell / LANES)->give[axis][grid_lane_of(cell)] += give;
}

float viscosity_pull(viscosity *thick, const liquid_grid *grid, int cell, int axis) {
    return line_for(thick, grid, cell / LANES)->stress[axis][grid_lane_of(cell)];
}

static void find_stresses(viscosity_pass *pass, bool of_solution, bool with_velocity) {
    viscosity *thick = pass->thick;
    for (int axis = 0; axis < thick->dimensions; axis++)
        pass->change[axis] = of_solution ? thick->blocks[axis].solution.at : thick->blocks[axis].direction.at;
    pass->with_velocity = with_velocity;
    kernel_for(pass->cpu, thick->lines.count, SOLVER_GRAIN, viscosity_find_stresses, pass);
}

static double multiply(void *context, bool of_solution) {
    viscosity_pass *pass = context;
    find_stresses(pass, of_solution, false);
    kernel_for(pass->cpu, pass->thick->lines.count, SOLVER_GRAIN, viscosity_multiply, pass);
    return solver_total(&pass->thick->blocks[0]);
}

int viscosity_apply(viscosity *thick, liquid_grid *grid, float diffusion, float speed, const compute *cpu) {
    viscosity_pass pass = {.thick = thick, .grid = grid, .cpu = cpu, .diffusion = diffusion};
    int lines = thick->lines.count;
    if (!kernel_try_for(cpu, lines, GRID_GRAIN, viscosity_weigh_faces, &pass) ||
        !kernel_try_for(cpu, lines, GRID_GRAIN, viscosity_weigh_stresses, &pass) ||
        !kernel_try_for(cpu, lines, GRID_GRAIN, viscosity_precondition, &pass))
        return 0;
    find_stresses(&pass, true, true);
    if (!kernel_try_for(cpu, lines, GRID_GRAIN, viscosity_find_wanted, &pass)) return 0;
    solver_blocks system = {thick->blocks, thick->dimensions, multiply, &pass, MOST_LEFT};
    int iterations = solver_solve_blocks(
        &system, &(solver_goal){.tolerance = TOLERANCE * speed, .most_iterations = MOST_ITERATIONS}, cpu);
    if (host_has_stopped()) return iterations;
    find_stresses(&pass, true, true);
    kernel_for(cpu, lines, GRID_GRAIN, viscosity_finish, &pass);
    return iterations;
}
