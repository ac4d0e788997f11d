/* Stanford's polygon files, in binary. */
#include "export/formats/common.h"

#define START "ply\nformat binary_little_endian 1.0\ncomment Drench: metres, Y up\n"

static void put_head(const thing *item, FILE *out) {
    fprintf(out,
            START "element vertex %d\n"
                  "property float x\nproperty float y\nproperty float z\n",
            item->shape.points.count);
    if (item->kind != THING_OBSTACLE) fputs("property float nx\nproperty float ny\nproperty float nz\n", out);
    if (item->uvs.count > 0) fputs("property float s\nproperty float t\n", out);
    if (item->wetness) fputs("property float wetness\n", out);
    fprintf(out, "element face %d\nproperty list uchar int vertex_indices\nend_header\n", item->shape.faces.count);
}

static void put_thing(const exporter *self, const thing *item, FILE *out) {
    (void)self;
    const trimesh *shape = &item->shape;
    put_head(item, out);
    for (int i = 0; i < shape->points.count; i++) {
        export_put_vectors(&shape->points.at[i], 1, out);
        if (item->kind != THING_OBSTACLE) export_put_vectors(&shape->normals.at[i], 1, out);
        if (item->uvs.count > 0) fwrite(&item->uvs.at[i], sizeof(thing_uv), 1, out);
        if (item->wetness) fwrite(&item->wetness[i], sizeof(float), 1, out);
    }
    for (int i = 0; i < shape->faces.count; i++) {
        fputc(3, out);
        fwrite(&shape->faces.at[i], sizeof(trimesh_face), 1, out);
    }
}

static drench_status add_frame(exporter *self, fault *why) {
    drench_status status = export_shape_things(self, why);
    return status == DRENCH_OK ? export_each_thing(self, "ply", put_thing, why) : status;
}

static bool wrote(const char *folder, const char *name) { return export_is_thing_file(folder, name, "ply", START); }

const export_format EXPORT_PLY = {
    .name = "ply", .files = "*_[0-9]*.ply", .wrote = wrote, .things = THING_ANY, .add_frame = add_frame};
