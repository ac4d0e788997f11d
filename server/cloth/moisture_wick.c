/* Wicking: linear diffusion on the rest shape, with the cotangent weights of linear finite elements, which give the
 * right diffusivity on triangles of any shape. A step is backward Euler, so any diffusivity is stable. */
#include "base/list.h"
#include "cloth/moisture.h"

/* A triangle is taken to be no thinner than this, as its height over its longest side. */
static const float THINNEST = 1e-3F;

/* Below this a weight is rounding, as on the diagonal of a rectangle. */
static const float LEAST_WEIGHT = 1e-4F;

/* A solve ends once the square of its error has fallen by this much, or is this near nothing in units of wetness. */
static const double TOLERANCE = 1e-6, NEGLIGIBLE = 1e-18;
enum { MOST_ITERATIONS = 200 };

typedef struct {
    int32_t from, to, order;
    float weight;
} half_link;

static int compare_halves(const void *first, const void *second) {
    const half_link *a = first, *b = second;
    if (a->from != b->from) return a->from - b->from;
    return a->to != b->to ? a->to - b->to : a->order - b->order;
}

/* Writes the six halves of a triangle's links. A strip's back row is its front row again. */
static void weigh_triangle(moisture *damp, int index, half_link out[6]) {
    const cloth *fabric = damp->fabric;
    int corners[3];
    vec3 side[3]; /* opposite each corner */
    float longest_squared = 1e-30F;
    cloth_triangle(fabric, index, corners);
    for (int i = 0; i < 3; i++) {
        side[i] = cloth_rest_point(fabric, corners[(i + 2) % 3]) - cloth_rest_point(fabric, corners[(i + 1) % 3]);
        longest_squared = float_max(longest_squared, vec3_dot(side[i], side[i]));
        damp->vertices[corners[i] % fabric->count].triangle = index;
    }
    float twice_area = vec3_length(vec3_cross(side[0], side[1]));
    if (!cloth_is_strip(fabric)) twice_area = float_max(twice_area, THINNEST * longest_squared);
    for (int i = 0; i < 3; i++, out += 2) {
        int next = (i + 1) % 3, last = (i + 2) % 3;
        float weight = -vec3_dot(side[next], side[last]) / (2 * twice_area);
        out[0] = (half_link){corners[next] % fabric->count, corners[last] % fabric->count, index, weight};
        out[1] = (half_link){out[0].to, out[0].from, index, weight};
    }
}

static void merge_halves(moisture *damp, const half_link *halves, int count) {
    int links = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        const half_link *link = &halves[first];
        float weight = 0, size = 0;
        for (; end < count && halves[end].from == link->from && halves[end].to == link->to; end++) {
            weight += halves[end].weight;
            size += fabsf(halves[end].weight);
        }
        if (link->from == link->to || fabsf(weight) <= LEAST_WEIGHT * (cloth_is_strip(damp->fabric) ? size : 1))
            continue;
        damp->links[links++] = (moisture_link){link->to, weight};
        damp->first_link[link->from + 1]++;
    }
    for (int vertex = 0; vertex < damp->fabric->count; vertex++)
        damp->first_link[vertex + 1] += damp->first_link[vertex];
}

bool moisture_join_vertices(moisture *damp) {
    const int triangles = cloth_triangle_count(damp->fabric);
    const size_t count = 6 * (size_t)triangles;
    half_link *halves = malloc(count * sizeof *halves);
    damp->links = malloc(count * sizeof *damp->links);
    bool made = halves && damp->links;
    if (made) {
        for (int index = 0; index < triangles; index++) weigh_triangle(damp, index, &halves[6 * (size_t)index]);
        qsort(halves, count, sizeof *halves, compare_halves);
        merge_halves(damp, halves, (int)count);
    }
    free(halves);
    return made;
}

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

/* Next to obtuse triangles a sharp front overshoots. That is cut off, and the total is then made exact again. */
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
    const wicking solve = {damp,       damp->fabric->count, damp->fabric->def->material.wicking * dt * damp->depth,
                           scratch[0], scratch[1],          scratch[2],
                           scratch[3], scratch[4]};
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
    for (int i = 0; i < MOST_ITERATIONS && error > enough; i++) error = iterate(&solve, error);
    adopt(damp, &solve, fullest, total);
}
