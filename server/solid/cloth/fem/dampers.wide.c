#include "solid/cloth/fem/dampers.h"

#include "solid/cloth/elastic/elastic_model.h"
#include "solid/cloth/elastic/wrinkle_damping.h"

void KERNEL(dampers_pack_velocities)(void *context, int begin, int end) {
    const damper_pass pass = *(const damper_pass *)context;
    for (int first = begin; first < end; first += LANES)
        wide3_unpack(wide3_load(pass.nodes->velocity, first), pass.dampers->velocities + first);
}

/* Σ w x, from the vectors that lead from the stencil's first node to the others. */
INLINE wide3 weighted_sum(const wide weights[STENCIL_NODES], const wide3 from_first[STENCIL_NODES - 1]) {
    wide3 sum = wide3_scale(from_first[0], weights[1]);
    UNROLLED for (int i = 2; i < STENCIL_NODES; i++) sum = wide3_add(sum, wide3_scale(from_first[i - 1], weights[i]));
    return sum;
}

void KERNEL(dampers_fill_slots)(void *context, int begin, int end) {
    const damper_pass pass = *(const damper_pass *)context;
    const damper_set dampers = *pass.dampers;
    const float unit = (float)pass.nodes->unit, share = wrinkle_damping_loss(pass.span) / 16;
    for (int index = begin; index < end; index++) {
        const damper_block *block = &dampers.blocks[index];
        wide3 edges[STENCIL_NODES - 1], rates[STENCIL_NODES - 1], impulses[2];
        assembly_edges(pass.packed, unit, block->nodes, STENCIL_NODES - 1, edges);
        const wide3 of_first = wide3_gather(dampers.velocities, (const int32_t *)&block->nodes[0]);
        UNROLLED for (int i = 1; i < STENCIL_NODES; i++) rates[i - 1] =
            wide3_subtract(wide3_gather(dampers.velocities, (const int32_t *)&block->nodes[i]), of_first);
        UNROLLED for (int i = 0; i < 2; i++) impulses[i] =
            wrinkle_damping_impulse(weighted_sum(block->weights[i], edges), weighted_sum(block->weights[i], rates),
                                    -share * block->mass[i], block->edge);
        UNROLLED for (int i = 0; i < STENCIL_NODES; i++)
            assembly_store_forces(dampers.impulses.slots + (STENCIL_NODES * (size_t)index + i) * LANES,
                                  wide3_combine(block->weights[0][i], impulses[0], block->weights[1][i], impulses[1]));
    }
}

void KERNEL(dampers_kick)(void *context, int begin, int end) {
    const damper_pass pass = *(const damper_pass *)context;
    const node_set nodes = *pass.nodes; /* a copy, so that the compiler knows that no store changes it */
    for (int axis = 0; axis < 3; axis++)
        FOR_EACH_EIGHT (first, &nodes, begin, end)
            elastic_kick(&nodes, first, axis, wide_load(pass.impulse[axis] + first));
}
