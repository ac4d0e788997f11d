#include "liquid/transfer/extrapolate.h"

#include "liquid/grid/face_conditions.h"

typedef struct {
    const grid_line *own, *beside[SIDES];
    wide_int from[SIDES];   /* the cells that have a known neighbour on that side */
    unsigned closed[SIDES]; /* the cells whose face there is blocked, or on a wall */
    wide share;             /* one over the number of those */
} known_neighbours;

/* `offset` is that of `velocity` or of `displacement` in a grid_line. */
INLINE void extend_field(const known_neighbours *near, size_t offset, wide out[LANES]) {
    const wide *own = (const wide *)((const char *)near->own + offset);
    UNROLLED for (int face = 0; face < SIDES; face++) {
        wide sum = wide_zero(), shared = wide_zero();
        UNROLLED for (int side = 0; side < SIDES; side++) {
            const wide *other = (const wide *)((const char *)near->beside[side] + offset);
            int nearest = side / 2 == face / 2 ? side ^ 1 : face;
            wide value = line_beside(side, own[nearest], other[nearest]);
            sum += wide_keep(near->from[side], value);
            if (side == face) shared = value;
        }
        out[grid_face_lane(face)] = wide_select(near->from[face], shared, sum * near->share);
    }
}

/* Where a transfer_line has room for a component of the spin, beside the faces. */
INLINE wide *proposed_spin(transfer_line *proposed, int axis) {
    return axis < 2 ? &proposed->velocity[LANE_CENTRE + 4 * axis] : &proposed->displacement[LANE_CENTRE];
}

/* Gives the cells their known neighbours' mean spin, and adds to their faces what that spin makes of the way from
 * there. */
INLINE void extend_spin(const known_neighbours *near, transfer_line *out) {
    wide3 spin = {0}, turned = {0};
    UNROLLED for (int side = 0; side < SIDES; side++) {
        wide3 beside;
        UNROLLED for (int axis = 0; axis < 3; axis++) beside.along[axis] =
            wide_keep(near->from[side], line_beside(side, near->own->spin[axis], near->beside[side]->spin[axis]));
        const int first = (side / 2 + 1) % 3, second = (side / 2 + 2) % 3;
        const float way = side & 1 ? -1 : 1;
        spin = wide3_add(spin, beside);
        turned.along[first] += way * beside.along[second];
        turned.along[second] -= way * beside.along[first];
    }
    UNROLLED for (int axis = 0; axis < 3; axis++) * proposed_spin(out, axis) = spin.along[axis] * near->share;
    UNROLLED for (int face = 0; face < SIDES; face++) out->velocity[grid_face_lane(face)] +=
        wide_keep(~near->from[face], turned.along[face / 2] * near->share);
}

/* Adds a displacement that cancels the divergence of the extended velocity, at the faces that look away from the known
 * neighbours. */
INLINE void keep_volume(const known_neighbours *near, float dt_over_cell, transfer_line *out) {
    wide outflow = wide_zero(), count = wide_zero();
    wide_int is_outer[SIDES];
    UNROLLED for (int side = 0; side < SIDES; side++) {
        outflow += side & 1 ? out->velocity[grid_face_lane(side)] : -out->velocity[grid_face_lane(side)];
        is_outer[side] = near->from[side ^ 1] & ~near->from[side] & ~wide_mask(near->closed[side]);
        count += wide_keep(is_outer[side], wide_splat(1));
    }
    const wide inwards = dt_over_cell * outflow / wide_max(count, wide_splat(1));
    UNROLLED for (int side = 0; side < SIDES; side++) out->displacement[grid_face_lane(side)] +=
        wide_keep(is_outer[side], side & 1 ? -inwards : inwards);
}

void KERNEL(extrapolate_propose)(void *context, int begin, int end) {
    const extrapolate_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = int_max(begin, 1); index < end; index++) {
        grid_line *line = &grid->lines.at[index];
        unsigned unknown = line->has_particles & ~line->known, reached = 0;
        line->reached = 0;
        if (!unknown) continue;
        known_neighbours near;
        near.own = line;
        wide count = wide_zero();
        UNROLLED for (int side = 0; side < SIDES; side++) {
            near.beside[side] = &grid->lines.at[line->next[side]];
            unsigned from =
                unknown & grid_joined(line, side) & line_bits_beside(side, line->known, near.beside[side]->known);
            near.from[side] = wide_mask(from);
            near.closed[side] = line->blocked[side] | grid_walled(grid, line, side);
            count += wide_keep(near.from[side], wide_splat(1));
            reached |= from;
        }
        if (!reached) continue;
        line->reached = (uint8_t)reached;
        near.share = 1 / wide_max(count, wide_splat(1));
        extend_field(&near, offsetof(grid_line, velocity), grid->transfers.at[index].velocity);
        extend_field(&near, offsetof(grid_line, displacement), grid->transfers.at[index].displacement);
        extend_spin(&near, &grid->transfers.at[index]);
        keep_volume(&near, pass->dt_over_cell, &grid->transfers.at[index]);
    }
}

INLINE void commit(const liquid_grid *grid, grid_line *line, transfer_line *proposed) {
    if (!line->reached) return;
    wide_int reached = wide_mask(line->reached);
    UNROLLED for (int side = 0; side < SIDES; side++) {
        wide velocity = face_prevent_penetration(grid, line, side, ALL_LANES, proposed->velocity[grid_face_lane(side)]);
        line->velocity[side] = wide_select(reached, velocity, line->velocity[side]);
        line->displacement[side] =
            wide_select(reached, proposed->displacement[grid_face_lane(side)], line->displacement[side]);
    }
    UNROLLED for (int axis = 0; axis < 3; axis++) line->spin[axis] =
        wide_select(reached, *proposed_spin(proposed, axis), line->spin[axis]);
    line->known |= line->reached;
}

void KERNEL(extrapolate_commit)(void *context, int begin, int end) {
    const liquid_grid *grid = context;
    for (int index = begin; index < end; index++) commit(grid, &grid->lines.at[index], &grid->transfers.at[index]);
}

void KERNEL(extrapolate_publish)(void *context, int begin, int end) {
    const liquid_grid *grid = context;
    for (int index = begin; index < end; index++) {
        grid_line *line = &grid->lines.at[index];
        transfer_line *samples = &grid->transfers.at[index];
        commit(grid, line, samples);
        grid_lay_out_by_cell(line->velocity, line->fraction, samples->velocity);
        grid_lay_out_by_cell(line->displacement, wide_keep(wide_mask(line->liquid), wide_splat(1)),
                             samples->displacement);
    }
}
