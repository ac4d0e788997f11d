#include "scene/rules/cloth_advice.h"

#include "solid/cloth/elastic/strain_limit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Down to two figures, so that the advice still holds. */
static double round_down(double value) {
    if (value <= 0) return 0;
    double step = pow(10, floor(log10(value)) - 1);
    return floor(value / step) * step;
}

/* The least `stretch` that a scene may have, in N/m. */
static const double LEAST_STRETCH = 1e-3;

/* Whether a scene with this stretch would be accepted: its prestress must stay within Hooke's law. */
static bool bears_prestress(const cloth_def *def, const double stretch[2]) {
    const double knee = strain_limit_of(&def->material).knee;
    return def->prestress[0] <= stretch[0] * knee &&
           (def->shape.type == CLOTH_STRIP || def->prestress[1] <= stretch[1] * knee);
}

/* The warp and the weft are softened alike, so the fabric keeps its character. A thread with the prestress T is as
 * stiff as k + T, so that sum is what is scaled. */
static void advise_softer(const cloth_def *def, const cloth_cost *cost, cloth_advice *advice) {
    static const char *const KEYS[COST_TERMS] = {"stretch", "shear", "bend"};
    const cloth_material *fabric = &def->material;
    double factors[COST_TERMS], softer[COST_TERMS][2];
    if (!cloth_cost_softening(cost, factors)) return;
    for (int i = 0; i < 2; i++) {
        const double tension = def->prestress[i];
        softer[COST_STRETCH][i] =
            fmax(round_down((fabric->stretch[i] + tension) * factors[COST_STRETCH] - tension), LEAST_STRETCH);
        softer[COST_SHEAR][i] = round_down(fabric->shear * factors[COST_SHEAR]);
        softer[COST_BEND][i] = round_down(fabric->bend[i] * factors[COST_BEND]);
    }
    if (factors[COST_STRETCH] < 1 && !bears_prestress(def, softer[COST_STRETCH])) return;
    char *line = advice->lines[advice->count++];
    for (int term = 0; term < COST_TERMS; term++) {
        if (factors[term] >= 1) continue;
        const double *pair = softer[term];
        char value[32];
        if (pair[0] == pair[1])
            (void)snprintf(value, sizeof value, "%g", pair[0]);
        else
            (void)snprintf(value, sizeof value, "[%g, %g]", pair[0], pair[1]);
        (void)snprintf(line + strlen(line), sizeof *advice->lines - strlen(line), "%s material.%s to %s",
                       *line ? " and" : "lower", KEYS[term], value);
    }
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
