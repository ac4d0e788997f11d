/* What contacts and impacts do with a row of the Jacobian (solid/jacobian.h): find its inverse mass, deal with pins
 * that are in it, and hand its impulse to whatever takes that without moving.
 *
 * An impulse λ along a row goes to three kinds of place:
 *
 *     a node that can move     Δvᵢ = wᵢ λ / mᵢ      by the contact solver, or by the response to impacts
 *     a pinned node            wᵢ λ                 rows_add_reactions: it becomes the pin's load
 *     a rigid solid            −λ                   rows_load_rigid
 *
 * Only contacts add reactions. An impact's impulse on a pinned node is not counted in the pin's load.
 *
 * Reads: the nodes' masses. Writes: the nodes' reactions and contact_force, pins that yield, and rigid
 * solids' loads. */
#ifndef DYNAMICS_ROWS_ROWS_H
#define DYNAMICS_ROWS_ROWS_H

#include "collision/contact.h"
#include "collision/swept_mesh.h"

/* A row with less than this share of Σ wᵢ² on nodes that can move is *pinned*: to satisfy it, those would have to move
 * far more than the row does. Tuned by eye. */
#define ROW_LEAST_MOVABLE 0.05F

/* N s. An interval may be taken again, so its part is kept apart until it is final. */
typedef struct {
    double step[3], interval[3];
} rigid_load;

/* The solids, as rows reach them. */
typedef struct {
    solid_set *solids;
    const swept_node *paths; /* by node: the swept mesh's, which say whose each node is */
    rigid_load *loads;       /* by rigid solid. Scratch for a step. */
} row_solids;

/* `solids` and `swept` are borrowed. False if memory ran out. Free it either way. */
bool rows_init(row_solids *bodies, solid_set *solids, const swept_mesh *swept);
void rows_free(row_solids *bodies);

/* ---- One node ---- */

/* A node of a row, in its own solid. */
typedef struct {
    solid *body;
    int index;
} solid_node;

INLINE solid_node rows_node(const row_solids *bodies, int node) {
    ASSERT_INDEX(node, bodies->solids->node_count);
    solid *body = &bodies->solids->deformable[bodies->paths[node].owner];
    return (solid_node){body, node - body->first_node};
}

/* False if an exact pin holds it, or its solid is frozen. */
INLINE bool solid_node_can_move(solid_node at) {
    return !at.body->nodes->frozen && at.body->nodes->is_free[at.index] > 0;
}

/* ---- One row ---- */

/* Whether it is one node against a rigid surface, and so has only its first entry. */
INLINE bool row_is_single(const jacobian_row *row) { return row->node[0] == row->node[1]; }

INLINE int row_entries(const jacobian_row *row) { return row_is_single(row) ? 1 : ROW_NODES; }

/* 1/kg:  J M⁻¹ Jᵀ = Σ wᵢ² / mᵢ.  Sets `of_nodes` to each 1 / mᵢ, which is 0 for a node that cannot move. The contact
 * solver has a form of this for eight rows, which counts dashpots too. */
float rows_inverse_mass(const row_solids *bodies, const jacobian_row *row, float of_nodes[ROW_NODES]);

/* See ROW_LEAST_MOVABLE. */
INLINE bool rows_is_pinned(const row_solids *bodies, const jacobian_row *row) {
    const quad squares = row->weights * row->weights;
    float movable = 0;
    for (int i = 0; i < ROW_NODES; i++)
        if (squares[i] > 0 && solid_node_can_move(rows_node(bodies, row->node[i]))) movable += squares[i];
    return movable < ROW_LEAST_MOVABLE * (squares[0] + squares[1] + squares[2] + squares[3]);
}

/* Makes the pins that hold any of its nodes compliant, for the `left` seconds of the step. */
void rows_yield_pins(const row_solids *bodies, const jacobian_row *row, float left);

/* Whether it is between two parts of one solid. The weights of its two sides then cancel; against a rigid surface they
 * sum to 1. */
INLINE bool rows_is_within_one_solid(const row_solids *bodies, const jacobian_row *row) {
    return fabsf(row->weights[0] + row->weights[1] + row->weights[2] + row->weights[3]) < 0.5F &&
           bodies->paths[row->node[0]].owner == bodies->paths[row->node[ROW_NODES - 1]].owner;
}

/* For an impulse of `impulse` N s that pressed with a mean force of `pressing` N through the step: adds each node's
 * share of the force to its contact_force, and each pinned node's share of the impulse to its reaction.
 *
 * A pinned node's contact_force decides whether its pin yields, so it leaves out the node's own solid. A fold that is
 * flung at its pin is not in the pin's way, however heavy its load. */
INLINE void rows_add_reactions(const row_solids *bodies, const jacobian_row *row, vec3 impulse, float pressing) {
    for (int i = 0, entries = row_entries(row); i < entries; i++) {
        const solid_node at = rows_node(bodies, row->node[i]);
        const node_set *nodes = at.body->nodes;
        const bool is_pinned = nodes->is_free[at.index] == 0;
        if (!is_pinned || !rows_is_within_one_solid(bodies, row))
            nodes->contact_force[at.index] += pressing * fabsf(row->weights[i]);
        if (is_pinned)
            vec3_store(nodes->reaction, at.index, vec3_load(nodes->reaction, at.index) + impulse * row->weights[i]);
    }
}

/* A rigid solid has given the nodes `impulse` N s, and takes the opposite. Accepts NO_RIGID. */
INLINE void rows_load_rigid(const row_solids *bodies, int rigid, vec3 impulse) {
    if (rigid == NO_RIGID) return;
    ASSERT_INDEX(rigid, bodies->solids->rigid_count);
    for (int axis = 0; axis < 3; axis++) bodies->loads[rigid].interval[axis] -= impulse[axis];
}

/* ---- The rigid solids' loads, through a step ---- */

/* Forgets those of an interval that is to be taken again. */
void rows_rewind_loads(const row_solids *bodies);

/* Adds the interval's to the step's. */
void rows_end_interval(const row_solids *bodies);

/* Hands the step's to the solids, and starts again from none. */
void rows_end_step(const row_solids *bodies);

#endif
