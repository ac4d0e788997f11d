#include "liquid/viscosity/system.h"

bool viscous_system_init(viscous_system *system, const domain *box) {
    *system = (viscous_system){.dimensions = box->dimensions};
    for (int axis = 0; axis < system->dimensions; axis++)
        if (!pcg_init(&system->blocks[axis], box->cells)) return false;
    return true;
}

void viscous_system_free(viscous_system *system) {
    for (int axis = 0; axis < 3; axis++) pcg_free(&system->blocks[axis]);
    list_free(&system->lines);
    list_free(&system->chords);
}

viscous_line *viscous_system_line(viscous_system *system, const liquid_grid *grid, int grid_index) {
    const int *at = grid->map.places.at[grid_index].at;
    const int index = *line_map_entry(&pcg_finest(&system->blocks[0])->map, at[0], at[1], at[2]);
    ASSERT(index > 0 && index < system->lines.count);
    return &system->lines.at[index];
}

bool viscous_system_lay_out(viscous_system *system, const liquid_grid *grid, const compute *cpu) {
    ASSERT(system->dimensions == grid->box.dimensions);
    const int lines = grid_line_count(grid);
    for (int axis = 0; axis < system->dimensions; axis++)
        if (!pcg_lay_out(&system->blocks[axis], grid->map.places.at + 1, lines - 1, cpu)) return false;
    if (!list_renew(&system->lines, lines)) return false;
    system->lines.at[0] = (viscous_line){.fullness = wide_splat(1)};
    for (int line = 1; line < lines; line++) {
        if (host_has_stopped_at(line)) return false;
        viscous_line *own = viscous_system_line(system, grid, line);
        own->grid_index = line;
        own->in_source = wide_zero();
        for (int axis = 0; axis < 3; axis++) own->source_velocity[axis] = own->compliance[axis] = wide_zero();
    }
    return true;
}
