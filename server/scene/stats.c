/* A frame's statistics as JSON. They are part of the frame's bytes, so the order of the keys is fixed. */
#include "scene/json.h"

static void add_number(cJSON *parent, const char *key, double value, bool *ok) {
    json_add(parent, key, scene_json_number(value), ok);
}

static void add_liquid(cJSON *liquid, const world_stats *stats, bool *ok) {
    add_number(liquid, "particles", stats->particles, ok);
    add_number(liquid, "particle_volume", stats->particle_volume, ok);
    add_number(liquid, "initial", stats->initial, ok);
    add_number(liquid, "emitted", stats->emitted, ok);
    add_number(liquid, "free", stats->free, ok);
    add_number(liquid, "absorbed", stats->absorbed, ok);
    add_number(liquid, "drained", stats->drained, ok);
}

static void add_cloth(cJSON *cloths, const world *sim, int index, bool *ok) {
    const world_def *def = world_definition(sim);
    const cloth_def *fabric = &def->cloths[index];
    world_cloth_stats stats = world_cloth_stats_of(sim, index);
    cJSON *entry = json_add(cloths, fabric->name, cJSON_CreateObject(), ok);
    add_number(entry, "max_strain", stats.max_strain, ok);
    add_number(entry, "absorbed", stats.absorbed, ok);
    cJSON *pins = json_add(entry, "pins", cJSON_CreateObject(), ok);
    for (int i = 0; i < fabric->pin_count; i++) {
        world_pin_stats load = world_pin_stats_of(sim, index, i);
        cJSON *pin = json_add(pins, fabric->pins[i].name, cJSON_CreateObject(), ok);
        add_number(pin, "vertices", load.vertices, ok);
        cJSON *force = json_add(pin, "force", cJSON_CreateArray(), ok);
        for (int axis = 0; axis < def->domain.dimensions; axis++) add_number(force, NULL, load.force[axis], ok);
    }
}

char *scene_stats_json(const world *sim) {
    bool ok = true;
    world_stats stats = world_stats_of(sim);
    cJSON *root = cJSON_CreateObject();
    add_number(root, "frame", (double)stats.frame, &ok);
    add_number(root, "time", stats.time, &ok);
    add_liquid(json_add(root, "liquid", cJSON_CreateObject(), &ok), &stats, &ok);
    cJSON *cloths = json_add(root, "cloths", cJSON_CreateObject(), &ok);
    for (int i = 0; i < world_definition(sim)->cloth_count; i++) add_cloth(cloths, sim, i, &ok);
    json_add(root, "obstacles", cJSON_CreateObject(), &ok);
    json_add(root, "probes", cJSON_CreateObject(), &ok);
    char *text = ok ? cJSON_PrintUnformatted(root) : NULL;
    cJSON_Delete(root);
    return text;
}
