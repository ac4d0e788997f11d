/* STL, as text and as binary. Its normals and colours are not read. */
#include "geometry/mesh/weld.h"
#include "scene/mesh/formats.h"

#include <math.h>
#include <string.h>

enum { RECORD_BYTES = 50, NORMAL_BYTES = 12 };

/* Turns a vertex for each corner into one for each place, in the order that they first come. */
static drench_status weld(mesh_file *file, fault *why) {
    int count = file->vertices.count / 3, kept = 0;
    if (!list_renew(&file->triangles, count) || !mesh_weld(file->vertices.at, count, 0, file->triangles.at))
        return fault_no_memory(why, "a mesh");
    for (int i = 0; i < count; i++) {
        int32_t first = file->triangles.at[i];
        if (first == i) memmove(file->vertices.at + 3 * kept, file->vertices.at + 3 * i, sizeof(double[3]));
        file->triangles.at[i] = first == i ? kept++ : file->triangles.at[first];
    }
    file->vertices.count = 3 * kept;
    return DRENCH_OK;
}

static uint32_t little_endian(const char *bytes) { return (uint32_t)mesh_unsigned_at(bytes, 4, false); }

bool mesh_stl_has_binary_length(const char *bytes, size_t length) {
    return length >= MESH_STL_HEADER + RECORD_BYTES &&
           little_endian(bytes + MESH_STL_HEADER - 4) == (length - MESH_STL_HEADER) / RECORD_BYTES;
}

drench_status mesh_stl_read_binary(const char *bytes, size_t length, mesh_file *out, fault *why) {
    size_t stated = little_endian(bytes + MESH_STL_HEADER - 4), count = (length - MESH_STL_HEADER) / RECORD_BYTES;
    /* A program that writes to a pipe cannot go back to fill in the count. */
    if (stated != count && (stated != 0 || (length - MESH_STL_HEADER) % RECORD_BYTES != 0))
        return fault_set(why, DRENCH_INVALID,
                         "as a binary STL it should have %zu triangles, but its %zu bytes hold %zu: it is %s, or is no "
                         "STL file",
                         stated, length, count, count < stated ? "cut short" : "damaged");
    if (count > MESH_FILE_MAX_TRIANGLES)
        return fault_set(why, DRENCH_INVALID, "the file has %zu triangles, and the limit is %d", count,
                         MESH_FILE_MAX_TRIANGLES);
    if (!list_renew(&out->vertices, 9 * (int)count)) return fault_no_memory(why, "a mesh");
    for (size_t i = 0; i < 9 * count; i++) {
        size_t at = MESH_STL_HEADER + i / 9 * RECORD_BYTES + NORMAL_BYTES + i % 9 * sizeof(float);
        uint32_t bits = little_endian(bytes + at);
        float value;
        memcpy(&value, &bits, sizeof value);
        if (!(fabsf(value) <= MESH_FILE_MAX_COORDINATE))
            return fault_set(why, DRENCH_INVALID, "triangle %zu, at byte %zu: %g is not a number within ±%g", i / 9 + 1,
                             at, value, MESH_FILE_MAX_COORDINATE);
        out->vertices.at[i] = value;
    }
    return weld(out, why);
}

/* The statements in the order that they come. A facet's come again for each facet, and all of them for each solid. */
static const char *const ORDER[] = {"solid",  "facet",   "outer",    "vertex",  "vertex",
                                    "vertex", "endloop", "endfacet", "endsolid"};
enum { SOLID, FACET, OUTER, FIRST_VERTEX, END_LOOP = FIRST_VERTEX + 3, END_FACET, END_SOLID };

static drench_status read_vertex(mesh_text *text, mesh_file *out) {
    if (out->vertices.count == 9 * MESH_FILE_MAX_TRIANGLES)
        return mesh_text_refuse(text, "the file has more than the limit of %d triangles", MESH_FILE_MAX_TRIANGLES);
    if (!list_reserve(&out->vertices, out->vertices.count + 3)) return fault_no_memory(text->why, "a mesh");
    out->vertices.count += 3;
    drench_status status = mesh_text_point(text, out->vertices.at + out->vertices.count - 3);
    if (status == DRENCH_OK && mesh_text_word(text).length > 0)
        return mesh_text_refuse(text, "a vertex has 3 numbers, and this has more");
    return status;
}

/* Some programs write "end loop" for "endloop", or put no space before a solid's name. */
static bool is_statement(mesh_text rest, mesh_word word, int statement) {
    const bool is_named = statement == SOLID || statement == END_SOLID;
    return (is_named ? mesh_word_starts_with : mesh_word_is)(word, ORDER[statement]) ||
           (statement >= END_LOOP && mesh_word_is(word, "end") &&
            mesh_word_is(mesh_text_word(&rest), ORDER[statement] + strlen("end")));
}

drench_status mesh_stl_read_text(mesh_text text, mesh_file *out) {
    int due = SOLID;
    for (mesh_word word; (word = mesh_text_statement(&text)).length > 0; mesh_text_skip_line(&text)) {
        if (mesh_word_is(word, "color")) continue;
        if (due == FACET && is_statement(text, word, END_SOLID)) due = END_SOLID;
        if (!is_statement(text, word, due))
            return mesh_text_refuse(&text, "expected \"%s\", not \"%s\"%s", ORDER[due], mesh_word_quote(word).text,
                                    due > FIRST_VERTEX && due <= END_LOOP ? ": a facet has 3 vertices"
                                    : due == SOLID                        ? ", at the start of an STL's solid"
                                                                          : "");
        drench_status status = due >= FIRST_VERTEX && due < END_LOOP ? read_vertex(&text, out) : DRENCH_OK;
        if (status != DRENCH_OK) return status;
        due = due == END_FACET ? FACET : (due + 1) % (END_SOLID + 1);
    }
    if (due != SOLID)
        return mesh_text_refuse(&text, "the file is cut short: it ends before \"%s\"",
                                ORDER[due == FACET ? END_SOLID : due]);
    return weld(out, text.why);
}
