/* Throughout, `to` has the offsets from node 0 to nodes 1, 2 and 3. */
#include "collision/narrow/distance_query.h"

#include "collision/ccd.h"
#include "math/wide.h"

/* A triangle whose first angle has a squared sine under this is taken as a line. A guard against rounding. */
static const float DEGENERATE_SINE_SQUARED = 1e-6F;

typedef struct {
    wide weights[ROW_NODES];
    wide3 normal;
    wide distance; /* between the two points found, and so never less than the true one */
} nearest_points;

/* ---- Nearest points ---- */

/* After Ericson, Real-Time Collision Detection, 5.1.9: the nearest points of the two lines, clamped to each edge in
 * turn. */
INLINE void edge_edge_weights(const wide3 to[3], wide weights[ROW_NODES]) {
    const wide3 first = to[0], second = wide3_subtract(to[2], to[1]);
    const wide first_squared = wide3_dot(first, first) + TINY_SQUARE;
    const wide second_squared = wide3_dot(second, second) + TINY_SQUARE, both = wide3_dot(first, second);
    const wide on_first = wide3_dot(first, to[1]), on_second = wide3_dot(second, to[1]);
    const wide3 across = wide3_cross(first, second);
    const wide of_lines = wide3_dot(wide3_cross(to[1], second), across) / (wide3_dot(across, across) + TINY_SQUARE);
    const wide t = wide_clamp((both * wide_clamp(of_lines, 0, 1) - on_second) / second_squared, 0, 1);
    const wide s = wide_clamp((both * t + on_first) / first_squared, 0, 1);
    weights[0] = 1 - s;
    weights[1] = s;
    weights[2] = t - 1;
    weights[3] = -t;
}

/* The squared distance from the origin to an edge. Sets *share to how far along it the nearest point is. */
INLINE wide squared_distance_to_edge(wide3 from, wide3 along, wide *share) {
    *share = wide_clamp(-wide3_dot(from, along) / (wide3_dot(along, along) + TINY_SQUARE), 0, 1);
    UNROLLED for (int axis = 0; axis < 3; axis++) from.along[axis] += *share * along.along[axis];
    return wide3_dot(from, from);
}

INLINE void node_face_weights(const wide3 to[3], wide weights[ROW_NODES]) {
    /* The nearest point on any of the three edges. */
    const wide3 first = wide3_subtract(to[1], to[0]), second = wide3_subtract(to[2], to[0]);
    wide on_first, on_second, on_third;
    const wide to_first = squared_distance_to_edge(to[0], first, &on_first);
    const wide to_second = squared_distance_to_edge(to[0], second, &on_second);
    const wide to_third = squared_distance_to_edge(to[1], wide3_subtract(to[2], to[1]), &on_third);
    const wide_int by_third = wide_less(to_third, wide_min(to_first, to_second));
    const wide_int by_second = wide_less(to_second, to_first);
    wide s = wide_select(by_third, 1 - on_third, wide_keep(~by_second, on_first));
    wide t = wide_select(by_third, on_third, wide_keep(by_second, on_second));

    /* The foot of the perpendicular replaces it, if that is inside the triangle. */
    const wide3 normal = wide3_cross(first, second), towards = wide3_cross(to[0], normal);
    const wide squared = wide3_dot(normal, normal), scale = 1 / (squared + TINY_SQUARE);
    const wide foot_s = wide3_dot(towards, second) * scale, foot_t = -wide3_dot(towards, first) * scale;
    const wide_int inside =
        wide_positive(wide_min(wide_min(foot_s, foot_t), 1 - foot_s - foot_t)) &
        wide_less(DEGENERATE_SINE_SQUARED * wide3_dot(first, first) * wide3_dot(second, second), squared);
    s = wide_select(inside, foot_s, s);
    t = wide_select(inside, foot_t, t);
    weights[0] = wide_splat(1);
    weights[1] = s + t - 1;
    weights[2] = -s;
    weights[3] = -t;
}

INLINE nearest_points find_nearest(query_kind kind, const wide3 to[3]) {
    nearest_points found;
    if (kind == EDGE_EDGE)
        edge_edge_weights(to, found.weights);
    else
        node_face_weights(to, found.weights);
    UNROLLED for (int axis = 0; axis < 3; axis++) found.normal.along[axis] = found.weights[1] * to[0].along[axis] +
                                                                             found.weights[2] * to[1].along[axis] +
                                                                             found.weights[3] * to[2].along[axis];
    found.distance = wide_sqrt(wide3_dot(found.normal, found.normal) + TINY_SQUARE);
    const wide scale = 1 / found.distance;
    UNROLLED for (int axis = 0; axis < 3; axis++) found.normal.along[axis] *= scale;
    return found;
}

