/* Arrays that grow, and never shrink, so that a step allocates nothing once it is warm. Start one zeroed. */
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

#define list_push(list, item) (list_reserve(list, (list)->count + 1) && ((list)->at[(list)->count++] = (item), true))

#define list_free(list) memory_give_back((list)->at, (size_t)(list)->capacity * sizeof(__typeof__(*(list)->at)))

/* `items` is the address of the list's pointer. */
bool list_grow(void *items, int *capacity, int kept, int wanted, size_t item_size);

#endif
