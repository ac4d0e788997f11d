#include "dynamics/contact/contact_batch.h"

/* Gaps in a fall time (solid.h): how fast a contact that began short of its full gap opens. Faster would fling surfaces
 * that start too near each other. Tuned by eye. */
static const float OPENING_RATE = 6;

/* In force scales (solid_force_scale): the force that would press a contact's gap shut. This sets its compliance, so
 * that a surface that is pinched bears a finite load. Tuned by eye. */
static const float CLOSING_FORCE = 20;

/* In force scales. A weak contact stops opening against this force. Tuned by eye. */
static const float WEAK_FORCE = 0.005F;

/* The passes take some (ω δt)² substeps to settle a pinch's force, where ω is the frequency of its spring. This is the
 * most for ω δt, in radians, unless an interval would then have more than so many substeps. Both trade the time that a
 * grip takes to build up against its cost. Tuned by eye. */
static const float PINCH_PHASE = 5, MOST_SUBSTEPS_TO_SETTLE = 64;

/* A pinch's dashpots go by the substep (contact_solver.wide.c), so however soft it is, it needs this many in an
 * interval to settle in a small part of a fall time. Tuned by eye, with the same trade. */
static const float FEWEST_SUBSTEPS_TO_SETTLE = 32;

/* Likewise, the most that a jaw closes in a substep, as a share of the distance that it leaves. One pass gives a node
 * the velocity of the jaw that comes last in it, so more would shake the nodes. Tuned by eye. */
static const float PINCH_CLOSING = 0.05F, MOST_SUBSTEPS_TO_CLOSE = 512;

/* m: d as the interval begins. Sets v_rigid, which is 0 between deformable surfaces. The weights sum to 0 or to 1, so
 * each position can be taken from the first node's. */
static vec3 separation_at_start(const contact *original, const contact_interval *interval, vec3 *rigid_velocity) {
    const swept_mesh *swept = interval->swept;
    const jacobian_row *row = &original->row;
    const quad_int origin = swept->nodes.at[row->node[0]].start;
    vec3 separation = *rigid_velocity = vec3_all(0);
    for (int i = 1; i < row_entries(row); i++)
        separation += swept_mesh_metres(swept, swept->nodes.at[row->node[i]].start - origin) * row->weights[i];
    if (original->rigid == NO_RIGID) return separation;
    double point[3], to_origin[3];
    *rigid_velocity = swept_rigids_velocity(interval->rigids, original->rigid, original->point, interval->span);
    swept_rigids_start_of(interval->rigids, original->rigid, original->point, point);
    for (int axis = 0; axis < 3; axis++) to_origin[axis] = origin[axis] * (double)swept->unit - point[axis];
    return separation + vec3_of(to_origin);
}

/* m/s: the part of u that no impulse can change, from the rigid surface and the nodes that cannot move. */
static vec3 prescribed_velocity(const row_solids *bodies, const jacobian_row *row, vec3 rigid_velocity) {
    vec3 velocity = -rigid_velocity;
    for (int i = 0; i < row_entries(row); i++) {
        const solid_node at = rows_node(bodies, row->node[i]);
        if (!solid_node_can_move(at)) velocity += vec3_load(at.body->nodes->velocity, at.index) * row->weights[i];
    }
    return velocity;
}

/* Pins that would take a contact inside its gap within the interval yield. Those that only stand in it stay rigid. */
static void yield_closing_pins(const contact *original, vec3 separation, vec3 rigid_velocity,
                               const contact_interval *interval) {
    const vec3 move = prescribed_velocity(interval->bodies, &original->row, rigid_velocity) * interval->span;
    const float closing = -vec3_dot(move, original->normal), distance = vec3_dot(separation, original->normal);
    const float rounding = 1e-3F * original->full_gap;
    if (original->is_weak || closing < rounding || distance - closing > original->gap) return;
    rows_yield_pins(interval->bodies, &original->row, interval->left);
}

/* N: that of the stiffer side. */
static float force_scale_of(const row_solids *bodies, const jacobian_row *row) {
    const solid_node first = rows_node(bodies, row->node[0]), last = rows_node(bodies, row->node[ROW_NODES - 1]);
    return float_max(solid_force_scale(first.body, first.index), solid_force_scale(last.body, last.index));
}

/* m/s. */
static float opening_speed(const contact *original, const row_solids *bodies) {
    return OPENING_RATE * original->full_gap / solid_fall_time(rows_node(bodies, original->row.node[0]).body);
}

static const pinch *pinch_of(const contact *original, const contact_interval *interval) {
    return &interval->pinches->of_contact.at[original - interval->contacts->at];
}

