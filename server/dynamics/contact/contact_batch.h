/* A *contact batch* is up to eight contacts that have no node in common, in the form that the contact solver's kernels
 * work on: one in each lane. It is made ready once for an interval. The symbols are those of contact_solver.h. */
#ifndef DYNAMICS_CONTACT_CONTACT_BATCH_H
#define DYNAMICS_CONTACT_CONTACT_BATCH_H

#include "collision/swept_rigids.h"
#include "dynamics/contact/pinches.h"

/* What contacts are made ready from, for one interval. */
typedef struct {
    const row_solids *bodies;
    const swept_mesh *swept;
    const swept_rigids *rigids;
    contact_list *contacts;
    const pinch_set *pinches;
    float span, left; /* s: the interval, and what the step has left as that begins */
} contact_interval;

/* A spare lane has no weights, and repeats the first lane's slots. */
typedef struct {
    wide3 normal;                   /* n */
    wide3 separation;               /* d, m, as the interval begins */
    wide3 rigid_velocity;           /* v_rigid, m/s */
    wide3 force;                    /* f, N, in the last substep */
    wide3 impulse;                  /* Σ f δt, N s, so far in the interval */
    wide normal_mass, sliding_mass; /* m_n and m_t, kg */
    wide compliance;                /* c, m/N */
    wide gap, full_gap;             /* m: see contact.h */
    wide opening_speed;             /* m/s, from the one to the other */
    wide friction;                  /* k */
    wide_int is_pinched;
    wide grip_force, touching; /* F₀ and d₀ in pinches.h */
    int count;
    bool is_single; /* each row has one entry (row_is_single) */
    contact *original[LANES];
    struct {
        int32_t slot[LANES]; /* of the node: see partitions.h */
        wide weight;         /* w */
        wide3 response;      /* w W, 1/kg, by axis: the node's change of velocity for a unit impulse */
    } entry[ROW_NODES];
    /* See contact.h. Neither is set if `is_single`. */
    wide3 edge;
    wide_int normal_turns;
} contact_batch;

INLINE int contact_batch_entries(const contact_batch *batch) { return batch->is_single ? 1 : ROW_NODES; }

/* Fills the next lane, but for its slots, responses and masses. If rigid pins are about to drive the contact shut, they
 * are made compliant. */
void contact_batch_add(contact_batch *batch, contact *original, const contact_interval *interval);

/* 1/s: the substeps that its pinched contacts need. 0 if it has none. */
float contact_batch_substep_rate(const contact_batch *batch, const contact_interval *interval);

/* After a substep that ends `elapsed` seconds into the interval: see pinch_yield_wall and pinch_sink_into_wall. */
void contact_batch_yield_walls(const contact_batch *batch, const contact_interval *interval, float elapsed);

/* After the interval's substeps: leaves each contact its force and gap, and hands its impulse to the pins and the rigid
 * solid in it. The step is `dt` seconds long. */
void contact_batch_finish(const contact_batch *batch, const row_solids *bodies, float dt);

#endif
