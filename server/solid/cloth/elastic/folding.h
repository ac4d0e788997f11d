/* How bending stiffens in a fold that is tight for its mesh. Two edges of length l that meet at the angle θ have a
 * second difference c, with |c| = 2 l sin(θ / 2). Where a plate's energy has the square of that angle, cloth has the
 * square of the *fold* φ:
 *
 *     φ²  =  |c|² / (l² o)  =  4 tan²(θ / 2),         o  =  1 − |c|² / (4 l²)  =  cos²(θ / 2)
 *
 * o is the *openness*. As the mesh is refined, θ falls and φ tends to it. On a coarse mesh the stiffening keeps a fold
 * open as a loop, where it would otherwise collapse into a crease along one row of nodes.
 *
 * The openness has a floor. Beyond it φ² goes on with the same slope in |c|², so in any fold
 *
 *     d(φ²) / d|c|²  =  1 / (l² o²) */
#ifndef SOLID_CLOTH_ELASTIC_FOLDING_H
#define SOLID_CLOTH_ELASTIC_FOLDING_H

#include "math/wide.h"

/* The floor of the openness, reached in a fold of 120 degrees. Tuned by eye: a lower one resists tight folds more, and
 * takes more substeps. */
static const float LEAST_OPENNESS = 0.25F;

/* o, with its floor, for eight of |c|² and for l². */
INLINE wide folding_openness(wide square, float edge_squared) {
    return wide_max(1 - square * (1 / (4 * edge_squared)), wide_splat(LEAST_OPENNESS));
}

/* l² φ², for the same. */
INLINE wide folding_square(wide square, float edge_squared) {
    const wide within = wide_min(square, wide_splat(4 * edge_squared * (1 - LEAST_OPENNESS)));
    const wide beyond = (square - within) * (1 / (LEAST_OPENNESS * LEAST_OPENNESS));
    return within / folding_openness(square, edge_squared) + beyond;
}

#endif