/* s in ccd.h: the lowest corner of the first feature along the normal, less the highest of the second. */
INLINE wide separation_along(query_kind kind, wide3 normal, const wide3 to[3]) {
    const wide second = wide3_dot(normal, to[0]), rest = wide_max(wide3_dot(normal, to[1]), wide3_dot(normal, to[2]));
    return kind == EDGE_EDGE ? wide_min(second, wide_zero()) - rest : -wide_max(second, rest);
}

INLINE void store_nearest(query_batch *batch, int first, const nearest_points *found) {
    UNROLLED for (int i = 0; i < ROW_NODES; i++) wide_store(batch->weights[i] + first, found->weights[i]);
    UNROLLED for (int axis = 0; axis < 3; axis++) wide_store(batch->normal[axis] + first, found->normal.along[axis]);
}

INLINE void answer_queries(query_kind kind, query_batch *batch, int begin, int end) {
    for (int first = begin; first < end; first += LANES) {
        wide3 to[3];
        UNROLLED for (int i = 0; i < 3; i++) to[i] = wide3_pack(batch->offset[i] + first);
        const nearest_points found = find_nearest(kind, to);
        store_nearest(batch, first, &found);
        wide_store(batch->separation + first, separation_along(kind, found.normal, to));
    }
}

void KERNEL(distance_query_nearest)(void *context, int begin, int end) {
    query_batch *batch = context;
    if (batch->kind == EDGE_EDGE)
        answer_queries(EDGE_EDGE, batch, begin, end);
    else
        answer_queries(NODE_FACE, batch, begin, end);
}

/* ---- CCD ---- */

INLINE void offsets_at(const wide3 start[3], const wide3 change[3], wide time, wide3 to[3]) {
    UNROLLED for (int i = 0; i < 3; i++) UNROLLED for (int axis = 0; axis < 3; axis++) to[i].along[axis] =
        start[i].along[axis] + time * change[i].along[axis];
}

/* Features that start too near for advancement count as clear if their nearest points end on the sides that they
 * started on, or if they have no sides. */
INLINE wide_int starts_near_and_keeps_side(const nearest_points *at_start, const wide3 end[3], wide core) {
    wide height = wide_zero();
    UNROLLED for (int i = 0; i < 3; i++) height += at_start->weights[i + 1] * wide3_dot(at_start->normal, end[i]);
    return wide_less(at_start->distance, CCD_COINCIDENT_DISTANCE * core) |
           (wide_less(at_start->distance, CCD_LEAST_START_DISTANCE * core) & wide_positive(height));
}

/* Conservative advancement, as ccd.h gives it. A lane that has been decided stays at its time. */
INLINE void sweep_eight(query_kind kind, query_batch *batch, int first) {
    wide3 start[3], change[3], end[3], now[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        start[i] = wide3_pack(batch->offset[i] + first);
        change[i] = wide3_pack(batch->change[i] + first);
    }
    offsets_at(start, change, wide_splat(1), end);
    const wide core = wide_load(batch->core + first);
    wide time = wide_zero();
    wide_int undecided = ~(wide_int){0}, clear = {0};
    nearest_points found;
    for (int advance = 0; advance < CCD_MOST_ADVANCES && wide_bits(undecided); advance++) {
        offsets_at(start, change, time, now);
        found = find_nearest(kind, now);
        const wide separation = separation_along(kind, found.normal, now);
        const wide at_end = separation_along(kind, found.normal, end);
        const wide_int stopped = wide_less(separation, CCD_STOP_DISTANCE * core);
        if (advance == 0) clear = starts_near_and_keeps_side(&found, end, core);
        clear |= undecided & ~stopped & wide_less(CCD_END_DISTANCE * core, at_end);
        undecided &= ~clear & ~stopped & wide_less(time, wide_splat(1));
        const wide spare = separation - CCD_PATH_DISTANCE * core;
        time = wide_select(undecided, 1 - (1 - time) * (1 - spare / wide_max(separation - at_end, spare)), time);
    }
    wide_store_int(batch->has_impact + first, ~clear);
    store_nearest(batch, first, &found);
}

void KERNEL(distance_query_sweep)(void *context, int begin, int end) {
    query_batch *batch = context;
    for (int first = begin; first < end; first += LANES)
        if (batch->kind == EDGE_EDGE)
            sweep_eight(EDGE_EDGE, batch, first);
        else
            sweep_eight(NODE_FACE, batch, first);
}
