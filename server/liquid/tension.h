/* The curvature of the surface, for Laplace's pressure: the divergence of the normals of a smoothed volume fraction
 * (Brackbill, Kothe and Zemach 1992). Walls, obstacles and cloth mirror it, so liquid meets them at a right angle. */
#ifndef LIQUID_TENSION_H
#define LIQUID_TENSION_H

#include "liquid/liquid.h"

/* Cells of grid that it needs beyond those that particles touch. */
enum { TENSION_HALO = 3 };

/* Writes every line's curvature from the fills. False if memory ran out. */
bool tension_find_curvature(liquid *water, const compute *cpu);

/* After the particles have their targets: draws back those that have strayed just outside the surface, where the
 * pressure cannot reach them. */
void tension_draw_strays(liquid *water, const liquid_step *step);

/* ---- Kernels, over the grid's lines ---- */

typedef struct {
    const liquid_grid *grid;
    wide *fraction, *out[3];
    int axis;
} tension_pass;

KERNEL_DECLARE(tension_take_fraction);
KERNEL_DECLARE(tension_smooth);       /* along `axis`, into out[0] */
KERNEL_DECLARE(tension_find_normals); /* into `out` */
KERNEL_DECLARE(tension_diverge);

#endif
