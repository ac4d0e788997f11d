/* Which particles go through porous surfaces. The barrier has stopped them all, as if every surface were waterproof.
 *
 * For liquid on the grid, the pressure solve has found the flow q through each coupled face by the pores' law
 * (forces/pores.h), and the particles must follow it. A triangle earns *credit*, in particles, from the faces that
 * it crosses:
 *
 *     credit  +=  |q| Δt / h  x  particles per cell
 *
 * Each whole one becomes a *permit* in the cell upstream of the face that completed it, for any stopped particle there.
 * Permits that are not used go back to the triangle. So the count follows the flow, and is even on a mesh of any
 * fineness.
 *
 * A sub-grid particle has no face. It stands for a layer of the depth d that reaches the surface within a step, at the
 * speed v. If the share s of that goes through, at u = s d / Δt, then stopping the rest gives the pressure that drives
 * it:
 *
 *     ρ v (1 − s) d / Δt  =  u / κ  +  ρ K u² / 2
 *
 * So it goes through with the probability s. For drops d = v Δt. For a film d is its thickness, and v is what gravity
 * adds in a step, so it drains at the same rate as a pond.
 *
 * Reads: the surfaces, the blocked faces and their rows. Writes: the targets and velocities of particles that go
 * through; the coupled nodes' deficit. */
#ifndef COUPLING_PARTICLES_SEEPAGE_H
#define COUPLING_PARTICLES_SEEPAGE_H

#include "coupling/forces/face_rows.h"
#include "coupling/particles/hits.h"

/* Particles that may pass a triangle: against its normal, and along it. */
typedef struct {
    float credit[2];
} triangle_credit;

/* The particles that may leave one cell through a surface in this step. */
typedef struct {
    vec3 direction; /* in which they go; not unit */
    int32_t count;
    float span;     /* cells, from the first layer to the last */
    float porosity; /* of its most porous face */
} cell_permits;

/* Some permits, and the credit that they were made from. */
typedef struct {
    int32_t triangle, way, permits, count;
} permit_issue;

/* Start it zeroed. */
typedef struct {
    LIST(triangle_credit) triangles; /* a warm start */
    /* Scratch for one step. */
    LIST(int32_t) permits_of_cell; /* counting from 1; 0 for none */
    LIST(cell_permits) permits;
    LIST(permit_issue) issues;
    LIST(int32_t) queue; /* particles that a deformable surface has stopped */
} seepage;

/* False if memory ran out. Free it either way. */
bool seepage_init(seepage *set, int triangle_count, uint64_t seed);
void seepage_free(seepage *set);

/* How a sub-grid particle meets a surface, in m/s. */
typedef struct {
    float closing; /* v: by which the surface would brake it */
    float supply;  /* d / Δt */
} drop_impact;

/* Whether a sub-grid particle goes through the surface that it is about to hit. */
bool seepage_admits_drop(const step_surfaces *surfaces, const liquid_params *params, const liquid_step *step,
                         const particles *all, int particle, const triangle_hit *hit, drop_impact impact);

/* What seepage_let_through reads, and then what it writes. */
typedef struct {
    const step_surfaces *surfaces;
    const blocked_faces *blocked;
    const face_rows *rows;
    const liquid_params *params;
    const liquid_step *step;
    const liquid_grid *grid;
    particles *all;
    coupled_nodes *nodes;
} seepage_pass;

/* After the barrier: sends on the particles that were admitted, and those that get a permit. False if memory ran out.
 */
bool seepage_let_through(seepage *set, const seepage_pass *pass);

#endif
