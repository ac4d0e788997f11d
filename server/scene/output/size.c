#include "scene/output/size.h"

#include "scene/json/json.h"
#include "scene/rules/cloth_advice.h"

static void add_number(cJSON *object, const char *key, double value, bool *ok) {
    json_add(object, key, scene_json_number(value), ok);
}

static void add_cloth(cJSON *cloths, const cloth_def *def, double blow, bool *ok) {
    cloth_cost cost;
    if (!(*ok = *ok && cloth_cost_of(def, blow, &cost))) return;
    cJSON *out = json_add(cloths, def->name, cJSON_CreateObject(), ok);
    add_number(out, "vertices", cost.vertices, ok);
    add_number(out, "substeps", cost.substeps, ok);
    add_number(out, "substeps_at_limit", cost.substeps_at_limit, ok);
    add_number(out, "work", cost.work, ok);
    add_number(out, "core_seconds", cost.core_seconds, ok);
    const cloth_advice advice = cloth_advise(def, &cost);
    const char *const lines[CLOTH_ADVICE_LINES] = {advice.lines[0], advice.lines[1]};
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
    for (int i = 0; i < def->cloth_count; i++) add_cloth(cloths, &def->cloths[i], world_def_liquid_blow(def), &ok);
    if (ok) return out;
    cJSON_Delete(out);
    return NULL;
}
