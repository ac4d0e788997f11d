#include "solid/rigid_sweeps.h"

bool rigid_sweeps_init(rigid_sweeps *sweeps, const solid_set *solids, double time) {
    *sweeps =
        (rigid_sweeps){.solids = solids, .at = memory_allocate((size_t)solids->rigid_count + 1, sizeof(rigid_sweep))};
    if (!sweeps->at || !box_tree_init(&sweeps->tree, solids->rigid_count)) return false;
    sweeps->count = solids->rigid_count;
    for (int i = 0; i < sweeps->count; i++)
        sweeps->at[i].start = sweeps->at[i].end = rigid_surface_pose(rigid_sweeps_surface(sweeps, i), time);
    return true;
}

void rigid_sweeps_free(rigid_sweeps *sweeps) {
    memory_free(sweeps->at);
    box_tree_free(&sweeps->tree);
}

void rigid_sweeps_index(rigid_sweeps *sweeps) {
    if (sweeps->is_indexed) return;
    for (int i = 0; i < sweeps->count; i++) sweeps->tree.boxes[i] = sweeps->at[i].box;
    box_tree_build(&sweeps->tree);
    sweeps->is_indexed = true;
}

void rigid_sweeps_serialize(rigid_sweeps *sweeps, snapshot *state) {
    rigid_sweep *all = sweeps->at;
    snapshot_array(state, "start", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(all, sweeps->count, start));
    snapshot_array(state, "end", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(all, sweeps->count, end));
    snapshot_array(state, "reach", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, sweeps->count, box));
    snapshot_array(state, "travel", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, sweeps->count, travel));
    if (snapshot_is_loading(state)) sweeps->is_indexed = false;
}
