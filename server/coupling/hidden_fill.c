/* What cloth hides from a cell: some of the liquid that its fill would count. The cloth is taken to be the plane that
 * is met first along any axis. A plane within a cell of a centre is within two along one axis at least. */
#include "coupling/coupling.h"

enum { CELLS_LOOKED_ALONG = 2 };

/* Notes the face in the cells on one side of it. */
static void note_face(const coupling *link, const cloth_face *face, int above) {
    const liquid_grid *grid = &link->water->grid;
    const int away = 2 * face->axis + above;
    for (int cell = face->cell[above], further = 0; cell >= LANES && further < CELLS_LOOKED_ALONG; further++) {
        cloth_in_view *view = &link->views.at[cell / LANES];
        const int lane = grid_lane_of(cell);
        const float along = face->reach[above] + (float)further;
        if (along < view->along_axis[lane]) {
            view->along_axis[lane] = along;
            view->distance[lane] = along * face->normal[face->axis];
        }
        if (!(grid_joined(grid_line_of(grid, cell), away) >> lane & 1)) return;
        cell = grid_cell_beside(grid, cell, away);
    }
}

/* A cell's weights reach one cell out. A plane at distance d cuts off (1 - d)² / 2 of them. */
bool coupling_correct_fill(coupling *link) {
    const liquid_grid *grid = &link->water->grid;
    if (link->faces.count == 0) return true;
    if (!list_renew(&link->views, grid_line_count(grid))) return false;
    for (int line = 0; line < link->views.count; line++)
        link->views.at[line] = (cloth_in_view){wide_splat(CELLS_LOOKED_ALONG), wide_splat(1)};
    for (const cloth_face *face = link->faces.at; face < link->faces.at + link->faces.count; face++)
        for (int above = 0; above < 2; above++) note_face(link, face, above);
    for (int line = 1; line < link->views.count; line++) {
        const wide cut = wide_max(1 - link->views.at[line].distance, wide_zero());
        grid->lines.at[line].fraction /= 1 - cut * cut / 2;
    }
    return true;
}
