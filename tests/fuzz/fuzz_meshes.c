/* One reader tells the formats apart by the bytes, so the targets differ in their corpus and dictionary alone. */
#include "fuzz/fuzz.h"

#include "scene/mesh/file.h"

#include <math.h>
#include <string.h>

static const char *const USES[] = {
    "{\"domain\":{\"size\":[4,4,4],\"origin\":[-2,-2,-2],\"cell\":0.5},"
    "\"cloths\":{\"c\":{\"shape\":{\"type\":\"mesh\",\"file\":\"m\"}}}}",
    "{\"domain\":{\"size\":[4,4,4],\"origin\":[-2,-2,-2],\"cell\":1},"
    "\"obstacles\":{\"o\":{\"shape\":{\"type\":\"mesh\",\"file\":\"m\"}}},"
    "\"fills\":{\"f\":{\"shape\":{\"type\":\"sphere\",\"center\":[0,0,0],\"radius\":1}}}}",
};

static void check_use(const char *text, const attachment *input) {
    scene *parsed = NULL;
    scene_report report = {0};
    const scene_files files = {.load = fuzz_load_file, .context = input};
    fuzz_check_report(scene_parse_with(text, strlen(text), NULL, 0, &files, &parsed, &report), &report);
    world *sim = NULL;
    fault why;
    if (parsed && world_create(scene_definition(parsed), &(world_options){0}, &sim, &why) == DRENCH_OK)
        fuzz_check_world(sim);
    world_destroy(sim);
    scene_destroy(parsed);
}

static void check_mesh(const mesh_file *file) {
    require(file->triangles.count > 0 && file->triangles.count % 3 == 0 && file->vertices.count % 3 == 0);
    require(file->corner_uvs.count == (file->uvs.count > 0 ? file->triangles.count : 0));
    for (int i = 0; i < file->vertices.count; i++) require(fabs(file->vertices.at[i]) <= MESH_FILE_MAX_COORDINATE);
    for (int i = 0; i < file->triangles.count; i++)
        require(file->triangles.at[i] >= 0 && file->triangles.at[i] < file->vertices.count / 3);
    for (int i = 0; i < file->corner_uvs.count; i++)
        require(file->corner_uvs.at[i] >= -1 && file->corner_uvs.at[i] < file->uvs.count / 2);
}

int fuzz_obj(const uint8_t *data, size_t size) {
    const attachment input = {.bytes = (char *)data, .size = size};
    mesh_file file;
    fault why;
    drench_status status = mesh_file_read(input.bytes, size, &file, &why);
    require(status == DRENCH_OK || (status == DRENCH_INVALID && why.message[0] != '\0'));
    if (status != DRENCH_OK) return 0;
    check_mesh(&file);
    mesh_file_clear(&file);
    for (size_t i = 0; i < sizeof USES / sizeof *USES; i++) check_use(USES[i], &input);
    return 0;
}

int fuzz_stl(const uint8_t *data, size_t size) { return fuzz_obj(data, size); }

int fuzz_ply(const uint8_t *data, size_t size) { return fuzz_obj(data, size); }
