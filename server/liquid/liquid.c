#include "liquid/liquid.h"

#include "liquid/particles/sort.h"
#include "liquid/pressure/density.h"
#include "liquid/pressure/pressure.h"
#include "liquid/supply/fills.h"
#include "liquid/supply/source_cells.h"
#include "liquid/supply/sources.h"
#include "liquid/tension/cohesion.h"
#include "liquid/transfer/classify.h"
#include "liquid/transfer/extrapolate.h"
#include "liquid/transfer/to_particles.h"
#include "liquid/viscosity/viscosity.h"

static const float FAR_OUTSIDE = 1e6F; /* cells: stands for no limit, at an open side */

/* The diffusion number over one fall time above which liquid never separates from a prescribed face. Tuned by eye:
 * it decides which liquids cling to walls and ceilings. */
static const float CLINGING_DIFFUSION = 0.3F;

/* This share of the particles may be faster than liquid_cfl_speed, by up to this factor. Tuned by eye: more of
 * either gives longer steps, and moves spray less exactly. */
static const float FAST_SHARE = 0.2F, FASTEST_OVER_CFL_SPEED = 2.5F;

/* ---- Making, editing and freeing ---- */

/* A 2D scene's particles stay in the middle of its one layer of cells. */
static bounds room_between_walls(const domain *box, unsigned walls) {
    bounds inside = {vec3_all(0.5F), vec3_all(0.5F)};
    for (int axis = 0; axis < box->dimensions; axis++) {
        inside.low[axis] = !(walls >> 2 * axis & 1) ? -FAR_OUTSIDE : LIQUID_WALL_GAP;
        inside.high[axis] = !(walls >> (2 * axis + 1) & 1) ? FAR_OUTSIDE : (float)box->cells[axis] - LIQUID_WALL_GAP;
    }
    return inside;
}

bool liquid_init(liquid *water, const liquid_def *def, const liquid_setting *setting) {
    const domain *box = setting->box;
    *water = (liquid){
        .params = {.boundary = setting->boundary,
                   .box = *box,
                   .seed = setting->seed,
                   .cell = box->cell,
                   .frame_seconds = setting->frame_seconds,
                   .particle_volume = box->cell * box->cell * box->cell / def->particles_per_cell,
                   .within_walls = room_between_walls(box, setting->boundary.walls)},
    };
    return grid_init(&water->grid, box) && poisson_init(&water->scratch.poisson, box) &&
           air_regions_init(&water->scratch.air_regions, box) && liquid_edit(water, def, setting, 0);
}

bool liquid_edit(liquid *water, const liquid_def *next, const liquid_setting *setting, double time) {
    liquid_params *params = &water->params;
    if (!sources_carry_over(params, &water->sources, next, time)) return false;
    params->def = next;
    params->gravity = vec3_of(setting->gravity);
    params->fall_time = liquid_def_fall_time(params->cell, setting->gravity);
    params->atmosphere = (float)setting->atmosphere;
    params->most_particles = setting->most_particles;
    params->limit_name = setting->limit_name;
    params->clinging = float_min(liquid_diffusion_number(params, params->fall_time) / CLINGING_DIFFUSION, 1);
    params->separates_from_walls = params->clinging < 1;
    params->kinematic_viscosity = (float)(next->viscosity / next->density);
    params->solved_share = liquid_def_solved_share(next, params->cell, setting->gravity);
    params->tension = (float)liquid_def_resolved_tension(next, params->cell, setting->gravity);
    water->grid.atmosphere = params->atmosphere;
    water->grid.walls = params->boundary.walls;
    water->grid.particle_mass = liquid_particle_mass(params);
    viscous_system *viscosity = &water->scratch.viscosity;
    return !liquid_solves_viscosity(params) || viscosity->dimensions > 0 ||
           viscous_system_init(viscosity, &params->box);
}

static drench_status sort_particles(liquid *water, const compute *cpu, fault *why) {
    particles *all = &water->particles;
    const int before = all->count;
    if (!particles_sort(all, water->params.box.cells, cpu, &water->fastest))
        return fault_no_memory(why, "sorting particles");
    water->accounts.drained += before - all->count;
    /* Rows are closed after every frame. This bounds their memory during a long one. */
    if (all->ids.count > 2 * all->count && !particles_close_ranks(all)) return fault_no_memory(why, "particle ids");
    return DRENCH_OK;
}

