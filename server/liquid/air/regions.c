#include "liquid/air/regions.h"

#include <string.h>

/* φ at a centre that is half a cell from a flat free surface, on its dry side (face_distance_to_surface). */
static const float RESOLVED_FRACTION = 0.125F;

/* Cells. A guard against a volume that is not positive, where the particles round a small region are crowded. */
static const double LEAST_VOLUME = 0.5;

typedef struct {
    const liquid_params *params;
    const air_boundary *boundary;
    liquid_grid *grid;
    air_regions *found;
    int sides;   /* that a cell has: 4 in 2D */
    int up;      /* the side that is most against gravity */
    int highest; /* cells: no liquid is further towards that side, along its axis */
    /* Of the flood in hand. */
    int first_part;
    bool is_atmosphere;
} search;

bool air_regions_init(air_regions *found, const domain *box) {
    *found = (air_regions){0};
    return line_map_init(&found->beyond, box->cells);
}

void air_regions_free(air_regions *found) {
    list_free(&found->regions);
    list_free(&found->parts);
    list_free(&found->faces);
    list_free(&found->walls);
    list_free(&found->labels);
    line_map_free(&found->beyond);
    list_free(&found->marks);
    list_free(&found->on_grid);
    list_free(&found->off_grid);
}

/* ---- Lines, on the grid and beyond it ---- */

static bool is_on_grid(const search *now, int line) { return line < grid_line_count(now->grid); }

static line_place place_of(const search *now, int line) {
    return is_on_grid(now, line) ? now->grid->map.places.at[line]
                                 : now->found->beyond.places.at[line - grid_line_count(now->grid) + 1];
}

static line_place place_beside(line_place place, int side) {
    place.at[side / 2] += side & 1 ? 1 : -1;
    return place;
}

static quad_int cell_in(const line_place *place, int lane) {
    return (quad_int){place->at[0] * LANES + lane, place->at[1], place->at[2], 0};
}

int air_regions_line_at(const air_regions *found, const liquid_grid *grid, const line_place *place) {
    const int on_grid = *line_map_entry(&grid->map, place->at[0], place->at[1], place->at[2]);
    if (on_grid) return on_grid;
    const int beyond = *line_map_entry(&found->beyond, place->at[0], place->at[1], place->at[2]);
    return beyond ? grid_line_count(grid) + beyond - 1 : 0;
}

/* The next line on a side, which must be in the domain. It is added if it is new. 0 if memory ran out. */
static int line_beyond(const search *now, int line, int side) {
    if (is_on_grid(now, line) && now->grid->lines.at[line].next[side]) return now->grid->lines.at[line].next[side];
    air_regions *found = now->found;
    const line_place place = place_beside(place_of(now, line), side);
    const int known = air_regions_line_at(found, now->grid, &place);
    if (known) return known;
    const bool added = line_map_add(&found->beyond, place.at[0], place.at[1], place.at[2]) &&
                       list_push(&found->marks, ((air_marks){.air = ALL_LANES}));
    return added ? found->marks.count - 1 : 0;
}

/* The line of the grid on one side of a place, or 0. */
static int grid_line_beside(const search *now, line_place place, int side) {
    place = place_beside(place, side);
    if (place.at[side / 2] < 0 || place.at[side / 2] >= now->grid->map.size[side / 2]) return 0;
    return *line_map_entry(&now->grid->map, place.at[0], place.at[1], place.at[2]);
}

/* Sets the part's `blocked`. Where a line off the grid meets one on it, the grid's face counts for both. */
static bool find_blocked(const search *now, air_part *part) {
    const air_boundary *boundary = now->boundary;
    if (is_on_grid(now, part->line)) {
        for (int side = 0; side < SIDES; side++)
            part->blocked[side] = (uint8_t)grid_holds_air(&now->grid->lines.at[part->line], side);
        return true;
    }
    if (!boundary->context) return true;
    if (!boundary->find_blocked(boundary->context, &part->place, part->blocked)) return false;
    for (int side = 0; side < now->sides; side++) {
        const int other = grid_line_beside(now, part->place, side);
        if (other)
            part->blocked[side] =
                (uint8_t)((part->blocked[side] & ~line_bits_beside(side, 0, ALL_LANES)) |
                          line_bits_beside(side, 0, grid_holds_air(&now->grid->lines.at[other], side ^ 1)));
    }
    return true;
}

