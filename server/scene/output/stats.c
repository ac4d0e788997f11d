/* A frame's statistics as JSON. They are part of the frame's bytes, so the order of the keys is fixed. */
#include "scene/json/json.h"
#include "scene/scene.h"

static void add_number(cJSON *parent, const char *key, double value, bool *ok) {
    json_add(parent, key, scene_json_number(value), ok);
}

static void add_vector(cJSON *parent, const char *key, const double value[3], const world_def *def, bool *ok) {
    cJSON *list = json_add(parent, key, cJSON_CreateArray(), ok);
    for (int axis = 0; axis < def->domain.dimensions; axis++) add_number(list, NULL, value[axis], ok);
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
        add_vector(pin, "force", load.force, def, ok);
    }
}

static void add_obstacles(cJSON *obstacles, const world *sim, bool *ok) {
    const world_def *def = world_definition(sim);
    for (int i = 0; i < def->obstacle_count; i++) {
        double force[3];
        world_obstacle_force(sim, i, force);
        add_vector(json_add(obstacles, def->obstacles[i].name, cJSON_CreateObject(), ok), "force", force, def, ok);
    }
}

static void add_probes(cJSON *probes, const world *sim, bool *ok) {
    const world_def *def = world_definition(sim);
    for (int i = 0; i < def->probe_count; i++) {
        double value[3];
        world_probe_value(sim, i, value);
        if (def->probes[i].type == PROBE_VERTEX)
            add_vector(probes, def->probes[i].name, value, def, ok);
        else
            add_number(probes, def->probes[i].name, value[0], ok);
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
    add_obstacles(json_add(root, "obstacles", cJSON_CreateObject(), &ok), sim, &ok);
    add_probes(json_add(root, "probes", cJSON_CreateObject(), &ok), sim, &ok);
    char *text = ok ? cJSON_PrintUnformatted(root) : NULL;
    cJSON_Delete(root);
    return text;
}
