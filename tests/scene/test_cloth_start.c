/* What a scene may say of cloth from a mesh, and of where cloth starts. */
#include "support/expect.h"
#include "support/scene_cases.h"

/* clang-format off */
static const char FLAT[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]},
    "cloths": {"a": {"shape": {"type": "sheet", "origin": [0.25, 0.5, 0.25], "u": [0.5, 0, 0], "v": [0, 0, 0.5],
                               "resolution": [5, 5]}}}});

static const char LINE[] = CASES_JSON({
    "domain": {"size": [1, 1]},
    "cloths": {"a": {"shape": {"type": "strip", "points": [[0.25, 0.5], [0.75, 0.5]], "resolution": 5}}}});

#define MESH(points, triangles) "{\"type\":\"mesh\",\"vertices\":[" points "],\"triangles\":[" triangles "]}"
#define CORNER "[0.1,0.1,0.1],[0.5,0.1,0.1],[0.1,0.1,0.5]"
#define PATCH "cloths.a.shape=" MESH(CORNER, "[0,1,2]")
#define SHEET(origin, u, v, side) \
    "cloths.b.shape={\"type\":\"sheet\",\"origin\":[" origin "],\"u\":[" u "],\"v\":[" v "],\"resolution\":[" side "," side "]}"
#define STRIP(name, points, count) "cloths." name ".shape={\"type\":\"strip\",\"points\":[" points "],\"resolution\":" count "}"
#define SOLID "obstacles.o.shape="
#define BALL(center, radius) "{\"type\":\"sphere\",\"center\":[" center "],\"radius\":" radius "}"
#define SPIKE(top) MESH("[0.3,0.1,0.3],[0.5,0.1,0.3],[0.3,0.1,0.5],[0.33," top ",0.31]", "[0,1,2],[0,1,3],[1,2,3],[0,2,3]")

TEST(mistakes_in_a_mesh_of_cloth_are_named) {
    EXPECT(errors, FLAT,
        {PATCH ";cloths.a.pins.p.at=[\"u-\"]", "/cloths/a/pins/p/at", "a mesh has no sides"},
        {PATCH ";cloths.a.pins.p.vertices=[3]", "/cloths/a/pins/p/vertices/0", "from 0 to 2"},
        {PATCH ";cloths.a.positions=[[0,0,0],[1,0,0]]", "/cloths/a/positions", "each of the 3 vertices"},
        {PATCH ";cloths.a.shape.uvs=[[0,0],[1,0],[0,1],[1,1]]", "/cloths/a/shape/uvs", "each of the 3 vertices"},
        {PATCH ";cloths.a.shape.offset=[0.6,0,0]", "/cloths/a/shape", "vertex 1 starts 0.1 m beyond"},
        {PATCH ";cloths.a.shape.scale=1e-6", "/cloths/a/shape", "its edges are 4e-07 m long"},
        {"cloths.a.shape=" MESH("[0,0,0],[0.5,0,0],[1,0,0]", "[0,1,2],[0,0,1]"), "/cloths/a/shape", "has any area"},
        {"cloths.a.shape=" MESH(CORNER ",[1,1,1]", "[0,1,2]") ";cloths.a.pins.p.vertices=[3]", "/cloths/a/pins/p", "holds no vertex"},
        {"cloths.a.shape=" SPIKE("0.4") ";cloths.a.pins.p.at=[\"border\"]", "/cloths/a/pins/p", "holds no vertex"});
    EXPECT(errors, LINE, {PATCH, "/cloths/a/shape/type", "3D"});
    EXPECT(warnings, FLAT, {PATCH ";cloths.a.prestrain=0.5", "/cloths/a/prestrain", "past its max_strain"});
}

