#include "solid/cloth/forces/damping.h"

/* m: from the piece's first node to eight others. */
INLINE wide3 offsets_at(const damping_pass *pass, int first) {
    const node_set *nodes = pass->nodes;
    wide3 offset;
    UNROLLED for (int axis = 0; axis < 3; axis++) offset.along[axis] =
        wide_from_int(wide_load_int(nodes->position[axis] + first) - nodes->position[axis][pass->first_node]) *
        (float)nodes->unit;
    return offset;
}

/* 1 for each of eight nodes that is free and comes before `end`, where the next piece may start. Otherwise 0. */
INLINE wide free_before(const node_set *nodes, int first, int end) {
    return wide_keep(wide_less((wide){0, 1, 2, 3, 4, 5, 6, 7}, wide_splat((float)(end - first))),
                     wide_load(nodes->is_free + first));
}

void KERNEL(damping_sum_moments)(void *context, int begin, int end) {
    const damping_pass *pass = context;
    const node_set *nodes = pass->nodes;
    const int end_node = pass->first_node + end;
    wide sums[MOMENTS] = {0};
    for (int first = pass->first_node + begin; first < end_node; first += LANES) {
        const wide mass = wide_load(nodes->mass + first) * free_before(nodes, first, end_node);
        const wide3 offset = offsets_at(pass, first), velocity = wide3_load(nodes->velocity, first);
        const wide3 angular = wide3_cross(offset, velocity);
        sums[MOMENT_MASS] += mass;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            sums[MOMENT_POSITION + axis] += mass * offset.along[axis];
            sums[MOMENT_VELOCITY + axis] += mass * velocity.along[axis];
            sums[MOMENT_ANGULAR + axis] += mass * angular.along[axis];
            sums[MOMENT_SQUARES + axis] += mass * offset.along[axis] * offset.along[axis];
            sums[MOMENT_PRODUCTS + axis] += mass * offset.along[(axis + 1) % 3] * offset.along[(axis + 2) % 3];
        }
    }
    for (int i = 0; i < MOMENTS; i++) pass->chunks[begin / nodes->grain].moments[i] = wide_sum(sums[i]);
}

void KERNEL(damping_relax)(void *context, int begin, int end) {
    const damping_pass pass = *(const damping_pass *)context;
    const node_set *nodes = pass.nodes;
    const int end_node = pass.first_node + end;
    wide3 momentum = wide3_splat(vec3_all(0));
    for (int first = pass.first_node + begin; first < end_node; first += LANES) {
        const wide3 offset = wide3_subtract(offsets_at(&pass, first), wide3_splat(pass.fit.center));
        const wide3 turning = wide3_cross(wide3_splat(pass.fit.angular_velocity), offset);
        const wide shares = pass.share * free_before(nodes, first, end_node);
        wide3 velocity = wide3_load(nodes->velocity, first);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const wide lost = shares * (velocity.along[axis] - (pass.fit.velocity[axis] + turning.along[axis]));
            velocity.along[axis] -= lost;
            momentum.along[axis] += lost * wide_load(nodes->mass + first);
        }
        wide3_store(nodes->velocity, first, velocity);
    }
    for (int axis = 0; axis < 3; axis++) pass.chunks[begin / nodes->grain].lost[axis] = wide_sum(momentum.along[axis]);
}
