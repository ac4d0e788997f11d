/* Each mistake is refused once, at its place, and says what to do. */
#include "scene/json/findings.h"
#include "support/scene_cases.h"

#include <stdlib.h>
#include <string.h>

#define SQUARE "cloths.tarp.shape.resolution=[2,2];cloths.tarp.positions="

/* clang-format off */

static void types_and_ranges(void **state) {
    (void)state;
    EXPECT(errors, CASES_TARP, /* a cloth that absorbs, but has no mesh to be measured */
        {"cloths.tarp.material=\"towel\";cloths.tarp.shape={\"type\":\"mesh\",\"vertices\":[[0,0,0],[1,0,0],[0,0,1]],\"triangles\":[[0,1,3]]}",
         "/cloths/tarp/shape/triangles/0/2", "there is no vertex 3"});
    EXPECT(errors, CASES_TARP,
        {"domain=null", "/domain/size", "missing"},
        {"domain=[1,1,1]", "/domain", "an object"},
        {"domain.size=[1]", "/domain/size", "3 numbers, or of 2"},
        {"domain.size=[1,-1,1]", "/domain/size/1", "above 0"},
        {"domain.cell=0", "/domain/cell", "from 1e-6 to 10000 m, not 0"},
        {"domain.open=\"y-\"", "/domain/open", "a list"},
        {"version=2", "/version", "must be 1"},
        {"name=1", "/name", "text"},
        {"time.fps=\"30\"", "/time/fps", "not the text \"30\""},
        {"time={\"duration\":null}", "/time/duration", "leave a key out"},
        {"gravity=[0,-9.81]", "/gravity", "3 numbers, as domain.size is"},
        {"gravity=[0,-9,81,0]", "/gravity", "decimals take a point"},
        {"air.wind=[0,0,1001]", "/air/wind/2", "1000 m/s"},
        {"seed=1.5", "/seed", "whole"},
        {"seed=9007199254740992", "/seed", "9007199254740991"},
        {"solver.particles_per_cell=3", "/solver/particles_per_cell", "from 4 to 64"},
        {"solver.cfl=5", "/solver/cfl", "from 0.1 to 4"},
        {"sources=[]", "/sources", "a key for each name"},
        {"sources.tap.rate=null", "/sources/tap/rate", "missing"},
        {"sources.tap.shape.type=null", "/sources/tap/shape/type", "box, sphere, cylinder"},
        {"sources.tap.shape.type=1", "/sources/tap/shape/type", "one of box"},
        {"sinks.my drain.shape=" BOX("0,0,0", "1,1,1"), "/sinks/my drain", "a name must be"},
        {"cloths.tarp=1", "/cloths/tarp", "an object"},
        {"cloths.tarp.shape.resolution=[1,9]", "/cloths/tarp/shape/resolution/0", "from 2"},
        {"cloths.tarp.shape.resolution=[9,9,9]", "/cloths/tarp/shape/resolution", "2 items"},
        {"cloths.tarp.material=1", "/cloths/tarp/material", "a name or an object"},
        {"cloths.tarp.material.leak_strain=0", "/cloths/tarp/material/leak_strain", "above 0"},
        {"cloths.tarp.prestrain=-1", "/cloths/tarp/prestrain", "from -0.9"},
        {"view.colors.cloth=\"red\"", "/view/colors/cloth", "a colour"},
        {"view.colors.cloth=\"#ff88001\"", "/view/colors/cloth", "a colour"});
}

