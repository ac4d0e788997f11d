#include "coupling/coupling.h"

#include "coupling/boundary/air_walls.h"
#include "coupling/boundary/cut_loads.h"
#include "coupling/boundary/visibility.h"
#include "coupling/forces/column_weight.h"
#include "coupling/forces/contact_line.h"
#include "coupling/forces/rigid_friction.h"
#include "coupling/particles/pinched.h"

bool coupling_init(coupling *coupler, solid_set *solids, double time) {
    *coupler = (coupling){.solids = solids};
    return rigid_surfaces_init(&coupler->surfaces.rigid, solids, time);
}

bool coupling_add_liquid(coupling *coupler, liquid *water) {
    const solid_set *solids = coupler->solids;
    ASSERT(!coupler->water);
    coupler->water = water;
    return deformable_init(&coupler->surfaces.deformable, solids) &&
           coupled_nodes_init(&coupler->nodes, solids->node_count) && shear_init(&coupler->shear, solids->node_count) &&
           seepage_init(&coupler->seepage, solids->triangle_count, water->params.seed) &&
           cut_cells_init(&coupler->cuts, solids->surroundings.box) &&
           blocked_faces_init(&coupler->blocked, solids->triangle_count) &&
           face_weights_init(&coupler->weights, &coupler->surfaces.deformable) &&
           barrier_init(&coupler->barrier, solids->rigid_count);
}

void coupling_free(coupling *coupler) {
    rigid_surfaces_free(&coupler->surfaces.rigid);
    deformable_free(&coupler->surfaces.deformable);
    coupled_nodes_free(&coupler->nodes);
    shear_free(&coupler->shear);
    seepage_free(&coupler->seepage);
    cut_cells_free(&coupler->cuts);
    blocked_faces_free(&coupler->blocked);
    face_weights_free(&coupler->weights);
    fraction_scratch_free(&coupler->fraction);
    face_rows_free(&coupler->rows);
    bodies_free(&coupler->bodies);
    confinement_free(&coupler->confined);
    momentum_balance_free(&coupler->balance);
    landings_free(&coupler->landings);
    barrier_free(&coupler->barrier);
}

void coupling_take_edit(coupling *coupler, bool rigid_motion_changed) {
    if (!coupler->water) return;
    deformable_take_materials(&coupler->surfaces.deformable);
    if (rigid_motion_changed) cut_cells_forget(&coupler->cuts);
}

void coupling_serialize(coupling *coupler, const compute *cpu, snapshot *state) {
    if (!snapshot_is_warm(state)) return;
    deformable_surfaces *deformable = &coupler->surfaces.deformable;
    step_node *swept = deformable->nodes.at;
    coupled_node *nodes = coupler->nodes.nodes.at;
    const int count = coupler->solids->node_count, triangles = coupler->solids->triangle_count;
    snapshot_enter(state, "coupling.");
    snapshot_array(state, "velocity", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(swept, count, velocity));
    snapshot_array(state, "velocity_change", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, velocity_change));
    snapshot_array(state, "added_mass", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, added_mass));
    snapshot_array(state, "restoring_force", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, restoring_force));
    snapshot_array(state, "wet_area", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, wet_area));
    snapshot_array(state, "lag", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, lag));
    snapshot_array(state, "turned_momentum", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, turned_momentum));
    snapshot_array(state, "turned_mass", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(nodes, count, turned_mass));
    snapshot_array(state, "shear", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(coupler->shear.nodes.at, count, force));
    snapshot_array(state, "credit", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(coupler->seepage.triangles.at, triangles, credit));
    snapshot_array(state, "peak", SNAPSHOT_FLOATS, SNAPSHOT_ONE(coupler->limit.peak));
    snapshot_array(state, "settled", SNAPSHOT_FLOATS, SNAPSHOT_ONE(coupler->limit.settled));
    snapshot_array(state, "has_stepped", SNAPSHOT_FLAGS, SNAPSHOT_ONE(coupler->limit.has_stepped));
    snapshot_array(state, "binned", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(swept, count, binned));
    snapshot_array(state, "has_bins", SNAPSHOT_FLAGS, SNAPSHOT_ONE(deformable->has_bins));
    if (snapshot_is_loading(state) && deformable->has_bins)
        snapshot_has_memory(state, deformable_make_bins(deformable, cpu));
}

