/* Symplectic Euler, with implicit dashpots and the walls. */
#include "cloth/parts.h"
#include "cloth/walls.h"

INLINE wide elastic_force(const cloth *fabric, int first, int axis) {
    const wide bending = wide_load(fabric->bending[axis] + first);
    if (fabric->shell) return wide_load(fabric->pull[0][axis] + first) + bending;
    const int row = fabric->columns;
    const float *u = fabric->pull[ALONG_U][axis] + first, *v = fabric->pull[ALONG_V][axis] + first;
    const float *diagonal = fabric->pull[ALONG_DIAGONAL][axis] + first;
    return (wide_load(u) - wide_load(u - 1)) + (wide_load(v) - wide_load(v - row)) +
           (wide_load(diagonal) - wide_load(diagonal - row - 1)) + bending;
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
 * update. The dashpots divide the elastic force too, or the pins would not carry the whole of a load. */
INLINE wide3 kicked(const cloth *fabric, int first, float span, wide_int loose, bool damped) {
    wide3 velocity = wide3_load(fabric->velocity, first), normal = wide3_load(fabric->normal, first), impulse, change,
          give;
    wide mass = wide_load(fabric->mass + first), normal_drag;
    wide along_normal = normal_force(fabric, first, damped, wide3_dot(velocity, normal), &normal_drag);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide drag = damped ? wide_load(fabric->drag[axis] + first) : wide_zero();
        wide lightness = wide_keep(loose, 1 / (damped ? mass + span * drag : mass));
        wide outside = wide_load(fabric->steady[axis] + first) + along_normal * normal.along[axis];
        if (damped) outside -= drag * velocity.along[axis];
        impulse.along[axis] = span * (elastic_force(fabric, first, axis) + outside);
        change.along[axis] = lightness * impulse.along[axis];
        give.along[axis] = lightness * normal.along[axis];
    }
    cloth_load_pins(fabric, first, loose, impulse);
    normal_drag *= span;
    wide held_back = normal_drag * wide3_dot(change, normal) / (1 + normal_drag * wide3_dot(give, normal));
    UNROLLED for (int axis = 0; axis < 3; axis++) velocity.along[axis] +=
        change.along[axis] - held_back * give.along[axis];
    return velocity;
}

INLINE void drift(const cloth *fabric, int first, float span, wide3 velocity) {
    const float to_counts = span / (float)fabric->unit;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        int32_t *at = fabric->position[axis] + first;
        wide_store_int(at, wide_load_int(at) + wide_round(velocity.along[axis] * to_counts));
    }
}

void KERNEL(cloth_kick)(void *context, int begin, int end) {
    const cloth_pass pass = *(const cloth_pass *)context;
    const cloth fabric = *pass.fabric; /* a copy, whose members no store can change */
    for (int first = begin; first < end; first += LANES) {
        wide_int loose = wide_positive(wide_load(fabric.loose + first));
        wide3 velocity = fabric.damped ? kicked(&fabric, first, pass.span, loose, true)
                                       : kicked(&fabric, first, pass.span, loose, false);
        if (pass.drift > 0) {
            cloth_meet_walls(&fabric, first, pass.drift, &velocity);
            drift(&fabric, first, pass.drift, velocity);
        }
        wide3_store(fabric.velocity, first, velocity);
    }
}

void KERNEL(cloth_drift)(void *context, int begin, int end) {
    const cloth_pass pass = *(const cloth_pass *)context;
    const cloth fabric = *pass.fabric;
    for (int first = begin; first < end; first += LANES) {
        wide3 velocity = wide3_load(fabric.velocity, first);
        if (cloth_meet_walls(&fabric, first, pass.drift, &velocity)) wide3_store(fabric.velocity, first, velocity);
        drift(&fabric, first, pass.drift, velocity);
    }
}
