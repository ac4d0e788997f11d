/* How obstacles cut the cells of the grid.
 *
 * A face has an aperture: the share of it outside solids, which makes a curved wall smooth. Apertures cannot see a wall
 * that is thinner than a cell. So each cell also has an anchor, a point in the open that says which side it is on, and
 * a face is blocked outright unless some path through it joins the anchors of its two cells. */
#ifndef COUPLING_CUT_H
#define COUPLING_CUT_H

#include "coupling/obstacles.h"
#include "geometry/spatial/line_map.h"

typedef enum {
    CELL_CLEAR,  /* no surface is within a cell of its centre */
    CELL_CUT,    /* one is */
    CELL_BURIED, /* the centre is inside a solid, but some of the cell is not */
    CELL_DEAD,   /* next to none of it is */
} cell_kind;

typedef struct {
    vec3 normal;    /* of the surface that closes it */
    vec3 offset;    /* cells, from the centre to that surface */
    float aperture; /* whether or not it is blocked */
    float grip;     /* see cut_line */
    int16_t owner;
    bool blocked;
    bool to_buried; /* the cell beyond is buried */
} cut_face;

typedef struct {
    cell_kind kind;
    int owner;   /* the nearest obstacle */
    float share; /* of the weights round its centre, the part that is on its side of the obstacles */
    vec3 anchor;
    cut_face faces[SIDES]; /* only for one that is cut or buried */
} cut_cell;

/* Kept from step to step, for as long as no obstacle near it has moved. */
typedef struct {
    cut_cell cells[LANES];
    int64_t step;     /* in which it was worked out; 0 if it has not been */
    bool near_moving; /* an obstacle that has a motion was near it then */
    bool any;         /* not all of its cells are clear */
} cut_geometry;

/* The box outside which no obstacle can affect a line. */
bounds cut_line_reach(const line_place *place);

/* Works out the line's geometry, unless what it has still holds. */
void cut_renew(const obstacle_set *set, const line_place *place, cut_geometry *line);

#endif
