/* The elastic forces, as the pull of each vertex's edges. */
#include "cloth/parts.h"

/* Openness is cos² of half a fold's angle. A fold's energy goes as tan² of that, so that it cannot lock as a crease,
 * until it is this tight (120 degrees). */
static const float LEAST_OPENNESS = 0.25F;

static const float TINY_SQUARE = 1e-30F; /* m²: keeps a length of zero from being divided by */

typedef struct {
    wide strain, openness, slant;
} extremes;

INLINE wide length_of(wide3 edge) { return wide_sqrt(wide3_dot(edge, edge) + TINY_SQUARE); }

/* Returns how much the extension has changed since the last substep. */
INLINE wide remember(float *last, wide extension, bool first_substep) {
    wide change = first_substep ? wide_zero() : extension - wide_load(last);
    wide_store(last, extension);
    return change;
}

/* N: the tension of the structural springs along u or v. */
INLINE wide tension(const cloth *fabric, int along, int first, wide length, extremes *worst) {
    const weave *springs = &fabric->springs;
    float rest = springs->length[along], per_rest = 1 / rest;
    wide share = wide_load(fabric->stretch_share[along] + first),
         extension = wide_keep(wide_positive(share), length - rest);
    wide change = remember(fabric->last_extension[along] + first, extension, fabric->last_substep == 0);
    worst->strain = wide_max(worst->strain, wide_max(extension, extension + 2 * change) * per_rest);
    wide_int limited = wide_less(wide_splat(springs->knee * rest), extension);
    if (wide_bits(limited)) {
        wide stiffening;
        extension = rest * weave_effective_strain(springs, extension * per_rest, &stiffening);
        stiffening = wide_min(stiffening, wide_splat(fabric->stiffening));
        change *= stiffening * stiffening;
    }
    return springs->stretch[along] * share * (extension + CLOTH_RING_DAMPING * change);
}

/* N/m: one spring on the difference of the squares of a cell's diagonals, which is the product of its mean threads
 * whatever its shape. Provot's two would add to the stiffness in stretch. */
INLINE wide shear_tension(const cloth *fabric, int first, wide share, wide3 diagonal, wide3 other) {
    wide skew = wide3_dot(diagonal, diagonal) - wide3_dot(other, other) - fabric->springs.skew;
    wide change = remember(fabric->last_extension[ALONG_DIAGONAL] + first, skew, fabric->last_substep == 0);
    return fabric->springs.shear * share * (skew + CLOTH_RING_DAMPING * change);
}

/* What multiplies a flex term's stiffness, for the second difference `bow` over edges whose squares are about
 * `edge_squared`. */
INLINE wide fold_factor(wide3 bow, wide share, float edge_squared, extremes *worst) {
    wide closed = wide_keep(wide_positive(share), wide3_dot(bow, bow)) * (1 / (4 * edge_squared));
    wide openness = wide_max(1 - closed, wide_splat(LEAST_OPENNESS));
    worst->openness = wide_min(worst->openness, openness);
    return share / (openness * openness);
}

INLINE wide3 flex_moment(const cloth *fabric, int along, int first, wide3 edge, extremes *worst) {
    wide3 bow = cloth_edges(fabric, first, along == ALONG_U ? -1 : -fabric->columns);
    UNROLLED for (int axis = 0; axis < 3; axis++) bow.along[axis] += edge.along[axis];
    float rest = fabric->springs.length[along];
    wide stiffness = fabric->springs.flex[along] *
                     fold_factor(bow, wide_load(fabric->flex_share[along] + first), rest * rest, worst);
    UNROLLED for (int axis = 0; axis < 3; axis++) bow.along[axis] *= stiffness;
    wide3_store(fabric->moment[along], first, bow);
    return bow;
}

INLINE void find_forces(const cloth *fabric, int first, extremes *worst) {
    const weave *springs = &fabric->springs;
    wide3 u = cloth_edges(fabric, first, 1), v = cloth_edges(fabric, first, fabric->columns);
    wide3 diagonal = cloth_edges(fabric, first, fabric->columns + 1), other = wide3_subtract(v, u);
    wide3 warp = wide3_subtract(wide3_subtract(diagonal, u), v);
    wide length_u = length_of(u), length_v = length_of(v);
    wide cell = wide_load(fabric->cell_share + first), per_u = 1 / length_u, per_v = 1 / length_v;
    worst->slant = wide_max(worst->slant, cell * wide_abs(wide3_dot(u, v)) * per_u * per_v);

    wide along_u = tension(fabric, ALONG_U, first, length_u, worst) * per_u;
    wide along_v = tension(fabric, ALONG_V, first, length_v, worst) * per_v;
    wide shear = shear_tension(fabric, first, cell, diagonal, other);
    wide twist = springs->twist * fold_factor(warp, cell, springs->length[0] * springs->length[1], worst);
    wide3 moment_u = flex_moment(fabric, ALONG_U, first, u, worst),
          moment_v = flex_moment(fabric, ALONG_V, first, v, worst);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide twisting = twist * warp.along[axis], across = shear * other.along[axis];
        wide_store(fabric->pull[ALONG_U][axis] + first,
                   along_u * u.along[axis] + across - twisting + moment_u.along[axis]);
        wide_store(fabric->pull[ALONG_V][axis] + first,
                   along_v * v.along[axis] - across - twisting + moment_v.along[axis]);
        wide_store(fabric->pull[ALONG_DIAGONAL][axis] + first, shear * diagonal.along[axis] + twisting);
    }
}

void KERNEL(cloth_find_forces)(void *context, int begin, int end) {
    const cloth fabric = *((const cloth_pass *)context)->fabric; /* a copy, whose members no store can change */
    extremes worst = {wide_zero(), wide_splat(1), wide_zero()};
    for (int first = begin; first < end; first += LANES) find_forces(&fabric, first, &worst);
    cloth_partial *found = &fabric.partials[begin / fabric.grain];
    found->strain = wide_largest(worst.strain);
    found->openness = -wide_largest(-worst.openness);
    found->slant = wide_largest(worst.slant);
}
