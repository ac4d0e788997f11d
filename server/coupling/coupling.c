#include "coupling/coupling.h"

#include "coupling/boundary/visibility.h"
#include "coupling/particles/pinched.h"

bool coupling_init(coupling *link, solid_set *solids, double time) {
    *link = (coupling){.solids = solids};
    return rigid_surfaces_init(&link->surfaces.rigid, solids, time);
}

bool coupling_add_liquid(coupling *link, liquid *water) {
    const solid_set *solids = link->solids;
    ASSERT(!link->water);
    link->water = water;
    return deformable_init(&link->surfaces.deformable, solids) &&
           coupled_nodes_init(&link->nodes, solids->node_count) && shear_init(&link->shear, solids->node_count) &&
           seepage_init(&link->seepage, solids->triangle_count, water->params.seed) &&
           cut_cells_init(&link->cuts, solids->surroundings.box) &&
           blocked_faces_init(&link->blocked, solids->triangle_count) &&
           barrier_init(&link->barrier, solids->rigid_count);
}

void coupling_free(coupling *link) {
    rigid_surfaces_free(&link->surfaces.rigid);
    deformable_free(&link->surfaces.deformable);
    coupled_nodes_free(&link->nodes);
    shear_free(&link->shear);
    seepage_free(&link->seepage);
    cut_cells_free(&link->cuts);
    blocked_faces_free(&link->blocked);
    fraction_scratch_free(&link->fraction);
    face_rows_free(&link->rows);
    landings_free(&link->landings);
    barrier_free(&link->barrier);
}

void coupling_take_edit(coupling *link, bool rigid_motion_changed) {
    if (!link->water) return;
    deformable_take_materials(&link->surfaces.deformable);
    if (rigid_motion_changed) cut_cells_forget(&link->cuts);
}

void coupling_serialize(coupling *link, const compute *cpu, snapshot *state) {
    if (!snapshot_is_warm(state)) return;
    deformable_surfaces *deformable = &link->surfaces.deformable;
    swept_node *swept = deformable->nodes.at;
    coupled_node *nodes = link->nodes.nodes.at;
    const int count = link->solids->node_count, triangles = link->solids->triangle_count;
    snapshot_enter(state, "coupling.");
    snapshot_array(state, "mean", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(swept, count, velocity));
    snapshot_array(state, "change", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, velocity_change));
    snapshot_array(state, "carried", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, added_mass));
    snapshot_array(state, "resisted", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, restoring_force));
    snapshot_array(state, "owed", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, deficit));
    snapshot_array(state, "shear", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(link->shear.nodes.at, count, force));
    snapshot_array(state, "credit", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(link->seepage.triangles.at, triangles, credit));
    snapshot_array(state, "lag", SNAPSHOT_FLOATS, SNAPSHOT_ONE(link->limit.acceleration));
    snapshot_array(state, "settled_lag", SNAPSHOT_FLOATS, SNAPSHOT_ONE(link->limit.settled));
    snapshot_array(state, "has_stepped", SNAPSHOT_FLAGS, SNAPSHOT_ONE(link->limit.has_stepped));
    snapshot_array(state, "binned", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(swept, count, binned));
    snapshot_array(state, "has_bins", SNAPSHOT_FLAGS, SNAPSHOT_ONE(deformable->has_bins));
    if (snapshot_is_loading(state) && deformable->has_bins)
        snapshot_has_memory(state, deformable_make_bins(deformable, cpu));
}

/* ---- The stages ---- */

static visibility visibility_of(const coupling *link) {
    return (visibility){&link->surfaces, &link->cuts, &link->water->grid};
}

bool coupling_place_boundary(coupling *link, const liquid_step *step) {
    liquid *water = link->water;
    const visibility view = visibility_of(link);
    coupled_nodes_begin_step(&link->nodes, link->solids);
    return cut_cells_place(&link->cuts, &link->surfaces.rigid, &water->grid, step->cpu) &&
           deformable_predict(&link->surfaces.deformable, &water->params, step) &&
           blocked_faces_find(&link->blocked, &link->surfaces, &water->grid, step->cpu) &&
           visibility_hide_corners(&view, &water->particles, step->cpu);
}

/* Gaps are filled last, so that they take no shear and give no buoyancy. */
bool coupling_correct_grid(coupling *link, const liquid_step *step) {
    const liquid_params *params = &link->water->params;
    liquid_grid *grid = &link->water->grid;
    const deformable_surfaces *deformable = &link->surfaces.deformable;
    if (!fraction_correct_hidden(&link->fraction, &link->blocked, grid)) return false;
    cut_cells_prescribe(&link->cuts, &link->surfaces.rigid, params, grid, step->cpu);
    if (!shear_apply(&link->shear, &link->blocked, deformable, params, step->dt, grid, &link->nodes)) return false;
    buoyancy_apply(&link->blocked, deformable, params, grid, &link->nodes);
    return fraction_fill_gaps(&link->fraction, &link->blocked, grid);
}

bool coupling_build_rows(coupling *link, const liquid_step *step) {
    return face_rows_build(&link->rows, &link->blocked, &link->surfaces.deformable, &link->water->params, step->dt,
                           &link->water->grid, &link->nodes);
}

void coupling_take_pressure(coupling *link, const liquid_step *step) {
    face_rows_load_nodes(&link->rows, &link->water->params, step->dt, &link->nodes);
    cut_cells_load_solids(&link->cuts, &link->water->params, &link->water->grid, step->dt, link->solids);
}

bool coupling_load_solids(coupling *link, const liquid_step *step) {
    liquid *water = link->water;
    if (!landings_find(&link->landings, &link->surfaces, &link->nodes, &water->params, step, &water->grid,
                       &water->particles))
        return false;
    coupled_nodes_load_solids(&link->nodes, &link->surfaces.deformable, link->landings.loads.at, step->dt,
                              link->solids);
    return true;
}

drench_status coupling_stop_particles(coupling *link, const liquid_step *step, fault *why) {
    const liquid_params *params = &link->water->params;
    particles *all = &link->water->particles;
    coupled_nodes_follow_solids(&link->nodes, &link->surfaces.deformable, step->dt);
    step_limit_measure(&link->limit, &link->rows, &link->nodes, params, step->dt);
    if (all->count == 0) return DRENCH_OK;

    if (!deformable_sweep(&link->surfaces.deformable, step->cpu)) return fault_no_memory(why, "the cloth's triangles");
    if (!barrier_stop_particles(&link->barrier, &link->surfaces, params, step, all, link->solids))
        return host_check(why);
    const seepage_pass pass = {&link->surfaces, &link->blocked, &link->rows, params, step, &link->water->grid, all,
                               &link->nodes};
    if (link->surfaces.deformable.may_be_porous && !seepage_let_through(&link->seepage, &pass))
        return fault_no_memory(why, "the flow through the cloth");
    if (!atomic_load(&link->barrier.any_pinched)) return DRENCH_OK;
    return pinched_relocate(&link->surfaces, params, step->time, all, &link->pinched_particles, why);
}

unsigned coupling_visible_corners(const coupling *link, quad_int cube, vec3 point) {
    if (!link->water) return ALL_CORNERS;
    const visibility view = visibility_of(link);
    return visibility_from_point(&view, cube, point);
}
