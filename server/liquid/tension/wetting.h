/* What surface tension knows of the boundaries that close the grid's faces: how each lies, and its contact angle θc.
 * That is the angle, through the liquid, between the boundary and the free surface. With the boundary's normal m, out
 * of the solid, and the free surface's normal n, out of the liquid,
 *
 *     n · m = cos θc
 *
 * A contact line resists being moved. One that advances at U has a greater angle, and one that recedes a lesser:
 *
 *     cos θc  =  cos θ₀  −  ζ U / σ
 *
 * within a bound, for the angle θ₀ at rest and the line's friction ζ (Blake and Haynes 1969). Without it, a spill would
 * spread too far, and any drops that it left would skate away. Where the liquid has left a film that is too thin for
 * the grid, the angle is 0, since there is no line. That film is what draws the rim of a spill back.
 *
 * A closed face that nobody describes is square to its axis, half a cell from the centre, and has θc = 90°. */
#ifndef LIQUID_TENSION_WETTING_H
#define LIQUID_TENSION_WETTING_H

#include "liquid/grid/grid.h"

/* The boundary on one side of a cell. */
typedef struct {
    vec3 normal;    /* m: unit, towards the cell */
    float cosine;   /* cos θc */
    float distance; /* cells, along the axis from the centre: 0 to 1 */
    vec3 velocity;  /* m/s */
} wetted_face;

/* The same, for every side of a line's cells. */
typedef struct {
    wide3 normal[SIDES], velocity[SIDES];
    wide cosine[SIDES], distance[SIDES];
} wetted_line;

/* It lasts for one step. Start it zeroed. */
typedef struct {
    LIST(int32_t) index; /* by line of the grid: its wetted_line, or -1 if none of its faces is described */
    LIST(wetted_line) lines;
} wetted_faces;

void wetting_free(wetted_faces *faces);

/* Starts a step on a new grid, and describes the walls. False if memory ran out. */
bool wetting_begin(wetted_faces *faces, const liquid_grid *grid);

/* Describes one face. It has no effect on a face that is open. False if memory ran out. */
bool wetting_describe(wetted_faces *faces, int cell, int side, wetted_face face);

/* cos θc, for θc in degrees. It is exactly 0 for 90. */
float wetting_cosine(double contact_angle);

/* s/m: ζ / σ. */
float wetting_line_friction(const liquid_params *params);

/* NULL if none of the line's faces is described. */
INLINE const wetted_line *wetting_of(const wetted_faces *faces, int line) {
    return faces->index.at[line] < 0 ? NULL : &faces->lines.at[faces->index.at[line]];
}

#endif
