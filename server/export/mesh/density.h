/* How full of liquid each node of a sparse grid is, and which nodes are inside its surface. Nodes are about as far
 * apart as particles. Nothing spreads along an edge that a barrier cuts, so each side of a cloth has its own liquid. A
 * 2D scene has two equal layers of nodes. Lengths are in cells. */
#ifndef EXPORT_MESH_DENSITY_H
#define EXPORT_MESH_DENSITY_H

#include "export/mesh/occluders.h"

enum { DENSITY_NO_BODY = 0 };

typedef struct {
    float volume;         /* of liquid, as the particles round it share theirs out */
    float fullness;       /* that, blurred, over the node's own volume */
    float level;          /* the fullness at the surface, here */
    int32_t body;         /* from 1: the nearest, for a node that is outside */
    int32_t first_vertex; /* the contour's */
    uint8_t cut;          /* a bit for each side whose edge meets a barrier */
} density_node;

typedef struct {
    int32_t next[SIDES];
    bool near_barrier;
} density_line;

/* Liquid that hangs together. */
typedef struct {
    double volume, moment[3];
    vec3 within; /* a point of it */
} density_body;

typedef struct {
    const barriers *limits;
    float particle_volume;
    quad_int size; /* nodes */
    vec3 spacing;
    line_map map;
    LIST(density_line) lines;
    LIST(density_node) nodes; /* those of line 0 stay zeroed */
    LIST(density_body) bodies;
    LIST(float) spare;
    LIST(int32_t) queue;
} density_grid;

/* False if memory ran out. Call density_free whatever density_init answers. */
bool density_init(density_grid *grid, const barriers *limits, int particles_per_cell);
void density_free(density_grid *grid);

/* From positions in metres. A particle that can see no node is a body without any. */
bool density_build(density_grid *grid, const float (*particles)[3], int count);

vec3 density_position(const density_grid *grid, int node);

INLINE bool density_is_inside(const density_node *node) { return node->fullness > node->level; }

INLINE int density_next(const density_grid *grid, int node, int side) {
    int lane = node % LANES + (side == SIDE_X_HIGH) - (side == SIDE_X_LOW);
    bool same_line = side <= SIDE_X_HIGH && lane >= 0 && lane < LANES;
    return (same_line ? node / LANES : grid->lines.at[node / LANES].next[side]) * LANES + (lane & (LANES - 1));
}

/* The node on that side or, where a barrier is in the way, this one. */
INLINE int density_reach(const density_grid *grid, int node, int side) {
    return grid->nodes.at[node].cut >> side & 1 ? node : density_next(grid, node, side);
}

#endif
