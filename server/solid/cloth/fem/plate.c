/* Running the plate. */
#include "solid/cloth/fem/plate.h"

static int32_t node_of_slot(const void *blocks, int index, int corner, int lane) {
    const hinge_block *block = (const hinge_block *)blocks + index;
    return block->angle_scale[lane] > 0 ? block->corners[corner][lane] : -1;
}

bool plate_prepare(plate *bending, int node_count) {
    bending->bends = memory_allocate((size_t)bending->block_count, sizeof(float[2][LANES]));
    const element_list hinges = {bending->blocks, bending->block_count, 4, node_of_slot};
    return bending->bends && force_table_init(&bending->forces, &hinges, node_count);
}

void plate_free(const plate *bending) {
    memory_free(bending->blocks);
    memory_free(bending->bends);
    force_table_free(&bending->forces);
}

void plate_find_forces(plate *bending, const node_set *nodes, const quad_int *packed, float *const force[3],
                       const compute *cpu) {
    ASSERT(bending->period >= 1);
    bending->seconds_used += nodes->last_substep;
    if (nodes->last_substep == 0) { /* there is no history: this is the start, or follows an edit or a rewind */
        bending->substeps_used = 0;
        bending->seconds_used = 0;
    }
    if (bending->substeps_used++ % bending->period != 0) return;
    plate_pass pass = {.bending = bending, .nodes = nodes, .packed = packed};
    kernel_for(cpu, bending->block_count, BLOCKS_A_CHUNK, plate_measure_bends, &pass);
    kernel_for(cpu, bending->block_count, BLOCKS_A_CHUNK, plate_fill_slots, &pass);
    force_table_sum(&bending->forces, nodes, force, cpu);
    bending->substeps_used = 1;
    bending->seconds_used = 0;
}

double plate_energy(const plate *bending, const node_set *nodes, const compute *cpu) {
    plate_pass pass = {.bending = bending, .nodes = nodes};
    KERNEL_FOR(cpu, plate_add_energy)(&pass, 0, bending->block_count);
    return pass.energy;
}
