/* What the liquid's surface may not pass in one frame: cloth, obstacles and the domain's sides. Things are added in
 * metres, and asked about in cells from the domain's lowest corner. In 2D a question's z does not matter. */
#ifndef EXPORT_MESH_OCCLUDERS_H
#define EXPORT_MESH_OCCLUDERS_H

#include "export/mesh/trimesh.h"
#include "geometry/motion.h"
#include "geometry/spatial/bins.h"

/* Cells left between liquid and cloth or an obstacle, so that a renderer can tell the two apart. */
#define BARRIER_GAP 0.04F

typedef struct {
    const volume *shape;
    pose at;
    bounds reach;
} barrier_solid;

typedef struct {
    const domain *box;
    LIST(moving_triangle) triangles;
    triangle_bins bins;
    LIST(barrier_solid) solids;
} barriers;

/* Those that answer a bool are false if memory ran out. Call barriers_free whatever barriers_init answers. */
bool barriers_init(barriers *all, const domain *box);
void barriers_free(barriers *all);

/* A frame's barriers are cleared, added, and then sealed. `shape` is borrowed. */
void barriers_clear(barriers *all);
bool barriers_add_cloth(barriers *all, const trimesh *cloth);
bool barriers_add_solid(barriers *all, const volume *shape, const pose *at);
bool barriers_seal(barriers *all);

/* The nearest point of the domain to one that is given in metres. */
vec3 barriers_locate(const barriers *all, const float metres[3]);

/* ---- Questions ---- */

/* False only if no cloth and no obstacle's surface is in the box. */
bool barriers_near(const barriers *all, bounds box);

typedef struct {
    float share; /* of the path */
    vec3 normal; /* unit, on the side that the path came from */
} barrier_hit;

/* Where a straight path first meets cloth, if it does; and the same for cloth and obstacles. */
bool barriers_hit_cloth(const barriers *all, vec3 from, vec3 to, barrier_hit *hit);
bool barriers_hit(const barriers *all, vec3 from, vec3 to, barrier_hit *hit);

/* Where a point ends that sets out for `to`, and slides along what it meets. */
vec3 barriers_move(const barriers *all, vec3 from, vec3 to);

#endif
