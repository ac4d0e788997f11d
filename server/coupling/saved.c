/* The coupling and the obstacles in a saved state. How obstacles cut the grid is worked out again. */
#include "coupling/coupling.h"

static void walk_wet_cloth(coupling *link, int index, snapshot *state) {
    wet_cloth *wet = &link->wet_cloths[index];
    snapshot_enter(state, "cloths.%s.moisture.", link->cloths[index].def->name);
    if (snapshot_is_loading(state) && !wet->damp.fabric && snapshot_length(state, "volume", 0) >= 0)
        snapshot_has_memory(state, coupling_moisten(link, index)); /* it was absorbent before an edit */
    if (!wet->damp.fabric) return;
    snapshot_array(state, "from_side", SNAPSHOT_LONGS, SNAPSHOT_ONE(wet->from_side));
    moisture_serialize(&wet->damp, state);
}

void coupling_serialize(coupling *link, const compute *cpu, snapshot *state) {
    for (int index = 0; index < link->cloth_count; index++) walk_wet_cloth(link, index, state);
    if (!snapshot_is_warm(state)) return;
    coupled_vertex *all = link->vertices.at;
    const int count = link->vertices.count;
    snapshot_enter(state, "coupling.");
    snapshot_array(state, "mean", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, mean));
    snapshot_array(state, "change", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, change));
    snapshot_array(state, "carried", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, carried));
    snapshot_array(state, "resisted", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, resisted));
    snapshot_array(state, "owed", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, owed));
    snapshot_array(state, "shear", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, shear));
    snapshot_array(state, "credit", SNAPSHOT_FLOATS,
                   SNAPSHOT_COLUMN(link->triangles.at, link->triangles.count, credit));
    snapshot_array(state, "lag", SNAPSHOT_FLOATS, SNAPSHOT_ONE(link->lag));
    snapshot_array(state, "settled_lag", SNAPSHOT_FLOATS, SNAPSHOT_ONE(link->settled_lag));
    snapshot_array(state, "has_stepped", SNAPSHOT_FLAGS, SNAPSHOT_ONE(link->has_stepped));
    snapshot_array(state, "binned", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, binned));
    snapshot_array(state, "has_bins", SNAPSHOT_FLAGS, SNAPSHOT_ONE(link->has_bins));
    if (snapshot_is_loading(state) && link->has_bins) snapshot_has_memory(state, coupling_make_bins(link, cpu));
}

void obstacles_serialize(obstacle_set *set, snapshot *state) {
    snapshot_enter(state, "obstacles.");
    solid_set_serialize_loads(set->solids, state);
    if (!snapshot_is_warm(state)) return;
    rigid_sweeps_serialize(&set->sweeps, state);
    rigid_sweeps_index(&set->sweeps);
}
