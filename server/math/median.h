/* The weighted median: a typical value, such as of the edges of a mesh, that a few outliers do not affect. */
#ifndef MATH_MEDIAN_H
#define MATH_MEDIAN_H

#include "base/check.h"
#include "math/merge_sort.h"

typedef struct {
    double value, weight;
} weighted;

static inline int weighted_compare(const void *first, const void *second) {
    const weighted *a = first, *b = second;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

/* Sorts the items, and gives the first value at which the running sum of the weights reaches half of the total. False
 * if memory ran out, or the host has stopped. */
static inline bool weighted_median(weighted *items, int count, double *median) {
    ASSERT(count > 0);
    if (!merge_sort(items, (size_t)count, sizeof *items, weighted_compare)) return false;
    double left = 0;
    for (int i = 0; i < count; i++) left += items[i].weight / 2;
    int at = 0;
    while (at + 1 < count && (left -= items[at].weight) > 0) at++;
    *median = items[at].value;
    return true;
}

#endif
