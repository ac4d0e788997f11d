#include "solid/cloth/fem/assembly.h"

static int slot_count(const element_list *elements) { return elements->block_count * elements->corner_count * LANES; }

/* Counts each node's slots. Once the table has its rounds, this also enters the slots in them. */
static void visit_slots(const force_table *table, const element_list *elements, int node_count, int32_t *counts) {
    memset(counts, 0, (size_t)node_count * sizeof *counts);
    for (int slot = 0; slot < slot_count(elements); slot++) {
        const int lane = slot % LANES, corner = slot / LANES % elements->corner_count;
        const int32_t node = elements->node_of(elements->blocks, slot / LANES / elements->corner_count, corner, lane);
        if (node < 0) continue;
        ASSERT(node < node_count);
        const int round = counts[node]++ + (node >= LANES ? table->rounds_end[node / LANES - 1] : 0);
        if (table->rounds) table->rounds[round][node % LANES] = slot - lane + assembly_slot_of_lane(lane);
    }
}

static bool fill_table(force_table *table, const element_list *elements, int node_count, int32_t *counts) {
    visit_slots(table, elements, node_count, counts);
    int rounds = 0;
    for (int group = 0; group < pool_chunks(node_count, LANES); group++) {
        int most = 0;
        for (int lane = 0; lane < LANES; lane++) most = int_max(most, counts[group * LANES + lane]);
        table->rounds_end[group] = rounds += most;
    }
    table->rounds = memory_allocate((size_t)rounds + 1, sizeof *table->rounds);
    if (!table->rounds) return false;
    for (int i = 0; i < rounds * LANES; i++) table->rounds[i / LANES][i % LANES] = slot_count(elements);
    visit_slots(table, elements, node_count, counts);
    return true;
}

bool force_table_init(force_table *table, const element_list *elements, int node_count) {
    const size_t groups = (size_t)pool_chunks(node_count, LANES);
    int32_t *counts = memory_allocate(groups * LANES, sizeof *counts);
    *table = (force_table){.slots = memory_allocate((size_t)slot_count(elements) + 1, sizeof *table->slots),
                           .rounds_end = memory_allocate(groups, sizeof *table->rounds_end)};
    const bool made = counts && table->slots && table->rounds_end && fill_table(table, elements, node_count, counts);
    memory_free(counts);
    return made;
}

void force_table_free(const force_table *table) {
    memory_free(table->slots);
    memory_free(table->rounds_end);
    memory_free(table->rounds);
}

void force_table_sum(const force_table *table, const node_set *nodes, float *const force[3], const compute *cpu) {
    sum_pass pass = {table, force};
    kernel_for(cpu, nodes->count, nodes->grain, assembly_sum, &pass);
}

void assembly_pack_positions(const node_set *nodes, quad_int *packed, const compute *cpu) {
    enum { CHUNKS_JOINED = 8 }; /* a copy is too little work for chunks of the usual size */
    pack_pass pass = {nodes, packed};
    kernel_for(cpu, nodes->count, CHUNKS_JOINED * nodes->grain, assembly_pack, &pass);
}