/* The part's cells that have liquid beyond a face which holds no air. `other` is the grid's line on that side. */
static unsigned beside_liquid(const search *now, const air_part *part, int side, int other) {
    const air_marks *marks = now->found->marks.at;
    return part->cells & ~part->blocked[side] & ~line_bits_beside(side, marks[part->line].air, marks[other].air);
}

/* ---- The flood. Each function that returns a bool, but for sees_sky, is false if memory ran out. ---- */

static bool reach(search *now, int line, unsigned cells) {
    air_marks *marks = &now->found->marks.at[line];
    now->is_atmosphere |= (cells & marks->atmosphere) != 0;
    cells &= marks->air & ~marks->visited;
    if (!cells) return true;
    marks->visited |= cells;
    const line_cells reached = {line, (uint8_t)cells};
    return is_on_grid(now, line) ? list_push(&now->found->on_grid, reached) : list_push(&now->found->off_grid, reached);
}

/* Whether the straight way up from a cell to the side of the domain is clear. */
static bool sees_sky(const search *now, quad_int cell) {
    const int axis = now->up / 2, way = now->up & 1 ? 1 : -1;
    for (quad_int at = cell; (now->highest - at[axis]) * way >= 0; at[axis] += way) {
        const int number = line_map_cell(&now->grid->map, at[0], at[1], at[2]);
        if (!(now->found->marks.at[number / LANES].air >> grid_lane_of(number) & 1)) return false;
    }
    vec3 top = cell_sample_point(cell);
    top[axis] = now->up & 1 ? (float)now->grid->box.cells[axis] : 0;
    return !now->boundary->context || !now->boundary->blocks(now->boundary->context, cell_sample_point(cell), top);
}

/* Adds to a part all the cells that it is joined to within its line. */
static void spread_in_line(search *now, air_part *part, const uint8_t edge[SIDES]) {
    air_marks *marks = &now->found->marks.at[part->line];
    for (unsigned added = part->cells; added;) {
        added = line_bits_beside(SIDE_X_HIGH, added & ~part->blocked[SIDE_X_LOW], 0) |
                line_bits_beside(SIDE_X_LOW, added & ~(part->blocked[SIDE_X_HIGH] | edge[SIDE_X_HIGH]), 0);
        now->is_atmosphere |= (added & marks->atmosphere) != 0;
        added &= marks->air & ~marks->visited;
        marks->visited |= added;
        part->cells |= added;
    }
}

/* Looks for the atmosphere from a part on the grid: through a coupled face, or straight up where the grid ends. */
static void look_out(search *now, const air_part *part) {
    const grid_line *line = &now->grid->lines.at[part->line];
    for (int side = 0; side < now->sides; side++)
        if (line->blocked[side] & ~grid_holds_air(line, side))
            now->is_atmosphere |= (line->blocked[side] & beside_liquid(now, part, side, line->next[side])) != 0;
    const unsigned in_the_open = part->cells & ~line->buried;
    if (!now->is_atmosphere && in_the_open && !line->next[now->up])
        now->is_atmosphere = sees_sky(now, cell_in(&part->place, __builtin_ctz(in_the_open)));
}

/* Lists the cells as a part, and reaches their neighbours. The way up is stacked last, and so is taken first. */
static bool go_on_from(search *now, line_cells from) {
    air_regions *found = now->found;
    air_part part = {place_of(now, from.line), from.line, found->regions.count, .cells = from.cells};
    uint8_t edge[SIDES];
    grid_mark_edges(now->grid->box.cells, part.place.at, edge);
    if (!find_blocked(now, &part)) return false;
    spread_in_line(now, &part, edge);
    for (int side = 0; side < now->sides; side++)
        now->is_atmosphere |= (part.cells & edge[side] & ~part.blocked[side]) != 0;
    for (int turn = 1; turn <= now->sides && !now->is_atmosphere; turn++) {
        const int side = (now->up + turn) % now->sides;
        const unsigned entering = line_bits_beside(side ^ 1, 0, part.cells & ~(part.blocked[side] | edge[side]));
        if (!entering) continue;
        const int other = line_beyond(now, part.line, side);
        if (!other || !reach(now, other, entering)) return false;
    }
    if (!now->is_atmosphere && is_on_grid(now, part.line)) look_out(now, &part);
    return list_push(&found->parts, part);
}

