/* Running the plate. */
#include "solid/cloth/fem/plate.h"

#include "solid/cloth/elastic/stability.h"

/* A period lasts no more radians of the plate's highest frequency than this. Tuned by eye: longer is cheaper, and lags
 * more. */
static const float MAX_PERIOD_PHASE = 1;

static int32_t node_of_slot(const void *blocks, int index, int corner, int lane) {
    const hinge_block *block = (const hinge_block *)blocks + index;
    return block->angle_scale[lane] > 0 ? block->corners[corner][lane] : -1;
}

bool plate_prepare(plate *bending, int node_count) {
    bending->bends = memory_allocate((size_t)bending->block_count, sizeof(float[2][LANES]));
    bending->rotations_at_checkpoint = memory_allocate((size_t)bending->block_count, sizeof(wide));
    bending->chunk_frequency_squared =
        memory_allocate((size_t)pool_chunks(bending->block_count, BLOCKS_A_CHUNK), sizeof(float));
    const element_list hinges = {bending->blocks, bending->block_count, 4, node_of_slot};
    return bending->bends && bending->chunk_frequency_squared && bending->rotations_at_checkpoint &&
           force_table_init(&bending->forces, &hinges, node_count);
}

void plate_free(const plate *bending) {
    memory_free(bending->blocks);
    memory_free(bending->bends);
    memory_free(bending->rotations_at_checkpoint);
    memory_free(bending->chunk_frequency_squared);
    force_table_free(&bending->forces);
}

static void set_frequency_and_period(plate *bending, float membrane_frequency_squared) {
    float bound = 0;
    for (int chunk = 0; chunk < pool_chunks(bending->block_count, BLOCKS_A_CHUNK); chunk++)
        bound = float_max(bound, bending->chunk_frequency_squared[chunk]);
    const float phase = sqrtf(bound) * stable_substep(membrane_frequency_squared + bound); /* of one substep */
    bending->frequency_squared = bound;
    bending->period = phase * MAX_BENDING_PERIOD > MAX_PERIOD_PHASE ? int_max((int)(MAX_PERIOD_PHASE / phase), 1)
                                                                    : MAX_BENDING_PERIOD;
}

void plate_find_forces(plate *bending, const node_set *nodes, const quad_int *packed, float membrane_frequency_squared,
                       float *const force[3], const compute *cpu) {
    const bool has_history = nodes->last_substep > 0 && bending->substeps_used > 0;
    if (has_history && bending->substeps_used < bending->period) {
        bending->substeps_used++;
        return;
    }
    plate_pass pass = {.bending = bending, .nodes = nodes, .packed = packed};
    kernel_for(cpu, bending->block_count, BLOCKS_A_CHUNK, plate_measure_bends, &pass);
    set_frequency_and_period(bending, membrane_frequency_squared);
    /* A force that is reused lags, which would add energy. So the moment is extrapolated to the middle of the period,
     * and beyond that by the damping of ringing. */
    const float period = (float)bending->period;
    pass.lead = has_history ? ((period - 1) / 2 + RINGING_DAMPING * period) / (float)bending->substeps_used : 0;
    kernel_for(cpu, bending->block_count, BLOCKS_A_CHUNK, plate_fill_slots, &pass);
    force_table_sum(&bending->forces, nodes, force, cpu);
    bending->substeps_used = 1;
}

void plate_checkpoint(const plate *bending) {
    for (int i = 0; i < bending->block_count; i++) bending->rotations_at_checkpoint[i] = bending->blocks[i].rotation;
}

void plate_rewind(const plate *bending) {
    for (int i = 0; i < bending->block_count; i++) bending->blocks[i].rotation = bending->rotations_at_checkpoint[i];
}

double plate_energy(const plate *bending, const node_set *nodes, const compute *cpu) {
    plate_pass pass = {.bending = bending, .nodes = nodes};
    KERNEL_FOR(cpu, plate_add_energy)(&pass, 0, bending->block_count);
    return pass.energy;
}
