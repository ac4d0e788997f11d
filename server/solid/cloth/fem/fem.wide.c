#include "solid/cloth/fem/fem.h"

void KERNEL(fem_kick)(void *context, int begin, int end) {
    const fem_pass pass = *(const fem_pass *)context;
    const node_set nodes = *pass.model->nodes; /* a copy, so that the compiler knows that no store changes it */
    for (int axis = 0; axis < 3; axis++) {
        const float *stretch = pass.model->stretch_force[axis], *bending = pass.model->bending_force[axis];
        FOR_EACH_EIGHT (first, &nodes, begin, end) {
            const wide slow = wide_load(bending + first) + wide_load(nodes.loads.force[axis] + first);
            elastic_kick(&nodes, first, axis, pass.span * (wide_load(stretch + first) + slow));
        }
    }
}
