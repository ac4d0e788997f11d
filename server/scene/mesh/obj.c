/* Wavefront OBJ. Vertices are read first and faces second, since a face may name a vertex that comes after it. */
#include "scene/mesh/face.h"
#include "scene/mesh/formats.h"

#include <ctype.h>
#include <math.h>

typedef struct {
    mesh_text text;
    mesh_file *out;
    int vertices_before, uvs_before; /* this face: what negative indices count back from */
    mesh_face face;
} face_reader;

static drench_status no_memory(const mesh_text *text) { return fault_no_memory(text->why, "a mesh"); }

/* A weight or a colour may follow the position. */
static drench_status read_vertex(mesh_text *text, mesh_file *out) {
    if (out->vertices.count == 3 * MESH_FILE_MAX_VERTICES)
        return mesh_text_refuse(text, "the file has more than the limit of %d vertices", MESH_FILE_MAX_VERTICES);
    if (!list_reserve(&out->vertices, out->vertices.count + 3)) return no_memory(text);
    out->vertices.count += 3;
    drench_status status = mesh_text_point(text, out->vertices.at + out->vertices.count - 3);
    for (mesh_word word; status == DRENCH_OK && (word = mesh_text_word(text)).length > 0;)
        if (isnan(mesh_word_number(word))) status = mesh_text_refuse_number(text, word);
    return status;
}

static drench_status read_uv(mesh_text *text, mesh_file *out) {
    if (out->uvs.count == 2 * MESH_FILE_MAX_VERTICES)
        return mesh_text_refuse(text, "the file has more than the limit of %d texture coordinates",
                                MESH_FILE_MAX_VERTICES);
    for (int i = 0; i < 2; i++) {
        mesh_word word = mesh_text_word(text);
        double value = word.length > 0 ? mesh_word_number(word) : 0;
        if (!list_push(&out->uvs, isfinite(value) ? value : NAN)) return no_memory(text);
    }
    return DRENCH_OK;
}

/* Programs add statements of their own, so any word of this form is let pass. */
static bool looks_like_a_keyword(mesh_word word) {
    if (mesh_word_is(word, "curv2")) return true;
    for (size_t i = 0; i < word.length; i++)
        if (!isalpha((unsigned char)word.at[i]) && word.at[i] != '_') return false;
    return true;
}

/* Whether the rest of the statement is a name, and not numbers that may go on over lines. */
static bool takes_a_name(mesh_word word) {
    return mesh_word_is(word, "g") || mesh_word_is(word, "o") || mesh_word_is(word, "usemtl") ||
           mesh_word_is(word, "mtllib");
}

static void skip_statement(mesh_text *text, mesh_word keyword) {
    while (!takes_a_name(keyword) && mesh_text_word(text).length > 0) continue;
    mesh_text_skip_line(text);
}

static drench_status read_vertices(mesh_text text, mesh_file *out) {
    for (mesh_word word; (word = mesh_text_statement(&text)).length > 0; skip_statement(&text, word)) {
        drench_status status = DRENCH_OK;
        if (mesh_word_is(word, "v"))
            status = read_vertex(&text, out);
        else if (mesh_word_is(word, "vt"))
            status = read_uv(&text, out);
        else if (mesh_word_is(word, "surf"))
            status = mesh_text_refuse(&text, "this is a free-form (NURBS) surface: export it as polygons");
        else if (!looks_like_a_keyword(word))
            status =
                mesh_text_refuse(&text, "\"%s\" starts no statement of an OBJ file, and this is no STL or PLY file",
                                 mesh_word_quote(word).text);
        if (status != DRENCH_OK) return status;
    }
    return DRENCH_OK;
}

/* Splits v, v/vt, v//vn or v/vt/vn. An index that is left out is 0, and one too long to hold is out of any range. */
static bool split_corner(mesh_word word, int64_t indices[3]) {
    const char *at = word.at, *end = at + word.length;
    for (int part = 0; part < 3; part++) {
        int sign = at < end && *at == '-' ? -1 : 1;
        if (at < end && (*at == '-' || *at == '+')) at++;
        for (; at < end && isdigit((unsigned char)*at); at++)
            if (llabs(indices[part]) < INT32_MAX) indices[part] = 10 * indices[part] + sign * (*at - '0');
        if (at == end) return true;
        if (*at++ != '/') return false;
    }
    return false;
}

static drench_status with_line(const mesh_text *text, drench_status status) {
    return status == DRENCH_INVALID ? mesh_text_refuse(text, "%s", text->why->message) : status;
}

static drench_status read_corner(face_reader *reader, mesh_word word) {
    const mesh_text *text = &reader->text;
    int vertex_count = reader->out->vertices.count / 3, uv_count = reader->out->uvs.count / 2;
    int64_t given[3] = {0};
    if (!split_corner(word, given))
        return mesh_text_refuse(text, "\"%s\" is not a corner of a face, such as 7, 7/2, 7//3 or 7/2/3",
                                mesh_word_quote(word).text);
    int64_t vertex = given[0] + (given[0] < 0 ? reader->vertices_before : -1);
    if (vertex < 0 || vertex >= vertex_count)
        return mesh_text_refuse(text, "\"%s\" names no vertex: they count from 1, and %s %d",
                                mesh_word_quote(word).text,
                                given[0] < 0 ? "before this line there are" : "the file has",
                                given[0] < 0 ? reader->vertices_before : vertex_count);
    /* Files that were stripped of their texture coordinates often still name them. */
    bool has_uv = given[1] != 0 && uv_count > 0;
    int64_t uv = has_uv ? given[1] + (given[1] < 0 ? reader->uvs_before : -1) : -1;
    if (has_uv && (uv < 0 || uv >= uv_count))
        return mesh_text_refuse(text, "\"%s\" names no texture coordinate: the file has %d", mesh_word_quote(word).text,
                                uv_count);
    return with_line(text, mesh_face_add_corner(&reader->face, reader->out, (int32_t)vertex, (int32_t)uv, text->why));
}

static drench_status read_face(face_reader *reader) {
    mesh_text *text = &reader->text;
    for (mesh_word word; (word = mesh_text_word(text)).length > 0;) {
        drench_status status = read_corner(reader, word);
        if (status != DRENCH_OK) return status;
    }
    return with_line(text, mesh_face_finish(&reader->face, reader->out, text->why));
}

static drench_status read_faces(face_reader *reader) {
    for (mesh_word word; (word = mesh_text_statement(&reader->text)).length > 0; skip_statement(&reader->text, word)) {
        reader->vertices_before += mesh_word_is(word, "v");
        reader->uvs_before += mesh_word_is(word, "vt");
        drench_status status = mesh_word_is(word, "f") || mesh_word_is(word, "fo") ? read_face(reader) : DRENCH_OK;
        if (status != DRENCH_OK) return status;
    }
    return DRENCH_OK;
}

drench_status mesh_obj_read(mesh_text text, mesh_file *out) {
    face_reader reader = {.text = text, .out = out};
    drench_status status = read_vertices(text, out);
    reader.face.has_uvs = out->uvs.count > 0;
    if (status == DRENCH_OK) status = read_faces(&reader);
    mesh_face_clear(&reader.face);
    return status;
}
