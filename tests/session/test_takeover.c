/* Runs that another release recorded. Such a release is stood in for by this one under a tenth more gravity than the
 * recording says, so that no replay could give its frames: only taking them up can carry the run on smoothly. */
#include "base/format/json_parse.h"
#include "base/format/snapshot.h"
#include "record/frame_view.h"
#include "scene/edit/edit.h"
#include "session/producer/replay.h"
#include "support/sample_sessions.h"

#include <drench/version.h>
#include <math.h>
#include <stdlib.h>

/* A moving tap wets a waterproof towel, which is held by a moving pin and by one that lets go, above a paddle. */
static const char FLAT[] =
    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.03, \"origin\": [-3.01, 0], \"open\": [\"y-\"]}, \"gravity\": [0, "
    "-11],"
    "\"time\": {\"fps\": 100, \"duration\": 10},"
    "\"sources\": {\"tap\": {\"shape\": {\"type\": \"sphere\", \"center\": [-2.5, 0.62], \"radius\": 0.04},"
    "  \"rate\": 0.03, \"velocity\": [0, -0.5], \"motion\": [{\"time\": 1, \"offset\": [0.1, 0]}]}},"
    "\"obstacles\": {\"paddle\": {\"shape\": {\"type\": \"box\", \"min\": [-2.4, 0.1], \"max\": [-2.2, 0.15]},"
    "  \"motion\": [{\"time\": 1, \"offset\": [0, 0.1]}]}},"
    "\"cloths\": {\"c\": {\"shape\": {\"type\": \"strip\", \"points\": [[-2.8, 0.5], [-2.2, 0.5]], \"resolution\": 20},"
    "  \"material\": {\"preset\": \"towel\", \"permittivity\": 0, \"absorbency\": 10}, \"pins\": {"
    "    \"a\": {\"at\": [\"start\"]}, \"b\": {\"at\": [\"end\"], \"motion\": [{\"time\": 1, \"offset\": [-0.2, 0]}]},"
    "    \"m\": {\"vertices\": [10], \"release\": 0.3}}}}}";

/* A blob lands in a mesh whose two triangles share no index, beside a drain. */
static const char DEEP[] =
    "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.07}, \"gravity\": [0, -11, 0], \"time\": {\"fps\": 100, "
    "\"duration\": 10},"
    "\"fills\": {\"blob\": {\"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.7, 0.5], \"radius\": 0.12}}},"
    "\"sources\": {\"tap\": {\"shape\": {\"type\": \"sphere\", \"center\": [0.1, 0.5, 0.1], \"radius\": 0.05},"
    "  \"rate\": 0.005}},"
    "\"sinks\": {\"drain\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0, 0], \"max\": [0.2, 0.3, 0.2]}}},"
    "\"cloths\": {\"c\": {\"shape\": {\"type\": \"mesh\", \"vertices\": [[0.2, 0.5, 0.2], [0.8, 0.5, 0.2], [0.2, 0.5, "
    "0.8],"
    "  [0.8, 0.5, 0.2], [0.8, 0.5, 0.8], [0.2, 0.5, 0.8]], \"triangles\": [[0, 1, 2], [3, 4, 5]]},"
    "  \"material\": \"tarp\", \"pins\": {\"a\": {\"vertices\": [0, 1, 2]}}}}}";

static const char MORE_WATER[] = "{\"sources\": {\"tap\": {\"rate\": 0.04}}}";

enum { EDIT_FRAME = 29, LAST_FRAME = 44 };

static registry *all;
static fault why;

static int enter(void **state) {
    if (workspace_enter(state) != 0) return -1;
    all = sample_registry(NULL);
    return 0;
}

static int leave(void **state) {
    registry_close(all);
    return workspace_leave(state);
}

/* Left as a crash would leave it, with no checkpoint at its last frame. */
static session *record_as_another_release(const char *text, const record_plan *plan, bool edits) {
    session *subject = NULL;
    session_options options = {.pace = PACE_FAST, .recorded = true, .paused = true, .plan = plan};
    assert_int_equal(registry_create(all, sample_scene(text), &options, &subject, &why), DRENCH_OK);
    sample_step(subject, NULL, EDIT_FRAME);
    sample_step(subject, edits ? MORE_WATER : NULL, LAST_FRAME - EDIT_FRAME);
    const char *path = sample_recording_path(session_manifest(subject)->id);
    workspace_copy(path, "old.drench");
    workspace_sql("old.drench", "UPDATE releases SET release = '0.0.1'; UPDATE run SET release = '0.0.1', "
                                "scene = replace(scene, '[0,-11', '[0,-10'), checksum = NULL");
    sample_restart(&all, &subject);
    workspace_copy("old.drench", path);
    sample_restart(&all, &subject);
    assert_int_equal(sample_state(subject), SESSION_PAUSED);
    return subject;
}

