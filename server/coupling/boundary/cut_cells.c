#include "coupling/boundary/cut_cells.h"

#include "coupling/surfaces/surfaces.h"
#include "liquid/pressure/forecast.h"
#include "liquid/transfer/to_grid.h"

enum { CUT_GRAIN = 16 }; /* lines in a chunk of work */

/* In a hidden cell's volume fraction, a neighbour straight above or below counts for this, beside 1 more for one at its
 * own level. Tuned by eye. */
#define VERTICAL_NEIGHBOUR_WEIGHT 0.02

/* The share of its slip that a viscous liquid keeps on a face that a thin wall blocks. Tuned by eye: with none, the
 * steps of a thin slanted wall stop a shallow layer, and with all they lose their part of the wall's drag. */
static const float CLINGING_SLIP = 0.95F;

/* Cells: on a floor, a thinner layer is a film. The grid would trap it in the steps of the blocked faces. */
static const float LEAST_LAYER = 0.5F;

/* The cosine from up to a surface's normal at which it starts to count as a floor. Tuned by eye: less stirs the
 * waterline of a slope, and more misreads a layer on one. */
static const float FLOOR_COSINE = 0.95F;

/* A cell that sees up to this share of its weights may lack so much of its neighbours' volume fraction by chance, but
 * under the last value it is truly empty. Tuned by eye: they trade holes under water against gaps that close too soon.
 */
static const float NOISY_SHARE = 0.7F, MOST_CHANCE_SHORTFALL = 0.3F, EMPTY_FRACTION = 0.15F;

typedef struct {
    cut_cells *cuts;
    const rigid_surfaces *rigid;
    const liquid_params *params;
    const liquid_step *step;
    liquid_grid *grid;
    const wide *seen; /* by line: φ as the transfer left it */
} cut_pass;

bool cut_cells_init(cut_cells *cuts, const domain *box) {
    *cuts = (cut_cells){0};
    return line_map_init(&cuts->cache_map, box->cells);
}

void cut_cells_free(cut_cells *cuts) {
    line_map_free(&cuts->cache_map);
    list_free(&cuts->cache);
    list_free(&cuts->lines);
}

void cut_cells_forget(cut_cells *cuts) {
    for (int i = 0; i < cuts->cache.count; i++) cuts->cache.at[i].step = 0;
}

/* ---- Apertures ---- */

static bool is_near_any(const rigid_surfaces *rigid, const line_place *place) {
    box_search near;
    box_search_begin(&near, &rigid->sweeps.tree, cut_geometry_bounds(place));
    return box_search_next(&near) >= 0;
}

/* Finds or makes a line's place in the cache. 0 if memory ran out. */
static int cached_line(cut_cells *cuts, const line_place *place) {
    const int cached = line_map_add(&cuts->cache_map, place->at[0], place->at[1], place->at[2]);
    if (cached == 0 || !list_reserve(&cuts->cache, cached + 1)) return 0;
    for (; cuts->cache.count <= cached; cuts->cache.count++) cuts->cache.at[cuts->cache.count].step = 0;
    return cached;
}

const cut_cell *cut_cells_at(cut_cells *cuts, const rigid_surfaces *rigid, const line_place *place) {
    static const cut_cell CLEAR[LANES] = {{.kind = CELL_CLEAR}};
    if (!is_near_any(rigid, place)) return CLEAR;
    const int cached = cached_line(cuts, place);
    if (cached == 0) return NULL;
    cut_geometry_renew(rigid, place, &cuts->cache.at[cached]);
    return cuts->cache.at[cached].cells;
}

/* Lists the grid's lines that are in some solid's box. */
static bool list_near_lines(const cut_pass *pass) {
    cut_cells *cuts = pass->cuts;
    cuts->lines.count = 0;
    if (!list_push(&cuts->lines, ((cut_reference){0}))) return false;
    for (int line = 1; line < grid_line_count(pass->grid); line++) {
        const line_place *place = &pass->grid->map.places.at[line];
        if (!is_near_any(pass->rigid, place)) continue;
        const int cached = cached_line(cuts, place);
        if (cached == 0 || !list_push(&cuts->lines, ((cut_reference){.line = line, .cached = cached}))) return false;
    }
    return true;
}

static void renew_geometry(void *context, int begin, int end) {
    const cut_pass *pass = context;
    const cut_cells *cuts = pass->cuts;
    for (int i = int_max(begin, 1); i < end; i++) {
        const int cached = cuts->lines.at[i].cached;
        cut_geometry_renew(pass->rigid, &cuts->cache_map.places.at[cached], &cuts->cache.at[cached]);
    }
}

