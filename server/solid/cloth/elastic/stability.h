/* The longest substep for which explicit elastic forces are stable.
 *
 * Symplectic Euler is stable for a mode of frequency ω while ω δt < 2. Such modes ring at the scale of the mesh, so
 * both models damp them: to each elastic force they add β times its change over the last substep. The bound is then
 *
 *     ω δt  <  2 / √(1 + 2 β)
 *
 * Each model finds an upper bound on ω² in every substep, from its present deformation. */
#ifndef SOLID_CLOTH_ELASTIC_STABILITY_H
#define SOLID_CLOTH_ELASTIC_STABILITY_H

#include <math.h>

/* β above; tuned by eye. More of it quiets ringing sooner, and shortens the substep. */
static const float RINGING_DAMPING = 0.2F;

/* δt = 2 / (this × ω). The bound above needs √1.4 = 1.18. Measured: 1.2 held, and 1.1 rang. The rest is room for what
 * the bound on ω leaves out, such as slanted threads. */
static const float SUBSTEP_MARGIN = 1.35F;

/* Once the strain limit lets go, the estimate of ω keeps this share of its value from one substep to the next, so that
 * the substep lengthens gradually. Tuned by eye: nearer to 1 is safer, and takes more substeps. */
static const float FREQUENCY_RETENTION = 0.995F;

/* Bending is far softer than stretch, so its forces are found once in a *period* of several substeps, and reused in
 * between. This is the longest period; tuned by eye: longer is cheaper, and lags more. */
enum { MAX_BENDING_PERIOD = 8 };

/* s, for a bound on ω² in 1/s². */
static inline float stable_substep(float frequency_squared) { return 2 / (SUBSTEP_MARGIN * sqrtf(frequency_squared)); }

#endif
