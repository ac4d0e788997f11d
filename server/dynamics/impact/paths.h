/* Correcting the nodes' paths through an interval, which is how impulses and impact zones both act. */
#ifndef DYNAMICS_IMPACT_PATHS_H
#define DYNAMICS_IMPACT_PATHS_H

#include "collision/swept_rigids.h"
#include "dynamics/rows/rows.h"

/* An interval whose substeps have been taken. */
typedef struct {
    const row_solids *bodies;
    swept_mesh *swept;
    const swept_rigids *rigids;
    double time;      /* s, as it started */
    float span, left; /* s: its length, and what the step has left after it */
} impact_interval;

/* Rounds to the nearest. */
static inline quad_int path_to_fixed(const swept_mesh *swept, vec3 metres) {
    const vec3 fixed = metres / swept->unit;
    return __builtin_convertvector(fixed + quad_select(fixed < 0, vec3_all(-0.5F), vec3_all(0.5F)), quad_int);
}

/* As much of a shift from `at` as takes a node no further into a wall. All are in fixed point. */
static inline quad_int path_within_walls(const node_limits *limits, quad_int at, quad_int shift) {
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = int_clamp(shift[axis], int_min(limits->pin_low[axis] - at[axis], 0),
                                int_max(limits->pin_high[axis] - at[axis], 0));
    return shift;
}

/* Puts a node, and the end of its path, at `end`. If that moves it, this sets its flag in `is_corrected`. */
static inline void path_set_end(const impact_interval *interval, int node, quad_int end, bool *is_corrected) {
    const solid_node at = rows_node(interval->bodies, node);
    is_corrected[node] |= quad_bits(end != interval->swept->nodes.at[node].end) != 0;
    for (int axis = 0; axis < 3; axis++) at.body->nodes->position[axis][at.index] = end[axis];
    swept_mesh_set_end(interval->swept, node, end);
}

#endif