static void the_nearest_name_is_suggested(void **state) {
    (void)state;
    EXPECT(errors, CASES_TARP,
        {"gravty=[0,0,0]", "/gravty", "did you mean \"gravity\"?"},
        {"cloth={}", "/cloth", "did you mean \"cloths\"?"},
        {"tiem={}", "/tiem", "did you mean \"time\"?"},
        {"domain.cell_size=1", "/domain/cell_size", "did you mean \"cell\"?"},
        {"sources.tap.shape.centre=1", "/sources/tap/shape/centre", "did you mean \"center\"?"},
        {"air.descripton=\"\"", "/air/descripton", "did you mean \"description\"?"},
        {"view.colours={}", "/view/colours", "did you mean \"colors\"?"},
        {"duration=2", "/duration", "belongs inside \"time\""},
        {"cloths.tarp.stretch=2", "/cloths/tarp/stretch", "belongs inside \"material\""},
        {"time.quux=1", "/time/quux", "the keys here are duration, fps"},
        {"time.\x1B[2J=1", "/time/\x1B[2J", "\"?[2J\""},
        {"sources.tap.shape.type=\"Sphere\"", "/sources/tap/shape/type", "did you mean \"sphere\"?"},
        {"sources.tap.shape.type=\"blob\"", "/sources/tap/shape/type", "box, sphere, cylinder"},
        {"cloths.tarp.material=\"ruber\"", "/cloths/tarp/material", "did you mean \"rubber\"?"},
        {"cloths.tarp.material.preset=\"tarpaulin\"", "/cloths/tarp/material/preset", "did you mean \"tarp\"?"},
        {"cloths.tarp.pins.rim.at=[\"u-\",\"corner\"]", "/cloths/tarp/pins/rim/at/1", "did you mean \"corners\"?"});
}

static void dimensions_must_agree(void **state) {
    (void)state;
    EXPECT(errors, CASES_STRIP,
        {"gravity=[0,-9.81,0]", "/gravity", "2 numbers"},
        {"domain.open=[\"z+\"]", "/domain/open/0", "for 3D scenes"},
        {"cloths.band.pins.left.at=[\"v-\"]", "/cloths/band/pins/left/at/0", "start, end, border, all"},
        {"cloths.band.pins.left.motion=[{\"rotation\":[0,0,1]}]", "/cloths/band/pins/left/motion/0/rotation", "one angle"},
        {"cloths.band.shape={\"type\":\"sheet\",\"origin\":[0,0],\"u\":[1,0],\"v\":[0,1],\"resolution\":[2,2]}",
         "/cloths/band/shape/type", "for 3D scenes"});
    EXPECT(errors, CASES_TARP,
        {"cloths.tarp.pins.rim.at=[\"end\"]", "/cloths/tarp/pins/rim/at/0", "for 2D scenes"},
        {"sources.tap.motion=[{\"rotation\":90}]", "/sources/tap/motion/0/rotation", "3 numbers"});
}

static void domain_and_time(void **state) {
    (void)state;
    EXPECT(errors, "{\"domain\":{\"size\":[1,1,1],\"cell\":1}}",
        {"domain.size=[4097,1]", "/domain/cell", "4096 a side"},
        {"domain.size=[1024,1024,1025]", "/domain/cell", "1073741824 in all"},
        {"domain.size=[1e8,1e8,1e8];domain.cell=1e-6", "/domain/cell", "4096 a side"},
        {"domain.size=[1,0.49,1]", "/domain/size/1", "less than half a cell"},
        {"time={\"duration\":1e9,\"fps\":1e7}", "/time/duration", "frames"});
    EXPECT(warnings, "{\"domain\":{\"size\":[1,1,1],\"cell\":1}}",
        {"domain.size=[1,1,1.4]", "/domain/size/2", "becomes 1 m"},
        {"domain.origin=[0,-2e6,0]", "/domain/origin", "coarse"},
        {"time.duration=0.01", "/time/duration", "frame 0"});
    EXPECT_CLEAN("{\"domain\":{\"cell\":1}}", "domain.size=[4096,4096]", "domain.size=[1024,1024,1024]");
}

