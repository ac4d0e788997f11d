/* OBJ and STL files as exporters write them, whole and broken. */
#include "geometry/mesh/mesh.h"
#include "scene/mesh/polygon.h"
#include "scene/mesh/store.h"
#include "support/expect.h"
#include "support/mesh_reading.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define CORNERS "v 0 0 0\nv 1.5 0 0\nv 0 2 0\n"
#define FACET(a, b, c) "facet normal 0 0 1\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet\n"
#define ONE_FACET FACET("0 0 0", "1.5 0 0", "0 2 0")

static const float TRIANGLE[9] = {0, 0, 0, 1.5f, 0, 0, 0, 2, 0};

static void expect_the_triangle(const char *bytes, size_t length) {
    mesh_file file = read_good(bytes, length);
    assert_int_equal(file.triangles.count, 3);
    for (int i = 0; i < 9; i++) expect_near(file.vertices.at[3 * file.triangles.at[i / 3] + i % 3], TRIANGLE[i], 0);
    mesh_file_clear(&file);
}

static void expect_refusal(const char *bytes, size_t length, const char *words) {
    mesh_file file;
    fault why;
    assert_int_equal(read_copy(bytes, length, &file, &why), DRENCH_INVALID);
    assert_null(file.vertices.at);
    if (!strstr(why.message, words)) fail_msg("\"%s\" lacks \"%s\"", why.message, words);
}

TEST(the_way_it_is_written_changes_nothing) {
    static const char *const FORMS[] = {
        CORNERS "f 1 2 3",
        CORNERS "f -3 -2 3\nv 9 9 9\n",
        "f 1 2 3\n" CORNERS,
        CORNERS "f 1//1 2//1 3//1\n",
        CORNERS "f 1/1/1 2/2/2 3/3/3\n",
        CORNERS "f 1 \\\r\n 2\\ \n3\n",
        CORNERS "g\no caf\xE9\nusemtl \ns off\nl 1 2\np 1\nvp 0.5\nmtllib C:\\a b\\\nf 1 2 3 # a face\n\x1A",
        "\xEF\xBB\xBF# solid\r\n \r\nv\t0  0 -0 1\r\n  v +1.5E+000 0. .0 0.2 0.4 1\r\nv 0 2 0\r\nf 1 2 3 \r\n",
        "v 0 0 0\rv 1,5 0 0\rV 0 2,0 0\rF 1 2 3\r",
        "solid\n" ONE_FACET "endsolid",
        "solid\u00A0part\n" ONE_FACET "endsolid\u00A0part\n",
        "\u00A0solid\xA0part\n\u3000" FACET("0\u00A0"
                                            "0\u202F"
                                            "0",
                                            "1.5\xA0"
                                            "0 0",
                                            "0 2 0\u200B") "endsolid\n",
        "solid_part\n" ONE_FACET "endsolid_part\n\uFEFFsolid\nendsolid\n",
        "v\u00A0"
        "0 0 0\nv 1.5\u00A0"
        "000 0\nv 0 2 0\nf\u00A0"
        "1\u00A0"
        "2 3\n",
        " solid\tfacet 7\r\n" ONE_FACET "endsolid other\r\nsolid empty\nendsolid\n",
        "SOLID\nCOLOR 1 1 1\nFACET NORMAL -1.#IND nan 0\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 15E-001 0 0\nVERTEX 0 2 0\n"
        "END LOOP\nEND FACET\nEND SOLID\n",
    };
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) expect_the_triangle(FORMS[i], strlen(FORMS[i]));
}