/* ---- What a flood has found ---- */

bool air_is_near_sink(const liquid_params *params, const line_place *place, unsigned cells) {
    const domain *box = &params->box;
    const double within = SINK_CATCHMENT * box->cell;
    const bounds line = {cell_sample_point(cell_in(place, 0)), cell_sample_point(cell_in(place, LANES - 1))};
    for (int i = 0; i < params->def->sink_count; i++) {
        const volume *shape = &params->def->sinks[i].shape;
        double low[3], high[3];
        volume_bounds(shape, low, high);
        const bounds around = {domain_point_to_cells(box, low), domain_point_to_cells(box, high)};
        if (!bounds_overlap(bounds_grown(around, SINK_CATCHMENT), line)) continue;
        for (unsigned rest = cells; rest; rest &= rest - 1) {
            double point[3], nearest[3];
            domain_point_to_metres(box, cell_sample_point(cell_in(place, __builtin_ctz(rest))), point);
            if (volume_contains(shape, point) ||
                volume_nearest(shape, box->dimensions, point, within, nearest) < within)
                return true;
        }
    }
    return false;
}

static void join_atmosphere(const search *now) {
    air_regions *found = now->found;
    air_marks *marks = found->marks.at;
    for (int i = now->first_part; i < found->parts.count; i++)
        marks[found->parts.at[i].line].atmosphere |= found->parts.at[i].cells;
    for (int i = 0; i < found->on_grid.count; i++)
        marks[found->on_grid.at[i].line].atmosphere |= found->on_grid.at[i].cells;
    for (int i = 0; i < found->off_grid.count; i++)
        marks[found->off_grid.at[i].line].atmosphere |= found->off_grid.at[i].cells;
    found->parts.count = now->first_part;
}

static bool is_resolved(const search *now) {
    for (int i = now->first_part; i < now->found->parts.count; i++) {
        const air_part *part = &now->found->parts.at[i];
        if (!is_on_grid(now, part->line)) return true;
        const grid_line *line = &now->grid->lines.at[part->line];
        if (part->cells & ~line->buried & wide_bits(wide_less(line->fraction, wide_splat(RESOLVED_FRACTION))))
            return true;
    }
    return false;
}

/* Whether all of it was liquid a step ago, and under far more pressure than a vacuum. Such a void has no air, and is no
 * cavity either: the particles have only been thrown clear of it, as they are inside a sharp bend. */
static bool is_false_void(const search *now) {
    const liquid_params *params = now->params;
    const float cell_head = (float)(params->def->density * params->cell) * vec3_length(params->gravity);
    const wide least = wide_splat(cell_head - params->atmosphere / 2); /* Pa: over half way from a vacuum */
    for (int i = now->first_part; i < now->found->parts.count; i++) {
        const air_part *part = &now->found->parts.at[i];
        if (!is_on_grid(now, part->line)) return false;
        const grid_line *line = &now->grid->lines.at[part->line];
        const unsigned pressed = wide_bits(wide_positive(wide_abs(line->pressure)) & wide_less(least, line->pressure));
        if (part->cells & ~line->buried & (line->was_pocket | ~pressed)) return false;
    }
    return true;
}

static void count_as_liquid(const search *now) {
    const wide barely_liquid = wide_splat(nextafterf(GRID_LIQUID_FRACTION, 1));
    for (int i = now->first_part; i < now->found->parts.count; i++) {
        const air_part *part = &now->found->parts.at[i];
        wide *fraction = &now->grid->lines.at[part->line].fraction;
        *fraction = wide_select(wide_mask(part->cells), barely_liquid, *fraction);
    }
    now->found->parts.count = now->first_part;
}

