/* PLY files as exporters write them, whole and broken. */
#include "scene/mesh/file.h"
#include "scene/mesh/ply_header.h"
#include "support/expect.h"
#include "support/mesh_reading.h"
#include "support/scene_cases.h"
#include "support/workspace.h"

#include <stdio.h>

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define INDICES "property list uchar int vertex_indices\n"
#define START "ply\nformat ascii 1.0\n"
#define HEAD START "element vertex 3\n" XYZ "element face 1\n" INDICES "end_header\n"
#define POINTS "0 0 0\n1.5 0 0\n0 -2 0\n"

static const double TRIANGLE[9] = {0, 0, 0, 1.5, 0, 0, 0, -2, 0};

#define expect_items(list, type, ...)                          \
    do {                                                       \
        const type wanted[] = {__VA_ARGS__};                   \
        assert_int_equal((list).count, CASES_COUNT(wanted));   \
        assert_memory_equal((list).at, wanted, sizeof wanted); \
    } while (0)

static void expect_the_triangle(const char *bytes, size_t length) {
    mesh_file file = read_good(bytes, length);
    assert_int_equal(file.vertices.count, 9);
    assert_memory_equal(file.vertices.at, TRIANGLE, sizeof TRIANGLE);
    expect_items(file.triangles, int32_t, 0, 1, 2);
    assert_int_equal(file.corner_uvs.count, 0);
    mesh_file_clear(&file);
}

static void expect_refusal(const char *bytes, size_t length, const char *words) {
    mesh_file file;
    fault why;
    assert_int_equal(read_copy(bytes, length, &file, &why), DRENCH_INVALID);
    assert_mentions(why.message, words);
}

TEST(the_way_that_text_is_written_changes_nothing) {
    static const char *const FORMS[] = {
        HEAD POINTS "3 0 1 2",
        HEAD "\n0\t0 0 \r\n1,5 0 0\r0\u00A0-2e0 0\n\n3 0 1 2 3 1 1 1\n\n",
        "\xEF\xBB\xBFPLY\r\nformat ascii 1.0\r\nMade by a scanner\r\nobj_info caf\xE9\r\nelement vertex 3\r\n" XYZ
        "comment end_header C:\\maps\\\r\nelement face 1\r\nproperty list uint8 uint32 vertex_index\r\nend_header "
        "\r\n" POINTS "3 0 1 2\r\n",
        START "element face 1\n" INDICES "element vertex 3\n" XYZ "end_header\n3 0 1 2\n" POINTS,
        START "element camera 1\nproperty float x\nelement nothing 700000000\nelement vertex 3\nproperty double z\n"
              "property float nx\nproperty list uchar float weights\nproperty double y\nproperty double x\n"
              "property float s\nelement face 1\nproperty uchar red\n" INDICES "property list uchar float texcoord\n"
              "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n"
              "9\n0 nan 0 0 0 1\n0 -1.#IND 2 7 7 0 1.5 1\n0 1 0 -2 0 1\n255 3 0 1 2 0\n0 1\n",
    };
    for (size_t i = 0; i < CASES_COUNT(FORMS); i++) expect_the_triangle(FORMS[i], strlen(FORMS[i]));
}

static void put(FILE *out, uint64_t bits, int bytes, bool is_big) {
    for (int i = 0; i < bytes; i++) fputc((int)(bits >> 8 * (is_big ? bytes - 1 - i : i) & 0xFF), out);
}

/* Its body starts with a line feed. The caller frees it. */
static char *binary_triangle(bool is_big, const char *index_type, int index_bytes, char line_end, size_t *length) {
    char *bytes = NULL;
    FILE *out = open_memstream(&bytes, length);
    int head = fprintf(out,
                       "ply\nformat binary_%s_endian 1.0\nelement vertex 3\nproperty uchar red\nproperty float x\n"
                       "property short y\nproperty double z\nelement face 1\nproperty list %s %s vertex_indices\n"
                       "end_header\n",
                       is_big ? "big" : "little", index_type, index_type);
    for (int i = 0; i < 3; i++) {
        fputc('\n', out);
        put(out, i == 1 ? 0x3FC00000 : 0, 4, is_big);
        put(out, i == 2 ? 0xFFFE : 0, 2, is_big);
        put(out, 0, 8, is_big);
    }
    for (int i = 0; i < 4; i++) put(out, (uint64_t)(i + 3) % 4, index_bytes, is_big);
    fclose(out);
    for (int i = 0; i < head; i++)
        if (bytes[i] == '\n') bytes[i] = line_end;
    return bytes;
}

TEST(binary_of_either_byte_order_and_any_width_is_read_and_no_part_of_it_is) {
    static const char *const TYPES[] = {"char", "ushort", "int32", "uint64"};
    for (int i = 0; i < 16; i++) {
        size_t length = 0;
        char *bytes = binary_triangle(i & 4, TYPES[i % 4], 1 << i % 4, i & 8 ? '\r' : '\n', &length);
        expect_the_triangle(bytes, length);
        expect_the_triangle(bytes, length + 1); /* with its terminator, as padding */
        for (size_t part = 1; part < length; part++) expect_refusal(bytes, part, "");
        expect_refusal(bytes, length - 1, "face 1 of 1: the file is cut short");
        bytes[length] = 7;
        expect_refusal(bytes, length + 1, "goes on for 1 bytes");
        free(bytes);
    }
}

