/* The body of a PLY file, as text or as binary of either byte order. Vertices keep their order. */
#include "scene/mesh/face.h"
#include "scene/mesh/formats.h"
#include "scene/mesh/ply_header.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The functions that take one of these give causes without a place, which read_element then puts before them. */
typedef struct {
    const ply_header *header;
    mesh_text body; /* of a binary file too, which has no lines */
    mesh_file *out;
    mesh_face face;
    int32_t first_uv; /* of this face's own, in the file's */
} ply_reader;

static drench_status cut_short(const ply_reader *reader) {
    return fault_set(reader->body.why, DRENCH_INVALID, "the file is cut short, or its header's counts are wrong");
}

static drench_status wrong_length(const ply_reader *reader, const char *how) {
    return fault_set(reader->body.why, DRENCH_INVALID, "this has %s numbers than the header lists", how);
}

static double decode(uint64_t bits, ply_type type) {
    if (type.kind == PLY_UNSIGNED) return (double)bits;
    const int unused = 64 - 8 * type.bytes;
    if (type.kind == PLY_SIGNED) return (double)((int64_t)(bits << unused) >> unused);
    float narrow;
    double wide;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type.bytes == sizeof narrow ? narrow : wide;
}

/* A word that is no number gives NAN, since programs write all sorts of things for normals that they do not have. */
static drench_status read_number(ply_reader *reader, ply_type type, double *out) {
    mesh_text *body = &reader->body;
    *out = NAN;
    if (reader->header->format == PLY_TEXT) {
        const mesh_word word = mesh_text_word(body);
        *out = mesh_word_number(word);
        return word.length > 0 ? DRENCH_OK : wrong_length(reader, "fewer");
    }
    if (body->end - body->at < type.bytes) return cut_short(reader);
    *out = decode(mesh_unsigned_at(body->at, type.bytes, reader->header->format == PLY_BIG_ENDIAN), type);
    body->at += type.bytes;
    return DRENCH_OK;
}

static bool is_whole_below(double value, double end) { return value >= 0 && value < end && value == floor(value); }

static drench_status add_uv_part(ply_reader *reader, double value) {
    if (reader->out->uvs.count == 4 * MESH_FILE_MAX_VERTICES)
        return fault_set(reader->body.why, DRENCH_INVALID, "the file has more texture coordinates than corners");
    return list_push(&reader->out->uvs, isfinite(value) ? value : NAN) ? DRENCH_OK
                                                                       : fault_no_memory(reader->body.why, "a mesh");
}

static bool has_own_uvs(const ply_element *vertices) {
    return ply_element_has(vertices, PLY_U) && ply_element_has(vertices, PLY_V);
}

static drench_status add_vertex(ply_reader *reader, const double numbers[PLY_CORNERS]) {
    fault *why = reader->body.why;
    for (ply_role axis = PLY_X; axis <= PLY_Z; axis++) {
        if (!(fabs(numbers[axis]) <= MESH_FILE_MAX_COORDINATE))
            return fault_set(why, DRENCH_INVALID, "its %c is not a number within ±%g", "xyz"[axis],
                             MESH_FILE_MAX_COORDINATE);
        if (!list_push(&reader->out->vertices, numbers[axis])) return fault_no_memory(why, "a mesh");
    }
    if (!has_own_uvs(reader->header->vertices)) return DRENCH_OK;
    drench_status status = add_uv_part(reader, numbers[PLY_U]);
    return status == DRENCH_OK ? add_uv_part(reader, numbers[PLY_V]) : status;
}

/* The vertices' own UVs come first in the file's, so a vertex and its UV have one index. */
static drench_status add_corner(ply_reader *reader, double vertex) {
    const ply_element *vertices = reader->header->vertices;
    if (!is_whole_below(vertex, (double)vertices->count))
        return fault_set(reader->body.why, DRENCH_INVALID,
                         "%.15g names no vertex: they count from 0, and the file has %" PRId64, vertex,
                         vertices->count);
    return mesh_face_add_corner(&reader->face, reader->out, (int32_t)vertex,
                                has_own_uvs(vertices) ? (int32_t)vertex : -1, reader->body.why);
}

/* A face's own UVs, if it has them, stand in for its vertices'. */
static drench_status add_face(ply_reader *reader) {
    mesh_face *face = &reader->face;
    const int numbers = reader->out->uvs.count - 2 * reader->first_uv;
    if (numbers != 0 && numbers != 2 * face->uvs.count)
        return fault_set(reader->body.why, DRENCH_INVALID, "its %d corners need %d numbers in texcoord, not %d",
                         face->uvs.count, 2 * face->uvs.count, numbers);
    for (int corner = 0; corner < numbers / 2; corner++) face->uvs.at[corner] = reader->first_uv + corner;
    return mesh_face_finish(face, reader->out, reader->body.why);
}

/* In a strip each vertex makes a triangle with the two before it, and every second one is wound the other way. */
typedef struct {
    double before[2];
    int64_t length;
} strip;

/* -1 starts another strip. A vertex that is repeated only turns a corner, and makes no triangle. */
static drench_status extend_strip(ply_reader *reader, strip *last, double vertex) {
    const int odd = (int)(last->length % 2);
    const double corners[3] = {last->before[odd], last->before[!odd], vertex};
    const bool is_triangle =
        last->length >= 2 && vertex != -1 && corners[0] != corners[1] && corners[0] != vertex && corners[1] != vertex;
    *last = (strip){{last->before[1], vertex}, vertex == -1 ? 0 : last->length + 1};
    drench_status status = DRENCH_OK;
    for (int i = 0; is_triangle && status == DRENCH_OK && i < 3; i++) status = add_corner(reader, corners[i]);
    return is_triangle && status == DRENCH_OK ? mesh_face_finish(&reader->face, reader->out, reader->body.why) : status;
}

