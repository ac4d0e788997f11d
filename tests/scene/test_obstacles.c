/* Obstacles, probes and meshes in a scene, and the warnings of what the grid cannot resolve. */
#include "support/expect.h"
#include "support/scene_cases.h"

#include <stdlib.h>
#include <string.h>

#define BALL(center, radius) "{\"type\":\"sphere\",\"center\":[" center "],\"radius\":" radius "}"
#define MESH(triangles, more) \
    "{\"type\":\"mesh\",\"vertices\":[[0,0,0],[1,0,0],[0,1,0],[0,0,1]],\"triangles\":[" triangles "]" more "}"
#define SOLID(more) MESH("[0,2,1],[0,1,3],[0,3,2],[1,2,3]", more)
#define SHELL(more) MESH("[0,2,1],[0,1,3],[0,3,2]", more)
#define ROCK "obstacles.rock.shape="
#define TAP "sources.tap.rate=0.001;sources.tap.shape="

static const char ROOM[] = "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.05}}";
static const char FLAT[] = "{\"domain\": {\"size\": [1, 1], \"cell\": 0.05}}";

/* clang-format off */

TEST(obstacles_and_probes_reach_the_definition) {
    scene *parsed = cases_accept(CASES_VESSELS, NULL);
    const world_def *def = scene_definition(parsed);
    assert_true(def->liquid.viscosity == 10 && def->liquid.surface_tension == 0.07);
    assert_true(def->obstacle_count == 2 && def->probe_count == 3);
    const obstacle_def *paddle = &def->obstacles[0], *wedge = &def->obstacles[1];
    assert_string_equal(paddle->name, "paddle");
    assert_true(paddle->friction == 0.25 && paddle->motion.has_pivot && paddle->motion.keys[0].offset[0] == 0.1);
    assert_true(wedge->shape.type == VOLUME_MESH && wedge->friction == 0.5 && !wedge->motion.has_pivot);
    assert_string_equal(def->probes[0].name, "deep");
    assert_true(def->probes[0].type == PROBE_DEPTH && def->probes[0].at[0] == 0.3);
    assert_true(def->probes[1].type == PROBE_PRESSURE && def->probes[1].at[1] == 0.05);
    assert_true(def->probes[2].type == PROBE_VOLUME);
    expect_near(volume_measure(&def->probes[2].shape, 3), 1.0 / 6, 1e-15);
    scene_destroy(parsed);

    parsed = cases_accept(CASES_STRIP, "probes.p={\"type\":\"vertex\",\"cloth\":\"band\",\"index\":8};"
                                       "cloths.a.shape={\"type\":\"strip\",\"points\":[[0,0],[1,0]],\"resolution\":2}");
    const probe_def *probe = scene_definition(parsed)->probes;
    assert_true(probe->type == PROBE_VERTEX && probe->cloth_index == 1 && probe->vertex == 8);
    scene_destroy(parsed);
}

TEST(a_mesh_is_scaled_then_turned_then_moved) {
    scene *parsed = cases_accept(ROOM, "obstacles.ball.shape=" BALL("0.2,0.8,0.2", "0.1") ";"
                                 ROCK SHELL(",\"scale\":0.25,\"rotation\":[0,0,90],\"offset\":[0.5,0.125,0]"));
    char *json = scene_obstacle_meshes_json(parsed);
    assert_string_equal(json, "{\"rock\":{\"vertices\":[[0.5,0.125,0],[0.5,0.375,0],[0.25,0.125,0],[0.5,0.125,0.25]],"
                              "\"triangles\":[[0,2,1],[0,1,3],[0,3,2]]}}");
    free(json);
    scene_destroy(parsed);
}

