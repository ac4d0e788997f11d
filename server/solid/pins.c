#include "solid/pins.h"

void pins_free(pin_set *set) {
    list_free(&set->rows);
    memory_free(set->pins);
}

void pins_mark_free_nodes(const pin_set *set, node_set *nodes) {
    for (int node = 0; node < nodes->count; node++) nodes->is_free[node] = 1;
    for (int i = 0; i < set->rows.count; i++) {
        const pin_row *row = &set->rows.at[i];
        ASSERT_INDEX(row->node, nodes->count);
        ASSERT(i == 0 || row[-1].node < row->node);
        nodes->is_free[row->node] = row->is_compliant;
    }
}

void pins_serialize_rows(pin_set *set, node_set *nodes, snapshot *state) {
    if (!SNAPSHOT_LIST(state, "held.vertex", &set->rows)) return;
    pin_row *rows = set->rows.at;
    const int count = set->rows.count;
    snapshot_array(state, "held.vertex", SNAPSHOT_INTS(0, nodes->count - 1), SNAPSHOT_COLUMN(rows, count, node));
    snapshot_array(state, "held.pin", SNAPSHOT_INTS(0, set->count - 1), SNAPSHOT_COLUMN(rows, count, pin));
    snapshot_array(state, "held.origin", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(rows, count, origin));
    snapshot_array(state, "held.impulse", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(rows, count, impulse));
    snapshot_array(state, "held.goal", SNAPSHOT_ANY_INTS, SNAPSHOT_COLUMN(rows, count, goal));
    snapshot_array(state, "held.towed", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(rows, count, is_compliant));
    for (int i = 1; i < count; i++) snapshot_expect(state, rows[i - 1].node < rows[i].node, "held.vertex");
    if (snapshot_is_loading(state)) pins_mark_free_nodes(set, nodes);
}
