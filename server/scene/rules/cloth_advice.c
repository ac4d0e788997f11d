#include "scene/rules/cloth_advice.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Down to two figures, so that the advice still holds. */
static double round_down(double value) {
    double step = pow(10, floor(log10(value)) - 1);
    return floor(value / step) * step;
}

static void advise_softer(const cloth_def *def, const cloth_cost *cost, cloth_advice *advice) {
    static const char *const KEYS[COST_TERMS] = {"stretch", "shear", "bend"};
    const double values[COST_TERMS] = {cloth_pair_greater(def->material.stretch), def->material.shear,
                                       cloth_pair_mean(def->material.bend)};
    double factors[COST_TERMS];
    if (!cloth_cost_softening(cost, factors)) return;
    char *line = advice->lines[advice->count++];
    for (int term = 0; term < COST_TERMS; term++)
        if (factors[term] < 1)
            (void)snprintf(line + strlen(line), sizeof *advice->lines - strlen(line), "%s material.%s to %g",
                           *line ? " and" : "lower", KEYS[term], round_down(values[term] * factors[term]));
}

static void advise_coarser(const cloth_def *def, const cloth_cost *cost, cloth_advice *advice) {
    int fewer[2] = {0};
    if (!cloth_cost_coarsening(def, cost, fewer)) return;
    char *line = advice->lines[advice->count++];
    if (def->shape.type == CLOTH_MESH)
        (void)snprintf(line, sizeof *advice->lines, "decimate the mesh to about %d vertices", fewer[0]);
    else if (def->shape.type == CLOTH_SHEET)
        (void)snprintf(line, sizeof *advice->lines, "lower shape.resolution to [%d, %d]", fewer[0], fewer[1]);
    else
        (void)snprintf(line, sizeof *advice->lines, "lower shape.resolution to %d", fewer[0]);
}

cloth_advice cloth_advise(const cloth_def *def, const cloth_cost *cost) {
    cloth_advice advice = {0};
    if (def->shape.type == CLOTH_MESH && cost->even_substeps <= cost->substeps / 2 &&
        cost->terms[COST_BEND] < cost->terms[COST_STRETCH])
        (void)snprintf(advice.lines[advice.count++], sizeof *advice.lines,
                       "remesh it with as many triangles, all of one size, for about %.0f substeps",
                       cost->even_substeps);
    advise_softer(def, cost, &advice);
    advise_coarser(def, cost, &advice);
    return advice;
}
