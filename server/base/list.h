/* Arrays that grow, and never shrink, so that a step allocates nothing once they have reached their size. Start one
 * zeroed. The macros may evaluate their arguments more than once. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define LIST(type)           \
    struct {                 \
        type *at;            \
        int count, capacity; \
    }

/* Each of these is false, with the list as it was, if memory ran out. */

/* Makes room for `wanted` items, keeping those that the list has. */
#define list_reserve(list, wanted)   \
    ((wanted) <= (list)->capacity || \
     list_grow(&(list)->at, &(list)->capacity, (list)->count, wanted, sizeof *(list)->at))

/* Makes the list `wanted` items long, with any contents. */
#define list_renew(list, wanted)                                                                                   \
    (((wanted) <= (list)->capacity || list_grow(&(list)->at, &(list)->capacity, 0, wanted, sizeof *(list)->at)) && \
     ((list)->count = (wanted), true))

/* Adds `more` items, with any contents. */
#define list_extend(list, more) (list_reserve(list, (list)->count + (more)) && ((list)->count += (more), true))

/* Adds one item. */
#define list_push(list, item) (list_reserve(list, (list)->count + 1) && ((list)->at[(list)->count++] = (item), true))

/* Frees the items, and leaves the list's members as they were. */
#define list_free(list) memory_give_back((list)->at, (size_t)(list)->capacity * sizeof(__typeof__(*(list)->at)))

/* For the macros above: moves the first `kept` items to a larger array. `items` is the address of the list's pointer.
 */
bool list_grow(void *items, int *capacity, int kept, int wanted, size_t item_size);

#endif
