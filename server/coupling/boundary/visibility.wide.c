/* Eight particles at a time are tried against the planes of their cube's triangles. Only a corner that is across some
 * plane from a particle then needs the exact test. */
#include "coupling/boundary/visibility.h"

#include "geometry/spatial/bin_culling.h"

/* Particles `begin` to `end` - 1 are in the cube. */
static void hide_in_cube(const visibility_pass *pass, quad_int cube, int begin, int end) {
    const particles *all = pass->all;
    cube_corners corners;
    visibility_group_corners(&pass->view, cube, &corners);
    if (corners.one_side) {
        memset(all->visible_corners + begin, (int)corners.usable, (size_t)(end - begin));
        return;
    }
    const triangle_bins *bins = &pass->view.surfaces->deformable.bins;
    for (int first = begin; first < end; first += LANES) {
        uint64_t doubts = bins_may_hide(bins, corners.triangles, wide3_load(all->position, first), corners.anchors);
        for (int i = first; i < int_min(first + LANES, end); i++, doubts >>= CORNERS)
            all->visible_corners[i] =
                visibility_find_group(&pass->view, &corners, cube, vec3_load(all->position, i), doubts & ALL_CORNERS);
    }
}

void KERNEL(visibility_hide_in_tiles)(void *context, int begin, int end) {
    const visibility_pass *pass = context;
    const particles *all = pass->all;
    for (const particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++) {
        const vec3 corner = __builtin_convertvector(tile->origin, vec3);
        const bounds centres = bounds_grown((bounds){corner, corner + vec3_all(TILE_EDGE - 1)}, 1);
        if (!surfaces_any_near(pass->view.surfaces, centres)) continue;
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = particles_run_end(all, first, tile->end);
            hide_in_cube(pass, particles_cube_in_tile(tile, all->cube[first]), first, last);
        }
    }
}