/* `content` is what the record is read as, which is PLY_OTHERS if it is passed over. */
static drench_status read_list(ply_reader *reader, const ply_property *list, ply_content content) {
    double count, value;
    drench_status status = read_number(reader, list->count_type, &count);
    if (status != DRENCH_OK) return status;
    if (!is_whole_below(count, MESH_FILE_MAX_BYTES))
        return fault_set(reader->body.why, DRENCH_INVALID, "%.15g is not the length of a list", count);
    const ply_role role = content == PLY_OTHERS ? PLY_UNUSED : list->role;
    strip last = {0};
    for (int left = (int)count; left > 0 && status == DRENCH_OK; left--) {
        status = read_number(reader, list->type, &value);
        if (status != DRENCH_OK || role == PLY_UNUSED) continue;
        status = role == PLY_CORNER_UVS  ? add_uv_part(reader, value)
                 : content == PLY_STRIPS ? extend_strip(reader, &last, value)
                                         : add_corner(reader, value);
    }
    return status;
}

/* In text a record is a line. MeshLab may end a face's with colours that its header does not list. */
static drench_status read_record(ply_reader *reader, const ply_element *element, ply_content content) {
    const bool is_text = reader->header->format == PLY_TEXT;
    if (is_text && !mesh_text_seek_statement(&reader->body)) return cut_short(reader);
    double numbers[PLY_UNUSED + 1] = {0};
    reader->first_uv = reader->out->uvs.count / 2;
    for (const ply_property *next = element->properties; next < element->properties + element->property_count; next++) {
        drench_status status = next->count_type.bytes ? read_list(reader, next, content)
                                                      : read_number(reader, next->type, &numbers[next->role]);
        if (status != DRENCH_OK) return status;
    }
    if (is_text && content == PLY_VERTICES && mesh_text_word(&reader->body).length > 0)
        return wrong_length(reader, "more");
    if (is_text) mesh_text_skip_line(&reader->body);
    return content == PLY_VERTICES ? add_vertex(reader, numbers) : content == PLY_FACES ? add_face(reader) : DRENCH_OK;
}

static drench_status locate(const ply_reader *reader, const ply_element *element, int64_t index) {
    const fault cause = *reader->body.why;
    const mesh_quote name = mesh_word_quote(element->name);
    if (reader->header->format != PLY_TEXT)
        return fault_set(reader->body.why, cause.status, "%s %" PRId64 " of %" PRId64 ": %s", name.text, index + 1,
                         element->count, cause.message);
    return mesh_text_refuse(&reader->body, "%s %" PRId64 " of %" PRId64 ": %s", name.text, index + 1, element->count,
                            cause.message);
}

static drench_status read_element(ply_reader *reader, const ply_element *element, ply_content content) {
    for (int64_t index = 0; element->property_count > 0 && index < element->count; index++) {
        drench_status status = read_record(reader, element, content);
        if (status != DRENCH_OK) return status == DRENCH_INVALID ? locate(reader, element, index) : status;
    }
    return DRENCH_OK;
}

/* Some programs end a binary file with a line end, or pad it with zeros. */
static drench_status check_end(ply_reader *reader) {
    mesh_text *body = &reader->body;
    if (reader->header->format == PLY_TEXT)
        return mesh_text_statement(body).length == 0
                   ? DRENCH_OK
                   : mesh_text_refuse(body, "the file goes on past all that its header lists: the counts are wrong");
    for (const char *at = body->at; at < body->end; at++)
        if (*at && *at != '\r' && *at != '\n')
            return fault_set(body->why, DRENCH_INVALID,
                             "the file goes on for %td bytes past all that its header lists: the counts are wrong, or "
                             "it was copied as text",
                             body->end - body->at);
    return DRENCH_OK;
}

/* Splitting a face takes its vertices' places, so what comes before the vertices is read after them. */
static drench_status read_body(ply_reader *reader) {
    const ply_header *header = reader->header;
    const mesh_text start = reader->body;
    drench_status status = DRENCH_OK;
    for (const ply_element *next = header->elements;
         status == DRENCH_OK && next < header->elements + header->element_count; next++)
        status = read_element(reader, next, next < header->vertices ? PLY_OTHERS : next->content);
    if (status == DRENCH_OK) status = check_end(reader);
    reader->body = start;
    for (const ply_element *next = header->elements; status == DRENCH_OK && next < header->vertices; next++)
        status = read_element(reader, next, next->content);
    return status;
}

drench_status mesh_ply_read(mesh_text text, mesh_file *out) {
    ply_header *header = calloc(1, sizeof *header);
    if (!header) return fault_no_memory(text.why, "a mesh");
    drench_status status = ply_header_read(&text, header);
    ply_reader reader = {.header = header, .body = text, .out = out};
    for (const ply_element *next = header->elements; next < header->elements + header->element_count; next++)
        reader.face.has_uvs |= has_own_uvs(next) || ply_element_has(next, PLY_CORNER_UVS);
    if (status == DRENCH_OK) status = read_body(&reader);
    if (out->uvs.count == 0) out->corner_uvs.count = 0; /* every face's texcoord may be empty */
    mesh_face_clear(&reader.face);
    free(header);
    return status;
}
