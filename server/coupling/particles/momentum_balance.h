/* Keeps the momentum of a body of liquid that touches nothing but deformable surfaces.
 *
 * The pressure takes every liquid cell to be full, and every other to be empty. Particles in the empty ones still take
 * their velocity from the grid, with no reaction. In a blob three cells across they are a quarter of the mass. So the
 * momentum is counted on both sides, and what is missing goes back to the body's particles, evenly:
 *
 *     Δv  =  − (Σ m (v⁺ − v − g Δt)  +  I) / Σ m
 *
 *     Σ       over the particles that see one of the body's cells
 *     v, v⁺   their velocity before and after the transfers
 *     I       the impulse that the body has given to the solids' nodes in this step
 *
 * A body of a few particles can weigh less than its added mass, and would be flung by that mass's momentum. So the
 * divisor is at least that mass.
 *
 * The next step's pressure passes it on. So such a body also weighs just what its particles weigh.
 *
 * Bodies on the two sides of a face count as one. A body that touches a prescribed boundary is left alone, since that
 * takes a part of I that is not counted. */
#ifndef COUPLING_PARTICLES_MOMENTUM_BALANCE_H
#define COUPLING_PARTICLES_MOMENTUM_BALANCE_H

#include "coupling/forces/face_rows.h"
#include "coupling/particles/landings.h"

typedef struct {
    bool is_balanced;
    int particles;
    vec3 on_faces;     /* kg, by axis: the added mass that it gives the nodes */
    double surplus[3]; /* N s: the sum in the brackets, so far */
} body_balance;

/* A run of particles (particles.h) that belong to a body. */
typedef struct {
    int32_t begin, end, body;
} body_run;

/* Scratch for one step. Start it zeroed. */
typedef struct {
    LIST(body_balance) bodies; /* numbered as the liquid's are */
    LIST(int32_t) groups;      /* by body: the one whose sums it shares */
    LIST(body_run) runs;       /* in order */
} momentum_balance;

void momentum_balance_free(momentum_balance *balance);

/* Before the transfer to the particles. False if memory ran out. */
bool momentum_balance_begin(momentum_balance *balance, const face_rows *rows, const liquid_bodies *bodies,
                            const liquid_grid *grid, const particles *all);

/* After that transfer, and before anything else changes the particles. */
void momentum_balance_count_particles(momentum_balance *balance, const liquid_grid *grid, const particles *all);

/* What the bodies gave the nodes with. */
typedef struct {
    const liquid_grid *grid;
    const liquid_bodies *bodies;
    const blocked_faces *blocked;
    const face_rows *rows;
    const shear *sheared;
    const landings *landed;
    const coupled_nodes *nodes;
    const liquid_params *params;
    float dt;
} given_loads;

/* After coupled_nodes_follow_solids. Writes: the particles' velocities. */
void momentum_balance_settle(momentum_balance *balance, const given_loads *given, const particles *all);

#endif
