/* The narrow phase: tests the cached pairs that cannot be culled. CCD finds the impacts on their paths, and distance
 * queries at the ends of the paths find the contacts for the next interval.
 *
 * Reads: the swept mesh, the rigid sweeps and the tangles. Writes: itself, and the cached pairs' gaps and
 * states. */
#ifndef COLLISION_NARROW_NARROW_PHASE_H
#define COLLISION_NARROW_NARROW_PHASE_H

#include "collision/narrow/pass.h"

/* Start one zeroed. */
typedef struct {
    /* ---- Results of the last pass, in order of pair, with the rigid pairs last. The contacts are a warm start. ----
     */
    contact_list contacts;
    impact_list impacts;

    /* ---- Scratch for an interval: see narrow_pass ---- */
    contact_list old_contacts;
    LIST(bounds) moves;
    LIST(bool) is_corrected;
    LIST(narrow_chunk) chunks; /* as many as have ever been needed */
} narrow_phase;

void narrow_phase_free(narrow_phase *narrow);

/* Replaces the contacts and the impacts. The rigid sweeps have been indexed. `is_corrected` is by node, or NULL if no
 * path has been corrected in this interval. False if memory ran out. */
bool narrow_phase_run(narrow_phase *narrow, narrow_pass pass, const bool *is_corrected);

void narrow_phase_serialize(narrow_phase *narrow, const solid_set *solids, snapshot *state);

#endif
