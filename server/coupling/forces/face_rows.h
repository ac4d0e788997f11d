/* The pressure's term for solids that have degrees of freedom (Robinson-Mosher et al. 2008).
 *
 * A blocked face with liquid on a side is a *coupled face*, and a row of the Jacobian J over the nodes
 * (boundary/face_weights.h), along the face's axis. The face moves with the nodes, and loads them with the same
 * weights:
 *
 *     u  =  u*  +  C [p̃]            C  =  ρh³ J M̃⁻¹ Jᵀ  +  diag(α ρh³ / m)
 *     F  +=  Jᵀ h² [p]
 *
 *     [p]   the pressure below the face less that above it, Pa; [p̃] = [p] Δt / (ρ h) is its *jump*, m/s
 *     u*    the face's velocity before the pressure: J v⁺ as predicted without it, plus the liquid's slip
 *     M̃, F  the nodes' mass and force (coupled_nodes.h)
 *     m_f   the face's mass: μ_f, that of its particles, but at least half a cell for each wet side. The
 *           nodes' added mass is m_a = Jᵀ m_f.
 *     α, m  the face's porosity, from 0 to 1, and the mass that goes through it (pores.h)
 *
 * The liquid puts u into its divergence (liquid/pressure/coupled_faces.h). C is symmetric and positive semidefinite, so
 * the system stays fit for conjugate gradients, and the term adds no energy.
 *
 * Before that, each face and its nodes merge their momentum, as in an inelastic collision. F includes the impulse
 *
 *     Σ_f w (μ_f (u_f − slip − V_f)  +  m_f (V_f − v̄))          V_f = J v̄
 *
 * for the particles' velocity u_f. It leaves each node a weighted mean of v̄, V_f and u_f, so it adds no energy.
 *
 * On a porous surface the face is a blend of an open one and a waterproof one (pores.h), and its row of J is scaled by
 * 1 − α.
 *
 * Reads: the blocked faces, their shear, and the grid's sums and last pressure. Writes: the velocity of blocked faces;
 * the coupled nodes' added mass, wet area and force. Its own arrays last for one step. */
#ifndef COUPLING_FORCES_FACE_ROWS_H
#define COUPLING_FORCES_FACE_ROWS_H

#include "coupling/boundary/blocked_faces.h"
#include "coupling/forces/coupled_nodes.h"
#include "coupling/forces/pores.h"
#include "coupling/forces/shear.h"
#include "liquid/grid/bodies.h"
#include "liquid/pressure/coupled_faces.h"

/* What the liquid need not know of a coupled face. Single numbers are along its axis. */
typedef struct {
    float mass;          /* kg: m_f */
    float gravity_force; /* N: on the liquid between the wet centres and the surface */
    float momentum_lost; /* N s: by particles, in taking the face's velocity */
    float missed_mass;   /* kg: Δm of the column that stands on it (column_weight.h) */
    int32_t blocked;     /* its number among the blocked faces */
    int32_t body[2];     /* of the liquid below and above, or -1. See face_rows_find_bodies. */
    pore_flow pores;
} face_state;

/* An entry of J, for a coupled face. */
typedef struct {
    int32_t face; /* among the coupled ones */
    int32_t node, axis;
    float weight;   /* with the factor 1 − α */
    float response; /* ρh³ M̃⁻¹ Jᵀ: the change in the node's velocity, for a jump of 1 */
} face_entry;

/* Start it zeroed. */
typedef struct {
    LIST(int32_t) of_blocked; /* by blocked face: its number among the coupled ones, or -1 if it is dry */
    LIST(coupled_face) faces; /* the liquid's view of them */
    LIST(face_state) states;
    LIST(face_entry) entries;
    LIST(vec3) velocity_change; /* m/s, by node: scratch for applying C */
} face_rows;

void face_rows_free(face_rows *set);

/* Once the liquid's cells are known: lists the coupled faces and their rows, and sets u* on the grid. False if memory
 * ran out. */
bool face_rows_build(face_rows *set, const blocked_faces *blocked, const face_weights *weights,
                     const deformable_surfaces *deformable, const shear *sheared, const liquid_params *params,
                     const liquid_step *step, liquid_grid *grid, coupled_nodes *nodes);

/* The faces and C, for the liquid's solves. It lasts until the rows are built again. */
coupled_faces face_rows_for_liquid(face_rows *set);

/* Finds the body of liquid on each side of each face. False if memory ran out. */
bool face_rows_find_bodies(face_rows *set, const liquid_grid *grid, liquid_bodies *bodies);

/* After those solves: F += Jᵀ h² [p]. */
void face_rows_load_nodes(const face_rows *set, const liquid_params *params, float dt, coupled_nodes *nodes);

#endif
