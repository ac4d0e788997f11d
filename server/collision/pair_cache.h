/* The *cached pairs*: what may touch what, with enough memory of each pair to skip it while it hardly moves.
 *
 * The broad phase lists the pairs of patches. Each patch also makes one pair with all of the rigid surfaces together.
 * When the narrow phase tests a pair, it notes two lengths, and each later interval takes a bound on the pair's
 * relative motion off both:
 *
 *     distance   a lower bound on how far apart they are. CCD is run once it is under CCD_END_DISTANCE gaps,
 *                which is never less than so many cores.
 *     slack      the motion for which their contacts, or their having none, stay good. The pair is tested again once
 *                that would be used up within CONTACT_LOOK_AHEAD intervals.
 *
 * Skipping a pair on these grounds is *culling*. The whole cache is a warm start. */
#ifndef COLLISION_PAIR_CACHE_H
#define COLLISION_PAIR_CACHE_H

#include "collision/ccd.h"
#include "collision/contact.h"
#include "collision/patches.h"

typedef struct {
    float distance, slack;                /* m */
    int32_t first_contact, contact_count; /* in the narrow phase's list */
} pair_state;

/* A slack that has the pair tested at the next chance. */
#define PAIR_NO_SLACK (-1.0F)

typedef struct {
    int32_t patch[2];
    /* m. It is negative until the narrow phase first needs it, and is then the patches' mean gap, or less if they are
     * near each other in the rest shape. It is 0 if they never collide, or are tangled (broad/tangles.h). */
    float gap;
    pair_state state;
    int32_t padding; /* so that a pair is one wide vector */
} cached_pair;

typedef LIST(cached_pair) cached_pair_list;

/* A patch against all rigid surfaces. */
typedef struct {
    pair_state state;
    bool starts_inside; /* the scene began with it in or on one, and it is not yet clear */
} rigid_pair;

typedef struct {
    /* The *adjacent* pairs, which share a node, come first and never change. A patch is adjacent to itself. The rest
     * are in order of their first patch. */
    cached_pair_list pairs;
    int adjacent_count;
    LIST(rigid_pair) rigid_pairs; /* by patch */
} pair_cache;

/* With no pairs of patches yet. False if memory ran out. Free the cache either way. */
bool pair_cache_init(pair_cache *cache, int patch_count);
void pair_cache_free(pair_cache *cache);

/* After the patches' gaps have changed: every pair is to find its gap and its contacts again. */
void pair_cache_expire(pair_cache *cache);

/* Their states point into a list of `contact_count` contacts. */
void pair_cache_serialize_pairs(pair_cache *cache, int contact_count, snapshot *state);
void pair_cache_serialize_rigid_pairs(pair_cache *cache, int contact_count, snapshot *state);

/* Once the narrow phase has found the pair `distance` apart, with contacts for whatever is within `range`. The least
 * slack is half of the margin by which CONTACT_RANGE exceeds `gap`, for which a squeezed pair gives its distance. */
INLINE void pair_state_renew(pair_state *state, float distance, float range, float gap) {
    state->distance = distance;
    state->slack = float_max(distance - range, (CONTACT_RANGE - 1) / 2 * gap);
}

/* m, by axis: the most that any point of one patch moves relative to any point of the other. `moves` has, for each
 * patch, the box round the moves of its corners. */
INLINE vec3 cached_pair_relative_move(const cached_pair *pair, const bounds *moves) {
    const bounds *a = &moves[pair->patch[0]], *b = &moves[pair->patch[1]];
    return quad_max(a->high - b->low, b->high - a->low);
}

#endif
