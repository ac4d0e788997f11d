/* Union-find: disjoint sets, as a forest. Each item starts as its own parent. A parent is never greater than its child,
 * so a set's root is its least member, whatever the order of the joins. */
#ifndef MATH_UNION_FIND_H
#define MATH_UNION_FIND_H

#include "base/check.h"

#include <stdint.h>

/* This also shortens the path that it follows (path halving). */
static inline int32_t union_find_root(int32_t *parents, int32_t item) {
    ASSERT(item >= 0);
    while (parents[item] != item) {
        ASSERT_INDEX(parents[item], item);
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

static inline void union_find_join(int32_t *parents, int32_t a, int32_t b) {
    a = union_find_root(parents, a);
    b = union_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
