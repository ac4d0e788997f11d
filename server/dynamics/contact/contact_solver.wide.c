/* The equations and their symbols are in contact_solver.h. */
#include "dynamics/contact/contact_solver.h"

#include "dynamics/rows/wall_contact.h"

/* The share of an overlap that one substep takes out. More is quicker, and stores more elastic energy. Tuned by eye. */
static const float PUSH_OUT_SHARE = 0.1F;

/* The most that those shares add up to in an interval. Stiff cloth takes thousands of substeps in one, and to move a
 * node within ten of them would load its threads as a blow does. More is quicker. Tuned by eye. */
static const float PUSH_OUT_AN_INTERVAL = 3;

/* In gaps: the overlap that is left alone, so that a contact at rest is not moved in every substep. Tuned by eye. */
static const float ALLOWED_OVERLAP = 0.01F;

/* In substeps: the time in which a pinch's dashpot lets its spring relax. With less, the passes over several layers
 * ring; with more, the force is slow to settle. Tuned by eye. */
static const float PINCH_RELAXATION = 4;

/* In substeps: how much longer it takes while it opens. Like fabric, it then gives back little of what was stored in
 * it, and does not rattle between the jaws. Tuned by eye, with the same trade. */
static const float PINCH_RECOVERY = 32;

/* ---- As an interval begins ---- */

/* W, 1/kg. The substep is taken to be as long as the last one. */
INLINE wide3 inverse_mass_of(const node_block *block) {
    const node_set *nodes = block->nodes;
    const int first = block->first_node;
    const wide_int can_move = nodes->frozen ? (wide_int){0} : wide_positive(wide_load(nodes->is_free + first));
    const wide3 of_dashpots = wide3_times(wide3_load(nodes->loads.drag, first), nodes->last_substep);
    wide3 inverse_mass;
    UNROLLED for (int axis = 0; axis < 3; axis++) inverse_mass.along[axis] =
        wide_keep(can_move, 1 / (wide_load(nodes->mass + first) + of_dashpots.along[axis]));
    return inverse_mass;
}

/* The effective masses, from  J W Jᵀ = Σ wᵢ² Wᵢ,  which is diagonal.
 *
 * Pinned nodes have no inverse mass, so an effective mass grows without bound as the weight moves on to them, and a
 * small overlap would fling the free ones. The sum therefore has a floor: what it would be with ROW_LEAST_MOVABLE of
 * the weight on the lightest node, but at most its own value over ROW_LEAST_MOVABLE. If no node can move, there is no
 * force. */
INLINE void prepare_masses(contact_batch *batch, const vec3 *inverse_mass) {
    wide3 sum = {0};
    wide lightest = wide_zero(), squares = wide_zero();
    for (int i = 0, entries = contact_batch_entries(batch); i < entries; i++) {
        const wide3 of_node = wide3_gather(inverse_mass, batch->entry[i].slot);
        const wide weight = batch->entry[i].weight;
        batch->entry[i].response = wide3_scale(of_node, weight);
        sum = wide3_add(sum, wide3_scale(of_node, weight * weight));
        squares += weight * weight;
        lightest = wide_max(lightest, of_node.along[0]);
    }
    const wide greatest = wide_max(wide_max(sum.along[0], sum.along[1]), sum.along[2]);
    const wide least = wide_min(ROW_LEAST_MOVABLE * squares * lightest, greatest / ROW_LEAST_MOVABLE);
    const wide along_normal = wide3_dot(sum, wide3_multiply(batch->normal, batch->normal));
    const wide_int can_move = wide_positive(greatest);
    batch->force = wide3_select(can_move, batch->force, (wide3){0});
    batch->sliding_mass = wide_keep(can_move, 1 / wide_max(greatest, least));
    batch->normal_mass = wide_keep(can_move, 1 / wide_max(along_normal, least));
}

