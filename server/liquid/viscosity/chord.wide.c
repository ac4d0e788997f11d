#include "liquid/viscosity/chord.h"

#include "liquid/grid/velocity_gradient.h"

void KERNEL(chord_find_strains)(void *context, int begin, int end) {
    const chord_pass *pass = context;
    const float half = pass->dt_over_cell / 2, most = MOST_CHORD_STRAIN / pass->dt_over_cell;
    for (int index = begin; index < end; index++) {
        const grid_line *line = &pass->grid->lines.at[index];
        chord_strain *strain = &pass->strains[index];
        *strain = (chord_strain){0};
        if (!line->liquid) continue;
        const line_gradient gradient = line_gradient_of(pass->grid, line);
        const wide_int is_liquid = wide_mask(line->liquid);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const int first = (axis + 1) % 3, second = (axis + 2) % 3;
            const wide normal = line_gradient_squared(&gradient, axis, axis);
            const wide shear =
                line_gradient_squared(&gradient, first, second) + line_gradient_squared(&gradient, second, first);
            strain->normal[axis] = wide_keep(is_liquid, wide_clamp(half * normal, -most, most));
            strain->shear[axis] = wide_keep(is_liquid, wide_clamp(half * shear, -most, most));
        }
    }
}
