/* Chunks of triangles find their crossings side by side. Those are then merged into faces in order of triangle, so the
 * result does not depend on the threads. */
#include "coupling/boundary/blocked_faces.h"

/* A crossing, before its face has a number. */
typedef struct {
    vec3 weights;
    int32_t triangle, axis, cell[2];
    int32_t hidden;   /* one of the two cells, if a rigid surface hides the crossing from it; it is then 0 in `cell` */
    float from_below; /* cells, from the lower centre */
    float resistance;
} new_crossing;

struct crossing_chunk {
    LIST(new_crossing) crossings;
    bool out_of_memory;
};

typedef struct {
    const step_surfaces *surfaces;
    const liquid_grid *grid;
    crossing_chunk *chunks;
} crossing_search;

bool blocked_faces_init(blocked_faces *blocked, int triangle_count) {
    *blocked = (blocked_faces){.chunk_count = pool_chunks(triangle_count, DEFORMABLE_GRAIN)};
    blocked->chunks = memory_allocate((size_t)blocked->chunk_count + 1, sizeof *blocked->chunks);
    return blocked->chunks != NULL;
}

void blocked_faces_free(blocked_faces *blocked) {
    list_free(&blocked->faces);
    list_free(&blocked->crossings);
    list_free(&blocked->first_in_line);
    for (int i = 0; blocked->chunks && i < blocked->chunk_count; i++) list_free(&blocked->chunks[i].crossings);
    memory_free(blocked->chunks);
}

/* ---- Resistance ---- */

/* Whether a wall or a rigid surface closes the face above this cell as well. */
static bool is_backed(const step_surfaces *surfaces, quad_int below, int axis) {
    const solid_set *solids = surfaces->deformable.solids;
    const wall_surface *walls = &solids->walls->surface.walls;
    quad_int above = below;
    above[axis]++;
    if (below[axis] < 0 && wall_surface_closes(walls, 2 * axis)) return true;
    if (above[axis] >= solids->surroundings.box->cells[axis] && wall_surface_closes(walls, 2 * axis + 1)) return true;
    return rigid_blocks(&surfaces->rigid, cell_sample_point(below), cell_sample_point(above), NULL) ||
           rigid_contains(&surfaces->rigid, cell_sample_point(below));
}

/* Pa s/m: what a triangle adds to the resistance of the face above a cell. The flow is along the triangle's normal n,
 * and the face has only its own component of that, so r = 1 / (κ |n_axis|). Nothing goes through a face that something
 * else closes too, though the grid would take its far side for air. */
static float resistance_of(const step_surfaces *surfaces, int index, quad_int below, int axis) {
    const deformable_surfaces *set = &surfaces->deformable;
    const float conductance = set->triangles.at[index].conductance * fabsf(set->sweeps.at[index].start.normal[axis]);
    return conductance > 0 && !is_backed(surfaces, below, axis) ? 1 / conductance : INFINITY;
}

/* What a porous triangle adds to a face's K_f. The speed through it is q / |n_axis|, so that is K / n_axis². */
static float loss_coefficient_of(const deformable_surfaces *set, int index, int axis) {
    const float least_square = 1e-12F; /* a guard against overflow, for a triangle that lies along the axis */
    const float facing = set->sweeps.at[index].start.normal[axis];
    return deformable_loss_coefficient(set, index) / float_max(facing * facing, least_square);
}

/* ---- Crossings ---- */

/* The number of a cell that may be just outside the domain, or 0 if the grid lacks it. */
static int cell_or_none(const liquid_grid *grid, quad_int at, int axis) {
    if (at[axis] < 0 || at[axis] >= grid->box.cells[axis]) return 0;
    const int cell = line_map_cell(&grid->map, at[0], at[1], at[2]);
    return cell < LANES ? 0 : cell;
}

