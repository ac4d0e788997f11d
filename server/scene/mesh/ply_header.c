#include "scene/mesh/ply_header.h"

#include "scene/mesh/contents.h"

#include <math.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The 64-bit integers are no part of the first description of PLY, but programs built on NumPy write them. */
static const struct {
    const char *name, *sized_name;
    ply_type type;
} TYPES[] = {
    {"char", "int8", {PLY_SIGNED, 1}},    {"uchar", "uint8", {PLY_UNSIGNED, 1}},
    {"short", "int16", {PLY_SIGNED, 2}},  {"ushort", "uint16", {PLY_UNSIGNED, 2}},
    {"int", "int32", {PLY_SIGNED, 4}},    {"uint", "uint32", {PLY_UNSIGNED, 4}},
    {"int64", "int64", {PLY_SIGNED, 8}},  {"uint64", "uint64", {PLY_UNSIGNED, 8}},
    {"float", "float32", {PLY_FLOAT, 4}}, {"double", "float64", {PLY_FLOAT, 8}},
};

static const struct {
    const char *name;
    ply_content content;
    ply_role role;
} ROLES[] = {
    {"x", PLY_VERTICES, PLY_X},
    {"y", PLY_VERTICES, PLY_Y},
    {"z", PLY_VERTICES, PLY_Z},
    {"s", PLY_VERTICES, PLY_U},
    {"t", PLY_VERTICES, PLY_V},
    {"u", PLY_VERTICES, PLY_U},
    {"v", PLY_VERTICES, PLY_V},
    {"texture_u", PLY_VERTICES, PLY_U},
    {"texture_v", PLY_VERTICES, PLY_V},
    {"texture_s", PLY_VERTICES, PLY_U},
    {"texture_t", PLY_VERTICES, PLY_V},
    {"vertex_indices", PLY_FACES, PLY_CORNERS},
    {"vertex_index", PLY_FACES, PLY_CORNERS},
    {"texcoord", PLY_FACES, PLY_CORNER_UVS},
    {"vertex_indices", PLY_STRIPS, PLY_CORNERS},
};

static drench_status read_format(mesh_text *text, ply_header *header) {
    static const char *const NAMES[] = {
        [PLY_TEXT] = "ascii", [PLY_LITTLE_ENDIAN] = "binary_little_endian", [PLY_BIG_ENDIAN] = "binary_big_endian"};
    const mesh_word name = mesh_text_word(text);
    for (header->format = PLY_TEXT; header->format < COUNT(NAMES); header->format++)
        if (mesh_word_is(name, NAMES[header->format])) return DRENCH_OK;
    return mesh_text_refuse(text, "\"%s\" is no format of PLY: they are %s, %s and %s", mesh_word_quote(name).text,
                            NAMES[0], NAMES[1], NAMES[2]);
}

static drench_status read_element(mesh_text *text, ply_header *header) {
    static const char *const NAMES[] = {[PLY_VERTICES] = "vertex", [PLY_FACES] = "face", [PLY_STRIPS] = "tristrips"};
    if (header->element_count == PLY_MAX_ELEMENTS)
        return mesh_text_refuse(text, "the header has more than the limit of %d elements", PLY_MAX_ELEMENTS);
    ply_element *element = &header->elements[header->element_count++];
    element->name = mesh_text_word(text);
    element->properties = header->properties + header->property_count;
    while (element->content < PLY_OTHERS && !mesh_word_is(element->name, NAMES[element->content])) element->content++;
    const mesh_word word = mesh_text_word(text);
    const double count = mesh_word_count(word);
    if (isnan(count))
        return mesh_text_refuse(text, "an element has a name and then a count, which \"%s\" is not",
                                mesh_word_quote(word).text);
    const int most = element->content == PLY_VERTICES ? MESH_FILE_MAX_VERTICES
                     : element->content == PLY_FACES  ? MESH_FILE_MAX_TRIANGLES
                                                      : MESH_FILE_MAX_BYTES;
    if (count > most)
        return mesh_text_refuse(text, "the file has %s of \"%s\", and the limit is %d", mesh_word_quote(word).text,
                                mesh_word_quote(element->name).text, most);
    element->count = (int64_t)count;
    if (element->content != PLY_VERTICES) return DRENCH_OK;
    if (header->vertices) return mesh_text_refuse(text, "the header has a second \"vertex\" element");
    header->vertices = element;
    return DRENCH_OK;
}