static void place_cell(const liquid_grid *grid, const cut_cell *cell, int number) {
    grid_line *line = grid_line_of(grid, number);
    const int lane = grid_lane_of(number);
    cut_line *cut = grid_cut(grid, line);
    line->buried |= (unsigned)(cell->kind >= CELL_BURIED) << lane;
    for (int side = 0; side < 2 * grid->box.dimensions && cell->kind != CELL_CLEAR; side++) {
        if (cell->kind == CELL_COVERED || cell->faces[side].blocked)
            grid_close_face(grid, number, side);
        else
            cut->aperture[side][lane] = cell->faces[side].aperture;
        if (cell->kind != CELL_COVERED) cut->inverse_distance[side][lane] = cell->faces[side].inverse_distance;
    }
}

static void place_lines(void *context, int begin, int end) {
    const cut_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int cut = int_max(begin, 1); cut < end; cut++) {
        grid_line *line = &grid->lines.at[pass->cuts->lines.at[cut].line];
        line->cut = cut;
        grid->cuts.at[cut] = grid->cuts.at[0]; /* which is wholly open */
        for (int lane = 0; lane < LANES; lane++)
            place_cell(grid, &cut_cells_of(pass->cuts, cut)[lane], pass->cuts->lines.at[cut].line * LANES + lane);
    }
}

bool cut_cells_place(cut_cells *cuts, const rigid_surfaces *rigid, liquid_grid *grid, const compute *cpu) {
    if (rigid->sweeps.count == 0) return true;
    cut_pass pass = {.cuts = cuts, .rigid = rigid, .grid = grid};
    if (!list_near_lines(&pass) || !pool_try_for(cpu->workers, cuts->lines.count, CUT_GRAIN, renew_geometry, &pass))
        return false;
    /* Keep only the lines that a surface really cuts. */
    int count = 1;
    for (int i = 1; i < cuts->lines.count; i++)
        if (cuts->cache.at[cuts->lines.at[i].cached].any) cuts->lines.at[count++] = cuts->lines.at[i];
    if (!list_reserve(&grid->cuts, count)) return false;
    grid->cuts.count = cuts->lines.count = count;
    pool_for(cpu->workers, count, CUT_GRAIN, place_lines, &pass);
    return true;
}

/* ---- Velocities ---- */

static bool has_particles(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->has_particles >> grid_lane_of(cell) & 1;
}

/* A buried cell that no particle has reached would be taken for air, even under water. It is closed off instead, from
 * both sides of each face. */
static void close_empty_buried(const liquid_grid *grid, const cut_cell *cell, int number) {
    const bool is_empty = cell->kind == CELL_BURIED && !has_particles(grid, number);
    for (int side = 0; side < 2 * grid->box.dimensions; side++)
        if (is_empty || (cell->faces[side].to_buried && !grid_is_screened(grid, number, side) &&
                         !has_particles(grid, grid_cell_beside(grid, number, side))))
            grid_close_face(grid, number, side);
}

/* m/s: of the face's solid, at the middle of the face. */
static vec3 velocity_at_face(const cut_pass *pass, const cut_face *face, int number, int side) {
    vec3 middle = cell_sample_point(grid_cell_place(pass->grid, number));
    middle[side / 2] += side & 1 ? 0.5F : -0.5F;
    return rigid_point_velocity(pass->rigid, face->owner, middle);
}

/* The closed part of a face moves with its solid. */
static void prescribe_face(const cut_pass *pass, const cut_face *face, int number, int side) {
    const liquid_grid *grid = pass->grid;
    const int lane = grid_lane_of(number), axis = side / 2;
    cut_line *cut = grid_cut(grid, grid_line_of(grid, number));
    if (cut->aperture[side][lane] == 1) return;
    const float velocity = velocity_at_face(pass, face, number, side)[axis];
    cut->slip_velocity[side][lane] = velocity;
    cut->boundary_flux[side][lane] = (1 - cut->aperture[side][lane]) * velocity;
}

/* m/s: a face's part of the liquid's velocity along the surface, at the end of the step. In a crease, liquid that slid
 * along one surface would run into the other, and the cell would swallow it for ever. */
static float slip_of(const cut_cell *cell, int side, vec3 relative, vec3 gain) {
    if (cell->in_crease) return cell->crease[side / 2] * vec3_dot(cell->crease, relative + gain);
    return split_velocity_of(relative + gain, cell->faces[side].normal, side / 2).slip;
}

