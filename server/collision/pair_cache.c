#include "collision/pair_cache.h"

bool pair_cache_init(pair_cache *cache, int patch_count) {
    *cache = (pair_cache){0};
    if (!list_renew(&cache->rigid_pairs, patch_count)) return false;
    /* Any patch may start inside, until it has been tested. */
    for (int i = 0; i < patch_count; i++)
        cache->rigid_pairs.at[i] = (rigid_pair){.state.slack = PAIR_NO_SLACK, .starts_inside = true};
    return true;
}

void pair_cache_free(pair_cache *cache) {
    list_free(&cache->pairs);
    list_free(&cache->rigid_pairs);
}

void pair_cache_expire(pair_cache *cache) {
    for (int i = 0; i < cache->rigid_pairs.count; i++) cache->rigid_pairs.at[i].state.slack = PAIR_NO_SLACK;
    for (int i = 0; i < cache->pairs.count; i++) {
        cache->pairs.at[i].gap = -1;
        cache->pairs.at[i].state.slack = PAIR_NO_SLACK;
    }
}

/* `column` has the place of each pair_state. Its two floats are saved as one array, and its two integers as another. */
static void serialize_states(snapshot_rows column, int contact_count, snapshot *state) {
    snapshot_rows lengths = column, contacts = column;
    lengths.width = contacts.width = offsetof(pair_state, first_contact);
    contacts.offset += offsetof(pair_state, first_contact);
    snapshot_array(state, "state.lengths", SNAPSHOT_FLOATS, lengths);
    snapshot_array(state, "state.contacts", SNAPSHOT_INTS(0, INT32_MAX / 2), contacts);
    for (size_t i = 0; i < column.count; i++) {
        const pair_state *each = (const pair_state *)((char *)column.base + column.offset + i * column.stride);
        snapshot_expect(state, each->contact_count == 0 || each->first_contact + each->contact_count <= contact_count,
                        "state.contacts");
    }
}

void pair_cache_serialize_pairs(pair_cache *cache, int contact_count, snapshot *state) {
    if (!SNAPSHOT_LIST(state, "patch", &cache->pairs)) return;
    cached_pair *all = cache->pairs.at;
    const int count = cache->pairs.count, patch_count = cache->rigid_pairs.count;
    snapshot_array(state, "patch", SNAPSHOT_INTS(0, patch_count - 1), SNAPSHOT_COLUMN(all, count, patch));
    snapshot_array(state, "gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, gap));
    snapshot_array(state, "adjacent_count", SNAPSHOT_INTS(0, count), SNAPSHOT_ONE(cache->adjacent_count));
    serialize_states(SNAPSHOT_COLUMN(all, count, state), contact_count, state);
}

void pair_cache_serialize_rigid_pairs(pair_cache *cache, int contact_count, snapshot *state) {
    rigid_pair *all = cache->rigid_pairs.at;
    const int count = cache->rigid_pairs.count;
    snapshot_array(state, "starts_inside", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(all, count, starts_inside));
    serialize_states(SNAPSHOT_COLUMN(all, count, state), contact_count, state);
}
