#include "dynamics/contact/partitions.h"

#include <string.h>

enum { COLOURS = 32 }; /* batches that can be open at once: one for each bit of `colours` */

bool partitions_init(partition_set *set, const solid_set *solids) {
    *set = (partition_set){0};
    if (!list_renew(&set->slot, solids->node_count)) return false;
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++) {
        for (int node = 0; node < body->nodes->count; node++)
            set->slot.at[body->first_node + node] = set->slot_count + node;
        set->slot_count += pool_chunks(body->nodes->count, LANES) * LANES;
    }
    if (!list_renew(&set->first_partition, solids->deformable_count) || !list_renew(&set->colours, set->slot_count) ||
        !list_renew(&set->block_is_used, set->slot_count / LANES))
        return false;
    memset(set->colours.at, 0, (size_t)set->colours.count * sizeof *set->colours.at);
    memset(set->block_is_used.at, 0, (size_t)set->block_is_used.count * sizeof *set->block_is_used.at);
    return true;
}

void partitions_free(partition_set *set) {
    list_free(&set->slot);
    list_free(&set->partitions);
    list_free(&set->batches);
    list_free(&set->blocks);
    list_free(&set->first_partition);
    list_free(&set->first_in_bucket);
    list_free(&set->next_in_bucket);
    list_free(&set->colours);
    list_free(&set->block_is_used);
}

/* Skips as much of a list as one partition's thread may prefetch of the next's. False if memory ran out. */
#define pad_against_prefetch(list) list_extend(list, pool_chunks(POOL_PREFETCHED_BYTES, sizeof *(list)->at))

/* ---- Contacts into partitions ---- */

static bool number_partitions(partition_set *set, const solid_set *solids, const island_set *islands, int root) {
    int count = 0;
    for (int owner = root; owner >= 0; owner = islands->next_solid.at[owner]) {
        set->first_partition.at[owner] = count;
        count += nodes_chunks(solids->deformable[owner].nodes);
        set->node_count += solids->deformable[owner].nodes->count;
    }
    return list_renew(&set->partitions, count + 1);
}

/* A chunk's nodes are numbered consecutively, so a row lies in one if its lowest and highest nodes do. */
static int partition_of(const partition_set *set, const row_solids *bodies, const jacobian_row *row) {
    const int32_t *node = row->node;
    const int lowest = int_min(int_min(node[0], node[1]), int_min(node[2], node[3]));
    const int highest = int_max(int_max(node[0], node[1]), int_max(node[2], node[3]));
    const solid_node at = rows_node(bodies, lowest);
    const int chunk = at.index / at.body->nodes->grain;
    const bool is_within = at.index + (highest - lowest) < nodes_chunk_end(at.body->nodes, chunk);
    return is_within ? set->first_partition.at[bodies->paths[lowest].owner] + chunk : set->partitions.count - 1;
}

/* Each partition has two buckets, in which the contacts keep their order. The second is for single nodes against rigid
 * surfaces. It is solved last, so that what error a pass leaves is not against a rigid surface. */
static bool sort_into_buckets(partition_set *set, const island_set *islands, int root,
                              const contact_interval *interval) {
    if (!list_renew(&set->first_in_bucket, 2 * set->partitions.count) ||
        !list_renew(&set->next_in_bucket, interval->contacts->count))
        return false;
    for (int i = 0; i < set->first_in_bucket.count; i++) set->first_in_bucket.at[i] = -1;
    for (int i = islands->last_contact.at[root]; i >= 0; i = islands->previous_contact.at[i]) {
        const jacobian_row *row = &interval->contacts->at[i].row;
        const int bucket = 2 * partition_of(set, interval->bodies, row) + row_is_single(row);
        ASSERT_INDEX(bucket, set->first_in_bucket.count);
        set->next_in_bucket.at[i] = set->first_in_bucket.at[bucket];
        set->first_in_bucket.at[bucket] = i;
    }
    return true;
}

/* ---- Contacts into batches. `open` has the index of each colour's batch, or -1. ---- */

static void check_lanes_share_no_node(const contact_batch *batch) {
    const int entries = contact_batch_entries(batch);
    for (int lane = 0; lane < batch->count; lane++) {
        wide_int same = {0};
        for (int i = 0; i < entries; i++)
            for (int j = 0; j <= i; j++)
                same |= wide_equal(wide_load_int(batch->entry[i].slot), batch->entry[j].slot[lane]);
        ASSERT((wide_bits(same) & ALL_LANES >> (LANES - batch->count)) == 1U << lane);
    }
}

/* Fills the batch's spare lanes, and frees its colour. */
static void close_batch(partition_set *set, int open[COLOURS], int colour) {
    contact_batch *batch = &set->batches.at[open[colour]];
    if (CHECKED_BUILD) check_lanes_share_no_node(batch);
    for (int i = 0; i < contact_batch_entries(batch); i++) {
        int32_t *slots = batch->entry[i].slot;
        for (int lane = batch->count; lane < LANES; lane++) slots[lane] = slots[0];
        for (int lane = 0; lane < batch->count; lane++) {
            set->colours.at[slots[lane]] &= ~(1U << colour);
            set->block_is_used.at[slots[lane] / LANES] = true;
        }
    }
    open[colour] = -1;
}

