/* Disjoint sets, as a forest in which each set's root is its least member. Each item starts as its own parent. */
#ifndef BASE_FOREST_H
#define BASE_FOREST_H

#include <stdint.h>

static inline int32_t forest_root(int32_t *parents, int32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

static inline void forest_join(int32_t *parents, int32_t a, int32_t b) {
    a = forest_root(parents, a);
    b = forest_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