TEST(polygons_strips_and_both_kinds_of_uv_are_read_in_every_format) {
    static const char *const NAMES[] = {"tests/fuzz/corpus/ply/text.ply", "tests/fuzz/corpus/ply/little.ply",
                                        "tests/fuzz/corpus/ply/big.ply"};
    for (size_t i = 0; i < CASES_COUNT(NAMES); i++) {
        size_t length = 0;
        char *bytes = workspace_read(NAMES[i], &length);
        mesh_file file = read_good(bytes, length);
        expect_items(file.vertices, double, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0.5, 0.5, 1);
        expect_items(file.uvs, double, 0, 0, 1, 0, 1, 1, 0, 1, 0.5, 0.5, 0, 0, 1, 0, 1, 1);
        /* A pyramid, wound outwards: its base is a quad, one side has its own UVs, and the others are two strips. */
        expect_items(file.triangles, int32_t, 3, 2, 1, 1, 0, 3, 0, 1, 4, 1, 2, 4, 4, 2, 3, 3, 0, 4);
        expect_items(file.corner_uvs, int32_t, 3, 2, 1, 1, 0, 3, 5, 6, 7, 1, 2, 4, 4, 2, 3, 3, 0, 4);
        mesh_file_clear(&file);
        free(bytes);
    }
}

TEST(a_broken_file_gets_its_place_and_cause) {
    static const char *const CASES[][2] = {
        {START, "ends before \"end_header\""},
        {"ply\nformat binary 1.0\n", "line 2: \"binary\" is no format"},
        {"ply\nelement vertex 0\n" XYZ "end_header\n", "no \"format\""},
        {START XYZ, "line 3: this property comes before any element"},
        {START "element vertex -1\n", "which \"-1\" is not"},
        {START "element vertex 1,024\n", "which \"1,024\" is not"},
        {START "element vertex 12000001\n", "the limit is 12000000"},
        {START "element face 4000001\n", "the limit is 4000000"},
        {START "element vertex 1\nelement vertex 1\n", "a second \"vertex\""},
        {START "element vertex 3\nproperty real x\n", "line 4: \"real\" is no type"},
        {START "element vertex 3\n" XYZ POINTS, "line 7: \"0\" starts no line of a PLY header"},
        {START "element vertex 3\nproperty float x\nproperty float y\nend_header\n", "x, y and z"},
        {START "element vertex 3\n" XYZ "element face 1\nproperty int a\nend_header\n",
         "no list called vertex_indices"},
        {START "element vertex 3\n" XYZ "element face 0\nend_header\n" POINTS, "no faces"},
        {HEAD POINTS, "face 1 of 1: the file is cut short"},
        {HEAD POINTS "3 0 1 2\n3 0 2 1\n", "line 14: the file goes on"},
        {HEAD "0 0 0\n1.5 0\n0 -2 0\n3 0 1 2\n", "line 11: vertex 2 of 3: this has fewer numbers"},
        {HEAD "0 0 0\n1 500 0 0\n0 -2 0\n3 0 1 2\n", "line 11: vertex 2 of 3: this has more numbers"},
        {HEAD "0 0 0\n1.5 nan 0\n0 -2 0\n3 0 1 2\n", "line 11: vertex 2 of 3: its y is not a number"},
        {HEAD POINTS "3 1 2 3\n", "line 13: face 1 of 1: 3 names no vertex: they count from 0"},
        {HEAD POINTS "3 0 1 1.5\n", "1.5 names no vertex"},
        {HEAD POINTS "2 0 1\n", "at least 3 corners"},
        {HEAD POINTS "-3 0 1 2\n", "-3 is not the length of a list"},
        {START "element vertex 3\n" XYZ "element face 1\n" INDICES
               "property list uchar float texcoord\nend_header\n" POINTS "3 0 1 2 3 0 0 1\n",
         "need 6 numbers in texcoord, not 3"},
    };
    for (size_t i = 0; i < CASES_COUNT(CASES); i++) expect_refusal(CASES[i][0], strlen(CASES[i][0]), CASES[i][1]);
}

TEST(a_header_has_limits) {
    char *elements = cases_repeat(START "comment", "\nelement e 0 ", NULL, PLY_MAX_ELEMENTS + 1, "");
    char *properties = cases_repeat(START "element e 0 ", "\nproperty int p", NULL, PLY_MAX_PROPERTIES + 1, "");
    expect_refusal(elements, strlen(elements), "the limit of 64 elements");
    expect_refusal(properties, strlen(properties), "the limit of 1024 properties");
    free(elements);
    free(properties);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_that_text_is_written_changes_nothing),
        cmocka_unit_test(binary_of_either_byte_order_and_any_width_is_read_and_no_part_of_it_is),
        cmocka_unit_test(polygons_strips_and_both_kinds_of_uv_are_read_in_every_format),
        cmocka_unit_test(a_broken_file_gets_its_place_and_cause),
        cmocka_unit_test(a_header_has_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
