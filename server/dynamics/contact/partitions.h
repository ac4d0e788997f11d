/* How an island's contacts are laid out for the contact solver, so that threads and lanes never share a node.
 *
 * A *partition* is one chunk of one solid's nodes (nodes.h), with the contacts that lie wholly in it, so partitions can
 * be solved side by side. The contacts that span chunks make one more, the *shared* partition, which is last and has no
 * nodes. Within a partition, greedy graph colouring puts the contacts into batches. None of this depends on the number
 * of threads.
 *
 * The contact solver keeps its own copy of the nodes that have contacts. A node's place in that is its *slot*: like its
 * number through all solids, except that each solid starts at a multiple of eight.
 *
 * Reads: an island's contacts. Writes: itself, which is scratch, and the pins that contact_batch_add makes yield. */
#ifndef DYNAMICS_CONTACT_PARTITIONS_H
#define DYNAMICS_CONTACT_PARTITIONS_H

#include "dynamics/contact/contact_batch.h"
#include "dynamics/contact/islands.h"

/* Eight consecutive nodes of a solid, of which some have contacts. */
typedef struct {
    wide_int start[3]; /* fixed point: where they were as the interval began */
    /* As the substep's pass over the contacts began: */
    wide3 displacement; /* m, from `start` */
    wide3 velocity;     /* m/s */
    wide3 acceleration; /* m/s²:  W Jᵀ f,  from the forces that their contacts have */
    const node_set *nodes;
    int32_t first_node, first_slot; /* the first is in its own solid */
} node_block;

typedef struct {
    int first_batch, end_batch, first_block, end_block; /* there are unused items between one partition and the next */
    int owner, chunk;                                   /* its solid's index; neither is set in the shared partition */
} partition;

typedef struct {
    LIST(int32_t) slot; /* by node */
    int slot_count;

    /* ---- Of the island in hand ---- */
    LIST(partition) partitions;
    LIST(contact_batch) batches;
    LIST(node_block) blocks;
    int contact_count, node_count;

    /* ---- While those are made ---- */
    LIST(int32_t) first_partition;                 /* by solid */
    LIST(int32_t) first_in_bucket, next_in_bucket; /* linked lists of contacts, which end with -1 */
    LIST(uint32_t) colours;                        /* by slot: a bit for each open batch that has it */
    LIST(bool) block_is_used;                      /* by every eighth slot */
} partition_set;

/* Gives out the slots. False if memory ran out. Free the set either way. */
bool partitions_init(partition_set *set, const solid_set *solids);
void partitions_free(partition_set *set);

/* Lays out the island with this root. One with no contacts gets no partitions. False if memory ran out. */
bool partitions_build(partition_set *set, const island_set *islands, int root, const contact_interval *interval);

#endif
