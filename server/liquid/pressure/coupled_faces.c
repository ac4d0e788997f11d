#include "liquid/pressure/coupled_faces.h"

void coupled_faces_add_velocity(liquid_grid *grid, const coupled_face *faces, int count) {
    for (int i = 0; i < count; i++)
        for (int above = 0; above < 2; above++) {
            const int cell = faces[i].cell[above], side = 2 * faces[i].axis + !above;
            if (!cell) continue;
            ASSERT(grid_is_liquid(grid, cell));
            grid_line_of(grid, cell)->velocity[side][grid_lane_of(cell)] += faces[i].velocity_change;
        }
}

/* C is positive semidefinite, so jumps · C jumps is not negative but for rounding. The comparison lets a NaN pass. */
static void check_semidefinite(const coupled_faces *coupled) {
    const double rounding = 1e-3, underflow = 1e-20;
    double product = 0, size = 0;
    for (const coupled_face *face = coupled->faces; face < coupled->faces + coupled->count; face++) {
        const double jump = face->jump;
        product += jump * face->velocity_change;
        size += fabs(jump * face->velocity_change) + fabs(jump * face->lumped * jump);
    }
    ASSERT(!(product < -rounding * size - underflow));
}

void coupled_faces_commit(const coupled_faces *coupled, liquid_grid *grid) {
    if (CHECKED_BUILD) check_semidefinite(coupled);
    coupled_faces_add_velocity(grid, coupled->faces, coupled->count);
    for (int i = 0; i < coupled->count; i++) coupled->faces[i].total_jump += coupled->faces[i].jump;
}
