/* The liquid's volume fraction on a sparse grid, whose sample points (nodes) are about as far apart as particles.
 * Nothing spreads along a grid edge that an occluder cuts, so each side of a cloth has its own liquid. A 2D scene has
 * two equal layers of nodes. Lengths are in cells. */
#ifndef EXPORT_MESH_DENSITY_H
#define EXPORT_MESH_DENSITY_H

#include "export/mesh/occluders.h"

enum { DENSITY_NO_BODY = 0 };

typedef struct {
    float volume;         /* V: the liquid that the particles deposit here */
    float fraction;       /* φ */
    float level;          /* L: the value of φ on the isosurface near this node */
    int32_t body;         /* from 1: the nearest, for a node that is outside */
    int32_t first_vertex; /* the index of its first vertex in the contour */
    uint8_t cut;          /* a bit for each side whose edge meets an occluder */
} density_node;

typedef struct {
    int32_t next[SIDES];
    bool near_occluder;
} density_line;

/* A connected piece of liquid. Its centroid is moment / volume. */
typedef struct {
    double volume, moment[3];
    vec3 within; /* a point of it */
} density_body;

typedef struct {
    const occluders *solids;
    float particle_volume;
    quad_int size; /* nodes */
    vec3 spacing;
    line_map map;
    LIST(density_line) lines;
    LIST(density_node) nodes; /* those of line 0 stay zeroed */
    LIST(density_body) bodies;
    LIST(float) previous; /* each node's value before the current pass of a filter */
    LIST(int32_t) queue;  /* of nodes, for the flood fill that finds the bodies */
} density_grid;

/* False if memory ran out. Call density_free whatever density_init answers. */
bool density_init(density_grid *grid, const occluders *solids, int particles_per_cell);
void density_free(density_grid *grid);

/* From positions in metres. A particle that occluders hide from all its nodes becomes a body with no nodes. */
bool density_build(density_grid *grid, const float (*particles)[3], int count);

vec3 density_position(const density_grid *grid, int node);

INLINE bool density_is_inside(const density_node *node) { return node->fraction > node->level; }

INLINE int density_next(const density_grid *grid, int node, int side) {
    int lane = node % LANES + (side == SIDE_X_HIGH) - (side == SIDE_X_LOW);
    bool same_line = side <= SIDE_X_HIGH && lane >= 0 && lane < LANES;
    return (same_line ? node / LANES : grid->lines.at[node / LANES].next[side]) * LANES + (lane & (LANES - 1));
}

/* The node on that side or, where an occluder is in the way, this one. */
INLINE int density_reach(const density_grid *grid, int node, int side) {
    return grid->nodes.at[node].cut >> side & 1 ? node : density_next(grid, node, side);
}

#endif
