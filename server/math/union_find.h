/* Disjoint sets, as a forest in which each set's root is its least member. Each item starts as its own parent. */
#ifndef MATH_UNION_FIND_H
#define MATH_UNION_FIND_H

#include <stdint.h>

static inline int32_t union_find_root(int32_t *parents, int32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

static inline void union_find_join(int32_t *parents, int32_t a, int32_t b) {
    a = union_find_root(parents, a);
    b = union_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
