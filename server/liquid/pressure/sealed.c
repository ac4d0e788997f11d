#include "liquid/pressure/sealed.h"

#include <string.h>

/* The mean volume fraction at which a sealed region that a source feeds fails the run. Tuned by eye: less would fail
 * on the particles' noise, and more hides more lost volume. */
static const double OVERFED_FRACTION = 1.04;

/* The mean volume fraction at which any sealed region that is still being compressed fails the run. Tuned by eye,
 * with the same trade as OVERFED_FRACTION. */
static const double CRUSHED_FRACTION = 1.08;

/* A smaller region never counts as crushed. Tuned by eye: a few cells in a crevice can read high by chance. */
enum { LEAST_CRUSHED_CELLS = 64 };

void sealed_regions_free(sealed_regions *regions) {
    list_free(&regions->surplus.cells);
    list_free(&regions->unvisited);
    list_free(&regions->visited);
}

/* ---- Finding the regions ---- */

/* A quick test. With no boundary but the walls, only a domain that is about full can be sealed. */
static bool may_be_sealed(const sealed_input *input) {
    return input->grid->cuts.count > 1 || input->coupled->count > 0 ||
           input->particle_count > liquid_domain_capacity(input->params) / 2;
}

/* Lists those of the cells that are liquid and unvisited. False if memory ran out, as for the next two. */
static bool visit(sealed_regions *regions, int line, unsigned cells) {
    cells &= regions->unvisited.at[line];
    regions->unvisited.at[line] &= ~cells;
    return cells == 0 || list_push(&regions->visited, ((line_cells){line, (uint8_t)cells}));
}

