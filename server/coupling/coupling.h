/* Liquid against solids, as stages between those of the liquid. docs/method.md has the whole system.
 *
 *     surfaces/    every solid's surface in the grid's units, swept through the step
 *     boundary/    those surfaces on the grid: cut cells, blocked faces, and what they hide from particles
 *     forces/      the solids' term in the pressure's equation, and the loads that come back to their nodes
 *     particles/   the barrier that no particle crosses; sub-grid particles' landings; flow through pores
 *     absorption/  liquid that cloth soaks up and lets drip. The world runs it beside this.
 *
 * This struct only holds their parts together. Each stage hands a part what that one needs. */
#ifndef COUPLING_COUPLING_H
#define COUPLING_COUPLING_H

#include "coupling/boundary/cut_cells.h"
#include "coupling/boundary/fraction.h"
#include "coupling/forces/confinement.h"
#include "coupling/forces/shear.h"
#include "coupling/forces/step_limit.h"
#include "coupling/particles/barrier.h"
#include "coupling/particles/momentum_balance.h"
#include "coupling/particles/seepage.h"
#include "liquid/liquid.h"

/* Cells. In a world with liquid, deformable surfaces keep this far from the walls and from rigid ones. It leaves room
 * for a particle between the two standoffs, of 0.2 and 0.05 cells. */
#define COUPLING_CLEARANCE 0.3

typedef struct {
    solid_set *solids;
    liquid *water; /* NULL until coupling_add_liquid. Until then, only the rigid surfaces are kept. */

    /* Each of these carries something from one step to the next. */
    step_surfaces surfaces;
    coupled_nodes nodes;
    shear shear;
    seepage seepage;
    step_limit limit;
    cut_cells cuts;

    /* Scratch for one step. */
    blocked_faces blocked;
    face_weights weights;
    fraction_scratch fraction;
    face_rows rows;
    liquid_bodies bodies;
    confinement confined;
    momentum_balance balance;
    landings landings;
    barrier barrier;

    int64_t pinched_particles; /* so far, for the profile */
} coupling;

/* The solids and the liquid are borrowed. It starts at `time`. Each is false if memory ran out. Free it either way. */
bool coupling_init(coupling *coupler, solid_set *solids, double time);
bool coupling_add_liquid(coupling *coupler, liquid *water);
void coupling_free(coupling *coupler);

/* After an edit, once the solids have been described again. */
void coupling_take_edit(coupling *coupler, bool rigid_motion_changed);

/* Between frames, for one that has liquid. All of it is a warm start. */
void coupling_serialize(coupling *coupler, const compute *cpu, snapshot *state);

/* ---- The stages, in order. Those that return a bool are false if memory ran out, or the host has stopped. ---- */

/* On the empty grid: predicts where the surfaces will go, cuts and blocks the faces that they cross, and hides from
 * each particle the cells beyond them. */
bool coupling_place_boundary(coupling *coupler, const liquid_step *step);

/* After the transfer to the grid: corrects the volume fractions, gives cut cells their velocity, and applies friction,
 * shear and buoyancy. */
bool coupling_correct_grid(coupling *coupler, const liquid_step *step);

/* liquid_classify_cells, with the rigid surfaces as the walls of its air. */
bool coupling_classify_cells(coupling *coupler, const liquid_step *step);

/* Once the liquid's cells are known: gives the coupled faces the velocity that the solids are predicted to have, and
 * the solids the pull of the contact line. */
bool coupling_build_rows(coupling *coupler, const liquid_step *step);

/* After the pressure and the viscosity: turns them into forces on the nodes, and loads on the rigid solids. */
bool coupling_take_pressure(coupling *coupler, const liquid_step *step);

/* Straight after the transfer to the particles. */
void coupling_count_momentum(coupling *coupler);

/* Once every particle has its target: loads the solids' nodes for the step, with the sub-grid particles' landings. */
bool coupling_load_solids(coupling *coupler, const liquid_step *step);

/* After the solids have moved: changes each particle's target to one that it can reach without crossing a surface. */
drench_status coupling_stop_particles(coupling *coupler, const liquid_step *step, fault *why);

/* ---- Between steps ---- */

/* The corners of its cube that a point could see when the last step started. */
unsigned coupling_visible_corners(const coupling *coupler, quad_int cube, vec3 point);

#endif
