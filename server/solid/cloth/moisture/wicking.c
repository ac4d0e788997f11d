#include "solid/cloth/moisture/wicking.h"

/* The *error* is the residual's square, weighted by the inverse diagonal, in m³. A solve ends once that has fallen by
 * this factor, or after so many iterations. Both are tuned by eye: they trade time against the accuracy of a front. */
static const double WICKING_TOLERANCE = 1e-6;
enum { WICKING_MAX_ITERATIONS = 200 };

/* An error under this share of the total volume is rounding, and needs no solve. */
static const double NEGLIGIBLE = 1e-18;

typedef struct {
    moisture_graph graph;
    const double *capacity;
    double diffusion;
} wicking_matrix;

bool wicking_init(wicking_scratch *scratch, int node_count) {
    const size_t count = (size_t)node_count;
    double *block = memory_allocate(count, sizeof(double[sizeof *scratch / sizeof(double *)]));
    if (!block) return false;
    *scratch = (wicking_scratch){block, block + count, block + 2 * count, block + 3 * count, block + 4 * count};
    return true;
}

void wicking_free(wicking_scratch *scratch) { memory_free(scratch->saturation); }

/* m³: one row of D Δt d L, times a saturation. */
static double outflow(const wicking_matrix *matrix, const double *saturation, int node) {
    double sum = 0;
    FOR_EACH_LINK (link, &matrix->graph, node) sum += link->weight * (saturation[node] - saturation[link->node]);
    return matrix->diffusion * sum;
}

/* Returns the error. The first guess has C S = V, so its residual is its inflow. */
static double begin_solve(const wicking_matrix *matrix, const wicking_scratch *work) {
    double error = 0;
    for (int node = 0; node < matrix->graph.node_count; node++) {
        double weights = 0;
        FOR_EACH_LINK (link, &matrix->graph, node) weights += link->weight;
        work->inverse_diagonal[node] = 1 / (matrix->capacity[node] + matrix->diffusion * fabs(weights));
        work->residual[node] = -outflow(matrix, work->saturation, node);
        work->direction[node] = work->residual[node] * work->inverse_diagonal[node];
        error += work->residual[node] * work->direction[node];
    }
    return error;
}

/* One iteration. Returns the new error, or 0 if the solve can go no further. */
static double iterate(const wicking_matrix *matrix, const wicking_scratch *work, double error) {
    const int count = matrix->graph.node_count;
    double curvature = 0, new_error = 0;
    for (int node = 0; node < count; node++) {
        work->product[node] = matrix->capacity[node] * work->direction[node] + outflow(matrix, work->direction, node);
        curvature += work->product[node] * work->direction[node];
    }
    if (curvature <= 0) return 0;
    const double alpha = error / curvature;
    for (int node = 0; node < count; node++) {
        work->saturation[node] += alpha * work->direction[node];
        work->residual[node] -= alpha * work->product[node];
        new_error += work->residual[node] * work->residual[node] * work->inverse_diagonal[node];
    }
    const double beta = new_error / error;
    for (int node = 0; node < count; node++)
        work->direction[node] = work->residual[node] * work->inverse_diagonal[node] + beta * work->direction[node];
    return new_error;
}

/* m³. An unfinished solve can overshoot, and so can a front beside an obtuse angle on the border. So the saturation is
 * clamped between 0 and the highest that there was. */
static double clamped_volume(double saturation, double highest, double capacity) {
    const double clamped = saturation < highest ? saturation : highest;
    return clamped > 0 ? clamped * capacity : 0;
}

void wicking_step(wicking_scratch *scratch, const moisture_graph *graph, const double *capacity, double diffusion,
                  double *volumes) {
    if (diffusion == 0) return;
    const wicking_matrix matrix = {*graph, capacity, diffusion};
    double *saturation = scratch->saturation, highest = 0, total = 0;
    for (int node = 0; node < graph->node_count; node++) {
        saturation[node] = volumes[node] / capacity[node];
        if (saturation[node] > highest) highest = saturation[node];
        total += volumes[node];
    }

    double error = begin_solve(&matrix, scratch);
    if (error <= NEGLIGIBLE * total) return;
    const double enough = WICKING_TOLERANCE * error;
    for (int i = 0; i < WICKING_MAX_ITERATIONS && error > enough && !host_has_stopped(); i++)
        error = iterate(&matrix, scratch, error);

    /* Scaling makes the total exact again. */
    double found = 0;
    for (int node = 0; node < graph->node_count; node++)
        found += clamped_volume(saturation[node], highest, capacity[node]);
    if (found <= 0) return;
    const double scale = total / found;
    for (int node = 0; node < graph->node_count; node++)
        volumes[node] = clamped_volume(saturation[node], highest, capacity[node]) * scale;
}
