/* The domain: the box of grid cells that a scene takes place in. A position is either in metres, in scene coordinates,
 * or in cells, from the lowest corner:  cells = (metres − origin) / h. */
#ifndef GEOMETRY_DOMAIN_H
#define GEOMETRY_DOMAIN_H

#include "math/vec3.h"

/* A side of the domain or of a cell: 2 × axis, plus 1 for the high one. */
enum { SIDE_X_LOW, SIDE_X_HIGH, SIDE_Y_LOW, SIDE_Y_HIGH, SIDE_Z_LOW, SIDE_Z_HIGH, SIDES };

/* Positions on the grid are floats, in cells: this bounds their rounding at a 4000th of a cell. */
enum { DOMAIN_MAX_CELLS_A_SIDE = 4096 };

typedef struct {
    int dimensions;       /* 2 or 3 */
    int cells[3];         /* at least 1 each; cells[2] is 1 in 2D */
    double cell;          /* m: the cell size, h */
    double origin[3];     /* m, the lowest corner; z is 0 in 2D */
    unsigned open_sides;  /* a bit for each side that is open; the others are walls */
    double friction;      /* the Coulomb coefficient of the walls, for cloth */
    double contact_angle; /* degrees, of the liquid on the walls */
    double roughness;     /* m: the walls' equivalent sand grain, for liquid */
} domain;

static inline bool domain_is_open(const domain *box, int side) { return box->open_sides >> side & 1U; }

/* What to divide a reported volume, mass or force by. A 2D scene is simulated one cell deep and reported per metre of
 * depth, so this is h in 2D, and 1 in 3D. */
static inline double domain_depth(const domain *box) { return box->dimensions == 2 ? box->cell : 1; }

/* From scene coordinates to cells from the lowest corner. A 2D scene lies in the middle of its one layer. */
static inline double domain_to_cells(const domain *box, int axis, double metres) {
    return axis < box->dimensions ? (metres - box->origin[axis]) / box->cell : 0.5;
}

static inline double domain_to_metres(const domain *box, int axis, double cells) {
    return axis < box->dimensions ? box->origin[axis] + cells * box->cell : 0;
}

static inline vec3 domain_point_to_cells(const domain *box, const double point[3]) {
    return vec3_of((double[3]){domain_to_cells(box, 0, point[0]), domain_to_cells(box, 1, point[1]),
                               domain_to_cells(box, 2, point[2])});
}

static inline void domain_point_to_metres(const domain *box, vec3 cells, double point[3]) {
    for (int axis = 0; axis < 3; axis++) point[axis] = domain_to_metres(box, axis, cells[axis]);
}

/* In metres. */
static inline double domain_longest_side(const domain *box) {
    return int_max(box->cells[0], int_max(box->cells[1], box->cells[2])) * box->cell;
}

/* In cells. */
static inline vec3 domain_size(const domain *box) {
    return (vec3){(float)box->cells[0], (float)box->cells[1], (float)box->cells[2], 0};
}

#endif
