/* The liquid between a cloth's fibres: a volume V at each node.
 *
 *     C  =  d A (1 − q)        the node's *capacity*, m³              d   the absorbency, as a depth, m
 *     S  =  V / C              its *saturation*                       A   the node's area at rest, m²
 *     m  =  m_dry + ρ V        its mass                               q   the share of room lost to wringing
 *
 * In a step, wringing.h changes C, and then draining.h and wicking.h move V between nodes. Liquid enters and leaves
 * only through coupling/absorption, in *drops* of one size: the liquid's particles. A drop may be far more than a node
 * holds, or far less. So nodes take and shed any amount, and the cloth as a whole keeps account of the part drops:
 *
 *     Σ V  =  initial  +  drops × drop  +  borrowed  −  gathered */
#ifndef SOLID_CLOTH_MOISTURE_MOISTURE_H
#define SOLID_CLOTH_MOISTURE_MOISTURE_H

#include "solid/cloth/moisture/draining.h"
#include "solid/cloth/moisture/wicking.h"
#include "solid/cloth/moisture/wringing.h"

typedef struct {
    double drop;     /* m³ */
    double density;  /* kg/m³: ρ */
    double fluidity; /* water's viscosity over the liquid's */
} moisture_liquid;

/* A breadth-first search for the nodes that one drop wets. */
typedef struct {
    int32_t *nodes;
    bool *has_node; /* by node; all false between drops */
    int count;
} moisture_spot;

typedef struct {
    const moisture_substrate *substrate; /* NULL if the cloth has never been absorbent */

    /* ---- Constants, until the material changes ---- */
    moisture_liquid liquid;
    double depth; /* m: d */
    moisture_graph graph;

    /* ---- Lasting state ---- */
    double *volumes; /* m³, by node: V */
    double initial;  /* m³, at the start */
    int64_t drops;   /* taken in, less those given back */
    double borrowed; /* m³, under a drop: what nodes have taken from drops that are still free */
    double gathered; /* m³, under a drop: what they have shed towards the next drip */

    /* ---- Each says which of its parts are saved ---- */
    moisture_node *per_node; /* by node */
    wringing_state wringing;

    double *capacity; /* m³, by node: C, which follows from the above */

    /* ---- Scratch ---- */
    moisture_spot spot;
    draining_scratch draining;
    wicking_scratch wicking;
} moisture;

/* Starts it dry. The substrate is borrowed. False if memory ran out. Free it either way. */
bool moisture_init(moisture *wet, const moisture_substrate *substrate, const moisture_liquid *liquid);
void moisture_free(moisture *wet);

/* Gives it the cloth's `wetness`, as liquid that was there at the start. */
void moisture_start_wet(moisture *wet);

/* Call it while the nodes' masses are dry. Takes those and the absorbency, and then adds the liquid to the masses. */
void moisture_take_material(moisture *wet);

/* Between frames. It loads straight after moisture_init. */
void moisture_serialize(moisture *wet, snapshot *state);

/* ---- Amounts ---- */

/* m³: the liquid that is in the cloth and not in any particle. */
static inline double moisture_total(const moisture *wet) {
    return wet->initial + (double)wet->drops * wet->liquid.drop;
}

/* A node with no area is taken to have this share of an edge squared, which guards against dividing by its capacity. */
static const float MOISTURE_LEAST_AREA = 1e-6F;

/* m³: d A, the capacity before any wringing. */
static inline double moisture_full_capacity(const moisture *wet, int node) {
    const deformable_surface *sheet = wet->substrate->surface;
    return wet->depth * float_max(sheet->area[node], MOISTURE_LEAST_AREA * sheet->edge * sheet->edge);
}

/* V / (d A), from 0 to 1, as a frame shows it. V is scaled here so that the nodes add up to moisture_total. */
float moisture_wetness(const moisture *wet, int node);

/* Sets each node's mass to include its liquid, scaled in the same way. */
void moisture_update_masses(moisture *wet);

/* ---- In a step ---- */

/* Wrings, drains and wicks. Nodes may be left with more than their capacity, for moisture_gather. */
void moisture_flow(moisture *wet, float dt);

/* A node that is more saturated than this takes up no more. Tuned by eye: nearer to 1 spends time on traces. */
static const double MOISTURE_FULL = 0.99;

static inline bool moisture_has_room(const moisture *wet, int node) {
    return wet->volumes[node] < MOISTURE_FULL * wet->capacity[node];
}

/* A drop that touches a triangle. */
typedef struct {
    int corners[3];   /* nodes */
    vec3 weights;     /* barycentric */
    vec3 velocity;    /* m/s, of the drop */
    bool is_isolated; /* no liquid round it wets the cloth nearby, so it spreads into a spot */
} moisture_touch;

/* Takes up to a drop, with its momentum. Returns whether the drop is used up, so that its particle must be removed. */
bool moisture_soak(moisture *wet, const moisture_touch *touch);

/* Moves what a node has beyond its capacity into `gathered`. If that would complete a drop, it moves nothing, and
 * returns whether a drip is due. moisture_drip then takes that drop, once the caller has found a place for its
 * particle. */
bool moisture_gather(moisture *wet, int node);
void moisture_drip(moisture *wet, int node);

#endif
