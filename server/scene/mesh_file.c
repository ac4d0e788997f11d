#include "scene/c_locale.h"
#include "scene/mesh_formats.h"

#include <string.h>

/* What people bring in place of a mesh, by its first bytes. */
static const struct {
    const char *start, *cause;
} STRANGERS[] = {
    {"\xFF\xFE", "this is UTF-16 text: save it as UTF-8"},
    {"\xFE\xFF", "this is UTF-16 text: save it as UTF-8"},
    {"ply\n", "this is a PLY file: export it as OBJ or STL"},
    {"ply\r", "this is a PLY file: export it as OBJ or STL"},
    {"glTF\x02", "this is a glTF file: export it as OBJ or STL"},
    {"Kaydara FBX", "this is an FBX file: export it as OBJ or STL"},
    {"BLENDER-v", "this is a Blender file: export it as OBJ or STL"},
    {"ISO-10303", "this is a STEP file: export it as OBJ or STL"},
    {"PK\x03\x04", "this is a zip archive or a 3MF file: unpack it, or export it as OBJ or STL"},
    {"\x1F\x8B", "this is compressed with gzip: unpack it"},
    {"version https://git-lfs", "this is a Git LFS pointer: fetch the mesh with `git lfs pull`"},
};

static bool starts_with(const char *bytes, size_t length, const char *start) {
    return length >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

static drench_status read_text(const char *bytes, size_t length, mesh_file *out, fault *why) {
    size_t mark = starts_with(bytes, length, "\xEF\xBB\xBF") ? 3 : 0;
    mesh_text text = {.at = bytes + mark, .end = bytes + length, .line = 1, .why = why}, ahead = text;
    bool is_stl = mesh_word_is(mesh_text_statement(&ahead), "solid");
    locale_t before = c_locale_enter();
    drench_status status = is_stl ? mesh_stl_read_text(text, out) : mesh_obj_read(text, out);
    c_locale_restore(before);
    return status;
}

static drench_status read_any(const char *bytes, size_t length, mesh_file *out, fault *why) {
    if (length == 0) return fault_set(why, DRENCH_INVALID, "the file is empty");
    if (length > MESH_FILE_MAX_BYTES)
        return fault_set(why, DRENCH_INVALID, "the file is larger than the limit of %d MiB", MESH_FILE_MAX_BYTES >> 20);
    for (size_t i = 0; i < sizeof STRANGERS / sizeof *STRANGERS; i++)
        if (starts_with(bytes, length, STRANGERS[i].start))
            return fault_set(why, DRENCH_INVALID, "%s", STRANGERS[i].cause);
    /* A binary STL may start with "solid" too, but the top byte of its count is 0, which text never has. */
    if (length >= MESH_STL_HEADER && bytes[MESH_STL_HEADER - 1] == 0)
        return mesh_stl_read_binary(bytes, length, out, why);
    if (memchr(bytes, 0, length < MESH_STL_HEADER ? length : MESH_STL_HEADER))
        return fault_set(why, DRENCH_INVALID, "this is neither text nor a whole binary STL file");
    return read_text(bytes, length, out, why);
}

drench_status mesh_file_read(const char *bytes, size_t length, mesh_file *out, fault *why) {
    *out = (mesh_file){0};
    drench_status status = read_any(bytes, length, out, why);
    if (status == DRENCH_OK && out->triangles.count == 0)
        status = fault_set(why, DRENCH_INVALID, "the file has no faces: points and lines alone make no surface");
    if (status != DRENCH_OK) mesh_file_clear(out);
    return status;
}

void mesh_file_clear(mesh_file *file) {
    list_free(&file->vertices);
    list_free(&file->triangles);
    list_free(&file->uvs);
    list_free(&file->corner_uvs);
    *file = (mesh_file){0};
}
