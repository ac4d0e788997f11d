/* What people bring in place of a mesh that we read, told by its first bytes, so that a refusal can name it. */
#include "scene/mesh/formats.h"

#include <string.h>

#define EXPORT ": export it as OBJ, STL or PLY"
#define UNPACK ": unpack it"
#define WEB_PAGE "an HTML page, as a download gives in place of the file: fetch the raw file"

/* The first row that fits applies. */
static const struct {
    const char *start;
    const char *inside; /* must be somewhere in the file too, unless it is NULL */
    const char *what;
} SIGNATURES[] = {
    {"glTF", NULL, "a binary glTF (GLB) file" EXPORT},
    {"{\\rtf", NULL, "rich text (RTF): save it as plain text"},
    {"{", "\"asset\"", "a glTF file" EXPORT},
    {"{", NULL, "JSON, and no mesh file"},
    {"Kaydara FBX", NULL, "an FBX file" EXPORT},
    {"; FBX", NULL, "an FBX file" EXPORT},
    {"#usda", NULL, "a USD file" EXPORT},
    {"PXR-USDC", NULL, "a USD file" EXPORT},
    {"Ogawa", NULL, "an Alembic file" EXPORT},
    {"BLENDER", NULL, "a Blender file" EXPORT},
    {"//Maya ASCII", NULL, "a Maya file" EXPORT},
    {"3D Geometry File Format", NULL, "a Rhino (3DM) file" EXPORT},
    {"ISO-10303", NULL, "a STEP file" EXPORT},
    {"AC10", NULL, "an AutoCAD (DWG) file" EXPORT},
    {"AutoCAD Binary DXF", NULL, "a DXF file" EXPORT},
    {"0", "SECTION", "a DXF file" EXPORT},
    {"999", "SECTION", "a DXF file" EXPORT},
    {"# vtk DataFile", NULL, "a VTK file" EXPORT},
    {"$MeshFormat", NULL, "a Gmsh file" EXPORT},
    {"#VRML", NULL, "a VRML file" EXPORT},
    {"DRACO", NULL, "a Draco file" EXPORT},
    {"xof 03", NULL, "a DirectX (X) file" EXPORT},
    {"# .PCD", NULL, "a PCD point cloud, which has no faces"},
    {"LASF", NULL, "a LAS point cloud, which has no faces"},
    {"\xD0\xCF\x11\xE0", NULL, "a program's own document, such as SolidWorks' or 3ds Max's" EXPORT},
    {"<", "<COLLADA", "a COLLADA (DAE) file" EXPORT},
    {"<", "<VTKFile", "a VTK file" EXPORT},
    {"<", "<html", WEB_PAGE},
    {"<", "<HTML", WEB_PAGE},
    {"<!DOCTYPE html", NULL, WEB_PAGE},
    {"<!doctype html", NULL, WEB_PAGE},
    {"<", "<X3D", "an X3D file" EXPORT},
    {"<", "<amf", "an AMF file" EXPORT},
    {"<", "<svg", "an SVG drawing, and no mesh file"},
    {"<", NULL, "XML, and no mesh file that can be read" EXPORT},
    {"PK\x03\x04", ".model", "a 3MF file" EXPORT},
    {"PK\x03\x04", "PXR-USDC", "a USDZ file" EXPORT},
    {"PK\x03\x04", "#usda", "a USDZ file" EXPORT},
    {"PK\x03\x04", NULL, "a zip archive" UNPACK},
    {"7z\xBC\xAF", NULL, "a 7-Zip archive" UNPACK},
    {"Rar!", NULL, "a RAR archive" UNPACK},
    {"\x1F\x8B", NULL, "compressed with gzip" UNPACK},
    {"\3757zXZ", NULL, "compressed with xz" UNPACK},
    {"BZh", NULL, "compressed with bzip2" UNPACK},
    {"\x28\xB5\x2F\xFD", NULL, "compressed with Zstandard, as a Blender file may be: unpack it, or export the mesh"},
    {"\x89PNG", NULL, "a PNG picture, and no mesh file"},
    {"\xFF\xD8\xFF", NULL, "a JPEG picture, and no mesh file"},
    {"%PDF", NULL, "a PDF document, and no mesh file"},
    {"version https://git-lfs", NULL, "a Git LFS pointer: fetch the mesh with `git lfs pull`"},
};

static bool starts_with(const char *at, const char *end, const char *start) {
    return (size_t)(end - at) >= strlen(start) && memcmp(at, start, strlen(start)) == 0;
}

/* Geomview's keyword is [ST][C][N][4][n]OFF, and some programs put the counts straight after it. */
static bool is_off(mesh_word keyword) {
    const char *at = keyword.at, *end = at + keyword.length;
    while (at < end && *at && strchr("STCN4n", *at)) at++;
    return starts_with(at, end, "OFF");
}

/* Each line of IGES has its section's letter in column 73, and then its number. */
static bool is_iges(const char *at, const char *end) {
    enum { LETTER = 72 };
    return end - at > LETTER &&
           (starts_with(at + LETTER, end, "S      1") || starts_with(at + LETTER, end, "S0000001"));
}

/* A 3DS file is one chunk: "MM", and then its own length. */
static bool is_3ds(const char *at, const char *end) {
    return end - at >= 6 && starts_with(at, end, "MM") && mesh_unsigned_at(at + 2, 4, false) == (uint64_t)(end - at);
}

const char *mesh_foreign_format(mesh_text text) {
    const char *at = text.at, *end = text.end;
    if (is_iges(at, end)) return "an IGES file" EXPORT;
    if (is_3ds(at, end)) return "a 3DS file" EXPORT;
    while (at < end && *at && strchr(" \t\r\n", *at)) at++;
    for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++) {
        const char *inside = SIGNATURES[i].inside;
        if (starts_with(at, end, SIGNATURES[i].start) && (!inside || memmem(at, end - at, inside, strlen(inside))))
            return SIGNATURES[i].what;
    }
    mesh_word first = mesh_text_statement(&text);
    if (mesh_word_is(first, "newmtl")) return "an OBJ's materials (MTL): name the .obj file";
    return is_off(first) ? "an OFF file" EXPORT : NULL;
}
