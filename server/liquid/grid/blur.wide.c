#include "liquid/grid/blur.h"

INLINE void blur_lines(const blur_scratch *blur, const wide *from, wide *to, int axis, int begin, int end) {
    for (int index = begin; index < end; index++)
        to[index] =
            from[index] + (blur_rise(blur, from, index, 2 * axis) + blur_rise(blur, from, index, 2 * axis + 1)) / 4;
}

void KERNEL(blur_along_axis)(void *context, int begin, int end) {
    const blur_pass *pass = context;
    const blur_scratch blur = *pass->blur; /* a copy, whose pointers no store can change */
    for (int i = 0; i < pass->count; i++)
        UNROLLED for (int axis = 0; axis < 3; axis++) if (axis == pass->axis)
            blur_lines(&blur, pass->from[i], pass->to[i], axis, begin, end);
}
