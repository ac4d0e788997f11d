/* What an obstacle's mesh is taken to mean where it is not simply closed. Call one of these once, before the mesh is
 * shared. */
#ifndef GEOMETRY_MEND_MEND_H
#define GEOMETRY_MEND_MEND_H

#include "geometry/domain.h"
#include "geometry/mesh/mesh.h"

/* Points throughout something that must not start in solid, such as a fill. */
typedef struct {
    const double *points; /* x, y, z of each */
    int count;
} mesh_occupant;

typedef struct {
    const domain *box;
    bool by_force; /* every hole is closed, whatever its size and whoever is inside */
    const mesh_occupant *occupants;
    int occupant_count;
} mesh_mending;

/* Makes a solid of each part of the shell that has only cracks and small holes, or that the domain's walls close,
 * unless an occupant is wholly inside it. False if memory ran out, and then the mesh can only be destroyed. */
bool mesh_mend(mesh *surface, const mesh_mending *how);

/* Of the holes that were closed, apart from cracks and those on the domain's walls. Its width is 0 if there are none.
 */
mesh_cap mesh_widest_cap(const mesh *surface);

/* Makes all of it a shell. */
void mesh_hollow(mesh *surface);

/* Whether other occupants could have made another mesh of it. If so, gives a point in each part that stayed a shell for
 * an occupant: with those points for occupants, one each, it is mended in the same way. */
bool mesh_judgement(const mesh *surface, mesh_occupant *hollows);

#endif
