#include "collision/narrow/narrow_phase.h"

#include "collision/narrow/deformable_pairs.h"
#include "collision/narrow/rigid_pairs.h"

#include <string.h>

void narrow_phase_free(narrow_phase *narrow) {
    for (narrow_chunk *chunk = narrow->chunks.at; chunk < narrow->chunks.at + narrow->chunks.count; chunk++) {
        list_free(&chunk->contacts);
        list_free(&chunk->impacts);
        list_free(&chunk->visited);
    }
    list_free(&narrow->chunks);
    list_free(&narrow->contacts);
    list_free(&narrow->impacts);
    list_free(&narrow->old_contacts);
    list_free(&narrow->moves);
    list_free(&narrow->is_corrected);
}

/* Sets the patches' `is_corrected` and `moves`. After corrections alone, the other patches' moves are still good. */
static bool measure_patches(narrow_phase *narrow, narrow_pass *pass, const bool *node_is_corrected) {
    const patch *patches = pass->swept->patches.at;
    const swept_node *paths = pass->swept->nodes.at;
    const int count = pass->swept->patches.count;
    if (!list_renew(&narrow->moves, count) || !list_renew(&narrow->is_corrected, count)) return false;
    bounds *moves = narrow->moves.at;
    bool *is_corrected = narrow->is_corrected.at;
    const bool all_are_new = pass->kind != PASS_CORRECTED_PATHS;
    bool any_corrected = !all_are_new;
    memset(is_corrected, 0, (size_t)count * sizeof *is_corrected);
    for (int index = 0; index < count; index++) {
        const int32_t *corner = patches[index].corner;
        if (node_is_corrected) {
            for (int i = 0; i < PATCH_CORNERS; i++) is_corrected[index] |= node_is_corrected[corner[i]];
            any_corrected |= is_corrected[index];
            if (!all_are_new && !is_corrected[index]) continue;
        }
        const bounds of_edge = bounds_of_path(paths[corner[0]].move, paths[corner[1]].move);
        moves[index] = bounds_with(bounds_with(of_edge, paths[corner[2]].move), paths[corner[3]].move);
    }
    pass->moves = moves;
    pass->is_corrected = is_corrected;
    pass->any_corrected = any_corrected;
    return true;
}

/* The chunks of pairs of patches come first, and then those of patches against rigid surfaces. */
typedef struct {
    const narrow_pass *pass;
    narrow_chunk *chunks;
    int deformable_count, count;
} chunk_plan;

/* The pairs of one chunk: from *begin to the one before the result. */
static int chunk_range(const chunk_plan *plan, int chunk, int *begin) {
    const pair_cache *cache = plan->pass->cache;
    if (chunk < plan->deformable_count) {
        *begin = chunk * DEFORMABLE_PAIRS_GRAIN;
        return int_min(*begin + DEFORMABLE_PAIRS_GRAIN, cache->pairs.count);
    }
    *begin = (chunk - plan->deformable_count) * RIGID_PAIRS_GRAIN;
    return int_min(*begin + RIGID_PAIRS_GRAIN, cache->rigid_pairs.count);
}

/* The chunks are dealt out from the last, so that the calling thread starts on the rigid pairs. Those read every node,
 * and it has the nodes in its cache. */
static void test_chunks(void *context, int first_turn, int end_turn) {
    const chunk_plan *plan = context;
    for (int turn = first_turn; turn < end_turn; turn++) {
        const int index = plan->count - 1 - turn;
        narrow_chunk *chunk = &plan->chunks[index];
        int begin;
        const int end = chunk_range(plan, index, &begin);
        chunk->contacts.count = chunk->impacts.count = 0;
        (index < plan->deformable_count ? deformable_pairs_test : rigid_pairs_test)(plan->pass, begin, end, chunk);
    }
}

static void offset_contacts(pair_state *state, int offset) {
    state->first_contact += state->contact_count > 0 ? offset : 0;
}

