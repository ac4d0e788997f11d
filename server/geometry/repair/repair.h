/* Mesh repair: giving an interior to an obstacle whose mesh is not quite closed. docs/scenes.md has the rules as users
 * see them. The faces that belong to no closed component go through these steps:
 *
 *     cracks.c    welds nearby boundary vertices, and closes T-junctions with slivers
 *     holes.c     follows the boundary edges that remain into loops, and tells defects from intended openings
 *     caps.c      triangulates a loop, or extrudes it to a wall of the domain
 *     closing.c   keeps each oriented component that then encloses a volume
 *     repair.c    puts those into the mesh, except for any that the scene starts something inside
 *
 * Call mesh_repair or mesh_make_shell once, before the mesh is shared. */
#ifndef GEOMETRY_REPAIR_REPAIR_H
#define GEOMETRY_REPAIR_REPAIR_H

#include "geometry/domain.h"
#include "geometry/mesh/mesh.h"

/* Points, such as those that sample a fill, a source or a cloth. */
typedef struct {
    const double *points; /* x, y, z of each, m */
    int count;
} mesh_point_set;

typedef struct {
    const domain *box;    /* its walls may close a hole */
    bool close_all_holes; /* every hole is closed, whatever its size and whatever starts inside */
    /* The scene's contents: a set of points for each thing that must not start in an interior. */
    const mesh_point_set *contents;
    int content_count;
} mesh_repair_options;

/* Closes each component of the shell that has only cracks and small holes, or that the domain's walls close, unless one
 * of the scene's contents is wholly inside it. False if memory ran out, and then the mesh can only be destroyed. */
bool mesh_repair(mesh *self, const mesh_repair_options *options);

/* The widest of the holes that were closed, apart from cracks and those on the domain's walls. Its width is 0 if there
 * were none. */
mesh_cap mesh_widest_cap(const mesh *self);

/* Makes the whole mesh a shell. */
void mesh_make_shell(mesh *self);

/* Returns whether other contents could have led to another repair. `hollow_points` gets a point in each component that
 * was left a shell because something is inside it. A repair whose contents are those points, one to a set, gives the
 * same mesh. They are the scene's `hollow_at`. */
bool mesh_hollow_points(const mesh *self, mesh_point_set *hollow_points);

#endif
