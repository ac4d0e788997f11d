/* A solid's degrees of freedom, in groups of three. A group is a *node*: a point mass, such as a vertex of a cloth.
 *
 *     x   position, in fixed point      v   velocity, m/s      M   the masses, kg: a diagonal matrix
 *
 * Whatever pushes a solid ends up here: as a load for the length of a step (nodes_add_load), or as the impulse of a
 * constraint (jacobian.h). dynamics/ turns both into motion. */
#ifndef SOLID_NODES_H
#define SOLID_NODES_H

#include "base/check.h"
#include "base/compute.h"
#include "base/format/snapshot.h"
#include "geometry/domain.h"
#include "math/vec3.h"
#include "math/wide.h"

/* Fixed-point units by which a position may be out once it is a float: a few times the 2^7 that rounding can take off
 * 31 bits. */
enum { NODES_ROUNDING = 1024 };

/* A substep of fewer nodes is over before a second thread could help. Measured. */
enum { NODES_FEWEST_SHARED = 768 };

/* What acts on the nodes from outside, constant through one step. With n a node's normal, its force is
 *
 *     force  −  diag(drag) v  +  n air_drag (wind − n·v)  +  n Σ_side one_sided(landing_push − landing_drag n·v)
 *
 * where one_sided() keeps only a push away from its side. The dashpots are integrated implicitly, so any strength is
 * stable. */
typedef struct {
    float *force[3];                          /* N, with the node's weight */
    float *drag[3];                           /* kg/s, by axis */
    float *air_drag, *wind;                   /* kg/s; m/s along the normal */
    float *landing_drag[2], *landing_push[2]; /* kg/s and N, from in front and from behind */
    bool *has_dashpots;                       /* for each group of eight nodes: `drag` or a landing term is not 0 */
} node_loads;

/* Where the domain's walls stop the nodes, in fixed point. On an open side, where they are no longer simulated. */
typedef struct {
    int32_t low[3], high[3];         /* for free nodes, which keep a gap from a wall */
    int32_t pin_low[3], pin_high[3]; /* for pinned ones, which may go right up to it */
    float friction;                  /* Coulomb's coefficient against the walls */
} node_limits;

/* Each array has an item for each node, and a margin beyond both ends, so that a kernel may read past them. The margins
 * have no mass, and are not free. */
typedef struct {
    int count;
    int grain; /* nodes in a chunk of work */
    /* m. Positions are integers in this unit, from the domain's origin, so an edge is as exact far out as near in. */
    double unit;
    node_limits limits;
    float *mass;    /* kg */
    float *is_free; /* 1, or 0 while a pin prescribes its velocity. The inverse mass is is_free / mass. */

    /* ---- Lasting state ---- */
    int32_t *position[3];
    float *velocity[3]; /* m/s */
    bool frozen;        /* the solid has left the domain, and takes no more substeps */

    /* ---- Carried from one step to the next, and saved as warm starts ---- */
    float *normal[3];     /* unit, of the surface at the node as the step starts */
    float *contact_force; /* N: how hard contacts pressed on it, averaged over the last step */
    float last_substep;   /* s; 0 when the elastic forces are to start afresh */

    /* ---- For one step ---- */
    node_loads loads;
    float *reaction[3]; /* N s: the impulses that a pinned node has taken in this step, which are its pin's load */

    char *block; /* that holds every array */
    size_t stride, margin;
} node_set;

/* One node's part of node_loads. */
typedef struct {
    vec3 force, drag;
    bool in_liquid; /* and so out of the air, whose drag is dropped */
    float landing_push[2], landing_drag[2];
} node_load;

/* Makes `count` nodes with no mass, at the domain's origin. Arrays can be read `overreach` items beyond each end. The
 * owner gets `extra_arrays` more of the same shape from nodes_extra_array; they share the block, so that no two fall in
 * one set of the cache. False if memory ran out. Free the nodes either way. */
bool nodes_init(node_set *nodes, int count, int overreach, int extra_arrays, const domain *box);
float *nodes_extra_array(const node_set *nodes, int index);
void nodes_free(node_set *nodes);

/* Starts a step's loads from the nodes' weight. The air's terms are left as they are. */
void nodes_reset_loads(node_set *nodes, const double gravity[3]);

void nodes_add_load(node_set *nodes, int node, const node_load *load);

/* The lasting state. */
void nodes_serialize(node_set *nodes, const domain *box, snapshot *state);

static inline int32_t nodes_to_fixed(const node_set *nodes, double metres) {
    return (int32_t)round(metres / nodes->unit);
}

/* m, from the domain's origin. */
static inline double nodes_coordinate(const node_set *nodes, int node, int axis) {
    return nodes->position[axis][node] * nodes->unit;
}

/* m, from one node to another. */
INLINE vec3 nodes_edge(const node_set *nodes, int from, int to) {
    quad_int fixed = {0};
    for (int axis = 0; axis < 3; axis++) fixed[axis] = nodes->position[axis][to] - nodes->position[axis][from];
    return __builtin_convertvector(fixed, vec3) * (float)nodes->unit;
}

/* For a kernel: adds the impulses on those of eight nodes that are pinned to their reactions. */
INLINE void nodes_add_reactions(const node_set *nodes, int first, wide_int is_free, wide3 impulse) {
    if (wide_bits(is_free) == ALL_LANES) return;
    UNROLLED for (int axis = 0; axis < 3; axis++)
        wide_store(nodes->reaction[axis] + first,
                   wide_load(nodes->reaction[axis] + first) + wide_keep(~is_free, impulse.along[axis]));
}

/* ---- Chunks of work ---- */

static inline int nodes_chunks(const node_set *nodes) { return pool_chunks(nodes->count, nodes->grain); }

/* One past a chunk's last node. */
static inline int nodes_chunk_end(const node_set *nodes, int chunk) {
    return int_min((chunk + 1) * nodes->grain, nodes->count);
}

/* Steps `first` through a chunk, eight nodes at a time, away from the middle of the arrays. Two threads meet at the
 * middle, so neither then prefetches the other's nodes (see POOL_PREFETCHED_BYTES). */
#define FOR_EACH_EIGHT(first, nodes, begin, end)                                                           \
    for (int step_ = (begin) + (end) < (nodes)->count ? -LANES : LANES, last_ = ((end)-1) / LANES * LANES, \
             (first) = step_ < 0 ? last_ : (begin), past_ = (step_ < 0 ? (begin) : last_) + step_;         \
         (first) != past_; (first) += step_)

#endif