/* Whether a face is blocked though some of it is in the open, as it is beside a thin wall. */
static bool has_lost_opening(const cut_cell *cell, int dimensions) {
    for (int side = 0; side < 2 * dimensions; side++)
        if (cell->faces[side].blocked && cell->faces[side].aperture > 0) return true;
    return false;
}

/* Blocked faces make a staircase of a slanted wall, on which liquid would stick. So the liquid against one keeps its
 * velocity along the true surface: its slip.
 *
 * With true apertures, liquid that slides along a wall flows out of each cell as fast as it flows in. But a blocked
 * face may be partly open in truth, beside a thin wall or a sliver of a cell. So of the two faces on an axis, the slip
 * goes through the narrower as if it were as wide as the other. That restores the balance, and never asks more of the
 * open faces than they carry already. In a crease between solids the narrower face may be a true dead end, and gets
 * none. */
static void slide_cell(const cut_pass *pass, const cut_cell *cell, int number) {
    const liquid_grid *grid = pass->grid;
    const grid_line *line = grid_line_of(grid, number);
    cut_line *cut = grid_cut(grid, line);
    const int lane = grid_lane_of(number);
    wide faces[SIDES];
    vec3 mean = vec3_all(0);
    for (int axis = 0; axis < grid->box.dimensions; axis++) {
        to_grid_velocities(grid, number / LANES, axis, faces + 2 * axis);
        mean[axis] = (faces[2 * axis][lane] + faces[2 * axis + 1][lane]) / 2;
    }
    /* In a viscous liquid the wall's drag cancels what gravity and the pressure would add. */
    const float viscous = pass->params->clinging;
    const bool may_be_dead_end = cell->in_crease && !has_lost_opening(cell, grid->box.dimensions);
    const vec3 gain = (1 - viscous) * forecast_gain(pass->params, pass->step, grid, number);
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        const float missing = cut->aperture[side ^ 1][lane] - cut->aperture[side][lane];
        const bool is_blocked = line->prescribed[side] >> lane & 1;
        if (!is_blocked && missing <= 0) continue;
        const cut_face *face = &cell->faces[side];
        vec3 relative = mean - velocity_at_face(pass, face, number, side);
        if (missing > 0 && !may_be_dead_end) {
            const float through = missing * slip_of(cell, side, relative, gain);
            cut->boundary_flux[side][lane] += through;
            cut->slip_outflow[lane] += side & 1 ? through : -through;
        }
        if (!is_blocked) continue;

        /* The face keeps its own particles' velocity. The cell's mean is that of half a cell away, and would carry
         * momentum along the wall in every step, however short. */
        relative[side / 2] = faces[side][lane] - cut->slip_velocity[side][lane];
        const float kept = 1 - viscous * (1 - CLINGING_SLIP * face->aperture);
        cut->slip_velocity[side][lane] += kept * slip_of(cell, side, relative, gain);
    }
}

static void slide_lines(void *context, int begin, int end) {
    const cut_pass *pass = context;
    for (int cut = int_max(begin, 1); cut < end; cut++) {
        const int index = pass->cuts->lines.at[cut].line;
        const grid_line *line = &pass->grid->lines.at[index];
        unsigned blocked = 0;
        for (int side = 0; side < SIDES; side++) blocked |= line->prescribed[side];
        for (unsigned cells = blocked & line->has_particles; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells);
            const cut_cell *cell = &cut_cells_of(pass->cuts, cut)[lane];
            if (cell->kind != CELL_COVERED) slide_cell(pass, cell, index * LANES + lane);
        }
    }
}

/* A surface behind a deformable one hides no more weight than that does, and fraction.h has made up for that. */
static float share_seen(const liquid_grid *grid, const cut_cell *cell, int number) {
    float before_screened = 1;
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        const cut_face *face = &cell->faces[side];
        if ((face->blocked || face->to_buried) && grid_is_screened(grid, number, side))
            before_screened =
                float_min(before_screened, share_before_plane(fabsf(vec3_dot(face->offset, face->normal))));
    }
    return float_min(cell->visible_share / before_screened, 1);
}

