#include "liquid/grid/blur.h"

enum { BLUR_GRAIN = 8 * GRID_GRAIN }; /* lines in a chunk of work, each of which takes little */

void blur_free(blur_scratch *blur) {
    list_free(&blur->lines);
    for (int i = 0; i < BLUR_MOST_FIELDS; i++) list_free(&blur->spare[i]);
}

bool blur_lay_out(blur_scratch *blur, const liquid_grid *grid) {
    const int count = grid_line_count(grid);
    if (!list_renew(&blur->lines, count)) return false;
    for (int i = 0; i < BLUR_MOST_FIELDS; i++)
        if (!list_renew(&blur->spare[i], count)) return false;
    blur->dimensions = grid->box.dimensions;
    for (int index = 0; index < count; index++) UNROLLED for (int side = 0; side < SIDES; side++) {
            blur->lines.at[index].next[side] = grid->lines.at[index].next[side];
            blur->lines.at[index].open[side] = (uint8_t)grid_open(grid, &grid->lines.at[index], side);
        }
    return true;
}

void blur_fields(blur_scratch *blur, cell_field *const fields[], int count, int rounds, const compute *cpu) {
    ASSERT(count <= BLUR_MOST_FIELDS);
    blur_pass pass = {.blur = blur, .count = count};
    for (int turn = 0; turn < rounds * blur->dimensions && !host_has_stopped(); turn++) {
        for (int i = 0; i < count; i++) {
            const cell_field before = *fields[i];
            *fields[i] = blur->spare[i];
            blur->spare[i] = before;
            pass.from[i] = before.at;
            pass.to[i] = fields[i]->at;
        }
        pass.axis = turn % blur->dimensions;
        kernel_for(cpu, blur->lines.count, BLUR_GRAIN, blur_along_axis, &pass);
    }
}
