/* A restored world goes on to the bytes of the one that was saved. */
#include "base/format/snapshot.h"
#include "support/random_scenes.h"
#include "support/trial.h"

#include <string.h>

/* clang-format off */
/* A little of all that has a state: a wet mesh and a towed sheet meet a moving ball, in a pool with a tap. */
static const char MIXED[] = CASES_JSON({
    "domain": {"size": [0.4, 0.4, 0.3], "cell": 0.04}, "time": {"fps": 40}, "air": {"wind": [1, 0, 0]},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.12, 1]}}},
    "sources": {"tap": {"shape": {"type": "sphere", "center": [0.2, 0.3, 0.15], "radius": 0.04}, "rate": 0.003,
                        "motion": [{"time": 1, "offset": [0.1, 0, 0]}]}},
    "sinks": {"drain": {"shape": {"type": "sphere", "center": [0, 0, 0], "radius": 0.06}}},
    "obstacles": {"ball": {"shape": {"type": "sphere", "center": [0.2, 0.1, 0.15], "radius": 0.07},
                           "motion": [{"time": 1, "offset": [0, 0.2, 0], "rotation": [0, 0, 90]}]}},
    "cloths": {
        "a": {"shape": {"type": "sheet", "origin": [0.08, 0.18, 0.05], "u": [0.24, 0, 0], "v": [0, 0, 0.2], "resolution": [7, 6]},
              "material": {"preset": "cotton", "stretch": 200, "shear": 10, "density": 1, "absorbency": 5},
              "pins": {"hand": {"vertices": [17], "motion": [{"time": 0.2, "offset": [0, -0.05, 0]}]}}},
        "b": {"shape": {"type": "sheet", "origin": [0.08, 0.19, 0.05], "u": [0.2, 0, 0], "v": [0.04, 0, 0.2], "resolution": [6, 6]},
              "material": {"stretch": 200, "shear": 10, "density": 1, "absorbency": 3}, "wetness": 0.9,
              "pins": {"edge": {"at": ["u-"], "release": 0.16}}}},
    "probes": {"p": {"type": "pressure", "at": [0.05, 0.04, 0.2]}}});
/* clang-format on */

static void expect_same_frame(trial *a, trial *b) {
    char *stats[2] = {scene_stats_json(a->sim), scene_stats_json(b->sim)};
    assert_string_equal(stats[0], stats[1]);
    assert_int_equal(trial_digest(a), trial_digest(b));
    free(stats[0]);
    free(stats[1]);
}

/* The twin is saved and restored at every frame. `edits` has a patch or NULL for each. */
static void expect_twins(const char *text, const char *settings, int frames, const char *const *edits) {
    trial straight = trial_open(text, settings), twin = trial_open(text, settings);
    for (int frame = 0; frame < frames; frame++) {
        trial_reopen(&twin);
        expect_same_frame(&straight, &twin);
        if (edits && edits[frame]) {
            trial_edit(&straight, edits[frame]);
            trial_edit(&twin, edits[frame]);
            if (frame % 2) trial_reopen(&twin);
        }
        assert_true(trial_advance(&straight, &(fault){0}) && trial_advance(&twin, &(fault){0}));
    }
    expect_same_frame(&straight, &twin);
    trial_close(&straight);
    trial_close(&twin);
}

TEST(every_frame_restores_to_the_same_run) {
    expect_twins(MIXED, NULL, 10, NULL);
    expect_twins(MIXED, "liquid.viscosity=5;liquid.surface_tension=4;domain.contact_angle=60", 4, NULL);
    expect_twins(MIXED, "time.fps=2000", 4, NULL);
    expect_twins(CASES_STRIP, NULL, 15, NULL);
}

TEST(so_does_cloth_that_has_left_the_domain) {
    expect_twins(CASES_STRIP, "domain.open=[\"y-\"];cloths.band.pins=null;time.fps=5", 7, NULL);
}

TEST(so_do_edited_runs) {
    const char *const edits[12] = {
        CASES_JSON({"sources" : {"tap" : {"rate" : 0.001}}}),
        CASES_JSON({"cloths" : {"b" : {"material" : {"absorbency" : 0, "thickness" : 0.004, "bend" : 1e-4}}}}),
        CASES_JSON({"obstacles" : {"ball" : {"motion" : []}}, "gravity" : [ 2, -5, 0 ]}),
        CASES_JSON(
            {"cloths" : {"a" : {"pins" : {"hand" : null, "new" : {"at" : ["v+"]}}, "material" : {"density" : 2}}}}),
        [5] = CASES_JSON(
            {"obstacles" : {"ball" : {"motion" : [ {"offset" : [ 0.01, 0.02, 0 ]} ], "pivot" : [ 0, 0, 0 ]}}}),
        [7] = CASES_JSON({"sources" : null, "probes" : null, "cloths" : {"a" : {"material" : {"permittivity" : 0}}}}),
    };
    expect_twins(MIXED, NULL, CASES_COUNT(edits), edits);
}

