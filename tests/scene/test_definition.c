/* What a sound scene turns into: the definition, and the resolved text. */
#include "scene/reader/presets.h"
#include "support/scene_cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define assert_numbers(got, ...) \
    assert_memory_equal(got, ((const double[]){__VA_ARGS__}), sizeof((double[]){__VA_ARGS__}))

static void defaults_are_written_out(void **state) {
    (void)state;
    scene *parsed = cases_accept("{\"domain\":{\"size\":[2,1,1]}}", NULL);
    assert_string_equal(scene_resolved_json(parsed),
                        "{\"version\":1,\"domain\":{\"size\":[2,1,1],\"origin\":[0,0,0],\"cell\":0.03125,\"open\":[],"
                        "\"contact_angle\":90,\"friction\":0.5,\"roughness\":0},"
                        "\"time\":{\"fps\":30},\"gravity\":[0,-9.81,0],\"seed\":0,"
                        "\"air\":{\"density\":1.2,\"pressure\":101325,\"wind\":[0,0,0],\"gusts\":0.1},"
                        "\"liquid\":{\"density\":1000,\"viscosity\":0.001,\"surface_tension\":0.072},"
                        "\"fills\":{},\"sources\":{},\"sinks\":{},\"obstacles\":{},\"cloths\":{},\"probes\":{},"
                        "\"solver\":{\"cfl\":1,\"particles_per_cell\":8}}");
    const world_def *def = scene_definition(parsed);
    assert_memory_equal(def->domain.cells, ((int[]){64, 32, 32}), sizeof def->domain.cells);
    assert_true(isinf(def->duration));
    assert_int_equal(def->liquid.max_particles, 50000000);
    assert_int_equal(scene_last_frame(parsed), -1);
    assert_string_equal(scene_name(parsed), "");
    scene_destroy(parsed);
}

static void the_world_is_as_typed(void **state) {
    (void)state;
    scene *parsed = cases_accept(CASES_FULL, NULL);
    const world_def *def = scene_definition(parsed);
    assert_string_equal(scene_name(parsed), "Bâche 防水布");
    assert_int_equal(def->domain.dimensions, 3);
    assert_memory_equal(def->domain.cells, ((int[]){20, 10, 15}), sizeof def->domain.cells);
    assert_numbers(def->domain.origin, -1, 0, 0.5);
    assert_int_equal(def->domain.open_sides, 1 << SIDE_Y_LOW | 1 << SIDE_Z_HIGH);
    assert_true(def->domain.cell == 0.1 && def->domain.friction == 0.25);
    assert_true(def->duration == 1.5 && def->fps == 24 && def->cfl == 2);
    assert_int_equal(scene_last_frame(parsed), 36);
    assert_numbers(def->gravity, 0.5, -3, 1);
    assert_int_equal(def->seed, (1ULL << 53) - 1);
    assert_true(def->air.density == 1.1 && def->air.gusts == 0.3);
    assert_numbers(def->air.wind, 1, 2, 3);
    scene_destroy(parsed);
}

static void the_liquid_is_as_typed(void **state) {
    (void)state;
    scene *parsed = cases_accept(CASES_FULL, NULL);
    const liquid_def *liquid = &scene_definition(parsed)->liquid;
    assert_true(liquid->density == 900 && liquid->viscosity == 0.0015 && liquid->particles_per_cell == 12);
    assert_true(liquid->fill_count == 2 && liquid->source_count == 1 && liquid->sink_count == 1);

    const fill_def *ball = &liquid->fills[0], *pool_fill = &liquid->fills[1];
    assert_string_equal(ball->name, "Ball");
    assert_true(ball->shape.type == VOLUME_SPHERE && ball->shape.radius == 0.15);
    assert_numbers(ball->shape.center, 0.5, 0.4, 1);
    assert_int_equal(pool_fill->shape.type, VOLUME_BOX);
    assert_numbers(pool_fill->shape.min, -2, 0, 0);
    assert_numbers(pool_fill->velocity, 0.1, 0.2, 0.3);
    assert_numbers(liquid->sinks[0].shape.max, 1, 0.1, 0.7);

    const source_def *hose = liquid->sources;
    assert_true(hose->shape.type == VOLUME_CYLINDER && hose->shape.radius == 0.06);
    assert_numbers(hose->shape.from, 0, 0.8, 1);
    assert_numbers(hose->shape.to, 0, 0.9, 1);
    assert_numbers(hose->velocity, 0, -1, 0);
    assert_true(hose->rate == 0.002 && hose->start == 0.25 && hose->stop == 1);
    assert_true(hose->motion.key_count == 2 && hose->motion.has_pivot);
    assert_numbers(hose->motion.pivot, 0, 1, 1);
    assert_true(hose->motion.keys[0].time == 0.5 && hose->motion.keys[1].time == 1);
    assert_numbers(hose->motion.keys[1].offset, 0.3, 0, 0);
    assert_numbers(hose->motion.keys[1].rotation, 0, 720, 0);
    scene_destroy(parsed);
}

