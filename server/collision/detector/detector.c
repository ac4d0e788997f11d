#include "collision/detector/detector.h"

bool detector_init(collision_detector *detector, const solid_set *solids, double time) {
    *detector = (collision_detector){0};
    return swept_mesh_init(&detector->swept, solids) &&
           swept_rigids_init(&detector->rigids, solids, detector->swept.unit, time) &&
           pair_cache_init(&detector->cache, detector->swept.patches.count) &&
           broad_phase_init(&detector->broad, &detector->swept);
}

void detector_free(collision_detector *detector) {
    swept_mesh_free(&detector->swept);
    swept_rigids_free(&detector->rigids);
    pair_cache_free(&detector->cache);
    tangles_free(&detector->tangles);
    broad_phase_free(&detector->broad);
    narrow_phase_free(&detector->narrow);
}

static bool run_narrow_phase(collision_detector *detector, pass_kind kind, path_corrections corrections,
                             const compute *cpu) {
    rigid_sweeps_index(&detector->rigids.sweeps);
    const narrow_pass pass = {.kind = kind,
                              .swept = &detector->swept,
                              .rigids = &detector->rigids,
                              .tangles = &detector->tangles,
                              .zone = corrections.zone,
                              .cpu = cpu,
                              .cache = &detector->cache};
    return narrow_phase_run(&detector->narrow, pass, corrections.is_corrected);
}

static drench_status run_both_phases(collision_detector *detector, pass_kind kind, path_corrections corrections,
                                     const compute *cpu, fault *why) {
    if (!broad_phase_is_valid(&detector->broad, &detector->swept)) {
        const drench_status status = broad_phase_build(&detector->broad, &detector->swept, &detector->cache, cpu, why);
        if (status != DRENCH_OK) return status;
        if (detector->broad.builds == 1 && !tangles_find(&detector->tangles, &detector->swept, &detector->cache))
            return fault_no_memory(why, "contacts");
        kind = PASS_NEW_PATHS; /* a new pair has seen none of them */
    }
    return run_narrow_phase(detector, kind, corrections, cpu) ? DRENCH_OK : fault_no_memory(why, "contacts");
}

void detector_take_materials(collision_detector *detector) { detector->swept.gaps_are_stale = true; }

drench_status detector_begin_step(collision_detector *detector, float dt, const compute *cpu, fault *why) {
    if (detector->swept.gaps_are_stale) {
        swept_mesh_update_gaps(&detector->swept, dt);
        pair_cache_expire(&detector->cache);
        broad_phase_expire(&detector->broad);
    }
    if (detector->broad.builds > 0) return DRENCH_OK;
    return run_both_phases(detector, PASS_NEW_PATHS, (path_corrections){0}, cpu, why);
}

void detector_begin_interval(collision_detector *detector, double time) {
    swept_rigids_advance(&detector->rigids, time);
}

drench_status detector_detect(collision_detector *detector, const compute *cpu, fault *why) {
    swept_mesh_read_ends(&detector->swept);
    return run_both_phases(detector, PASS_NEW_PATHS, (path_corrections){0}, cpu, why);
}

drench_status detector_detect_corrected(collision_detector *detector, path_corrections corrections, const compute *cpu,
                                        fault *why) {
    return run_both_phases(detector, PASS_CORRECTED_PATHS, corrections, cpu, why);
}

/* The narrow phase finds contacts at the ends of paths, for the motion along them. So each path is moved back by its
 * own length, as if an interval with the same moves had just ended where this one starts. */
bool detector_rewind(collision_detector *detector, double time, float span, const compute *cpu) {
    swept_node *const first = detector->swept.nodes.at, *const last = first + detector->swept.nodes.count;
    for (swept_node *path = first; path < last; path++) {
        const quad_int start = path->start;
        path->start -= path->end - start;
        path->end = start;
    }
    swept_rigids_rewind(&detector->rigids, fmax(time - span, 0));
    if (!run_narrow_phase(detector, PASS_CONTACTS_ONLY, (path_corrections){0}, cpu)) return false;
    for (swept_node *path = first; path < last; path++) path->start = path->end;
    return true;
}

bool detector_end_interval(collision_detector *detector, float span) {
    ASSERT(detector->narrow.impacts.count == 0);
    swept_mesh_end_interval(&detector->swept, span);
    return tangles_review(&detector->tangles, &detector->swept, &detector->cache);
}

/* ---- Saved states. The names and the order of the arrays are part of the format. ---- */

static void serialize_mesh_and_broad_phase(collision_detector *detector, snapshot *state) {
    swept_mesh *swept = &detector->swept;
    broad_phase *broad = &detector->broad;
    snapshot_array(state, "builds", SNAPSHOT_COUNTS, SNAPSHOT_ONE(broad->builds));
    snapshot_array(state, "gaps_are_stale", SNAPSHOT_FLAGS, SNAPSHOT_ONE(swept->gaps_are_stale));
    snapshot_array(state, "gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(swept->patches.at, swept->patches.count, gap));
    snapshot_array(state, "core", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(swept->patches.at, swept->patches.count, core));
    snapshot_array(state, "relative_speed", SNAPSHOT_FLOATS, SNAPSHOT_ONE(swept->relative_speed));
    snapshot_array(state, "follows_mean", SNAPSHOT_FLAGS, SNAPSHOT_ONE(broad->follows_mean));
    snapshot_array(state, "start", SNAPSHOT_ANY_INTS, SNAPSHOT_COLUMN(swept->nodes.at, swept->nodes.count, start));
    snapshot_array(state, "anchor", SNAPSHOT_ANY_INTS, SNAPSHOT_ITEMS(broad->anchors.at, broad->anchors.count));
    snapshot_array(state, "reach", SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(broad->reaches.at, broad->reaches.count));
    tangles_serialize(&detector->tangles, swept, state);
}

void detector_serialize(collision_detector *detector, snapshot *state) {
    if (!snapshot_is_warm(state)) return;
    snapshot_enter(state, "contacts.");
    narrow_phase_serialize(&detector->narrow, detector->swept.solids, state);
    snapshot_enter(state, "pairs.");
    pair_cache_serialize_pairs(&detector->cache, detector->narrow.contacts.count, state);
    snapshot_enter(state, "broad.");
    serialize_mesh_and_broad_phase(detector, state);
    snapshot_enter(state, "solids.");
    rigid_sweeps_serialize(&detector->rigids.sweeps, state);
    pair_cache_serialize_rigid_pairs(&detector->cache, detector->narrow.contacts.count, state);
}
