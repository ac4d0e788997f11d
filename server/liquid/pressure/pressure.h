/* The pressure projection, which makes the flow incompressible:
 *
 *     (Gᵀ (A + C) G + ε) p̃ = Gᵀ (A u* + b) + s
 *
 *     u = u* − G p̃ at an open face,      u = u* − C G p̃ at a coupled one
 *
 *     p̃   the scaled pressure p Δt / (ρ h), m/s      u*  face velocity before the pressure, m/s
 *     G   the difference from cells to faces          A   face apertures (poisson.h)
 *     C   the response of the coupled faces (coupled_faces.h); on the left, A is 0 at those faces
 *     b   the flow of prescribed boundaries through the closed part of each face, m/s
 *     s   the net outflow that a cell should have, m/s
 *     ε   a tiny regularization
 *
 * Free surface. There the pressure is Laplace's, σ κ for the curvature κ (tension.h). It enters as poisson.h's ψ₀.
 *
 * Separation. A prescribed face that `may_separate` pulls no harder than a gap there would (venting.h). Either the
 * liquid moves with the boundary, or the face is a free surface at its suction (face_conditions.h) and the liquid moves
 * away. That is a complementarity problem, and is solved by active sets: solve with a guess of the separating faces,
 * and solve again if the result clearly contradicts it.
 *
 * Outflow. s is the chord divergence (deformation.h), what a source drives out of the cell (inflow.h), and the
 * `recovery` that the owner of the coupled faces asks for, to give confined liquid back its volume.
 *
 * Trapped air adds a term of its own (pocket_term.h). Regions with no free surface are made solvable by sealed.h. */
#ifndef LIQUID_PRESSURE_PRESSURE_H
#define LIQUID_PRESSURE_PRESSURE_H

#include "liquid/grid/inflow.h"
#include "liquid/pressure/coupled_faces.h"
#include "liquid/pressure/pocket_term.h"
#include "liquid/pressure/sealed.h"

#include <stdatomic.h>

/* ε: a guard that keeps the matrix definite where liquid has no free surface. */
static const float PRESSURE_REGULARIZATION = 1e-6F;

typedef struct {
    const liquid_params *params;
    const liquid_step *step;
    const liquid_inflow *inflow;
    const coupled_faces *coupled;
    const air_regions *regions;
    trapped_air *air;     /* its pressures are written */
    pocket_term *pockets; /* scratch */
    int particle_count;
    float median_speed; /* m/s, of the particles */
} pressure_input;

/* Adds its iterations to *iterations. Fails if sealed liquid is being compressed.
 *
 * Reads: all that the earlier stages have left in the grid's lines, with `pressure` as the first guess. Writes: each
 * line's `velocity`, `pressure` and `separating`, the coupled faces' jumps, and the sealed regions' surplus. */
drench_status pressure_project(const pressure_input *input, liquid_grid *grid, poisson_system *system,
                               sealed_regions *sealed, int64_t *iterations, fault *why);

/* Projects again, after the viscosity solve. It starts from 0 and adds its result to `pressure`. Surface tension has
 * acted already, and the separating faces stay as they are. */
drench_status pressure_correct(const pressure_input *input, liquid_grid *grid, poisson_system *system,
                               sealed_regions *sealed, int64_t *iterations, fault *why);

/* ---- Kernels, over the grid's lines ---- */

typedef struct {
    liquid_grid *grid;
    pcg *system;
    bool is_correction;
    float pascals;         /* see liquid_pascals */
    float capillary;       /* m/s: p̃ on a free surface whose curvature is 1 / h */
    float clear_speed;     /* m/s: a face is misjudged if its separation speed has the wrong sign by more than this */
    atomic_bool misjudged; /* pressure_review has found such a face */
    float allowed_divergence; /* m/s, for pressure_check_divergence */
} pressure_pass;

KERNEL_DECLARE(pressure_assemble); /* all but the coupled faces and the sources */
KERNEL_DECLARE(pressure_review);
KERNEL_DECLARE(pressure_revise); /* chooses the separating faces anew, and keeps the solution as the next first guess */
KERNEL_DECLARE(pressure_apply);
KERNEL_DECLARE(pressure_check_divergence); /* only asserts */

#endif
