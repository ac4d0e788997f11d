/* How a thread yields under compression. Real cloth buckles into wrinkles that are finer than the mesh, and bears no
 * more than the load that makes them (Choi and Ko 2002). An element of length L is an Euler column, whose load for each
 * metre of width is π² B / L². So a thread at the strain ε has the tension k (ε + r), where r is the length that has
 * gone into wrinkles, as a strain:
 *
 *     r  =  max(min(−ε, C) − ε_b, 0),           ε_b  =  π² B / (k L²)
 *
 *     k, B   the material's `stretch` and `bend`        ε_b   the *buckling strain*        C   MAX_WRINKLING
 *
 * A fine mesh or a stiff plate has ε_b > C. It resolves its own buckling, and this law leaves it alone. */
#ifndef SOLID_CLOTH_ELASTIC_WRINKLING_H
#define SOLID_CLOTH_ELASTIC_WRINKLING_H

#include "math/wide.h"

#include <math.h>

/* Beyond this compression a thread pushes back again, so that an element keeps a size and a normal. Tuned by eye: less
 * locks a coarse mesh, and more lets it shrink where real cloth would fold. */
static const float MAX_WRINKLING = 0.2F;

/* ε_b, for k in N/m, B in N m and L in m. It stops at C, beyond which it has no effect. */
static inline float wrinkling_buckling_strain(double stretch, double bend, double length) {
    return (float)fmin(M_PI * M_PI * bend / (stretch * length * length), MAX_WRINKLING);
}

/* r, of eight threads. The three arguments and the result may all be multiplied by one length. */
INLINE wide wrinkling_of(wide strain, wide buckling_strain, wide most) {
    return wide_max(wide_min(-strain, most) - buckling_strain, wide_zero());
}

/* What wrinkling takes off the potential ε² / 2: the integral of r over the compression. */
INLINE wide wrinkling_relief(wide strain, wide buckling_strain, wide wrinkling) {
    return wrinkling * (-strain - buckling_strain - wrinkling * 0.5F);
}

#endif
