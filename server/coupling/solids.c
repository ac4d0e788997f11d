/* Obstacles on the liquid's grid: their cuts, their motion, and the load on them. */
#include "coupling/coupling.h"

enum { CUT_GRAIN = 16 };

static bool near_any(const obstacle_set *set, const line_place *place) {
    box_search near;
    box_search_begin(&near, &set->sweeps.tree, cut_line_reach(place));
    return box_search_next(&near) >= 0;
}

/* Lists the grid's lines that are in an obstacle's box, each with its kept geometry. */
static bool list_near_lines(coupling *link) {
    const liquid_grid *grid = &link->water->grid;
    link->cut_lines.count = 0;
    if (!list_push(&link->cut_lines, ((cut_reference){0}))) return false;
    for (int line = 1; line < grid_line_count(grid); line++) {
        const line_place *place = &grid->map.places.at[line];
        if (!near_any(link->obstacles, place)) continue;
        int kept = line_map_add(&link->cut_map, place->at[0], place->at[1], place->at[2]);
        if (kept == 0 || !list_reserve(&link->cut_geometry, kept + 1)) return false;
        for (; link->cut_geometry.count <= kept; link->cut_geometry.count++)
            link->cut_geometry.at[link->cut_geometry.count].step = 0;
        if (!list_push(&link->cut_lines, ((cut_reference){line, kept}))) return false;
    }
    return true;
}

static void renew_geometry(void *context, int begin, int end) {
    const coupling *link = context;
    for (int i = int_max(begin, 1); i < end; i++) {
        int kept = link->cut_lines.at[i].kept;
        cut_renew(link->obstacles, &link->cut_map.places.at[kept], &link->cut_geometry.at[kept]);
    }
}

static void block(grid_line *line, cut_line *cut, int lane, int side) {
    line->blocked[side] |= 1U << lane;
    line->prescribed[side] |= 1U << lane;
    cut->aperture[side][lane] = 0;
}

static void cut_cell_on_grid(const liquid_grid *grid, const cut_cell *cell, grid_line *line, int lane) {
    cut_line *cut = grid_cut(grid, line);
    line->buried |= (unsigned)(cell->kind >= CELL_BURIED) << lane;
    for (int side = 0; side < 2 * grid->box.dimensions && cell->kind != CELL_CLEAR; side++) {
        if (cell->kind == CELL_DEAD || cell->faces[side].blocked)
            block(line, cut, lane, side);
        else
            cut->aperture[side][lane] = cell->faces[side].aperture;
        if (cell->kind != CELL_DEAD) cut->inverse_distance[side][lane] = cell->faces[side].grip;
    }
}

static void cut_lines_on_grid(void *context, int begin, int end) {
    const coupling *link = context;
    const liquid_grid *grid = &link->water->grid;
    for (int cut = int_max(begin, 1); cut < end; cut++) {
        grid_line *line = &grid->lines.at[link->cut_lines.at[cut].line];
        line->cut = cut;
        grid->cuts.at[cut] = grid->cuts.at[0];
        for (int lane = 0; lane < LANES; lane++) cut_cell_on_grid(grid, &coupling_cuts_of(link, cut)[lane], line, lane);
    }
}

bool coupling_cut_cells(coupling *link, const liquid_step *step) {
    if (link->obstacles->sweeps.count == 0) return true;
    if (!list_near_lines(link)) return false;
    if (!pool_try_for(step->cpu->workers, link->cut_lines.count, CUT_GRAIN, renew_geometry, link)) return false;
    int count = 1;
    for (int i = 1; i < link->cut_lines.count; i++)
        if (link->cut_geometry.at[link->cut_lines.at[i].kept].any) link->cut_lines.at[count++] = link->cut_lines.at[i];
    liquid_grid *grid = &link->water->grid;
    if (!list_reserve(&grid->cuts, count)) return false;
    grid->cuts.count = link->cut_lines.count = count;
    pool_for(step->cpu->workers, count, CUT_GRAIN, cut_lines_on_grid, link);
    return true;
}

