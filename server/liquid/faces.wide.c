/* From the particles' sums to each cell's fill and each face's velocity. */
#include "liquid/kernels.h"

static const float LEAST_WEIGHT = 1e-20F;

void KERNEL(faces_measure_fill)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const liquid_grid *grid = &pass->water->grid;
    float share_of_cell = 1.0F / (float)pass->water->params.def->particles_per_cell;
    for (int index = begin; index < end; index++) {
        transfer_line *sums = &grid->transfers.at[index];
        wide_transpose(sums->momentum);
        wide_transpose(sums->weight);
        sums->weight[LANE_CENTRE] += sums->weight[LANES - 1];
        grid->lines.at[index].fraction = sums->weight[LANE_CENTRE] * share_of_cell;
        grid->lines.at[index].has_particles = (uint8_t)wide_bits(wide_positive(sums->weight[LANE_CENTRE]));
    }
}

/* The sums of a cell's low and high face on an axis, each with what the cell beyond has for the same face. */
INLINE void join_faces(const liquid_grid *grid, int index, int axis, wide momentum[2], wide weight[2]) {
    const grid_line *line = &grid->lines.at[index];
    const transfer_line *own = &grid->transfers.at[index];
    UNROLLED for (int high = 0; high < 2; high++) {
        int side = 2 * axis + high, lane = grid_face_lane(side), facing = grid_face_lane(side ^ 1);
        const transfer_line *other = &grid->transfers.at[line->next[side]];
        wide_int joined = wide_mask(grid_joined(line, side));
        momentum[high] =
            own->momentum[lane] + wide_keep(joined, line_beside(side, own->momentum[facing], other->momentum[facing]));
        weight[high] =
            own->weight[lane] + wide_keep(joined, line_beside(side, own->weight[facing], other->weight[facing]));
    }
}

/* Liquid comes away from a surface only if air can get in. That is taken to be so at the domain's walls, under an
 * overhang, where the free surface is unstable, and next to air. Elsewhere an obstacle can pull, as a paddle does. */
INLINE void find_aired(const liquid *water, grid_line *line) {
    const liquid_grid *grid = &water->grid;
    unsigned by_air = 0;
    UNROLLED for (int side = 0; side < SIDES; side++) {
        if (!line->cut) break;
        wide beyond = line_beside(side, line->fraction, grid->lines.at[line->next[side]].fraction);
        by_air |= grid_joined(line, side) & ~wide_bits(wide_less(wide_splat(GRID_LIQUID_FRACTION), beyond));
    }
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        bool overhead =
            (side & 1 ? -1.0F : 1.0F) * water->params.gravity[side / 2] > vec3_length(water->params.gravity) / 2;
        line->aired[side] =
            line->liquid & (grid_walled(grid, line, side) | (line->prescribed[side] & (overhead ? ALL_LANES : by_air)));
    }
}

void KERNEL(faces_take_velocity)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const liquid_grid *grid = &pass->water->grid;
    const float from_pascals = 1 / liquid_pascals(&pass->water->params, pass->step);
    vec3 gained = pass->water->params.gravity * pass->step->dt;
    for (int index = int_max(begin, 1); index < end; index++) {
        grid_line *line = &grid->lines.at[index];
        grid_fetch_ahead(grid, line);
        line->known = line->liquid = (uint8_t)wide_bits(wide_less(wide_splat(GRID_LIQUID_FRACTION), line->fraction));
        if (pass->water->params.separates_from_walls) find_aired(pass->water, line);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide momentum[2], weight[2];
            join_faces(grid, index, axis, momentum, weight);
            UNROLLED for (int high = 0; high < 2; high++) {
                int side = 2 * axis + high;
                wide_int reached = wide_positive(weight[high]); /* a face that no particle reached copies the other */
                wide velocity = wide_select(reached, momentum[high], momentum[!high]) /
                                wide_max(wide_select(reached, weight[high], weight[!high]), wide_splat(LEAST_WEIGHT));
                line->velocity[side] = faces_stop_at_wall(grid, line, side, ~line->liquid, velocity + gained[axis]);
                /* By the last step's pressure. The projection puts right what this gets clearly wrong. */
                if (pass->step->number > 0) faces_choose_parted(grid, line, side, line->pressure * from_pascals);
            }
        }
    }
}
