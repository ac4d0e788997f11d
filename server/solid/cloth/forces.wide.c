/* The forces of stretch and shear, as the pull of each vertex's edges. */
#include "solid/cloth/parts.h"

INLINE wide length_of(wide3 edge) { return wide_sqrt(wide3_dot(edge, edge) + TINY_SQUARE); }

/* Returns how much the extension has changed since the last substep. */
INLINE wide remember(float *last, wide extension, bool first_substep) {
    wide change = first_substep ? wide_zero() : extension - wide_load(last);
    wide_store(last, extension);
    return change;
}

/* N/m: the tension of the structural springs along u or v, over their length. `longest` keeps the greatest extension,
 * now or soon. */
INLINE wide tension(const cloth *fabric, int along, int first, wide length, bool first_substep, wide *longest) {
    const weave *springs = &fabric->springs;
    const float rest = springs->length[along];
    wide share = wide_load(fabric->stretch_share[along] + first),
         extension = wide_keep(wide_positive(share), length - rest);
    wide change = remember(fabric->last_extension[along] + first, extension, first_substep);
    *longest = wide_max(*longest, wide_max(extension, extension + 2 * change));
    if (__builtin_expect(wide_bits(wide_less(wide_splat(springs->knee * rest), extension)), 0)) {
        wide stiffening;
        extension = rest * weave_effective_strain(springs, extension * (1 / rest), &stiffening);
        stiffening = wide_min(stiffening, wide_splat(fabric->stiffening));
        change *= stiffening * stiffening;
    }
    return springs->stretch[along] * share * (extension + CLOTH_RING_DAMPING * change) / length;
}

/* N/m: one spring on the difference of the squares of a cell's diagonals, which is the product of its mean threads
 * whatever its shape. Provot's two would add to the stiffness in stretch. */
INLINE wide shear_tension(const cloth *fabric, int first, wide3 diagonal, wide3 other, bool first_substep) {
    wide skew = wide3_dot(diagonal, diagonal) - wide3_dot(other, other) - fabric->springs.skew;
    wide change = remember(fabric->last_extension[ALONG_DIAGONAL] + first, skew, first_substep);
    return fabric->springs.shear * wide_load(fabric->cell_share + first) * (skew + CLOTH_RING_DAMPING * change);
}

INLINE void find_pulls(const cloth *fabric, int first, bool first_substep, wide longest[2]) {
    const wide3 u = cloth_edges(fabric, first, 1), v = cloth_edges(fabric, first, fabric->columns);
    const wide3 diagonal = cloth_edges(fabric, first, fabric->columns + 1), other = wide3_subtract(v, u);
    const wide shear = shear_tension(fabric, first, diagonal, other, first_substep);
    wide3_store(fabric->pull[ALONG_DIAGONAL], first, wide3_scale(diagonal, shear));
    const wide along_u = tension(fabric, ALONG_U, first, length_of(u), first_substep, &longest[ALONG_U]);
    const wide along_v = tension(fabric, ALONG_V, first, length_of(v), first_substep, &longest[ALONG_V]);
    const wide3 across = wide3_scale(other, shear);
    wide3_store(fabric->pull[ALONG_U], first, wide3_add(wide3_scale(u, along_u), across));
    wide3_store(fabric->pull[ALONG_V], first, wide3_subtract(wide3_scale(v, along_v), across));
}

void KERNEL(cloth_find_pulls)(void *context, int begin, int end) {
    const cloth fabric = *((const cloth_pass *)context)->fabric; /* a copy, whose members no store can change */
    wide longest[2] = {0};
    FOR_EACH_EIGHT (first, &fabric.nodes, begin, end)
        find_pulls(&fabric, first, fabric.nodes.last_substep == 0, longest);
    fabric.partials[begin / fabric.nodes.grain].strain = wide_largest(
        wide_max(longest[ALONG_U] / fabric.springs.length[ALONG_U], longest[ALONG_V] / fabric.springs.length[ALONG_V]));
}