static drench_status read_type(const mesh_text *text, mesh_word word, ply_type *out) {
    for (size_t i = 0; i < COUNT(TYPES); i++) {
        *out = TYPES[i].type;
        if (mesh_word_is(word, TYPES[i].name) || mesh_word_is(word, TYPES[i].sized_name)) return DRENCH_OK;
    }
    return mesh_text_refuse(text, "\"%s\" is no type of PLY, such as float or uchar", mesh_word_quote(word).text);
}

/* Of two properties with one role, the first counts. */
static ply_role role_of(const ply_element *element, mesh_word name, bool is_list) {
    for (size_t i = 0; i < COUNT(ROLES); i++)
        if (ROLES[i].content == element->content && mesh_word_is(name, ROLES[i].name) &&
            is_list == (ROLES[i].role >= PLY_CORNERS) && !ply_element_has(element, ROLES[i].role))
            return ROLES[i].role;
    return PLY_UNUSED;
}

static drench_status read_property(mesh_text *text, ply_header *header) {
    if (header->element_count == 0) return mesh_text_refuse(text, "this property comes before any element");
    if (header->property_count == PLY_MAX_PROPERTIES)
        return mesh_text_refuse(text, "the header has more than the limit of %d properties", PLY_MAX_PROPERTIES);
    ply_element *element = &header->elements[header->element_count - 1];
    ply_property *property = &header->properties[header->property_count++];
    const mesh_word first = mesh_text_word(text);
    const bool is_list = mesh_word_is(first, "list");
    drench_status status = is_list ? read_type(text, mesh_text_word(text), &property->count_type) : DRENCH_OK;
    if (status == DRENCH_OK) status = read_type(text, is_list ? mesh_text_word(text) : first, &property->type);
    property->role = role_of(element, mesh_text_word(text), is_list);
    element->roles |= 1U << property->role;
    element->property_count++;
    return status;
}

static drench_status check_roles(const mesh_text *text, const ply_header *header) {
    for (ply_role axis = PLY_X; axis <= PLY_Z; axis++)
        if (!header->vertices || !ply_element_has(header->vertices, axis))
            return mesh_text_refuse(text, "the header has no \"vertex\" element with the properties x, y and z");
    for (const ply_element *element = header->elements; element < header->elements + header->element_count; element++)
        if ((element->content == PLY_FACES || element->content == PLY_STRIPS) && element->count > 0 &&
            !ply_element_has(element, PLY_CORNERS))
            return mesh_text_refuse(text, "the header's \"%s\" element has no list called vertex_indices",
                                    mesh_word_quote(element->name).text);
    return DRENCH_OK;
}

/* A binary body may itself start with a line feed, so one after a carriage return ends the header only if the header's
 * lines end so. */
static void pass_last_line(mesh_text *text, bool ends_in_return_alone) {
    mesh_text_skip_line(text);
    if (text->at == text->end) return;
    if (*text->at++ == '\r' && !ends_in_return_alone && text->at < text->end && *text->at == '\n') text->at++;
}

drench_status ply_header_read(mesh_text *text, ply_header *out) {
    mesh_text_statement(text); /* "ply" */
    mesh_text_skip_line(text);
    const bool ends_in_return_alone = text->end - text->at >= 2 && text->at[0] == '\r' && text->at[1] != '\n';
    bool has_format = false;
    /* Before the first element, some programs write a remark without the word "comment". */
    for (mesh_word word; !mesh_word_is(word = mesh_text_statement(text), "end_header"); mesh_text_skip_line(text)) {
        drench_status status = DRENCH_OK;
        has_format |= mesh_word_is(word, "format");
        if (word.length == 0)
            status = mesh_text_refuse(text, "the PLY file is cut short: it ends before \"end_header\"");
        else if (mesh_word_is(word, "format"))
            status = read_format(text, out);
        else if (mesh_word_is(word, "element"))
            status = read_element(text, out);
        else if (mesh_word_is(word, "property"))
            status = read_property(text, out);
        else if (out->element_count > 0 && !mesh_word_is(word, "comment") && !mesh_word_is(word, "obj_info"))
            status = mesh_text_refuse(text, "\"%s\" starts no line of a PLY header, which ends with \"end_header\"",
                                      mesh_word_quote(word).text);
        if (status != DRENCH_OK) return status;
    }
    if (!has_format) return mesh_text_refuse(text, "the PLY header has no \"format\" line");
    drench_status status = check_roles(text, out);
    if (out->format == PLY_TEXT)
        mesh_text_skip_line(text);
    else
        pass_last_line(text, ends_in_return_alone);
    return status;
}