static void fills_sources_and_sinks(void **state) {
    (void)state;
    EXPECT(errors, CASES_TARP,
        {"fills.f.shape=" BOX("0,0.5,0", "1,0.4,1"), "/fills/f/shape/max/1", "at least min's 0.5"},
        {"fills.f.shape=" ROD("0,0,0", "0,0,0"), "/fills/f/shape/to", "differ"},
        {"fills.f.shape=" BOX("0,-1,0", "1,0,1"), "/fills/f/shape", "outside"},
        {"fills.f.shape=" ROD("-1,0.8,0.5", "0.8,-1,0.5"), "/fills/f/shape", "outside"},
        {"sources.tap.shape.center=[-0.04,-0.04,0.5]", "/sources/tap/shape", "outside"},
        {"sources.tap.start=2;sources.tap.stop=1", "/sources/tap/stop", "before start"},
        {"sources.tap.rate=1e5", "/sources/tap/rate", "in one frame"},
        {"sources.tap.motion=[{\"time\":1},{\"time\":1}]", "/sources/tap/motion/1/time", "later"},
        {"sources.tap.motion=[{},{\"time\":1}]", "/sources/tap/motion/0/time", "lone key"},
        {"sources.tap.motion=[{\"offset\":[0,40,0]}]", "/sources/tap/motion/0/offset", "1200 m/s"},
        {"sources.tap.motion=[{\"time\":1},{\"time\":1.001,\"offset\":[2,0,0]}]", "/sources/tap/motion/1/offset", "2000 m/s"},
        {"domain.cell=0.005;fills.f.shape=" BOX("0,0,0", "1,0.8,1"), "/fills", "51200000 particles"});
    EXPECT(warnings, CASES_TARP,
        {"sinks.s.shape=" BOX("2,0,0", "3,1,1"), "/sinks/s/shape", "outside"},
        {"sources.tap.motion=[{\"time\":0,\"rotation\":[0,9,0]},{\"time\":1}]", "/sources/tap/motion/0", "passed over"},
        {"domain.cell=0.005;sources.tap.rate=0.4", "/sources", "51200000 particles"});
    EXPECT_CLEAN(CASES_TARP,
        "fills.f.shape=" BOX("0,0,0", "1,0,1"),
        "fills.f.shape=" BOX("-1e6,-1e6,-1e6", "1e6,0.1,1e6"),
        "fills.f.shape=" ROD("-1,0.9,0.5", "0.9,-1,0.5"),
        "domain.cell=0.005;sources=null;fills.f.shape=" BOX("0,0,0", "1,0.78,1"),
        "sources.tap.shape.center=[-0.03,-0.03,0.5]",
        "sources.tap.shape.center=[2,0.5,0.5];sources.tap.motion=[{\"time\":1,\"offset\":[-1.5,0,0]}]",
        "sources.tap.motion=[{\"time\":0},{\"time\":1,\"offset\":[1000,0,0]}]",
        "sources.tap.rate=1e5;sources.tap.start=2",
        "sources.tap.rate=0;sources.tap.stop=0");
}