static bool is_hidden(const crossing_search *search, int cell, quad_int place, vec3 crossing) {
    const grid_line *line = grid_line_of(search->grid, cell);
    return line->cut && (line->buried >> grid_lane_of(cell) & 1 ||
                         rigid_blocks(&search->surfaces->rigid, cell_sample_point(place), crossing, NULL));
}

/* The row of centres along `axis` that starts at the cell `at` meets a triangle. False if memory ran out. */
static bool add_crossing(const crossing_search *search, int index, vec3 weights, int axis, quad_int at,
                         crossing_chunk *found) {
    const liquid_grid *grid = search->grid;
    const triangle *shape = &search->surfaces->deformable.sweeps.at[index].start;
    const float along = triangle_point(shape, weights)[axis] - cell_sample_point(at)[axis];
    if (along < -1 || along >= (float)grid->box.cells[axis]) return true;
    at[axis] = along < 0 ? -1 : (int)along;
    const quad_int below = at;
    at[axis]++;
    new_crossing met = {weights,
                        index,
                        axis,
                        {cell_or_none(grid, below, axis), cell_or_none(grid, at, axis)},
                        .from_below = along - (float)below[axis]};
    for (int above = 0; above < 2; above++) {
        if (!is_hidden(search, met.cell[above], above ? at : below, triangle_point(shape, weights))) continue;
        met.hidden = met.cell[above];
        met.cell[above] = 0;
    }
    if (!met.cell[0] && !met.cell[1]) return true;
    met.resistance = resistance_of(search->surfaces, index, below, axis);
    return list_push(&found->crossings, met);
}

/* Tries each row of centres along an axis that runs between these cubes: those of cells low to high - 1. */
INLINE bool try_rows(const crossing_search *search, int index, int axis, cube_range cubes, crossing_chunk *found) {
    const triangle *shape = &search->surfaces->deformable.sweeps.at[index].start;
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    for (int i = cubes.low[first]; i < cubes.high[first]; i++)
        for (int j = cubes.low[second]; j < cubes.high[second]; j++) {
            quad_int at = {0};
            at[first] = i, at[second] = j;
            vec3 weights;
            if (triangle_meets_axis_line(shape, axis, cell_sample_point(at), &weights) &&
                !add_crossing(search, index, weights, axis, at, found))
                return false;
        }
    return true;
}

/* The cubes that triangles `begin` to `end` - 1 touch as the step starts. */
INLINE cube_range cubes_of(const deformable_surfaces *set, int begin, int end) {
    const float off_centre = 0.002F; /* cells: more than cell_sample_point is */
    bounds around = bounds_none();
    for (const moving_triangle *sweep = set->sweeps.at + begin; sweep < set->sweeps.at + end; sweep++)
        UNROLLED for (int corner = 0; corner < 3; corner++) around = bounds_with(around, sweep->start.corner[corner]);
    return bins_range(&set->bins, bounds_grown(around, off_centre));
}

static bool try_triangle(const crossing_search *search, int index, crossing_chunk *found) {
    const bool flat = search->grid->box.dimensions == 2;
    cube_range cubes = cubes_of(&search->surfaces->deformable, index, index + 1);
    if (flat) cubes.low[2] = 0;
    return try_rows(search, index, 0, cubes, found) && try_rows(search, index, 1, cubes, found) &&
           (flat || try_rows(search, index, 2, cubes, found));
}

/* False only if the grid has no cell at a corner of these cubes. A large range is not worth searching. */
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
    enum { BATCH = 8 }; /* neighbours, which are culled together where there is no liquid */
    const crossing_search *search = context;
    crossing_chunk found = search->chunks[begin / DEFORMABLE_GRAIN]; /* a copy, as its neighbours are other threads' */
    found.crossings.count = 0;
    for (int first = begin; first < end; first += BATCH) {
        const int last = int_min(first + BATCH, end);
        if (!may_be_on_grid(search->grid, cubes_of(&search->surfaces->deformable, first, last))) continue;
        for (int index = first; index < last; index++) found.out_of_memory |= !try_triangle(search, index, &found);
    }
    search->chunks[begin / DEFORMABLE_GRAIN] = found;
}

