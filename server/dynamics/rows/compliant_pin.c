#include "dynamics/rows/compliant_pin.h"

/* The load on the pin is the dashpot's impulse, c (x_end − x_now − v_target left). All but x_end is known now, and
 * pins_arrive adds that term. */
void compliant_pin_attach(solid *body, pin_row *row, float left) {
    const vec3 target = {row->velocity[0], row->velocity[1], row->velocity[2], 0};
    const float drag = compliant_pin_drag(body, row->node);
    row->is_compliant = true;
    body->nodes->is_free[row->node] = 1;
    nodes_add_load(body->nodes, row->node, &(node_load){.force = target * drag, .drag = vec3_all(drag)});
    for (int axis = 0; axis < 3; axis++)
        row->impulse[axis] -= drag * (nodes_coordinate(body->nodes, row->node, axis) + target[axis] * left);
}

static int compare_with_row(const void *node, const void *row) {
    return *(const int *)node - ((const pin_row *)row)->node;
}

void compliant_pin_yield(solid *body, int node, float left) {
    ASSERT_INDEX(node, body->nodes->count);
    const pin_rows *rows = &body->pins->rows;
    if (body->nodes->is_free[node] > 0 || rows->count == 0) return;
    const pin_row *blocked = bsearch(&node, rows->at, (size_t)rows->count, sizeof *blocked, compare_with_row);
    if (!blocked || blocked->is_compliant) return;
    for (pin_row *row = rows->at; row < rows->at + rows->count; row++)
        if (row->pin == blocked->pin) compliant_pin_attach(body, row, left);
}
