/* Running the plate. */
#include "solid/cloth/fem/plate.h"

#include "solid/cloth/elastic/stability.h"

/* The extrapolated moment (plate_find_forces) leads a mode, and so damps it, while the mode turns by less than this
 * many radians in a period. That is where tan(φ (p − 1) / (2 p)) = a sin φ / (1 + a − a cos φ), for the lead a and the
 * longest period p, rounded down. Shorter periods allow more. */
static const float DAMPED_PHASE = 0.85F;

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

/* Tension can make a mode turn by more than DAMPED_PHASE. It then grows, at up to a quarter of ω² of bending times the
 * period, so the period may also be long if wrinkles fade at four times that rate. */
static int period_for(float frequency_squared, const plate_surroundings *around) {
    if (!(frequency_squared > 0)) return MAX_BENDING_PERIOD;
    const float damped = DAMPED_PHASE / sqrtf(frequency_squared + around->taut_frequency_squared);
    const float outweighed =
        float_min(around->damping_rate / frequency_squared, DAMPED_PHASE / sqrtf(frequency_squared));
    const float substeps =
        float_max(damped, outweighed) / stable_substep(around->membrane_frequency_squared + frequency_squared);
    return substeps > 1 ? (int)float_min(substeps, MAX_BENDING_PERIOD) : 1;
}

void plate_find_forces(plate *bending, const node_set *nodes, const quad_int *packed, const plate_surroundings *around,
                       float *const force[3], const compute *cpu) {
    const bool has_history = nodes->last_substep > 0 && bending->substeps_used > 0;
    if (has_history && bending->substeps_used < bending->period) {
        bending->substeps_used++;
        return;
    }
    plate_pass pass = {.bending = bending, .nodes = nodes, .packed = packed};
    kernel_for(cpu, bending->block_count, BLOCKS_A_CHUNK, plate_measure_bends, &pass);
    bending->frequency_squared = 0;
    for (int chunk = 0; chunk < pool_chunks(bending->block_count, BLOCKS_A_CHUNK); chunk++)
        bending->frequency_squared = float_max(bending->frequency_squared, bending->chunk_frequency_squared[chunk]);
    bending->period = period_for(bending->frequency_squared, around);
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
