/* The nearest points of a vertex and a triangle, or of two edges, eight at a time. */
#ifndef COLLISION_PROBES_H
#define COLLISION_PROBES_H

#include "collision/parts.h"

/* Vertex 0 against triangle 1 2 3, which is a segment if it repeats a corner; or edge 0 1 against edge 2 3. */
typedef enum { VERTEX_FACE, EDGE_EDGE, PROBE_KINDS } probe_kind;

enum { PROBE_BATCH = 256 }; /* a multiple of 8 */

typedef struct {
    int32_t vertex[4];
    uint8_t patch, face; /* of a vertex's triangle: which of the pair, and which of its two */
} probe;

typedef struct {
    probe_kind kind;
    int count;
    probe at[PROBE_BATCH];
    /* Given: from vertex 0 to the other three; and, for a proof, how each of those changes and the gap. */
    vec3 offset[3][PROBE_BATCH], change[3][PROBE_BATCH];
    float gap[PROBE_BATCH];
    /* Found. The weighted sum of the vertices lies along the normal. */
    float apart[PROBE_BATCH]; /* a plane across the normal keeps the two sides this far apart */
    float weights[4][PROBE_BATCH], normal[3][PROBE_BATCH];
    int32_t crosses[PROBE_BATCH];
} probe_batch;

/* Kernels over a batch, whose last vector has been filled out. */
KERNEL_DECLARE(probes_measure);
KERNEL_DECLARE(probes_prove); /* sets `crosses`, and where that is true the weights and normal of when it does */

#endif
