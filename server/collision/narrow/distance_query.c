#include "collision/narrow/distance_query.h"

#include "collision/ccd.h"
#include "geometry/shape/convex.h"
#include "math/point.h"

/* In cores: the tolerance of a distance. It is well under CCD_PATH_DISTANCE. */
static const double TOLERANCE = 2e-3;

/* The four nodes at a time from 0 to 1, from the first. */
static void nodes_at(const query_batch *batch, int i, double time, double nodes[ROW_NODES][3]) {
    for (int axis = 0; axis < 3; axis++) {
        nodes[0][axis] = 0;
        for (int other = 0; other < 3; other++)
            nodes[other + 1][axis] = batch->offset[other][i][axis] + time * batch->change[other][i][axis];
    }
}

/* Conservative advancement, as ccd.h gives it. */
bool distance_query_confirm_impact(const query_batch *batch, int i) {
    const int first_count = batch->kind == EDGE_EDGE ? 2 : 1; /* nodes in the first feature */
    const double core = batch->core[i];
    double now[ROW_NODES][3], end[ROW_NODES][3], time = 0;
    const convex_piece second = {.corners = (const double *const[3]){now[first_count], now[2], now[3]}};
    nodes_at(batch, i, 1, end);
    for (int advance = 0; advance < CCD_MOST_ADVANCES; advance++) {
        nodes_at(batch, i, time, now);
        const convex_separation nearest =
            convex_nearest(&second, (const double(*)[3])now, first_count, TOLERANCE * core);
        if (!(nearest.distance >= CCD_STOP_DISTANCE * core)) break;
        double lowest = INFINITY, highest = -INFINITY;
        for (int node = 0; node < first_count; node++)
            lowest = double_min(lowest, point_dot(end[node], nearest.normal));
        for (int node = first_count; node < ROW_NODES; node++)
            highest = double_max(highest, point_dot(end[node], nearest.normal));
        if (lowest - highest > CCD_END_DISTANCE * core) return false;
        if (time == 1) break;
        time = ccd_advance(time, nearest.distance, lowest - highest, core);
    }
    return true;
}
