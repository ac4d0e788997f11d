/* Where air can get in between the liquid and a wall or a prescribed boundary.
 *
 * Liquid parts from a boundary when its pressure there would fall under that of the gap. Where air can get in, the gap
 * has that air's pressure. Anywhere else it is a vacuum, so liquid bears suction, as in a siphon or behind a paddle.
 *
 * Air gets in only through a gap that is open already. One that is over half a cell wide is air on the grid, so to go
 * further the air must push the liquid aside and move the free surface. So it rises in a wide or slow pipe, and a fast
 * flow sweeps it out. Only the gap's thin tip is left to this rule. That is in the cells at the free surface, and a
 * short way on along the boundary where the liquid is fast, as it is in a jet that springs clear of a lip. Fast means
 * that the velocity head is over that way's length. Slower liquid leaves a blunt gap: with a thin tip, its own weight
 * would peel it from the wall at several times the speed of a bubble.
 *
 * The atmosphere also lies on the domain's ceiling, which is where a scene ends and is no lid. So a fill that reaches
 * up to it falls freely. */
#ifndef LIQUID_PRESSURE_VENTING_H
#define LIQUID_PRESSURE_VENTING_H

#include "liquid/air/regions.h"

typedef struct {
    LIST(uint8_t) touching;   /* by line: the liquid cells that a boundary cuts or ends */
    LIST(line_cells) reached; /* in order of their distance from the free surface */
} venting_scratch;

void venting_scratch_free(venting_scratch *scratch);

/* After classify_cells. False if memory ran out, or the host stopped it.
 *
 * Reads: each line's `liquid`, `at_surface`, `may_separate`, `velocity` and boundaries. Writes: `vented`, and the
 * labels and faces of the regions whose air gets in. */
bool venting_spread(const liquid_params *params, const compute *cpu, liquid_grid *grid, air_regions *found,
                    venting_scratch *scratch);

/* Once the air's pressure is known, guesses again which faces separate. Reads: the last `pressure`. Writes:
 * `separating`. */
void venting_guess(const liquid_step *step, liquid_grid *grid, const venting_scratch *scratch);

#endif