/* ---- Faces ---- */

/* Finds the face between these cells, or makes it and blocks it on the grid. Returns -1 if memory ran out. */
static int face_between(blocked_faces *blocked, liquid_grid *grid, const int32_t cell[2], int axis) {
    int32_t *first = &blocked->first_in_line.at[(cell[0] ? cell[0] : cell[1]) / LANES];
    for (int index = *first; index >= 0; index = blocked->faces.at[index].next_in_line) {
        const blocked_face *face = &blocked->faces.at[index];
        if (face->cell[0] == cell[0] && face->cell[1] == cell[1] && face->axis == axis) return index;
    }
    const blocked_face face = {.cell = {cell[0], cell[1]}, .axis = axis, .next_in_line = *first, .distance = {1, 1}};
    if (!list_push(&blocked->faces, face)) return -1;
    for (int above = 0; above < 2; above++)
        if (cell[above]) grid_screen_face(grid, cell[above], 2 * axis + !above);
    *first = blocked->faces.count - 1;
    return *first;
}

static bool merge_crossing(blocked_faces *blocked, const deformable_surfaces *set, liquid_grid *grid,
                           const new_crossing *met) {
    ASSERT(!(met->from_below < 0 || met->from_below > 1) && met->resistance >= 0);
    const int index = face_between(blocked, grid, met->cell, met->axis);
    if (index < 0) return false;
    const int hidden_side = 2 * met->axis + !met->cell[0], seen = met->cell[!met->cell[0]];
    if (met->hidden) grid_line_of(grid, seen)->backed[hidden_side ^ 1] |= 1U << grid_lane_of(seen);
    if (met->hidden && !grid_is_screened(grid, met->hidden, hidden_side))
        grid_close_face(grid, met->hidden, hidden_side);
    const vec3 normal = set->sweeps.at[met->triangle].start.normal;
    blocked_face *face = &blocked->faces.at[index];
    face->layers++;
    face->resistance += met->resistance;
    if (met->resistance < INFINITY) face->loss_coefficient += loss_coefficient_of(set, met->triangle, met->axis);
    face->distance[0] = float_min(face->distance[0], met->from_below);
    face->distance[1] = float_min(face->distance[1], 1 - met->from_below);
    face->normal += normal[met->axis] > 0 ? normal : -normal;
    return list_push(&blocked->crossings, ((face_crossing){index, met->triangle, met->weights}));
}

bool blocked_faces_find(blocked_faces *blocked, const step_surfaces *surfaces, liquid_grid *grid, const compute *cpu) {
    const deformable_surfaces *set = &surfaces->deformable;
    ASSERT(blocked->chunk_count == pool_chunks(set->sweeps.count, DEFORMABLE_GRAIN));
    if (!list_renew(&blocked->first_in_line, grid_line_count(grid))) return false;
    for (int line = 0; line < blocked->first_in_line.count; line++) blocked->first_in_line.at[line] = -1;
    blocked->faces.count = blocked->crossings.count = 0;
    crossing_search search = {surfaces, grid, blocked->chunks};
    if (!pool_try_for(cpu->workers, set->sweeps.count, DEFORMABLE_GRAIN, try_triangles, &search)) return false;
    for (const crossing_chunk *chunk = blocked->chunks; chunk < blocked->chunks + blocked->chunk_count; chunk++) {
        if (chunk->out_of_memory) return false;
        for (int i = 0; i < chunk->crossings.count; i++)
            if (!merge_crossing(blocked, set, grid, &chunk->crossings.at[i])) return false;
    }
    for (blocked_face *face = blocked->faces.at; face < blocked->faces.at + blocked->faces.count; face++)
        face->normal = vec3_unit(face->normal);
    return true;
}
