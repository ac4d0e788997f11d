/* The input is one patch, or several with a line feed after each, for a small scene that has one of everything. */
#include "fuzz/fuzz.h"

#include "scene/edit/edit.h"

#include <string.h>

static const char SCENE[] =
    "{\"domain\":{\"size\":[1,1,1],\"cell\":0.25},"
    "\"sources\":{\"s\":{\"shape\":{\"type\":\"sphere\",\"center\":[0.5,0.8,0.5],\"radius\":0.2},\"rate\":0.01}},"
    "\"sinks\":{\"k\":{\"shape\":{\"type\":\"box\",\"min\":[0,0,0],\"max\":[0.2,0.2,0.2]}}},"
    "\"obstacles\":{\"o\":{\"shape\":{\"type\":\"box\",\"min\":[0.7,0,0.7],\"max\":[0.9,0.2,0.9]}}},"
    "\"cloths\":{\"c\":{\"shape\":{\"type\":\"sheet\",\"origin\":[0.2,0.5,0.2],\"u\":[0.6,0,0],\"v\":[0,0,0.6],"
    "\"resolution\":[3,3]},\"material\":\"towel\",\"pins\":{\"p\":{\"at\":[\"corners\"]}}}},"
    "\"probes\":{\"d\":{\"type\":\"depth\",\"at\":[0.5,0,0.5]}}}";

enum { MOST_PATCHES = 4 };

static void check_reads_back(const scene *edited) {
    const char *resolved = scene_resolved_json(edited);
    scene *again = NULL;
    scene_report report = {0};
    require(scene_parse_edited(resolved, strlen(resolved), NULL, &again, &report) == DRENCH_OK);
    require(strcmp(scene_resolved_json(again), resolved) == 0);
    scene_report_clear(&report);
    scene_destroy(again);
}

static void check_restores(world *sim) {
    void *state = NULL;
    size_t size = 0;
    world *again = NULL;
    fault why;
    require(world_save(sim, &state, &size, &why) == DRENCH_OK);
    require(world_restore(world_definition(sim), &(world_options){0}, state, size, &again, &why) == DRENCH_OK);
    world_destroy(again);
    free(state);
}

static void apply(scene **current, world **sim, const char *patch, size_t length) {
    scene *next = NULL;
    scene_report report = {0};
    fuzz_check_report(scene_edit(*current, patch, length, NULL, &next, &report), &report);
    if (!next) return;
    check_reads_back(next);
    fuzz_check_written(next);
    fault why;
    if (!*sim) require(world_create(scene_definition(*current), &(world_options){0}, sim, &why) == DRENCH_OK);
    require(world_edit(*sim, scene_definition(next), &why) == DRENCH_OK);
    scene_destroy(*current);
    *current = next;
}

int fuzz_patch(const uint8_t *data, size_t size) {
    scene *current = NULL;
    scene_report report = {0};
    require(scene_parse(SCENE, sizeof SCENE - 1, NULL, 0, &current, &report) == DRENCH_OK);
    scene_report_clear(&report);
    world *sim = NULL;
    const char *text = (const char *)data;
    for (size_t at = 0, count = 0; at < size && count < MOST_PATCHES; count++) {
        const char *end = memchr(text + at, '\n', size - at);
        size_t length = end ? (size_t)(end - text) - at : size - at;
        apply(&current, &sim, text + at, length);
        at += length + 1;
    }
    if (sim) check_restores(sim);
    world_destroy(sim);
    scene_destroy(current);
    return 0;
}
