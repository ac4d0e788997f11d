#include "collision/probes.h"

#include "math/wide.h"

/* Two edges whose angle has a squared sine under this are taken as parallel, and their triangle as a line. */
static const float PARALLEL = 1e-6F;

typedef struct {
    wide weights[4];
    wide3 normal;
    wide distance; /* between the two points found, so never less than the true one */
} nearest;

/* After Ericson, Real-Time Collision Detection, 5.1.9: the nearest of the two lines, clamped to each edge in turn. */
INLINE void weigh_edges(const wide3 to[3], wide weights[4]) {
    wide3 second = wide3_subtract(to[2], to[1]);
    wide first_squared = wide3_dot(to[0], to[0]) + TINY_SQUARE;
    wide second_squared = wide3_dot(second, second) + TINY_SQUARE, both = wide3_dot(to[0], second);
    wide on_first = wide3_dot(to[0], to[1]), on_second = wide3_dot(second, to[1]);
    wide3 across = wide3_cross(to[0], second);
    wide along_first = wide3_dot(wide3_cross(to[1], second), across) / (wide3_dot(across, across) + TINY_SQUARE);
    wide along_second = wide_clamp((both * wide_clamp(along_first, 0, 1) - on_second) / second_squared, 0, 1);
    along_first = wide_clamp((both * along_second + on_first) / first_squared, 0, 1);
    weights[0] = 1 - along_first;
    weights[1] = along_first;
    weights[2] = along_second - 1;
    weights[3] = -along_second;
}

/* The squared distance from the origin to an edge, and the share of the way along it. */
INLINE wide try_edge(wide3 from, wide3 along, wide *share) {
    *share = wide_clamp(-wide3_dot(from, along) / (wide3_dot(along, along) + TINY_SQUARE), 0, 1);
    UNROLLED for (int axis = 0; axis < 3; axis++) from.along[axis] += *share * along.along[axis];
    return wide3_dot(from, from);
}

/* The foot of the perpendicular if that is inside, and otherwise the nearest of three edges. */
INLINE void weigh_face(const wide3 to[3], wide weights[4]) {
    wide3 first = wide3_subtract(to[1], to[0]), second = wide3_subtract(to[2], to[0]);
    wide on_first, on_second, on_third;
    wide to_first = try_edge(to[0], first, &on_first), to_second = try_edge(to[0], second, &on_second);
    wide_int by_third =
        wide_less(try_edge(to[1], wide3_subtract(to[2], to[1]), &on_third), wide_min(to_first, to_second));
    wide_int by_second = wide_less(to_second, to_first);
    wide s = wide_select(by_third, 1 - on_third, wide_keep(~by_second, on_first));
    wide t = wide_select(by_third, on_third, wide_keep(by_second, on_second));

    wide3 normal = wide3_cross(first, second), towards = wide3_cross(to[0], normal);
    wide squared = wide3_dot(normal, normal), scale = 1 / (squared + TINY_SQUARE);
    wide inner_s = wide3_dot(towards, second) * scale, inner_t = -wide3_dot(towards, first) * scale;
    wide_int inside = wide_positive(wide_min(wide_min(inner_s, inner_t), 1 - inner_s - inner_t)) &
                      wide_less(PARALLEL * wide3_dot(first, first) * wide3_dot(second, second), squared);
    s = wide_select(inside, inner_s, s);
    t = wide_select(inside, inner_t, t);
    weights[0] = wide_splat(1);
    weights[1] = s + t - 1;
    weights[2] = -s;
    weights[3] = -t;
}

INLINE nearest find_nearest(probe_kind kind, const wide3 to[3]) {
    nearest found;
    if (kind == EDGE_EDGE)
        weigh_edges(to, found.weights);
    else
        weigh_face(to, found.weights);
    UNROLLED for (int axis = 0; axis < 3; axis++) found.normal.along[axis] = found.weights[1] * to[0].along[axis] +
                                                                             found.weights[2] * to[1].along[axis] +
                                                                             found.weights[3] * to[2].along[axis];
    found.distance = wide_sqrt(wide3_dot(found.normal, found.normal) + TINY_SQUARE);
    wide scale = 1 / found.distance;
    UNROLLED for (int axis = 0; axis < 3; axis++) found.normal.along[axis] *= scale;
    return found;
}

