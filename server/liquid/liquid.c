#include "liquid/kernels.h"
#include "liquid/supply.h"
#include "liquid/tension.h"

static const float WALL_GAP = 0.05F;   /* cells between a particle and a wall */
static const float FAR_OUTSIDE = 1e6F; /* cells */

/* In a fall time. Above this, liquid clings to walls and ceilings. */
static const float CLINGING_DIFFUSION = 0.3F;

/* So many of the particles may outrun the step's pace, by up to this factor. */
static const float FAST_SHARE = 0.05F, FASTEST_OVER_PACE = 2.5F;

static bounds room_between_walls(const domain *box, unsigned walls) {
    bounds inside = {vec3_all(0.5F), vec3_all(0.5F)};
    for (int axis = 0; axis < box->dimensions; axis++) {
        inside.low[axis] = !(walls >> 2 * axis & 1) ? -FAR_OUTSIDE : WALL_GAP;
        inside.high[axis] = !(walls >> (2 * axis + 1) & 1) ? FAR_OUTSIDE : (float)box->cells[axis] - WALL_GAP;
    }
    return inside;
}

static drench_status sort_particles(liquid *water, const compute *cpu, fault *why) {
    particles *all = &water->particles;
    int before = all->count;
    if (!particles_sort(all, water->grid.box.cells, cpu, &water->fastest))
        return fault_no_memory(why, "sorting particles");
    water->accounts.drained += before - all->count;
    /* However long a frame is, the ids of particles that have gone never outnumber those that remain. */
    if (all->ids.count > 2 * all->count && !particles_close_rows(all)) return fault_no_memory(why, "particle ids");
    return DRENCH_OK;
}

static bool take_setting(liquid *water, const liquid_setting *setting) {
    const domain *box = setting->box;
    water->grid.walls = water->params.boundary.walls;
    water->grid.particle_mass = liquid_particle_mass(&water->params);
    water->params.gravity = vec3_of(setting->gravity);
    water->params.fall_time = liquid_def_fall_time(box->cell, setting->gravity);
    water->params.most_particles = setting->most_particles;
    water->params.limit_name = setting->limit_name;
    water->params.separates_from_walls =
        liquid_diffusion_number(&water->params, water->params.fall_time) < CLINGING_DIFFUSION;
    water->params.viscous = liquid_def_is_viscous(water->params.def, box->cell, setting->gravity);
    return !water->params.viscous || water->viscosity.dimensions > 0 || viscosity_init(&water->viscosity, box);
}

bool liquid_init(liquid *water, const liquid_def *def, const liquid_setting *setting) {
    const domain *box = setting->box;
    *water = (liquid){
        .params = {.boundary = setting->boundary,
                   .seed = setting->seed,
                   .cell = box->cell,
                   .frame_seconds = setting->frame_seconds,
                   .particle_volume = box->cell * box->cell * box->cell / def->particles_per_cell,
                   .within_walls = room_between_walls(box, setting->boundary.walls),
                   .swells = setting->swells},
    };
    return grid_init(&water->grid, box) && solver_init(&water->solver, box->cells) &&
           liquid_edit(water, def, setting, 0);
}

drench_status liquid_fill(liquid *water, const compute *cpu, fault *why) {
    drench_status status = fills_seed(water, cpu, why);
    water->accounts.initial = water->particles.count;
    return status == DRENCH_OK ? sort_particles(water, cpu, why) : status;
}

bool liquid_edit(liquid *water, const liquid_def *next, const liquid_setting *setting, double time) {
    if (!sources_carry_over(water, next, time)) return false;
    water->params.def = next;
    return take_setting(water, setting);
}

void liquid_free(liquid *water) {
    particles_free(&water->particles);
    grid_free(&water->grid);
    solver_free(&water->solver);
    viscosity_free(&water->viscosity);
    for (int i = 0; i < 4; i++) list_free(&water->smoothed[i]);
    list_free(&water->unvisited);
    list_free(&water->to_visit);
    list_free(&water->compressed);
    list_free(&water->liquid_lines);
    list_free(&water->tiles_by_colour);
    list_free(&water->source_cells);
    list_free(&water->openings);
    memory_free(water->sources);
}