/* ---- The stages ---- */

static visibility visibility_of(const coupling *coupler) {
    return (visibility){&coupler->surfaces, &coupler->cuts, &coupler->water->grid};
}

bool coupling_place_boundary(coupling *coupler, const liquid_step *step) {
    liquid *water = coupler->water;
    const visibility view = visibility_of(coupler);
    coupled_nodes_begin_step(&coupler->nodes, coupler->solids, step->dt);
    return cut_cells_place(&coupler->cuts, &coupler->surfaces.rigid, &water->grid, step->cpu) &&
           deformable_predict(&coupler->surfaces.deformable, &water->params, step) &&
           blocked_faces_find(&coupler->blocked, &coupler->surfaces, &water->grid, step->cpu) &&
           face_weights_find(&coupler->weights, &coupler->surfaces.deformable, &coupler->blocked) &&
           visibility_hide_corners(&view, &water->particles, step->cpu);
}

/* Crevices are filled last, so that they take no shear and give no buoyancy. */
bool coupling_correct_grid(coupling *coupler, const liquid_step *step) {
    const liquid_params *params = &coupler->water->params;
    liquid_grid *grid = &coupler->water->grid;
    const deformable_surfaces *deformable = &coupler->surfaces.deformable;
    friction_scratch *friction = &coupler->water->scratch.friction;
    if (!fraction_correct_hidden(&coupler->fraction, &coupler->blocked, params->gravity, grid)) return false;
    cut_cells_prescribe(&coupler->cuts, &coupler->surfaces.rigid, params, step, friction, grid);
    rigid_friction_apply(&coupler->cuts, &coupler->surfaces.rigid, params, step->dt, grid, friction, coupler->solids);
    cut_cells_slide(&coupler->cuts, &coupler->surfaces.rigid, params, step, grid);
    if (!shear_apply(&coupler->shear, &coupler->blocked, &coupler->weights, params, step->dt, grid, friction,
                     &coupler->nodes))
        return false;
    buoyancy_apply(&coupler->blocked, deformable, params, grid, &coupler->nodes);
    if (params->tension > 0 && !contact_line_describe(&coupler->cuts, &coupler->blocked, &coupler->surfaces,
                                                      &coupler->water->scratch.tension.wetted))
        return false;
    return fraction_fill_crevices(&coupler->fraction, &coupler->blocked, grid);
}

bool coupling_classify_cells(coupling *coupler, const liquid_step *step) {
    air_walls walls = {&coupler->cuts, &coupler->surfaces.rigid};
    const air_boundary boundary = air_walls_as_boundary(&walls);
    return liquid_classify_cells(coupler->water, step, &boundary);
}

bool coupling_build_rows(coupling *coupler, const liquid_step *step) {
    liquid *water = coupler->water;
    if (water->params.tension > 0) {
        contact_line_load_rigid(&coupler->cuts, water, step->dt, coupler->solids);
        contact_line_load_nodes(&coupler->blocked, &coupler->weights, water, &coupler->nodes);
    }
    return landings_begin(&coupler->landings, &coupler->nodes) &&
           face_rows_build(&coupler->rows, &coupler->blocked, &coupler->weights, &coupler->surfaces.deformable,
                           &coupler->shear, &water->params, step, &water->grid, &coupler->nodes) &&
           face_rows_find_bodies(&coupler->rows, &water->grid, &coupler->bodies) &&
           confinement_find(&coupler->confined, &coupler->rows, &coupler->blocked, &coupler->bodies, &water->params,
                            &water->grid);
}

