/* Liquid passing through cloth by Darcy's law. For the files of this folder.
 *
 * The pressure solve finds the flow through each face (pressure.c). The barrier stops every particle as if all cloth
 * were waterproof, and then as many are let through as that flow has earned (passage.c). */
#ifndef COUPLING_PORES_H
#define COUPLING_PORES_H

#include "coupling/coupling.h"

/* Water's viscosity over the liquid's, which scales every flow through a weave. */
double pores_thinness(const liquid_def *def);

/* Gives each triangle its first credit. */
void pores_init(coupling *link);

/* Sets each triangle's conductance, from its material and its strain. */
void pores_open(coupling *link);

/* Pa s/m: what a triangle adds to the resistance of the face above the cell `below`. Infinite if it lets nothing by. */
float pores_resistance(const coupling *link, int index, quad_int below, int axis);

enum { PORES_OPEN = 1 << 0, PORES_CLOSED = 1 << 1 };

/* The kinds of cloth that lie between two points when the step starts, apart from the cloth `ignored` (or -1). */
unsigned pores_between(const coupling *link, vec3 from, vec3 to, int ignored);

/* Whether a loose particle goes through the cloth that it is about to land on, which would brake it by `closing` m/s.
 */
bool passage_admits_drop(const coupling *link, const liquid_step *step, int particle, const triangle_hit *touch,
                         float closing);

/* After the barrier: sends on those drops, and the particles that the faces' flow has earned. False if memory ran out.
 */
bool passage_let_through(coupling *link, const liquid_step *step);

#endif