typedef struct {
    frame *whole;
    frame_view view;
    cJSON *stats;
} seen;

static seen look_at(frame *whole) {
    seen at = {.whole = whole};
    assert_int_equal(frame_view_read(&at.view, at.whole, &why), DRENCH_OK);
    at.stats = json_parse(frame_stats(at.whole));
    return at;
}

static seen look(session *subject, int64_t number) {
    frame *whole = NULL;
    assert_int_equal(session_read_frame(subject, number, &whole, &why), DRENCH_OK);
    return look_at(whole);
}

static void edit_world(world *sim, scene **current, const char *patch) {
    scene *next = NULL;
    scene_report report = {0};
    assert_int_equal(scene_edit(*current, patch, strlen(patch), NULL, &next, &report), DRENCH_OK);
    assert_int_equal(world_edit(sim, scene_definition(next), &why), DRENCH_OK);
    scene_report_clear(&report);
    scene_destroy(*current);
    *current = next;
}

/* The frame after `number`, had the other release left a checkpoint there: the best that this one could do. */
static seen look_past_a_checkpoint(const char *text, int number) {
    const world_options options = {0};
    scene *current = sample_scene(text);
    world *sim = NULL;
    assert_int_equal(world_create(scene_definition(current), &options, &sim, &why), DRENCH_OK);
    for (int reached = 1; reached <= number; reached++) {
        assert_int_equal(world_advance(sim, &why), DRENCH_OK);
        if (reached == EDIT_FRAME) edit_world(sim, &current, MORE_WATER);
    }
    edit_world(sim, &current, text == FLAT ? "{\"gravity\": [0, -10]}" : "{\"gravity\": [0, -10, 0]}");
    void *bytes = NULL;
    size_t size = 0;
    assert_int_equal(world_save(sim, &bytes, &size, &why), DRENCH_OK);
    world_destroy(sim);
    snapshot_drop_warm_starts(bytes, size);
    assert_int_equal(world_restore(scene_definition(current), &options, bytes, size, &sim, &why), DRENCH_OK);
    assert_int_equal(world_advance(sim, &why), DRENCH_OK);
    char *stats = scene_stats_json(sim);
    frame *next = NULL;
    assert_int_equal(frame_capture(sim, stats, &next, &why), DRENCH_OK);
    free(stats);
    free(bytes);
    world_destroy(sim);
    scene_destroy(current);
    return look_at(next);
}

static void forget(seen *at) {
    cJSON_Delete(at->stats);
    frame_view_free(&at->view);
    frame_release(at->whole);
}

static double liquid(const seen *at, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(cJSON_GetObjectItem(at->stats, "liquid"), key));
}

static double distance(const float *one, const float *other) {
    return hypotf(hypotf(one[0] - other[0], one[1] - other[1]), one[2] - other[2]);
}

/* The particles that cloth and drains have taken between two frames. */
static double particles_taken(const seen *before, const seen *after) {
    return round((liquid(after, "absorbed") + liquid(after, "drained") - liquid(before, "absorbed") -
                  liquid(before, "drained")) /
                 liquid(after, "particle_volume"));
}

/* Of the particles that were there a frame before, and that both still have. */
static double mean_particle_distance(const seen *before, const seen *one, const seen *other) {
    const frame_tensor *old = frame_view_find(&before->view, "liquid.id");
    const frame_tensor *ids[] = {frame_view_find(&one->view, "liquid.id"), frame_view_find(&other->view, "liquid.id")};
    const float *places[] = {frame_view_find(&one->view, "liquid.position")->data,
                             frame_view_find(&other->view, "liquid.position")->data};
    const int64_t newest = old->info.shape[0] ? ((const int64_t *)old->data)[old->info.shape[0] - 1] : -1;
    double sum = 0;
    int count = 0;
    for (int i = 0; i < ids[0]->info.shape[0]; i++) {
        const int64_t id = ((const int64_t *)ids[0]->data)[i];
        assert_true(i == 0 || id > ((const int64_t *)ids[0]->data)[i - 1]);
        for (int k = 0; id <= newest && k < ids[1]->info.shape[0]; k++) {
            if (((const int64_t *)ids[1]->data)[k] != id) continue;
            sum += distance(places[0] + 3 * i, places[1] + 3 * k);
            count++;
        }
    }
    assert_true(count >= (double)old->info.shape[0] - particles_taken(before, one) - particles_taken(before, other));
    return count ? sum / count : 0;
}