bool coupling_take_pressure(coupling *coupler, const liquid_step *step) {
    cut_cells_hold_at_rims(&coupler->cuts, step->dt / (float)coupler->water->params.cell, &coupler->water->grid);
    face_rows_load_nodes(&coupler->rows, &coupler->water->params, step->dt, &coupler->nodes);
    column_weights_add(&coupler->rows, &coupler->blocked, &coupler->water->params, step->dt, &coupler->water->grid,
                       coupler->landings.loads.at);
    air_walls_load(&coupler->water->params, &coupler->water->scratch.air_regions, &coupler->water->air, step->dt,
                   coupler->solids);
    cut_loads_add(&coupler->cuts, &coupler->water->params, &coupler->water->grid, step->dt, coupler->solids);
    return confinement_list_rows(&coupler->confined, &coupler->rows, &coupler->surfaces.deformable,
                                 &coupler->water->grid, coupler->solids) &&
           momentum_balance_begin(&coupler->balance, &coupler->rows, &coupler->bodies, &coupler->water->grid,
                                  &coupler->water->particles);
}

void coupling_count_momentum(coupling *coupler) {
    momentum_balance_count_particles(&coupler->balance, &coupler->water->grid, &coupler->water->particles);
}

bool coupling_load_solids(coupling *coupler, const liquid_step *step) {
    liquid *water = coupler->water;
    const film_setting films = liquid_film_setting(water, step);
    if (!landings_find(&coupler->landings, &coupler->surfaces, &coupler->nodes, &films, step)) return false;
    coupled_nodes_load_solids(&coupler->nodes, &coupler->surfaces.deformable, coupler->landings.loads.at, step->dt,
                              coupler->solids);
    return true;
}

drench_status coupling_stop_particles(coupling *coupler, const liquid_step *step, fault *why) {
    const liquid_params *params = &coupler->water->params;
    particles *all = &coupler->water->particles;
    coupled_nodes_follow_solids(&coupler->nodes, &coupler->surfaces.deformable, step->dt);
    confinement_add_pressure(coupler->solids, step->dt, &coupler->nodes);
    step_limit_measure(&coupler->limit, &coupler->rows, &coupler->nodes, params, step->dt);
    if (all->count == 0) return DRENCH_OK;

    if (!deformable_sweep(&coupler->surfaces.deformable, step->cpu))
        return fault_no_memory(why, "the cloth's triangles");
    const film_setting films = liquid_film_setting(coupler->water, step);
    landings_slow_films(&coupler->landings, &coupler->surfaces.deformable, &films);
    if (!barrier_stop_particles(&coupler->barrier, &coupler->surfaces, &films, step, coupler->solids))
        return host_check(why);
    const seepage_pass pass = {
        &coupler->surfaces, &coupler->blocked, &coupler->rows, params, step, &coupler->water->grid, all,
        &coupler->nodes};
    if (coupler->surfaces.deformable.may_be_porous && !seepage_let_through(&coupler->seepage, &pass))
        return fault_no_memory(why, "the flow through the cloth");
    /* After the barrier, which must take from a particle just what its landing has given. */
    const given_loads given = {&coupler->water->grid, &coupler->bodies, &coupler->blocked,
                               &coupler->rows,        &coupler->shear,  &coupler->landings,
                               &coupler->nodes,       params,           step->dt};
    momentum_balance_settle(&coupler->balance, &given, all);
    if (!atomic_load(&coupler->barrier.any_pinched)) return DRENCH_OK;
    return pinched_relocate(&coupler->surfaces, params, step->time, all, &coupler->pinched_particles, why);
}

unsigned coupling_visible_corners(const coupling *coupler, quad_int cube, vec3 point) {
    if (!coupler->water) return ALL_CORNERS;
    const visibility view = visibility_of(coupler);
    return visibility_from_point(&view, cube, point);
}
