/* Wringing: cloth that is pressed, stretched or creased has less room between its fibres. The share q of its capacity
 * that a node has lost is a moving average of
 *
 *     q_max ℓ / (1 + ℓ),          ℓ  =  Σᵢ max(0, yᵢ − onsetᵢ) / scaleᵢ
 *
 *     y₀   the pressure of contacts, Pa       y₁   the greater strain       y₂   the *crease*: curvature × thickness
 *
 * Each y is the greatest over the node's triangles. The law has no measurement behind it. */
#ifndef SOLID_CLOTH_MOISTURE_WRINGING_H
#define SOLID_CLOTH_MOISTURE_WRINGING_H

#include "solid/cloth/moisture/substrate.h"

/* The arrays are by node. */
typedef struct {
    /* ---- Lasting state ---- */
    float *lost_room; /* q */

    /* ---- Warm start ---- */
    float *rest_crease; /* what a mesh had at the first update, which is taken to be its own shape and wrings nothing */
    float since_update; /* s */
    bool has_started;

    /* ---- Scratch ---- */
    vec3 *loads; /* y */
} wringing_state;

/* False if memory ran out. Free it either way. */
bool wringing_init(wringing_state *wringing, int node_count);
void wringing_free(wringing_state *wringing);

/* Moves each q this share of the way to its present value, and restarts `since_update`. Reads: the nodes' positions,
 * normals and contact forces. */
void wringing_update(wringing_state *wringing, const moisture_substrate *substrate, float share);

#endif