TEST(a_wrong_mesh_is_refused_at_its_place) {
    EXPECT(errors, ROOM,
        {ROCK MESH("[1,2,4]", ""), "/obstacles/rock/shape/triangles/0/2", "numbered from 0 to 3"},
        {ROCK MESH("[0,1,2,3]", ""), "/obstacles/rock/shape/triangles/0", "must have 3 items"},
        {ROCK MESH("[1,1,2]", ""), "/obstacles/rock/shape", "no triangle has any area"},
        {ROCK SOLID("") ";obstacles.rock.shape.triangles=null", "/obstacles/rock/shape/triangles", "is missing"},
        {ROCK SOLID(",\"file\":\"a.obj\""), "/obstacles/rock/shape", "exactly one of"},
        {ROCK SOLID(",\"scale\":1e9") ";obstacles.rock.shape.vertices.1.0=1e8", "/obstacles/rock/shape", "beyond the limit"},
        {ROCK "{\"type\":\"mesh\",\"file\":\"a.obj\",\"triangles\":[[0,1,2]]}", "/obstacles/rock/shape/triangles", "its own"},
        {ROCK "{\"type\":\"mesh\",\"file\":\"a.obj\"}", "/obstacles/rock/shape/file", "give the mesh inline"});
    EXPECT(errors, FLAT, {ROCK SOLID(""), "/obstacles/rock/shape/type", "for 3D scenes"});
}

TEST(only_an_obstacle_may_be_a_shell) {
    EXPECT(errors, ROOM,
        {"fills.f.shape=" SHELL(""), "/fills/f/shape", "open edge at [0.5, 0.5, 0]"},
        {"sinks.s.shape=" SHELL(""), "/sinks/s/shape", "not closed"},
        {TAP SHELL(""), "/sources/tap/shape", "not closed"},
        {"probes.p.type=\"volume\";probes.p.shape=" SHELL(""), "/probes/p/shape", "not closed"});
    EXPECT(errors, CASES_TARP, {"cloths.tarp.pins.a.region=" SHELL(""), "/cloths/tarp/pins/a/region", "not closed"});
    EXPECT_CLEAN(ROOM, ROCK SHELL(""), "fills.f.shape=" SOLID(""), "sinks.s.shape=" SOLID(""), TAP SOLID(""));
    EXPECT_CLEAN(CASES_TARP, "cloths.tarp.pins.a.region=" SOLID(""));
}

TEST(what_the_engine_cannot_do_is_refused) {
    EXPECT(errors, CASES_TARP,
        {"liquid.viscosity=1.1e6", "/liquid/viscosity", "from 0 to 1e6"},
        {"domain.contact_angle=181", "/domain/contact_angle", "from 0 to 180"},
        {"liquid.surface_tension=11", "/liquid/surface_tension", "from 0 to 10"},
        {"probes.p={\"type\":\"pressure\",\"at\":[0,1.1,0]}", "/probes/p/at/1", "must be in the domain"},
        {"probes.p={\"type\":\"depth\",\"at\":[-1,0,0]}", "/probes/p/at/0", "must be in the domain"},
        {"probes.p={\"type\":\"vertex\",\"cloth\":\"trap\",\"index\":0}", "/probes/p/cloth", "no cloth named \"trap\""},
        {"probes.p={\"type\":\"vertex\",\"cloth\":\"tarp\",\"index\":81}", "/probes/p/index", "from 0 to 80"});
    EXPECT_CLEAN(ROOM, "probes.p={\"type\":\"depth\",\"at\":[1.02,7,0]}", "liquid.viscosity=1e6");
}

TEST(things_in_the_wrong_unit_or_place_get_a_warning) {
    EXPECT(warnings, ROOM,
        {ROCK SOLID("") ";obstacles.rock.shape.vertices.1.0=200", "/obstacles/rock/shape", "millimetres, set its scale to 0.001"},
        {ROCK SOLID(",\"offset\":[0,-2,0]"), "/obstacles/rock/shape", "outside the domain"},
        {ROCK BALL("2,2,2", "0.5"), "/obstacles/rock/shape", "outside the domain"},
        {"probes.p.type=\"volume\";probes.p.shape=" BALL("2,2,2", "0.5"), "/probes/p/shape", "always reads 0"});
    EXPECT_CLEAN(ROOM, ROCK SOLID(",\"scale\":3"),
                 ROCK BALL("2,2,2", "0.5") ";obstacles.rock.motion=[{\"time\":1,\"offset\":[-1,-1,-1]}]");
}

