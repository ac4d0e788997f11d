#include "base/list.h"

#include "base/check.h"

#include <limits.h>
#include <string.h>

/* Spare room counts against the memory limit like any other, so a long list has an eighth to spare, and only a short
 * one has half. Either way growth is geometric. */
static int room_for(int wanted) {
    enum { LEAST_SPARE = 16, SHORT = 1024 };
    return wanted + LEAST_SPARE + (wanted < SHORT ? wanted / 2 : SHORT / 2 + (wanted - SHORT) / 8);
}

bool list_grow(void *items, int *capacity, int kept, int wanted, size_t item_size) {
    ASSERT(0 <= kept && kept <= *capacity && *capacity < wanted);
    if (wanted > INT_MAX / 2) return false;
    const int room = room_for(wanted);
    void *before, *grown = memory_take((size_t)room * item_size);
    if (!grown) return false;
    memcpy(&before, items, sizeof before);
    ASSERT(before || *capacity == 0);
    if (kept > 0) memcpy(grown, before, (size_t)kept * item_size);
    memory_give_back(before, (size_t)*capacity * item_size);
    memcpy(items, &grown, sizeof grown);
    *capacity = room;
    return true;
}