static void prescribe_lines(void *context, int begin, int end) {
    const cut_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int cut = int_max(begin, 1); cut < end; cut++)
        for (int lane = 0; lane < LANES; lane++) {
            const cut_cell *cell = &cut_cells_of(pass->cuts, cut)[lane];
            const int number = pass->cuts->lines.at[cut].line * LANES + lane;
            if (cell->kind == CELL_CLEAR) continue;
            wide *fraction = &grid_line_of(grid, number)->fraction;
            (*fraction)[lane] = cell->kind != CELL_COVERED ? (*fraction)[lane] / share_seen(grid, cell, number) : 0;
            if (cell->kind == CELL_COVERED) continue;
            cut_reference *listed = &pass->cuts->lines.at[cut];
            listed->lacked = listed->lacks |= (unsigned)(cut_cell_trust(cell) < 1) << lane;
            close_empty_buried(grid, cell, number);
            for (int side = 0; side < 2 * grid->box.dimensions; side++)
                prescribe_face(pass, &cell->faces[side], number, side);
            const vec3 velocity = rigid_point_velocity(pass->rigid, cell->owner, cell->anchor);
            for (int axis = 0; axis < 3; axis++) grid->cuts.at[cut].boundary_velocity[axis][lane] = velocity[axis];
        }
}

/* ---- The volume fraction of cells that are mostly hidden ---- */

/* The mean of the cells that one opens on to, of those that have a fraction; -1 if none has. Cells at its own
 * level count most, so that the free surface runs level into a sloping wall. */
static float fraction_from_neighbours(const cut_pass *pass, int number) {
    const liquid_grid *grid = pass->grid;
    const grid_line *line = grid_line_of(grid, number);
    const vec3 down = vec3_unit(pass->params->gravity);
    float sum = 0, weights = 0;
    for (int side = 0, lane = grid_lane_of(number); side < SIDES; side++) {
        const int other = grid_cell_beside(grid, number, side);
        const grid_line *beyond = grid_line_of(grid, other);
        const unsigned unknown = pass->cuts->lines.at[beyond->cut].lacked;
        if (!(grid_joined(line, side) >> lane & 1) || unknown >> grid_lane_of(other) & 1) continue;
        const float levelness = (float)(1 + VERTICAL_NEIGHBOUR_WEIGHT) - down[side / 2] * down[side / 2];
        const float weight = grid_cut(grid, line)->aperture[side][lane] * levelness;
        sum += weight * beyond->fraction[grid_lane_of(other)];
        weights += weight;
    }
    return weights > 0 ? sum / weights : -1;
}

/* Too little of a buried cell, or of one in a crevice, may be open for its own particles to say how full it is. So the
 * fraction is extrapolated into such cells, a layer in each round. */
static void extrapolate_fraction(const cut_pass *pass) {
    const cut_cells *cuts = pass->cuts;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (int cut = 1; cut < cuts->lines.count; cut++) {
            cut_reference *listed = &cuts->lines.at[cut];
            grid_line *line = &pass->grid->lines.at[listed->line];
            for (unsigned cells = listed->lacked & line->has_particles; cells; cells &= cells - 1) {
                const int lane = __builtin_ctz(cells);
                const float round_it = fraction_from_neighbours(pass, listed->line * LANES + lane);
                if (round_it < 0) continue;
                line->fraction[lane] =
                    round_it + cut_cell_trust(&cut_cells_of(cuts, cut)[lane]) * (line->fraction[lane] - round_it);
                listed->lacks &= ~(1U << lane);
                spreading = true;
            }
        }
        for (int cut = 1; cut < cuts->lines.count; cut++) cuts->lines.at[cut].lacked = cuts->lines.at[cut].lacks;
    }
    /* A buried cell that no neighbour has reached is dry. */
    for (int cut = 1; cut < cuts->lines.count; cut++) {
        grid_line *line = &pass->grid->lines.at[cuts->lines.at[cut].line];
        line->fraction = wide_keep(~wide_mask(cuts->lines.at[cut].lacks & line->buried), line->fraction);
    }
}

/* A cell that sees only a particle or two may read under half by chance. At the bottom of a pool it would then be a
 * vacuum. So one that is not empty is at most so much emptier than the cells round it. */
static void fill_chance_holes(const cut_pass *pass) {
    for (int cut = 1; cut < pass->cuts->lines.count; cut++) {
        const int index = pass->cuts->lines.at[cut].line;
        wide *fraction = &pass->grid->lines.at[index].fraction;
        const unsigned doubtful = wide_bits(wide_less(wide_splat(EMPTY_FRACTION), *fraction) &
                                            ~wide_less(wide_splat(GRID_LIQUID_FRACTION), *fraction));
        for (unsigned cells = doubtful; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells);
            if (cut_cells_of(pass->cuts, cut)[lane].visible_share > NOISY_SHARE) continue;
            (*fraction)[lane] = float_max((*fraction)[lane],
                                          fraction_from_neighbours(pass, index * LANES + lane) - MOST_CHANCE_SHORTFALL);
        }
    }
}

