/* Wicking: linear diffusion of the saturation, on the rest shape. A step is backward Euler, so any diffusivity is
 * stable:
 *
 *     (C  +  D Δt d L) S⁺  =  V,           V⁺  =  C S⁺
 *
 *     D   the material's `wicking`, m²/s          L            the Laplacian (graph.h)
 *     S   the saturation                          C, V, d      as in moisture.h
 *
 * The system is solved by conjugate gradients with Jacobi's preconditioner, starting from the present saturation. */
#ifndef SOLID_CLOTH_MOISTURE_WICKING_H
#define SOLID_CLOTH_MOISTURE_WICKING_H

#include "solid/cloth/moisture/graph.h"

/* By node, and in one allocation. */
typedef struct {
    double *saturation, *residual, *direction, *inverse_diagonal;
    double *product; /* the matrix times `direction` */
} wicking_scratch;

/* False if memory ran out. Free it either way. */
bool wicking_init(wicking_scratch *scratch, int node_count);
void wicking_free(wicking_scratch *scratch);

/* `diffusion` is D Δt d, in m³. Reads: `capacity`. Writes: `volumes`, in m³, whose sum it keeps. */
void wicking_step(wicking_scratch *scratch, const moisture_graph *graph, const double *capacity, double diffusion,
                  double *volumes);

#endif
