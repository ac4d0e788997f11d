/* Which of a fixed number of boxes are near a place: a bounding volume hierarchy, built again when they have moved.
 * Threads may share its queries, and none allocates. */
#ifndef GEOMETRY_SPATIAL_BOX_TREE_H
#define GEOMETRY_SPATIAL_BOX_TREE_H

#include "math/vec3.h"

#include <stdint.h>

/* Nodes are in depth-first order, so a search needs no stack: it steps into a node, or skips to the end of it. */
typedef struct {
    bounds box;
    int32_t end;  /* the first node that is not under this one */
    int32_t item; /* of a leaf; -1 for any other */
} box_node;

typedef struct {
    int count;
    bounds *boxes; /* by item, for the user to set */
    int32_t *order;
    box_node *nodes; /* 2 count - 1 */
} box_tree;

/* False if memory ran out. Free it either way. */
bool box_tree_init(box_tree *tree, int count);
void box_tree_free(box_tree *tree);

/* After `boxes` has changed, and before any query. */
void box_tree_build(box_tree *tree);

/* The least distance from `box` to one of the boxes, of those that are `from` or more; `within` if none is under it. */
float box_tree_least_distance(const box_tree *tree, bounds box, float from, float within);

enum {
    BOX_TREE_FEW = 8,     /* boxes, which are quicker to try one by one */
    BOX_SEARCH_MOST = 64, /* found through the tree; a place that has more tries every box */
};

/* The boxes that overlap one, in rising order, so that nothing depends on the shape of the tree. */
typedef struct {
    const box_tree *tree;
    bounds box;
    bool tries_all;
    int next, count;
    int32_t found[BOX_SEARCH_MOST];
} box_search;

/* For box_search_begin. */
void box_search_descend(box_search *search);

INLINE void box_search_begin(box_search *search, const box_tree *tree, bounds box) {
    search->tree = tree;
    search->box = box;
    search->next = search->count = 0;
    search->tries_all = tree->count <= BOX_TREE_FEW;
    if (!search->tries_all) box_search_descend(search);
}

/* -1 after the last. */
INLINE int box_search_next(box_search *search) {
    if (!search->tries_all) return search->next < search->count ? search->found[search->next++] : -1;
    while (search->next < search->tree->count)
        if (bounds_overlap(search->tree->boxes[search->next++], search->box)) return search->next - 1;
    return -1;
}

#endif
