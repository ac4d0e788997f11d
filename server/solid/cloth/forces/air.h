/* The drag of air, which is not simulated. Each node is a flat plate in a given wind, and feels a force along its
 * normal:
 *
 *     f  =  n D (W·n − v·n),        D  =  C_d ρ_air A |W·n − v·n| / 2
 *
 *     n   the node's normal          A   its share of the deformed surface, m²
 *     W   the wind there, m/s        C_d the drag coefficient of a plate
 *
 * D, in kg/s, is found as a step begins, and is a dashpot through the step (node_loads), so any wind is stable.
 *
 * Reads: the nodes' positions and velocities. Writes: their normals, and their loads' `air_drag` and `wind`. */
#ifndef SOLID_CLOTH_FORCES_AIR_H
#define SOLID_CLOTH_FORCES_AIR_H

#include "solid/cloth/def/cloth_def.h"
#include "solid/nodes.h"

/* Each node's `normal` must hold its area vector A n (elastic_methods' begin_step), and is left as n. */
void air_set_drag(node_set *nodes, const air_def *air, uint64_t seed, double time, const compute *cpu);

/* ---- Its kernel, over nodes ---- */

typedef struct {
    const node_set *nodes;
    const air_def *air;
    uint64_t seed;
    double time; /* s */
    bool is_gusty;
} air_pass;

KERNEL_DECLARE(air_find_drag);

/* m/s: W at a node, in a gusty wind. */
vec3 air_gusty_wind(const air_pass *pass, int node);

#endif
