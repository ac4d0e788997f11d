/* The occluders of one frame: the solids that the liquid's isosurface may not cross. They are the cloths, the obstacles
 * and the domain's walls. They are added in metres, and queried in cells from the domain's lowest corner. In 2D a query
 * ignores z. */
#ifndef EXPORT_MESH_OCCLUDERS_H
#define EXPORT_MESH_OCCLUDERS_H

#include "export/mesh/trimesh.h"
#include "geometry/motion.h"
#include "geometry/spatial/bins.h"

/* Cells left between liquid and cloth or an obstacle, so that a renderer can tell the two apart. It is tuned by eye: a
 * wider gap shows. */
#define OCCLUDER_GAP 0.04F

typedef struct {
    const volume *shape;
    pose at;
    bounds reach;
} occluding_obstacle;

typedef struct {
    const domain *box;
    LIST(moving_triangle) triangles;
    triangle_bins bins;
    LIST(occluding_obstacle) obstacles;
} occluders;

/* Those that answer a bool are false if memory ran out. Call occluders_free whatever occluders_init answers. */
bool occluders_init(occluders *all, const domain *box);
void occluders_free(occluders *all);

/* A frame's occluders are cleared, added, and then sealed. `shape` is borrowed. */
void occluders_clear(occluders *all);
bool occluders_add_cloth(occluders *all, const trimesh *cloth);
bool occluders_add_obstacle(occluders *all, const volume *shape, const pose *at);
bool occluders_seal(occluders *all);

/* The nearest point of the domain to one that is given in metres. */
vec3 occluders_locate(const occluders *all, const float metres[3]);

/* ---- Queries ---- */

/* False only if no cloth and no obstacle's surface is in the box. */
bool occluders_near(const occluders *all, bounds box);

typedef struct {
    float share; /* the part of the path before the hit, from 0 to 1 */
    vec3 normal; /* unit, on the side that the path came from */
} occluder_hit;

/* Where a straight path first meets cloth, if it does; and the same for cloth and obstacles. */
bool occluders_hit_cloth(const occluders *all, vec3 from, vec3 to, occluder_hit *hit);
bool occluders_hit(const occluders *all, vec3 from, vec3 to, occluder_hit *hit);

/* Moves a point from `from` towards `to`, sliding along any occluder in the way, and returns where it ends. */
vec3 occluders_move(const occluders *all, vec3 from, vec3 to);

#endif