static bool is_touched(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->has_particles >> grid_lane_of(cell) & 1;
}

/* A buried cell that no particle has reached would be taken for air, even under water. It is closed off instead. */
static void close_unreached(const liquid_grid *grid, const cut_cell *cell, int number) {
    grid_line *line = grid_line_of(grid, number);
    bool unreached = cell->kind == CELL_BURIED && !is_touched(grid, number);
    for (int side = 0; side < 2 * grid->box.dimensions; side++)
        if (unreached || (cell->faces[side].to_buried && !is_touched(grid, grid_cell_beside(grid, number, side))))
            block(line, grid_cut(grid, line), grid_lane_of(number), side);
}

/* The closed part of a face moves with its obstacle. A face that is blocked is a step of a staircase, on which liquid
 * would stick, so the liquid against it keeps its motion along the true surface. That flows through the face only
 * in a cell that is `roomy`: forced on through small apertures, it would come back larger in every step. */
static void drive_face(const coupling *link, const cut_face *face, int number, int side, bool roomy) {
    const liquid_grid *grid = &link->water->grid;
    const grid_line *line = grid_line_of(grid, number);
    const int lane = grid_lane_of(number), axis = side / 2;
    cut_line *cut = grid_cut(grid, line);
    if (cut->aperture[side][lane] == 1) return;
    vec3 middle = cell_sample_point(grid_cell_place(grid, number));
    middle[axis] += side & 1 ? 0.5F : -0.5F;
    vec3 velocity = obstacle_velocity(link->obstacles, face->owner, middle);
    if (!(line->prescribed[side] >> lane & 1)) {
        cut->boundary_flux[side][lane] = (1 - face->aperture) * velocity[axis];
        return;
    }
    vec3 relative = grid_cell_relative_velocity(&link->water->grid, number, velocity);
    bool slides = link->water->params.separates_from_walls && is_touched(grid, number);
    float slip = slides ? face_motion_of(relative, face->normal, axis).slip : 0;
    cut->slip_velocity[side][lane] = velocity[axis] + slip;
    cut->boundary_flux[side][lane] = velocity[axis] + (roomy ? face->aperture * slip : 0);
}

static bool is_roomy(const cut_cell *cell) {
    bool roomy = cell->kind == CELL_CUT;
    for (int side = 0; side < SIDES; side++) roomy &= cell->faces[side].blocked || cell->faces[side].aperture > 0.9F;
    return roomy;
}

static void drive_lines(void *context, int begin, int end) {
    const coupling *link = context;
    const liquid_grid *grid = &link->water->grid;
    for (int cut = int_max(begin, 1); cut < end; cut++)
        for (int lane = 0; lane < LANES; lane++) {
            const cut_cell *cell = &coupling_cuts_of(link, cut)[lane];
            int number = link->cut_lines.at[cut].line * LANES + lane;
            if (cell->kind == CELL_CLEAR) continue;
            wide *fill = &grid_line_of(grid, number)->fraction;
            (*fill)[lane] = cell->kind == CELL_CUT ? (*fill)[lane] / cell->share : 0;
            if (cell->kind == CELL_DEAD) continue;
            close_unreached(grid, cell, number);
            bool roomy = is_roomy(cell);
            for (int side = 0; side < 2 * grid->box.dimensions; side++)
                drive_face(link, &cell->faces[side], number, side, roomy);
            vec3 drift = obstacle_velocity(link->obstacles, cell->owner, cell->anchor);
            for (int axis = 0; axis < 3; axis++) grid->cuts.at[cut].boundary_velocity[axis][lane] = drift[axis];
        }
}

/* The mean fill of the cells that a buried one opens on to, of those that have one; -1 if none has. Cells at its own
 * level count most, so that the surface runs level into a sloping wall. */
