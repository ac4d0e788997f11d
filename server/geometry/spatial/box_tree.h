/* A broad phase for a fixed number of boxes that move: a bounding volume hierarchy with one box in each leaf. It is
 * split at the median, which is quick to build again, and keeps its depth at log₂ of their number. Threads may share
 * its queries, and none allocates. */
#ifndef GEOMETRY_SPATIAL_BOX_TREE_H
#define GEOMETRY_SPATIAL_BOX_TREE_H

#include "math/vec3.h"

#include <stdint.h>

/* Nodes are in depth-first order, so a traversal needs no stack: it goes on to the next node, or skips to `end`. */
typedef struct {
    bounds box;
    int32_t end;  /* the first node that is not under this one */
    int32_t item; /* of a leaf; -1 for any other */
} box_node;

typedef struct {
    int count;
    bounds *boxes;   /* by item; the caller sets them */
    int32_t *order;  /* the items, in the order of the leaves */
    box_node *nodes; /* 2 × count − 1 of them */
} box_tree;

/* False if memory ran out. Free it either way. */
bool box_tree_init(box_tree *tree, int count);
void box_tree_free(box_tree *tree);

/* After `boxes` has changed, and before any query. */
void box_tree_build(box_tree *tree);

/* The least distance from `box` to one of the boxes, ignoring those that are nearer than `from`. Returns `within` if
 * there is none under that. */
float box_tree_least_distance(const box_tree *tree, bounds box, float from, float within);

enum {
    BOX_TREE_FEW = 8,     /* up to this many boxes are tried one by one, without the tree */
    BOX_SEARCH_MOST = 64, /* the size of an iterator's buffer; a query that finds more tries every box */
};

/* An iterator over the boxes that overlap one. They come by rising index, so that no result depends on the shape of the
 * tree. */
typedef struct {
    const box_tree *tree;
    bounds box;
    bool tries_all;
    int next, count;
    int32_t found[BOX_SEARCH_MOST];
} box_search;

/* Fills `found` from the tree. Only box_search_begin calls this. */
void box_search_descend(box_search *search);

INLINE void box_search_begin(box_search *search, const box_tree *tree, bounds box) {
    search->tree = tree;
    search->box = box;
    search->next = search->count = 0;
    search->tries_all = tree->count <= BOX_TREE_FEW;
    if (!search->tries_all) box_search_descend(search);
}

/* The next box's index, or -1 after the last. */
INLINE int box_search_next(box_search *search) {
    if (!search->tries_all) return search->next < search->count ? search->found[search->next++] : -1;
    while (search->next < search->tree->count)
        if (bounds_overlap(search->tree->boxes[search->next++], search->box)) return search->next - 1;
    return -1;
}

#endif