static bool flood(search *now, int line, int lane) {
    air_regions *found = now->found;
    now->first_part = found->parts.count;
    now->is_atmosphere = false;
    found->on_grid.count = found->off_grid.count = 0;
    if (!reach(now, line, 1U << lane)) return false;
    while (!now->is_atmosphere && found->on_grid.count + found->off_grid.count > 0) {
        const line_cells from = found->on_grid.count > 0 ? found->on_grid.at[--found->on_grid.count]
                                                         : found->off_grid.at[--found->off_grid.count];
        if (host_has_stopped_at(found->parts.count) || !go_on_from(now, from)) return false;
    }
    for (int i = now->first_part; i < found->parts.count && !now->is_atmosphere; i++)
        now->is_atmosphere = air_is_near_sink(now->params, &found->parts.at[i].place, found->parts.at[i].cells);
    if (now->is_atmosphere)
        join_atmosphere(now);
    else if (!is_resolved(now) || is_false_void(now))
        count_as_liquid(now);
    else
        return list_push(&found->regions, ((air_region){0}));
    return true;
}

static bool flood_from(search *now, int line, unsigned cells) {
    if (!line) return false;
    while ((cells &= ~now->found->marks.at[line].visited))
        if (!flood(now, line, __builtin_ctz(cells))) return false;
    return true;
}

/* Floods from all the air beside a line's liquid. */
static bool flood_round(search *now, int index) {
    const grid_line *line = &now->grid->lines.at[index];
    for (int side = 0; side < now->sides; side++) {
        const air_marks own = now->found->marks.at[index], other = now->found->marks.at[line->next[side]];
        const unsigned leaving = own.surface & grid_joined(line, side);
        const unsigned within = line_bits_beside(side ^ 1, leaving, 0) & own.air & ~own.visited;
        const unsigned beyond = line_bits_beside(side ^ 1, 0, leaving) & other.air & ~other.visited;
        if ((within && !flood_from(now, index, within)) ||
            (beyond && !flood_from(now, line_beyond(now, index, side), beyond)))
            return false;
    }
    return true;
}

/* ---- A region's faces and volume ---- */

/* The share of a cell that is air: 1 − φ. The room in a buried cell is counted with the cells beside it. */
static float air_in(const liquid_grid *grid, int cell) {
    const grid_line *line = grid_line_of(grid, cell);
    return line->buried >> grid_lane_of(cell) & 1 ? 0 : 1 - line->fraction[grid_lane_of(cell)];
}

static int count_faces_to_air(const search *now, int cell) {
    int count = 0;
    for (int side = 0; side < now->sides; side++)
        count += grid_joined(grid_line_of(now->grid, cell), side) >> grid_lane_of(cell) & 1 &&
                 !grid_is_over_half_full(now->grid, grid_cell_beside(now->grid, cell, side));
    return count;
}

/* A cell's volume is its own share of air, as far as the true boundary, and its part of the shares of the liquid cells
 * beside it. The particles' weights sum to 1, so that counts the room that they leave. */
static bool measure_face(const search *now, air_part *part, int lane, int side, int liquid_cell) {
    air_regions *found = now->found;
    air_region *region = &found->regions.at[part->region];
    air_wall wall = {cell_in(&part->place, lane), side, part->region, .closed = 1};
    if (liquid_cell) {
        const grid_line *line = grid_line_of(now->grid, liquid_cell);
        if (!(grid_joined(line, side ^ 1) >> grid_lane_of(liquid_cell) & 1)) return true;
        wall.closed -= grid_cut(now->grid, line)->aperture[side ^ 1][grid_lane_of(liquid_cell)];
        region->volume += air_in(now->grid, liquid_cell) / (float)int_max(count_faces_to_air(now, liquid_cell), 1);
        found->labels.at[liquid_cell / LANES].region[grid_lane_of(liquid_cell)] = part->region;
        if (!list_push(&found->faces, ((air_face){liquid_cell, side ^ 1, part->region}))) return false;
    }
    if (wall.closed == 0) return true;
    if (!now->boundary->describe(now->boundary->context, &wall)) return false;
    if (!liquid_cell)
        region->volume +=
            (wall.distance - 0.5F) * (is_on_grid(now, part->line) ? air_in(now->grid, part->line * LANES + lane) : 1);
    part->swept |= (unsigned)(wall.speed != 0) << lane;
    return list_push(&found->walls, wall);
}

