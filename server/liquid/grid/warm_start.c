#include "liquid/grid/warm_start.h"

typedef struct {
    warm_line *warm;
    const liquid_grid *grid;
} copy_pass;

static void store_lines(void *context, int begin, int end) {
    const copy_pass *pass = context;
    for (int i = begin; i < end; i++) {
        const grid_line *line = &pass->grid->lines.at[i + 1];
        pass->warm[i] = (warm_line){pass->grid->map.places.at[i + 1], line->pressure,
                                    line->liquid ? line->viscous_pressure : wide_zero()};
    }
}

bool warm_start_store(warm_start *warm, const liquid_grid *grid, const compute *cpu) {
    if (grid->lines.count == 0) return true;
    if (!list_renew(warm, grid->lines.count - 1)) return false;
    pool_for(cpu->workers, warm->count, GRID_GRAIN, store_lines, &(copy_pass){warm->at, grid});
    return true;
}

static void restore_lines(void *context, int begin, int end) {
    const copy_pass *pass = context;
    for (const warm_line *warm = pass->warm + begin; warm < pass->warm + end; warm++) {
        const int line = *line_map_entry(&pass->grid->map, warm->place.at[0], warm->place.at[1], warm->place.at[2]);
        if (line == 0) continue;
        pass->grid->lines.at[line].pressure = warm->pressure;
        pass->grid->lines.at[line].viscous_pressure = warm->viscous_pressure;
    }
}

void warm_start_restore(const warm_start *warm, liquid_grid *grid, const compute *cpu) {
    pool_for(cpu->workers, warm->count, GRID_GRAIN, restore_lines, &(copy_pass){warm->at, grid});
}
