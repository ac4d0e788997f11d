/* Wavefront OBJ. It has no normals, which a point cache would leave stale: a smoothing group asks for them. */
#include "export/formats/common.h"

#include <string.h>

void export_put_obj(const exporter *self, const thing *item, FILE *out) {
    (void)self;
    const trimesh *shape = &item->shape;
    fprintf(out, EXPORT_OBJ_START "%s\n", item->name);
    for (int i = 0; i < shape->points.count; i++)
        fprintf(out, "v %.9g %.9g %.9g\n", shape->points.at[i][0], shape->points.at[i][1], shape->points.at[i][2]);
    for (int i = 0; i < item->uvs.count; i++) fprintf(out, "vt %.9g %.9g\n", item->uvs.at[i].u, item->uvs.at[i].v);
    fputs(item->kind == THING_OBSTACLE ? "s off\n" : "s 1\n", out);
    for (int i = 0; i < shape->faces.count; i++) {
        const int32_t *at = shape->faces.at[i].corner, *uv = item->uvs.count > 0 ? item->uv_faces.at[i].corner : NULL;
        if (uv)
            fprintf(out, "f %d/%d %d/%d %d/%d\n", at[0] + 1, uv[0] + 1, at[1] + 1, uv[1] + 1, at[2] + 1, uv[2] + 1);
        else
            fprintf(out, "f %d %d %d\n", at[0] + 1, at[1] + 1, at[2] + 1);
    }
}

static drench_status add_frame(exporter *self, fault *why) {
    drench_status status = shape_set_build_isosurface(&self->set, why);
    return status == DRENCH_OK ? export_each_thing(self, "obj", export_put_obj, why) : status;
}

/* The file names its thing, so a copy under another name does not pass. */
static bool wrote(const char *folder, const char *name) {
    const int length = export_label_length(name, "obj");
    if (length == 0) return false;
    const char *kind_end = memchr(name, '_', (size_t)length), *own = kind_end ? kind_end + 1 : name;
    char start[sizeof EXPORT_OBJ_START + sizeof(export_name)];
    snprintf(start, sizeof start, EXPORT_OBJ_START "%.*s\n", (int)(name + length - own), own);
    return export_file_has(folder, name, 0, start);
}

const export_format EXPORT_OBJ = {
    .name = "obj", .files = "*_[0-9]*.obj", .wrote = wrote, .things = THING_ANY, .add_frame = add_frame};
