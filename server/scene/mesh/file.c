#include "scene/mesh/file.h"

#include "scene/mesh/formats.h"
#include "scene/text/c_locale.h"
#include "scene/text/encoding.h"

#include <string.h>

typedef drench_status text_reader(mesh_text text, mesh_file *out);

/* An OBJ has no signature, so it is what is left. An STL's first line is too free to go by alone. */
static text_reader *reader_for(mesh_text text) {
    const mesh_word first = mesh_text_statement(&text);
    if (mesh_word_is(first, "ply")) return mesh_ply_read;
    mesh_text_skip_line(&text);
    const bool is_stl = mesh_word_starts_with(first, "solid") || mesh_word_is(first, "facet") ||
                        mesh_word_is(mesh_text_statement(&text), "facet");
    return is_stl ? mesh_stl_read_text : mesh_obj_read;
}

static drench_status read_any(const char *bytes, size_t length, bool hash_ends_numbers, mesh_file *out, fault *why) {
    if (length == 0) return fault_set(why, DRENCH_INVALID, "the file is empty");
    if (length > MESH_FILE_MAX_BYTES)
        return fault_set(why, DRENCH_INVALID, "the file is larger than the limit of %d MiB", MESH_FILE_MAX_BYTES >> 20);
    /* A binary STL may start with anything at all, so only its length can tell it for sure. */
    if (mesh_stl_has_binary_length(bytes, length)) return mesh_stl_read_binary(bytes, length, out, why);
    const text_encoding encoding = text_encoding_of(bytes, length);
    const mesh_text text = {.at = bytes + encoding.mark_bytes,
                            .end = bytes + length,
                            .line = 1,
                            .hash_ends_numbers = hash_ends_numbers,
                            .why = why};
    const char *foreign = mesh_foreign_format(text);
    if (foreign) return fault_set(why, DRENCH_INVALID, "this is %s", foreign);
    if (encoding.is_wide) return fault_set(why, DRENCH_INVALID, TEXT_ENCODING_WIDE);
    text_reader *read = reader_for(text);
    if (read == mesh_ply_read) return read(text, out);
    /* The top byte of a binary STL's count is 0, which text never has. */
    if (length >= MESH_STL_HEADER && bytes[MESH_STL_HEADER - 1] == 0)
        return mesh_stl_read_binary(bytes, length, out, why);
    if (memchr(bytes, 0, length < MESH_STL_HEADER ? length : MESH_STL_HEADER))
        return fault_set(why, DRENCH_INVALID,
                         "this has zero bytes, so it is not text, and it is neither PLY nor a whole binary STL file");
    return read(text, out);
}

static drench_status read_whole(const char *bytes, size_t length, bool hash_ends_numbers, mesh_file *out, fault *why) {
    *out = (mesh_file){0};
    locale_t before = c_locale_enter();
    drench_status status = read_any(bytes, length, hash_ends_numbers, out, why);
    c_locale_restore(before);
    if (status == DRENCH_OK && out->triangles.count == 0)
        status = fault_set(why, DRENCH_INVALID, "the file has no faces: points and lines alone make no surface");
    if (status != DRENCH_OK) mesh_file_clear(out);
    return status;
}

drench_status mesh_file_read(const char *bytes, size_t length, mesh_file *out, fault *why) {
    return read_whole(bytes, length, false, out, why);
}

/* The present reading comes first, since a file that this release took on must read the same again. */
drench_status mesh_file_read_stored(const char *bytes, size_t length, mesh_file *out, fault *why) {
    const drench_status status = read_whole(bytes, length, false, out, why);
    return status == DRENCH_INVALID ? read_whole(bytes, length, true, out, why) : status;
}

void mesh_file_clear(mesh_file *file) {
    list_free(&file->vertices);
    list_free(&file->triangles);
    list_free(&file->uvs);
    list_free(&file->corner_uvs);
    *file = (mesh_file){0};
}