TEST(what_is_smaller_than_a_cell_gets_a_warning) {
    EXPECT(warnings, ROOM,
        {TAP BALL("0.5,0.5,0.5", "0.02"), "/sources/tap/shape", "0.04 m across"},
        {"sinks.s.shape=" BALL("0.5,0.5,0.5", "0.01"), "/sinks/s/shape", "smaller than a cell"},
        {ROCK ROD("0.2,0.2,0.2", "0.8,0.8,0.8") ";obstacles.rock.shape.radius=0.01", "/obstacles/rock/shape", "0.02 m across"},
        {ROCK SOLID(",\"scale\":0.01"), "/obstacles/rock/shape", "smaller than a cell"});
    EXPECT_CLEAN(ROOM, ROCK BOX("0.5,0,0", "0.501,1,1"), ROCK SHELL(",\"scale\":0.01"), TAP BOX("0,1,0", "0.05,1,0.05"),
                 "liquid.surface_tension=0.0981", "liquid.surface_tension=0.07;gravity=[0,0,0]");
}

#define BESIDE(shape) ROCK BALL("0.3,0.5,0.5", "0.1") ";obstacles.tree.shape=" shape

TEST(a_gap_narrower_than_a_cell_gets_a_warning) {
    EXPECT(warnings, ROOM,
        {ROCK BOX("0.2,0.02,0.2", "0.4,0.4,0.4"), "/obstacles/rock/shape", "0.02 m to the domain's y- wall"},
        {BESIDE(BOX("0.43,0,0", "0.6,1,1")), "/obstacles/tree/shape", "0.03 m to \"rock\""},
        {BESIDE(BALL("0.432,0.676,0.5", "0.1")), "/obstacles/tree/shape", "0.02 m to \"rock\""},
        {BESIDE(SHELL(",\"offset\":[0.41,0.3,0.3]")), "/obstacles/tree/shape", "0.01 m to \"rock\""});
    EXPECT(warnings, FLAT,
        {ROCK BOX("0,0", "0.5,0.5") ";obstacles.tree.shape=" BOX("0.54,0.3", "1,1"), "/obstacles/tree/shape", "0.04 m"});
    EXPECT_CLEAN(ROOM, ROCK BOX("0,0.05,0", "0.4,1,0.95"), ROCK BOX("0.2,0.02,0.2", "0.4,0.4,0.4") ";domain.open=[\"y-\"]",
                 BESIDE(BOX("0.4,0,0", "0.6,1,1")), BESIDE(BOX("0.45,0,0", "0.6,1,1")), BESIDE(BALL("0.42,0.66,0.5", "0.1")),
                 BESIDE(BALL("0.5,0.7,0.5", "0.1")), BESIDE(ROD("0.35,0.2,0.5", "0.4,0.8,0.5")));
}

#define TAP_AND_ROCK(center) TAP BALL(center, "0.05") ";" ROCK BOX("0,0,0", "0.5,0.5,0.5")

TEST(a_source_inside_an_obstacle_gets_a_warning) {
    EXPECT(warnings, ROOM,
        {TAP_AND_ROCK("0.3,0.3,0.3"), "/sources/tap/shape", "inside the obstacle \"rock\""},
        {TAP BALL("0.2,0.2,0.2", "0.05") ";" ROCK SOLID(""), "/sources/tap/shape", "inside the obstacle"});
    EXPECT(warnings, FLAT,
        {TAP BALL("0.5,0.5", "0.1") ";" ROCK BALL("0.5,0.5", "0.3"), "/sources/tap/shape", "inside the obstacle"});
    EXPECT_CLEAN(ROOM, TAP_AND_ROCK("0.3,0.46,0.3"), TAP_AND_ROCK("0.3,0.3,0.3") ";sources.tap.rate=0",
                 TAP_AND_ROCK("0.3,0.3,0.3") ";sources.tap.start=1;obstacles.rock.motion=[{\"time\":1,\"offset\":[0.5,0,0]}]",
                 TAP BALL("0.2,0.2,0.2", "0.05") ";" ROCK SHELL(""));
}

