#include "solid/cloth/forces/air.h"

static const float PLATE_DRAG = 1.2F;  /* C_d: the usual value for a flat plate, face on */
static const float TINY_AREA = 1e-18F; /* m²: guards against dividing by zero */

INLINE wide3 winds_at(const air_pass *pass, int first) {
    if (!pass->is_gusty) return wide3_splat(vec3_of(pass->air->wind));
    vec3 each[LANES];
    for (int lane = 0; lane < LANES; lane++) each[lane] = air_gusty_wind(pass, first + lane);
    return wide3_pack(each);
}

void KERNEL(air_find_drag)(void *context, int begin, int end) {
    const air_pass *pass = context;
    const node_set *nodes = pass->nodes;
    const float drag_density = PLATE_DRAG * (float)pass->air->density / 2;
    for (int first = begin; first < end; first += LANES) {
        wide3 normal = wide3_load(nodes->normal, first);
        const wide area = wide_sqrt(wide3_dot(normal, normal));
        UNROLLED for (int axis = 0; axis < 3; axis++) normal.along[axis] /= wide_max(area, wide_splat(TINY_AREA));
        const wide wind = wide3_dot(winds_at(pass, first), normal);
        const wide speed = wide3_dot(wide3_load(nodes->velocity, first), normal);
        wide3_store(nodes->normal, first, normal);
        wide_store(nodes->loads.wind + first, wind);
        wide_store(nodes->loads.air_drag + first, drag_density * area * wide_abs(wind - speed));
    }
}
