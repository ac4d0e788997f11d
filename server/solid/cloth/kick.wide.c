/* The elastic forces and the steady loads, as a change of velocity. */
#include "solid/cloth/parts.h"

/* N, along an axis, but for the dashpots. */
INLINE wide force_on(const cloth *fabric, int first, int axis, bool woven) {
    const wide slow = wide_load(fabric->bending[axis] + first) + wide_load(fabric->nodes.loads.force[axis] + first);
    if (!woven) return wide_load(fabric->pull[0][axis] + first) + slow;
    const int row = fabric->columns;
    const float *u = fabric->pull[ALONG_U][axis] + first, *v = fabric->pull[ALONG_V][axis] + first;
    const float *diagonal = fabric->pull[ALONG_DIAGONAL][axis] + first;
    return (wide_load(u) - wide_load(u - 1)) + (wide_load(v) - wide_load(v - row)) +
           (wide_load(diagonal) - wide_load(diagonal - row - 1)) + slow;
}

/* An axis at a time, which has few enough arrays for the registers. */
INLINE void apply_forces(const cloth *fabric, int begin, int end, float span, bool woven) {
    for (int axis = 0; axis < 3; axis++)
        FOR_EACH_EIGHT (first, &fabric->nodes, begin, end) {
            const wide impulse = span * force_on(fabric, first, axis, woven);
            const wide_int loose = wide_positive(wide_load(fabric->nodes.is_free + first));
            float *velocity = fabric->nodes.velocity[axis] + first, *load = fabric->nodes.reaction[axis] + first;
            wide_store(velocity,
                       wide_load(velocity) + wide_keep(loose, impulse / wide_load(fabric->nodes.mass + first)));
            if (wide_bits(loose) != ALL_LANES) wide_store(load, wide_load(load) + wide_keep(~loose, impulse));
        }
}

void KERNEL(cloth_kick)(void *context, int begin, int end) {
    const cloth_pass pass = *(const cloth_pass *)context;
    const cloth fabric = *pass.fabric; /* a copy, whose members no store can change */
    if (fabric.shell)
        apply_forces(&fabric, begin, end, pass.span, false);
    else
        apply_forces(&fabric, begin, end, pass.span, true);
}
