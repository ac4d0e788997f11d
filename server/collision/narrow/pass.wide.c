#include "collision/narrow/pass.h"

_Static_assert(sizeof(cached_pair) == sizeof(wide), "a pair is loaded as one vector");

#define LANE_OF(member) (offsetof(cached_pair, member) / sizeof(float))

/* Returns a bit for each of eight pairs that needs nothing more: it is culled and has no contacts, or
 * never collides. */
INLINE unsigned cull_eight(const bounds *moves, cached_pair *pairs) {
    wide members[LANES];
    vec3 relative[LANES];
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        memcpy(&members[lane], &pairs[lane], sizeof(wide));
        relative[lane] = cached_pair_relative_move(&pairs[lane], moves);
    }
    wide_transpose(members);
    const wide3 move = wide3_pack(relative);
    const wide moved = wide_sqrt(wide3_dot(move, move)), gap = wide_abs(members[LANE_OF(gap)]);
    const wide distance = members[LANE_OF(state.distance)], slack = members[LANE_OF(state.slack)];
    const wide_int is_due =
        wide_less(distance - moved, CCD_END_DISTANCE * gap) | wide_less(slack - moved, CONTACT_LOOK_AHEAD * moved);
    const wide_int is_idle = ~is_due & wide_equal((wide_int)members[LANE_OF(state.contact_count)], 0);

    /* Interleaves the new distances and slacks, so that each pair takes its two in one store. */
    const wide spent = wide_keep(is_idle, moved);
    float left[2][LANES];
    wide_store(left[0], WIDE_SHUFFLE(distance - spent, slack - spent, 0, 8, 1, 9, 4, 12, 5, 13));
    wide_store(left[1], WIDE_SHUFFLE(distance - spent, slack - spent, 2, 10, 3, 11, 6, 14, 7, 15));
    UNROLLED for (int lane = 0; lane < LANES; lane++)
        memcpy(&pairs[lane].state, &left[lane >> 1 & 1][(lane & 4) + 2 * (lane & 1)], 2 * sizeof(float));
    return wide_bits(is_idle | ~wide_positive(gap));
}

void KERNEL(pass_cull_idle_pairs)(void *context, int begin, int end) {
    const pair_culling *job = context;
    const bounds *moves = job->pass->moves;
    cached_pair *pairs = job->pass->cache->pairs.at;
    int32_t *next = job->left->at;
    ASSERT(job->left->capacity >= end - begin);
    /* cull_eight knows nothing of corrections, which are rare. */
    if (!job->pass->any_corrected)
        for (; begin + LANES <= end; begin += LANES)
            for (unsigned left = ~cull_eight(moves, pairs + begin) & ALL_LANES; left; left &= left - 1)
                *next++ = begin + __builtin_ctz(left);
    while (begin < end) *next++ = begin++;
    job->left->count = (int)(next - job->left->at);
}
