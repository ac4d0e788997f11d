#include "dynamics/rows/rows.h"

#include "dynamics/rows/compliant_pin.h"

#include <string.h>

bool rows_init(row_solids *bodies, solid_set *solids, const swept_mesh *swept) {
    *bodies =
        (row_solids){solids, swept->nodes.at, memory_allocate((size_t)solids->rigid_count + 1, sizeof(rigid_load))};
    return bodies->loads != NULL;
}

void rows_free(row_solids *bodies) { memory_free(bodies->loads); }

float rows_inverse_mass(const row_solids *bodies, const jacobian_row *row, float of_nodes[ROW_NODES]) {
    float sum = 0;
    for (int i = 0; i < ROW_NODES; i++) {
        const solid_node at = rows_node(bodies, row->node[i]);
        const node_set *nodes = at.body->nodes;
        of_nodes[i] = nodes->frozen ? 0 : nodes->is_free[at.index] / nodes->mass[at.index];
        sum += row->weights[i] * row->weights[i] * of_nodes[i];
    }
    ASSERT(!(sum < 0));
    return sum;
}

void rows_yield_pins(const row_solids *bodies, const jacobian_row *row, float left) {
    for (int i = 0; i < ROW_NODES; i++) {
        const solid_node at = rows_node(bodies, row->node[i]);
        if (row->weights[i] != 0) compliant_pin_yield(at.body, at.index, left);
    }
}

void rows_rewind_loads(const row_solids *bodies) {
    for (rigid_load *load = bodies->loads; load < bodies->loads + bodies->solids->rigid_count; load++)
        memset(load->interval, 0, sizeof load->interval);
}

void rows_end_interval(const row_solids *bodies) {
    for (rigid_load *load = bodies->loads; load < bodies->loads + bodies->solids->rigid_count; load++)
        for (int axis = 0; axis < 3; axis++) {
            load->step[axis] += load->interval[axis];
            load->interval[axis] = 0;
        }
}

void rows_end_step(const row_solids *bodies) {
    for (int rigid = 0; rigid < bodies->solids->rigid_count; rigid++)
        for (int axis = 0; axis < 3; axis++) {
            solid_add_impulse(&bodies->solids->rigid[rigid], axis, bodies->loads[rigid].step[axis]);
            bodies->loads[rigid].step[axis] = 0;
        }
}