TEST(a_broken_file_gets_its_line_and_cause) {
    static const char *const CASES[][2] = {
        {"", "empty"},
        {CORNERS, "no faces"},
        {"solid\nendsolid\n", "no faces"},
        {"v 0 0 0\r\nv 1 0\r\n", "line 2: a vertex needs 3 numbers, and this has 2"},
        {"\n\nv 0 nan 0", "line 3: \"nan\" is not a number"},
        {"v 0 0 0x10", "\"0x10\" is not a number"},
        {"v 0 0 0 f 1 2 3", "\"f\" is not a number"},
        {"v 0 0 1e999", "line 1: 1e999 is beyond the limit"},
        {"v 0 0 \xFF\x01", "\"??\" is not"},
        {"v0 0 0", "line 1: \"v0\" starts no statement"},
        {CORNERS "f 1 2\n", "line 4: a face needs at least 3 corners"},
        {CORNERS "f 1 \\\n2 4\n", "line 5: \"4\" names no vertex: they count from 1, and the file has 3"},
        {CORNERS "f 0 1 2", "\"0\" names no vertex"},
        {CORNERS "f -4 1 2", "before this line there are 3"},
        {CORNERS "f 1 2 18446744073709551619", "names no vertex"},
        {CORNERS "f 1 2 3.0", "line 4: \"3.0\" is not a corner"},
        {CORNERS "vt 0 0\nf 1/1 2/2 3/1", "line 5: \"2/2\" names no texture coordinate"},
        {CORNERS "surf 0 1 0 1 1 2 3", "line 4: this is a free-form"},
        {"solid\n" ONE_FACET, "line 8: the file is cut short"},
        {"solid\nfacet\nouter loop\nvertex 0 0 0\nendloop\n", "line 5: expected \"vertex\", not \"endloop\""},
        {"solid\n" FACET("0 0 0 0", "1 0 0", "0 1 0"), "line 4: a vertex has 3 numbers"},
        {"v 1\u00A0234,5 0 0", "a no-break space"},
        {"v \u22121 0 0", "a typographic minus"},
        {ONE_FACET "endsolid\n", "line 1: expected \"solid\", not \"facet\", at the start of an STL"},
        {"my part\n" ONE_FACET "endsolid\n", "line 1: expected \"solid\""},
        {"\xFF\xFEv", "UTF-16"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        expect_refusal(CASES[i][0], strlen(CASES[i][0]), CASES[i][1]);
}

#define SAMPLE(bytes, name) \
    { bytes, sizeof(bytes) - 1, name }

TEST(another_format_is_refused_by_its_name) {
    static const struct {
        const char *bytes;
        size_t length;
        const char *name;
    } SAMPLES[] = {
        SAMPLE("glTF\x02\0\0\0", "glTF"),
        SAMPLE("\xEF\xBB\xBF\n{\n  \"accessors\": [],\n  \"asset\": {\"version\": \"2.0\"}\n}", "a glTF file"),
        SAMPLE("{\"domain\": {}}", "JSON"),
        SAMPLE("OFF\n3 1 0\n", "an OFF file"),
        SAMPLE("# made by hand\r\nSTCNOFF\r\n3 1 0\r\n", "an OFF file"),
        SAMPLE("OFF490 518 0\n", "an OFF file"),
        SAMPLE("Kaydara FBX Binary  \0", "FBX"),
        SAMPLE("; FBX 7.3.0 project file\n", "FBX"),
        SAMPLE("PK\x03\x04\0\0003D/3dmodel.model", "3MF"),
        SAMPLE("PK\x03\x04\0\0a.usdcPXR-USDC", "USDZ"),
        SAMPLE("PK\x03\x04\0\0a.obj", "zip"),
        SAMPLE("#usda 1.0\n", "USD"),
        SAMPLE("PXR-USDC\0", "USD"),
        SAMPLE("<?xml version=\"1.0\"?>\n<COLLADA>", "DAE"),
        SAMPLE("<?xml version=\"1.0\"?>\n<VTKFile type=\"PolyData\">", "VTK"),
        SAMPLE("# vtk DataFile Version 3.0\n", "VTK"),
        SAMPLE("ISO-10303-21;\n", "STEP"),
        SAMPLE("                                                                        S      1\n", "IGES"),
        SAMPLE("  0\r\nSECTION\r\n", "DXF"),
        SAMPLE("MM\x08\0\0\0\x02\0", "3DS"),
        SAMPLE("\n\n<!DOCTYPE html>\n<title>Sign in</title>", "HTML"),
        SAMPLE("# Blender MTL File\nnewmtl cloth\nKd 1 1 1\n", "MTL"),
        SAMPLE("\xFD"
               "7zXZ\0",
               "xz"),
        SAMPLE("v\0 \0000\0", "UTF-16"),
        SAMPLE("version https://git-lfs.example/spec/v1\n", "Git LFS"),
    };
    for (size_t i = 0; i < sizeof SAMPLES / sizeof *SAMPLES; i++)
        expect_refusal(SAMPLES[i].bytes, SAMPLES[i].length, SAMPLES[i].name);
}

TEST(an_obj_keeps_its_vertex_order_and_uvs) {
    const char *text = "v 9 9 9\n" CORNERS "v 0 0 0\nvt 0.25 0.5 0\nvt 1\nf 4/2 3/-2 2\nf 5/1 3/1 4/1\n";
    mesh_file file = read_good(text, strlen(text));
    assert_int_equal(file.vertices.count, 15);
    assert_memory_equal(file.triangles.at, ((int32_t[]){3, 2, 1, 4, 2, 3}), sizeof(int32_t[6]));
    assert_memory_equal(file.corner_uvs.at, ((int32_t[]){1, 0, -1, 0, 0, 0}), sizeof(int32_t[6]));
    assert_memory_equal(file.uvs.at, ((double[]){0.25, 0.5, 1, 0}), sizeof(double[4]));
    mesh_file_clear(&file);
}

TEST(an_stl_is_welded_across_its_solids) {
    const char *text = "solid\n" ONE_FACET "endsolid\nsolid\n" FACET("-0 2 0", "1.5 0 0", "1 1 1") "endsolid\n";
    mesh_file file = read_good(text, strlen(text));
    assert_int_equal(file.vertices.count, 12);
    assert_memory_equal(file.triangles.at, ((int32_t[]){0, 1, 2, 2, 1, 3}), sizeof(int32_t[6]));
    mesh_file_clear(&file);
}

enum { BINARY_BYTES = 134, COUNT_AT = 80, CORNERS_AT = 96 };

static void write_binary(char bytes[BINARY_BYTES]) {
    memset(bytes, 0, BINARY_BYTES);
    snprintf(bytes, COUNT_AT + 1, "%-80s", "solid part\n facet COLOR=\xFF\x80");
    bytes[COUNT_AT] = 1;
    memcpy(bytes + CORNERS_AT, TRIANGLE, sizeof TRIANGLE);
}

TEST(a_binary_stl_may_start_with_solid) {
    char bytes[BINARY_BYTES + 2] = {0};
    write_binary(bytes);
    expect_the_triangle(bytes, BINARY_BYTES);
    expect_the_triangle(bytes, BINARY_BYTES + 2);
    expect_refusal(bytes, BINARY_BYTES - 1, "cut short");
    expect_refusal(bytes, COUNT_AT + 2, "whole binary STL");
    bytes[COUNT_AT] = 0;
    expect_the_triangle(bytes, BINARY_BYTES);
    memcpy(bytes + CORNERS_AT + 4, &(float){NAN}, sizeof(float));
    expect_refusal(bytes, BINARY_BYTES, "triangle 1, at byte 100");
}

TEST(a_binary_stl_may_start_as_another_format_does) {
    const char *const starts[] = {"OFFSET PLATE", "ply\n", "<part>", "BLENDER", "\xFF\xFES"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        char bytes[BINARY_BYTES];
        write_binary(bytes);
        memcpy(bytes, starts[i], strlen(starts[i]));
        expect_the_triangle(bytes, BINARY_BYTES);
    }
}

TEST(files_past_the_limits_are_refused_unread) {
    size_t most = MESH_FILE_MAX_BYTES;
    char *zeros = mmap(NULL, most + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(zeros != MAP_FAILED);
    mesh_file file;
    fault why;
    assert_int_equal(mesh_file_read(zeros, most + 1, &file, &why), DRENCH_INVALID);
    assert_non_null(strstr(why.message, "768 MiB"));
    assert_int_equal(mesh_file_read(zeros, 84 + 50 * (MESH_FILE_MAX_TRIANGLES + 1), &file, &why), DRENCH_INVALID);
    assert_non_null(strstr(why.message, "4000001 triangles"));
    munmap(zeros, most + 1);
}

TEST(splitting_and_placing_stop_at_their_limits) {
    const double vertices[] = {0, 0, 0, 2, 1, 0, 0, 2, 0, 1, 1, 0};
    const int32_t corners[] = {0, 1, 2, 3};
    mesh_polygon polygon = {.work = MESH_POLYGON_MAX_WORK};
    assert_int_equal(mesh_polygon_split(&polygon, vertices, corners, 4), DRENCH_INVALID);
    mesh_polygon_clear(&polygon);

    mesh_store store = {.triangles = MESH_FILE_MAX_TRIANGLES - 1};
    const mesh_arrays given = {vertices, corners, 4, 1};
    const pose still = {.matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const mesh *placed;
    fault why;
    assert_int_equal(mesh_store_place(&store, &given, 1, &still, &placed, &why), DRENCH_OK);
    assert_int_equal(mesh_store_place(&store, &given, 1, &still, &placed, &why), DRENCH_INVALID);
    mesh_store_free(&store);
}

/* Triangles that overlap or leave the polygon would add up to more than its area. It is tilted, which keeps areas. */
static void expect_polygon(const double (*points)[2], int count) {
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    double area = 0, covered = 0;
    for (int i = 0; i < count; i++) {
        fprintf(stream, "v %.9f %.9f %.9f\n", 0.6 * points[i][0], points[i][1], 0.8 * points[i][0]);
        area += (points[i][0] * points[(i + 1) % count][1] - points[i][1] * points[(i + 1) % count][0]) / 2;
    }
    for (int i = 1; i <= count; i++) fprintf(stream, i == 1 ? "f %d" : " %d", i);
    fclose(stream);
    mesh_file file = read_good(text, length);
    assert_int_equal(file.triangles.count, 3 * (count - 2));
    for (const int32_t *at = file.triangles.at; at < file.triangles.at + file.triangles.count; at += 3) {
        const double *a = points[at[0]], *b = points[at[1]], *c = points[at[2]];
        double part = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
        expect_above(part / area, 1e-15);
        covered += fabs(part);
    }
    expect_percent(covered, fabs(area), 1e-6);
    mesh_file_clear(&file);
    free(text);
}

static void expect_from_each_corner_both_ways(const double (*points)[2], int count) {
    double turned[16][2];
    for (int start = 0; start < 2 * count; start++) {
        for (int i = 0; i < count; i++)
            memcpy(turned[i], points[(start < count ? start + i : start - i) % count], sizeof *turned);
        expect_polygon((const double(*)[2])turned, count);
    }
}

TEST(concave_polygons_are_covered_exactly) {
    const double dart[][2] = {{0, 0}, {2, 1}, {0, 2}, {1, 1}};
    const double notched[][2] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 2}, {2, 2},
                                 {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    const double ring[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    expect_from_each_corner_both_ways(dart, 4);
    expect_from_each_corner_both_ways(notched, 11);
    expect_from_each_corner_both_ways(ring, 10);
}

TEST(stars_and_fine_discs_are_covered_exactly) {
    static double points[100000][2];
    uint64_t seed = 1;
    for (int trial = 0; trial <= 101; trial++) {
        int count = trial < 100 ? 4 + trial : trial == 100 ? 5000 : 100000;
        for (int i = 0; i < count; i++) {
            double radius = trial == 101 ? 100 : expect_random(&seed, 20, 100), angle = 2 * M_PI * i / count;
            points[i][0] = radius * cos(angle);
            points[i][1] = radius * sin(angle);
        }
        expect_polygon((const double(*)[2])points, count);
    }
}

static void expect_usable(const mesh_file *file) {
    mesh_arrays given = {file->vertices.at, file->triangles.at, file->vertices.count / 3, file->triangles.count / 3};
    for (int i = 0; i < file->triangles.count; i++) assert_in_range(given.triangles[i], 0, given.vertex_count - 1);
    for (int i = 0; i < file->corner_uvs.count; i++)
        expect_between(file->corner_uvs.at[i], -1, file->uvs.count / 2. - 1);
    mesh *surface;
    fault why;
    if (mesh_create(&given, &surface, &why) != DRENCH_OK) return;
    double nearest[3];
    expect_below(mesh_nearest(surface, (double[3]){0}, INFINITY, nearest), 2 * MESH_FILE_MAX_COORDINATE);
    assert_true(mesh_has_interior(surface) || !mesh_contains(surface, nearest));
    mesh_destroy(surface);
}

TEST(mutated_files_are_read_or_refused) {
    static const char LIKELY[] = "0123456789 -/\\\n\r#.efv";
    char binary[BINARY_BYTES], bytes[512];
    write_binary(binary);
    const char *samples[] = {binary, "solid\n" ONE_FACET FACET("0 2 0", "1.5 0 0", "1 1 1") "endsolid\n",
                             CORNERS "v 1 1 0\nv 2 2 0\nv 1 1 3\nvt 0 1\nf 1/1 2/1 5/1 4/1 3/-1\nf 1 2 6\nf 2 5 6\n"
                                     "f 5 4 \\\n6\nf 4 3 -1\nf 3//1 1//1 6//1\n"};
    uint64_t seed = 2;
    int read = 0;
    for (int trial = 0; trial < 30000; trial++) {
        size_t length = trial % 3 ? strlen(samples[trial % 3]) : BINARY_BYTES;
        memcpy(bytes, samples[trial % 3], length);
        for (int change = 0; change <= trial % 4; change++) {
            int any = (int)expect_random(&seed, 0, 256);
            bytes[(int)expect_random(&seed, 0, length)] = trial % 5 ? LIKELY[any % sizeof LIKELY] : any;
        }
        if (trial % 7 == 0) length = (size_t)expect_random(&seed, 0, length);
        mesh_file file;
        fault why;
        drench_status status = read_copy(bytes, length, &file, &why);
        assert_true(status == DRENCH_OK || status == DRENCH_INVALID);
        if (status == DRENCH_OK) expect_usable(&file);
        read += status == DRENCH_OK;
        mesh_file_clear(&file);
    }
    expect_between(read, 5000, 25000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_it_is_written_changes_nothing),
        cmocka_unit_test(a_broken_file_gets_its_line_and_cause),
        cmocka_unit_test(an_obj_keeps_its_vertex_order_and_uvs),
        cmocka_unit_test(an_stl_is_welded_across_its_solids),
        cmocka_unit_test(a_binary_stl_may_start_with_solid),
        cmocka_unit_test(a_binary_stl_may_start_as_another_format_does),
        cmocka_unit_test(another_format_is_refused_by_its_name),
        cmocka_unit_test(files_past_the_limits_are_refused_unread),
        cmocka_unit_test(splitting_and_placing_stop_at_their_limits),
        cmocka_unit_test(concave_polygons_are_covered_exactly),
        cmocka_unit_test(stars_and_fine_discs_are_covered_exactly),
        cmocka_unit_test(mutated_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
