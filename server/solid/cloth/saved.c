/* A cloth, and the liquid that it holds, in a saved state. */
#include "solid/cloth/moisture.h"
#include "solid/cloth/shell.h"

static void walk_floats(snapshot *state, const char *const names[3], float *const arrays[3], int count) {
    for (int i = 0; i < 3; i++) snapshot_array(state, names[i], SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(arrays[i], count));
}

static void walk_shell(cloth *fabric, snapshot *state) {
    shell *model = fabric->shell;
    membrane_block *membranes = model->membranes;
    hinge_block *hinges = model->hinges;
    snapshot_array(state, "last_stress", SNAPSHOT_FLOATS,
                   SNAPSHOT_COLUMN(membranes, model->membrane_count, last_stress));
    snapshot_array(state, "last_strain", SNAPSHOT_FLOATS,
                   SNAPSHOT_COLUMN(membranes, model->membrane_count, last_strain));
    snapshot_array(state, "last_across", SNAPSHOT_FLOATS,
                   SNAPSHOT_COLUMN(membranes, model->membrane_count, last_across));
    snapshot_array(state, "tilt", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(hinges, model->hinge_count, tilt));
    snapshot_array(state, "last_angle", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(hinges, model->hinge_count, last_angle));
    snapshot_array(state, "last_moment", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(hinges, model->hinge_count, last_moment));
    snapshot_array(state, "stretching", SNAPSHOT_FLOATS, SNAPSHOT_ONE(model->stretching));
    snapshot_array(state, "held_for", SNAPSHOT_INTS(0, model->hold), SNAPSHOT_ONE(model->held_for));
    snapshot_array(state, "held_seconds", SNAPSHOT_FLOATS, SNAPSHOT_ONE(model->held_seconds));
    walk_floats(state, (const char *[]){"bending.x", "bending.y", "bending.z"}, fabric->bending, fabric->nodes.count);
}

static void walk_weave(cloth *fabric, snapshot *state) {
    snapshot_array(state, "flex_hold", SNAPSHOT_INTS(0, CLOTH_LONGEST_HOLD), SNAPSHOT_ONE(fabric->flex_hold));
    walk_floats(state, (const char *[]){"last_u", "last_v", "last_skew"}, fabric->last_extension, fabric->nodes.count);
}

static void walk_warm_starts(cloth *fabric, snapshot *state) {
    snapshot_array(state, "steps", SNAPSHOT_COUNTS, SNAPSHOT_ONE(fabric->steps));
    snapshot_array(state, "stiffening", SNAPSHOT_FLOATS, SNAPSHOT_ONE(fabric->stiffening));
    snapshot_array(state, "last_substep", SNAPSHOT_FLOATS, SNAPSHOT_ONE(fabric->nodes.last_substep));
    snapshot_array(state, "pressed", SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(fabric->nodes.contact_force, fabric->nodes.count));
    walk_floats(state, (const char *[]){"normal.x", "normal.y", "normal.z"}, fabric->nodes.normal, fabric->nodes.count);
    (fabric->shell ? walk_shell : walk_weave)(fabric, state);
}

void cloth_serialize(cloth *fabric, snapshot *state) {
    snapshot_enter(state, "cloths.%s.", fabric->def->name);
    nodes_serialize(&fabric->nodes, fabric->setting.box, state);
    pins_serialize_rows(&fabric->pins, &fabric->nodes, state);
    if (snapshot_is_warm(state)) walk_warm_starts(fabric, state);
    for (int pin = 0; pin < fabric->def->pin_count; pin++) {
        snapshot_enter(state, "cloths.%s.pins.%s.", fabric->def->name, fabric->def->pins[pin].name);
        trajectory_serialize(&fabric->pins.pins[pin].path, state);
    }
}

void moisture_serialize(moisture *damp, snapshot *state) {
    moist_vertex *vertices = damp->vertices;
    const int count = damp->fabric->nodes.count;
    snapshot_array(state, "volume", SNAPSHOT_DOUBLES, SNAPSHOT_ITEMS(damp->held, count));
    snapshot_array(state, "initial", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(damp->initial));
    snapshot_array(state, "drops", SNAPSHOT_LONGS, SNAPSHOT_ONE(damp->drops));
    snapshot_array(state, "borrowed", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(damp->borrowed));
    snapshot_array(state, "gathered", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(damp->gathered));
    snapshot_array(state, "squeezed", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(vertices, count, squeezed));
    if (snapshot_is_warm(state)) {
        snapshot_array(state, "since_look", SNAPSHOT_FLOATS, SNAPSHOT_ONE(damp->since_look));
        snapshot_array(state, "started", SNAPSHOT_FLAGS, SNAPSHOT_ONE(damp->started));
        snapshot_array(state, "lagging", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(vertices, count, lagging));
        snapshot_array(state, "own_crease", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(vertices, count, own_crease));
        snapshot_array(state, "stopped", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(vertices, count, stopped));
    }
    if (snapshot_is_loading(state)) moisture_take_material(damp);
}