static double furthest_vertex_distance(const seen *one, const seen *other) {
    const frame_tensor *first = frame_view_find(&one->view, "cloths.c.position");
    const float *second = frame_view_find(&other->view, "cloths.c.position")->data;
    double furthest = 0;
    for (int i = 0; i < first->info.shape[0]; i++)
        furthest = fmax(furthest, distance((const float *)first->data + 3 * i, second + 3 * i));
    return furthest;
}

static void assert_same_tensor(const seen *one, const seen *other, const char *name) {
    const frame_tensor *first = frame_view_find(&one->view, name), *second = frame_view_find(&other->view, name);
    if (first) assert_memory_equal(first->data, second->data, first->info.bytes);
}

/* In a frame, particles move by 10 to 15 mm. A frame does not show the part of a drop that wet cloth has taken, so that
 * may take its next drop a little sooner or later, and a drop weighs more than this whole towel. */
static void assert_goes_on_as_from_a_checkpoint(const char *text, session *fork, int number) {
    seen before = look(fork, number), wanted = look_past_a_checkpoint(text, number), got = look(fork, number + 1);
    const bool is_wet = liquid(&before, "absorbed") > 0;
    assert_true(mean_particle_distance(&before, &got, &wanted) < (is_wet ? 1e-3 : 1e-4));
    assert_true(furthest_vertex_distance(&got, &wanted) < (is_wet ? 1e-2 : 1e-5));
    assert_same_tensor(&got, &wanted, "cloths.c.pin");
    assert_same_tensor(&got, &wanted, "obstacles.paddle.transform");
    assert_true(liquid(&got, "initial") == liquid(&wanted, "initial"));
    assert_true(liquid(&got, "emitted") == liquid(&wanted, "emitted"));
    assert_true(liquid(&got, "drained") >= liquid(&before, "drained"));
    assert_true(fabs(liquid(&got, "absorbed") - liquid(&wanted, "absorbed")) < 2.5 * liquid(&got, "particle_volume"));
    assert_true(fabs(liquid(&got, "initial") + liquid(&got, "emitted") - liquid(&got, "free") -
                     liquid(&got, "absorbed") - liquid(&got, "drained")) < 1e-12);
    forget(&before);
    forget(&wanted);
    forget(&got);
}

static void a_fork_at_any_frame_goes_on_from_that_frame(void **state) {
    (void)state;
    const char *const scenes[] = {FLAT, DEEP};
    static const int NUMBERS[] = {0, 1, 17, 23, 25, EDIT_FRAME, EDIT_FRAME + 1, 36, LAST_FRAME - 1};
    for (int i = 0; i < 2; i++) {
        session *parent = record_as_another_release(scenes[i], NULL, true);
        for (size_t k = 0; k < sizeof NUMBERS / sizeof *NUMBERS; k++) {
            session *fork = sample_fork(all, parent, NUMBERS[k]);
            sample_step(fork, NUMBERS[k] == EDIT_FRAME ? MORE_WATER : NULL, 1);
            assert_true(sample_same_frame(parent, fork, NUMBERS[k]));
            assert_goes_on_as_from_a_checkpoint(scenes[i], fork, NUMBERS[k]);
            session_release(fork);
        }
        assert_true(workspace_same("old.drench", sample_recording_path(session_manifest(parent)->id)));
        session_release(parent);
    }
}

static void restarts_and_forks_after_it_give_the_same_bytes(void **state) {
    (void)state;
    session *subject = record_as_another_release(FLAT, NULL, true), *early = sample_fork(all, subject, SESSION_NEWEST);
    sample_step(early, "{\"gravity\": [1, -10]}", 30);
    const manifest unbroken = *session_manifest(early);
    session_release(early);
    sample_step(subject, "{\"gravity\": [1, -10]}", 0);
    for (int i = 0; i < 3; i++) {
        sample_restart(&all, &subject);
        sample_step(subject, NULL, 10);
    }
    early = registry_find(all, unbroken.id);
    session *late = sample_fork(all, subject, LAST_FRAME + 2);
    sample_step(late, NULL, 28);
    assert_true(sample_same_frame(subject, early, LAST_FRAME + 30));
    assert_true(sample_same_frame(subject, late, LAST_FRAME + 30));
    session *const each[] = {subject, early, late};
    for (int i = 0; i < 3; i++) {
        const char *path = sample_recording_path(session_manifest(each[i])->id);
        assert_string_equal(workspace_sql(path, "SELECT group_concat(first || ' ' || release) FROM releases"),
                            "0 0.0.1,45 " DRENCH_VERSION);
        assert_string_equal(workspace_sql(path, "SELECT since || ' ' || release FROM run, course"),
                            "44 " DRENCH_VERSION);
        session_release(each[i]);
    }
}

