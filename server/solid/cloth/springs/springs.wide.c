#include "solid/cloth/springs/springs.h"

void KERNEL(springs_kick)(void *context, int begin, int end) {
    const springs_pass pass = *(const springs_pass *)context;
    /* Copies, so that the compiler knows that no store changes their members. */
    const node_set nodes = *pass.model->nodes;
    const stretch_springs stretch = pass.model->stretch;
    const int columns = pass.model->grid.columns;
    /* An axis at a time, which has few enough arrays for the registers. */
    for (int axis = 0; axis < 3; axis++) {
        const float *bending = pass.model->bending.force[axis], *load = nodes.loads.force[axis];
        FOR_EACH_EIGHT (first, &nodes, begin, end) {
            const wide slow = wide_load(bending + first) + wide_load(load + first);
            elastic_kick(&nodes, first, axis, pass.span * (stretch_force(&stretch, columns, first, axis) + slow));
        }
    }
}

/* m: half of the way from the node before to the one after, along u or v. On the border, one is the node itself. */
INLINE wide3 central_difference(const node_set *nodes, const spring_grid *grid, int first, int along) {
    const int stride = spring_grid_stride(grid, along);
    const float *weight = grid->edge_weight[along] + first;
    const wide3 ahead =
        wide3_select(wide_positive(wide_load(weight)), spring_grid_edges(nodes, first, stride), (wide3){0});
    const wide3 behind =
        wide3_select(wide_positive(wide_load(weight - stride)), spring_grid_edges(nodes, first, -stride), (wide3){0});
    return wide3_times(wide3_subtract(ahead, behind), 0.5F);
}

void KERNEL(springs_find_area_vectors)(void *context, int begin, int end) {
    const spring_model *model = ((const springs_pass *)context)->model;
    const node_set *nodes = model->nodes;
    const spring_grid *grid = &model->grid;
    for (int first = begin; first < end; first += LANES) {
        const wide3 across = spring_grid_is_strip(grid) ? wide3_splat((vec3){0, 0, -grid->length[ALONG_V], 0})
                                                        : central_difference(nodes, grid, first, ALONG_V);
        wide3_store(nodes->normal, first, wide3_cross(across, central_difference(nodes, grid, first, ALONG_U)));
    }
}
