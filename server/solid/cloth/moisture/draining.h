/* Draining: gravity moves liquid along the cloth, by Darcy's law in form. From node i to a node j below it, the flow is
 *
 *     Q  =  U (μ_water / μ) (ρ / γ_water) d  kᵢ (1 − qᵢ)  w (xⱼ − xᵢ)·gᵢ,        k  =  min(1, (S − S₀) / (1 − S₀))²
 *
 *     U    the speed of water down soaked, upright cloth, m/s      γ_water   its weight, N/m³
 *     k    the relative permeability, which is 0 below S₀          w         the link's weight (graph.h)
 *     g    the apparent gravity, m/s²                              d, q, S   as in moisture.h
 *
 * The step is explicit and upwind. A node gives at most half of what it has above S₀, so any step is stable. */
#ifndef SOLID_CLOTH_MOISTURE_DRAINING_H
#define SOLID_CLOTH_MOISTURE_DRAINING_H

#include "solid/cloth/moisture/graph.h"

/* What is known of each node beside its volume. Draining reads it, and so does dripping, in coupling/absorption. */
typedef struct {
    /* ---- Warm start ---- */
    vec3 smoothed_velocity; /* m/s */

    /* ---- For one step ---- */
    vec3 gravity; /* m/s²: the apparent gravity, which is g less the rate of change of `smoothed_velocity` */

    /* ---- Constants ---- */
    float dry_mass;   /* kg */
    int32_t triangle; /* one that it is a corner of */

    /* ---- Set by coupling/absorption ---- */
    bool touches_liquid;  /* free liquid is against it, so nothing drains from it or to it */
    bool drip_is_blocked; /* its last drip found no place; a warm start */
} moisture_node;

/* The arrays are by node. */
typedef struct {
    const node_set *nodes;
    const moisture_graph *graph;
    const moisture_node *per_node;
    const double *capacity; /* m³ */
    const float *lost_room; /* q */
    double fluidity;        /* μ_water / μ */
    double density, depth;  /* ρ and d */
} draining_problem;

typedef struct {
    double *before; /* m³, by node: the volumes as the step began */
} draining_scratch;

/* False if memory ran out. Free it either way. */
bool draining_init(draining_scratch *scratch, int node_count);
void draining_free(draining_scratch *scratch);

/* Reads: the problem. Writes: `volumes`, in m³, whose sum it keeps. */
void draining_step(draining_scratch *scratch, const draining_problem *problem, float dt, double *volumes);

#endif