static float fill_from_neighbours(const liquid *water, int number) {
    const liquid_grid *grid = &water->grid;
    const grid_line *line = grid_line_of(grid, number);
    const vec3 down = vec3_unit(water->params.gravity);
    float sum = 0, weights = 0;
    for (int side = 0, lane = grid_lane_of(number); side < SIDES; side++) {
        int other = grid_cell_beside(grid, number, side);
        const grid_line *beyond = grid_line_of(grid, other);
        if (!(grid_joined(line, side) >> lane & 1) || (beyond->buried & ~beyond->known) >> grid_lane_of(other) & 1)
            continue;
        float weight = grid_cut(grid, line)->aperture[side][lane] * (1.02F - down[side / 2] * down[side / 2]);
        sum += weight * beyond->fraction[grid_lane_of(other)];
        weights += weight;
    }
    return weights > 0 ? sum / weights : -1;
}

/* Too little of a buried cell is open for its particles to say how full it is. The lines' `known` and `reached`, which
 * are not yet in use, mark those that have been given a fill. */
static void fill_buried_cells(const coupling *link) {
    const liquid_grid *grid = &link->water->grid;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (int cut = 1; cut < link->cut_lines.count; cut++) {
            grid_line *line = &grid->lines.at[link->cut_lines.at[cut].line];
            for (unsigned cells = line->buried & line->has_particles & ~line->known; cells; cells &= cells - 1) {
                int lane = __builtin_ctz(cells);
                float fill = fill_from_neighbours(link->water, link->cut_lines.at[cut].line * LANES + lane);
                line->fraction[lane] = float_max(fill, 0);
                line->reached |= (unsigned)(fill >= 0) << lane;
                spreading |= fill >= 0;
            }
        }
        for (int cut = 1; cut < link->cut_lines.count; cut++)
            grid->lines.at[link->cut_lines.at[cut].line].known = grid->lines.at[link->cut_lines.at[cut].line].reached;
    }
}

void coupling_drive_solids(coupling *link, const liquid_step *step) {
    pool_for(step->cpu->workers, link->cut_lines.count, CUT_GRAIN, drive_lines, link);
    fill_buried_cells(link);
}

/* The pressure at the surface, on the closed part of each face; and what the particles lose on those that are blocked.
 */
static void load_from_cell(const coupling *link, const liquid_step *step, const cut_cell *cell, int number) {
    const liquid *water = link->water;
    const grid_line *line = grid_line_of(&water->grid, number);
    const cut_line *cut = grid_cut(&water->grid, line);
    const int lane = grid_lane_of(number);
    const double size = water->grid.box.cell;
    for (int side = 0; side < 2 * water->grid.box.dimensions; side++) {
        const cut_face *face = &cell->faces[side];
        double *impulse = &link->obstacles->solids->rigid[face->owner].impulse[side / 2];
        if (line->separating[side] >> lane & 1) continue;
        double pressure =
            line->pressure[lane] + water->params.def->density * size * vec3_dot(water->params.gravity, face->offset);
        *impulse += (side & 1 ? 1 : -1) * pressure * (1 - cut->aperture[side][lane]) * size * size * step->dt;
        if (line->prescribed[side] >> lane & 1)
            *impulse += grid_momentum_lost(&water->grid, number, side, cut->slip_velocity[side][lane]);
    }
}

void coupling_load_solids(coupling *link, const liquid_step *step) {
    const liquid_grid *grid = &link->water->grid;
    for (int cut = 1; cut < link->cut_lines.count; cut++)
        for (int lane = 0; lane < LANES; lane++) {
            const cut_cell *cell = &coupling_cuts_of(link, cut)[lane];
            int number = link->cut_lines.at[cut].line * LANES + lane;
            if (cell->kind == CELL_CLEAR || cell->kind == CELL_DEAD) continue;
            if (grid_is_liquid(grid, number)) load_from_cell(link, step, cell, number);
            for (int axis = 0; axis < 3; axis++)
                link->obstacles->solids->rigid[cell->owner].impulse[axis] +=
                    liquid_cell_mass(&link->water->params) * grid->cuts.at[cut].traction[axis][lane];
        }
}
