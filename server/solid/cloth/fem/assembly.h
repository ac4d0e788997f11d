/* How elements read their nodes' positions, and how nodes collect their elements' forces.
 *
 * Elements are kept in *blocks* of eight, one in each lane of a vector. An element writes its force on each corner to a
 * *slot* of its own, and then each node adds up its slots in a fixed order. So no two threads write to one place, and
 * the sums do not depend on the number of threads. */
#ifndef SOLID_CLOTH_FEM_ASSEMBLY_H
#define SOLID_CLOTH_FEM_ASSEMBLY_H

#include "solid/nodes.h"

enum { BLOCKS_A_CHUNK = 512 }; /* the size of a chunk of work */

/* Eight nodes add up their slots together, in as many *rounds* as the busiest of them needs. In its spare rounds, a
 * node adds the last slot, which stays 0. */
typedef struct {
    quad *slots;              /* N, by block, corner and lane: scratch */
    int32_t (*rounds)[LANES]; /* the slot that each of eight nodes adds */
    int32_t *rounds_end;      /* for each group of eight nodes, one past its last round */
} force_table;

/* The node at a corner of an element, or a negative number if that lane exerts no force. */
typedef int32_t slot_node(const void *blocks, int block, int corner, int lane);

typedef struct {
    const void *blocks;
    int block_count, corner_count;
    slot_node *node_of;
} element_list;

/* False if memory ran out. Free the table either way. */
bool force_table_init(force_table *table, const element_list *elements, int node_count);
void force_table_free(const force_table *table);

/* Reads: the table's slots. Writes: `force`, in N, by axis and node. */
void force_table_sum(const force_table *table, const node_set *nodes, float *const force[3], const compute *cpu);

/* Copies each node's position into one vector, which one load can fetch. `packed` needs LANES spare items. */
void assembly_pack_positions(const node_set *nodes, quad_int *packed, const compute *cpu);

/* ---- Their kernels, over nodes ---- */

typedef struct {
    const force_table *table;
    float *const *force;
} sum_pass;

typedef struct {
    const node_set *nodes;
    quad_int *packed;
} pack_pass;

KERNEL_DECLARE(assembly_sum);
KERNEL_DECLARE(assembly_pack);

/* ---- For the elements' kernels ---- */

/* m: from corner 0 of eight elements to each of their next `count` corners. `unit` is the nodes'. */
INLINE void assembly_edges(const quad_int *packed, float unit, const wide_int *corners, int count, wide3 *edges) {
    wide_int origins[4];
    UNROLLED for (int i = 0; i < 4; i++) origins[i] =
        (wide_int)wide_join((quad)packed[corners[0][i]], (quad)packed[corners[0][i + 4]]);
    UNROLLED for (int edge = 0; edge < count; edge++) {
        const wide_int *ends = &corners[edge + 1];
        wide rows[4];
        UNROLLED for (int i = 0; i < 4; i++) rows[i] =
            wide_from_int((wide_int)wide_join((quad)packed[(*ends)[i]], (quad)packed[(*ends)[i + 4]]) - origins[i]);
        wide_transpose_halves(rows);
        edges[edge] = (wide3){{rows[0] * unit, rows[1] * unit, rows[2] * unit}};
    }
}

INLINE wide_int assembly_gather(const int32_t *values, const wide_int *indices) {
    const wide_int at = *indices;
    return (wide_int){values[at[0]], values[at[1]], values[at[2]], values[at[3]],
                      values[at[4]], values[at[5]], values[at[6]], values[at[7]]};
}

/* The same edges from the nodes themselves, which is slower, for when the packed positions may be out of date. */
INLINE void assembly_present_edges(const node_set *nodes, const wide_int *corners, int count, wide3 *edges) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const wide_int origin = assembly_gather(nodes->position[axis], &corners[0]);
        UNROLLED for (int edge = 0; edge < count; edge++) edges[edge].along[axis] =
            wide_from_int(assembly_gather(nodes->position[axis], &corners[edge + 1]) - origin) * (float)nodes->unit;
    }
}

/* Writes the forces on one corner of eight elements to their eight slots, in the order of assembly_slot_of_lane. */
INLINE void assembly_store_forces(quad *slots, wide3 forces) {
    wide rows[4] = {forces.along[0], forces.along[1], forces.along[2], wide_zero()};
    wide_transpose_halves(rows);
    UNROLLED for (int i = 0; i < 4; i++) wide_store((float *)(slots + 2 * i), rows[i]);
}

static inline int assembly_slot_of_lane(int lane) { return lane % 4 * 2 + lane / 4; }

/* a x + b y */
INLINE wide3 wide3_combine(wide a, wide3 x, wide b, wide3 y) {
    wide3 sum;
    UNROLLED for (int axis = 0; axis < 3; axis++) sum.along[axis] = a * x.along[axis] + b * y.along[axis];
    return sum;
}

#endif
