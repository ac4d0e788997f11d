/* Keeps drops from driving themselves.
 *
 * Surface tension has no net force on a closed surface: ∮ κ n dA = 0. The grid's κ has errors, which on a drop a few
 * cells across add up to a steady push. So each *drop*, a connected set of liquid cells, gets the velocity
 *
 *     Δu  =  Σ p̃₀ e / m
 *
 *     Σ    over its faces to air                    e   a face's outward direction
 *     p̃₀   the scaled pressure σ κ there            m   its mass, in cells, as the pressure sees it (poisson.h)
 *
 * which takes that push back. A boundary does bear a force. So a drop that touches one is left alone. */
#ifndef LIQUID_TENSION_BALANCE_H
#define LIQUID_TENSION_BALANCE_H

#include "liquid/grid/grid.h"

/* The sums of one drop, by axis. */
typedef struct {
    vec3 push, mass;
    bool is_held; /* it touches a boundary, or an open side */
} drop_sums;

/* Start it zeroed. A *span* is a row of joined liquid cells within one line. */
typedef struct {
    LIST(int32_t) first_span; /* by line */
    LIST(uint8_t) starts;     /* by line: a bit for the first cell of each span */
    LIST(int32_t) parents;    /* by span: the drops, as disjoint sets */
    LIST(drop_sums) sums;     /* by span, and valid at a drop's root */
} balance_scratch;

void balance_scratch_free(balance_scratch *scratch);

/* After tension_find_curvature, and before the pressure. False if memory ran out, or the host stopped it.
 *
 * Reads: each line's `liquid`, `fraction`, `curvature` and boundaries. Writes: the `velocity` of liquid cells. */
bool balance_drops(const liquid_params *params, const liquid_step *step, liquid_grid *grid, balance_scratch *scratch);

#endif