static void the_cloth_is_as_typed(void **state) {
    (void)state;
    scene *parsed = cases_accept(CASES_FULL, NULL);
    const cloth_def *flag = scene_definition(parsed)->cloths;
    assert_string_equal(flag->name, "flag");
    assert_true(flag->shape.type == CLOTH_SHEET && flag->shape.resolution[0] == 3 && flag->shape.resolution[1] == 2);
    assert_numbers(flag->shape.origin, 0, 0.5, 1);
    assert_numbers(flag->shape.u, 0.4, 0, 0);
    assert_numbers(flag->shape.v, 0, 0, 0.2);
    const cloth_material typed = {.density = 0.3,
                                  .thickness = 0.002,
                                  .stretch = {1500, 1500},
                                  .shear = 60,
                                  .bend = {2e-5, 2e-5},
                                  .max_strain = 0.4,
                                  .damping = 3,
                                  .friction = 0.7,
                                  .contact_angle = 90,
                                  .leak_strain = 0.2};
    assert_memory_equal(&flag->material, &typed, sizeof typed);
    assert_true(flag->prestrain == 0.02);
    assert_numbers(flag->positions[5], 0.4, 0.6, 1.2);

    assert_int_equal(flag->pin_count, 3);
    const pin_def *a = &flag->pins[0], *b = &flag->pins[1], *c = &flag->pins[2];
    assert_true(a->selector == PIN_BY_PLACE && a->at == PIN_AT_U_LOW && isinf(a->release));
    assert_true(a->motion.key_count == 0 && !a->motion.has_pivot);
    assert_true(b->selector == PIN_BY_INDEX && b->vertex_count == 2 && b->vertices[0] == 5 && b->release == 0.75);
    assert_true(b->motion.key_count == 1 && b->motion.keys[0].time == 0 && b->motion.has_pivot);
    assert_numbers(b->motion.pivot, 1, 2, 3);
    assert_true(c->selector == PIN_BY_REGION && c->region.radius == 0.01);
    scene_destroy(parsed);
}

static void a_2d_scene_has_one_layer_and_no_z(void **state) {
    (void)state;
    scene *parsed = cases_accept(CASES_STRIP, "cloths.band.pins.left.motion=[{\"offset\":[1,2],\"rotation\":90}]");
    const world_def *def = scene_definition(parsed);
    assert_true(def->domain.dimensions == 2 && def->domain.cells[2] == 1 && def->liquid.particles_per_cell == 4);
    assert_numbers(def->gravity, 0, -9.81, 0);
    const cloth_shape *band = &def->cloths[0].shape;
    assert_true(band->type == CLOTH_STRIP && band->point_count == 2);
    assert_true(band->resolution[0] == 9 && band->resolution[1] == 1);
    assert_numbers(band->points[1], 0.9, 0.25, 0);
    assert_int_equal(def->cloths[0].pins[0].at, PIN_AT_U_LOW);
    assert_numbers(def->cloths[0].pins[0].motion.keys[0].offset, 1, 2, 0);
    assert_numbers(def->cloths[0].pins[0].motion.keys[0].rotation, 0, 0, 90);
    assert_non_null(strstr(scene_resolved_json(parsed), "\"gravity\":[0,-9.81],"));
    scene_destroy(parsed);
}

static void expect_resolved(const char *text, const char *settings, const char *part) {
    scene *parsed = cases_accept(text, settings);
    if (!strstr(scene_resolved_json(parsed), part)) fail_msg("no %s in %s", part, scene_resolved_json(parsed));
    scene *again = cases_accept(scene_resolved_json(parsed), NULL);
    assert_string_equal(scene_resolved_json(again), scene_resolved_json(parsed));
    scene_destroy(parsed);
    scene_destroy(again);
}

static void the_size_goes_to_whole_cells(void **state) {
    (void)state;
    expect_resolved(CASES_TARP, "domain.size=[1.009,0.7,0.991];domain.cell=0.02", "\"size\":[1,0.7,1],");
    expect_resolved(CASES_STRIP, "domain.size=[1,0.7];domain.cell=null", "\"size\":[1,0.703125],");
}

static void notes_and_the_view_are_kept(void **state) {
    (void)state;
    expect_resolved(CASES_FULL, NULL, "{\"$schema\":\"scene.schema.json\",");
    expect_resolved(CASES_FULL, NULL, "\"radius\":0.15,\"description\":\"a drop\"}");
    expect_resolved(CASES_FULL, NULL, "\"metadata\":{\"a\":1e-07,\"b\":[1,null,true,{\"y\":\"é\",\"z\":0.1}]}");
    expect_resolved(CASES_TARP, "view.colors.cloth=\"#FF8800\"", "\"view\":{\"colors\":{\"cloth\":\"#FF8800\"}}");
    expect_resolved(CASES_TARP, "time.fps=0.30000000000000004", "\"fps\":0.30000000000000004");
}