drench_status liquid_fill(liquid *water, const compute *cpu, fault *why) {
    const drench_status status = fills_seed(&water->params, &water->particles, cpu, why);
    water->accounts.initial = water->particles.count;
    return status == DRENCH_OK ? sort_particles(water, cpu, why) : status;
}

void liquid_free(liquid *water) {
    particles_free(&water->particles);
    memory_free(water->sources);
    list_free(&water->warm_start);
    grid_free(&water->grid);
    to_grid_scratch_free(&water->scratch.to_grid);
    list_free(&water->scratch.residuals);
    friction_scratch_free(&water->scratch.friction);
    inflow_free(&water->scratch.inflow);
    tension_scratch_free(&water->scratch.tension);
    filament_scratch_free(&water->scratch.filaments);
    trapped_air_free(&water->air);
    air_regions_free(&water->scratch.air_regions);
    pockets_scratch_free(&water->scratch.pockets);
    pocket_term_free(&water->scratch.pocket_term);
    venting_scratch_free(&water->scratch.venting);
    ripple_scratch_free(&water->scratch.ripples);
    poisson_free(&water->scratch.poisson);
    sealed_regions_free(&water->scratch.sealed);
    viscous_system_free(&water->scratch.viscosity);
    sinks_scratch_free(&water->scratch.sinks);
}

/* ---- The stages ---- */

static bool has_tension(const liquid *water) { return water->params.tension > 0; }

bool liquid_activate_cells(liquid *water, const liquid_step *step) {
    water->grid.fall = water->params.gravity * step->dt;
    water->grid.adhesion = liquid_capillary_pressure(&water->params, step);
    water->grid.per_pascal = 1 / liquid_pascals(&water->params, step);
    if (!warm_start_store(&water->warm_start, &water->grid, step->cpu) ||
        !grid_activate(&water->grid, &water->particles, has_tension(water) ? TENSION_HALO : 0, step->cpu))
        return false;
    warm_start_restore(&water->warm_start, &water->grid, step->cpu);
    return !has_tension(water) || wetting_begin(&water->scratch.tension.wetted, &water->grid);
}

bool liquid_particles_to_grid(liquid *water, const liquid_step *step) {
    pockets_restore(&water->params, &water->air, &water->grid);
    return to_grid_transfer(&water->params, &water->particles, &water->grid, &water->scratch.to_grid, step->cpu) &&
           (step->residual_share == 0 ||
            residual_measure(&water->params, step, &water->grid, &water->particles, &water->scratch.residuals)) &&
           boundary_layers_begin(&water->params, step, &water->grid, &water->scratch.friction);
}

bool liquid_classify_cells(liquid *water, const liquid_step *step, const air_boundary *boundary) {
    liquid_grid *grid = &water->grid;
    air_regions *regions = &water->scratch.air_regions;
    if (!filaments_release_cells(&water->params, grid, &water->scratch.filaments, step->cpu) ||
        !air_regions_find(&water->params, step->cpu, boundary, grid, regions) ||
        !classify_cells(&water->params, step, grid) ||
        !venting_spread(&water->params, step->cpu, grid, regions, &water->scratch.venting) ||
        !pockets_carry_over(&water->params, regions, grid, &water->air, &water->scratch.pockets))
        return false;
    venting_guess(step, grid, &water->scratch.venting);
    return poisson_lay_out(&water->scratch.poisson, grid, step->cpu) &&
           source_cells_find(&water->params, step, water->sources, grid, &water->scratch.inflow) &&
           (!liquid_solves_viscosity(&water->params) ||
            viscosity_prepare(&water->params, step, grid, &water->scratch.viscosity)) &&
           (!has_tension(water) || tension_find_curvature(&water->params, grid, &water->scratch.tension, step->cpu));
}

int liquid_project_density(liquid *water, const liquid_step *step) {
    return density_project(&water->params, step, &water->grid, &water->scratch.poisson);
}

static pressure_input pressure_input_of(liquid *water, const liquid_step *step, const coupled_faces *coupled) {
    return (pressure_input){
        .params = &water->params,
        .step = step,
        .inflow = &water->scratch.inflow,
        .coupled = coupled,
        .regions = &water->scratch.air_regions,
        .air = &water->air,
        .pockets = &water->scratch.pocket_term,
        .particle_count = water->particles.count,
        .median_speed = particles_speed_of_share(&water->particles, 0.5F, water->fastest),
    };
}

