/* Pins: constraints that prescribe the motion of some of a solid's nodes.
 *
 * Each pinned node is a row of the Jacobian with one entry (jacobian.h):  v_node = v_pin.  A row so simple is solved by
 * elimination. The node is given the pin's velocity and no inverse mass, and every impulse that would have moved it is
 * added to its `reaction` (nodes.h). That sum is −λ, the node's impulse on its pin. dynamics/pin_constraint.h enforces
 * the rows; the solid's own code decides which nodes have them. */
#ifndef SOLID_PINS_H
#define SOLID_PINS_H

#include "geometry/motion.h"
#include "solid/nodes.h"

typedef struct {
    /* ---- Lasting state ---- */
    int node;          /* in its own solid */
    int pin;           /* that holds it */
    double origin[3];  /* m, in scene coordinates: where the node was when the pin took hold */
    double impulse[3]; /* N s: its load on the pin so far in this frame */
    int32_t goal[3];   /* fixed point: where the pin's motion puts it when the step ends */
    /* Something is in its way. The node is then free, and is pulled towards the pin by a dashpot. */
    bool is_compliant;

    /* ---- For one step ---- */
    int32_t target[3]; /* where it is to be when the step ends: short of `goal`, if it has fallen behind */
    float velocity[3]; /* m/s: what takes it there */
} pin_row;

typedef LIST(pin_row) pin_rows;

typedef struct {
    trajectory path;    /* lasting state */
    double release;     /* s; INFINITY for never */
    pose at;            /* when the step ends */
    bool is_obstructed; /* as the step began, so that all of its rows are compliant */
} pin_state;

typedef struct {
    pin_rows rows; /* in order of node, with at most one for each */
    pin_state *pins;
    int count; /* of `pins` */
} pin_set;

/* s. A pin lets go at the start of the step that is nearest to its `release`: so in this step, if that is no later. */
static inline double pins_release_time(double time, float dt) { return time + dt / 2; }

void pins_free(pin_set *set);

/* Sets the nodes' `is_free` from the rows. */
void pins_mark_free_nodes(const pin_set *set, node_set *nodes);

/* The rows. The pins' trajectories are saved under their names, by the solid's own code. */
void pins_serialize_rows(pin_set *set, node_set *nodes, snapshot *state);

#endif
