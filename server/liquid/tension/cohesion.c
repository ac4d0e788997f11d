#include "liquid/tension/cohesion.h"

/* 2 √(2π). An attraction between all parts of the liquid, with a Gaussian potential of variance 1 cell², gives a flat
 * surface the energy σ if it has this strength. */
static const float ATTRACTION = 5;

/* A guard, in cells², against 0 / 0 and rounding, for particles that lie side by side. */
static const float LEAST_SPREAD = 1e-5F;

enum { COHESION_GRAIN = 16 }; /* tiles in a chunk of work */

typedef struct {
    const liquid_params *params;
    const liquid_grid *grid;
    const tension_scratch *scratch;
    particles *all;
    float dt;
} cohesion_pass;

/* 1/cell: ∇b in the cell that holds a point. A buried cell takes no part in the blur, so one that it opens on to stands
 * in. */
static vec3 bulk_gradient(const cohesion_pass *pass, vec3 point) {
    const liquid_grid *grid = pass->grid;
    const int own = grid_cell_at(grid, point);
    int cell = own;
    for (int side = 0; side < SIDES && grid_line_of(grid, cell)->buried >> grid_lane_of(cell) & 1; side++)
        if (grid_joined(grid_line_of(grid, own), side) >> grid_lane_of(own) & 1)
            cell = grid_cell_beside(grid, own, side);
    return tension_bulk_gradient(grid, pass->scratch, cell);
}

/* The motion of a run of particles that tension does not oppose. */
typedef struct {
    vec3 centre;   /* cells */
    vec3 velocity; /* m/s: their mean */
    vec3 along;    /* its unit direction */
    float stretch; /* m/s for each cell that way, by least squares; not under 0 */
} smooth_motion;

static smooth_motion smooth_motion_of(const particles *all, int first, int end) {
    smooth_motion smooth = {0};
    for (int i = first; i < end; i++) {
        smooth.centre += vec3_load(all->position, i);
        smooth.velocity += vec3_load(all->velocity, i);
    }
    smooth.centre /= (float)(end - first);
    smooth.velocity /= (float)(end - first);
    smooth.along = vec3_unit(smooth.velocity);
    float products = 0, lengths = LEAST_SPREAD;
    for (int i = first; i < end; i++) {
        const float ahead = vec3_dot(vec3_load(all->position, i) - smooth.centre, smooth.along);
        products += ahead * vec3_dot(vec3_load(all->velocity, i) - smooth.velocity, smooth.along);
        lengths += ahead * ahead;
    }
    smooth.stretch = float_max(products / lengths, 0);
    return smooth;
}

/* m/s: a particle's velocity, less that of the smooth motion at its place. */
static vec3 deviation_of(const particles *all, int particle, const smooth_motion *smooth) {
    const float ahead = vec3_dot(vec3_load(all->position, particle) - smooth->centre, smooth->along);
    return vec3_load(all->velocity, particle) - smooth->velocity - smooth->along * (smooth->stretch * ahead);
}

/* The share of their deviations that a run of particles loses in the step. */
static float share_lost(const cohesion_pass *pass, int first, int end, const smooth_motion *smooth) {
    const liquid_params *params = pass->params;
    const float count = (float)(end - first), cell = (float)params->cell;
    float sum = 0;
    for (int i = first; i < end; i++) {
        const vec3 relative = deviation_of(pass->all, i, smooth);
        sum += vec3_dot(relative, relative);
    }
    if (!(sum > 0)) return 0;
    /* They are taken for a thread through the cube, or in 2D for a sheet, whose thickness is d. Its tension acts on the
     * cube's length of it, which gives σ / (ρ d h). */
    const float filled = count / (float)params->def->particles_per_cell;
    const float thickness = cell * (params->box.dimensions == 2 ? filled : sqrtf(filled));
    const float slowing = (float)(params->def->surface_tension / params->def->density) / (thickness * cell) * pass->dt;
    return float_min(slowing / sqrtf(sum / count), 1);
}

static void hold_run(const cohesion_pass *pass, int first, int end) {
    const liquid_params *params = pass->params;
    particles *all = pass->all;
    if (end - first == 1 && params->tension == 0) return;
    const smooth_motion smooth = smooth_motion_of(all, first, end);
    const float lost = share_lost(pass, first, end, &smooth), dt_over_cell = pass->dt / (float)params->cell;
    const float speed = liquid_capillary_speed(params), pull = ATTRACTION * speed * speed * dt_over_cell;
    if (lost == 0 && pull == 0) return;
    for (int i = first; i < end; i++) {
        vec3 velocity = vec3_load(all->velocity, i), change = deviation_of(all, i, &smooth) * -lost;
        if (pull > 0) change += bulk_gradient(pass, vec3_load(all->position, i)) * pull;
        velocity += change;
        const vec3 unhindered = vec3_load(all->target, i) + change * dt_over_cell;
        vec3_store(all->target, i, liquid_clamp_to_walls(params->within_walls, unhindered, &velocity));
        vec3_store(all->velocity, i, velocity);
    }
}

static void hold_tiles(void *context, int begin, int end) {
    const cohesion_pass *pass = context;
    const particles *all = pass->all;
    for (const particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++)
        for (int first = particles_next_free(all, tile->begin, tile->end); first < tile->end;) {
            const int run_end = particles_run_end(all, first, tile->end);
            hold_run(pass, first, run_end);
            first = particles_next_free(all, run_end, tile->end);
        }
}

void cohesion_apply(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                    const tension_scratch *scratch, particles *all) {
    ASSERT(all->has_targets && (params->tension == 0 || scratch->bulk.count == grid_line_count(grid)));
    if (params->def->surface_tension == 0) return;
    cohesion_pass pass = {params, grid, scratch, all, step->dt};
    pool_for(step->cpu->workers, all->tiles.count, COHESION_GRAIN, hold_tiles, &pass);
}
