/* Whether a scene asks for the run that another release stored. */
#include "scene/edit/inherit.h"
#include "support/expect.h"
#include "support/scene_cases.h"
#include "support/workspace.h"

#include <stdlib.h>

/* As if a release had had these. */
static const former_default FORMER[] = {
    {.group = "liquid", .key = "surface_tension", .json = "0.05"}, {"material", "damping", "77", "silk"}, {0}};

#define AS_FORMER "liquid.surface_tension=0.05;cloths.band.material={\"preset\":\"silk\",\"damping\":77}"
#define SILK "cloths.band.material=\"silk\""
#define MOTION(key) "cloths.band.pins.left.motion=[{\"time\":1" key "}]"

/* Each of the first two is settings for one scene. `difference` is "" for none. */
static void expect_difference(const char *then, const char *now, const former_default *defaults,
                              const char *difference) {
    scene *stored = cases_accept(CASES_STRIP, then), *wanted = cases_accept(CASES_STRIP, now);
    inherited_scene found;
    assert_int_equal(scene_inherit(scene_resolved_json(stored), NULL, defaults, wanted, &found), DRENCH_OK);
    assert_string_equal(found.difference ? found.difference : "", difference);
    assert_string_equal(found.json, scene_resolved_json(stored));
    assert_null(found.wrong_preset);
    inherited_scene_clear(&found);
    scene_destroy(stored);
    scene_destroy(wanted);
}

TEST(a_default_that_has_changed_is_no_difference) {
    expect_difference(AS_FORMER, SILK, FORMER, "");
    expect_difference(AS_FORMER, AS_FORMER, FORMER, "");
    expect_difference(SILK ";air.gusts=0.1", SILK, FORMER, "");
}

TEST(what_is_written_must_agree) {
    expect_difference(AS_FORMER, SILK ";liquid.surface_tension=0.072", FORMER, "/liquid/surface_tension");
    expect_difference(AS_FORMER, SILK ";liquid.surface_tension=0", NULL, "/liquid/surface_tension");
    expect_difference(AS_FORMER, "cloths.band.material=\"denim\"", NULL, "/cloths/band/material/preset");
    expect_difference(MOTION(""), MOTION(",\"rotation\":5"), NULL, "/cloths/band/pins/left/motion/0/rotation");
    expect_difference(NULL, "cloths.band.pins.left.release=1", NULL, "/cloths/band/pins/left/release");
    expect_difference("metadata={\"a\":1,\"b\":2}", "metadata={\"a\":1}", NULL, "/metadata");
    expect_difference("time.duration=2", "time.duration=1", NULL, "/time/duration");
}

TEST(what_was_taken_out_is_a_difference_where_that_can_be_known) {
    expect_difference("liquid.surface_tension=0.06", NULL, FORMER, "/liquid/surface_tension");
    expect_difference("liquid.surface_tension=0.06", NULL, NULL, "");
    expect_difference("cloths.band.material={\"preset\":\"denim\",\"damping\":77}", "cloths.band.material=\"denim\"",
                      FORMER, "/cloths/band/material/damping");
    expect_difference("cloths.band.pins.left.release=1", NULL, NULL, "/cloths/band/pins/left/release");
    expect_difference("sinks.s={\"shape\":" BOX("0,0", "0.2,0.2") "}", NULL, NULL, "/sinks/s");
    expect_difference(NULL, "sinks.s={\"shape\":" BOX("0,0", "0.2,0.2") "}", NULL, "/sinks/s");
}

/* The fixture's lines are in pairs: a scene that leaves out every default, and what release 0.4.0 stored for it. */
TEST(every_default_that_has_changed_since_0_4_0_is_listed) {
    /* "auto" is as good as unwritten, though the stored mesh is a shell. */
    static const char *const SETTINGS[] = {"time.duration=0.5", "time.duration=0.5;obstacles.m.solid=\"auto\""};
    char *lines = workspace_read(workspace_project_path("tests/fixtures/defaults_0.4.0.jsonl"), NULL), *rest = lines;
    for (int pair = 0; pair < 2; pair++) {
        scene *wanted = cases_accept(strsep(&rest, "\n"), SETTINGS[pair]);
        const char *stored = strsep(&rest, "\n");
        inherited_scene found;
        assert_int_equal(scene_inherit(stored, NULL, former_defaults_of("0.4.0"), wanted, &found), DRENCH_OK);
        if (found.difference) fail_msg("add the old default of %s to server/scene/edit/inherit.c", found.difference);
        assert_int_equal(scene_last_frame(found.parsed), 15);
        assert_int_equal(strlen(found.json), strlen(stored) + strlen(".5"));
        inherited_scene_clear(&found);
        scene_destroy(wanted);
    }
    free(lines);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_default_that_has_changed_is_no_difference),
        cmocka_unit_test(what_is_written_must_agree),
        cmocka_unit_test(what_was_taken_out_is_a_difference_where_that_can_be_known),
        workspace_test(every_default_that_has_changed_since_0_4_0_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