TEST(what_would_run_badly_gets_a_warning) {
    EXPECT(warnings, ROOM,
        {TAP BALL("0.5,0.5,0.5", "0.05") ";sources.tap.rate=1", "/sources/tap/rate", "24.5 times over"},
        {"time.fps=1;fills.f.velocity=[100,0,0];fills.f.shape=" SOLID(""), "/fills/f/velocity", "2000 steps"},
        {ROCK SOLID("") ";obstacles.rock.motion=[{\"time\":1,\"rotation\":[0,1e6,0]}]", "/obstacles/rock/motion", "steps"},
        {"liquid.surface_tension=10;domain.size=[0.01,0.01,0.01];domain.cell=1e-4", "/liquid/surface_tension", "8355 steps"});
    EXPECT_CLEAN(CASES_TARP, "liquid.viscosity=10");
    EXPECT_CLEAN(CASES_TARP, "sources=null;obstacles.o.shape={\"type\":\"sphere\",\"center\":[0.1,0.005,0.1],\"radius\":0.002}");
}

/* clang-format on */

static double stat_of(const cJSON *stats, const char *group, const char *name, int axis) {
    const cJSON *value = cJSON_GetObjectItem(cJSON_GetObjectItem(stats, group), name);
    if (cJSON_IsObject(value)) value = cJSON_GetObjectItem(value, "force");
    assert_int_equal(cJSON_GetArraySize(value), axis < 0 ? 0 : 2);
    return cJSON_GetNumberValue(axis < 0 ? value : cJSON_GetArrayItem(value, axis));
}

static cJSON *stats_at_frame(const char *text, const char *settings, int frame) {
    scene *parsed = cases_accept(text, settings);
    world *sim;
    fault why;
    assert_int_equal(world_create(scene_definition(parsed), &(world_options){0}, &sim, &why), DRENCH_OK);
    while (frame-- > 0) assert_int_equal(world_advance(sim, &why), DRENCH_OK);
    char *json = scene_stats_json(sim);
    cJSON *stats = cJSON_Parse(json);
    free(json);
    world_destroy(sim);
    scene_destroy(parsed);
    return stats;
}

TEST(stats_have_each_force_and_probe) {
    /* clang-format off */
    cJSON *stats = stats_at_frame(FLAT, "fills.f.shape=" BOX("0,0", "1,0.6") ";" ROCK BOX("0.4,0.2", "0.6,0.4") ";"
        "probes.d={\"type\":\"depth\",\"at\":[0.2,0]};probes.p={\"type\":\"pressure\",\"at\":[0.2,0.1]};"
        "probes.v.type=\"volume\";probes.v.shape=" BOX("0,0", "0.3,1"), 2);
    /* clang-format on */
    expect_percent(stat_of(stats, "obstacles", "rock", 1), 9810 * 0.04, 5);
    expect_percent(stat_of(stats, "probes", "d", -1), 0.6, 3);
    expect_percent(stat_of(stats, "probes", "p", -1), 9810 * 0.5, 3);
    expect_percent(stat_of(stats, "probes", "v", -1), 0.18, 3);
    cJSON_Delete(stats);
    stats = stats_at_frame(CASES_STRIP, "probes.end={\"type\":\"vertex\",\"cloth\":\"band\",\"index\":8}", 0);
    expect_near(stat_of(stats, "probes", "end", 0), 0.9, 1e-6);
    cJSON_Delete(stats);
}

TEST(the_last_frame_rounds_ties_to_even) {
    scene *down = cases_accept(ROOM, "time={\"duration\":3.5,\"fps\":15}");
    scene *up = cases_accept(ROOM, "time={\"duration\":0.5,\"fps\":15}");
    assert_true(scene_last_frame(down) == 52 && scene_last_frame(up) == 8);
    scene_destroy(down);
    scene_destroy(up);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obstacles_and_probes_reach_the_definition),
        cmocka_unit_test(a_mesh_is_scaled_then_turned_then_moved),
        cmocka_unit_test(a_wrong_mesh_is_refused_at_its_place),
        cmocka_unit_test(only_an_obstacle_may_be_a_shell),
        cmocka_unit_test(what_the_engine_cannot_do_is_refused),
        cmocka_unit_test(things_in_the_wrong_unit_or_place_get_a_warning),
        cmocka_unit_test(what_is_smaller_than_a_cell_gets_a_warning),
        cmocka_unit_test(a_gap_narrower_than_a_cell_gets_a_warning),
        cmocka_unit_test(a_source_inside_an_obstacle_gets_a_warning),
        cmocka_unit_test(what_would_run_badly_gets_a_warning),
        cmocka_unit_test(stats_have_each_force_and_probe),
        cmocka_unit_test(the_last_frame_rounds_ties_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