/* Enters a row's slots in the next lane of the first open batch that has none of them. Returns that batch's colour, or
 * -1 if memory ran out. */
static int choose_colour(partition_set *set, const jacobian_row *row, int open[COLOURS]) {
    const int entries = row_entries(row);
    uint32_t taken = 0;
    for (int i = 0; i < entries; i++) taken |= set->colours.at[set->slot.at[row->node[i]]];
    if (taken == UINT32_MAX) close_batch(set, open, 0);
    const int colour = taken == UINT32_MAX ? 0 : __builtin_ctz(~taken);
    if (open[colour] < 0) {
        if (!list_push(&set->batches, ((contact_batch){.is_single = entries == 1}))) return -1;
        open[colour] = set->batches.count - 1;
    }
    contact_batch *batch = &set->batches.at[open[colour]];
    for (int i = 0; i < entries; i++) {
        const int32_t slot = batch->entry[i].slot[batch->count] = set->slot.at[row->node[i]];
        set->colours.at[slot] |= 1U << colour;
    }
    return colour;
}

static bool batch_bucket(partition_set *set, int bucket, const contact_interval *interval) {
    int open[COLOURS];
    for (int colour = 0; colour < COLOURS; colour++) open[colour] = -1;
    for (int i = set->first_in_bucket.at[bucket]; i >= 0; i = set->next_in_bucket.at[i], set->contact_count++) {
        contact *original = &interval->contacts->at[i];
        const int colour = choose_colour(set, &original->row, open);
        if (colour < 0 || host_has_stopped_at(set->contact_count)) return false;
        contact_batch *batch = &set->batches.at[open[colour]];
        contact_batch_add(batch, original, interval);
        if (batch->count == LANES) close_batch(set, open, colour);
    }
    for (int colour = 0; colour < COLOURS; colour++)
        if (open[colour] >= 0) close_batch(set, open, colour);
    return true;
}

static bool batch_partition(partition_set *set, int index, const contact_interval *interval) {
    const int first = set->batches.count;
    if (!batch_bucket(set, 2 * index, interval) || !batch_bucket(set, 2 * index + 1, interval)) return false;
    set->partitions.at[index] = (partition){.first_batch = first, .end_batch = set->batches.count};
    return pad_against_prefetch(&set->batches);
}

/* ---- Nodes into blocks ---- */

/* Lists the blocks of one chunk that any batch uses, in the order in which the integrator goes through them. */
static bool list_blocks(partition_set *set, int owner, int chunk, const swept_mesh *swept) {
    const solid *body = &swept->solids->deformable[owner];
    const node_set *nodes = body->nodes;
    const swept_node *paths = swept->nodes.at + body->first_node;
    const int begin = chunk * nodes->grain, end = nodes_chunk_end(nodes, chunk);
    const int first_slot = set->slot.at[body->first_node];
    ASSERT(begin % LANES == 0);
    partition *part = &set->partitions.at[set->first_partition.at[owner] + chunk];
    part->owner = owner;
    part->chunk = chunk;
    part->first_block = set->blocks.count;
    FOR_EACH_EIGHT (first, nodes, begin, end) {
        const int slot = first_slot + first;
        if (!set->block_is_used.at[slot / LANES]) continue;
        set->block_is_used.at[slot / LANES] = false;
        if (!list_push(&set->blocks, ((node_block){.nodes = nodes, .first_node = first, .first_slot = slot})))
            return false;
        wide_int *start = set->blocks.at[set->blocks.count - 1].start;
        for (int lane = 0; lane < int_min(LANES, nodes->count - first); lane++)
            UNROLLED for (int axis = 0; axis < 3; axis++) start[axis][lane] = paths[first + lane].start[axis];
    }
    part->end_block = set->blocks.count;
    return pad_against_prefetch(&set->blocks);
}

bool partitions_build(partition_set *set, const island_set *islands, int root, const contact_interval *interval) {
    ASSERT(islands->root.at[root] == root);
    const solid_set *solids = interval->bodies->solids;
    set->partitions.count = set->batches.count = set->blocks.count = set->contact_count = set->node_count = 0;
    if (islands->last_contact.at[root] < 0) return true;
    if (!number_partitions(set, solids, islands, root) || !sort_into_buckets(set, islands, root, interval))
        return false;
    for (int index = 0; index < set->partitions.count; index++)
        if (!batch_partition(set, index, interval)) return false;
    for (int owner = root; owner >= 0; owner = islands->next_solid.at[owner])
        for (int chunk = 0; chunk < nodes_chunks(solids->deformable[owner].nodes); chunk++)
            if (!list_blocks(set, owner, chunk, interval->swept)) return false;
    return true;
}
