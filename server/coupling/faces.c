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

/* The line along `axis` through the cell `at` meets a triangle. */
static bool add_crossing(const coupling *link, int index, vec3 weights, int axis, quad_int at, crossing_chunk *found) {
    const liquid_grid *grid = &link->water->grid;
    const triangle *shape = &link->sweeps.at[index].start;
    float along = triangle_point(shape, weights)[axis] - cell_sample_point(at)[axis];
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

/* The centres among the cubes are those of cells low to high - 1. */
INLINE bool try_lines(const coupling *link, int index, int axis, cube_range cubes, crossing_chunk *found) {
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    for (int i = cubes.low[first]; i < cubes.high[first]; i++)
        for (int j = cubes.low[second]; j < cubes.high[second]; j++) {
            quad_int at = {0};
            at[first] = i, at[second] = j;
            vec3 weights;
            if (triangle_pierced(&link->sweeps.at[index].start, axis, cell_sample_point(at), &weights) &&
                !add_crossing(link, index, weights, axis, at, found))
                return false;
        }
    return true;
}

/* The cubes that triangles `begin` to `end` - 1 touch as the step starts. */
INLINE cube_range cubes_of(const coupling *link, int begin, int end) {
    const float off_centre = 0.002F; /* cells: more than cell_sample_point is */
    bounds around = bounds_none();
    for (const moving_triangle *sweep = link->sweeps.at + begin; sweep < link->sweeps.at + end; sweep++)
        UNROLLED for (int corner = 0; corner < 3; corner++) around = bounds_with(around, sweep->start.corner[corner]);
    return bins_range(&link->bins, bounds_grown(around, off_centre));
}

static bool try_triangle(const coupling *link, int index, crossing_chunk *found) {
    const bool flat = link->water->grid.box.dimensions == 2;
    cube_range cubes = cubes_of(link, index, index + 1);
    if (flat) cubes.low[2] = 0;
    return try_lines(link, index, 0, cubes, found) && try_lines(link, index, 1, cubes, found) &&
           (flat || try_lines(link, index, 2, cubes, found));
}

/* False only if the grid has no cell at a corner of these cubes. Many are not worth the search. */
static bool may_be_on_grid(const liquid_grid *grid, cube_range cubes) {
    if (quad_bits(cubes.high - cubes.low > TILE_EDGE)) return true;
    const quad_int low = cube_corner_cell(cubes.low, 0, grid->box.cells);
    const quad_int high = cube_corner_cell(cubes.high, CORNERS - 1, grid->box.cells);
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0] / LANES; x <= high[0] / LANES; x++)
                if (*line_map_entry(&grid->map, x, y, z)) return true;
    return false;
}

static void try_triangles(void *context, int begin, int end) {
    enum { BATCH = 8 }; /* neighbours, which are passed over together where there is no liquid */
    const coupling *link = context;
    crossing_chunk found =
        link->chunks[begin / COUPLING_TRIANGLE_GRAIN]; /* a copy, as its neighbours are other threads' */
    found.crossings.count = 0;
    for (int first = begin; first < end; first += BATCH) {
        const int last = int_min(first + BATCH, end);
        if (!may_be_on_grid(&link->water->grid, cubes_of(link, first, last))) continue;
        for (int index = first; index < last; index++) found.out_of_memory |= !try_triangle(link, index, &found);
    }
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
    if (!pool_try_for(step->cpu->workers, link->sweeps.count, COUPLING_TRIANGLE_GRAIN, try_triangles, link))
        return false;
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
