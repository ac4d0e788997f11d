/* Contact with the walls, for kernels. The walls are planes along the axes, so each of their rows has one entry, and is
 * solved exactly by clamping one component of a node's velocity (node_limits). */
#ifndef DYNAMICS_ROWS_WALL_CONTACT_H
#define DYNAMICS_ROWS_WALL_CONTACT_H

#include "solid/nodes.h"

/* Whether any of eight nodes may reach a limit in `span` seconds. */
INLINE bool wall_contact_is_near(const node_set *nodes, int first, float span, wide3 velocity) {
    const float to_fixed = span / (float)nodes->unit, rounding = NODES_ROUNDING;
    wide_int clear = ~(wide_int){0};
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const float low = (float)nodes->limits.low[axis], high = (float)nodes->limits.high[axis];
        const wide end = wide_from_int(wide_load_int(nodes->position[axis] + first)) + velocity.along[axis] * to_fixed;
        clear &= wide_less(wide_abs(end - (low + high) / 2), wide_splat((high - low) / 2 - rounding));
    }
    return wide_bits(clear) != ALL_LANES;
}

/* Changes the velocities of eight nodes that are about to move for `span` seconds, so that no free one crosses a limit,
 * or goes further beyond one. By Coulomb's law, a node that loses the speed Δv across a wall loses up to friction x Δv
 * along it. False if no wall is in reach. */
INLINE bool wall_contact_solve(const node_set *nodes, int first, float span, wide3 *velocity) {
    if (__builtin_expect(!wall_contact_is_near(nodes, first, span, *velocity), 1)) return false;
    const wide_int is_free = wide_positive(wide_load(nodes->is_free + first));
    const float to_speed = (float)nodes->unit / span;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide_int at = wide_load_int(nodes->position[axis] + first);
        wide least = wide_min(wide_from_int(nodes->limits.low[axis] - at) * to_speed, wide_zero());
        wide most = wide_max(wide_from_int(nodes->limits.high[axis] - at) * to_speed, wide_zero());
        wide allowed = wide_min(wide_max(velocity->along[axis], least), most);
        wide lost = wide_keep(is_free, wide_abs(allowed - velocity->along[axis]));
        if (!wide_bits(wide_positive(lost))) continue;
        wide *first_way = &velocity->along[(axis + 1) % 3], *second_way = &velocity->along[(axis + 2) % 3];
        wide sliding = wide_sqrt(*first_way * *first_way + *second_way * *second_way + TINY_SQUARE);
        wide kept = 1 - wide_min(nodes->limits.friction * lost / sliding, wide_splat(1));
        *first_way *= kept;
        *second_way *= kept;
        velocity->along[axis] = wide_select(is_free, allowed, velocity->along[axis]);
    }
    return true;
}

#endif
