#include "coupling/particles/pinched.h"

/* Cells: how far off a particle may be, for a pinched one to join it. Tuned by eye. */
enum { NEIGHBOUR_REACH = 8 };

/* Ways to tell that two points are on one side of everything as the step starts, from the surest to the least sure.
 * From inside a fold, nothing may be in sight. */
typedef enum {
    BY_SIGHT,      /* no surface lies between them */
    THROUGH_PORES, /* only porous layers do */
    BY_PARITY,     /* only waterproof layers do, and an even number of each solid's */
} side_test;

typedef struct {
    const step_surfaces *surfaces;
    const liquid_params *params;
    const particles *all;
    side_test test;
} relocation;

static bool crosses_each_solid_evenly(const deformable_surfaces *set, vec3 from, vec3 to) {
    const solid *const first = set->solids->deformable;
    for (const solid *body = first; body < first + set->solids->deformable_count; body++) {
        const int end = body->first_triangle + body->surface.deformable.triangle_count;
        if (bins_layers_between(&set->bins, from, to, body->first_triangle, end) % 2) return false;
    }
    return true;
}

static bool same_side(const relocation *search, vec3 from, vec3 to) {
    const deformable_surfaces *set = &search->surfaces->deformable;
    if (search->test == BY_SIGHT) return !surfaces_block(search->surfaces, from, to);
    const unsigned forbidden = search->test == THROUGH_PORES ? LAYER_WATERPROOF : LAYER_POROUS;
    if (set->may_be_porous && deformable_layers_between(set, from, to, -1) & forbidden) return false;
    return (search->test == THROUGH_PORES || crosses_each_solid_evenly(set, from, to)) &&
           !rigid_blocks(&search->surfaces->rigid, from, to, NULL);
}

/* Gives it the target and the velocity of the nearest particle on its side that has a clear path. */
static bool join_neighbour(const relocation *search, int index) {
    const particles *all = search->all;
    const vec3 from = vec3_load(all->position, index);
    float least = NEIGHBOUR_REACH;
    int neighbour = -1;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        const vec3 corner = __builtin_convertvector(tile->origin, vec3) - vec3_all(0.5F);
        if (vec3_length(quad_clamp(from, corner, corner + vec3_all(TILE_EDGE)) - from) >= least) continue;
        for (int other = tile->begin; other < tile->end; other++) {
            const vec3 there = vec3_load(all->position, other);
            const float distance = vec3_length(there - from);
            if (distance >= least || all->flags[other] & PARTICLE_PINCHED || !same_side(search, from, there)) continue;
            least = distance;
            neighbour = other;
        }
    }
    if (neighbour < 0) return false;
    vec3_store(all->target, index, vec3_load(all->target, neighbour));
    vec3_store(all->velocity, index, vec3_load(all->velocity, neighbour));
    return true;
}

/* Looks towards the 26 neighbours of a cube, further and further, for a place that is on its side when the step starts
 * and that no surface then sweeps over or ends near. The distance starts at a quarter of a cell, and grows by a quarter
 * of itself. */
static bool find_open_place(const relocation *search, int index) {
    enum { DIRECTIONS = 27 };
    const int *cells = rigid_surfaces_domain(&search->surfaces->rigid)->cells;
    const bounds walls = search->params->within_walls;
    const vec3 from = vec3_load(search->all->position, index);
    for (int quarters = 1; quarters < 4 * (cells[0] + cells[1] + cells[2]); quarters += (quarters + 3) / 4)
        for (int way = 0; way < DIRECTIONS; way++) {
            const quad_int direction = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1, 0};
            vec3 place = from + vec3_unit(__builtin_convertvector(direction, vec3)) * ((float)quarters / 4);
            place = quad_clamp(place, walls.low, walls.high);
            surface_hit hit;
            if (!same_side(search, from, place) || surfaces_crossed(search->surfaces, place, place, &hit) ||
                surfaces_too_near(search->surfaces, place, &hit))
                continue;
            vec3_store(search->all->target, index, place);
            return true;
        }
    return false;
}

static bool relocate(relocation *search, int index) {
    for (search->test = BY_SIGHT; search->test <= BY_PARITY; search->test++) {
        if (search->test == THROUGH_PORES && !search->surfaces->deformable.may_be_porous) continue;
        if (join_neighbour(search, index) || find_open_place(search, index)) return true;
    }
    return false;
}

/* Names the solid that is in the way of the particle's last target: a rigid one, if one is. */
static drench_status fail_as_crushed(const relocation *search, int index, double time, fault *why) {
    const step_surfaces *surfaces = search->surfaces;
    const vec3 from = vec3_load(search->all->position, index), to = vec3_load(search->all->target, index);
    rigid_hit rigid;
    surface_hit hit = {0};
    if (rigid_first_crossed(&surfaces->rigid, from, to, &rigid))
        hit.body = &surfaces->rigid.sweeps.solids->rigid[rigid.index];
    else
        surfaces_crossed(surfaces, from, to, &hit);
    ASSERT(hit.body); /* or the barrier would have taken that path */
    return fault_set(why, DRENCH_FAILED, "the %s \"%s\" crushes liquid that has no way out, at %.3g s", hit.body->kind,
                     hit.body->name, time);
}

drench_status pinched_relocate(const step_surfaces *surfaces, const liquid_params *params, double time, particles *all,
                               int64_t *count, fault *why) {
    relocation search = {.surfaces = surfaces, .params = params, .all = all};
    for (int index = 0; index < all->count; index++) {
        if (!(all->flags[index] & PARTICLE_PINCHED)) continue;
        if (host_has_stopped()) return host_check(why);
        ++*count;
        if (!relocate(&search, index)) return fail_as_crushed(&search, index, time, why);
    }
    return DRENCH_OK;
}