drench_status liquid_project_pressure(liquid *water, const liquid_step *step, const coupled_faces *coupled,
                                      int64_t *iterations, fault *why) {
    if (!sinks_swallow(&water->params, step, &water->grid, &water->scratch.sinks) ||
        !ripples_damp(&water->params, step, &water->grid, &water->scratch.ripples) ||
        (has_tension(water) && !balance_drops(&water->params, step, &water->grid, &water->scratch.tension.balance)))
        return fault_no_memory(why, "the liquid's grid");
    source_cells_subtract_inlets(&water->params, step, &water->scratch.inflow, &water->grid);
    const pressure_input input = pressure_input_of(water, step, coupled);
    return pressure_project(&input, &water->grid, &water->scratch.poisson, &water->scratch.sealed, iterations, why);
}

drench_status liquid_solve_viscosity(liquid *water, const liquid_step *step, const coupled_faces *coupled,
                                     int64_t *iterations, fault *why) {
    liquid_scratch *scratch = &water->scratch;
    const drench_status status = viscosity_solve(&water->params, step, &scratch->inflow, &scratch->friction, coupled,
                                                 &water->grid, &scratch->viscosity, iterations, why);
    if (status != DRENCH_OK) return status;
    const pressure_input input = pressure_input_of(water, step, coupled);
    return pressure_correct(&input, &water->grid, &scratch->poisson, &scratch->sealed, iterations, why);
}

bool liquid_grid_to_particles(liquid *water, const liquid_step *step) {
    source_cells_add_inlets(&water->scratch.inflow, &water->grid);
    extrapolate_faces(&water->grid, step->dt / (float)water->params.cell, step->cpu);
    if (!to_particles_transfer(&water->params, step, &water->grid, &water->particles)) return false;
    cohesion_apply(&water->params, step, &water->grid, &water->scratch.tension, &water->particles);
    const film_setting films = liquid_film_setting(water, step);
    films_slow_on_walls(&films, step->cpu);
    return filaments_narrow(&water->params, step, &water->grid, &water->particles, &water->scratch.filaments);
}

drench_status liquid_emit(liquid *water, const liquid_step *step, fault *why) {
    return sources_emit(&water->params, step, &water->grid, water->sources, &water->particles, why);
}

drench_status liquid_move_particles(liquid *water, const liquid_step *step, fault *why) {
    if (!sinks_drain(&water->params, step, &water->grid, &water->scratch.sealed.surplus, &water->particles,
                     &water->scratch.sinks))
        return fault_no_memory(why, "the sinks");
    return sort_particles(water, step->cpu, why);
}

double liquid_cfl_speed(const liquid *water, double from, double to) {
    const float of_most = particles_speed_of_share(&water->particles, FAST_SHARE, water->fastest);
    return fmax(float_max(of_most, water->fastest / FASTEST_OVER_CFL_SPEED),
                sources_fastest(water->params.def, from, to));
}

/* ---- Between the stages ---- */

film_setting liquid_film_setting(const liquid *water, const liquid_step *step) {
    return (film_setting){&water->params, step->dt, &water->grid, &water->scratch.friction, &water->particles};
}

void liquid_remove_particle(liquid *water, int particle) {
    ASSERT(water->particles.has_targets);
    ASSERT_INDEX(particle, water->particles.count);
    water->particles.target[0][particle] = PARTICLE_GONE;
    water->accounts.drained--; /* the sort will count it, with all that go */
}

drench_status liquid_return_particle(liquid *water, const liquid_step *step, vec3 position, vec3 velocity, fault *why) {
    const liquid_params *params = &water->params;
    const drench_status status = liquid_reserve_particles(water, 1, why);
    if (status != DRENCH_OK) return status;
    velocity += params->gravity * step->dt;
    const vec3 unhindered = position + velocity * (step->dt / (float)params->cell);
    const vec3 target = liquid_clamp_to_walls(params->within_walls, unhindered, &velocity);
    particles_add(&water->particles, position, target, velocity);
    water->accounts.returned++;
    return DRENCH_OK;
}

drench_status liquid_reserve_particles(liquid *water, double more, fault *why) {
    return particles_reserve_within_limit(&water->particles, &water->params, more, why);
}

void liquid_skip_sources_to(liquid *water, double time) { sources_skip_to(&water->params, water->sources, time); }
