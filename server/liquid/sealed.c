#include "liquid/sealed.h"

#include <string.h>

/* The mean fills at which sealed liquid has been compressed by a source, and by anything. A few cells in a crevice
 * can read high by chance, so the second needs a body of some size. */
static const double OVERFED = 1.04, CRUSHED = 1.08;
enum { LEAST_CRUSHED_CELLS = 64 };

/* With no cloth or obstacle, only a domain that is about full can be sealed. */
static bool may_be_sealed(const liquid *water, const coupled_faces *yielding) {
    const int *cells = water->grid.box.cells;
    double room = (double)cells[0] * cells[1] * cells[2] * water->params.def->particles_per_cell;
    return water->grid.cuts.count > 1 || yielding->count > 0 || water->particles.count > room / 2;
}

/* `to_visit` holds a line's number and some of its cells in each item. */
static bool visit(liquid *water, int line, unsigned cells) {
    cells &= water->unvisited.at[line];
    water->unvisited.at[line] &= ~cells;
    return cells == 0 || list_push(&water->to_visit, line << LANES | (int)cells);
}

/* Spreads from the listed cells to all the liquid that is joined to them, and lists that too. */
static bool flood(liquid *water) {
    for (int item = 0; item < water->to_visit.count; item++) {
        int index = water->to_visit.at[item] >> LANES;
        const grid_line *line = &water->grid.lines.at[index];
        for (int side = 0; side < SIDES; side++) {
            unsigned leaving = water->to_visit.at[item] & grid_joined(line, side);
            if (!visit(water, line->next[side], line_bits_beside(side ^ 1, 0, leaving))) return false;
            if (side < SIDE_Y_LOW && !visit(water, index, line_bits_beside(side ^ 1, leaving, 0))) return false;
        }
    }
    return true;
}

static unsigned beside_air(const liquid_grid *grid, const grid_line *line) {
    unsigned cells = 0;
    for (int side = 0; side < SIDES; side++)
        cells |= ~(grid_beside_liquid(grid, line, side) | line->blocked[side] | grid_walled(grid, line, side));
    return cells;
}

/* Leaves unvisited only the liquid that is joined neither to air nor to cloth that gives way. */
static bool rule_out_vented(liquid *water, const coupled_faces *yielding) {
    const liquid_grid *grid = &water->grid;
    int lines = grid_line_count(grid);
    if (!list_renew(&water->unvisited, lines)) return false;
    for (int line = 0; line < lines; line++) water->unvisited.at[line] = grid->lines.at[line].liquid;
    water->to_visit.count = 0;
    for (int line = 1; line < lines; line++)
        if (water->unvisited.at[line] && !visit(water, line, beside_air(grid, &grid->lines.at[line]))) return false;
    for (int i = 0; i < yielding->count; i++)
        for (int above = 0; above < 2 && yielding->faces[i].lumped > 0; above++) {
            int cell = yielding->faces[i].cell[above];
            if (!visit(water, cell / LANES, 1U << grid_lane_of(cell))) return false;
        }
    return flood(water);
}

typedef struct {
    int cells, top;
    double fill, wanted; /* means */
    bool parted;         /* from a wall somewhere, which sets its pressure as air would */
} sealed_body;

/* Of the cells in `to_visit`. */
static sealed_body measure_body(liquid *water) {
    const liquid_grid *grid = &water->grid;
    sealed_body body = {0};
    float highest = -INFINITY;
    for (int item = 0; item < water->to_visit.count; item++) {
        int index = water->to_visit.at[item] >> LANES;
        const grid_line *line = &grid->lines.at[index];
        for (unsigned cells = water->to_visit.at[item] & ALL_LANES; cells; cells &= cells - 1) {
            int lane = __builtin_ctz(cells);
            body.cells++;
            body.fill += line->fraction[lane];
            body.wanted += solver_finest(&water->solver)->wanted.at[line->row][lane];
            for (int side = 0; side < SIDES; side++) body.parted |= line->separating[side] >> lane & 1;
            float height =
                -vec3_dot(water->params.gravity, cell_sample_point(grid_cell_place(grid, index * LANES + lane)));
            if (height <= highest) continue;
            highest = height;
            body.top = index * LANES + lane;
        }
    }
    body.fill /= body.cells;
    body.wanted /= body.cells;
    return body;
}

static bool body_has(const liquid *water, vec3 point) {
    int cell = grid_cell_at(&water->grid, point);
    for (int item = 0; item < water->to_visit.count; item++)
        if (water->to_visit.at[item] >> LANES == cell / LANES && water->to_visit.at[item] >> grid_lane_of(cell) & 1)
            return true;
    return false;
}

static drench_status check_room(const liquid *water, const sealed_body *body, double time, fault *why) {
    for (int i = 0; i < water->params.def->source_count && body->fill > OVERFED; i++)
        if (water->sources[i].running && body_has(water, water->sources[i].last_birth))
            return fault_set(
                why, DRENCH_FAILED,
                "the source \"%s\" cannot meet its rate at %.3g s: the space that it feeds is sealed and full",
                water->params.def->sources[i].name, time);
    if (body->fill < CRUSHED || body->wanted <= 0 || body->cells < LEAST_CRUSHED_CELLS) return DRENCH_OK;
    return fault_set(why, DRENCH_FAILED,
                     "sealed liquid is being crushed at %.3g s: it has no way out, and does not compress", time);
}

/* Flow that has nowhere to go compresses the body evenly. If it is being stretched, a void opens at its top. */
static void make_solvable(liquid *water, const sealed_body *body) {
    multigrid_level *level = solver_finest(&water->solver);
    for (int item = 0; item < water->to_visit.count && body->wanted > 0; item++) {
        int row = water->grid.lines.at[water->to_visit.at[item] >> LANES].row;
        level->wanted.at[row] -=
            wide_keep(wide_mask(water->to_visit.at[item] & ALL_LANES), wide_splat((float)body->wanted));
    }
    level->system.at[grid_line_of(&water->grid, body->top)->row].leak[grid_lane_of(body->top)] += 1;
}

/* What a body is fed in this step, and what it has been compressed by so far, for a sink to take. */
static void note_surplus(liquid *water, const sealed_body *body, float dt) {
    const double cell = water->grid.box.cell;
    const double excess = fmax(body->wanted, 0) + fmax(body->fill - 1, 0) * cell / dt;
    if (excess == 0) return;
    water->surplus += excess * body->cells * cell * cell;
    for (int item = 0; item < water->to_visit.count; item++)
        water->compressed.at[water->to_visit.at[item] >> LANES] |= water->to_visit.at[item] & ALL_LANES;
}

drench_status sealed_settle(liquid *water, const liquid_step *step, const coupled_faces *yielding, fault *why) {
    water->surplus = 0;
    if (!may_be_sealed(water, yielding)) return DRENCH_OK;
    if (!rule_out_vented(water, yielding) || !list_renew(&water->compressed, water->unvisited.count))
        return fault_no_memory(why, "the liquid's grid");
    memset(water->compressed.at, 0, (size_t)water->compressed.count);
    for (int line = 1; line < water->unvisited.count; line++)
        while (water->unvisited.at[line]) {
            water->to_visit.count = 0;
            if (!visit(water, line, 1U << __builtin_ctz(water->unvisited.at[line])) || !flood(water))
                return fault_no_memory(why, "the liquid's grid");
            sealed_body body = measure_body(water);
            drench_status status = check_room(water, &body, step->time, why);
            if (status != DRENCH_OK) return status;
            if (body.parted) continue;
            make_solvable(water, &body);
            note_surplus(water, &body, step->dt);
        }
    return DRENCH_OK;
}