/* values += W Jᵀ push,  by slot. */
INLINE void push_nodes(const contact_batch *batch, int entries, vec3 *values, wide3 push) {
    UNROLLED for (int i = 0; i < entries; i++)
        wide3_add_to(values, batch->entry[i].slot, wide3_multiply(batch->entry[i].response, push));
}

void KERNEL(contact_solver_prepare)(void *context, int begin, int end) {
    const contact_solver *solver = ((const contact_pass *)context)->solver;
    const partition *const first = solver->layout.partitions.at + begin, *const last = first + (end - begin);
    ASSERT(begin == 0 && end == solver->layout.partitions.count);
    node_block *blocks = solver->layout.blocks.at;
    /* The copy of the nodes is not needed until the first substep, so its two arrays hold W and W Jᵀ f meanwhile. */
    vec3 *inverse_mass = solver->displacement, *acceleration = solver->velocity;
    for (const partition *part = first; part < last; part++)
        for (const node_block *block = blocks + part->first_block; block < blocks + part->end_block; block++) {
            wide3_unpack(inverse_mass_of(block), inverse_mass + block->first_slot);
            memset(acceleration + block->first_slot, 0, LANES * sizeof *acceleration);
        }
    for (const partition *part = first; part < last; part++)
        for (int i = part->first_batch; i < part->end_batch; i++) {
            contact_batch *batch = &solver->layout.batches.at[i];
            prepare_masses(batch, inverse_mass);
            if (batch->is_single)
                push_nodes(batch, 1, acceleration, batch->force);
            else
                push_nodes(batch, ROW_NODES, acceleration, batch->force);
        }
    for (const partition *part = first; part < last; part++)
        for (node_block *block = blocks + part->first_block; block < blocks + part->end_block; block++)
            block->acceleration = wide3_pack(acceleration + block->first_slot);
}

/* ---- The pass of one substep ---- */

/* The copy's velocities have the warm start in them. They also have what the walls will do in the drift, so that a
 * contact which presses a node against a wall feels the wall. */
INLINE void copy_nodes_in(const contact_solver *solver, node_block *block, float substep, float warm_share) {
    const node_set *nodes = block->nodes;
    const int first = block->first_node;
    block->acceleration = wide3_times(block->acceleration, warm_share);
    wide3 velocity = wide3_add(wide3_load(nodes->velocity, first), wide3_times(block->acceleration, substep));
    wall_contact_solve(nodes, first, substep, &velocity);
    wide3 displacement;
    UNROLLED for (int axis = 0; axis < 3; axis++) displacement.along[axis] =
        wide_from_int(wide_load_int(nodes->position[axis] + first) - block->start[axis]) * (float)nodes->unit;
    block->velocity = velocity;
    block->displacement = displacement;
    wide3_unpack(velocity, solver->velocity + block->first_slot);
    wide3_unpack(displacement, solver->displacement + block->first_slot);
}

/* sum + J values. */
INLINE wide3 add_weighted(const contact_batch *batch, int entries, const vec3 *values, wide3 sum) {
    UNROLLED for (int i = 0; i < entries; i++) sum =
        wide3_add(sum, wide3_scale(wide3_gather(values, batch->entry[i].slot), batch->entry[i].weight));
    return sum;
}

/* The part of `a` that is across a unit vector. */
INLINE wide3 across(wide3 a, wide3 unit) { return wide3_subtract(a, wide3_scale(unit, wide3_dot(a, unit))); }

/* The normal of a contact that turns about its edge. It points to where the two sides will be nearest in this substep,
 * so that one which only grazes the edge is not stopped. If that is within half of the gap, they approach head on,
 * and it points to where they are now. */
INLINE wide3 turned_normal(const contact_batch *batch, wide3 separation, wide3 velocity, float substep) {
    separation = across(separation, batch->edge);
    velocity = across(velocity, batch->edge);
    const wide when =
        wide_clamp(-wide3_dot(separation, velocity) / (wide3_dot(velocity, velocity) + TINY_SQUARE), 0, substep);
    wide3 nearest = wide3_add(separation, wide3_scale(velocity, when));
    nearest = wide3_select(wide_less(batch->gap * batch->gap, 4 * wide3_dot(nearest, nearest)), nearest, separation);
    return wide3_scale(nearest, 1 / wide_sqrt(wide3_dot(nearest, nearest) + TINY_SQUARE));
}

