/* Sorting that a host can stop (base/host.h), for arrays of millions: one call of qsort would take seconds. */
#ifndef MATH_MERGE_SORT_H
#define MATH_MERGE_SORT_H

#include <stdbool.h>
#include <stddef.h>

/* As qsort. False, with the array holding anything, if memory ran out or the host has stopped. */
bool merge_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *))
    __attribute__((warn_unused_result));

#endif
