/* Cloth with room takes up the particles that touch it, as they lay when the step started. Tiles are searched side by
 * side, and the particles are then taken in order. Lengths are in cells. */
#include "coupling/absorption/absorption.h"

/* Liquid on the grid wets cloth across the standoff and the gaps between its particles. A sub-grid particle wets it
 * only as far as it is wide. Tuned by eye. */
static const float BULK_REACH = 0.55F, DROP_REACH = 0.32F;

/* Cells in a fall time. A sub-grid particle that is leaving faster than this, as a drip is, is let go. Tuned by eye. */
static const float LEAVING_SPEED = 0.03F;

typedef struct {
    const absorption *set;
    const step_surfaces *surfaces;
    const particles *all;
    float leaving_speed; /* m/s */
} soak_search;

/* Returns whether any triangle has room at a corner. */
static bool find_room(absorption *set, const deformable_surfaces *deformable) {
    bool any = false;
    for (int index = 0; index < deformable->triangles.count; index++) {
        const deformable_triangle *corners = &deformable->triangles.at[index];
        const wet_cloth *wet = &set->wet[corners->solid];
        const int first_node = deformable->solids->deformable[corners->solid].first_node;
        bool has_room = false;
        for (int corner = 0; corner < 3 && wet->is_absorbent && !has_room; corner++)
            has_room = moisture_has_room(&wet->held, corners->node[corner] - first_node);
        set->has_room.at[index] = has_room;
        any |= has_room;
    }
    return any;
}

/* The triangles that may be `within` a distance of a box. The bins have the standoff as their margin already. */
static bin_search search_round(const soak_search *search, bounds box, float within) {
    return bins_search(&search->surfaces->deformable.bins, bounds_grown(box, within - DEFORMABLE_STANDOFF));
}

static bool any_room_near(const soak_search *search, bounds box) {
    bin_search near = search_round(search, box, BULK_REACH);
    for (int index = bins_next(&near); index >= 0; index = bins_next(&near))
        if (search->set->has_room.at[index]) return true;
    return false;
}

static bool find_nearest_with_room(const soak_search *search, vec3 point, float within, triangle_hit *out) {
    float least = within;
    bin_search near = search_round(search, bounds_of_path(point, point), within);
    for (int index = bins_next(&near); index >= 0; index = bins_next(&near)) {
        const triangle *shape = &search->surfaces->deformable.sweeps.at[index].start;
        if (!search->set->has_room.at[index] || fabsf(triangle_height(shape, point)) >= least) continue;
        const vec3 weights = triangle_nearest(shape, point), away = point - triangle_point(shape, weights);
        if (vec3_length(away) >= least) continue;
        least = vec3_length(away);
        *out = (triangle_hit){index, weights, vec3_unit(away), least};
    }
    return least < within;
}

/* The triangle that a particle wets, or -1. It reaches through porous layers, and through nothing else. */
static int wetted_by(const soak_search *search, int particle) {
    const float short_of_it = 0.004F; /* by more than rounding, so that the triangle itself is not in the way */
    const deformable_surfaces *deformable = &search->surfaces->deformable;
    const bool is_subgrid = search->all->flags[particle] & PARTICLE_SUBGRID;
    const vec3 position = vec3_load(search->all->position, particle);
    triangle_hit hit = {0};
    if (!find_nearest_with_room(search, position, is_subgrid ? DROP_REACH : BULK_REACH, &hit)) return -1;
    const vec3 relative =
        vec3_load(search->all->velocity, particle) - deformable_point_velocity(deformable, hit.triangle, hit.weights);
    if (is_subgrid && vec3_dot(relative, hit.normal) > search->leaving_speed) return -1;
    const vec3 beside = position - hit.normal * (hit.gap - short_of_it);
    if (deformable_layers_between(deformable, position, beside, -1) & LAYER_WATERPROOF) return -1;
    return rigid_blocks(&search->surfaces->rigid, position, beside, NULL) ? -1 : hit.triangle;
}

/* Culls by tile, and then by each run of particles that share a cube. */
static void search_tiles(void *context, int begin, int end) {
    const soak_search *search = context;
    const particles *all = search->all;
    for (const particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++) {
        const vec3 corner = __builtin_convertvector(tile->origin, vec3);
        const bool is_near = bins_any_near(&search->surfaces->deformable.bins,
                                           bounds_grown((bounds){corner, corner + vec3_all(TILE_EDGE - 1)}, 1));
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = is_near ? particles_run_end(all, first, tile->end) : tile->end;
            bounds run = bounds_none();
            for (int i = first; is_near && i < last; i++) run = bounds_with(run, vec3_load(all->position, i));
            const bool may_wet = is_near && any_room_near(search, run);
            for (int i = first; i < last; i++) search->set->wetted.at[i] = may_wet ? wetted_by(search, i) : -1;
        }
    }
}

/* The particle is removed only once the cloth has taken a whole one's volume. */
static void soak_in(absorption *set, const deformable_surfaces *deformable, liquid *water, int particle, int index) {
    const particles *all = &water->particles;
    const deformable_triangle *corners = &deformable->triangles.at[index];
    const triangle *start = &deformable->sweeps.at[index].start;
    const vec3 position = vec3_load(all->position, particle);
    wet_cloth *wet = &set->wet[corners->solid];
    ASSERT(wet->is_absorbent);
    moisture_touch offered = {.weights = triangle_nearest(start, position),
                              .velocity = vec3_load(all->velocity, particle),
                              .is_isolated = all->flags[particle] & PARTICLE_SUBGRID};
    for (int corner = 0; corner < 3; corner++)
        offered.corners[corner] = corners->node[corner] - deformable_solid_of(deformable, index)->first_node;
    if (!moisture_soak(&wet->held, &offered)) return;
    wet->from_side[triangle_height(start, position) < 0]++;
    liquid_remove_particle(water, particle);
}

bool absorption_soak(absorption *set, const step_surfaces *surfaces, liquid *water, const compute *cpu) {
    const particles *all = &water->particles;
    if (!list_renew(&set->has_room, surfaces->deformable.triangles.count)) return false;
    /* Particles that were born in this step are not yet sorted, and wait until the next. */
    if (all->sorted > 0 && find_room(set, &surfaces->deformable)) {
        if (!list_renew(&set->wetted, all->sorted)) return false;
        soak_search search = {set, surfaces, all, LEAVING_SPEED * (float)water->params.cell / water->params.fall_time};
        if (!pool_try_for(cpu->workers, all->tiles.count, 1, search_tiles, &search)) return false;
        for (int i = 0; i < all->sorted; i++)
            if (set->wetted.at[i] >= 0) soak_in(set, &surfaces->deformable, water, i, set->wetted.at[i]);
    }
    for (int i = 0; i < set->count; i++)
        if (set->wet[i].is_absorbent) moisture_update_masses(&set->wet[i].held);
    return true;
}
