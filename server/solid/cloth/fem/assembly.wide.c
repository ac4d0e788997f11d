#include "solid/cloth/fem/assembly.h"

void KERNEL(assembly_pack)(void *context, int begin, int end) {
    const pack_pass pass = *(const pack_pass *)context;
    for (int first = begin; first < end; first += LANES) {
        wide3 bits;
        quad each[LANES];
        UNROLLED for (int axis = 0; axis < 3; axis++) bits.along[axis] =
            (wide)wide_load_int(pass.nodes->position[axis] + first);
        wide3_unpack(bits, each);
        memcpy(pass.packed + first, each, sizeof each);
    }
}

void KERNEL(assembly_sum)(void *context, int begin, int end) {
    const sum_pass pass = *(const sum_pass *)context;
    const force_table table = *pass.table;
    for (int first = begin; first < end; first += LANES) {
        const int group = first / LANES;
        wide rows[4] = {0};
        for (int round = group ? table.rounds_end[group - 1] : 0; round < table.rounds_end[group]; round++) {
            const int32_t *slots = table.rounds[round];
            UNROLLED for (int i = 0; i < 4; i++) rows[i] += wide_join(table.slots[slots[i]], table.slots[slots[i + 4]]);
        }
        wide_transpose_halves(rows);
        wide3_store(pass.force, first, (wide3){{rows[0], rows[1], rows[2]}});
    }
}
