/* How rigid surfaces cut the cells of the grid. This is geometry alone, and knows nothing of the liquid.
 *
 * A face has an *aperture*: the share of it that is outside every interior, which makes a curved wall smooth (Ng, Min
 * and Gibou 2009). Apertures cannot see a wall that is thinner than a cell. So each cell also has an *anchor*, a point
 * in the open that says which side of such a wall the cell is on. A face is blocked outright unless some path through
 * it joins the anchors of its two cells. Points and lengths are in cells. */
#ifndef COUPLING_BOUNDARY_CUT_GEOMETRY_H
#define COUPLING_BOUNDARY_CUT_GEOMETRY_H

#include "coupling/surfaces/rigid.h"
#include "geometry/spatial/line_map.h"

typedef enum {
    CELL_CLEAR,   /* no surface is within a cell of its centre */
    CELL_CUT,     /* one is, and the centre is in the open */
    CELL_BURIED,  /* the centre is in an interior, but some of the cell is not */
    CELL_COVERED, /* next to none of the cell is in the open */
} cell_kind;

typedef struct {
    vec3 normal;            /* of the surface that closes it, or else of the nearest */
    vec3 offset;            /* from the cell's centre to that surface */
    float aperture;         /* whether or not it is blocked */
    float shadow;           /* the share of it that is open, but that the aperture leaves out for a rim (rims.h) */
    float inverse_distance; /* 1 over the distance from the centre to the surface that way; 0 if there is none */
    int16_t owner;          /* the rigid solid that has that surface */
    bool blocked;
    bool to_buried; /* the cell beyond is buried */
} cut_face;

typedef struct {
    cell_kind kind;
    int owner;           /* the nearest rigid solid */
    float visible_share; /* of the transfer's weights round its centre, the part that is on its side of the surfaces */
    float curvature;     /* 1/cells: the sum of the nearest surface's principal curvatures; positive if it is convex */
    vec3 anchor;
    cut_face faces[SIDES]; /* only for one that is cut or buried */
} cut_cell;

/* One line of cells. It is a cache, which holds for as long as no solid near it has moved. */
typedef struct {
    cut_cell cells[LANES];
    int64_t step;     /* in which it was worked out; 0 if it has not been */
    bool near_moving; /* a solid that may move was near it then */
    bool any;         /* not all of its cells are clear */
} cut_geometry;

/* The box outside which no surface can affect a line. */
bounds cut_geometry_bounds(const line_place *place);

/* Works out the line's geometry, unless what it has still holds. */
void cut_geometry_renew(const rigid_surfaces *set, const line_place *place, cut_geometry *line);

/* The share of a cell's transfer weights that is on the near side of a plane at this distance from its centre. The
 * weights are a tent that reaches one cell out, so the plane cuts off (1 − d)² / 2 of them. */
INLINE float share_before_plane(float distance) {
    const float cut = 1 - float_clamp(distance, 0, 1);
    return 1 - cut * cut / 2;
}

#endif
