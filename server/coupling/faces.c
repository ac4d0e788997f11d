/* Which faces of the grid cloth blocks: those whose two cell centres it lies between. The half segment from a centre to
 * a wall counts too, or a bag on the floor would have no bottom. */
#include "coupling/pores.h"

/* The number of a cell that may be just outside the domain, or 0 if the grid lacks it. */
static int cell_or_none(const liquid_grid *grid, quad_int at, int axis) {
    if (at[axis] < 0 || at[axis] >= grid->box.cells[axis]) return 0;
    int cell = line_map_cell(&grid->map, at[0], at[1], at[2]);
    return cell < LANES ? 0 : cell;
}

/* Finds the face between these cells, or makes it. Returns -1 if memory ran out. */
static int face_between(coupling *link, const int32_t cell[2], int axis) {
    int32_t *first = &link->first_face.at[(cell[0] ? cell[0] : cell[1]) / LANES];
    for (int index = *first; index >= 0; index = link->faces.at[index].next_in_line) {
        const cloth_face *face = &link->faces.at[index];
        if (face->cell[0] == cell[0] && face->cell[1] == cell[1] && face->axis == axis) return index;
    }
    cloth_face face = {.cell = {cell[0], cell[1]}, .axis = axis, .next_in_line = *first, .reach = {1, 1}};
    if (!list_push(&link->faces, face)) return -1;
    for (int above = 0; above < 2; above++)
        if (cell[above])
            grid_line_of(&link->water->grid, cell[above])->blocked[2 * axis + !above] |= 1U
                                                                                         << grid_lane_of(cell[above]);
    *first = link->faces.count - 1;
    return *first;
}

/* Tries the line along `axis` through the cell `at`. */
static bool try_line(const coupling *link, int index, int axis, quad_int at, crossing_chunk *found) {
    const liquid_grid *grid = &link->water->grid;
    const triangle *shape = &link->sweeps.at[index].start;
    vec3 weights;
    at[axis] = 0;
    if (!triangle_pierced(shape, axis, cell_anchor(at), &weights)) return true;
    float along = triangle_point(shape, weights)[axis] - cell_anchor(at)[axis];
    if (along < -1 || along >= (float)grid->box.cells[axis]) return true;
    at[axis] = along < 0 ? -1 : (int)along;
    float from_below = along - (float)at[axis];
    int32_t cell[2] = {cell_or_none(grid, at, axis)};
    const quad_int below = at;
    at[axis]++;
    cell[1] = cell_or_none(grid, at, axis);
    if (!cell[0] && !cell[1]) return true;
    const float resistance = link->porous ? pores_resistance(link, index, below, axis) : INFINITY;
    return list_push(&found->crossings,
                     ((line_crossing){weights, index, axis, {cell[0], cell[1]}, from_below, resistance}));
}

static bool try_triangle(const coupling *link, int index, crossing_chunk *found) {
    const domain *box = &link->water->grid.box;
    const vec3 *corner = link->sweeps.at[index].start.corner;
    bounds around = bounds_grown(bounds_with(bounds_of_path(corner[0], corner[1]), corner[2]), 0.002F);
    cube_range cubes = bins_range(&link->bins, around); /* the centres among them are those of cells low to high - 1 */
    if (box->dimensions == 2) cubes.low[2] = 0;
    for (int axis = 0; axis < box->dimensions; axis++) {
        int first = (axis + 1) % 3, second = (axis + 2) % 3;
        quad_int at = {0};
        for (at[first] = cubes.low[first]; at[first] < cubes.high[first]; at[first]++)
            for (at[second] = cubes.low[second]; at[second] < cubes.high[second]; at[second]++)
                if (!try_line(link, index, axis, at, found)) return false;
    }
    return true;
}

static void try_triangles(void *context, int begin, int end) {
    const coupling *link = context;
    crossing_chunk found =
        link->chunks[begin / COUPLING_TRIANGLE_GRAIN]; /* a copy, as its neighbours are other threads' */
    found.crossings.count = 0;
    for (int index = begin; index < end; index++) found.out_of_memory |= !try_triangle(link, index, &found);
    link->chunks[begin / COUPLING_TRIANGLE_GRAIN] = found;
}

static bool add_hit(coupling *link, const line_crossing *met) {
    const int found = face_between(link, met->cell, met->axis);
    if (found < 0) return false;
    const vec3 normal = link->sweeps.at[met->triangle].start.normal;
    cloth_face *face = &link->faces.at[found];
    face->hits++;
    face->resistance += met->resistance;
    face->reach[0] = float_min(face->reach[0], met->from_below);
    face->reach[1] = float_min(face->reach[1], 1 - met->from_below);
    face->velocity += coupling_velocity_at(link, met->triangle, met->weights);
    face->normal += normal[met->axis] > 0 ? normal : -normal;
    return list_push(&link->hits, ((face_hit){found, met->triangle, met->weights}));
}

bool coupling_block_faces(coupling *link, const liquid_step *step) {
    if (!list_renew(&link->first_face, grid_line_count(&link->water->grid))) return false;
    for (int line = 0; line < link->first_face.count; line++) link->first_face.at[line] = -1;
    link->faces.count = link->hits.count = 0;
    pool_for(step->cpu->workers, link->sweeps.count, COUPLING_TRIANGLE_GRAIN, try_triangles, link);
    for (const crossing_chunk *chunk = link->chunks; chunk < link->chunks + link->chunk_count; chunk++) {
        if (chunk->out_of_memory) return false;
        for (int i = 0; i < chunk->crossings.count; i++)
            if (!add_hit(link, &chunk->crossings.at[i])) return false;
    }
    for (int index = 0; index < link->faces.count; index++) {
        cloth_face *face = &link->faces.at[index];
        face->velocity /= (float)face->hits;
        face->normal = vec3_unit(face->normal);
    }
    return true;
}
