#include "coupling/absorption/absorption.h"

/* From then on it can hold liquid, even if an edit takes its absorbency away. */
static bool make_absorbent(absorption *set, int index, const liquid_params *params) {
    set->any_absorbent = set->wet[index].is_absorbent = true;
    return moisture_init(
        &set->wet[index].held, &set->cloths[index].substrate,
        &(moisture_liquid){params->particle_volume, params->def->density, relative_fluidity(params->def)});
}

bool absorption_take_material(absorption *set, int index, const liquid_params *params) {
    ASSERT_INDEX(index, set->count);
    if (!set->wet[index].is_absorbent)
        return !cloth_def_absorbs(set->cloths[index].def) || make_absorbent(set, index, params);
    moisture_take_material(&set->wet[index].held);
    return true;
}

bool absorption_init(absorption *set, cloth *cloths, int count, const liquid_params *params) {
    *set = (absorption){.cloths = cloths, .wet = memory_allocate((size_t)count + 1, sizeof *set->wet)};
    if (!set->wet) return false;
    set->count = count;
    for (int i = 0; i < count; i++)
        if (!absorption_take_material(set, i, params)) return false;
    return true;
}

void absorption_free(absorption *set) {
    for (int i = 0; i < set->count; i++) moisture_free(&set->wet[i].held);
    memory_free(set->wet);
    list_free(&set->has_room);
    list_free(&set->wetted);
}

void absorption_start_wet(absorption *set) {
    for (int i = 0; i < set->count; i++)
        if (set->wet[i].is_absorbent) moisture_start_wet(&set->wet[i].held);
}

void absorption_serialize(absorption *set, const liquid_params *params, snapshot *state) {
    for (int index = 0; index < set->count; index++) {
        wet_cloth *wet = &set->wet[index];
        snapshot_enter(state, "cloths.%s.moisture.", set->cloths[index].def->name);
        const bool was_absorbent =
            snapshot_is_loading(state) && !wet->is_absorbent && snapshot_length(state, "volume", 0) >= 0;
        if (was_absorbent && !snapshot_has_memory(state, make_absorbent(set, index, params))) return;
        if (!wet->is_absorbent) continue;
        snapshot_array(state, "from_side", SNAPSHOT_LONGS, SNAPSHOT_ONE(wet->from_side));
        moisture_serialize(&wet->held, state);
    }
}