TEST(cloth_that_cuts_cloth_gets_a_warning) {
    EXPECT(warnings, FLAT,
        {SHEET("0.41,0.3,0.3", "0,0.37,0", "0,0,0.33", "4"), "/cloths/b/shape", "cutting the cloth \"a\" near [0.41, 0.5,"},
        /* Exactly along edges of both. */
        {SHEET("0.5,0.25,0.25", "0,0.5,0", "0,0,0.5", "5"), "/cloths/b/shape", "cutting the cloth \"a\""},
        {SHEET("0.3,0.5,0.3", "0.2,0,0", "0,0,0.2", "3"), "/cloths/b/shape", "in the same place as the cloth \"a\""},
        {"cloths.a.shape=" MESH(CORNER ",[0.2,0,0.2],[0.2,0.3,0.2],[0.4,0.3,0.4]", "[0,1,2],[3,4,5]"), "/cloths/a/shape", "cutting itself"});
    EXPECT(warnings, LINE,
        {STRIP("b", "[0.5,0.25],[0.5,0.75]", "5"), "/cloths/b/shape", "cutting the cloth \"a\" near [0.5, 0.5]"},
        {STRIP("a", "[0.1,0.5],[0.8,0.5],[0.6,0.8],[0.43,0.2]", "30"), "/cloths/a/shape", "cutting itself"});
}

TEST(cloth_that_cuts_an_obstacle_gets_a_warning) {
    static const char WORDS[] = "the obstacle \"o\"";
    EXPECT(warnings, FLAT,
        {SOLID BOX("0.1,0.1,0.1", "0.9,0.9,0.9"), "/cloths/a/shape", WORDS},
        {SOLID BOX("0.4,0.1,0.4", "0.6,0.502,0.6"), "/cloths/a/shape", WORDS},
        /* Between its edges. */
        {SOLID BALL("0.34,0.4,0.28", "0.102"), "/cloths/a/shape", WORDS},
        {SOLID BOX("0.33,0.1,0.26", "0.35,0.9,0.28"), "/cloths/a/shape", WORDS},
        {SOLID SPIKE("0.52"), "/cloths/a/shape", WORDS},
        {SOLID SPIKE("0.9") ";" PATCH ";cloths.a.shape.scale=0.05;cloths.a.shape.offset=[0.33,0.2,0.33]", "/cloths/a/shape", WORDS},
        {SOLID ROD("0.25,0.5,0.1", "0.25,0.5,0.9"), "/cloths/a/shape", "pin the part that is inside"});
    EXPECT(warnings, LINE, {SOLID BALL("0.7,0.48", "0.03"), "/cloths/a/shape", WORDS});
}

TEST(touching_is_not_cutting) {
    EXPECT_CLEAN(FLAT,
        SOLID BOX("0.4,0.1,0.4", "0.6,0.5,0.6"),
        SOLID BALL("0.34,0.4,0.28", "0.1"),
        SOLID SPIKE("0.5"),
        SOLID MESH("[0,0.5,0],[1,0.5,0],[0,0.5,1]", "[0,1,2]"),
        SOLID ROD("0.25,0.5,0.1", "0.25,0.5,0.9") ";cloths.a.pins.hoist.at=[\"u-\"]",
        SHEET("0.5,0.5,0.25", "0,0.3,0", "0,0,0.5", "5"),
        SHEET("0.41,0.5,0.3", "0,0.3,0", "0,0,0.33", "4"),
        SHEET("0.75,0.5,0.25", "0.2,0,0", "0,0,0.5", "5"),
        SHEET("0.25,0.501,0.25", "0.5,0,0", "0,0,0.5", "5"),
        "cloths.a.shape=" SPIKE("0.4"));
    EXPECT_CLEAN(LINE, STRIP("b", "[0.5,0.5],[0.5,0.75]", "5"), SOLID BOX("0.4,0.1", "0.6,0.5"));
}
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_a_mesh_of_cloth_are_named),
        cmocka_unit_test(cloth_that_cuts_cloth_gets_a_warning),
        cmocka_unit_test(cloth_that_cuts_an_obstacle_gets_a_warning),
        cmocka_unit_test(touching_is_not_cutting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
