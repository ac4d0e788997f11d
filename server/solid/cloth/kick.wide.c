/* Symplectic Euler, with implicit dashpots and the walls. The forces give the velocity that a vertex would have with no
 * dashpot, and the dashpots then act on that. So they divide the elastic force too, or the pins would not carry the
 * whole of a load. */
#include "solid/cloth/parts.h"
#include "solid/cloth/walls.h"

/* N, along an axis, but for the dashpots. */
INLINE wide force_on(const cloth *fabric, int first, int axis, bool woven) {
    const wide slow = wide_load(fabric->bending[axis] + first) + wide_load(fabric->steady[axis] + first);
    if (!woven) return wide_load(fabric->pull[0][axis] + first) + slow;
    const int row = fabric->columns;
    const float *u = fabric->pull[ALONG_U][axis] + first, *v = fabric->pull[ALONG_V][axis] + first;
    const float *diagonal = fabric->pull[ALONG_DIAGONAL][axis] + first;
    return (wide_load(u) - wide_load(u - 1)) + (wide_load(v) - wide_load(v - row)) +
           (wide_load(diagonal) - wide_load(diagonal - row - 1)) + slow;
}

/* An axis at a time, which has few enough arrays for the registers. */
INLINE void apply_forces(const cloth *fabric, int begin, int end, float span, bool woven) {
    for (int axis = 0; axis < 3; axis++)
        FOR_EACH_EIGHT (first, fabric, begin, end) {
            const wide impulse = span * force_on(fabric, first, axis, woven);
            const wide_int loose = wide_positive(wide_load(fabric->loose + first));
            float *velocity = fabric->velocity[axis] + first, *load = fabric->impulse[axis] + first;
            wide_store(velocity, wide_load(velocity) + wide_keep(loose, impulse / wide_load(fabric->mass + first)));
            if (wide_bits(loose) != ALL_LANES) wide_store(load, wide_load(load) + wide_keep(~loose, impulse));
        }
}

/* The force along the normal from air and drops, and the strength of the dashpots that are at work. */
INLINE wide normal_force(const cloth *fabric, int first, bool damped, wide speed, wide *drag) {
    *drag = wide_load(fabric->air_drag + first);
    wide force = *drag * (wide_load(fabric->wind + first) - speed);
    UNROLLED for (int back = 0; back < 2 * damped; back++) {
        wide drop_drag = wide_load(fabric->drop_drag[back] + first);
        wide push = wide_load(fabric->drop_push[back] + first) - drop_drag * speed;
        wide_int pushing = wide_positive(back ? push : -push);
        force += wide_keep(pushing, push);
        *drag += wide_keep(pushing, drop_drag);
    }
    return force;
}

/* Solves (mass + span (diag(drag) + normal_drag n nᵀ)) change = span force: a division by axis, then a rank-one
 * update. Unless they are `damped`, the vertices have only the air. */
INLINE wide3 dragged(const cloth *fabric, int first, float span, bool damped) {
    const wide_int loose = wide_positive(wide_load(fabric->loose + first));
    const wide mass = wide_load(fabric->mass + first);
    const wide3 normal = wide3_load(fabric->normal, first);
    wide3 velocity = wide3_load(fabric->velocity, first), give = normal, braked = {0};
    UNROLLED for (int axis = 0; axis < 3 * damped; axis++) {
        const wide drag = span * wide_load(fabric->drag[axis] + first);
        const wide kept = wide_select(loose, mass / (mass + drag), wide_splat(1));
        braked.along[axis] = drag * velocity.along[axis];
        velocity.along[axis] *= kept;
        give.along[axis] *= kept;
    }
    wide normal_drag;
    const wide impulse = span * normal_force(fabric, first, damped, wide3_dot(velocity, normal), &normal_drag);
    if (wide_bits(loose) != ALL_LANES)
        cloth_load_pins(fabric, first, loose, wide3_subtract(wide3_scale(normal, impulse), braked));
    if (damped) normal_drag *= wide3_dot(give, normal);
    return wide3_add(velocity, wide3_scale(give, wide_keep(loose, impulse / (mass + span * normal_drag))));
}

void KERNEL(cloth_kick)(void *context, int begin, int end) {
    const cloth_pass pass = *(const cloth_pass *)context;
    const cloth fabric = *pass.fabric; /* a copy, whose members no store can change */
    if (fabric.shell)
        apply_forces(&fabric, begin, end, pass.span, false);
    else
        apply_forces(&fabric, begin, end, pass.span, true);
    FOR_EACH_EIGHT (first, &fabric, begin, end)
        if (fabric.damped_rows[(unsigned)first / LANES])
            wide3_store(fabric.velocity, first, dragged(&fabric, first, pass.span, true));
        else
            wide3_store(fabric.velocity, first, dragged(&fabric, first, pass.span, false));
}

void KERNEL(cloth_drift)(void *context, int begin, int end) {
    const cloth_pass pass = *(const cloth_pass *)context;
    const cloth fabric = *pass.fabric;
    const float to_counts = pass.span / (float)fabric.unit;
    FOR_EACH_EIGHT (first, &fabric, begin, end) {
        wide3 velocity = wide3_load(fabric.velocity, first);
        if (cloth_meet_walls(&fabric, first, pass.span, &velocity)) wide3_store(fabric.velocity, first, velocity);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            int32_t *at = fabric.position[axis] + first;
            wide_store_int(at, wide_load_int(at) + wide_round(velocity.along[axis] * to_counts));
        }
    }
}