/* f_t⁺, N: the force that would stop the sliding, as far as friction allows. `rate` is 1 / δt. */
INLINE wide3 friction_force(const contact_batch *batch, wide3 normal, wide3 velocity, wide normal_force, float rate) {
    const wide3 sticking =
        across(wide3_subtract(batch->force, wide3_scale(velocity, batch->sliding_mass * rate)), normal);
    const wide share = batch->friction * normal_force / wide_sqrt(wide3_dot(sticking, sticking) + TINY_SQUARE);
    return wide3_scale(sticking, wide_min(share, wide_splat(1)));
}

/* f_n⁺ of a pinched contact, N, before it is kept from pulling. */
INLINE wide pinch_force(const contact_batch *batch, wide distance, wide speed, wide last_force, float substep) {
    const wide bounded = wide_max(distance, PINCH_LEAST_DISTANCE * batch->touching), ratio = batch->touching / bounded;
    const wide full_force = batch->grip_force * ratio * ratio;
    const wide fade = batch->full_gap - wide_min(batch->touching, batch->full_gap / CONTACT_LEAST_GAP);
    const wide share = wide_clamp((batch->full_gap - distance) / fade, 0, 1), force = full_force * share;
    const wide stiffness =
        2 * force / bounded + wide_keep(wide_positive(share) & wide_less(share, wide_splat(1)), full_force / fade);
    const wide mass = batch->normal_mass;
    const wide dashpot = PINCH_RELAXATION * substep * stiffness + wide_sqrt(stiffness * mass);
    const wide opening_dashpot = dashpot + PINCH_RECOVERY * substep * stiffness;
    const wide of_spring =
        wide_min((force - last_force - dashpot * speed) / (mass + dashpot * substep + TINY_SQUARE),
                 (force - last_force - opening_dashpot * speed) / (mass + opening_dashpot * substep + TINY_SQUARE));
    const wide of_stop = -(speed + wide_max(distance, wide_zero()) / (2 * substep)) / substep;
    return last_force + mass * wide_max(of_spring, of_stop);
}

/* `entries` is the batch's own, as a constant. */
INLINE void solve_batch(const contact_solver *solver, contact_batch *batch, int entries, float substep) {
    const float rate = 1 / substep;

    /* d, u and n. */
    const wide3 separation =
        add_weighted(batch, entries, solver->displacement,
                     wide3_subtract(batch->separation, wide3_times(batch->rigid_velocity, solver->elapsed)));
    const wide3 velocity = add_weighted(batch, entries, solver->velocity, wide3_times(batch->rigid_velocity, -1));
    wide3 normal = batch->normal;
    if (entries > 1 && wide_bits(batch->normal_turns))
        normal = wide3_select(batch->normal_turns, turned_normal(batch, separation, velocity, substep), normal);

    /* o and m̃. */
    batch->gap = wide_min(batch->gap + batch->opening_speed * substep, batch->full_gap);
    const wide last_normal_force = wide3_dot(batch->force, normal), normal_speed = wide3_dot(velocity, normal);
    const wide distance = wide3_dot(separation, normal);
    const wide overlap = batch->gap - distance - batch->compliance * last_normal_force;
    const wide mass = batch->normal_mass / (1 + batch->normal_mass * batch->compliance * (rate * rate));

    /* Positions. */
    const wide excess =
        wide_keep(~batch->is_pinched, wide_max(overlap - ALLOWED_OVERLAP * batch->full_gap, wide_zero()));
    if (wide_bits(wide_positive(excess))) {
        const float share = float_min(PUSH_OUT_SHARE, PUSH_OUT_AN_INTERVAL * substep / solver->span);
        push_nodes(batch, entries, solver->displacement, wide3_scale(normal, share * excess * mass));
    }

    /* f⁺, and velocities. */
    const wide speed_change = wide_min(overlap, wide_zero()) * rate - normal_speed;
    wide normal_force = last_normal_force + speed_change * mass * rate;
    if (wide_bits(batch->is_pinched)) {
        normal_force = wide_select(
            batch->is_pinched, pinch_force(batch, distance, normal_speed, last_normal_force, substep), normal_force);
        /* Its gap follows its distance, and so opens gradually once it is let go. */
        batch->gap = wide_select(batch->is_pinched, wide_min(distance, batch->full_gap), batch->gap);
    }
    normal_force = wide_max(normal_force, wide_zero());
    const wide3 force =
        wide3_add(wide3_scale(normal, normal_force), friction_force(batch, normal, velocity, normal_force, rate));
    push_nodes(batch, entries, solver->velocity, wide3_times(wide3_subtract(force, batch->force), substep));
    batch->force = force;
    batch->impulse = wide3_add(batch->impulse, wide3_times(force, substep));
}

