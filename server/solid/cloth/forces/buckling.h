/* An imperfection from which cloth can buckle. Cloth that is perfectly flat has no side to buckle to, and would be
 * crushed in its own plane. So where a triangle is flat and compressed, two of its corners get the opposite forces that
 * a small kink would give them:
 *
 *     f  =  ± n α r T A / l
 *
 *     α   the kink's angle              r   a random number, fixed for the triangle      n   the normal
 *     T   the lesser tension of its threads, with their damping (elastic/stability.h), N/m
 *     A   the first corner's area       l   the typical edge, so that T A / l is the thrust there, in N
 *
 * T is what wrinkling leaves of the thrust. Friction can hold cloth on a floor flat and wrinkled for good, and the
 * thrust of its whole strain would keep kicking it up.
 *
 * Reads: the nodes' positions, velocities and unit normals. Writes: their velocities. */
#ifndef SOLID_CLOTH_FORCES_BUCKLING_H
#define SOLID_CLOTH_FORCES_BUCKLING_H

#include "solid/cloth/elastic/elastic_model.h"
#include "solid/surface.h"

/* Applies those forces for `span` seconds. It is called in every interval, since a blow can be over within a step.
 * `viscosity` is a thread's damping, in N s/m. `step` counts the cloth's steps, and chooses which triangles are looked
 * at. */
void buckling_kink(const node_set *nodes, const deformable_surface *sheet, const elastic_model *elastic,
                   float viscosity, float span, uint64_t seed, int64_t step);

#endif
