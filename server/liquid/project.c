/* The shift and the pressure. project.wide.c has their equations. */
#include "liquid/kernels.h"
#include "liquid/sealed.h"

/* The shift only has to keep up with the particles' drift, so it is solved roughly. It takes more to find
 * the mean overfill of a bag. */
static const float SHIFT_TOLERANCE = 1e-3F; /* cells */
enum { MOST_SHIFT_ITERATIONS = 2, MOST_SWELLING_SHIFT_ITERATIONS = 20 };

/* The share of a cell's volume that may be gained or lost in a fall time, or in the time that the median particle takes
 * to cross it if that is shorter. */
static const float PRESSURE_TOLERANCE = 2.25e-4F;
enum { MOST_PRESSURE_ITERATIONS = 200 };

/* How often the pressure is solved again with other faces parted. What is still wrong is put right in the next step. */
enum { MOST_REVIEWS = 2 };

int liquid_project_density(liquid *water, const liquid_step *step) {
    liquid_pass pass = {.water = water, .step = step, .problem = FOR_SHIFT};
    int lines = grid_line_count(&water->grid);
    kernel_for(step->cpu, lines, GRID_GRAIN, project_assemble, &pass);
    const solver_goal goal = {.tolerance = SHIFT_TOLERANCE,
                              .most_iterations =
                                  water->params.swells ? MOST_SWELLING_SHIFT_ITERATIONS : MOST_SHIFT_ITERATIONS};
    int iterations = solver_solve(&water->solver, NULL, &goal, step->cpu);
    kernel_for(step->cpu, lines, GRID_GRAIN, project_apply, &pass);
    return iterations;
}

typedef struct {
    const liquid_grid *grid;
    const coupled_faces *yielding;
} yielding_term;

/* Where a cell's value is in one of the solver's vectors, taken as floats. A dry side is in line 0, which is zero. */
static int place_of(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->row * LANES + grid_lane_of(cell);
}

static void respond_to(const yielding_term *term, const wide *x) {
    const float *potential = (const float *)x;
    for (int i = 0; i < term->yielding->count; i++) {
        coupled_face *face = &term->yielding->faces[i];
        face->jump = potential[place_of(term->grid, face->cell[0])] - potential[place_of(term->grid, face->cell[1])];
    }
    term->yielding->apply(term->yielding->context);
}

/* The 7-point system, which is all that the preconditioner sees, has each face yield by its compliance alone. */
static void add_compliance(liquid *water, const coupled_face *face) {
    system_line *system = solver_finest(&water->solver)->system.at;
    int place = place_of(&water->grid, face->cell[1] ? face->cell[1] : face->cell[0]);
    system_line *line = &system[place / LANES];
    wide *coefficient = face->cell[0] && face->cell[1] ? &line->link[face->axis] : &line->leak;
    (*coefficient)[place % LANES] += face->lumped;
}

/* Trades that for the true response. */
static double add_true_response(void *context, const wide *x, wide *product) {
    const yielding_term *term = context;
    float *outflow = (float *)product;
    double work = 0;
    respond_to(term, x);
    for (int i = 0; i < term->yielding->count; i++) {
        const coupled_face *face = &term->yielding->faces[i];
        float missing = face->velocity_change - face->lumped * face->jump;
        if (face->cell[0]) outflow[place_of(term->grid, face->cell[0])] += missing;
        if (face->cell[1]) outflow[place_of(term->grid, face->cell[1])] -= missing;
        work += (double)missing * face->jump;
    }
    return work;
}

void coupled_faces_add_velocity(liquid_grid *grid, const coupled_face *faces, int count) {
    for (int i = 0; i < count; i++)
        for (int above = 0; above < 2; above++) {
            int cell = faces[i].cell[above], side = 2 * faces[i].axis + !above;
            if (cell) grid_line_of(grid, cell)->velocity[side][grid_lane_of(cell)] += faces[i].velocity_change;
        }
}

static void add_inflow(liquid *water) {
    float *wanted = (float *)solver_finest(&water->solver)->wanted.at;
    for (int i = 0; i < water->source_cells.count; i++)
        if (grid_is_liquid(&water->grid, water->source_cells.at[i].cell))
            wanted[place_of(&water->grid, water->source_cells.at[i].cell)] += water->source_cells.at[i].inflow;
}

static float tolerance_of(const liquid *water) {
    const float median = particles_speed_of_share(&water->particles, 0.5F, water->fastest);
    return PRESSURE_TOLERANCE * float_max((float)water->grid.box.cell / water->params.fall_time, median);
}

static bool is_misjudged(void *context) {
    liquid_pass *pass = context;
    kernel_for(pass->step->cpu, grid_line_count(&pass->water->grid), GRID_GRAIN, project_review, pass);
    return atomic_load(&pass->misjudged);
}

