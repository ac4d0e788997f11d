#include "liquid/tension/wetting.h"

#include "math/trig.h"

void wetting_free(wetted_faces *faces) {
    list_free(&faces->index);
    list_free(&faces->lines);
}

float wetting_cosine(double contact_angle) { return (float)trig_of_degrees(contact_angle).cosine; }

/* ζ over √(μ μ₀), where μ₀ = √(ρ σ l) for the capillary length l. Drops that spread give about 0.1 Pa·s for water, and
 * a rise as √μ (Carlson, Bellani and Amberg 2012). Tuned by eye to that: it also depends on the solid. */
static const double LINE_FRICTION = 5;

float wetting_line_friction(const liquid_params *params) {
    const liquid_def *def = params->def;
    const double gravity = params->cell / (params->fall_time * params->fall_time);
    const double length = sqrt(def->surface_tension / (def->density * gravity));
    return (float)(LINE_FRICTION * sqrt(def->viscosity * sqrt(def->density * def->surface_tension * length)) /
                   def->surface_tension);
}

/* Finds a line's description, or adds one of faces that nobody has described. NULL if memory ran out. */
static wetted_line *line_to_describe(wetted_faces *faces, int line) {
    ASSERT_INDEX(line, faces->index.count);
    if (faces->index.at[line] < 0) {
        wetted_line plain;
        for (int side = 0; side < SIDES; side++) {
            plain.normal[side] = wide3_splat(-side_outwards(side));
            plain.velocity[side] = wide3_splat(vec3_all(0));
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
    for (int line = 1; line < faces->index.count; line++)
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
    wide3_set_lane(&wetted->velocity[side], lane, face.velocity);
    wetted->cosine[side][lane] = face.cosine;
    wetted->distance[side][lane] = face.distance;
    return true;
}
