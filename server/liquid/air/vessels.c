#include "liquid/air/vessels.h"

#include <string.h>

/* One flood, from a face of the region `from`. It stops as soon as it finds an opening. */
typedef struct {
    const liquid_grid *grid;
    const air_regions *found;
    vessels *set;
    int from;
    bool is_open;
} body_search;

void vessels_free(vessels *set) {
    list_free(&set->of_region);
    list_free(&set->marks);
    list_free(&set->stack);
    list_free(&set->reached);
}

static int first_of(vessel *all, int region) {
    while (all[region].first != region) region = all[region].first = all[all[region].first].first;
    return region;
}

static void join(vessel *all, int one, int other) {
    one = first_of(all, one);
    other = first_of(all, other);
    all[int_max(one, other)].first = int_min(one, other);
}

static bool reach(body_search *now, int line, unsigned cells) {
    vessel_marks *marks = &now->set->marks.at[line];
    now->is_open |= (cells & marks->open) != 0;
    cells &= now->grid->lines.at[line].liquid & ~marks->visited;
    marks->visited |= cells;
    const line_cells reached = {line, (uint8_t)cells};
    return !cells || (list_push(&now->set->stack, reached) && list_push(&now->set->reached, reached));
}

/* Air that the grid lacks is taken to be that which can reach the liquid cell. */
static void meet_air(body_search *now, int line, unsigned cells, int side) {
    for (; cells; cells &= cells - 1) {
        const int own = line * LANES + __builtin_ctz(cells), beyond = grid_cell_beside(now->grid, own, side);
        const int cell = beyond < LANES ? own : beyond;
        const int region = air_regions_label(now->found, cell / LANES, grid_lane_of(cell));
        if (region < 0)
            now->is_open = true;
        else
            join(now->set->of_region.at, now->from, region);
    }
}

/* The way up is stacked last, and so is taken first. */
static bool go_on_from(body_search *now, line_cells from, int up) {
    const liquid_grid *grid = now->grid;
    const grid_line *line = &grid->lines.at[from.line];
    for (int turn = 1, sides = 2 * grid->box.dimensions; turn <= sides; turn++) {
        const int side = (up + turn) % sides;
        const unsigned leaving = from.cells & grid_joined(line, side);
        now->is_open |= (from.cells & ~leaving & ~grid_prescribed(grid, line, side)) != 0;
        meet_air(now, from.line, leaving & ~grid_beside_liquid(grid, line, side), side);
        if (!reach(now, from.line, line_bits_beside(side ^ 1, leaving, 0)) ||
            !reach(now, line->next[side], line_bits_beside(side ^ 1, 0, leaving)))
            return false;
    }
    return true;
}

/* m/s. It is the chord divergence and the recovery, less what slip lets out through boundaries and what ε takes. */
static double swell_of(const liquid_grid *grid, line_cells part, float regularization) {
    const grid_line *line = &grid->lines.at[part.line];
    const wide swell = line->chord_divergence + line->recovery - grid_cut(grid, line)->slip_outflow -
                       line->pressure * (regularization * grid->per_pascal);
    return wide_sum(wide_keep(wide_mask(part.cells), swell));
}

static bool flood(const liquid_params *params, body_search *now, int cell, float regularization) {
    vessels *set = now->set;
    set->stack.count = set->reached.count = 0;
    if (!reach(now, cell / LANES, 1U << grid_lane_of(cell))) return false;
    while (!now->is_open && set->stack.count > 0)
        if (host_has_stopped_at(set->reached.count) ||
            !go_on_from(now, set->stack.at[--set->stack.count], liquid_upward_side(params)))
            return false;
    for (int i = 0; i < set->reached.count && !now->is_open; i++) {
        const line_cells part = set->reached.at[i];
        now->is_open = air_is_near_sink(params, &now->grid->map.places.at[part.line], part.cells);
        set->of_region.at[now->from].swell += swell_of(now->grid, part, regularization);
    }
    for (int i = 0; i < set->reached.count && now->is_open; i++)
        set->marks.at[set->reached.at[i].line].open |= set->reached.at[i].cells;
    set->of_region.at[now->from].is_open |= now->is_open;
    return true;
}

/* A source in liquid opens that liquid, and one in air its region. */
static void open_at_sources(const air_regions *found, const liquid_grid *grid, const liquid_inflow *inflow,
                            vessels *set) {
    for (int i = 0; i < inflow->cells.count; i++) {
        const int cell = inflow->cells.at[i].cell, region = air_regions_label(found, cell / LANES, grid_lane_of(cell));
        if (grid_is_liquid(grid, cell)) set->marks.at[cell / LANES].open |= 1U << grid_lane_of(cell);
        if (region >= 0) set->of_region.at[region].is_open = true;
    }
}

bool vessels_find(const liquid_params *params, const liquid_grid *grid, const air_regions *found,
                  const liquid_inflow *inflow, float regularization, vessels *set) {
    if (!list_renew(&set->of_region, found->regions.count)) return false;
    if (found->regions.count == 0) return true;
    if (!list_renew(&set->marks, grid_line_count(grid))) return false;
    memset(set->marks.at, 0, (size_t)set->marks.count * sizeof *set->marks.at);
    vessel *all = set->of_region.at;
    for (int i = 0; i < found->regions.count; i++) all[i] = (vessel){.first = i};
    open_at_sources(found, grid, inflow, set);
    for (int i = 0; i < found->faces.count; i++) {
        const air_face *face = &found->faces.at[i];
        if (!flood(params, &(body_search){grid, found, set, .from = face->region}, face->cell, regularization))
            return false;
    }
    for (int i = 0; i < found->regions.count; i++) {
        all[i].first = first_of(all, i);
        if (all[i].first == i) continue;
        all[all[i].first].is_open |= all[i].is_open;
        all[all[i].first].swell += all[i].swell;
    }
    return true;
}