/* How far apart a plane across the normal keeps the two sides. Whatever the rounding, they are no nearer than this. */
INLINE wide apart_along(probe_kind kind, wide3 normal, const wide3 to[3]) {
    wide second = wide3_dot(normal, to[0]), rest = wide_max(wide3_dot(normal, to[1]), wide3_dot(normal, to[2]));
    return kind == EDGE_EDGE ? wide_min(second, wide_zero()) - rest : -wide_max(second, rest);
}

INLINE void store_nearest(probe_batch *batch, int first, const nearest *found) {
    UNROLLED for (int i = 0; i < 4; i++) wide_store(batch->weights[i] + first, found->weights[i]);
    UNROLLED for (int axis = 0; axis < 3; axis++) wide_store(batch->normal[axis] + first, found->normal.along[axis]);
}

INLINE void measure(probe_kind kind, probe_batch *batch, int begin, int end) {
    for (int first = begin; first < end; first += LANES) {
        wide3 to[3];
        UNROLLED for (int i = 0; i < 3; i++) to[i] = wide3_pack(batch->offset[i] + first);
        nearest found = find_nearest(kind, to);
        store_nearest(batch, first, &found);
        wide_store(batch->apart + first, apart_along(kind, found.normal, to));
    }
}

void KERNEL(probes_measure)(void *context, int begin, int end) {
    probe_batch *batch = context;
    if (batch->kind == EDGE_EDGE)
        measure(EDGE_EDGE, batch, begin, end);
    else
        measure(VERTEX_FACE, batch, begin, end);
}

INLINE void place_at(const wide3 from[3], const wide3 change[3], wide time, wide3 out[3]) {
    UNROLLED for (int i = 0; i < 3; i++) UNROLLED for (int axis = 0; axis < 3; axis++) out[i].along[axis] =
        from[i].along[axis] + time * change[i].along[axis];
}

/* For things that start too near for a proof: their nearest points do not change sides, if they have any. */
INLINE wide_int keeps_its_side(const nearest *found, const wide3 last[3], wide gap) {
    wide height = wide_zero();
    UNROLLED for (int i = 0; i < 3; i++) height += found->weights[i + 1] * wide3_dot(found->normal, last[i]);
    return wide_less(found->distance, COINCIDENT * gap) |
           (wide_less(found->distance, UNPROVED * gap) & wide_positive(height));
}

/* Conservative advancement (Mirtich 1996). The room across a fixed plane is concave in time, so it stays above the
 * straight line from now to the end: the pair is safe until that line has fallen to the least allowed. */
INLINE void prove(probe_kind kind, probe_batch *batch, int first) {
    wide3 from[3], change[3], last[3], now[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        from[i] = wide3_pack(batch->offset[i] + first);
        change[i] = wide3_pack(batch->change[i] + first);
    }
    place_at(from, change, wide_splat(1), last);
    const wide gap = wide_load(batch->gap + first);
    wide time = wide_zero();
    wide_int open = ~(wide_int){0}, clear = {0};
    nearest found;
    for (int round = 0; round < MOST_ADVANCES && wide_bits(open); round++) {
        place_at(from, change, time, now);
        found = find_nearest(kind, now);
        wide room = apart_along(kind, found.normal, now), room_at_end = apart_along(kind, found.normal, last);
        wide_int stuck = wide_less(room, BLOCKED * gap);
        if (round == 0) clear = keeps_its_side(&found, last, gap);
        clear |= open & ~stuck & wide_less(LEAST_AT_END * gap, room_at_end);
        open &= ~clear & ~stuck & wide_less(time, wide_splat(1));
        wide share = (room - LEAST_ON_WAY * gap) / wide_max(room - room_at_end, room - LEAST_ON_WAY * gap);
        time = wide_select(open, 1 - (1 - time) * (1 - share), time);
    }
    wide_store_int(batch->crosses + first, ~clear);
    store_nearest(batch, first, &found);
}

void KERNEL(probes_prove)(void *context, int begin, int end) {
    probe_batch *batch = context;
    for (int first = begin; first < end; first += LANES)
        if (batch->kind == EDGE_EDGE)
            prove(EDGE_EDGE, batch, first);
        else
            prove(VERTEX_FACE, batch, first);
}
