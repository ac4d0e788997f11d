/* Spatial hashing, on a grid whose cells are 4 tolerances wide. A cell holds the first point that fell in it and was
 * welded to no other. A point looks in its own cell and in those within a tolerance of it, which are 8 at most. */
#include "geometry/mesh/weld.h"

#include "base/check.h"
#include "math/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A hash table with linear probing, which is never more than half full. */
typedef struct {
    const double *points;
    double tolerance;
    int32_t *slots; /* a point's index plus 1, or 0 */
    size_t mask;
} cell_table;

/* The cell along one axis, as a whole number. Adding 0 turns -0 into 0, which matters since the bits are hashed. */
static double cell_of(const cell_table *table, double coordinate) {
    return (table->tolerance > 0 ? floor(coordinate / (4 * table->tolerance) + 0.5) : coordinate) + 0.0;
}

/* The cell's slot, or the empty one that it would take. */
static int32_t *slot_of(const cell_table *table, const double cell[3]) {
    uint64_t bits[3];
    memcpy(bits, cell, sizeof bits);
    for (size_t at = random_at(random_at(random_at(0, bits[0]), bits[1]), bits[2]);; at++) {
        int32_t *slot = &table->slots[at & table->mask];
        if (!*slot) return slot;
        const double *held = table->points + 3 * (size_t)(*slot - 1);
        int axis = 0;
        while (axis < 3 && cell_of(table, held[axis]) == cell[axis]) axis++;
        if (axis == 3) return slot;
    }
}

static int32_t find_or_add(const cell_table *table, int32_t index) {
    const double *point = table->points + 3 * (size_t)index;
    double own[3], beside[3];
    int near_border = 0; /* a bit for each axis along which another cell is within the tolerance */
    for (int axis = 0; axis < 3; axis++) {
        own[axis] = cell_of(table, point[axis]);
        beside[axis] = cell_of(table, point[axis] - table->tolerance);
        if (beside[axis] == own[axis]) beside[axis] = cell_of(table, point[axis] + table->tolerance);
        near_border |= (beside[axis] != own[axis]) << axis;
    }
    /* Of several neighbours the earliest is taken, so that an equal point that comes later gets the same answer. */
    int32_t earliest = index;
    for (int moved = 0; moved < 8; moved++) {
        if (moved & ~near_border) continue;
        double cell[3];
        for (int axis = 0; axis < 3; axis++) cell[axis] = moved >> axis & 1 ? beside[axis] : own[axis];
        int32_t held = *slot_of(table, cell) - 1;
        if (held >= 0 && held < earliest) earliest = held;
    }
    if (earliest == index) *slot_of(table, own) = index + 1;
    return earliest;
}

bool mesh_weld(const double *points, int count, double tolerance, int32_t *first) {
    ASSERT(count >= 0 && !(tolerance < 0));
    size_t size = 2;
    while (size < 2 * (size_t)count) size *= 2;
    cell_table table = {points, tolerance, calloc(size, sizeof *table.slots), size - 1};
    if (!table.slots) return false;
    for (int i = 0; i < count; i++) {
        first[i] = find_or_add(&table, i);
        ASSERT(first[i] <= i && first[first[i]] == first[i]);
    }
    free(table.slots);
    return true;
}
