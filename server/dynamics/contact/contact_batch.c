#include "dynamics/contact/contact_batch.h"

/* Gaps a second: how fast a contact that began short of its full gap opens. Faster would fling surfaces that start too
 * near each other. Tuned by eye. */
static const float OPENING_RATE = 20;

/* In force scales (solid_force_scale): the force that would press a contact's gap shut. This sets its compliance, so
 * that a surface that is pinched bears a finite load. Tuned by eye. */
static const float CLOSING_FORCE = 20;

/* In force scales. A weak contact stops opening against this force. Tuned by eye. */
static const float WEAK_FORCE = 0.005F;

/* m: d as the interval begins. Sets v_rigid, which is 0 between deformable surfaces. The weights sum to 0 or to 1, so
 * each position can be taken from the first node's. */
static vec3 separation_at_start(const contact *source, const contact_interval *interval, vec3 *rigid_velocity) {
    const swept_mesh *swept = interval->swept;
    const jacobian_row *row = &source->row;
    const quad_int origin = swept->nodes.at[row->node[0]].start;
    vec3 separation = *rigid_velocity = vec3_all(0);
    for (int i = 1; i < row_entries(row); i++)
        separation += swept_mesh_metres(swept, swept->nodes.at[row->node[i]].start - origin) * row->weights[i];
    if (source->rigid == NO_RIGID) return separation;
    double point[3], to_origin[3];
    *rigid_velocity = swept_rigids_velocity(interval->rigids, source->rigid, source->point, interval->span, point);
    for (int axis = 0; axis < 3; axis++) to_origin[axis] = origin[axis] * (double)swept->unit - point[axis];
    return separation + vec3_of(to_origin);
}

/* m/s: the part of u that no impulse can change, from the rigid surface and the nodes that cannot move. */
static vec3 prescribed_velocity(const row_solids *on, const jacobian_row *row, vec3 rigid_velocity) {
    vec3 velocity = -rigid_velocity;
    for (int i = 0; i < row_entries(row); i++) {
        const solid_node at = rows_node(on, row->node[i]);
        if (!solid_node_can_move(at)) velocity += vec3_load(at.body->nodes->velocity, at.index) * row->weights[i];
    }
    return velocity;
}

/* Pins that would take a contact inside its gap within the interval yield. Those that only stand in it stay rigid. */
static void yield_closing_pins(const contact *source, vec3 separation, vec3 rigid_velocity,
                               const contact_interval *interval) {
    const vec3 move = prescribed_velocity(interval->on, &source->row, rigid_velocity) * interval->span;
    const float closing = -vec3_dot(move, source->normal), distance = vec3_dot(separation, source->normal);
    const float rounding = 1e-3F * source->full_gap;
    if (source->is_weak || closing < rounding || distance - closing > source->gap) return;
    rows_yield_pins(interval->on, &source->row, interval->left);
}

/* N: that of the stiffer side. */
static float force_scale_of(const row_solids *on, const jacobian_row *row) {
    const solid_node first = rows_node(on, row->node[0]), last = rows_node(on, row->node[ROW_NODES - 1]);
    return float_max(solid_force_scale(first.body, first.index), solid_force_scale(last.body, last.index));
}

void contact_batch_add(contact_batch *batch, contact *source, const contact_interval *interval) {
    ASSERT(batch->count < LANES && batch->is_single == row_is_single(&source->row));
    const int lane = batch->count++;
    vec3 rigid_velocity;
    const vec3 separation = separation_at_start(source, interval, &rigid_velocity);
    const float force_scale = force_scale_of(interval->on, &source->row);
    const bool is_pinned = rows_is_pinned(interval->on, &source->row);
    const bool is_resisted = source->is_weak && vec3_dot(source->force, source->normal) > WEAK_FORCE * force_scale;
    if (is_pinned) yield_closing_pins(source, separation, rigid_velocity, interval);
    batch->source[lane] = source;
    wide3_set_lane(&batch->normal, lane, source->normal);
    wide3_set_lane(&batch->separation, lane, separation);
    wide3_set_lane(&batch->rigid_velocity, lane, rigid_velocity);
    wide3_set_lane(&batch->force, lane, source->force);
    batch->compliance[lane] = source->full_gap / (CLOSING_FORCE * force_scale);
    batch->gap[lane] = source->gap;
    batch->full_gap[lane] = source->full_gap;
    batch->opening_speed[lane] = is_pinned || is_resisted ? 0 : OPENING_RATE * source->full_gap;
    batch->friction[lane] = source->friction;
    for (int i = 0; i < contact_batch_entries(batch); i++) batch->entry[i].weight[lane] = source->row.weights[i];
    if (batch->is_single) return;
    wide3_set_lane(&batch->edge, lane, source->edge);
    batch->normal_turns[lane] = -(int32_t)source->normal_turns;
}

/* A contact only pushes. That can be told from its force where the normal is constant, and where friction is too weak
 * for its rounding to outweigh the push. A damaged saved state may have any normal and friction. */
static void check_pushes(const contact *source) {
    const bool can_tell = !source->normal_turns && fabsf(source->friction) < 0.9F &&
                          vec3_dot(source->normal, source->normal) < 1.01F &&
                          vec3_dot(source->normal, source->normal) > 0.99F;
    ASSERT(!can_tell || !(vec3_dot(source->force, source->normal) < -TINY_LENGTH));
}

void contact_batch_finish(const contact_batch *batch, const row_solids *on, float dt) {
    for (int lane = 0; lane < batch->count; lane++) {
        contact *source = batch->source[lane];
        source->force = wide3_lane(&batch->force, lane);
        source->gap = batch->gap[lane];
        if (CHECKED_BUILD) check_pushes(source);
        const vec3 impulse = wide3_lane(&batch->impulse, lane);
        const float pressing = vec3_dot(impulse, source->normal) / dt;
        if (pressing > 0) rows_add_reactions(on, &source->row, impulse, pressing);
        rows_load_rigid(on, source->rigid, impulse);
    }
}