static void cloth_shapes(void **state) {
    (void)state;
    EXPECT(errors, CASES_TARP,
        {"cloths.tarp.shape.u=[0,0,0]", "/cloths/tarp/shape/u", "some length"},
        {"cloths.tarp.shape.v=[-0.1,0,0.017]", "/cloths/tarp/shape/v", "10 degrees"},
        {"cloths.tarp.shape.resolution=[1001,1000]", "/cloths/tarp/shape/resolution", "1001000 vertices"},
        {"cloths.tarp.shape.resolution=[500000,500000]", "/cloths/tarp/shape/resolution", "250000000000 vertices"},
        {"cloths.tarp.shape.u=[7e-5,0,0]", "/cloths/tarp/shape", "at least 1e-05 m"},
        {"cloths.tarp.shape.origin.1=-0.051", "/cloths/tarp/shape", "y- side"},
        {"cloths.tarp.shape.origin.2=0.26", "/cloths/tarp/shape", "vertex 72 starts 0.06 m beyond the domain's z+"},
        {"cloths.tarp.shape.origin.1=2.01;domain.open=[\"y+\"]", "/cloths/tarp/shape", "one domain length"},
        {SQUARE "[[0,0,0],[1,0,0],[0,0,1]]", "/cloths/tarp/positions", "each of the 4 vertices, not 3"},
        {SQUARE "[[0,0,0],[1,0,0],[0,0,1],[1,0,2]]", "/cloths/tarp/positions", "vertex 3"},
        {SQUARE "[[0,0,0],[1,0,0],[0,0,1],[1,0,0]]", "/cloths/tarp/positions", "vertices 1 and 3"},
        {"cloths.tarp.material={\"stretch\":1e9,\"density\":1e-4,\"bend\":1e3}", "/cloths/tarp/material", "its material.stretch"},
        {"cloths.tarp.material={\"stretch\":1e9,\"density\":1e-4}", "/cloths/tarp/material", "its material.stretch"});
    EXPECT(errors, CASES_STRIP,
        {"cloths.band.shape.points=[[0,0]]", "/cloths/band/shape/points", "from 2 to 1e5"},
        {"cloths.band.shape.closed=true", "/cloths/band/shape/points", "at least 3"},
        {"cloths.band.shape.closed=\"yes\"", "/cloths/band/shape/closed", "true or false"},
        {"cloths.band.shape.points=[[0,0],[1,0],[1,1]];cloths.band.shape.closed=true;cloths.band.shape.resolution=2", "/cloths/band/shape/resolution", "at least 3"},
        {"cloths.band.shape.points=[[0,0],[0,0]]", "/cloths/band/shape", "edges are 0 m"},
        {"cloths.band.shape.points=[[0,0],[1,0],[0,0]];cloths.band.shape.resolution=4", "/cloths/band/shape", "1 and 2"});
    EXPECT(warnings, CASES_TARP,
        {"cloths.tarp.material.bend=1e5", "/cloths/tarp/material", "its material.bend"},
        {"cloths.tarp.wetness=0.5", "/cloths/tarp/wetness", "absorbs nothing"},
        {"cloths.tarp.material.absorbency=0.001", "/cloths/tarp/material", "drips only whole ones"},
        {"cloths.tarp.prestrain=0.11", "/cloths/tarp/prestrain", "past its max_strain"},
        {SQUARE "[[0,0,0],[1,0,0],[0,0,1],[1,0,1]]", "/cloths/tarp/positions", "a strain of 0.25"});
    EXPECT_CLEAN(CASES_TARP,
        "cloths.tarp.shape.v=[-0.1,0,0.018]",
        "cloths.tarp.shape.origin.1=-0.05",
        "cloths.tarp.shape.origin.1=2;domain.open=[\"y+\"]",
        "cloths.tarp.prestrain=0.1");
}

static void pins(void **state) {
    (void)state;
    EXPECT(errors, CASES_TARP,
        {"cloths.tarp.pins.rim={}", "/cloths/tarp/pins/rim", "exactly one of the keys at, vertices, region"},
        {"cloths.tarp.pins.rim.vertices=[0]", "/cloths/tarp/pins/rim", "exactly one"},
        {"cloths.tarp.pins.rim={\"vertices\":[80,81]}", "/cloths/tarp/pins/rim/vertices/1", "from 0 to 80"},
        {"cloths.tarp.pins.rim={\"vertices\":[]}", "/cloths/tarp/pins/rim", "holds no vertex"},
        {"cloths.tarp.pins.rim.at=[]", "/cloths/tarp/pins/rim", "holds no vertex"},
        {"cloths.tarp.pins.a.region=" BOX("0,0,0", "1,0.4,1"), "/cloths/tarp/pins/a", "holds no vertex"},
        {"cloths.tarp.pins.z.at=[\"corners\"]", "/cloths/tarp/pins/z", "before it by name"});
    EXPECT_CLEAN(CASES_TARP, "cloths.tarp.pins.a.at=[\"corners\"]", "cloths.tarp.pins.z.vertices=[0,40]");
}

static void settings(void **state) {
    (void)state;
    EXPECT(errors, CASES_TARP,
        {"seed", "", "PATH=JSON"},
        {"=1", "", "a path is"},
        {"time..fps=1", "/time", "a path is"},
        {"name=Rain", "/name", "double quotes"},
        {"seed=", "/seed", "empty"},
        {"gravity=[0,1", "/gravity", "ends early"},
        {"air={\"gusts\":1,\"gusts\":1}", "/air/gusts", "repeated"},
        {"domain.size.3=1", "/domain/size", "no such item"},
        {"domain.cell.x=1", "/domain/cell", "no keys"},
        {"\xE9=1", "", "UTF-8"});
}

