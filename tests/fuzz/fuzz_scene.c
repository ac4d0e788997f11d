#include "fuzz/fuzz.h"

#include <string.h>

static void check_reads_back(const scene *parsed) {
    const char *resolved = scene_resolved_json(parsed);
    scene *again = NULL;
    scene_report report = {0};
    require(scene_parse(resolved, strlen(resolved), NULL, 0, &again, &report) == DRENCH_OK);
    require(strcmp(scene_resolved_json(again), resolved) == 0);
    scene_report_clear(&report);
    scene_destroy(again);
}

static void check_builds(const scene *parsed) {
    world *sim = NULL;
    fault why;
    if (world_create(scene_definition(parsed), &(world_options){0}, &sim, &why) == DRENCH_OK) fuzz_check_world(sim);
    world_destroy(sim);
}

int fuzz_scene(const uint8_t *data, size_t size) {
    scene *parsed = NULL;
    scene_report report = {0};
    fuzz_check_report(scene_parse((const char *)data, size, NULL, 0, &parsed, &report), &report);
    if (parsed) check_reads_back(parsed);
    if (parsed) fuzz_check_written(parsed);
    if (parsed && fuzz_is_small(parsed)) check_builds(parsed);
    scene_destroy(parsed);
    return 0;
}
