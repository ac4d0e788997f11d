/* Faces of the grid whose velocity a moving boundary decides, and which give way to the pressure across them.
 *
 * A *jump* is the difference of the scaled pressure p Δt / (ρ h) across a face, from below to above, in m/s. An open
 * face gains exactly its jump. Coupled faces gain C x the jumps, for a matrix C that the boundary's owner applies. For
 * solids with the Jacobian J and the mass M, C = ρ h³ J M⁻¹ Jᵀ, plus a diagonal for what seeps through. */
#ifndef LIQUID_PRESSURE_COUPLED_FACES_H
#define LIQUID_PRESSURE_COUPLED_FACES_H

#include "liquid/grid/grid.h"

typedef struct {
    int32_t cell[2]; /* the liquid cell below it and the one above; 0 for a side that is dry */
    int axis;
    float seepage;         /* the diagonal part of C that is liquid passing through it */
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

/* Adds each face's velocity_change to its velocity, on its wet sides. */
void coupled_faces_add_velocity(liquid_grid *grid, const coupled_face *faces, int count);

#endif
