/* Surfaces that close on a particle leave it no clear path. It is not deleted, but squeezed out on its own side. */
#include "coupling/contact.h"

enum { HOST_REACH = 8 }; /* cells */

/* Whether `other` is fit to take in a particle that started at `from`. One that was in plain sight must be on the same
 * side of everything. Failing that, one in bulk liquid on the same side of the nearest cloth. */
static bool can_host(const coupling *link, vec3 from, int other, bool by_sight) {
    const particles *all = &link->water->particles;
    vec3 there = vec3_load(all->position, other);
    if (by_sight) return !contact_blocks_sight(link, from, there);
    float side = bins_distance_at_start(&link->bins, from, 1),
          other_side = bins_distance_at_start(&link->bins, there, 1);
    return !(all->flags[other] & PARTICLE_LOOSE) && fabsf(other_side) < 1 && (side > 0) == (other_side > 0) &&
           !obstacles_block_sight(link->obstacles, from, there, NULL);
}

/* Sends it where the nearest such particle is going. */
static bool join_host(const coupling *link, int index, bool by_sight) {
    const particles *all = &link->water->particles;
    vec3 from = vec3_load(all->position, index);
    float least = HOST_REACH;
    int host = -1;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        vec3 corner = __builtin_convertvector(tile->origin, vec3) - vec3_all(0.5F);
        if (vec3_length(quad_clamp(from, corner, corner + vec3_all(TILE_EDGE)) - from) >= least) continue;
        for (int other = tile->begin; other < tile->end; other++) {
            float distance = vec3_length(vec3_load(all->position, other) - from);
            if (distance >= least || all->flags[other] & PARTICLE_PINCHED || !can_host(link, from, other, by_sight))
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

/* Looks further and further along the gap for a place that is in sight when the step starts, and stays in the open. */
static bool slip_out(const coupling *link, int index) {
    enum { DIRECTIONS = 27 };
    const liquid *water = link->water;
    const int *cells = water->grid.box.cells;
    vec3 from = vec3_load(water->particles.position, index);
    for (int quarters = 1; quarters < 4 * (cells[0] + cells[1] + cells[2]); quarters += (quarters + 3) / 4)
        for (int way = 0; way < DIRECTIONS; way++) {
            quad_int direction = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1, 0};
            vec3 place = from + vec3_unit(__builtin_convertvector(direction, vec3)) * ((float)quarters / 4);
            place = quad_clamp(place, water->inside.low, water->inside.high);
            contact touch;
            if (contact_blocks_sight(link, from, place) || contact_crossed(link, place, place, &touch) ||
                contact_in_skin(link, place, &touch))
                continue;
            vec3_store(water->particles.target, index, place);
            return true;
        }
    return false;
}

drench_status contact_rescue(coupling *link, const liquid_step *step, fault *why) {
    const particles *all = &link->water->particles;
    for (int index = 0; index < all->count; index++) {
        if (!(all->flags[index] & PARTICLE_PINCHED)) continue;
        link->pinched++;
        if (join_host(link, index, true) || slip_out(link, index) || join_host(link, index, false)) continue;
        obstacle_touch touch;
        if (obstacles_crossed(link->obstacles, vec3_load(all->position, index), vec3_load(all->target, index), &touch))
            return fault_set(why, DRENCH_FAILED, "the obstacle \"%s\" crushes liquid that has no way out, at %.3g s",
                             link->obstacles->at[touch.index].def->name, step->time);
    }
    return DRENCH_OK;
}
