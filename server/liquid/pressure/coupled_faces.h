/* Coupled faces: those that a boundary blocks, if the pressure across them can move that boundary (Robinson-Mosher
 * et al. 2008).
 *
 * A face's jump is the scaled pressure p̃ = p Δt / (ρ h) below it, less that above it, in m/s. That is −G p̃, with
 * p̃ = 0 on a side that has no liquid. An open face gains exactly its jump. The coupled faces gain
 *
 *     Δu = C × jumps,      C = ρ h³ J M̃⁻¹ Jᵀ + S
 *
 *     J   the Jacobian from the boundary's velocities to the faces'      M̃   its mass, with the added mass, kg
 *     S   a diagonal, for liquid that seeps through
 *
 * The liquid never sees J or M̃: the boundary's owner applies C. */
#ifndef LIQUID_PRESSURE_COUPLED_FACES_H
#define LIQUID_PRESSURE_COUPLED_FACES_H

#include "liquid/grid/grid.h"

typedef struct {
    int32_t cell[2]; /* the liquid cell below it and the one above; 0 for a side that has no liquid */
    int axis;
    float pore_response;   /* its entry of S */
    float lumped;          /* the sum of its row of C, which stands for that row in a preconditioner */
    float jump;            /* m/s: the input of `apply` */
    float velocity_change; /* m/s: its output */
    float total_jump;      /* m/s: the sum of the final jumps of the step's solves, which is the load on the boundary */
} coupled_face;

/* `apply` writes every face's velocity_change from all of the jumps. C must be symmetric and positive semidefinite. */
typedef struct {
    coupled_face *faces;
    int count;
    void (*apply)(void *context);
    void *context;
} coupled_faces;

/* Adds each face's velocity_change to its velocity, in the copies of its liquid cells. */
void coupled_faces_add_velocity(liquid_grid *grid, const coupled_face *faces, int count);

/* The same, once the jumps are a solve's final ones. It also adds them to each `total_jump`. */
void coupled_faces_commit(const coupled_faces *coupled, liquid_grid *grid);

#endif
