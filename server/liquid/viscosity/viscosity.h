/* Implicit viscosity with the whole stress tensor, in variational form (Batty and Bridson 2008). The new face
 * velocities u = u* + δ minimize the following, which is an energy over ρ h³:
 *
 *       Σ faces  m̂ δ² / 2                        inertia
 *     + Σ cells  Σₐ N (Dₐ uₐ)² / 2               normal stress
 *     + Σ edges  S (Dₐ uₑ + Dₑ uₐ)² / 2          shear stress
 *     + Σ faces  k (u − u_b)² / 2                no slip on prescribed boundaries, and in sources
 *     + Σ cells  B (div u)² / 2 − ν q div u      incompressibility
 *
 *     ν   the diffusion number μ Δt / (ρ h²)     Dₐ  the difference along the axis a; div u = Σₐ Dₐ uₐ
 *     m   the face's mass, over ρ h³             φ   the volume fraction, up to 1
 *     N   2 ν φ / (1 + 2 ν φ c)                  c   the compliance of the cell's coupled faces on that axis
 *     S   ν × the mean m round the edge          k   ν m × Σ 1 / (cells to each boundary beside the face)
 *     B   BULK_VISCOSITY × ν φ                   u_b the velocity of that boundary, m/s
 *     q   the cell's `viscous_pressure`, m/s     m̂   m, out to where the free surface runs beside the face
 *
 * A cell that holds a whole layer on a boundary, of the depth d, has that layer's m, and Nusselt's drag k = 3 ν m / d².
 *
 * Stress is counted only inside the liquid, so the free surface has none, and a filament can turn, fold and coil. The
 * last term is an augmented Lagrangian: after the solve q becomes q − (B / ν) div u, and it is kept for the next
 * step. So steady flow becomes truly incompressible within this solve, and a filament has its true stiffness.
 *
 * The minimum is a symmetric linear system in δ. Each component of δ is a block, with a multigrid of its own. */
#ifndef LIQUID_VISCOSITY_VISCOSITY_H
#define LIQUID_VISCOSITY_VISCOSITY_H

#include "liquid/friction/boundary_layer.h"
#include "liquid/grid/inflow.h"
#include "liquid/pressure/coupled_faces.h"
#include "liquid/viscosity/system.h"

/* Before the pressure: finds the strains of chord.h, which the solve takes off each D u. False if memory ran out, or
 * the host stopped it. */
bool viscosity_prepare(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                       viscous_system *system);

/* Adds its iterations to *iterations. The flow must be projected before and after it. Were it only projected after,
 * the pressure would act unresisted for a whole step, and tar would flow like honey.
 *
 * Reads: each line's `fraction`, `liquid` and boundaries. Writes: each line's `velocity` and `viscous_pressure`, the
 * cut lines' `traction`, and the coupled faces' jumps. */
drench_status viscosity_solve(const liquid_params *params, const liquid_step *step, const liquid_inflow *inflow,
                              const friction_scratch *friction, const coupled_faces *coupled, liquid_grid *grid,
                              viscous_system *system, int64_t *iterations, fault *why);

#endif
