/* One pass of the narrow phase over the cached pairs: what its chunks read, how they cull, and what each puts out. */
#ifndef COLLISION_NARROW_PASS_H
#define COLLISION_NARROW_PASS_H

#include "collision/broad/tangles.h"
#include "collision/swept_rigids.h"
#include "geometry/spatial/ball_grid.h"

/* What has happened to the paths since the last pass. */
typedef enum {
    PASS_NEW_PATHS,       /* all of them are new */
    PASS_CORRECTED_PATHS, /* only those that the response to impacts has corrected */
    PASS_CONTACTS_ONLY,   /* all are new, but only predict the motion to come, and need no CCD */
} pass_kind;

/* What the response to impacts has done to the paths of this interval. Both arrays are by node. */
typedef struct {
    const bool *is_corrected; /* since the last pass */
    /* Nodes with the same number, unless it is negative, move as one rigid body, and so cannot hit each other. */
    const int32_t *zone;
} path_corrections;

/* A chunk writes the states of its own pairs, and the old contacts that those have. The rest is only read. */
typedef struct {
    pass_kind kind;
    const swept_mesh *swept;
    const swept_rigids *rigids;
    const tangle_set *tangles;
    const int32_t *zone; /* see path_corrections; NULL if there are none */
    const compute *cpu;
    pair_cache *cache;

    /* ---- Set by narrow_phase_run ---- */
    const bounds *moves;      /* m, by patch: round the moves of its corners */
    const bool *is_corrected; /* by patch: a corner is */
    bool any_corrected;
    contact *old_contacts; /* of the last pass, which the pairs' states point into */
} narrow_pass;

/* What one chunk finds. Its pairs' `first_contact` count from the start of `contacts` until the chunks are joined. */
typedef struct {
    contact_list contacts;
    impact_list impacts;
    index_list visited; /* the pairs of patches that may have contacts: those that the first culling left */
    bool out_of_memory;
} narrow_chunk;

/* ---- Culling (pair_cache.h) ---- */

typedef enum {
    PAIR_CULLED,         /* it keeps the contacts that it has */
    PAIR_NEEDS_CONTACTS, /* its distance and its contacts are to be found again */
    PAIR_NEEDS_CCD,      /* and before that, its paths are to be tested */
} pair_need;

/* Takes a relative motion of `moved` metres off a pair's distance and slack. */
INLINE pair_need pass_cull(pass_kind kind, pair_state *state, float moved, float gap, bool is_corrected) {
    if (is_corrected) return PAIR_NEEDS_CCD;
    if (kind == PASS_CORRECTED_PATHS) return PAIR_CULLED;
    state->distance -= moved;
    state->slack -= moved;
    if (moved > 0 && state->distance < CCD_END_DISTANCE * gap)
        return kind == PASS_CONTACTS_ONLY ? PAIR_NEEDS_CONTACTS : PAIR_NEEDS_CCD;
    return state->slack < CONTACT_LOOK_AHEAD * moved ? PAIR_NEEDS_CONTACTS : PAIR_CULLED;
}

typedef struct {
    const narrow_pass *pass;
    index_list *left; /* with room for all of the pairs */
} pair_culling;

/* A kernel over pairs of patches, with a pair_culling. It does pass_cull's work, eight at a time, for the pairs that
 * are culled and have no contacts, which is nearly all. It lists the rest, and leaves their states as they were. */
KERNEL_DECLARE(pass_cull_idle_pairs);

/* ---- Putting contacts out ---- */

/* Copies the contacts of a pair that was culled. */
void pass_keep_contacts(const narrow_pass *pass, pair_state *state, narrow_chunk *chunk);

/* Adds a new contact whose points are `distance` apart, and sets its gap. If the pair had a contact like it, the new
 * one takes over that one's force, as a warm start, and as much of its gap as had opened. */
void pass_add_contact(const narrow_pass *pass, const pair_state *old, contact made, float distance,
                      narrow_chunk *chunk);

/* m: see IMPACT_SEPARATION. */
INLINE float impact_separation(float at_start, float core, float gap) {
    return IMPACT_SEPARATION * float_clamp(at_start, core, gap);
}

void pass_add_impact(impact hit, narrow_chunk *chunk);

#endif
