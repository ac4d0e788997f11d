/* A mesh's forces of bending. The tilt of the normal at each edge has no mass: every pass moves it a step of Jacobi's
 * towards where the wings' moments agree, which can only take energy out. */
#include "solid/cloth/shell.h"

static const float TINY = 1e-24F;

/* Radians. A greater change between passes is a wing turning inside out, which is not worth damping. */
static const float MOST_CHANGE = 0.5F;

/* From -pi to pi, and good to 1 %, or to 1e-4 within a right angle: Padé's arc tangent of a quarter of the angle. */
INLINE wide angle_of(wide cosine, wide sine) {
    UNROLLED for (int halving = 0; halving < 2; halving++) cosine += wide_sqrt(cosine * cosine + sine * sine + TINY);
    wide tangent = sine / wide_max(cosine, wide_abs(sine) + TINY), square = tangent * tangent;
    return tangent * (60 + 16 * square) / (15 + 9 * square);
}

INLINE wide3 scaled(wide3 a, wide by) { return (wide3){{a.along[0] * by, a.along[1] * by, a.along[2] * by}}; }

/* Returns the change of angle since rest, and keeps its gradients. */
INLINE wide measure_angle(hinge_block *block, const wide3 edges[3]) {
    wide per_length = 1 / wide_sqrt(wide3_dot(edges[0], edges[0]) + TINY), heights = wide_zero(), feet[2];
    wide3 way = scaled(edges[0], per_length), *tips = block->gradients + 2;
    /* Each is as long as its wing is high. */
    const wide3 normals[2] = {wide3_cross(way, edges[1]), wide3_cross(edges[2], way)};
    UNROLLED for (int wing = 0; wing < 2; wing++) {
        wide square = wide3_dot(normals[wing], normals[wing]) + TINY;
        tips[wing] = scaled(normals[wing], 1 / square);
        feet[wing] = wide3_dot(edges[wing + 1], way) * per_length;
        heights += square;
    }
    block->gradients[0] = shell_blend(feet[0] - 1, tips[0], feet[1] - 1, tips[1]);
    block->gradients[1] = shell_blend(-feet[0], tips[0], -feet[1], tips[1]);
    wide to_unit = 1 / heights, cosine = wide3_dot(normals[0], normals[1]) * to_unit;
    wide sine = wide3_dot(normals[0], edges[2]) * to_unit;
    return angle_of(cosine * block->rest_cosine + sine * block->rest_sine,
                    sine * block->rest_cosine - cosine * block->rest_sine);
}

void KERNEL(shell_measure_bends)(void *context, int begin, int end) {
    const cloth *fabric = ((const cloth_pass *)context)->fabric;
    const shell model = *fabric->shell;
    for (int index = begin; index < end; index++) {
        hinge_block *block = &model.hinges[index];
        wide3 edges[3];
        shell_edges(model.places, (float)fabric->nodes.unit, block->corners, 3, edges);
        wide angle = measure_angle(block, edges), first = block->gauge * angle * block->split + block->tilt;
        block->change = wide_clamp(angle - block->last_angle, -MOST_CHANGE, MOST_CHANGE);
        block->last_angle = angle;
        wide_store(model.bends + 2 * LANES * (size_t)index, first);
        wide_store(model.bends + 2 * LANES * (size_t)index + LANES, block->gauge * angle - first);
    }
}

INLINE wide bends_at(const float *bends, const wide_int *places) {
    const wide_int at = *places;
    return (wide){bends[at[0]], bends[at[1]], bends[at[2]], bends[at[3]],
                  bends[at[4]], bends[at[5]], bends[at[6]], bends[at[7]]};
}

/* A crushed hinge fades as a whole, so that it still keeps momentum and its damping still takes energy out. */
INLINE void turn_wings(const hinge_block *block, wide moment, quad *slots) {
    wide lightness = wide_zero();
    UNROLLED for (int i = 0; i < 4; i++) lightness +=
        block->lightness[i] * wide3_dot(block->gradients[i], block->gradients[i]);
    moment /= wide_max(lightness, wide_splat(1));
    UNROLLED for (int i = 0; i < 4; i++) shell_store_forces(slots + i * LANES, scaled(block->gradients[i], -moment));
}

/* A force that is held comes late, which would add energy, so it is found for a little beyond the middle of its time.
 */
void KERNEL(shell_bend)(void *context, int begin, int end) {
    const cloth_pass *pass = context;
    const shell model = *pass->fabric->shell;
    const float hold = (float)model.hold, rate = pass->span > 0 ? 1 / pass->span : 0;
    const float lead = pass->span > 0 ? (hold - 1) / (2 * hold) + CLOTH_RING_DAMPING : 0;
    for (int index = begin; index < end; index++) {
        hinge_block *block = &model.hinges[index];
        wide moments[2];
        UNROLLED for (int wing = 0; wing < 2; wing++) moments[wing] =
            block->stiffness[wing][0] * wide_load(model.bends + (2 * (size_t)index + wing) * LANES) +
            block->stiffness[wing][1] * bends_at(model.bends, &block->others[wing][0]) +
            block->stiffness[wing][2] * bends_at(model.bends, &block->others[wing][1]);
        block->tilt = block->tilt_kept * block->tilt - block->give * (moments[0] - moments[1]);
        wide moment = block->gauge * (moments[1] + block->split * (moments[0] - moments[1]));
        wide damped = moment + lead * (moment - block->last_moment) + rate * block->damping * block->change;
        block->last_moment = moment;
        turn_wings(block, damped, model.hinge_forces.forces + 4 * LANES * (size_t)index);
    }
}
