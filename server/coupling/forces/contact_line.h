/* The contact line, where the free surface meets a solid. The liquid is told how each solid's surface lies and what its
 * contact angle is (wetting.h). In return the free surface pulls on the solid, by σ for each length of the line. That
 * balances Laplace's pressure under a drop, so the solid bears just the drop's weight.
 *
 * These are only for a liquid whose grid applies surface tension. */
#ifndef COUPLING_FORCES_CONTACT_LINE_H
#define COUPLING_FORCES_CONTACT_LINE_H

#include "coupling/boundary/cut_cells.h"
#include "coupling/boundary/face_weights.h"
#include "coupling/forces/coupled_nodes.h"
#include "liquid/liquid.h"

/* Before liquid_classify_cells. False if memory ran out.
 *
 * Reads: the cut cells and the blocked faces. Writes: `wetted`. */
bool contact_line_describe(const cut_cells *cuts, const blocked_faces *blocked, const step_surfaces *surfaces,
                           wetted_faces *wetted);

/* After it. They add to the rigid solids' impulses, and to the nodes' forces. */
void contact_line_load_rigid(const cut_cells *cuts, const liquid *water, float dt, solid_set *solids);
void contact_line_load_nodes(blocked_faces *blocked, const face_weights *weights, const liquid *water,
                             coupled_nodes *nodes);

#endif