/* Visits all the liquid that is joined to the listed cells, breadth first. */
static bool flood(sealed_regions *regions, const liquid_grid *grid) {
    for (int item = 0; item < regions->visited.count; item++) {
        const line_cells from = regions->visited.at[item];
        const grid_line *line = &grid->lines.at[from.line];
        for (int side = 0; side < SIDES; side++) {
            const unsigned leaving = from.cells & grid_joined(line, side);
            if (!visit(regions, line->next[side], line_bits_beside(side ^ 1, 0, leaving))) return false;
            /* Along x, most neighbours are in the same line. */
            if (side < SIDE_Y_LOW && !visit(regions, from.line, line_bits_beside(side ^ 1, leaving, 0))) return false;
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

/* Visits all the liquid that is joined to air, or to a coupled face that can move. What is left is sealed. */
static bool visit_unsealed(sealed_regions *regions, const liquid_grid *grid, const coupled_faces *coupled) {
    const int lines = grid_line_count(grid);
    if (!list_renew(&regions->unvisited, lines)) return false;
    for (int line = 0; line < lines; line++) regions->unvisited.at[line] = grid->lines.at[line].liquid;
    regions->visited.count = 0;
    for (int line = 1; line < lines; line++)
        if (regions->unvisited.at[line] && !visit(regions, line, beside_air(grid, &grid->lines.at[line]))) return false;
    for (int i = 0; i < coupled->count; i++)
        for (int above = 0; above < 2 && coupled->faces[i].lumped > 0; above++) {
            const int cell = coupled->faces[i].cell[above];
            if (!visit(regions, cell / LANES, 1U << grid_lane_of(cell))) return false;
        }
    return flood(regions, grid);
}

/* ---- One region ---- */

typedef struct {
    const line_cells *begin, *end;
    int cell_count, highest_cell;
    double mean_fraction;
    double mean_inflow; /* m/s: of the right-hand side */
    bool separates;     /* from a boundary somewhere, which fixes its pressure as a free surface does */
} sealed_region;

/* Of the cells that were last visited. */
static sealed_region measure_region(const sealed_input *input, const sealed_regions *regions,
                                    const multigrid_level *system) {
    const liquid_grid *grid = input->grid;
    sealed_region region = {.begin = regions->visited.at, .end = regions->visited.at + regions->visited.count};
    float highest = -INFINITY;
    for (const line_cells *part = region.begin; part < region.end; part++) {
        const grid_line *line = &grid->lines.at[part->line];
        for (unsigned cells = part->cells; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells), cell = part->line * LANES + lane;
            region.cell_count++;
            region.mean_fraction += line->fraction[lane];
            region.mean_inflow += system->rhs.at[line->pcg_line][lane];
            for (int side = 0; side < SIDES; side++) region.separates |= line->separating[side] >> lane & 1;
            const float height = -vec3_dot(input->params->gravity, cell_sample_point(grid_cell_place(grid, cell)));
            if (height <= highest) continue;
            highest = height;
            region.highest_cell = cell;
        }
    }
    region.mean_fraction /= region.cell_count;
    region.mean_inflow /= region.cell_count;
    return region;
}

static bool region_has(const sealed_region *region, int cell) {
    for (const line_cells *part = region->begin; part < region->end; part++)
        if (part->line == cell / LANES && part->cells >> grid_lane_of(cell) & 1) return true;
    return false;
}

static drench_status fail_if_compressed(const sealed_input *input, const sealed_region *region, fault *why) {
    const double time = input->step->time;
    for (int i = 0; i < input->inflow->sources.count && region->mean_fraction > OVERFED_FRACTION; i++) {
        const running_source *source = &input->inflow->sources.at[i];
        if (region_has(region, grid_cell_at(input->grid, source->last_birth)))
            return fault_set(
                why, DRENCH_FAILED,
                "the source \"%s\" cannot meet its rate at %.3g s: the space that it feeds is sealed and full",
                source->name, time);
    }
    if (region->mean_fraction < CRUSHED_FRACTION || region->mean_inflow <= 0 ||
        region->cell_count < LEAST_CRUSHED_CELLS)
        return DRENCH_OK;
    return fault_set(why, DRENCH_FAILED,
                     "sealed liquid is being crushed at %.3g s: it has no way out, and does not compress", time);
}

static void change_equations(const liquid_grid *grid, const sealed_region *region, multigrid_level *system) {
    for (const line_cells *part = region->begin; part < region->end && region->mean_inflow > 0; part++)
        system->rhs.at[grid->lines.at[part->line].pcg_line] -=
            wide_keep(wide_mask(part->cells), wide_splat((float)region->mean_inflow));
    const int top = region->highest_cell;
    system->matrix.at[grid_line_of(grid, top)->pcg_line].extra_diagonal[grid_lane_of(top)] += 1;
}

/* Adds the region's net inflow, and the flow that would undo its compression so far in one step. */
static void add_surplus(const sealed_input *input, const sealed_region *region, sealed_surplus *surplus) {
    const double h = input->params->cell;
    const double outflow = fmax(region->mean_inflow, 0) + fmax(region->mean_fraction - 1, 0) * h / input->step->dt;
    if (outflow == 0) return;
    surplus->flow += outflow * region->cell_count * h * h;
    for (const line_cells *part = region->begin; part < region->end; part++)
        surplus->cells.at[part->line] |= part->cells;
}

drench_status sealed_make_solvable(const sealed_input *input, sealed_regions *regions, multigrid_level *system,
                                   fault *why) {
    const liquid_grid *grid = input->grid;
    const int lines = grid_line_count(grid);
    regions->count = 0;
    regions->surplus.flow = 0;
    if (!may_be_sealed(input)) return DRENCH_OK;
    if (!visit_unsealed(regions, grid, input->coupled) || !list_renew(&regions->surplus.cells, lines))
        return fault_no_memory(why, "the liquid's grid");
    memset(regions->surplus.cells.at, 0, (size_t)lines);
    for (int line = 1; line < lines; line++)
        while (regions->unvisited.at[line]) {
            regions->visited.count = 0;
            if (!visit(regions, line, 1U << __builtin_ctz(regions->unvisited.at[line])) || !flood(regions, grid))
                return fault_no_memory(why, "the liquid's grid");
            const sealed_region region = measure_region(input, regions, system);
            const drench_status status = fail_if_compressed(input, &region, why);
            if (status != DRENCH_OK) return status;
            if (region.separates) continue;
            change_equations(grid, &region, system);
            add_surplus(input, &region, &regions->surplus);
            regions->count++;
        }
    return DRENCH_OK;
}