static bool measure_part(const search *now, air_part *part) {
    air_region *region = &now->found->regions.at[part->region];
    for (unsigned cells = part->cells; cells; cells &= cells - 1) {
        const int lane = __builtin_ctz(cells);
        now->found->labels.at[part->line].region[lane] = part->region;
        region->volume += is_on_grid(now, part->line) ? air_in(now->grid, part->line * LANES + lane) : 1;
        region->cell_count++;
    }
    for (int side = 0; side < now->sides; side++) {
        const int other = grid_line_beside(now, part->place, side);
        const unsigned wet = beside_liquid(now, part, side, other), in_other = line_bits_beside(side, 0, ALL_LANES);
        for (unsigned cells = wet | (part->cells & part->blocked[side]); cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells), along = (side == SIDE_X_HIGH) - (side == SIDE_X_LOW);
            const int beside = (in_other >> lane & 1 ? other : part->line) * LANES + grid_lane_of(lane + along);
            if (!measure_face(now, part, lane, side, wet >> lane & 1 ? beside : 0)) return false;
        }
    }
    return true;
}

static bool measure_regions(const search *now) {
    air_regions *found = now->found;
    if (!list_renew(&found->labels, found->marks.count)) return false;
    memset(found->labels.at, -1, (size_t)found->labels.count * sizeof *found->labels.at);
    for (int i = 0; i < found->parts.count; i++)
        if (host_has_stopped_at(i) || !measure_part(now, &found->parts.at[i])) return false;
    for (int i = 0; i < found->regions.count; i++)
        found->regions.at[i].volume = fmax(found->regions.at[i].volume, LEAST_VOLUME);
    return true;
}

/* ---- The search ---- */

static void mark_air(void *context, int begin, int end) {
    const search *now = context;
    for (int index = begin; index < end; index++) {
        const unsigned wet =
            wide_bits(wide_less(wide_splat(GRID_LIQUID_FRACTION), now->grid->lines.at[index].fraction));
        now->found->marks.at[index] = (air_marks){.air = (uint8_t)~wet};
    }
}

static void mark_surface(void *context, int begin, int end) {
    const search *now = context;
    air_marks *marks = now->found->marks.at;
    for (int index = begin; index < end; index++) {
        const grid_line *line = &now->grid->lines.at[index];
        if (marks[index].air == ALL_LANES) continue;
        unsigned beside_air = 0;
        UNROLLED for (int side = 0; side < SIDES; side++) beside_air |=
            grid_joined(line, side) & line_bits_beside(side, marks[index].air, marks[line->next[side]].air);
        marks[index].surface = (uint8_t)(beside_air & ~marks[index].air);
    }
}

static int highest_liquid(const search *now) {
    const int axis = now->up / 2, last = now->grid->box.cells[axis] - 1;
    int highest = now->up & 1 ? 0 : last;
    for (int index = 1; index < grid_line_count(now->grid); index++) {
        if (now->found->marks.at[index].air == ALL_LANES) continue;
        const line_place *place = &now->grid->map.places.at[index];
        highest =
            now->up & 1 ? int_max(highest, cell_in(place, LANES - 1)[axis]) : int_min(highest, cell_in(place, 0)[axis]);
    }
    return int_min(highest, last);
}

bool air_regions_find(const liquid_params *params, const compute *cpu, const air_boundary *boundary, liquid_grid *grid,
                      air_regions *found) {
    search now = {params, boundary, grid, found, 2 * grid->box.dimensions, .up = liquid_upward_side(params)};
    ASSERT_INDEX(now.up, now.sides);
    found->regions.count = found->parts.count = found->faces.count = found->walls.count = 0;
    line_map_clear(&found->beyond);
    if (!list_renew(&found->marks, grid_line_count(grid))) return false;
    pool_for(cpu->workers, grid_line_count(grid), GRID_GRAIN, mark_air, &now);
    pool_for(cpu->workers, grid_line_count(grid), GRID_GRAIN, mark_surface, &now);
    now.highest = highest_liquid(&now);
    for (int index = 1; index < grid_line_count(grid); index++)
        if (found->marks.at[index].surface && (host_has_stopped_at(index) || !flood_round(&now, index))) return false;
    return found->regions.count == 0 || measure_regions(&now);
}
