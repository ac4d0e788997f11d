#include "scene/size.h"

#include "scene/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Down to two figures, so that the advice still holds. */
static double round_down(double value) {
    double step = pow(10, floor(log10(value)) - 1);
    return floor(value / step) * step;
}

static void advise_softer(const cloth_def *def, const cloth_cost *cost, size_advice *advice) {
    static const char *const KEYS[COST_TERMS] = {"stretch", "shear", "bend"};
    const double values[COST_TERMS] = {def->material.stretch, def->material.shear, def->material.bend};
    double factors[COST_TERMS];
    if (!cloth_cost_softening(cost, factors)) return;
    char *line = advice->lines[advice->count++];
    for (int term = 0; term < COST_TERMS; term++)
        if (factors[term] < 1)
            (void)snprintf(line + strlen(line), sizeof *advice->lines - strlen(line), "%s material.%s to %g",
                           *line ? " and" : "lower", KEYS[term], round_down(values[term] * factors[term]));
}

static void advise_coarser(const cloth_def *def, const cloth_cost *cost, size_advice *advice) {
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

size_advice size_advise(const cloth_def *def, const cloth_cost *cost) {
    size_advice advice = {0};
    if (def->shape.type == CLOTH_MESH && cost->even_substeps <= cost->substeps / 2 &&
        cost->terms[COST_BEND] < cost->terms[COST_STRETCH])
        (void)snprintf(advice.lines[advice.count++], sizeof *advice.lines,
                       "remesh it with as many triangles, all of one size, for about %.0f substeps",
                       cost->even_substeps);
    advise_softer(def, cost, &advice);
    advise_coarser(def, cost, &advice);
    return advice;
}

static void add_number(cJSON *object, const char *key, double value, bool *ok) {
    json_add(object, key, scene_json_number(value), ok);
}

static void add_cloth(cJSON *cloths, const cloth_def *def, bool *ok) {
    cloth_cost cost;
    if (!(*ok = *ok && cloth_cost_of(def, &cost))) return;
    cJSON *out = json_add(cloths, def->name, cJSON_CreateObject(), ok);
    add_number(out, "vertices", cost.vertices, ok);
    add_number(out, "substeps", cost.substeps, ok);
    add_number(out, "substeps_at_limit", cost.substeps_at_limit, ok);
    add_number(out, "work", cost.work, ok);
    add_number(out, "core_seconds", cost.core_seconds, ok);
    const size_advice advice = size_advise(def, &cost);
    const char *const lines[SIZE_MOST_ADVICE] = {advice.lines[0], advice.lines[1], advice.lines[2]};
    json_add(out, "cheaper", cJSON_CreateStringArray(lines, advice.count), ok);
}

cJSON *size_json(const scene *parsed) {
    const world_def *def = scene_definition(parsed);
    world_size size = world_def_estimate(def);
    int64_t last = scene_last_frame(parsed);
    cJSON *out = cJSON_CreateObject();
    bool ok = out != NULL;
    add_number(out, "cells", size.cells, &ok);
    add_number(out, "starting_particles", size.starting_particles, &ok);
    add_number(out, "particles", size.particles, &ok);
    add_number(out, "cloth_vertices", size.cloth_vertices, &ok);
    add_number(out, "memory_bytes", size.memory_bytes, &ok);
    json_add(out, "frames", last < 0 ? cJSON_CreateNull() : scene_json_number((double)last + 1), &ok);
    cJSON *cloths = json_add(out, "cloths", cJSON_CreateObject(), &ok);
    for (int i = 0; i < def->cloth_count; i++) add_cloth(cloths, &def->cloths[i], &ok);
    if (ok) return out;
    cJSON_Delete(out);
    return NULL;
}
