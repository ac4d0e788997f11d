/* What the domain's walls do to eight vertices that are about to move for `drift` seconds. For kernels. */
#ifndef SOLID_CLOTH_WALLS_H
#define SOLID_CLOTH_WALLS_H

#include "math/wide.h"
#include "solid/cloth/cloth.h"

INLINE bool cloth_nears_a_wall(const cloth *fabric, int first, float drift, wide3 velocity) {
    const float to_counts = drift / (float)fabric->unit, rounding = CLOTH_ROUNDING;
    wide_int clear = ~(wide_int){0};
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const float low = (float)fabric->low[axis], high = (float)fabric->high[axis];
        const wide end =
            wide_from_int(wide_load_int(fabric->position[axis] + first)) + velocity.along[axis] * to_counts;
        clear &= wide_less(wide_abs(end - (low + high) / 2), wide_splat((high - low) / 2 - rounding));
    }
    return wide_bits(clear) != ALL_LANES;
}

/* No vertex moves into a wall, or deeper into its gap. Coulomb friction acts on the speed that it had to lose. False
 * if no wall is in reach.  */
INLINE bool cloth_meet_walls(const cloth *fabric, int first, float drift, wide3 *velocity) {
    if (__builtin_expect(!cloth_nears_a_wall(fabric, first, drift, *velocity), 1)) return false;
    const wide_int loose = wide_positive(wide_load(fabric->loose + first));
    const float to_speed = (float)fabric->unit / drift;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide_int at = wide_load_int(fabric->position[axis] + first);
        wide least = wide_min(wide_from_int(fabric->low[axis] - at) * to_speed, wide_zero());
        wide most = wide_max(wide_from_int(fabric->high[axis] - at) * to_speed, wide_zero());
        wide allowed = wide_min(wide_max(velocity->along[axis], least), most);
        wide lost = wide_keep(loose, wide_abs(allowed - velocity->along[axis]));
        if (!wide_bits(wide_positive(lost))) continue;
        wide *first_way = &velocity->along[(axis + 1) % 3], *second_way = &velocity->along[(axis + 2) % 3];
        wide sliding = wide_sqrt(*first_way * *first_way + *second_way * *second_way + TINY_SQUARE);
        wide kept = 1 - wide_min(fabric->wall_friction * lost / sliding, wide_splat(1));
        *first_way *= kept;
        *second_way *= kept;
        velocity->along[axis] = wide_select(loose, allowed, velocity->along[axis]);
    }
    return true;
}

#endif
