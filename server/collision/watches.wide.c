/* Nearly every pair of patches is far from needing a look, so the watches are first spent eight at a time. */
#include "collision/parts.h"

_Static_assert(sizeof(patch_pair) == sizeof(wide), "a pair is loaded as one vector");

#define PLACE_OF(member) (offsetof(patch_pair, member) / sizeof(float))

/* Spends the watches that watch_spend would leave on and that have no contacts. Returns a bit for each of those. */
INLINE unsigned spend_quiet(const bounds *moves, patch_pair *pairs) {
    wide members[LANES];
    vec3 apart[LANES];
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        memcpy(&members[lane], &pairs[lane], sizeof(wide));
        apart[lane] = pair_relative_move(moves, &pairs[lane]);
    }
    wide_transpose(members);
    const wide3 move = wide3_pack(apart);
    const wide moved = wide_sqrt(wide3_dot(move, move)), gap = wide_abs(members[PLACE_OF(gap)]);
    const wide clearance = members[PLACE_OF(state.clearance)], patience = members[PLACE_OF(state.patience)];
    const wide_int due =
        wide_less(clearance - moved, LEAST_AT_END * gap) | wide_less(patience - moved, LOOK_AHEAD * moved);
    const wide_int quiet = ~due & wide_equal((wide_int)members[PLACE_OF(state.contact_count)], 0);
    const wide spent = wide_keep(quiet, moved);
    float left[2][LANES];
    wide_store(left[0], WIDE_SHUFFLE(clearance - spent, patience - spent, 0, 8, 1, 9, 4, 12, 5, 13));
    wide_store(left[1], WIDE_SHUFFLE(clearance - spent, patience - spent, 2, 10, 3, 11, 6, 14, 7, 15));
    UNROLLED for (int lane = 0; lane < LANES; lane++)
        memcpy(&pairs[lane].state, &left[lane >> 1 & 1][(lane & 4) + 2 * (lane & 1)], 2 * sizeof(float));
    return wide_bits(quiet | ~wide_positive(gap));
}

void KERNEL(watches_sift)(void *context, int begin, int end) {
    const watch_sieve *sieve = context;
    const bounds *moves = sieve->set->moves.at;
    patch_pair *pairs = sieve->set->pairs.at;
    int32_t *next = sieve->left->at;
    for (; !sieve->set->any_repaired && begin + LANES <= end; begin += LANES)
        for (unsigned loud = ~spend_quiet(moves, pairs + begin) & ALL_LANES; loud; loud &= loud - 1)
            *next++ = begin + __builtin_ctz(loud);
    while (begin < end) *next++ = begin++;
    sieve->left->count = (int)(next - sieve->left->at);
}
