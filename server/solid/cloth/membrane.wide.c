/* A mesh's forces in its own plane, and the sums of all its forces. */
#include "solid/cloth/shell.h"

/* A thread that is crushed to less than this share of its length pushes back less and less, so that it has no
 * direction to lose. */
static const float CRUSHED = 0.6F;

void KERNEL(shell_pack_places)(void *context, int begin, int end) {
    const cloth *fabric = ((const cloth_pass *)context)->fabric;
    quad_int *places = fabric->shell->places;
    for (int first = begin; first < end; first += LANES) {
        wide3 bits;
        quad each[LANES];
        UNROLLED for (int axis = 0; axis < 3; axis++) bits.along[axis] =
            (wide)wide_load_int(fabric->nodes.position[axis] + first);
        wide3_unpack(bits, each);
        memcpy(places + first, each, sizeof each);
    }
}

/* Applies the strain limit to `strains`. Returns its tangent, a little ahead of where the triangle is now. */
INLINE wide limit_strains(const weave *limit, membrane_block *block, bool first_substep, wide strains[2]) {
    wide most = wide_max(strains[0], strains[1]), stiffening;
    wide ahead = first_substep ? most : wide_max(most, 3 * most - 2 * block->last_strain);
    block->last_strain = most;
    if (!wide_bits(wide_less(wide_splat(limit->knee), ahead))) return wide_splat(1);
    UNROLLED for (int i = 0; i < 2; i++) strains[i] = weave_effective_strain(limit, strains[i], &stiffening);
    weave_effective_strain(limit, ahead, &stiffening);
    return stiffening * stiffening;
}

/* The second Piola stress over `stretch`, in the threads' frame: along each, and between them. */
INLINE void find_stress(const membrane_block *block, const membrane_state *now, const wide strains[2], wide stress[3]) {
    wide first = block->gauge * strains[0] / wide_max(now->lengths[0], CRUSHED * block->rest[0] + 1e-6F);
    wide second = strains[1] / wide_max(now->lengths[1], CRUSHED * block->rest[1] + 1e-6F);
    stress[2] = block->shear * now->skew;
    stress[0] = first - block->slant * stress[2];
    stress[1] = second - block->slant * stress[2];
    if (wide_bits(block->woven) == ALL_LANES) return;
    wide mean = (first + second) * 0.5F, spread = (first - mean) / now->radius;
    stress[0] = wide_select(block->woven, stress[0], mean + spread * now->half_difference);
    stress[1] = wide_select(block->woven, stress[1], mean - spread * now->half_difference);
    stress[2] = wide_select(block->woven, stress[2], spread * now->product);
}

/* A sliver can be pulled to many times its height. It is then as stiff sideways as lengthways, and would ring sideways,
 * where its stress does not change. This is the damping of that, as a pull along its second thread. */
INLINE wide3 damp_slivers(membrane_block *block, const membrane_state *now, wide stress, float ringing) {
    wide strength = wide_keep(wide_less(block->rest[1], wide_splat(1)),
                              -ringing * block->stiffness * wide_max(stress, wide_zero()));
    wide3 pull = shell_blend(strength, now->threads[1], -strength, block->last_across);
    block->last_across = now->threads[1];
    return pull;
}

INLINE void pull_corners(const membrane_block *block, const membrane_state *now, const wide stress[3],
                         const wide3 *extra, quad *slots) {
    wide3 forces[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        wide u = block->threads[0][i], v = block->threads[1][i];
        forces[i] =
            shell_blend(stress[0] * u + stress[2] * v, now->threads[0], stress[2] * u + stress[1] * v, now->threads[1]);
        if (extra) forces[i] = shell_blend(wide_splat(1), forces[i], v, *extra);
        shell_store_forces(slots + (i + 1) * LANES, forces[i]);
    }
    UNROLLED for (int axis = 0; axis < 3; axis++) forces[0].along[axis] =
        -forces[0].along[axis] - forces[1].along[axis];
    shell_store_forces(slots, forces[0]);
}

void KERNEL(shell_stretch)(void *context, int begin, int end) {
    const cloth *fabric = ((const cloth_pass *)context)->fabric;
    const shell model = *fabric->shell; /* a copy, whose members no store can change */
    const weave limit = fabric->springs;
    const bool first_substep = fabric->nodes.last_substep == 0;
    const float unit = (float)fabric->nodes.unit, ringing = first_substep ? 0 : CLOTH_RING_DAMPING;
    wide quickest = wide_zero();
    for (int index = begin; index < end; index++) {
        membrane_block *block = &model.membranes[index];
        wide3 edges[2];
        shell_edges(model.places, unit, block->corners, 2, edges);
        membrane_state now = membrane_measure(block, edges);
        wide strains[2] = {now.strains[0], now.strains[1]}, stress[3];
        wide tangent = limit_strains(&limit, block, first_substep, strains);
        quickest = wide_max(quickest, block->pace * membrane_firmness(block, &now, tangent));
        find_stress(block, &now, strains, stress);
        const bool slivers = wide_bits(wide_less(block->rest[1], wide_splat(1)));
        wide3 extra = {0};
        if (slivers) extra = damp_slivers(block, &now, stress[1], ringing);
        UNROLLED for (int i = 0; i < 3; i++) {
            wide change = stress[i] - block->last_stress[i];
            block->last_stress[i] = stress[i];
            stress[i] = -block->stiffness * (stress[i] + ringing * change);
        }
        pull_corners(block, &now, stress, slivers ? &extra : NULL,
                     model.membrane_forces.forces + 3 * LANES * (size_t)index);
    }
    model.chunk_stretching[begin / SHELL_GRAIN] = wide_largest(quickest);
}

INLINE wide3 sum_forces(const force_table *table, int block) {
    wide rows[4] = {0};
    for (int round = block ? table->rounds_end[block - 1] : 0; round < table->rounds_end[block]; round++) {
        const int32_t *slots = table->rounds[round];
        UNROLLED for (int i = 0; i < 4; i++) rows[i] += wide_join(table->forces[slots[i]], table->forces[slots[i + 4]]);
    }
    wide_transpose_halves(rows);
    return (wide3){{rows[0], rows[1], rows[2]}};
}

void KERNEL(shell_sum_bending)(void *context, int begin, int end) {
    const cloth *fabric = ((const cloth_pass *)context)->fabric;
    const force_table table = fabric->shell->hinge_forces;
    for (int first = begin; first < end; first += LANES)
        wide3_store(fabric->bending, first, sum_forces(&table, first / LANES));
}

void KERNEL(shell_sum_forces)(void *context, int begin, int end) {
    const cloth *fabric = ((const cloth_pass *)context)->fabric;
    const force_table table = fabric->shell->membrane_forces;
    for (int first = begin; first < end; first += LANES)
        wide3_store(fabric->pull[0], first, sum_forces(&table, first / LANES));
}
