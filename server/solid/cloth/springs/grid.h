/* The grid of nodes on which a sheet's springs act. Node (i, j) has the index j × columns + i, where i counts along u
 * and j along v. A strip is one row, and stands for a ribbon as wide as the domain is deep.
 *
 * A spring belongs to one node: an edge or a cell to its lowest corner, and a second difference to its middle. Kernels
 * treat all nodes alike, and read a row beyond each end of the arrays. A spring that does not exist has a weight of
 * 0.
 *
 * A closed strip has *ghosts*: the items just beyond each end of an array are set to those at its other end, before a
 * kernel reads them. */
#ifndef SOLID_CLOTH_SPRINGS_GRID_H
#define SOLID_CLOTH_SPRINGS_GRID_H

#include "solid/cloth/def/cloth_def.h"
#include "solid/nodes.h"

/* Indexes arrays of two by direction, and arrays of three whose last item is for the cell. */
enum { ALONG_U, ALONG_V, OF_CELL };

/* Constant, until the material changes. */
typedef struct {
    int columns, rows;
    bool is_closed;
    float length[2];       /* m: of an edge at rest */
    float given_length[2]; /* m: of one in the shape as given */
    float node_mass;       /* kg, dry: of a node that is not on the border */

    /* Weights by node: 1, or 1/2 for a spring along the border, which stands for half the width, or 0. */
    float *edge_weight[2], *flex_weight[2], *cell_weight;
} spring_grid;

static inline bool spring_grid_is_strip(const spring_grid *grid) { return grid->rows == 1; }

static inline spring_grid spring_grid_of(const cloth_shape *shape) {
    return (spring_grid){.columns = shape->resolution[0], .rows = shape->resolution[1], .is_closed = shape->is_closed};
}

/* m: the length at rest of the shorter kind of edge. */
static inline float spring_grid_typical_edge(const spring_grid *grid) {
    return spring_grid_is_strip(grid) ? grid->length[ALONG_U] : float_min(grid->length[ALONG_U], grid->length[ALONG_V]);
}

/* Sets the ghosts of `count` arrays, if it has any. */
static inline void spring_grid_wrap(const spring_grid *grid, float *const *arrays, int count) {
    for (int i = 0; i < count && grid->is_closed; i++) {
        arrays[i][-1] = arrays[i][grid->columns - 1];
        arrays[i][grid->columns] = arrays[i][0];
    }
}

/* The same, of the nodes' positions and velocities. */
static inline void spring_grid_wrap_nodes(const spring_grid *grid, const node_set *nodes) {
    spring_grid_wrap(grid, nodes->velocity, 3);
    for (int axis = 0; axis < 3 && grid->is_closed; axis++) {
        nodes->position[axis][-1] = nodes->position[axis][grid->columns - 1];
        nodes->position[axis][grid->columns] = nodes->position[axis][0];
    }
}

/* The difference between the indices of neighbours. */
INLINE int spring_grid_stride(const spring_grid *grid, int along) { return along == ALONG_U ? 1 : grid->columns; }

/* m: from eight nodes to those whose indices are `offset` higher. */
INLINE wide3 spring_grid_edges(const node_set *nodes, int first, int offset) {
    wide3 edges;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const int32_t *at = nodes->position[axis] + first;
        edges.along[axis] = wide_from_int(wide_load_int(at + offset) - wide_load_int(at)) * (float)nodes->unit;
    }
    return edges;
}

/* m, and never 0. */
INLINE wide spring_grid_length(wide3 edges) { return wide_sqrt(wide3_dot(edges, edges) + TINY_SQUARE); }

/* Stores a spring's extension for the next substep, and returns its change since the last. */
INLINE wide spring_grid_exchange(float *last, wide extension, bool is_first_substep) {
    const wide change = is_first_substep ? wide_zero() : extension - wide_load(last);
    wide_store(last, extension);
    return change;
}

/* 1 / weight, for a spring that exists. */
INLINE wide spring_grid_over_weight(wide weight) { return 3 - 2 * weight; }

#endif
