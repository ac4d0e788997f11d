/* The second half of a kick, and the drift. The forces have already given each node the velocity that it would have
 * with no dashpot, and the dashpots act on that. So they divide the internal force too, as the implicit equation in
 * integrator.h says; otherwise the pins would not carry the whole of a load. */
#include "dynamics/integrator.h"

#include "dynamics/rows/wall_contact.h"

/* N along the normal, from the air and from landings, on nodes that have this speed along it. *drag is the strength, in
 * kg/s, of the dashpots that are at work: a landing's only pushes. */
INLINE wide normal_force(const node_loads *loads, int first, bool has_dashpots, wide speed, wide *drag) {
    *drag = wide_load(loads->air_drag + first);
    wide force = *drag * (wide_load(loads->wind + first) - speed);
    UNROLLED for (int back = 0; back < 2 * has_dashpots; back++) {
        wide landing_drag = wide_load(loads->landing_drag[back] + first);
        wide push = wide_load(loads->landing_push[back] + first) - landing_drag * speed;
        wide_int pushing = wide_positive(back ? push : -push);
        force += wide_keep(pushing, push);
        *drag += wide_keep(pushing, landing_drag);
    }
    return force;
}

/* Solves  (m + s (diag(drag) + c n nᵀ)) v⁺ = m v + s n F₀  for eight nodes: a division by axis, and then a rank-one
 * update (Sherman and Morrison). Without `has_dashpots` the nodes have only the air's. A pinned node keeps its
 * velocity, and takes the dashpots' impulse as a reaction. */
INLINE wide3 damped_velocity(const node_set *nodes, int first, float span, bool has_dashpots) {
    const wide_int is_free = wide_positive(wide_load(nodes->is_free + first));
    const wide mass = wide_load(nodes->mass + first);
    const wide3 normal = wide3_load(nodes->normal, first);
    wide3 velocity = wide3_load(nodes->velocity, first), response = normal, braking = {0};
    UNROLLED for (int axis = 0; axis < 3 * has_dashpots; axis++) {
        const wide drag = span * wide_load(nodes->loads.drag[axis] + first);
        const wide kept = wide_select(is_free, mass / (mass + drag), wide_splat(1));
        braking.along[axis] = drag * velocity.along[axis];
        velocity.along[axis] *= kept;
        response.along[axis] *= kept;
    }
    wide normal_drag;
    const wide impulse =
        span * normal_force(&nodes->loads, first, has_dashpots, wide3_dot(velocity, normal), &normal_drag);
    if (wide_bits(is_free) != ALL_LANES)
        nodes_add_reactions(nodes, first, is_free, wide3_subtract(wide3_scale(normal, impulse), braking));
    if (has_dashpots) normal_drag *= wide3_dot(response, normal);
    return wide3_add(velocity, wide3_scale(response, wide_keep(is_free, impulse / (mass + span * normal_drag))));
}

void KERNEL(integrator_apply_dashpots)(void *context, int begin, int end) {
    const node_pass pass = *(const node_pass *)context;
    const node_set nodes = *pass.nodes; /* a copy, whose members no store can change */
    FOR_EACH_EIGHT (first, &nodes, begin, end)
        if (nodes.loads.has_dashpots[(unsigned)first / LANES])
            wide3_store(nodes.velocity, first, damped_velocity(&nodes, first, pass.span, true));
        else
            wide3_store(nodes.velocity, first, damped_velocity(&nodes, first, pass.span, false));
}

void KERNEL(integrator_drift)(void *context, int begin, int end) {
    const node_pass pass = *(const node_pass *)context;
    const node_set nodes = *pass.nodes;
    const float to_fixed = pass.span / (float)nodes.unit;
    FOR_EACH_EIGHT (first, &nodes, begin, end) {
        wide3 velocity = wide3_load(nodes.velocity, first);
        if (wall_contact_solve(&nodes, first, pass.span, &velocity)) wide3_store(nodes.velocity, first, velocity);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            int32_t *at = nodes.position[axis] + first;
            wide_store_int(at, wide_load_int(at) + wide_round(velocity.along[axis] * to_fixed));
        }
    }
}
