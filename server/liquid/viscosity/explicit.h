/* The viscosity of a liquid that is too thin to need the solve of viscosity.h. It is the same stress, taken explicitly,
 * and the transfers carry it at next to no cost.
 *
 * A particle gives a face the momentum w (v + ∇v · (x(f) − x)) (to_grid.h). With trilinear weights,
 * w (x(f) − x) = t (1 − t) ∇w along each axis, for the particle's place t between the two samples. The mean of
 * t (1 − t) is 1/6. So changing the gradient that a particle carries by
 *
 *     ∇v  −=  6 ν (∇v + ∇vᵀ)                 ν  the diffusion number μ Δt / (ρ h²)
 *
 * gives each face −Σ ν (∇v + ∇vᵀ) ∇w, which is the weak form of ∇·(μ (∇u + ∇uᵀ)) Δt / ρ. It keeps momentum, leaves
 * rigid motion alone, puts no stress on the free surface and passes none through a boundary. The stress on boundaries
 * is that of boundary_layer.h. */
#ifndef LIQUID_VISCOSITY_EXPLICIT_H
#define LIQUID_VISCOSITY_EXPLICIT_H

#include "liquid/def/params.h"
#include "math/wide.h"

/* 6 ν, for the share of the viscosity that the solve does not apply. */
INLINE float viscosity_explicit_rate(const liquid_params *params, float dt) {
    return 6 * (1 - params->solved_share) * liquid_diffusion_number(params, dt);
}

/* For eight particles' gradients, in the order of a velocity_gradient. */
INLINE void viscosity_relax_gradients(wide gradient[9], float rate) {
    UNROLLED for (int a = 0; a < 3; a++) UNROLLED for (int b = a; b < 3; b++) {
        const wide change = (gradient[3 * a + b] + gradient[3 * b + a]) * rate;
        gradient[3 * a + b] -= change;
        if (a != b) gradient[3 * b + a] -= change;
    }
}

#endif
