#include "liquid/tension/wetting.h"

#include "math/trig.h"

void wetting_free(wetted_faces *faces) {
    list_free(&faces->index);
    list_free(&faces->lines);
}

float wetting_cosine(double contact_angle) { return (float)trig_of_degrees(contact_angle).cosine; }

/* Finds a line's description, or adds one of faces that nobody has described. NULL if memory ran out. */
static wetted_line *line_to_describe(wetted_faces *faces, int line) {
    ASSERT_INDEX(line, faces->index.count);
    if (faces->index.at[line] < 0) {
        wetted_line plain;
        for (int side = 0; side < SIDES; side++) {
            plain.normal[side] = wide3_splat(-side_outwards(side));
            plain.cosine[side] = wide_zero();
            plain.distance[side] = wide_splat(0.5F);
        }
        if (!list_push(&faces->lines, plain)) return NULL;
        faces->index.at[line] = faces->lines.count - 1;
    }
    return &faces->lines.at[faces->index.at[line]];
}

bool wetting_begin(wetted_faces *faces, const liquid_grid *grid) {
    faces->lines.count = 0;
    if (!list_renew(&faces->index, grid_line_count(grid))) return false;
    for (int line = 0; line < faces->index.count; line++) faces->index.at[line] = -1;
    const float cosine = wetting_cosine(grid->box.contact_angle);
    for (int line = 1; line < faces->index.count && cosine != 0; line++)
        for (int side = 0; side < 2 * grid->box.dimensions; side++) {
            const unsigned walled = grid_walled(grid, &grid->lines.at[line], side);
            if (!walled) continue;
            wetted_line *wetted = line_to_describe(faces, line);
            if (!wetted) return false;
            wetted->cosine[side] = wide_keep(wide_mask(walled), wide_splat(cosine));
        }
    return true;
}

bool wetting_describe(wetted_faces *faces, int cell, int side, wetted_face face) {
    ASSERT(cell >= LANES && !(face.distance < 0 || face.distance > 1));
    wetted_line *wetted = line_to_describe(faces, cell / LANES);
    if (!wetted) return false;
    const int lane = grid_lane_of(cell);
    wide3_set_lane(&wetted->normal[side], lane, face.normal);
    wetted->cosine[side][lane] = face.cosine;
    wetted->distance[side][lane] = face.distance;
    return true;
}
