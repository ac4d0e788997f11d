/* Surface tension. This finds the curvature κ of the free surface, and the pressure projection then holds p = σ κ
 * there. Lengths are in cells. It starts from the normals of a smoothed volume fraction (Brackbill, Kothe and Zemach
 * 1992), whose divergence is the curvature of each level of c:
 *
 *     n = −∇c / |∇c|,      κ₁ = F div n,      κ₂ = F κ₁,      F q = blur(w q) / blur(w),      w = (c (1 − c))⁴
 *
 * F is a mean along the free surface, which removes the particles' noise. Then
 *
 *     κ = (κ₁ + SHARPENING (κ₁ − κ₂) + β (κₜ − κ₁)) / (1 + SHRINKAGE τ)  +  γ (κₜ − κ₁)  +  D (u − ū) · n / U
 *
 *     c    the volume fraction φ, smoothed to a variance of 1 cell²
 *     κₜ   K (1/2 − c): how far the free surface stands out from the smoothed one (Merriman, Bence and Osher 1992)
 *     τ    κ₂² / (dimensions − 1): how tight a round drop is        β   RIPPLE_SHARE + TIGHT_SHARE τ
 *     u    the velocity at a centre      ū   its blurred mean, by mass      U   liquid_capillary_speed
 *     γ, D   near 0, but up to 1 and DAMPING where the shape is finer than the grid: where κ₁ and κ₂ disagree, or the
 *            liquid is thinner than the smoothing
 *
 * Smoothing weakens waves and shrinks drops, which SHARPENING and SHRINKAGE undo. It also hides short ripples and the
 * rim of a shallow puddle from the normals, but not from κₜ. That depends on where the grid lies, and would stir a
 * smooth surface, so it has a large share only where the normals fail. Motion that fine is also damped.
 *
 * Wetting. Across a closed face c has the slope of a free surface that meets the boundary at its contact angle
 * (wetting.h), both in the smoothing and in n. */
#ifndef LIQUID_TENSION_TENSION_H
#define LIQUID_TENSION_TENSION_H

#include "liquid/grid/blur.h"
#include "liquid/tension/balance.h"
#include "liquid/tension/wetting.h"

/* The cells of grid that the smoothing and the normals need, beyond those that particles touch. */
enum { TENSION_HALO = 3 };

/* Start it zeroed. All but `wetted` is set by tension_find_curvature, and holds until the step ends. */
typedef struct {
    wetted_faces wetted;
    blur_scratch blur;
    balance_scratch balance;
    cell_field smoothed, gradient[3]; /* c and ∇c */
    cell_field weight;                /* blur(w) */
    cell_field once, twice;           /* κ₁; and blur(w κ₁), which is κ₂ × weight */
    cell_field thin;                  /* blur(w T), for the thinness T */
    cell_field mass, momentum[3];     /* blur(φ) and blur(φ u), whose ratio is ū */
    cell_field film;                  /* blur(φ) of the cells that are clear of any liquid cell */
    cell_field bulk;                  /* b: blur(φ) of the liquid cells alone */
} tension_scratch;

void tension_scratch_free(tension_scratch *scratch);

/* False if memory ran out, or the host stopped it.
 *
 * Reads: each line's `fraction`, `liquid`, `velocity` and boundaries, and the wetted faces. Writes: each line's
 * `curvature`, and the wetted faces' cosines. */
bool tension_find_curvature(const liquid_params *params, liquid_grid *grid, tension_scratch *scratch,
                            const compute *cpu);

/* 1/cell: ∇b at a centre, from its open faces. */
vec3 tension_bulk_gradient(const liquid_grid *grid, const tension_scratch *scratch, int cell);

/* N: the pull of the free surface on the boundary that closes a described face, where the two meet. It is
 *
 *     σ h |m · e| (m |t| sin θc + t cos θc),      t = ∇c − m (m · ∇c)
 *
 * for the face's axis e. |m · e| is the boundary's true area in the face, and |t| sums to 1 across the line where they
 * meet. It is 0 with no liquid cell near, since sub-grid particles do not feel the pressure that balances it. */
vec3 tension_pull(const liquid_params *params, const liquid_grid *grid, const tension_scratch *scratch, int cell,
                  int side);

/* ---- Kernels, over the grid's lines, in order ---- */

typedef struct {
    liquid_grid *grid;
    const tension_scratch *scratch;
    wide *fraction;        /* c, as far as it has been smoothed */
    wide *smoother;        /* the output of tension_smooth */
    int axis;              /* for tension_smooth */
    float capillary_speed; /* m/s */
    float line_friction;   /* s/m: see wetting_line_friction */
} tension_pass;

KERNEL_DECLARE(tension_read_grid);   /* starts c, mass, momentum and bulk */
KERNEL_DECLARE(tension_find_films);  /* starts `film` */
KERNEL_DECLARE(tension_move_angles); /* gives the wetted faces the angle of a moving contact line (wetting.h) */
KERNEL_DECLARE(tension_smooth);      /* as a blur, but with the contact angle's slope across closed faces */
KERNEL_DECLARE(tension_find_gradients);
KERNEL_DECLARE(tension_weigh_divergence); /* starts `weight`, `once` and `thin` */
KERNEL_DECLARE(tension_weigh_again);      /* finishes `once`, and starts `twice` */
KERNEL_DECLARE(tension_write_curvature);

#endif
