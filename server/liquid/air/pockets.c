#include "liquid/air/pockets.h"

#include "math/logarithm.h"

#include <string.h>

/* Cells: the most drift that counts, for each face of a pocket's free surface. It bounds the speed of the recovery. Air
 * beyond it is given up, since the grid has lost the room that it was in. Tuned by eye. */
static const double MOST_DRIFT = 0.5;

void trapped_air_free(trapped_air *air) {
    list_free(&air->pockets);
    list_free(&air->cells);
}

void pockets_scratch_free(pockets_scratch *scratch) {
    list_free(&scratch->sums);
    list_free(&scratch->remaining);
    list_free(&scratch->in_pocket);
}

static void set_cells(wide *field, unsigned cells, float value) {
    *field = wide_select(wide_mask(cells), wide_splat(value), *field);
}

void pockets_restore(const liquid_params *params, const trapped_air *air, liquid_grid *grid) {
    for (int i = 0; i < air->cells.count; i++) {
        const pocket_cells *part = &air->cells.at[i];
        const int index = *line_map_entry(&grid->map, part->place.at[0], part->place.at[1], part->place.at[2]);
        if (index == 0) continue;
        grid_line *line = &grid->lines.at[index];
        const float gauge = (float)(air->pockets.at[part->pocket].pressure - params->atmosphere);
        line->was_pocket |= part->cells;
        set_cells(&line->pressure, part->cells, gauge);
        set_cells(&line->air_pressure, part->cells, gauge);
        for (int side = 0; side < 2 * grid->box.dimensions; side++) {
            const unsigned leaving = part->cells & grid_joined(line, side);
            set_cells(&line->air_pressure, line_bits_beside(side ^ 1, leaving, 0), gauge);
            if (line->next[side])
                set_cells(&grid->lines.at[line->next[side]].air_pressure, line_bits_beside(side ^ 1, 0, leaving),
                          gauge);
        }
    }
}

/* ---- From the last step's pockets to this step's regions ---- */

static const grid_line *line_or_none(const liquid_grid *grid, int line) {
    return &grid->lines.at[line < grid_line_count(grid) ? line : 0];
}

/* Those of a part's cells that its air is still in: in a region, or escaped to the atmosphere. A swept cell that no
 * region has is taken to have gone into its boundary, or through it. */
static unsigned still_air(const air_regions *found, const liquid_grid *grid, const pocket_cells *part, int line) {
    unsigned cells = part->cells & ~line_or_none(grid, line)->liquid;
    for (int lane = 0; lane < LANES; lane++)
        if (air_regions_label(found, line, lane) < 0) cells &= ~(part->swept & 1U << lane);
    return cells;
}

/* Shares each pocket's amount evenly among the cells that it is still in. */
static void add_pockets(const air_regions *found, const liquid_grid *grid, const trapped_air *air,
                        pockets_scratch *scratch) {
    const pocket_cells *const first = air->cells.at, *const last = first + air->cells.count;
    for (const pocket_cells *part = first; part < last; part++)
        scratch->remaining.at[part->pocket] +=
            __builtin_popcount(still_air(found, grid, part, air_regions_line_at(found, grid, &part->place)));
    for (const pocket_cells *part = first; part < last; part++) {
        const int line = air_regions_line_at(found, grid, &part->place);
        for (unsigned cells = still_air(found, grid, part, line); cells; cells &= cells - 1) {
            const int region = air_regions_label(found, line, __builtin_ctz(cells));
            if (region < 0) continue;
            pocket_sums *sums = &scratch->sums.at[region];
            sums->amount += air->pockets.at[part->pocket].amount / scratch->remaining.at[part->pocket];
            sums->pressure_sum += air->pockets.at[part->pocket].pressure;
            sums->air_cells++;
            scratch->in_pocket.at[line] |= cells & -cells;
        }
    }
}

/* A cell was the atmosphere if no pocket had it, it had no liquid's pressure, and no boundary can have uncovered it. A
 * region that is the atmosphere's alone gets its whole volume of it, and any other that of those cells. */
static void add_atmosphere(const liquid_params *params, const air_regions *found, const liquid_grid *grid,
                           pockets_scratch *scratch) {
    for (int i = 0; i < found->parts.count; i++) {
        const air_part *part = &found->parts.at[i];
        const grid_line *line = line_or_none(grid, part->line);
        const unsigned had_pressure = wide_bits(wide_positive(wide_abs(line->pressure)));
        scratch->sums.at[part->region].atmosphere_cells += __builtin_popcount(
            part->cells & ~(scratch->in_pocket.at[part->line] | had_pressure | part->swept | line->buried));
    }
    for (int i = 0; i < found->regions.count; i++) {
        pocket_sums *sums = &scratch->sums.at[i];
        const air_region *region = &found->regions.at[i];
        if (sums->atmosphere_cells == 0) continue;
        const double share = sums->air_cells > 0 ? (double)sums->atmosphere_cells / region->cell_count : 1;
        sums->amount += params->atmosphere * region->volume * share;
        sums->pressure_sum += (double)params->atmosphere * sums->atmosphere_cells;
        sums->air_cells += sums->atmosphere_cells;
    }
}

