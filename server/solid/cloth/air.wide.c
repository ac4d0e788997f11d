#include "solid/cloth/parts.h"

static const float PLATE_DRAG = 1.2F; /* the drag coefficient of a flat plate, face on */

/* m: half of the way from the vertex before to the one after, along u or v. On the border, one is the vertex itself. */
INLINE wide3 span_along(const cloth *fabric, int first, int along) {
    const int step = along == ALONG_U ? 1 : fabric->columns;
    const float *share = fabric->stretch_share[along] + first;
    const wide3 ahead = wide3_select(wide_positive(wide_load(share)), cloth_edges(fabric, first, step), (wide3){0});
    const wide3 behind =
        wide3_select(wide_positive(wide_load(share - step)), cloth_edges(fabric, first, -step), (wide3){0});
    return wide3_times(wide3_subtract(ahead, behind), 0.5F);
}

/* m²: each vertex's share of the surface, along its normal. */
INLINE wide3 areas_at(const cloth *fabric, int first) {
    if (fabric->shell) return wide3_load(fabric->nodes.normal, first);
    const wide3 across = cloth_is_strip(fabric) ? wide3_splat((vec3){0, 0, -fabric->springs.length[1], 0})
                                                : span_along(fabric, first, ALONG_V);
    return wide3_cross(across, span_along(fabric, first, ALONG_U));
}

INLINE wide3 winds_at(const air_pass *pass, int first) {
    if (!pass->gusty) return wide3_splat(vec3_of(pass->fabric->setting.air->wind));
    vec3 each[LANES];
    for (int lane = 0; lane < LANES; lane++) each[lane] = air_gusty_wind(pass->fabric, first + lane, pass->time);
    return wide3_pack(each);
}

void KERNEL(cloth_meet_air)(void *context, int begin, int end) {
    const air_pass *pass = context;
    const cloth *fabric = pass->fabric;
    const float half_density = PLATE_DRAG * (float)fabric->setting.air->density / 2, tiny_area = 1e-18F;
    for (int first = begin; first < end; first += LANES) {
        const wide3 area = areas_at(fabric, first);
        const wide size = wide_sqrt(wide3_dot(area, area));
        wide3 normal;
        UNROLLED for (int axis = 0; axis < 3; axis++) normal.along[axis] =
            area.along[axis] / wide_max(size, wide_splat(tiny_area));
        const wide wind = wide3_dot(winds_at(pass, first), normal);
        const wide speed = wide3_dot(wide3_load(fabric->nodes.velocity, first), normal);
        wide3_store(fabric->nodes.normal, first, normal);
        wide_store(fabric->nodes.loads.wind + first, wind);
        wide_store(fabric->nodes.loads.air_drag + first, half_density * size * wide_abs(wind - speed));
    }
}