TEST(and_dry_ones_that_get_a_tap_and_lose_it) {
    const char *const edits[8] = {
        [1] = CASES_JSON({
            "sources" :
                {"t" : {"shape" : {"type" : "sphere", "center" : [ 0.2, 0.25, 0.15 ], "radius" : 0.03}, "rate" : 0.01}}
        }),
        [3] = CASES_JSON({"sources" : null}),
    };
    expect_twins(MIXED, "fills=null;sources=null;cloths.b.wetness=0", CASES_COUNT(edits), edits);
}

/* SEEDS=N tries more of them. */
TEST(and_random_scenes) {
    const char *wanted = getenv("SEEDS");
    for (int seed = 0; seed < (wanted ? strtol(wanted, NULL, 10) : 4); seed++) {
        char *text = random_scene(seed);
        expect_twins(text, NULL, wanted ? 10 : 4, NULL);
        free(text);
    }
}

typedef struct {
    trial run;
    char *bytes;
    size_t size;
} saved_run;

static saved_run save_mixed(void) {
    saved_run saved = {.run = trial_open(MIXED, NULL)};
    trial_run_to(&saved.run, 0.15);
    assert_int_equal(world_save(saved.run.sim, (void **)&saved.bytes, &saved.size, &(fault){0}), DRENCH_OK);
    return saved;
}

static void close_saved(saved_run *saved) {
    trial_close(&saved->run);
    free(saved->bytes);
}

static fault restore(const scene *parsed, const char *bytes, size_t size) {
    fault why = {0};
    world *sim;
    drench_status status = world_restore(scene_definition(parsed), &(world_options){0}, bytes, size, &sim, &why);
    assert_int_equal(status, why.status);
    assert_true((sim != NULL) == (status == DRENCH_OK));
    world_destroy(sim);
    return why;
}

enum { VERSION_AT = 8, RELEASE_AT = 12 };

TEST(damage_another_scene_and_a_newer_format_are_refused) {
    saved_run saved = save_mixed();
    for (size_t at = 0; at < saved.size; at += saved.size / 50) {
        assert_int_equal(restore(saved.run.parsed, saved.bytes, at).status, DRENCH_INVALID);
        saved.bytes[at] ^= 0x10;
        assert_int_equal(restore(saved.run.parsed, saved.bytes, saved.size).status, DRENCH_INVALID);
        saved.bytes[at] ^= 0x10;
    }
    const char *others[] = {"domain.cell=0.05", "cloths.a.shape.resolution=[7,7]", "time.fps=30", "obstacles=null"};
    for (size_t i = 0; i < CASES_COUNT(others); i++) {
        scene *other = cases_accept(MIXED, others[i]);
        assert_non_null(strstr(restore(other, saved.bytes, saved.size).message, "from another scene"));
        scene_destroy(other);
    }
    saved.bytes[VERSION_AT]++;
    assert_non_null(strstr(restore(saved.run.parsed, saved.bytes, saved.size).message, "upgrade"));
    close_saved(&saved);
}

TEST(values_are_checked_behind_the_checksum) {
    saved_run saved = save_mixed();
    const char *names[] = {"liquid.row",  "liquid.position.y", "liquid.line",
                           "held.vertex", "contacts.node",     "pairs.patch"};
    for (size_t i = 0; i < CASES_COUNT(names); i++) {
        const char *name = memmem(saved.bytes, saved.size, names[i], strlen(names[i]));
        char *value = saved.bytes + ((size_t)(name - saved.bytes) + strlen(names[i]) + 7) / 8 * 8;
        value[3] ^= 0x60;
        snapshot_seal(saved.bytes, saved.size);
        assert_int_equal(restore(saved.run.parsed, saved.bytes, saved.size).status, DRENCH_INVALID);
        value[3] ^= 0x60;
    }
    close_saved(&saved);
}

TEST(another_release_has_the_same_frame_and_goes_on_without_warm_starts) {
    saved_run saved = save_mixed();
    trial cold = trial_open(MIXED, NULL);
    saved.bytes[RELEASE_AT] = 'x';
    snapshot_seal(saved.bytes, saved.size);
    trial_restore(&cold, saved.bytes, saved.size);
    expect_same_frame(&saved.run, &cold);
    trial_run_to(&saved.run, 0.2);
    trial_run_to(&cold, 0.2);
    assert_int_not_equal(trial_digest(&cold), trial_digest(&saved.run));
    assert_true(trial_stats(&cold).emitted == trial_stats(&saved.run).emitted);
    const char *parts[] = {"liquid.position", "cloths.a.position", "cloths.b.position"};
    for (size_t i = 0; i < CASES_COUNT(parts); i++)
        expect_near(vectors_mean(trial_vectors(&cold, parts[i]), 1),
                    vectors_mean(trial_vectors(&saved.run, parts[i]), 1), 0.003);
    trial_close(&cold);
    close_saved(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_restores_to_the_same_run),
        cmocka_unit_test(so_does_cloth_that_has_left_the_domain),
        cmocka_unit_test(so_do_edited_runs),
        cmocka_unit_test(and_dry_ones_that_get_a_tap_and_lose_it),
        cmocka_unit_test(and_random_scenes),
        cmocka_unit_test(damage_another_scene_and_a_newer_format_are_refused),
        cmocka_unit_test(values_are_checked_behind_the_checksum),
        cmocka_unit_test(another_release_has_the_same_frame_and_goes_on_without_warm_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
