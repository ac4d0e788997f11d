#include "liquid/tension/tension.h"

enum { SMOOTHINGS = 2 }; /* rounds of blur, for a variance of 1 cell² */

/* Rounds of blur in F. Tuned by eye: more removes more noise, and needs more sharpening. */
enum { MEAN_ROUNDS = 4 };

/* About the noise in a volume fraction that eight particles give. */
static const float FRACTION_NOISE = 0.1F;

enum { FIELDS = 14 };

static void list_fields(tension_scratch *scratch, cell_field *fields[FIELDS]) {
    cell_field *const all[FIELDS] = {&scratch->smoothed,    &scratch->gradient[0], &scratch->gradient[1],
                                     &scratch->gradient[2], &scratch->weight,      &scratch->once,
                                     &scratch->twice,       &scratch->mass,        &scratch->momentum[0],
                                     &scratch->momentum[1], &scratch->momentum[2], &scratch->bulk,
                                     &scratch->thin,        &scratch->film};
    for (int i = 0; i < FIELDS; i++) fields[i] = all[i];
}

void tension_scratch_free(tension_scratch *scratch) {
    cell_field *fields[FIELDS];
    list_fields(scratch, fields);
    for (int i = 0; i < FIELDS; i++) list_free(fields[i]);
    wetting_free(&scratch->wetted);
    blur_free(&scratch->blur);
    balance_scratch_free(&scratch->balance);
}

/* A buried cell can be liquid, with a free surface. It takes the mean curvature of the open cells that it is joined to.
 */
static void extend_to_buried(liquid_grid *grid) {
    for (grid_line *line = grid->lines.at + 1; line < grid->lines.at + grid->lines.count; line++) {
        if (!line->buried) continue;
        wide sum = wide_zero(), weights = wide_zero();
        for (int side = 0; side < SIDES; side++) {
            const grid_line *other = &grid->lines.at[line->next[side]];
            const wide_int from =
                wide_mask(grid_joined(line, side) & ~line_bits_beside(side, line->buried, other->buried));
            /* κ varies across the free surface, so a neighbour counts by how like its volume fraction is. */
            const wide unlike = line_beside(side, line->fraction, other->fraction) - line->fraction;
            const wide weight = wide_keep(from, 1 / (unlike * unlike + FRACTION_NOISE * FRACTION_NOISE));
            sum += weight * line_beside(side, line->curvature, other->curvature);
            weights += weight;
        }
        line->curvature = wide_select(wide_mask(line->buried), sum / (weights + GRID_TINY_WEIGHT), line->curvature);
    }
}

bool tension_find_curvature(const liquid_params *params, liquid_grid *grid, tension_scratch *scratch,
                            const compute *cpu) {
    const int lines = grid_line_count(grid), dimensions = grid->box.dimensions;
    ASSERT(params->tension > 0 && scratch->wetted.index.count == lines);
    cell_field *fields[FIELDS];
    list_fields(scratch, fields);
    for (int i = 0; i < FIELDS; i++)
        if (!list_renew(fields[i], lines)) return false;
    if (!blur_lay_out(&scratch->blur, grid)) return false;

    tension_pass pass = {.grid = grid,
                         .scratch = scratch,
                         .fraction = scratch->smoothed.at,
                         .capillary_speed = liquid_capillary_speed(params),
                         .line_friction = wetting_line_friction(params)};
    kernel_for(cpu, lines, GRID_GRAIN, tension_read_grid, &pass);
    cell_field *const carried[] = {&scratch->bulk, &scratch->mass, &scratch->momentum[0], &scratch->momentum[1],
                                   &scratch->momentum[2]};
    blur_fields(&scratch->blur, carried, 2 + dimensions, SMOOTHINGS, cpu);
    kernel_for(cpu, lines, GRID_GRAIN, tension_find_films, &pass);
    blur_fields(&scratch->blur, (cell_field *[]){&scratch->film}, 1, SMOOTHINGS, cpu);
    kernel_for(cpu, lines, GRID_GRAIN, tension_move_angles, &pass);

    /* The smoothing alternates between c's array and one of the blur's spare ones. */
    pass.smoother = scratch->blur.spare[0].at;
    for (int turn = 0; turn < SMOOTHINGS * dimensions; turn++) {
        pass.axis = turn % dimensions;
        kernel_for(cpu, lines, GRID_GRAIN, tension_smooth, &pass);
        wide *smoother = pass.smoother;
        pass.smoother = pass.fraction;
        pass.fraction = smoother;
    }
    ASSERT(pass.fraction == scratch->smoothed.at); /* the number of turns is even */

    if (host_has_stopped()) return false;
    kernel_for(cpu, lines, GRID_GRAIN, tension_find_gradients, &pass);
    kernel_for(cpu, lines, GRID_GRAIN, tension_weigh_divergence, &pass);
    blur_fields(&scratch->blur, (cell_field *[]){&scratch->weight, &scratch->once, &scratch->thin}, 3, MEAN_ROUNDS,
                cpu);
    kernel_for(cpu, lines, GRID_GRAIN, tension_weigh_again, &pass);
    blur_fields(&scratch->blur, (cell_field *[]){&scratch->twice}, 1, MEAN_ROUNDS, cpu);
    kernel_for(cpu, lines, GRID_GRAIN, tension_write_curvature, &pass);
    extend_to_buried(grid);
    return true;
}

vec3 tension_bulk_gradient(const liquid_grid *grid, const tension_scratch *scratch, int cell) {
    const float *bulk = (const float *)scratch->bulk.at;
    const uint8_t *open = scratch->blur.lines.at[cell / LANES].open;
    vec3 sum = vec3_all(0), faces = vec3_all(0);
    for (int side = 0; side < SIDES; side++) {
        if (!(open[side] >> grid_lane_of(cell) & 1)) continue;
        const float rise = bulk[grid_cell_beside(grid, cell, side)] - bulk[cell];
        sum[side / 2] += side & 1 ? rise : -rise;
        faces[side / 2]++;
    }
    return sum / quad_max(faces, (vec3){1, 1, 1, 1});
}

vec3 tension_pull(const liquid_params *params, const liquid_grid *grid, const tension_scratch *scratch, int cell,
                  int side) {
    const wetted_line *wetted = wetting_of(&scratch->wetted, cell / LANES);
    ASSERT(wetted);
    const vec3 normal = wide3_lane(&wetted->normal[side], grid_lane_of(cell));
    const float cosine = wetted->cosine[side][grid_lane_of(cell)], sine = sqrtf(1 - cosine * cosine);
    if (vec3_length(tension_bulk_gradient(grid, scratch, cell)) == 0) return vec3_all(0);
    vec3 along = vec3_all(0);
    for (int axis = 0; axis < 3; axis++) along[axis] = scratch->gradient[axis].at[cell / LANES][grid_lane_of(cell)];
    along -= normal * vec3_dot(normal, along);
    return (normal * (sine * vec3_length(along)) + along * cosine) *
           (params->tension * (float)params->cell * fabsf(normal[side / 2]));
}
