/* The solids' nodes as the pressure solve models them, and the load that the liquid then puts on them.
 *
 * A solid takes many substeps in one step of the liquid, so the solve cannot include its internal forces. It takes each
 * node to be a free mass, which pushes back as it did in the last step:
 *
 *     M̃ (v⁺ − v̄) / Δt  =  F  −  R*                M̃  =  m  +  m_a  +  c Δt
 *
 *     v̄, v⁺   the node's mean velocity over the last step, and over this one, m/s
 *     F       the force from the liquid on the grid, N: pressure, the weight of m_a, shear, buoyancy, and the
 *             momentum that it merges with the node's (face_rows.h)
 *     R*      the restoring force that is expected, N: all else that acts on the node, with its sign changed
 *     m       the node's own mass, kg
 *     m_a     its added mass, kg: its share of the liquid that moves with its faces (face_rows.h)
 *     c       the dashpot that stands for viscous shear, kg/s (shear.h)
 *
 * All but m are by axis. Having m_a in M̃ is what makes cloth stable under a load hundreds of times its own weight.
 *
 * The solid then moves under the load  F + (m_a / Δt + c)(v̄ − v),  in which the liquid's inertia is a dashpot. Putting
 * the v⁺ that results into the equation gives the true R, for the next step to expect.
 *
 * Some of R bears the pressure on the node's *wet area* B = Jᵀ h² n, the staircase of faces that stands for its piece
 * of surface. That changes by jumps as the surface crosses the grid, or leaves the liquid, and the solid takes up
 * such a change at once. So the same pressure is expected on the new area:
 *
 *     R*  =  R  +  (B − B_last) (R · n) / max(B_last · n, the node's area)
 *
 * The liquid left the last step with the velocity that was predicted, which is the true one plus the *lag*
 * (R − R*) Δt / M̃. The lag acts as a spring between the liquid and a stiff solid. Some of its momentum is not merged
 * back, which damps that spring. It sums to 0 over time, and over the nodes of a free solid.
 *
 * Reads: the nodes' masses, and the swept surfaces. Writes: the nodes' loads. */
#ifndef COUPLING_FORCES_COUPLED_NODES_H
#define COUPLING_FORCES_COUPLED_NODES_H

#include "coupling/surfaces/deformable.h"

typedef struct {
    /* ---- Warm starts ---- */
    vec3 velocity_change; /* m/s: v⁺ − v̄, in the last step */
    vec3 restoring_force; /* N: R, in the last step */
    vec3 added_mass;      /* kg: m_a. It is summed afresh in each step. */
    vec3 wet_area;        /* m²: B. So is this. */
    vec3 lag;             /* m/s: the predicted v⁺ less the true one, in the last step */
    /* Particles that the node's pores turned aside in the last step: N s that they lost, and kg (seepage.h). */
    vec3 turned_momentum;
    float turned_mass;

    /* ---- For one step ---- */
    vec3 force;           /* N: F. Shear, buoyancy and the face rows each add their term. */
    vec3 expected_force;  /* N: R* */
    vec3 inverse_mass;    /* 1/kg: 1 / M̃, or 0 if it is pinned. Until coupled_nodes_predict it is 1 / m. */
    vec3 last_added_mass; /* kg: m_a in the last step */
    vec3 last_wet_area;   /* m²: B_last */
    vec3 shear_drag;      /* kg/s: c */
    vec3 normal;          /* unit, of the surface */
    float mass, area;     /* kg: m; m² */
} coupled_node;

/* Start it zeroed. */
typedef struct {
    LIST(coupled_node) nodes; /* numbered as in the solid_set */
} coupled_nodes;

/* False if memory ran out. Free them either way. */
bool coupled_nodes_init(coupled_nodes *set, int count);
void coupled_nodes_free(coupled_nodes *set);

/* After the solids have begun the step: takes their masses and normals, and starts the sums. */
void coupled_nodes_begin_step(coupled_nodes *set, const solid_set *solids, float dt);

/* Once m_a, B and c have been summed: completes M̃, and sets R*. Writes each
 * node's v⁺ − v̄, as it would be with no pressure, to `velocity_change`. */
void coupled_nodes_predict(coupled_nodes *set, float dt, vec3 *velocity_change);

/* What particles that the grid does not carry add to a node's load (particles/landings.h). */
typedef struct {
    vec3 film_force; /* N, while the node keeps v̄ */
    float film_drag; /* kg/s */
    /* kg and N s along the normal, in front and behind, of particles that are landing; or, if there are none, of those
     * that nearly are. */
    float mass[2], momentum[2];
    bool is_landing[2];
} subgrid_load;

/* Once F is complete: adds it, the dashpots and the sub-grid loads, which are by node, to the solids' loads. */
void coupled_nodes_load_solids(const coupled_nodes *set, const deformable_surfaces *deformable,
                               const subgrid_load *subgrid, float dt, solid_set *solids);

/* Once the solids have moved: brings the swept surfaces to where they went, and finds R. */
void coupled_nodes_follow_solids(coupled_nodes *set, deformable_surfaces *deformable, float dt);

#endif
