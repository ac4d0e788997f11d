#include "solid/cloth/parts.h"

/* Wrinkles at the scale of the mesh fade at this rate, in 1/s. Undamped, they crinkle a drape. No interval takes more
 * than a share of them, or both directions together would overshoot: in the longest, that is a rate of 150. */
static const float WRINKLE_DAMPING = 200, MOST_WRINKLE_LOSS = 0.5F;

INLINE wide3 from_first_vertex(const cloth_pass *pass, int first) {
    const cloth *fabric = pass->fabric;
    wide3 offset;
    UNROLLED for (int axis = 0; axis < 3; axis++) offset.along[axis] =
        wide_from_int(wide_load_int(fabric->nodes.position[axis] + first) - fabric->nodes.position[axis][pass->first]) *
        (float)fabric->nodes.unit;
    return offset;
}

/* 1 for each of eight vertices that comes before `end`, and that no pin holds. */
INLINE wide loose_before(const cloth *fabric, int first, int end) {
    return wide_keep(wide_less((wide){0, 1, 2, 3, 4, 5, 6, 7}, wide_splat((float)(end - first))),
                     wide_load(fabric->nodes.is_free + first));
}

void KERNEL(cloth_sum_motion)(void *context, int begin, int end) {
    const cloth_pass *pass = context;
    const cloth *fabric = pass->fabric;
    wide sums[SUMS] = {0};
    for (int first = pass->first + begin; first < pass->first + end; first += LANES) {
        wide mass = wide_load(fabric->nodes.mass + first) * loose_before(fabric, first, pass->first + end);
        wide3 offset = from_first_vertex(pass, first), velocity = wide3_load(fabric->nodes.velocity, first);
        wide3 spin = wide3_cross(offset, velocity);
        sums[SUM_MASS] += mass;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            sums[SUM_POSITION + axis] += mass * offset.along[axis];
            sums[SUM_VELOCITY + axis] += mass * velocity.along[axis];
            sums[SUM_SPIN + axis] += mass * spin.along[axis];
            sums[SUM_SQUARES + axis] += mass * offset.along[axis] * offset.along[axis];
            sums[SUM_PRODUCTS + axis] += mass * offset.along[(axis + 1) % 3] * offset.along[(axis + 2) % 3];
        }
    }
    for (int i = 0; i < SUMS; i++) fabric->partials[begin / fabric->nodes.grain].sums[i] = wide_sum(sums[i]);
}

void KERNEL(cloth_relax)(void *context, int begin, int end) {
    const cloth_pass *pass = context;
    const cloth *fabric = pass->fabric;
    const float decay = (float)fabric->def->material.damping * pass->span,
                share = float_min(decay / (1 + decay / 2), 1);
    wide3 taken = wide3_splat(vec3_all(0));
    for (int first = pass->first + begin; first < pass->first + end; first += LANES) {
        wide3 offset = wide3_subtract(from_first_vertex(pass, first), wide3_splat(pass->rigid.center));
        wide3 turning = wide3_cross(wide3_splat(pass->rigid.spin), offset),
              velocity = wide3_load(fabric->nodes.velocity, first);
        wide shares = share * loose_before(fabric, first, pass->first + end);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide lost = shares * (velocity.along[axis] - (pass->rigid.mean[axis] + turning.along[axis]));
            velocity.along[axis] -= lost;
            taken.along[axis] += lost * wide_load(fabric->nodes.mass + first);
        }
        wide3_store(fabric->nodes.velocity, first, velocity);
    }
    for (int axis = 0; axis < 3; axis++)
        fabric->partials[begin / fabric->nodes.grain].sums[SUM_VELOCITY + axis] = wide_sum(taken.along[axis]);
}

/* The damping acts on the rate of each second difference's length, which no rigid motion changes. */
void KERNEL(cloth_find_wrinkles)(void *context, int begin, int end) {
    const cloth_pass *pass = context;
    const cloth *fabric = pass->fabric;
    const float strength = float_min(WRINKLE_DAMPING * pass->span, MOST_WRINKLE_LOSS) / 16 * fabric->springs.mass;
    for (int along = 0; along < 2; along++) {
        const int step = along == ALONG_U ? 1 : fabric->columns;
        const float flat = 1e-8F * fabric->springs.length[along] * fabric->springs.length[along];
        FOR_EACH_EIGHT (first, &fabric->nodes, begin, end) {
            wide3 bow = cloth_edges(fabric, first, step), behind = cloth_edges(fabric, first, -step), rate;
            UNROLLED for (int axis = 0; axis < 3; axis++) {
                const float *velocity = fabric->nodes.velocity[axis] + first;
                bow.along[axis] += behind.along[axis];
                rate.along[axis] = wide_load(velocity + step) - 2 * wide_load(velocity) + wide_load(velocity - step);
            }
            wide amount = strength * wide_load(fabric->flex_share[along] + first) * wide3_dot(bow, rate) /
                          (wide3_dot(bow, bow) + flat);
            UNROLLED for (int axis = 0; axis < 3; axis++)
                wide_store(fabric->wrinkle[along][axis] + first, amount * bow.along[axis]);
        }
    }
}

void KERNEL(cloth_smooth_wrinkles)(void *context, int begin, int end) {
    const cloth *fabric = ((const cloth_pass *)context)->fabric;
    FOR_EACH_EIGHT (first, &fabric->nodes, begin, end) {
        wide_int loose = wide_positive(wide_load(fabric->nodes.is_free + first));
        wide lightness = wide_keep(loose, 1 / wide_load(fabric->nodes.mass + first));
        wide3 impulse, velocity = wide3_load(fabric->nodes.velocity, first);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            impulse.along[axis] = cloth_flex_sum(fabric->wrinkle[ALONG_U][axis] + first,
                                                 fabric->wrinkle[ALONG_V][axis] + first, fabric->columns);
            velocity.along[axis] += lightness * impulse.along[axis];
        }
        nodes_add_reactions(&fabric->nodes, first, loose, impulse);
        wide3_store(fabric->nodes.velocity, first, velocity);
    }
}
