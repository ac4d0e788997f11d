/* Liquid that comes and goes: sources, sinks, open sides, and the ledger of them. */
#include "support/trial.h"

#include <string.h>

/* clang-format off */
/* A weightless jet, too thin to make a liquid cell, of 400 particles a second. */
static const char JET[] = CASES_JSON({
    "domain": {"size": [2, 1], "cell": 0.02}, "gravity": [0, 0],
    "sources": {"s": {"shape": {"type": "box", "min": [0.1, 0.45], "max": [0.1, 0.55]}, "rate": 0.04, "velocity": [3, 0]}}});

/* Filled by a tap, and emptied by a drain and over an open side. */
static const char BASIN[] = CASES_JSON({
    "domain": {"size": [0.36, 0.3, 0.15], "cell": 0.03, "open": ["x+"]},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0, 0], "max": [0.24, 0.12, 0.15]}}},
    "sources": {"s": {"shape": {"type": "sphere", "center": [0.1, 0.06, 0.07], "radius": 0.04}, "rate": 0.003}},
    "sinks": {"k": {"shape": {"type": "cylinder", "from": [0.2, 0, 0.07], "to": [0.2, 0.02, 0.07], "radius": 0.03}}}});
/* clang-format on */

TEST(a_source_meets_its_rate_from_start_to_stop_at_any_fps) {
    const double rates[] = {2.5, 30, 777};
    for (size_t i = 0; i < CASES_COUNT(rates); i++) {
        trial run = trial_vary(JET, "time.fps=%g;sources.s.start=0.13;sources.s.stop=0.51", rates[i]);
        while (trial_before(&run, 0.8)) {
            world_stats now = trial_stats(&run);
            expect_near(now.emitted, 0.04 * fmax(fmin(now.time, 0.51) - 0.13, 0), 0.501 * now.particle_volume);
        }
        trial_close(&run);
    }
}

TEST(a_jet_has_no_beads_at_any_fps) {
    const double rates[] = {2, 30, 500};
    for (size_t i = 0; i < CASES_COUNT(rates); i++) {
        trial run = trial_vary(JET, "time.fps=%g", rates[i]);
        trial_run_to(&run, 0.5);
        vectors at = trial_vectors(&run, "liquid.position");
        assert_int_equal(at.count, 200);
        for (int id = 0; id < at.count; id++) expect_near(at.at[id][0], 0.1 + 3 * (0.5 - (id + 0.5) / 400), 1e-4);
        expect_near(vectors_mean(at, 1), 0.5, 1e-3);
        expect_near(vectors_most(at, 1) - vectors_least(at, 1), 0.1, 2e-3);
        trial_close(&run);
    }
}

/* Of two random points on a line, 1 - 0.9² lie within a tenth of its length. In a sequence, none or most do. */
TEST(a_shower_falls_at_random) {
    trial run =
        trial_open(JET, "domain.cell=0.005;sources.s.shape.min.1=0;sources.s.shape.max.1=1;sources.s.rate=0.02");
    trial_run_to(&run, 0.5);
    vectors at = trial_vectors(&run, "liquid.position");
    double near = 0;
    for (int id = 1; id < at.count; id++) near += fabsf(at.at[id][1] - at.at[id - 1][1]) < 0.1;
    expect_near(near / at.count, 0.19, 0.04);
    trial_close(&run);
}

TEST(a_moving_source_turns_its_jet_and_adds_its_own_velocity) {
    trial run = trial_open(JET, "sources.s.start=0.1;sources.s.velocity=[1,0];sources.s.motion=["
                                "{\"time\":0.1,\"rotation\":90},{\"time\":1.1,\"rotation\":90,\"offset\":[2,0]}]");
    trial_run_to(&run, 0.4);
    expect_near(vectors_mean(trial_vectors(&run, "liquid.velocity"), 0), 2, 1e-3);
    expect_near(vectors_mean(trial_vectors(&run, "liquid.velocity"), 1), 1, 1e-3);
    expect_near(vectors_mean(trial_vectors(&run, "liquid.position"), 0), 0.1 + 2 * 0.3, 2e-3);
    trial_close(&run);
}

/* The jet needs 0.3 s to get there, and each step takes it most of a cell. */
TEST(a_sink_without_thickness_and_an_open_side_drain_all_that_reaches_them) {
    const char *ends[] = {"sinks.k.shape={\"type\":\"box\",\"min\":[1,0],\"max\":[1,1]}",
                          "domain.size=[1,1];domain.open=[\"x+\"]"};
    for (size_t i = 0; i < CASES_COUNT(ends); i++) {
        trial run = trial_open(JET, ends[i]);
        trial_run_to(&run, 0.5);
        expect_near(trial_stats(&run).drained, 0.04 * 0.2, trial_stats(&run).particle_volume);
        expect_below(vectors_most(trial_vectors(&run, "liquid.position"), 0), 1);
        trial_close(&run);
    }
}