/* The towel spans the tank, and takes up its first liquid after the checkpoint. */
static void waterproof_cloth_gives_back_only_to_the_side_that_wetted_it(void **state) {
    (void)state;
    static const char *const ENDS[] = {"[0, 0.5], [1, 0.5]", "[1, 0.5], [0, 0.5]"};
    for (int i = 0; i < 2; i++) {
        char text[1024];
        snprintf(
            text, sizeof text,
            "{\"domain\": {\"size\": [1, 1], \"cell\": 0.025}, \"gravity\": [0, -11], \"time\": {\"fps\": 100},"
            "\"sources\": {\"tap\": {\"shape\": {\"type\": \"box\", \"min\": [0.3, 0.55], \"max\": [0.7, 0.6]},"
            "\"rate\": 0.1, \"start\": 0.25, \"stop\": 0.35}}, \"cloths\": {\"c\": {\"shape\": {\"type\": \"strip\","
            "\"points\": [%s], \"resolution\": 20}, \"pins\": {\"a\": {\"at\": [\"all\"]}},"
            "\"material\": {\"preset\": \"towel\", \"permittivity\": 0, \"absorbency\": 10}}}}",
            ENDS[i]);
        session *subject = record_as_another_release(text, NULL, false);
        sample_step(subject, "{\"cloths\": {\"c\": {\"material\": {\"absorbency\": 0.01}}}}", 40);
        seen before = look(subject, LAST_FRAME), after = look(subject, SESSION_NEWEST);
        assert_true(liquid(&before, "absorbed") > 0.002);
        assert_true(liquid(&after, "absorbed") < liquid(&before, "absorbed") / 2);
        const frame_tensor *places = frame_view_find(&after.view, "liquid.position");
        for (int k = 0; k < places->info.shape[0]; k++) assert_true(((const float *)places->data)[3 * k + 1] > 0.5);
        forget(&before);
        forget(&after);
        session_release(subject);
    }
}

/* The first has its tensors at frame 40, and the second has none that a world can be put into. */
static void a_run_that_kept_only_some_tensors_goes_on_too(void **state) {
    (void)state;
    static const record_plan PLANS[] = {{10, ""}, {1, "liquid.position,"}};
    for (int i = 0; i < 2; i++) {
        session *subject = record_as_another_release(FLAT, &PLANS[i], false);
        sample_step(subject, NULL, 3);
        session *fork = sample_fork(all, subject, LAST_FRAME + 1);
        sample_step(subject, NULL, 3);
        sample_step(fork, NULL, 5);
        assert_true(sample_same_frame(subject, fork, 50));
        seen last = look(subject, 50);
        assert_true(fabs(liquid(&last, "emitted") - 0.03 * 0.5) < liquid(&last, "particle_volume"));
        forget(&last);
        session_release(fork);
        session_release(subject);
    }
}

/* The edits of 0.4.0 have no checksum, and its cotton had one stretch. */
static void an_edit_that_named_a_preset_keeps_the_values_of_its_release(void **state) {
    (void)state;
    for (int is_old = 0; is_old < 2; is_old++) {
        session *subject = sample_paused(all, FLAT, true);
        sample_step(subject, "{\"cloths\": {\"c\": {\"material\": \"cotton\"}}}", 1);
        workspace_copy(sample_recording_path(session_manifest(subject)->id), "edited.drench");
        session_release(subject);
        if (is_old) workspace_sql("edited.drench", "UPDATE edits SET checksum = NULL");

        recording *file = NULL;
        char *text = NULL;
        assert_int_equal(recording_open("edited.drench", RECORDING_READ, &file, &why), DRENCH_OK);
        assert_int_equal(replay_present_scene(file, &text, &why), DRENCH_OK);
        assert_non_null(strstr(text, is_old ? "\"stretch\":5360," : "\"stretch\":[3950,10400],"));
        free(text);
        recording_close(file);
    }
}

#define takeover_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        takeover_test(a_fork_at_any_frame_goes_on_from_that_frame),
        takeover_test(restarts_and_forks_after_it_give_the_same_bytes),
        takeover_test(waterproof_cloth_gives_back_only_to_the_side_that_wetted_it),
        takeover_test(a_run_that_kept_only_some_tensors_goes_on_too),
        takeover_test(an_edit_that_named_a_preset_keeps_the_values_of_its_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