/* Appends a chunk's results, and makes its pairs' `first_contact` count from the start of the whole list. */
static bool join_chunk(narrow_phase *narrow, const chunk_plan *plan, int index) {
    const narrow_chunk *chunk = &plan->chunks[index];
    const pair_cache *cache = plan->pass->cache;
    if (chunk->out_of_memory) return false;
    for (int i = 0; i < chunk->impacts.count; i++)
        if (!list_push(&narrow->impacts, chunk->impacts.at[i])) return false;
    if (chunk->contacts.count == 0) return true;
    const int offset = narrow->contacts.count;
    if (!list_extend(&narrow->contacts, chunk->contacts.count)) return false;
    memcpy(narrow->contacts.at + offset, chunk->contacts.at, (size_t)chunk->contacts.count * sizeof(contact));
    if (index < plan->deformable_count) {
        for (int i = 0; i < chunk->visited.count; i++)
            offset_contacts(&cache->pairs.at[chunk->visited.at[i]].state, offset);
    } else {
        int begin;
        const int end = chunk_range(plan, index, &begin);
        for (int i = begin; i < end; i++) offset_contacts(&cache->rigid_pairs.at[i].state, offset);
    }
    return true;
}

bool narrow_phase_run(narrow_phase *narrow, narrow_pass pass, const bool *is_corrected) {
    ASSERT(is_corrected || pass.kind != PASS_CORRECTED_PATHS);
    ASSERT(pass.rigids->sweeps.is_indexed);
    const contact_list spare = narrow->old_contacts;
    narrow->old_contacts = narrow->contacts;
    narrow->contacts = spare;
    narrow->contacts.count = narrow->impacts.count = 0;
    pass.old_contacts = narrow->old_contacts.at;
    if (!measure_patches(narrow, &pass, is_corrected)) return false;

    chunk_plan plan = {.pass = &pass, .deformable_count = pool_chunks(pass.cache->pairs.count, DEFORMABLE_PAIRS_GRAIN)};
    plan.count = plan.deformable_count;
    if (pass.rigids->sweeps.count > 0) plan.count += pool_chunks(pass.cache->rigid_pairs.count, RIGID_PAIRS_GRAIN);
    while (narrow->chunks.count < plan.count)
        if (!list_push(&narrow->chunks, (narrow_chunk){0})) return false;
    plan.chunks = narrow->chunks.at;
    if (!pool_try_for(pass.cpu->workers, plan.count, 1, test_chunks, &plan)) return false;
    for (int index = 0; index < plan.count; index++)
        if (!join_chunk(narrow, &plan, index)) return false;
    ASSERT(pass.kind != PASS_CONTACTS_ONLY || narrow->impacts.count == 0);
    return true;
}

void narrow_phase_serialize(narrow_phase *narrow, const solid_set *solids, snapshot *state) {
    if (!SNAPSHOT_LIST(state, "node", &narrow->contacts)) return;
    contact *all = narrow->contacts.at;
    const int count = narrow->contacts.count;
    snapshot_array(state, "node", SNAPSHOT_INTS(0, solids->node_count - 1), SNAPSHOT_COLUMN(all, count, row.node));
    snapshot_array(state, "rigid", SNAPSHOT_INTS(NO_RIGID, solids->rigid_count - 1),
                   SNAPSHOT_COLUMN(all, count, rigid));
    snapshot_array(state, "weights", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, row.weights));
    snapshot_array(state, "normal", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, normal));
    snapshot_array(state, "edge", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, edge));
    snapshot_array(state, "force", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, force));
    snapshot_array(state, "point", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(all, count, point));
    snapshot_array(state, "gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, gap));
    snapshot_array(state, "full_gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, full_gap));
    snapshot_array(state, "friction", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, friction));
    snapshot_array(state, "is_weak", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(all, count, is_weak));
    snapshot_array(state, "normal_turns", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(all, count, normal_turns));
}
