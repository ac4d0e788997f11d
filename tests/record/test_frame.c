#include "record/frame.h"
#include "scene/scene.h"
#include "support/tensor_view.h"
#include "support/workspace.h"

#include <stdlib.h>

/* 3 x 3 vertices: an odd number of floats, after which a wider tensor would be out of line. */
static const char WET[] =
    "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.125}, \"time\": {\"fps\": 30},"
    " \"fills\": {\"a\": {\"shape\": {\"type\": \"box\", \"min\": [0.25, 0.5, 0.25], \"max\": [0.5, 0.75, 0.5]}}},"
    " \"cloths\": {\"c\": {\"shape\": {\"type\": \"sheet\", \"origin\": [0.25, 0.25, 0.25], \"u\": [0.5, 0, 0],"
    "                                  \"v\": [0, 0, 0.5], \"resolution\": [3, 3]},"
    "                      \"pins\": {\"p\": {\"at\": [\"corners\"]}}}}}";

static frame *captured(const char *json, int number, const char *stats) {
    scene *parsed = NULL;
    scene_report report = {0};
    assert_int_equal(scene_parse(json, strlen(json), NULL, 0, &parsed, &report), DRENCH_OK);
    scene_report_clear(&report);
    world *sim = NULL;
    frame *made = NULL;
    fault why;
    assert_int_equal(world_create(scene_definition(parsed), &(world_options){0}, &sim, &why), DRENCH_OK);
    for (int i = 0; i < number; i++) assert_int_equal(world_advance(sim, &why), DRENCH_OK);
    assert_int_equal(frame_capture(sim, stats, &made, &why), DRENCH_OK);
    world_destroy(sim);
    scene_destroy(parsed);
    return made;
}

static void it_has_every_tensor_with_its_type_shape_and_data(void **state) {
    (void)state;
    enum { PARTICLES = 2 * 2 * 2 * 8, VERTICES = 9, TRIANGLES = 8 };
    frame *first = captured(WET, 0, "{}");
    tensor_view view = tensor_view_of(frame_bytes(first), frame_size(first));
    const int64_t *id = tensor_view_data(&view, "liquid.id", "I64", PARTICLES, 0);
    const float *particle = tensor_view_data(&view, "liquid.position", "F32", PARTICLES, 3);
    for (int i = 0; i < PARTICLES; i++) {
        assert_true(i == 0 || id[i] > id[i - 1]);
        assert_float_equal(particle[3 * i + 1], 0.625, 0.125);
    }
    const float *vertex = tensor_view_data(&view, "cloths.c.position", "F32", VERTICES, 3);
    assert_memory_equal(vertex + 3 * 5, ((float[]){0.75f, 0.25f, 0.5f}), 3 * sizeof(float));
    assert_memory_equal(tensor_view_data(&view, "cloths.c.pin", "I32", VERTICES, 0),
                        ((int32_t[]){0, -1, 0, -1, -1, -1, 0, -1, 0}), VERTICES * sizeof(int32_t));
    tensor_view_data(&view, "liquid.velocity", "F32", PARTICLES, 3);
    tensor_view_data(&view, "cloths.c.velocity", "F32", VERTICES, 3);
    tensor_view_data(&view, "cloths.c.wetness", "F32", VERTICES, 0);
    tensor_view_data(&view, "cloths.c.uv", "F32", VERTICES, 2);
    tensor_view_data(&view, "cloths.c.pin_force", "F32", VERTICES, 3);
    tensor_view_data(&view, "cloths.c.triangles", "I32", TRIANGLES, 3);
    tensor_view_data(&view, "cloths.c.tension", "F32", TRIANGLES, 0);
    cJSON_Delete(view.header);
    frame_release(first);
}

static void metadata_is_exact_and_tensors_stay_aligned_whatever_its_length(void **state) {
    (void)state;
    static const char STATS[] = "       {\"say \\\"x\\\"\":0.30000000000000004}";
    for (int skipped = 0; skipped < 8; skipped++) {
        frame *second = captured(WET, 1, STATS + skipped);
        tensor_view view = tensor_view_of(frame_bytes(second), frame_size(second));
        assert_int_equal(frame_number(second), 1);
        assert_string_equal(tensor_view_metadata(&view, "frame"), "1");
        assert_true(strtod(tensor_view_metadata(&view, "time"), NULL) == 1.0 / 30);
        assert_string_equal(tensor_view_metadata(&view, "encoding"), "full");
        assert_string_equal(tensor_view_metadata(&view, "stats"), STATS + skipped);
        assert_string_equal(frame_stats(second), STATS + skipped);
        cJSON_Delete(view.header);
        frame_release(second);
    }
}

static void without_liquid_its_tensors_are_there_and_empty(void **state) {
    (void)state;
    frame *dry = captured("{\"domain\": {\"size\": [1, 1]}}", 0, "{}");
    frame *shared = frame_retain(dry);
    frame_release(dry);
    tensor_view view = tensor_view_of(frame_bytes(shared), frame_size(shared));
    tensor_view_data(&view, "liquid.position", "F32", 0, 3);
    tensor_view_data(&view, "liquid.velocity", "F32", 0, 3);
    tensor_view_data(&view, "liquid.id", "I64", 0, 0);
    cJSON_Delete(view.header);
    frame_release(shared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_every_tensor_with_its_type_shape_and_data),
        cmocka_unit_test(metadata_is_exact_and_tensors_stay_aligned_whatever_its_length),
        cmocka_unit_test(without_liquid_its_tensors_are_there_and_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
