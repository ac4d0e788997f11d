/* An imperfection from which cloth can buckle. Cloth that is perfectly flat has no side to buckle to, and would be
 * crushed in its own plane. So where a triangle is flat and compressed, two of its corners get the opposite forces that
 * a small kink would give them:
 *
 *     f  =  ± n α r k ε A / l
 *
 *     α   the kink's angle              r   a random number, fixed for the triangle      n   the normal
 *     k   `stretch`, N/m                ε   the triangle's lesser strain
 *     A   the first corner's area       l   the typical edge, so k ε A / l is the thrust there without wrinkles, in N
 *
 * Reads: the nodes' positions and unit normals. Writes: their loads. */
#ifndef SOLID_CLOTH_FORCES_BUCKLING_H
#define SOLID_CLOTH_FORCES_BUCKLING_H

#include "solid/cloth/elastic/elastic_model.h"
#include "solid/surface.h"

/* `step` counts the cloth's steps, and chooses which triangles are looked at. */
void buckling_add_loads(node_set *nodes, const deformable_surface *sheet, const elastic_model *elastic, float stretch,
                        uint64_t seed, int64_t step);

#endif
