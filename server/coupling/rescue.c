/* Surfaces that close on a particle leave it no clear path. It is not deleted, but squeezed out on its own side. */
#include "coupling/contact.h"
#include "coupling/pores.h"

enum { HOST_REACH = 8 }; /* cells */

typedef enum { BY_SIGHT, THROUGH_PORES, BY_PARITY } side_test;

static bool crosses_each_cloth_evenly(const coupling *link, vec3 from, vec3 to) {
    for (int i = 0, begin = 0, end; i < link->cloth_count; i++, begin = end) {
        end = begin + cloth_triangle_count(&link->cloths[i]);
        if (bins_layers_between(&link->bins, from, to, begin, end) % 2) return false;
    }
    return true;
}

/* Whether two points start the step on the same side of everything. That is plain if they are in sight of each other.
 * From inside a fold nothing may be, and then a place behind porous cloth will do, or behind an even number of layers
 * of each waterproof cloth. */
static bool same_side(const coupling *link, vec3 from, vec3 to, side_test test) {
    if (test == BY_SIGHT) return !contact_blocks_sight(link, from, to);
    if (link->porous && pores_between(link, from, to, -1) & (test == THROUGH_PORES ? PORES_CLOSED : PORES_OPEN))
        return false;
    return (test == THROUGH_PORES || crosses_each_cloth_evenly(link, from, to)) &&
           !obstacles_block_sight(link->obstacles, from, to, NULL);
}

/* Sends it where the nearest particle on its side is going. */
static bool join_host(const coupling *link, int index, side_test test) {
    const particles *all = &link->water->particles;
    vec3 from = vec3_load(all->position, index);
    float least = HOST_REACH;
    int host = -1;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        vec3 corner = __builtin_convertvector(tile->origin, vec3) - vec3_all(0.5F);
        if (vec3_length(quad_clamp(from, corner, corner + vec3_all(TILE_EDGE)) - from) >= least) continue;
        for (int other = tile->begin; other < tile->end; other++) {
            vec3 there = vec3_load(all->position, other);
            float distance = vec3_length(there - from);
            if (distance >= least || all->flags[other] & PARTICLE_PINCHED || !same_side(link, from, there, test))
                continue;
            least = distance;
            host = other;
        }
    }
    if (host < 0) return false;
    vec3_store(all->target, index, vec3_load(all->target, host));
    vec3_store(all->velocity, index, vec3_load(all->velocity, host));
    return true;
}

/* Looks further and further for a place that is on its side when the step starts, and stays in the open. */
static bool slip_out(const coupling *link, int index, side_test test) {
    enum { DIRECTIONS = 27 };
    const liquid *water = link->water;
    const int *cells = water->grid.box.cells;
    vec3 from = vec3_load(water->particles.position, index);
    for (int quarters = 1; quarters < 4 * (cells[0] + cells[1] + cells[2]); quarters += (quarters + 3) / 4)
        for (int way = 0; way < DIRECTIONS; way++) {
            quad_int direction = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1, 0};
            vec3 place = from + vec3_unit(__builtin_convertvector(direction, vec3)) * ((float)quarters / 4);
            place = quad_clamp(place, water->params.within_walls.low, water->params.within_walls.high);
            contact touch;
            if (!same_side(link, from, place, test) || contact_crossed(link, place, place, &touch) ||
                contact_in_skin(link, place, &touch))
                continue;
            vec3_store(water->particles.target, index, place);
            return true;
        }
    return false;
}

static bool rescue(const coupling *link, int index, side_test test) {
    return join_host(link, index, test) || slip_out(link, index, test);
}

/* Fails, naming what is in the way of the particle's last target. */
static drench_status crush(const coupling *link, int index, double time, fault *why) {
    const particles *all = &link->water->particles;
    vec3 from = vec3_load(all->position, index), to = vec3_load(all->target, index);
    obstacle_touch rigid;
    triangle_hit fabric = {0};
    bool by_obstacle = obstacles_crossed(link->obstacles, from, to, &rigid);
    if (!by_obstacle) bins_first_crossed(&link->bins, from, to, &fabric);
    return fault_set(why, DRENCH_FAILED, "the %s \"%s\" crushes liquid that has no way out, at %.3g s",
                     by_obstacle ? "obstacle" : "cloth",
                     by_obstacle ? link->obstacles->solids->rigid[rigid.index].name
                                 : link->cloths[link->triangles.at[fabric.triangle].cloth].def->name,
                     time);
}

drench_status contact_rescue(coupling *link, const liquid_step *step, fault *why) {
    const particles *all = &link->water->particles;
    for (int index = 0; index < all->count; index++) {
        if (!(all->flags[index] & PARTICLE_PINCHED)) continue;
        if (host_has_stopped()) return host_check(why);
        link->pinched++;
        if (rescue(link, index, BY_SIGHT) || (link->porous && rescue(link, index, THROUGH_PORES))) continue;
        if (!rescue(link, index, BY_PARITY)) return crush(link, index, step->time, why);
    }
    return DRENCH_OK;
}
