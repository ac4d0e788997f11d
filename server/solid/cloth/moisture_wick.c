/* Wicking: linear diffusion on the rest shape. A step is backward Euler, so any diffusivity is stable. */
#include "solid/cloth/moisture.h"

/* A solve ends once the square of its error has fallen by this much, or is this near nothing in units of wetness. */
static const double TOLERANCE = 1e-6, NEGLIGIBLE = 1e-18;
enum { MOST_ITERATIONS = 200 };

/* The system is (capacity + spread x Laplacian) fullness = held, for conjugate gradients with Jacobi's preconditioner.
 */
typedef struct {
    const moisture *damp;
    int count;
    double spread; /* m³ */
    double *fullness, *residual, *direction, *product, *inverse_diagonal;
} wicking;

static double outflow(const wicking *solve, const double *fullness, int vertex) {
    const moisture *damp = solve->damp;
    double sum = 0;
    for (int link = damp->first_link[vertex]; link < damp->first_link[vertex + 1]; link++)
        sum += damp->links[link].weight * (fullness[vertex] - fullness[damp->links[link].vertex]);
    return solve->spread * sum;
}

/* Returns the square of the error. */
static double begin(const wicking *solve) {
    const moisture *damp = solve->damp;
    double error = 0;
    for (int vertex = 0; vertex < solve->count; vertex++) {
        double weights = 0;
        for (int link = damp->first_link[vertex]; link < damp->first_link[vertex + 1]; link++)
            weights += damp->links[link].weight;
        solve->inverse_diagonal[vertex] = 1 / (damp->capacity[vertex] + solve->spread * fabs(weights));
        solve->residual[vertex] = -outflow(solve, solve->fullness, vertex);
        solve->direction[vertex] = solve->residual[vertex] * solve->inverse_diagonal[vertex];
        error += solve->residual[vertex] * solve->direction[vertex];
    }
    return error;
}

static double iterate(const wicking *solve, double error) {
    double work = 0, new_error = 0;
    for (int vertex = 0; vertex < solve->count; vertex++) {
        solve->product[vertex] =
            solve->damp->capacity[vertex] * solve->direction[vertex] + outflow(solve, solve->direction, vertex);
        work += solve->product[vertex] * solve->direction[vertex];
    }
    if (work <= 0) return 0;
    const double length = error / work;
    for (int vertex = 0; vertex < solve->count; vertex++) {
        solve->fullness[vertex] += length * solve->direction[vertex];
        solve->residual[vertex] -= length * solve->product[vertex];
        new_error += solve->residual[vertex] * solve->residual[vertex] * solve->inverse_diagonal[vertex];
    }
    const double kept = new_error / error;
    for (int vertex = 0; vertex < solve->count; vertex++)
        solve->direction[vertex] =
            solve->residual[vertex] * solve->inverse_diagonal[vertex] + kept * solve->direction[vertex];
    return new_error;
}

/* An unfinished solve can overshoot, as can a front by an obtuse angle on the border. That is cut off, and the total is
 * then made exact again. */
static void adopt(moisture *damp, const wicking *solve, double fullest, double total) {
    double found = 0;
    for (int vertex = 0; vertex < solve->count; vertex++) {
        double fullness = solve->fullness[vertex] < fullest ? solve->fullness[vertex] : fullest;
        solve->product[vertex] = fullness > 0 ? fullness * damp->capacity[vertex] : 0;
        found += solve->product[vertex];
    }
    if (found <= 0) return;
    const double scale = total / found;
    for (int vertex = 0; vertex < solve->count; vertex++) damp->held[vertex] = solve->product[vertex] * scale;
}

void moisture_wick(moisture *damp, float dt) {
    double *const *scratch = damp->scratch;
    const wicking solve = {damp,
                           damp->fabric->nodes.count,
                           damp->fabric->def->material.wicking * dt * damp->depth,
                           scratch[0],
                           scratch[1],
                           scratch[2],
                           scratch[3],
                           scratch[4]};
    if (solve.spread == 0) return;
    double fullest = 0, total = 0;
    for (int vertex = 0; vertex < solve.count; vertex++) {
        solve.fullness[vertex] = damp->held[vertex] / damp->capacity[vertex];
        if (solve.fullness[vertex] > fullest) fullest = solve.fullness[vertex];
        total += damp->held[vertex];
    }
    double error = begin(&solve);
    if (error <= NEGLIGIBLE * total) return;
    const double enough = TOLERANCE * error;
    for (int i = 0; i < MOST_ITERATIONS && error > enough && !host_has_stopped(); i++) error = iterate(&solve, error);
    adopt(damp, &solve, fullest, total);
}