/* With a review, it stops early if it finds `misjudged`. */
static drench_status solve(liquid_pass *pass, const coupled_faces *yielding, bool reviewed, int64_t *iterations,
                           fault *why) {
    liquid *water = pass->water;
    const compute *cpu = pass->step->cpu;
    for (int i = 0; i < yielding->count; i++) pass->seeps |= yielding->faces[i].seepage > 0;
    kernel_for(cpu, grid_line_count(&water->grid), GRID_GRAIN, project_assemble, pass);
    for (int i = 0; i < yielding->count; i++) add_compliance(water, &yielding->faces[i]);
    add_inflow(water);
    drench_status status = sealed_settle(water, pass->step, yielding, why);
    if (status != DRENCH_OK) return status;
    solver_term term = {add_true_response, &(yielding_term){&water->grid, yielding}};
    const solver_goal goal = {pass->tolerance, MOST_PRESSURE_ITERATIONS, reviewed ? is_misjudged : NULL, pass};
    atomic_store(&pass->misjudged, false);
    *iterations += solver_solve(&water->solver, yielding->count > 0 ? &term : NULL, &goal, cpu);
    return host_check(why);
}

static void give_way(liquid *water, const coupled_faces *yielding) {
    coupled_faces_add_velocity(&water->grid, yielding->faces, yielding->count);
    for (int i = 0; i < yielding->count; i++) yielding->faces[i].total_jump += yielding->faces[i].jump;
}

static void apply(liquid_pass *pass, const coupled_faces *yielding) {
    liquid *water = pass->water;
    kernel_for(pass->step->cpu, grid_line_count(&water->grid), GRID_GRAIN, project_apply, pass);
    if (yielding->count == 0) return;
    respond_to(&(yielding_term){&water->grid, yielding}, water->solver.solution.at);
    give_way(water, yielding);
}

/* A wall can push but not pull, which makes this a complementarity problem. It is solved by active sets. */
drench_status liquid_project_pressure(liquid *water, const liquid_step *step, const coupled_faces *yielding,
                                      int64_t *iterations, fault *why) {
    liquid_pass pass = {.water = water, .step = step, .problem = FOR_PRESSURE, .tolerance = tolerance_of(water)};
    drench_status status = solve(&pass, yielding, water->params.separates_from_walls, iterations, why);
    for (int reviews = 1; status == DRENCH_OK && atomic_load(&pass.misjudged); reviews++) {
        kernel_for(step->cpu, grid_line_count(&water->grid), GRID_GRAIN, project_repart, &pass);
        status = solve(&pass, yielding, reviews < MOST_REVIEWS, iterations, why);
    }
    if (status == DRENCH_OK) apply(&pass, yielding);
    return status;
}

/* A face with liquid on both sides may be pulled by both at once. */
static void soften_viscosity(liquid *water, const coupled_faces *yielding) {
    for (const coupled_face *face = yielding->faces; face < yielding->faces + yielding->count; face++)
        for (int above = 0; above < 2; above++)
            if (face->cell[above])
                viscosity_add_give(&water->viscosity, &water->grid, face->cell[above], face->axis,
                                   face->cell[!above] ? 2 * face->lumped : face->lumped);
}

/* Viscous stress acts on a face as a pressure does. */
static void yield_to_viscosity(liquid *water, const coupled_faces *yielding) {
    if (yielding->count == 0) return;
    for (coupled_face *face = yielding->faces; face < yielding->faces + yielding->count; face++) {
        face->jump = 0;
        for (int above = 0; above < 2; above++)
            if (face->cell[above])
                face->jump += (above ? 1.0F : -1.0F) *
                              viscosity_pull(&water->viscosity, &water->grid, face->cell[above], face->axis);
    }
    yielding->apply(yielding->context);
    give_way(water, yielding);
}

/* Viscosity goes between two projections. Were it only before one, the pressure would give thick liquid a whole step's
 * unresisted push, and tar would flow like honey. */
drench_status liquid_solve_viscosity(liquid *water, const liquid_step *step, const coupled_faces *yielding,
                                     int64_t *iterations, fault *why) {
    float speed = (float)water->grid.box.cell / water->params.fall_time;
    if (!viscosity_lay_out(&water->viscosity, &water->grid, step->cpu))
        return fault_no_memory(why, "the liquid's viscosity");
    for (int i = 0; i < water->source_cells.count; i++)
        viscosity_set_nozzle(&water->viscosity, &water->grid, water->source_cells.at[i].cell,
                             water->source_cells.at[i].velocity);
    soften_viscosity(water, yielding);
    *iterations += viscosity_apply(&water->viscosity, &water->grid, liquid_diffusion_number(&water->params, step->dt),
                                   speed, step->cpu);
    if (host_has_stopped()) return host_check(why);
    yield_to_viscosity(water, yielding);
    liquid_pass pass = {.water = water, .step = step, .problem = FOR_CORRECTION, .tolerance = tolerance_of(water)};
    drench_status status = solve(&pass, yielding, false, iterations, why);
    if (status == DRENCH_OK) apply(&pass, yielding);
    return status;
}
