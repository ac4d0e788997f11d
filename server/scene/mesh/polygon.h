/* Splits polygons into triangles, by clipping ears. They may be concave, not quite flat, or cut open round a hole. */
#ifndef SCENE_MESH_POLYGON_H
#define SCENE_MESH_POLYGON_H

#include "base/fault.h"
#include "base/list.h"

#include <stdint.h>

/* Comparisons of corners in one file. A triangle takes none, and a convex polygon a few for each corner. */
enum { MESH_POLYGON_MAX_WORK = 300000000 };

typedef struct {
    double x, y;
    int before, after; /* in what is left of the polygon; -1 once it is clipped */
} mesh_polygon_corner;

/* A corner that is not plainly convex, and so might lie in an ear. */
typedef struct {
    double x;
    int corner;
} mesh_polygon_dent;

/* Serves one polygon after another. Start it zeroed. */
typedef struct {
    LIST(int) triangles; /* of the last polygon: three of its corners each, wound as it is */
    LIST(mesh_polygon_corner) corners;
    LIST(mesh_polygon_dent) dents; /* by x */
    int64_t work;
} mesh_polygon;

/* Makes `count` - 2 triangles, which between them have every edge of the polygon. `corners` are indices of `vertices`
 * (x, y, z each). Answers DRENCH_INVALID once the work passes its limit, or DRENCH_NO_MEMORY. */
drench_status mesh_polygon_split(mesh_polygon *polygon, const double *vertices, const int32_t *corners, int count);

void mesh_polygon_clear(mesh_polygon *polygon);

#endif