/* Scaling φ up by the share that a cell sees is right where the free surface cuts the hidden part as it does the rest.
 * Under a layer on a floor that part is all full, and the layer would read too shallow. So a cell on a floor, with air
 * over it, takes its φ from the depth that the particles of the two cells make. */
static void measure_layer(const cut_pass *pass, const cut_cell *cell, int number, int down) {
    const liquid_grid *grid = pass->grid;
    const cut_face *floor = &cell->faces[down];
    grid_line *line = grid_line_of(grid, number);
    const int lane = grid_lane_of(number), over = grid_cell_beside(grid, number, down ^ 1);
    const float upwards = -vec3_dot(floor->normal, vec3_unit(pass->params->gravity));
    if (upwards <= FLOOR_COSINE || !(grid_joined(line, down ^ 1) >> lane & 1) || grid_is_over_half_full(grid, over))
        return;
    const float height = -vec3_dot(floor->offset, floor->normal); /* of the centre over the floor */
    const float rise = float_max(fabsf(floor->normal[down / 2]), FLOOR_COSINE), under = float_max(height / rise, 0);
    const float beside_others =
        float_min(cell->visible_share / float_max(share_before_plane(height), cell->visible_share), 1);
    const float seen =
        (pass->seen[number / LANES][lane] + pass->seen[over / LANES][grid_lane_of(over)]) / beside_others;
    /* The weight that a layer has on the centre under the floor is on no cell. */
    const float depth = rise * (seen + under * under / 2);
    const bool is_layer = depth >= LEAST_LAYER && depth > height && 2 * cut_cell_trust(cell) >= 1;
    const float level =
        is_layer ? share_before_plane(depth - height) : float_min(line->fraction[lane], GRID_LIQUID_FRACTION);
    const float share = (upwards - FLOOR_COSINE) / (1 - FLOOR_COSINE);
    line->fraction[lane] += share * (level - line->fraction[lane]);
}

static void measure_layers(const cut_pass *pass) {
    const vec3 gravity = pass->params->gravity;
    const int axis = boundary_layer_axis(gravity), down = 2 * axis + (gravity[axis] > 0);
    for (int cut = 1; cut < pass->cuts->lines.count; cut++) {
        const int index = pass->cuts->lines.at[cut].line;
        const grid_line *line = &pass->grid->lines.at[index];
        const unsigned partial = wide_bits(wide_less(line->fraction, wide_splat(1)));
        for (unsigned cells = line->has_particles & partial; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells);
            const cut_cell *cell = &cut_cells_of(pass->cuts, cut)[lane];
            if (cell->kind == CELL_BURIED || (cell->kind == CELL_CUT && cell->faces[down].blocked))
                measure_layer(pass, cell, index * LANES + lane, down);
        }
    }
}

void cut_cells_prescribe(cut_cells *cuts, const rigid_surfaces *rigid, const liquid_params *params,
                         const liquid_step *step, const friction_scratch *friction, liquid_grid *grid) {
    cut_pass pass = {cuts, rigid, params, step, grid, friction->seen.at};
    pool_for(step->cpu->workers, cuts->lines.count, CUT_GRAIN, prescribe_lines, &pass);
    extrapolate_fraction(&pass);
    fill_chance_holes(&pass);
    measure_layers(&pass);
}

void cut_cells_slide(cut_cells *cuts, const rigid_surfaces *rigid, const liquid_params *params, const liquid_step *step,
                     liquid_grid *grid) {
    cut_pass pass = {cuts, rigid, params, step, .grid = grid};
    pool_for(step->cpu->workers, cuts->lines.count, CUT_GRAIN, slide_lines, &pass);
}

void cut_cells_hold_at_rims(const cut_cells *cuts, float dt_over_cell, liquid_grid *grid) {
    for (int index = 1; index < cuts->lines.count; index++) {
        grid_line *line = &grid->lines.at[cuts->lines.at[index].line];
        const cut_line *cut = &grid->cuts.at[index];
        for (unsigned cells = line->liquid; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells);
            const cut_cell *cell = &cut_cells_of(cuts, index)[lane];
            if (cell->kind == CELL_CLEAR || cell->kind == CELL_COVERED) continue;
            for (int side = 0; side < 2 * grid->box.dimensions; side++) {
                const float relative = line->velocity[side][lane] - cut->boundary_velocity[side / 2][lane];
                if (cut->aperture[side][lane] > 0)
                    line->displacement[side][lane] -= cell->faces[side].shadow * relative * dt_over_cell;
            }
        }
    }
}