void contact_batch_add(contact_batch *batch, contact *original, const contact_interval *interval) {
    ASSERT(batch->count < LANES && batch->is_single == row_is_single(&original->row));
    const int lane = batch->count++;
    vec3 rigid_velocity;
    const vec3 separation = separation_at_start(original, interval, &rigid_velocity);
    const float force_scale = force_scale_of(interval->bodies, &original->row);
    const bool is_pinned = rows_is_pinned(interval->bodies, &original->row);
    const bool is_resisted =
        original->is_weak && vec3_dot(original->force, original->normal) > WEAK_FORCE * force_scale;
    batch->original[lane] = original;
    wide3_set_lane(&batch->normal, lane, original->normal);
    wide3_set_lane(&batch->separation, lane, separation);
    wide3_set_lane(&batch->rigid_velocity, lane, rigid_velocity);
    wide3_set_lane(&batch->force, lane, original->force);
    batch->compliance[lane] = original->full_gap / (CLOSING_FORCE * force_scale);
    batch->gap[lane] = original->gap;
    batch->full_gap[lane] = original->full_gap;
    if (original->gap < original->full_gap && !is_pinned && !is_resisted)
        batch->opening_speed[lane] = opening_speed(original, interval->bodies);
    batch->friction[lane] = original->friction;
    for (int i = 0; i < contact_batch_entries(batch); i++) batch->entry[i].weight[lane] = original->row.weights[i];
    if (interval->pinches->of_contact.count > 0) {
        const pinch *layer = pinch_of(original, interval);
        batch->is_pinched[lane] = -(int32_t)(layer->force > 0);
        batch->grip_force[lane] = layer->force;
        batch->touching[lane] = layer->touching;
    }
    if (is_pinned || batch->is_pinched[lane]) yield_closing_pins(original, separation, rigid_velocity, interval);
    if (batch->is_single) return;
    wide3_set_lane(&batch->edge, lane, original->edge);
    batch->normal_turns[lane] = -(int32_t)original->normal_turns;
}

/* m/s: how fast the rigid surface of a lane closes on its nodes, by its own motion. */
static float jaw_speed(const contact_batch *batch, int lane, const row_solids *bodies) {
    const contact *original = batch->original[lane];
    const float of_jaw = vec3_dot(wide3_lane(&batch->rigid_velocity, lane), original->normal);
    float of_nodes = 0;
    for (int i = 0; i < contact_batch_entries(batch) && of_jaw > 0; i++) {
        const solid_node at = rows_node(bodies, original->row.node[i]);
        of_nodes +=
            original->row.weights[i] * vec3_dot(vec3_load(at.body->nodes->velocity, at.index), original->normal);
    }
    return of_jaw - float_max(of_nodes, 0);
}

float contact_batch_substep_rate(const contact_batch *batch, const contact_interval *interval) {
    float rate = 0;
    for (unsigned lanes = wide_bits(batch->is_pinched & wide_positive(batch->normal_mass)); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const float speed = float_max(jaw_speed(batch, lane, interval->bodies), 0), touching = batch->touching[lane];
        const float now = vec3_dot(wide3_lane(&batch->separation, lane), batch->original[lane]->normal);
        const float distance = float_max(now - speed * interval->span, PINCH_LEAST_DISTANCE * touching);
        const float stiffness = 2 * batch->grip_force[lane] * touching * touching / (distance * distance * distance);
        const float to_settle = sqrtf(stiffness / batch->normal_mass[lane]) / PINCH_PHASE;
        const float to_close = speed / (PINCH_CLOSING * distance);
        rate = float_max(rate, float_max(float_clamp(to_settle, FEWEST_SUBSTEPS_TO_SETTLE / interval->span,
                                                     MOST_SUBSTEPS_TO_SETTLE / interval->span),
                                         float_min(to_close, MOST_SUBSTEPS_TO_CLOSE / interval->span)));
    }
    return rate;
}

/* m: n·d from the nodes' present positions, `elapsed` seconds into the interval. */
static float present_distance(const contact_batch *batch, int lane, const contact_interval *interval, float elapsed) {
    const contact *original = batch->original[lane];
    vec3 separation = wide3_lane(&batch->separation, lane) - wide3_lane(&batch->rigid_velocity, lane) * elapsed;
    for (int i = 0; i < contact_batch_entries(batch); i++) {
        const solid_node at = rows_node(interval->bodies, original->row.node[i]);
        const quad_int start = interval->swept->nodes.at[original->row.node[i]].start;
        for (int axis = 0; axis < 3; axis++)
            separation[axis] += original->row.weights[i] * interval->swept->unit *
                                (float)((int64_t)at.body->nodes->position[axis][at.index] - start[axis]);
    }
    return vec3_dot(separation, original->normal);
}

void contact_batch_yield_walls(const contact_batch *batch, const contact_interval *interval, float elapsed) {
    for (unsigned lanes = wide_bits(batch->is_pinched); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const contact *original = batch->original[lane];
        const pinch *layer = pinch_of(original, interval);
        if (!pinch_is_at_wall(layer)) continue;
        pinch_yield_wall(layer, original, batch->gap[lane], interval->bodies);
        pinch_sink_into_wall(layer, original, present_distance(batch, lane, interval, elapsed), interval->bodies);
    }
}

/* A contact only pushes. That can be told from its force where the normal is constant, and where friction is too weak
 * for its rounding to outweigh the push. A damaged saved state may have any normal and friction. */
static void check_pushes(const contact *original) {
    const bool can_tell = !original->normal_turns && fabsf(original->friction) < 0.9F &&
                          vec3_dot(original->normal, original->normal) < 1.01F &&
                          vec3_dot(original->normal, original->normal) > 0.99F;
    ASSERT(!can_tell || !(vec3_dot(original->force, original->normal) < -TINY_LENGTH));
}

void contact_batch_finish(const contact_batch *batch, const row_solids *bodies, float dt) {
    for (int lane = 0; lane < batch->count; lane++) {
        contact *original = batch->original[lane];
        original->force = wide3_lane(&batch->force, lane);
        original->gap = batch->gap[lane];
        if (CHECKED_BUILD) check_pushes(original);
        const vec3 impulse = wide3_lane(&batch->impulse, lane);
        const float pressing = vec3_dot(impulse, original->normal) / dt;
        if (pressing > 0) rows_add_reactions(bodies, &original->row, impulse, pressing);
        rows_load_rigid(bodies, original->rigid, impulse);
    }
}