TEST(each_side_is_a_wall_unless_it_is_the_open_one) {
    const char *sides[] = {"x-", "x+", "y-", "y+", "z-", "z+"};
    for (int open = 0; open < SIDES; open++)
        for (int down = open & ~1; down <= (open | 1); down++) {
            trial run = trial_vary(BASIN,
                                   "sources=null;sinks=null;domain.open=[\"%s\"];gravity=[0,0,0];gravity.%d=%d;"
                                   "fills.f.shape={\"type\":\"sphere\",\"center\":[0.18,0.15,0.075],\"radius\":0.02}",
                                   sides[open], down / 2, down & 1 ? 10 : -10);
            trial_run_to(&run, 0.3);
            expect_near(trial_stats(&run).drained, down == open ? trial_stats(&run).initial : 0, 0);
            trial_close(&run);
        }
}

TEST(the_ledger_balances_and_ids_rise_and_never_return) {
    enum { MOST_IDS = 4096 };
    int64_t last_seen[MOST_IDS] = {0}, newest = -1;
    trial run = trial_open(BASIN, NULL);
    do {
        world_stats now = trial_stats(&run);
        expect_percent(now.free + now.absorbed + now.drained, now.initial + now.emitted, 1e-9);
        int count;
        const int64_t *ids = trial_tensor(&run, "liquid.id", &count);
        expect_percent(count * now.particle_volume, now.free, 1e-9);
        for (int row = 0; row < count; row++) {
            assert_in_range(ids[row], row > 0 ? ids[row - 1] + 1 : 0, MOST_IDS - 1);
            assert_true(ids[row] > newest || last_seen[ids[row]] == now.frame - 1);
            last_seen[ids[row]] = now.frame;
        }
        newest = ids[count - 1] > newest ? ids[count - 1] : newest;
    } while (trial_before(&run, 0.6));
    expect_percent(trial_stats(&run).emitted, 0.003 * 0.6, 0.2);
    expect_above(trial_stats(&run).drained, trial_stats(&run).initial / 4);
    trial_close(&run);
}

/* Its particles are all alike but for their birthdays, so each one's place gives its id away. */
TEST(a_row_keeps_its_id_when_others_have_drained) {
    trial run = trial_open(JET, "sinks.k.shape={\"type\":\"box\",\"min\":[0.5,0],\"max\":[0.6,0.5]}");
    trial_run_to(&run, 0.5);
    vectors at = trial_vectors(&run, "liquid.position");
    const int64_t *ids = trial_tensor(&run, "liquid.id", NULL);
    assert_in_range(at.count, 110, 140);
    for (int row = 0; row < at.count; row++)
        expect_near(at.at[row][0], 0.1 + 3 * (0.5 - ((double)ids[row] + 0.5) / 400), 1e-4);
    trial_close(&run);
}

static void expect_failure(const char *text, const char *settings, const char *cause) {
    trial run = trial_open(text, settings);
    fault why = trial_failure(&run, 1);
    assert_int_equal(why.status, DRENCH_FAILED);
    assert_non_null(strstr(why.message, "\"s\""));
    assert_non_null(strstr(why.message, cause));
    trial_close(&run);
}

TEST(a_source_that_cannot_meet_its_rate_fails_the_run_with_the_cause) {
    expect_failure(BASIN, "sinks=null;domain.open=[];sources.s.rate=0.1", "full");
    expect_failure(JET, "sources.s.motion=[{\"time\":0.5,\"offset\":[-1,0]}]", "outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_meets_its_rate_from_start_to_stop_at_any_fps),
        cmocka_unit_test(a_jet_has_no_beads_at_any_fps),
        cmocka_unit_test(a_shower_falls_at_random),
        cmocka_unit_test(a_moving_source_turns_its_jet_and_adds_its_own_velocity),
        cmocka_unit_test(a_sink_without_thickness_and_an_open_side_drain_all_that_reaches_them),
        cmocka_unit_test(each_side_is_a_wall_unless_it_is_the_open_one),
        cmocka_unit_test(the_ledger_balances_and_ids_rise_and_never_return),
        cmocka_unit_test(a_row_keeps_its_id_when_others_have_drained),
        cmocka_unit_test(a_source_that_cannot_meet_its_rate_fails_the_run_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
