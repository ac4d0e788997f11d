/* VTK's XML PolyData, and ParaView's collection that puts the files in time. Arrays are inline, in base64: some builds
 * of ParaView cannot read appended ones. */
#include "export/formats/common.h"

#include "base/format/decimal.h"

#include <inttypes.h>
#include <libwebsockets.h>
#include <string.h>

static const char *const TYPES[] = {[TENSOR_F32] = "Float32", [TENSOR_I32] = "Int32", [TENSOR_I64] = "Int64"};

/* ---- Arrays ---- */

enum { GROUPS = 1024 }; /* of 3 bytes, or 4 letters */

typedef struct {
    FILE *out;
    size_t size;
    char waiting[3 * GROUPS];
} array;

static void flush_array(array *data) {
    char text[4 * GROUPS + 8];
    lws_b64_encode_string(data->waiting, (int)data->size, text, sizeof text);
    fputs(text, data->out);
    data->size = 0;
}

static void add_bytes(array *data, const void *bytes, size_t size) {
    for (size_t done = 0, piece; done < size; done += piece) {
        if (data->size == sizeof data->waiting) flush_array(data);
        piece = size - done < sizeof data->waiting - data->size ? size - done : sizeof data->waiting - data->size;
        memcpy(data->waiting + data->size, (const char *)bytes + done, piece);
        data->size += piece;
    }
}

static array open_array(FILE *out, const char *name, tensor_type type, int64_t rows, int64_t columns) {
    fprintf(out, "<DataArray Name=\"%s\" type=\"%s\" NumberOfComponents=\"%" PRId64 "\" format=\"binary\">", name,
            TYPES[type], columns);
    array data = {.out = out};
    add_bytes(&data, &(uint64_t){(uint64_t)(rows * columns) * FRAME_TYPES[type].width}, sizeof(uint64_t));
    return data;
}

static void close_array(array *data) {
    flush_array(data);
    fputs("</DataArray>\n", data->out);
}

static void put_tensor(FILE *out, const char *name, const frame_tensor *tensor) {
    const tensor_info *info = &tensor->info;
    array data = open_array(out, name, info->type, info->shape[0], info->rank == 2 ? info->shape[1] : 1);
    add_bytes(&data, tensor->data, info->bytes);
    close_array(&data);
}

static void put_series(FILE *out, const char *name, int32_t count, int32_t first, int32_t step) {
    array data = open_array(out, name, TENSOR_I32, count, 1);
    for (int32_t i = 0; i < count; i++) add_bytes(&data, &(int32_t){first + i * step}, sizeof(int32_t));
    close_array(&data);
}

/* ---- Things ---- */

/* Each of the thing's tensors that has a row for each point, or else for each triangle, and is not its shape. */
static void put_fields(FILE *out, const exporter *self, const thing *item, int rows, bool by_triangle) {
    size_t length = strlen(item->prefix);
    for (int i = 0; item->kind != THING_OBSTACLE && i < self->now->view.tensors.count; i++) {
        const frame_tensor *tensor = &self->now->view.tensors.at[i];
        const char *name = tensor->info.name + length;
        if (strncmp(tensor->info.name, item->prefix, length) != 0 || tensor->info.shape[0] != rows) continue;
        if (strcmp(name, "position") != 0 && strcmp(name, "triangles") != 0 &&
            (strcmp(name, "tension") == 0) == by_triangle)
            put_tensor(out, name, tensor);
    }
}

static void put_particles(FILE *out, const exporter *self, const thing *liquid) {
    const frame_tensor *position = shape_set_floats(&self->set, liquid, "position", 3);
    int count = (int)position->info.shape[0];
    fprintf(out, "<Piece NumberOfPoints=\"%d\" NumberOfVerts=\"%d\">\n<PointData>\n", count, count);
    put_fields(out, self, liquid, count, false);
    fputs("</PointData>\n<Points>\n", out);
    put_tensor(out, "position", position);
    fputs("</Points>\n<Verts>\n", out);
    put_series(out, "connectivity", count, 0, 1);
    put_series(out, "offsets", count, 1, 1);
    fputs("</Verts>\n", out);
}

static void put_triangles(FILE *out, const exporter *self, const thing *item) {
    int points = item->shape.points.count, faces = item->shape.faces.count;
    fprintf(out, "<Piece NumberOfPoints=\"%d\" NumberOfPolys=\"%d\">\n<PointData>\n", points, faces);
    put_fields(out, self, item, points, false);
    fputs("</PointData>\n<CellData>\n", out);
    put_fields(out, self, item, faces, true);
    fputs("</CellData>\n<Points>\n", out);
    array data = open_array(out, "position", TENSOR_F32, points, 3);
    for (int i = 0; i < points; i++) add_bytes(&data, &item->shape.points.at[i], sizeof(float[3]));
    close_array(&data);
    fputs("</Points>\n<Polys>\n", out);
    data = open_array(out, "connectivity", TENSOR_I32, 3 * (int64_t)faces, 1);
    add_bytes(&data, item->shape.faces.at, (size_t)faces * sizeof(trimesh_face));
    close_array(&data);
    put_series(out, "offsets", faces, 3, 3);
    fputs("</Polys>\n", out);
}

#define START(type)                                                                                    \
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"" type "\" version=\"1.0\" byte_order=\"LittleEndian\" " \
    "header_type=\"UInt64\">\n<" type ">\n"

static void put_thing(const exporter *self, const thing *item, FILE *out) {
    fputs(START("PolyData"), out);
    if (item->kind == THING_LIQUID)
        put_particles(out, self, item);
    else
        put_triangles(out, self, item);
    fputs("</Piece>\n</PolyData>\n</VTKFile>\n", out);
}

/* ---- The run ---- */

static drench_status begin(exporter *self, fault *why) {
    return spool_create(self->output->folder, 1, &self->store, why);
}

static drench_status add_frame(exporter *self, fault *why) {
    FILE *entries = spool_to(self->store, 0);
    for (int i = 0; i < self->set.things.count; i++) {
        const thing *item = &self->set.things.at[i];
        fprintf(entries, "<DataSet timestep=\"%s\" part=\"%d\" name=\"%s\" file=\"%s\"/>\n",
                decimal_of(self->now->view.time).text, i, item->label, export_name_of(item, "vtp").text);
    }
    drench_status status = spool_check(self->store, why);
    return status == DRENCH_OK ? export_each_thing(self, "vtp", put_thing, why) : status;
}

static drench_status end(exporter *self, fault *why) {
    drench_status status = export_output_begin(self->output, "run.pvd", why);
    if (status != DRENCH_OK) return status;
    fputs(START("Collection"), self->output->stream);
    spool_copy(self->store, 0, self->output->stream);
    fputs("</Collection>\n</VTKFile>\n", self->output->stream);
    return export_finish_spooled(self, why);
}

static bool wrote(const char *folder, const char *name) {
    return export_is_thing_file(folder, name, "vtp", START("PolyData") "<Piece ");
}

const export_format EXPORT_VTK = {.name = "vtk",
                                  .files = "*.[pv][vt][dp]",
                                  .growing = "run.pvd",
                                  .wrote = wrote,
                                  .things = THING_ANY,
                                  .begin = begin,
                                  .add_frame = add_frame,
                                  .end = end};
