/* The forces of liquid on a deformable surface other than its pressure: shear along it, and buoyancy.
 *
 * Coupled faces only tie liquid to the surface across it. Without shear a sheet would slice through a pool as through a
 * vacuum, and honey would skate on it. On each wet side of a blocked face, the force on the area h² is
 *
 *     τ  =  c_full (u − v)_along           c_full  =  ρ h² x the drag of the law of the wall
 *
 * for a smooth surface (boundary_layer.h), with a least value where there is air on the other side. It is explicit in
 * u, so a step can bear only some lesser c. The rest is carried over from the last step's force, which in steady flow
 * makes up the whole (an augmented Lagrangian):
 *
 *     τ⁺  =  c (u − v̄)_along  +  (1 − c / c_full) τ
 *
 * The solid also gets a dashpot c to its old velocity, which makes the force implicit in v. The liquid is given back
 * what that dashpot took in the next step, so momentum is kept.
 *
 * Reads: the blocked faces, the volume fractions, and the coupled nodes' velocity_change. Writes: the particles' sums
 * on the grid; the coupled nodes' force and shear_drag. */
#ifndef COUPLING_FORCES_SHEAR_H
#define COUPLING_FORCES_SHEAR_H

#include "coupling/boundary/face_weights.h"
#include "coupling/forces/coupled_nodes.h"
#include "liquid/friction/boundary_layer.h"

/* Faces come and go from step to step, so τ is kept on the nodes. Index 0 is in front of the surface, and 1 behind. */
typedef struct {
    vec3 force[2]; /* N: τ. A warm start. */
    float area[2]; /* in faces: the wet area that is the node's, in this step */
} sheared_node;

/* For one step. Index 0 is below the face, and 1 above. */
typedef struct {
    vec3 force[2];        /* N: τ */
    vec3 velocity_change; /* m/s: of the surface there, in the last step */
    float area[2];        /* in faces: of the surface that the face stands for */
    float drag[2];        /* kg/s: c */
    float kept[2];        /* 1 − c / c_full */
    float unseen[2];      /* the share of the liquid that moves with the cell, but has no weight on it */
    bool is_wet[2];
    vec3 net_force; /* N: on the liquid, with its sign changed */
} sheared_face;

/* Start it zeroed. */
typedef struct {
    LIST(sheared_node) nodes;
    LIST(sheared_face) faces; /* by blocked face */
} shear;

/* False if memory ran out. Free it either way. */
bool shear_init(shear *set, int node_count);
void shear_free(shear *set);

/* After the volume fractions have been corrected for hidden weight. False if memory ran out. */
bool shear_apply(shear *set, const blocked_faces *blocked, const face_weights *weights, const liquid_params *params,
                 float dt, liquid_grid *grid, friction_scratch *scratch, coupled_nodes *nodes);

/* Archimedes' force, where a surface has liquid on both sides. The grid takes it to have no volume, but it displaces
 * some (surface_material). */
void buoyancy_apply(const blocked_faces *blocked, const deformable_surfaces *deformable, const liquid_params *params,
                    const liquid_grid *grid, coupled_nodes *nodes);

#endif
