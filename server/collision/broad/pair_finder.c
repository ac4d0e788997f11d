#include "collision/broad/pair_finder.h"

/* A limit on memory and time. A crumpled surface has some tens of pairs for each patch, so only a great many triangles
 * in one place come near it. */
enum { MOST_PAIRS_A_PATCH = 200, MOST_PAIRS_BESIDES = 10000000 };

void pair_finder_free(pair_finder *finder) {
    for (int i = 0; i < finder->chunks.count; i++) {
        list_free(&finder->chunks.at[i].pairs);
        list_free(&finder->chunks.at[i].near_blocks);
    }
    list_free(&finder->chunks);
    list_free(&finder->blocks);
    list_free(&finder->balls);
    list_free(&finder->old_pairs);
    list_free(&finder->first_old_pair);
    ball_grid_free(&finder->grid);
}

bool pair_finder_prepare(pair_finder *finder, const swept_mesh *swept, const float *reaches, const compute *cpu) {
    const int blocks = pool_chunks(swept->patches.count, LANES), chunks = pool_chunks(blocks, PAIR_FINDER_GRAIN);
    if (!list_renew(&finder->blocks, blocks) || !list_renew(&finder->balls, blocks)) return false;
    while (finder->chunks.count < chunks)
        if (!list_push(&finder->chunks, (pair_chunk){0})) return false;
    block_measuring job = {finder, swept, reaches};
    kernel_for(cpu, blocks, 2 * PAIR_FINDER_GRAIN, pair_finder_measure_blocks, &job);
    return ball_grid_build(&finder->grid, finder->balls.at, blocks);
}

static drench_status append_pairs(pair_finder *finder, const swept_mesh *swept, bool adjacent, cached_pair_list *pairs,
                                  const compute *cpu, fault *why) {
    pair_listing job = {.finder = finder,
                        .swept = swept,
                        .adjacent = adjacent,
                        .most = (int64_t)MOST_PAIRS_A_PATCH * swept->patches.count + MOST_PAIRS_BESIDES};
    kernel_for(cpu, finder->blocks.count, PAIR_FINDER_GRAIN, pair_finder_list_chunk, &job);
    if (host_has_stopped()) return host_check(why);
    if (job.listed > job.most)
        return fault_set(why, DRENCH_FAILED,
                         "too many triangles of cloth are in one place: over %lld pairs of them may touch",
                         (long long)job.most);
    for (const pair_chunk *chunk = finder->chunks.at; chunk < finder->chunks.at + finder->chunks.count; chunk++) {
        if (chunk->out_of_memory || !list_reserve(pairs, pairs->count + chunk->pairs.count))
            return fault_no_memory(why, "contacts");
        for (int i = 0; i < chunk->pairs.count; i++) pairs->at[pairs->count++] = chunk->pairs.at[i];
    }
    return DRENCH_OK;
}

drench_status pair_finder_list_adjacent(pair_finder *finder, const swept_mesh *swept, pair_cache *cache,
                                        const compute *cpu, fault *why) {
    const drench_status status = append_pairs(finder, swept, true, &cache->pairs, cpu, why);
    cache->adjacent_count = cache->pairs.count;
    return status;
}

/* Moves the pairs that are not adjacent out of the cache, to where the new ones can look their states up. */
static bool set_old_pairs_aside(pair_finder *finder, pair_cache *cache, int patch_count) {
    const int first = cache->adjacent_count, count = cache->pairs.count - first;
    if (!list_renew(&finder->old_pairs, count) || !list_renew(&finder->first_old_pair, patch_count + 1)) return false;
    for (int index = 0, i = 0; index <= patch_count; index++) {
        finder->first_old_pair.at[index] = i;
        for (; i < count && cache->pairs.at[first + i].patch[0] == index; i++)
            finder->old_pairs.at[i] = cache->pairs.at[first + i];
    }
    cache->pairs.count = first;
    return true;
}

static void check_order(const pair_cache *cache, int patch_count) {
    for (int i = cache->adjacent_count; i < cache->pairs.count; i++) {
        const cached_pair *pair = &cache->pairs.at[i];
        ASSERT_INDEX(pair->patch[1], patch_count);
        ASSERT(pair->patch[0] != pair->patch[1]);
        ASSERT(i == cache->adjacent_count || pair[-1].patch[0] <= pair->patch[0]);
    }
}

drench_status pair_finder_list_others(pair_finder *finder, const swept_mesh *swept, pair_cache *cache,
                                      const compute *cpu, fault *why) {
    if (!set_old_pairs_aside(finder, cache, swept->patches.count)) return fault_no_memory(why, "contacts");
    const drench_status status = append_pairs(finder, swept, false, &cache->pairs, cpu, why);
    if (CHECKED_BUILD && status == DRENCH_OK) check_order(cache, swept->patches.count);
    return status;
}
