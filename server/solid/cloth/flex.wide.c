/* The forces of bending and twist. They are far softer than stretch, so they are held for several substeps, and found
 * for the shape that is expected part way through those. */
#include "solid/cloth/parts.h"

/* Openness is cos² of half a fold's angle. A fold's energy goes as tan² of that, so that it cannot lock as a crease,
 * until it is this tight (120 degrees). */
static const float LEAST_OPENNESS = 0.25F;

static const float TINY_FOURTH_POWER = 1e-36F; /* m⁴ */

/* m: from eight vertices to those `offset` further on, in `lead` seconds. */
INLINE wide3 edges_ahead(const cloth *fabric, int first, int offset, float lead) {
    const wide3 parting =
        wide3_subtract(wide3_load(fabric->nodes.velocity, first + offset), wide3_load(fabric->nodes.velocity, first));
    return wide3_add(cloth_edges(fabric, first, offset), wide3_times(parting, lead));
}

/* N: for the second difference `bow`, over edges whose squares are about `edge_squared`. */
INLINE wide3 moment_of(wide3 bow, float stiffness, wide share, float edge_squared, wide *least_open) {
    const wide closed = wide_keep(wide_positive(share), wide3_dot(bow, bow)) * (1 / (4 * edge_squared));
    const wide openness = wide_max(1 - closed, wide_splat(LEAST_OPENNESS));
    *least_open = wide_min(*least_open, openness);
    return wide3_scale(bow, stiffness * share / (openness * openness));
}

INLINE void flex(const cloth *fabric, int along, int first, wide3 edge, float lead, wide *least_open) {
    const wide3 bow = wide3_add(edge, edges_ahead(fabric, first, along == ALONG_U ? -1 : -fabric->columns, lead));
    const float rest = fabric->springs.length[along];
    wide3_store(fabric->moment[along], first,
                moment_of(bow, fabric->springs.flex[along], wide_load(fabric->flex_share[along] + first), rest * rest,
                          least_open));
}

void KERNEL(cloth_find_moments)(void *context, int begin, int end) {
    const cloth fabric = *((const cloth_pass *)context)->fabric; /* a copy, whose members no store can change */
    const weave *springs = &fabric.springs;
    const float lead = ((const cloth_pass *)context)->span;
    wide least_open = wide_splat(1), slant_squared = wide_zero();
    FOR_EACH_EIGHT (first, &fabric.nodes, begin, end) {
        const wide3 u = edges_ahead(&fabric, first, 1, lead), v = edges_ahead(&fabric, first, fabric.columns, lead);
        const wide3 warp = wide3_subtract(wide3_subtract(edges_ahead(&fabric, first, fabric.columns + 1, lead), u), v);
        const wide cell = wide_load(fabric.cell_share + first), both = cell * wide3_dot(u, v);
        slant_squared = wide_max(slant_squared, both * both / (wide3_dot(u, u) * wide3_dot(v, v) + TINY_FOURTH_POWER));
        wide3_store(fabric.moment[ALONG_DIAGONAL], first,
                    moment_of(warp, springs->twist, cell, springs->length[0] * springs->length[1], &least_open));
        flex(&fabric, ALONG_U, first, u, lead, &least_open);
        flex(&fabric, ALONG_V, first, v, lead, &least_open);
    }
    cloth_partial *found = &fabric.partials[begin / fabric.nodes.grain];
    found->openness = -wide_largest(-least_open);
    found->slant = sqrtf(wide_largest(slant_squared));
}

void KERNEL(cloth_sum_moments)(void *context, int begin, int end) {
    const cloth fabric = *((const cloth_pass *)context)->fabric;
    const int row = fabric.columns;
    for (int axis = 0; axis < 3; axis++)
        FOR_EACH_EIGHT (first, &fabric.nodes, begin, end) {
            const float *twist = fabric.moment[ALONG_DIAGONAL][axis] + first;
            wide_store(fabric.bending[axis] + first,
                       cloth_flex_sum(fabric.moment[ALONG_U][axis] + first, fabric.moment[ALONG_V][axis] + first, row) +
                           ((wide_load(twist - 1) - wide_load(twist)) +
                            (wide_load(twist - row) - wide_load(twist - row - 1))));
        }
}
