#include "coupling/sight.h"

#include "geometry/spatial/bin_culling.h"

/* Particles `begin` to `end` - 1 are in the cube. */
static void hide_in_cube(const coupling *link, quad_int cube, int begin, int end) {
    const particles *all = &link->water->particles;
    corner_groups corners;
    sight_group_corners(link, cube, &corners);
    if (corners.one_side) {
        memset(all->visible_corners + begin, (int)corners.live, (size_t)(end - begin));
        return;
    }
    for (int first = begin; first < end; first += LANES) {
        uint64_t doubts = bins_may_hide(&link->bins, corners.cloth, wide3_load(all->position, first), corners.anchors);
        for (int i = first; i < int_min(first + LANES, end); i++, doubts >>= CORNERS)
            all->visible_corners[i] =
                sight_visible_group(link, &corners, cube, vec3_load(all->position, i), doubts & ALL_CORNERS);
    }
}

void KERNEL(sight_hide_in_tiles)(void *context, int begin, int end) {
    const coupling *link = context;
    const particles *all = &link->water->particles;
    for (const particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++) {
        vec3 corner = __builtin_convertvector(tile->origin, vec3);
        if (!contact_any_near(link, bounds_grown((bounds){corner, corner + vec3_all(TILE_EDGE - 1)}, 1))) continue;
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = particles_run_end(all, first, tile->end);
            hide_in_cube(link, particles_cube_in_tile(tile, all->cube[first]), first, last);
        }
    }
}