double liquid_cfl_speed(const liquid *water, double from, double to) {
    const float most = particles_speed_of_share(&water->particles, FAST_SHARE, water->fastest);
    return fmax(float_max(most, water->fastest / FASTEST_OVER_PACE), sources_fastest(water, from, to));
}

bool liquid_activate_cells(liquid *water, const liquid_step *step) {
    return grid_activate(&water->grid, &water->particles, water->params.def->surface_tension > 0 ? TENSION_HALO : 0,
                         step->cpu);
}

static int colour_of(const particle_tile *tile) {
    quad_int odd = tile->origin / TILE_EDGE & 1;
    return odd[0] | odd[1] << 1 | odd[2] << 2;
}

/* Tiles of one colour share no cell, so they are scattered side by side, and every sum has one order. */
bool liquid_particles_to_grid(liquid *water, const liquid_step *step) {
    enum { COLOURS = 8 };
    const particles *all = &water->particles;
    if (!list_renew(&water->tiles_by_colour, all->tiles.count)) return false;
    liquid_pass pass = {.water = water, .step = step, .tiles = water->tiles_by_colour.at};
    for (int colour = 0; colour < COLOURS; colour++) {
        int count = 0;
        for (int tile = 0; tile < all->tiles.count; tile++)
            if (colour_of(&all->tiles.at[tile]) == colour) water->tiles_by_colour.at[count++] = tile;
        if (!kernel_try_for(step->cpu, count, 1, scatter_tiles, &pass)) return false;
    }
    if (!kernel_try_for(step->cpu, grid_line_count(&water->grid), GRID_GRAIN, faces_measure_fill, &pass)) return false;
    return true;
}

static void find_rows(void *context, int begin, int end) {
    liquid *water = context;
    for (int line = int_max(begin, 1); line < end; line++) {
        const int *at = water->grid.map.places.at[line].at;
        water->grid.lines.at[line].row = *line_map_entry(&solver_finest(&water->solver)->map, at[0], at[1], at[2]);
    }
}

bool liquid_classify_cells(liquid *water, const liquid_step *step) {
    const liquid_grid *grid = &water->grid;
    int lines = grid_line_count(grid), count = 0;
    if (!kernel_try_for(step->cpu, lines, GRID_GRAIN, faces_take_velocity,
                        (&(liquid_pass){.water = water, .step = step})))
        return false;
    if (!list_renew(&water->liquid_lines, lines)) return false;
    for (int line = 1; line < lines; line++)
        if (grid->lines.at[line].liquid) water->liquid_lines.at[count++] = grid->map.places.at[line];
    if (!solver_lay_out(&water->solver, water->liquid_lines.at, count, step->cpu)) return false;
    pool_for(step->cpu->workers, lines, GRID_GRAIN, find_rows, water);
    if (!sources_find_cells(water, step)) return false;
    return water->params.def->surface_tension == 0 || tension_find_curvature(water, step->cpu);
}

void liquid_grid_to_particles(liquid *water, const liquid_step *step) {
    liquid_pass pass = {.water = water, .step = step};
    int lines = grid_line_count(&water->grid);
    kernel_for(step->cpu, lines, GRID_GRAIN, extrapolate_propose, &pass);
    kernel_for(step->cpu, lines, GRID_GRAIN, extrapolate_commit, &pass);
    kernel_for(step->cpu, lines, GRID_GRAIN, extrapolate_propose, &pass);
    kernel_for(step->cpu, lines, GRID_GRAIN, extrapolate_publish, &pass);
    if (!kernel_try_for(step->cpu, water->particles.tiles.count, 1, gather_tiles, &pass)) return;
    water->particles.has_targets = true;
    if (water->params.def->surface_tension > 0) tension_draw_strays(water, step);
}

drench_status liquid_move_particles(liquid *water, const liquid_step *step, fault *why) {
    if (!sinks_drain(water, step)) return fault_no_memory(why, "the sinks");
    return sort_particles(water, step->cpu, why);
}
