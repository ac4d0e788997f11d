#include "scene/rules/cloth_advice.h"

#include <stdio.h>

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
    advise_coarser(def, cost, &advice);
    return advice;
}