static void reverse_keys(cJSON *node) {
    for (cJSON *child = node->child; child; child = child->next) reverse_keys(child);
    for (int i = cJSON_IsObject(node) ? cJSON_GetArraySize(node) - 1 : -1; i >= 0; i--)
        cJSON_AddItemToArray(node, cJSON_DetachItemFromArray(node, i));
}

static void key_order_changes_nothing(void **state) {
    (void)state;
    cJSON *tree = cJSON_Parse(CASES_FULL);
    reverse_keys(tree);
    char *backwards = cJSON_Print(tree);
    assert_true(strstr(backwards, "view") < strstr(backwards, "domain"));
    scene *first = cases_accept(CASES_FULL, "seed=1"), *second = cases_accept(backwards, "seed=1");
    assert_string_equal(scene_resolved_json(first), scene_resolved_json(second));
    scene_destroy(first);
    scene_destroy(second);
    free(backwards);
    cJSON_Delete(tree);
}

static void a_material_is_its_preset_with_overrides(void **state) {
    (void)state;
    expect_resolved(CASES_TARP, NULL, "{\"preset\":\"tarp\",\"density\":0.19,");
    expect_resolved(CASES_STRIP, NULL, "{\"preset\":\"rubber\",\"density\":0.181,");
    expect_resolved(CASES_STRIP, "cloths.band.material.density=2",
                    "{\"preset\":\"rubber\",\"density\":2,\"thickness\":0.00019,");
}

static void every_preset_gives_every_value(void **state) {
    (void)state;
    const field_group *material =
        field_find(field_find(FIELD_SCENE.members, "cloths")->item->members, "material")->members;
    for (const field_choice *choice = PRESETS; choice->name; choice++) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "preset", choice->name);
        for (const field *row = material->fields; row->key; row++) {
            if (!row->derive) continue;
            double value = row->derive(object, row->key);
            assert_true(value >= row->min && value <= row->max);
        }
        cJSON_Delete(object);
    }
}

static void settings_change_the_scene_in_order(void **state) {
    (void)state;
    expect_resolved(CASES_TARP, "seed=1;seed=-2", "\"seed\":-2,");
    expect_resolved(CASES_TARP, "name=\"a=b.c\"", "\"name\":\"a=b.c\"");
    expect_resolved(CASES_TARP, "air.wind=[1,2,3];air.wind.2=4;air.wind.0=5", "\"wind\":[5,2,4]");
    expect_resolved(CASES_TARP, "sources.tap=null;sinks.none.shape=null", "\"sources\":{},\"sinks\":{}");
    expect_resolved(CASES_FULL, "sources.hose.motion.0=null", "\"motion\":[{\"time\":1,");
    expect_resolved(CASES_TARP, "metadata.z=1;metadata.a={\"y\":1,\"x\":2}", "{\"a\":{\"x\":2,\"y\":1},\"z\":1}");
}

static bool continues(const char *first_settings, const char *next_settings) {
    scene *first = cases_accept(CASES_TARP, first_settings), *next = cases_accept(CASES_TARP, next_settings);
    bool answer = scene_continues(first, next);
    scene_destroy(first);
    scene_destroy(next);
    return answer;
}

static void only_a_longer_duration_continues(void **state) {
    (void)state;
    assert_true(continues(NULL, "time.fps=30"));
    assert_true(continues(NULL, "time.duration=3"));
    assert_true(continues(NULL, "time.duration=null"));
    assert_false(continues("time.duration=null", NULL));
    assert_false(continues(NULL, "time.duration=1"));
    assert_false(continues(NULL, "time.duration=3;seed=1"));
    assert_false(continues("metadata.time.duration=1", "metadata.time.duration=2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_written_out),
        cmocka_unit_test(the_world_is_as_typed),
        cmocka_unit_test(the_liquid_is_as_typed),
        cmocka_unit_test(the_cloth_is_as_typed),
        cmocka_unit_test(a_2d_scene_has_one_layer_and_no_z),
        cmocka_unit_test(the_size_goes_to_whole_cells),
        cmocka_unit_test(notes_and_the_view_are_kept),
        cmocka_unit_test(key_order_changes_nothing),
        cmocka_unit_test(a_material_is_its_preset_with_overrides),
        cmocka_unit_test(every_preset_gives_every_value),
        cmocka_unit_test(settings_change_the_scene_in_order),
        cmocka_unit_test(only_a_longer_duration_continues),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
