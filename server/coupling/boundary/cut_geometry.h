/* How rigid surfaces cut the cells of the grid. This is geometry alone, and knows nothing of the liquid.
 *
 * A face has an *aperture*: the share of it that is outside every interior, which makes a curved wall smooth (Ng, Min
 * and Gibou 2009). Apertures cannot see a wall that is thinner than a cell. So each cell also has an *anchor*, a point
 * in the open that says which side of such a wall the cell is on. A face is blocked outright unless some path through
 * it joins the anchors of its two cells. A face that such a wall runs past is as wide as the liquid beside it, so its
 * aperture is from ½ to 1½. Points and lengths are in cells. */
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
    bool in_crease;        /* two surfaces or more meet near it */
    vec3 crease;           /* then: the unit direction that runs along them all, or 0 if none does */
    cut_face faces[SIDES]; /* only for one that is cut or buried */
} cut_cell;

/* From 0 to 1: how far a cell's own particles can say how full it is. Between these shares of its weights that it sees,
 * its neighbours take over. Tuned by eye: less lets the noise of a few particles stir a pool, and more leaves a layer
 * of up to a whole cell with no pressure. */
#define LEAST_TRUSTED_SHARE 0.2F
#define WHOLLY_TRUSTED_SHARE 0.4F

INLINE float cut_cell_trust(const cut_cell *cell) {
    return float_clamp((cell->visible_share - LEAST_TRUSTED_SHARE) / (WHOLLY_TRUSTED_SHARE - LEAST_TRUSTED_SHARE), 0,
                       1);
}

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
 * weights are a tent that reaches one cell out, so the plane cuts off (1 − d)² / 2 of them. The distance is negative if
 * the centre is behind the plane, which then leaves only so much. */
INLINE float share_before_plane(float distance) {
    const float beyond = 1 - float_min(fabsf(distance), 1), tail = beyond * beyond / 2;
    return distance < 0 ? tail : 1 - tail;
}

#endif
