/* Damps ripples that are too short for the grid.
 *
 * The pressure takes each liquid cell to be full, while the particles fill those at the free surface only in part.
 * Along a level surface that part is the same everywhere. Along one that crosses the grid it changes from cell to cell,
 * so one ripple raises another by more than the second raises the first. Gravity then feeds ripples a few cells long,
 * as wind feeds a wing's flutter, and a tilted pool never rests. This opposes them with a pressure on the free surface:
 *
 *     p  =  ρ D √(g h) (u − ū) · e
 *
 *     u   the velocity at the centre of a cell beside air       ū   its mean over the cells beside air within one cell
 *     e   the direction of a face to air                        D   RIPPLE_DAMPING
 *
 * A cell that has air on two sides or more also has a θ for each, from volume fractions that are never quite those of
 * one plane. The difference would drive liquid in at one face and out at another for ever. But a free surface is an
 * isobar, so the last step's pressure gives its slope. Each face gets the further p that makes it agree with the rest.
 *
 * A wave of wavenumber k fades as (k h)³, so those that the grid resolves hardly feel it. p is no more than the error
 * that it answers, a small part of a cell's head, so splashes do not feel it either. That head is the one that the
 * liquid really has, so p is 0 without gravity and in free fall, where it would keep a jet from narrowing.
 *
 * A cell on a boundary gets none of it along that boundary. It lags behind the cells above it by the boundary's
 * friction, which p would undo: a puddle would then drive itself across a floor. The waterline of a pool, whose
 * pressure rises behind the face, does get it. */
#ifndef LIQUID_PRESSURE_RIPPLES_H
#define LIQUID_PRESSURE_RIPPLES_H

#include "liquid/grid/blur.h"

/* Start it zeroed. */
typedef struct {
    blur_scratch blur;
    cell_field weight, velocity[3]; /* 1 and u in the cells beside air, and 0 in others; then their blurs */
} ripple_scratch;

void ripple_scratch_free(ripple_scratch *scratch);

/* Before pressure_project. False if memory ran out, or the host stopped it.
 *
 * Reads: each line's `liquid`, `at_surface`, `fraction`, last `pressure` and boundaries. Writes: the `velocity` of
 * faces to air. */
bool ripples_damp(const liquid_params *params, const liquid_step *step, liquid_grid *grid, ripple_scratch *scratch);

/* ---- Kernels, over the grid's lines ---- */

typedef struct {
    liquid_grid *grid;
    const ripple_scratch *scratch;
    float rate;         /* Δt √(g / h) */
    float from_pascals; /* see liquid_pascals */
    float fall;         /* m/s: g Δt, the scaled pressure under one cell of liquid */
} ripple_pass;

KERNEL_DECLARE(ripples_read_grid);
KERNEL_DECLARE(ripples_press);

#endif