void KERNEL(contact_solver_solve)(void *context, int begin, int end) {
    const contact_solver solver = *((const contact_pass *)context)->solver; /* a copy, which no store can change */
    const float substep = ((const contact_pass *)context)->substep;
    const float warm_share = ((const contact_pass *)context)->warm_share;
    contact_batch *batches = solver.layout.batches.at;
    for (int index = begin; index < end; index++) {
        const partition part = solver.layout.partitions.at[index];
        for (int i = part.first_block; i < part.end_block; i++)
            copy_nodes_in(&solver, &solver.layout.blocks.at[i], substep, warm_share);
        for (int i = part.first_batch; i < part.end_batch && warm_share < 1; i++)
            batches[i].force = wide3_times(batches[i].force, warm_share);
        for (contact_batch *batch = batches + part.first_batch; batch < batches + part.end_batch; batch++)
            if (batch->is_single)
                solve_batch(&solver, batch, 1, substep);
            else
                solve_batch(&solver, batch, ROW_NODES, substep);
    }
}

/* ---- After the pass ---- */

/* Moves eight nodes by as much of `shift`, in metres, as takes them no further beyond their limits. */
INLINE void shift_within_limits(const node_set *nodes, int first, wide3 shift) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        int32_t *position = nodes->position[axis] + first;
        const wide_int at = wide_load_int(position);
        const wide least = wide_min(wide_from_int(nodes->limits.low[axis] - at), wide_zero());
        const wide most = wide_max(wide_from_int(nodes->limits.high[axis] - at), wide_zero());
        const wide fixed = shift.along[axis] * (float)(1 / nodes->unit);
        wide_store_int(position, at + wide_truncate(wide_min(wide_max(fixed, least), most)));
    }
}

/* The nodes take only what the contacts did to the copy. What the walls did to it is left for the drift to do. */
void KERNEL(contact_solver_apply)(void *context, int begin, int end) {
    const contact_solver solver = *((const contact_pass *)context)->solver;
    const float substep = ((const contact_pass *)context)->substep, rate = 1 / substep;
    node_block *blocks = solver.layout.blocks.at;
    for (int index = begin; index < end; index++) {
        const partition part = solver.layout.partitions.at[index];
        for (node_block *block = blocks + part.first_block; block < blocks + part.end_block; block++) {
            const wide3 gained = wide3_subtract(wide3_pack(solver.velocity + block->first_slot), block->velocity);
            const wide3 shift =
                wide3_subtract(wide3_pack(solver.displacement + block->first_slot), block->displacement);
            block->acceleration = wide3_add(block->acceleration, wide3_times(gained, rate));
            if (wide_bits(wide_positive(wide3_dot(shift, shift))))
                shift_within_limits(block->nodes, block->first_node, shift);
            float *const *velocity = block->nodes->velocity;
            wide3_store(velocity, block->first_node,
                        wide3_add(wide3_load(velocity, block->first_node), wide3_times(block->acceleration, substep)));
        }
    }
}