/* clang-format on */

static void expect_too_many(char *text, const char *pointer, const char *words) {
    EXPECT(errors, CASES_STRIP, {text, pointer, words});
    free(text);
}

static void counts_have_limits(void **state) {
    (void)state;
    expect_too_many(cases_repeat("fills={", "\"f", "\":{}", 1025, "}"), "/fills", "1024");
    expect_too_many(cases_repeat("cloths.band.pins={", "\"p", "\":{}", 257, "}"), "/cloths/band/pins", "256");
    expect_too_many(cases_repeat("name=\"", "é", NULL, 501, "\""), "/name", "1000 characters");
    expect_too_many(cases_repeat("cloths.band.pins.left.motion=[", "{}", NULL, 100001, "]"),
                    "/cloths/band/pins/left/motion", "1e5 items");
    expect_too_many(cases_repeat("cloths.band.pins.a={\"at\":[\"end\"],\"motion\":[{}]};cloths.band.pins.left.motion=[",
                                 "{\"time\":", "}", 100000, "]"),
                    "/cloths/band/pins/left/motion", "keys in all");
    expect_too_many(cases_repeat("cloths={", "\"c",
                                 "\":{\"material\":{\"bend\":0},"
                                 "\"shape\":{\"type\":\"strip\",\"points\":[[0,0],[1,0]],\"resolution\":10000}}",
                                 101, "}"),
                    "/cloths", "1010000 vertices in all");
}

static void every_mistake_is_reported_at_once(void **state) {
    (void)state;
    static const char *const PLACES[] = {
        "/gravty",           "/time/fps", "/sources/tap/rate", "/sources/tap/shape", "/cloths/tarp/material/bend",
        "/cloths/tarp/shape"};
    scene *parsed = NULL;
    scene_report report = {0};
    cases_parse(CASES_TARP,
                "time.fps=-1;sources.tap.rate=\"fast\";sources.tap.shape.center.0=9;gravty=1;"
                "cloths.tarp.material.bend=-1;cloths.tarp.shape.origin.0=9",
                &parsed, &report);
    assert_int_equal(report.error_count, CASES_COUNT(PLACES));
    for (size_t i = 0; i < CASES_COUNT(PLACES); i++) assert_string_equal(report.errors[i].pointer, PLACES[i]);
    scene_report_clear(&report);
}

static void a_flood_of_mistakes_is_cut_short(void **state) {
    (void)state;
    char *text = cases_repeat("{", "\"k", "\":0", 5000, "}");
    scene *parsed = NULL;
    scene_report report = {0};
    assert_int_equal(cases_parse(text, NULL, &parsed, &report), DRENCH_INVALID);
    assert_int_equal(report.error_count, FINDINGS_MAX + 1);
    assert_non_null(strstr(report.errors[FINDINGS_MAX].detail, "more mistakes"));
    scene_report_clear(&report);
    free(text);
}

static void long_text_is_quoted_in_whole_characters(void **state) {
    (void)state;
    char *text = cases_repeat("x", "防防防防防防防防防防防防防防防防防防防防防防防防防防防防防防", NULL, 1, "");
    for (int skipped = 0; skipped < 2; skipped++) {
        excerpt quoted = excerpt_of(text + skipped);
        assert_string_equal(quoted.text + strlen(quoted.text) - strlen("防..."), "防...");
    }
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_and_ranges),
        cmocka_unit_test(the_nearest_name_is_suggested),
        cmocka_unit_test(dimensions_must_agree),
        cmocka_unit_test(domain_and_time),
        cmocka_unit_test(fills_sources_and_sinks),
        cmocka_unit_test(cloth_shapes),
        cmocka_unit_test(pins),
        cmocka_unit_test(settings),
        cmocka_unit_test(counts_have_limits),
        cmocka_unit_test(every_mistake_is_reported_at_once),
        cmocka_unit_test(a_flood_of_mistakes_is_cut_short),
        cmocka_unit_test(long_text_is_quoted_in_whole_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
