/* Absorbent cloth takes up the particles that touch it, as they lay when the step started. */
#include "coupling/pores.h"

/* In cells. Bulk liquid wets cloth across the skin and the gaps between its particles; a drop only as far as it is
 * wide. */
static const float BULK_REACH = 0.55F, DROP_REACH = 0.32F;

/* Cells a fall time. A drop that leaves faster than this, as a drip does, is let go. */
static const float LEAVING = 0.03F;

typedef struct {
    coupling *link;
    float leaving; /* m/s */
} search_for_thirst;

static bool mark_thirsty_triangles(coupling *link) {
    bool any = false;
    for (coupled_triangle *shape = link->triangles.at; shape < link->triangles.at + link->triangles.count; shape++) {
        const wet_cloth *owner = &link->wet_cloths[shape->cloth];
        shape->thirsty = false;
        for (int corner = 0; corner < 3 && owner->damp.fabric && !shape->thirsty; corner++)
            shape->thirsty = moisture_is_thirsty(&owner->damp, shape->vertex[corner] - owner->first_vertex);
        any |= shape->thirsty;
    }
    return any;
}

static bool any_thirsty_near(const coupling *link, bounds box) {
    bin_search search = bins_search(&link->bins, bounds_grown(box, BULK_REACH - COUPLING_SKIN));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search))
        if (link->triangles.at[index].thirsty) return true;
    return false;
}

static bool find_nearest_thirsty(const coupling *link, vec3 point, float within, triangle_hit *out) {
    float least = within;
    bin_search search = bins_search(&link->bins, bounds_grown(bounds_of_path(point, point), within - COUPLING_SKIN));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const triangle *shape = &link->sweeps.at[index].start;
        if (!link->triangles.at[index].thirsty || fabsf(triangle_height(shape, point)) >= least) continue;
        vec3 weights = triangle_nearest(shape, point), away = point - triangle_point(shape, weights);
        if (vec3_length(away) >= least) continue;
        least = vec3_length(away);
        *out = (triangle_hit){index, weights, vec3_unit(away), least};
    }
    return least < within;
}

/* The triangle that a particle wets, or -1. It reaches through porous layers, and through nothing else. */
static int wetted_by(const search_for_thirst *search, int particle) {
    const float short_of_it = 0.004F;
    const coupling *link = search->link;
    const particles *all = &link->water->particles;
    const bool loose = all->flags[particle] & PARTICLE_SUBGRID;
    const vec3 position = vec3_load(all->position, particle);
    triangle_hit touch = {0};
    if (!find_nearest_thirsty(link, position, loose ? DROP_REACH : BULK_REACH, &touch)) return -1;
    vec3 relative = vec3_load(all->velocity, particle) - coupling_velocity_at(link, touch.triangle, touch.weights);
    if (loose && vec3_dot(relative, touch.normal) > search->leaving) return -1;
    vec3 beside = position - touch.normal * (touch.gap - short_of_it);
    if (pores_between(link, position, beside, -1) & PORES_CLOSED) return -1;
    return obstacles_block_sight(link->obstacles, position, beside, NULL) ? -1 : touch.triangle;
}

static void search_tiles(void *context, int begin, int end) {
    const search_for_thirst *search = context;
    const coupling *link = search->link;
    const particles *all = &link->water->particles;
    for (const particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++) {
        vec3 corner = __builtin_convertvector(tile->origin, vec3);
        bool near = bins_any_near(&link->bins, bounds_grown((bounds){corner, corner + vec3_all(TILE_EDGE - 1)}, 1));
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = near ? particles_run_end(all, first, tile->end) : tile->end;
            bounds run = bounds_none();
            for (int i = first; near && i < last; i++) run = bounds_with(run, vec3_load(all->position, i));
            bool wanted = near && any_thirsty_near(link, run);
            for (int i = first; i < last; i++) link->wetted.at[i] = wanted ? wetted_by(search, i) : -1;
        }
    }
}

static void soak_in(coupling *link, int particle, int index) {
    const particles *all = &link->water->particles;
    const coupled_triangle *shape = &link->triangles.at[index];
    const triangle *start = &link->sweeps.at[index].start;
    const vec3 position = vec3_load(all->position, particle);
    wet_cloth *owner = &link->wet_cloths[shape->cloth];
    moisture_touch touch = {.weights = triangle_nearest(start, position),
                            .velocity = vec3_load(all->velocity, particle),
                            .alone = all->flags[particle] & PARTICLE_SUBGRID};
    for (int corner = 0; corner < 3; corner++) touch.corners[corner] = shape->vertex[corner] - owner->first_vertex;
    if (!moisture_soak(&owner->damp, &touch)) return;
    owner->from_side[triangle_height(start, position) < 0]++;
    liquid_remove_particle(link->water, particle);
}

bool coupling_soak(coupling *link, const liquid_step *step) {
    const liquid *water = link->water;
    const particles *all = &water->particles;
    if (all->sorted > 0 && mark_thirsty_triangles(link)) {
        if (!list_renew(&link->wetted, all->sorted)) return false;
        search_for_thirst search = {link, LEAVING * (float)water->grid.box.cell / water->params.fall_time};
        if (!pool_try_for(step->cpu->workers, all->tiles.count, 1, search_tiles, &search)) return false;
        for (int i = 0; i < all->sorted; i++)
            if (link->wetted.at[i] >= 0) soak_in(link, i, link->wetted.at[i]);
    }
    for (wet_cloth *each = link->wet_cloths; each < link->wet_cloths + link->cloth_count; each++)
        if (each->damp.fabric) moisture_weigh(&each->damp);
    return true;
}
