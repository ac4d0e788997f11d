#include "dynamics/checkpoint.h"

#include <string.h>

enum { ARRAYS = 10 };

_Static_assert(sizeof(float) == sizeof(uint32_t), "positions and floats are copied alike");

static void list_arrays(const node_set *nodes, void *arrays[ARRAYS]) {
    for (int axis = 0; axis < 3; axis++) {
        arrays[axis] = nodes->position[axis];
        arrays[3 + axis] = nodes->velocity[axis];
        arrays[6 + axis] = nodes->reaction[axis];
    }
    arrays[9] = nodes->contact_force;
}

void checkpoint_free(checkpoint *saved) {
    list_free(&saved->arrays);
    list_free(&saved->rows);
}

bool checkpoint_take(checkpoint *saved, const solid *body) {
    const node_set *nodes = body->nodes;
    const pin_rows *rows = &body->pins->rows;
    if (!list_renew(&saved->arrays, ARRAYS * nodes->count) || !list_renew(&saved->rows, rows->count)) return false;
    void *arrays[ARRAYS];
    list_arrays(nodes, arrays);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(saved->arrays.at + i * nodes->count, arrays[i], (size_t)nodes->count * sizeof(uint32_t));
    for (int i = 0; i < rows->count; i++) saved->rows.at[i] = rows->at[i];
    body->model->checkpoint(body->self);
    saved->last_substep = nodes->last_substep;
    return true;
}

void checkpoint_rewind(const checkpoint *saved, solid *body, const compute *cpu) {
    node_set *nodes = body->nodes;
    pin_rows *rows = &body->pins->rows;
    ASSERT(saved->arrays.count == ARRAYS * nodes->count && saved->rows.count == rows->count);
    void *arrays[ARRAYS];
    list_arrays(nodes, arrays);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(arrays[i], saved->arrays.at + i * nodes->count, (size_t)nodes->count * sizeof(uint32_t));
    for (int i = 0; i < rows->count; i++) {
        /* Pins yield only before a checkpoint and after the last rewind, so the nodes' is_free and loads need
         * no copy. */
        rows->at[i] = saved->rows.at[i];
    }
    nodes->last_substep = 0; /* as solid_model's `rewind` expects */
    body->model->rewind(body->self, cpu);
    nodes->last_substep = saved->last_substep;
}