static air_pocket pocket_of(const liquid_params *params, const air_region *region, const pocket_sums *sums) {
    const double pressure = sums->air_cells > 0
                                ? sums->pressure_sum / sums->air_cells
                                : fmax(params->atmosphere + sums->liquid_pressure / int_max(sums->faces, 1), 0);
    const double most = MOST_DRIFT * sums->faces, amount = fmin(sums->amount, pressure * (region->volume + most));
    const double by_boyle = amount > 0 ? amount / pressure : 0;
    return (air_pocket){pressure, amount, region->volume, fmax(by_boyle - region->volume, -most)};
}

static void write_air_pressure(const liquid_params *params, const air_regions *found, const trapped_air *air,
                               liquid_grid *grid) {
    for (int index = 1; index < grid_line_count(grid); index++) {
        grid_line *line = &grid->lines.at[index];
        line->air_pressure = wide_zero();
        for (unsigned cells = line->vented; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells), region = air_regions_label(found, index, lane);
            if (region >= 0) line->air_pressure[lane] = (float)(air->pockets.at[region].pressure - params->atmosphere);
        }
    }
}

static bool sum_regions(const liquid_params *params, const air_regions *found, const liquid_grid *grid,
                        const trapped_air *air, pockets_scratch *scratch) {
    if (!list_renew(&scratch->sums, found->regions.count) || !list_renew(&scratch->remaining, air->pockets.count + 1) ||
        !list_renew(&scratch->in_pocket, found->marks.count))
        return false;
    memset(scratch->sums.at, 0, (size_t)scratch->sums.count * sizeof *scratch->sums.at);
    memset(scratch->remaining.at, 0, (size_t)scratch->remaining.count * sizeof *scratch->remaining.at);
    memset(scratch->in_pocket.at, 0, (size_t)scratch->in_pocket.count);
    if (air->cells.count > 0) add_pockets(found, grid, air, scratch);
    add_atmosphere(params, found, grid, scratch);
    for (int i = 0; i < found->faces.count; i++) {
        const air_face *face = &found->faces.at[i];
        scratch->sums.at[face->region].liquid_pressure +=
            grid_line_of(grid, face->cell)->pressure[grid_lane_of(face->cell)];
        scratch->sums.at[face->region].faces++;
    }
    return true;
}

bool pockets_carry_over(const liquid_params *params, const air_regions *found, liquid_grid *grid, trapped_air *air,
                        pockets_scratch *scratch) {
    if (found->regions.count == 0 && air->pockets.count == 0) return true;
    if ((found->regions.count > 0 && !sum_regions(params, found, grid, air, scratch)) ||
        !list_renew(&air->pockets, found->regions.count) || !list_renew(&air->cells, found->parts.count))
        return false;
    for (int i = 0; i < found->regions.count; i++)
        air->pockets.at[i] = pocket_of(params, &found->regions.at[i], &scratch->sums.at[i]);
    for (int i = 0; i < found->parts.count; i++) {
        const air_part *part = &found->parts.at[i];
        air->cells.at[i] = (pocket_cells){part->place, part->region, part->cells, part->swept};
    }
    write_air_pressure(params, found, air, grid);
    return true;
}

/* ---- Readings ---- */

/* The volume is N / P, which has none of the particles' noise. A pocket with no air has its measured one. */
double pockets_energy(const liquid_params *params, const trapped_air *air) {
    double sum = 0;
    for (int i = 0; i < air->pockets.count; i++) {
        const air_pocket *pocket = &air->pockets.at[i];
        const float ratio = (float)(pocket->pressure / params->atmosphere);
        const float greater = float_max(ratio, 1 / ratio); /* quad_log takes nothing under 1 */
        if (pocket->amount > 0 && ratio > 0 && isfinite(greater))
            sum += pocket->amount * (copysignf(quad_log(vec3_all(greater))[0], ratio - 1) + 1.0 / ratio - 1);
        else
            sum += fmax(params->atmosphere - pocket->pressure, 0) * pocket->volume;
    }
    return sum * params->cell * params->cell * params->cell;
}

double pockets_pressure_at(const liquid_params *params, const trapped_air *air, quad_int cell) {
    for (int i = 0; i < air->cells.count; i++) {
        const pocket_cells *part = &air->cells.at[i];
        const int *at = part->place.at;
        if (at[0] == cell[0] / LANES && at[1] == cell[1] && at[2] == cell[2] && part->cells >> cell[0] % LANES & 1)
            return air->pockets.at[part->pocket].pressure - params->atmosphere;
    }
    return 0;
}
