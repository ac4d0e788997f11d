/* VTK's XML PolyData, with its arrays appended raw, and ParaView's collection that puts the files in time. */
#include "export/job.h"

#include "base/decimal.h"

#include <inttypes.h>
#include <string.h>

static const char *const TYPES[] = {[TENSOR_F32] = "Float32", [TENSOR_I32] = "Int32", [TENSOR_I64] = "Int64"};

/* A file is gone through twice: for the XML, which says where each array will be, and then for the arrays. */
typedef struct {
    FILE *out;
    bool describing;
    uint64_t offset;
} pass;

static void tag(const pass *at, const char *text) {
    if (at->describing) fprintf(at->out, "%s\n", text);
}

/* True if the caller must now write that many bytes. */
static bool start_array(pass *at, const char *name, tensor_type type, int64_t rows, int64_t columns) {
    uint64_t bytes = (uint64_t)(rows * columns) * FRAME_TYPES[type].width;
    if (at->describing)
        fprintf(at->out,
                "<DataArray Name=\"%s\" type=\"%s\" NumberOfComponents=\"%" PRId64
                "\" format=\"appended\" offset=\"%" PRIu64 "\"/>\n",
                name, TYPES[type], columns, at->offset);
    else
        fwrite(&bytes, sizeof bytes, 1, at->out);
    at->offset += sizeof bytes + bytes;
    return !at->describing && bytes > 0;
}

static void put_tensor(pass *at, const char *name, const frame_tensor *tensor) {
    const tensor_info *info = &tensor->info;
    if (start_array(at, name, info->type, info->shape[0], info->rank == 2 ? info->shape[1] : 1))
        fwrite(tensor->data, 1, info->bytes, at->out);
}

static void put_series(pass *at, const char *name, int64_t count, int64_t first, int64_t step) {
    if (!start_array(at, name, TENSOR_I64, count, 1)) return;
    for (int64_t i = 0; i < count; i++) fwrite(&(int64_t){first + i * step}, sizeof(int64_t), 1, at->out);
}

/* Each of the thing's tensors that has a row for each point, or else for each triangle, and is not its shape. */
static void put_fields(pass *at, const export_job *job, const thing *item, int64_t rows, bool by_triangle) {
    size_t length = strlen(item->prefix);
    for (int i = 0; item->kind != THING_OBSTACLE && i < job->now->view.tensors.count; i++) {
        const frame_tensor *tensor = &job->now->view.tensors.at[i];
        const char *name = tensor->info.name + length;
        if (strncmp(tensor->info.name, item->prefix, length) != 0 || tensor->info.shape[0] != rows) continue;
        if (strcmp(name, "position") != 0 && strcmp(name, "triangles") != 0 &&
            (strcmp(name, "tension") == 0) == by_triangle)
            put_tensor(at, name, tensor);
    }
}

static void put_particles(pass *at, const export_job *job, const thing *liquid) {
    const frame_tensor *position = stage_floats(&job->set, liquid, "position", 3);
    int64_t count = position->info.shape[0];
    if (at->describing)
        fprintf(at->out, "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfVerts=\"%" PRId64 "\">\n", count, count);
    tag(at, "<PointData>");
    put_fields(at, job, liquid, count, false);
    tag(at, "</PointData>\n<Points>");
    put_tensor(at, "position", position);
    tag(at, "</Points>\n<Verts>");
    put_series(at, "connectivity", count, 0, 1);
    put_series(at, "offsets", count, 1, 1);
    tag(at, "</Verts>");
}

static void put_triangles(pass *at, const export_job *job, const thing *item) {
    int points = item->shape.points.count, faces = item->shape.faces.count;
    if (at->describing) fprintf(at->out, "<Piece NumberOfPoints=\"%d\" NumberOfPolys=\"%d\">\n", points, faces);
    tag(at, "<PointData>");
    put_fields(at, job, item, points, false);
    tag(at, "</PointData>\n<CellData>");
    put_fields(at, job, item, faces, true);
    tag(at, "</CellData>\n<Points>");
    if (start_array(at, "position", TENSOR_F32, points, 3)) export_put_vectors(item->shape.points.at, points, at->out);
    tag(at, "</Points>\n<Polys>");
    if (start_array(at, "connectivity", TENSOR_I32, 3 * (int64_t)faces, 1))
        fwrite(item->shape.faces.at, sizeof(trimesh_face), (size_t)faces, at->out);
    put_series(at, "offsets", faces, 3, 3);
    tag(at, "</Polys>");
}

static void put_head(const char *type, FILE *out) {
    fprintf(out,
            "<?xml version=\"1.0\"?>\n"
            "<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n<%s>\n",
            type, type);
}

static void put_thing(const export_job *job, const thing *item, FILE *out) {
    void (*put)(pass *, const export_job *, const thing *) = item->kind == THING_LIQUID ? put_particles : put_triangles;
    put_head("PolyData", out);
    put(&(pass){.out = out, .describing = true}, job, item);
    fputs("</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_", out);
    put(&(pass){.out = out}, job, item);
    fputs("\n</AppendedData>\n</VTKFile>\n", out);
}

static drench_status begin(export_job *job, fault *why) { return spool_create(job->sink->folder, 1, &job->store, why); }

static drench_status add_frame(export_job *job, fault *why) {
    FILE *entries = spool_to(job->store, 0);
    for (int i = 0; i < job->set.things.count; i++) {
        const thing *item = &job->set.things.at[i];
        fprintf(entries, "<DataSet timestep=\"%s\" part=\"%d\" name=\"%s\" file=\"%s\"/>\n",
                decimal_of(job->now->view.time).text, i, item->label, export_name_of(item, "vtp").text);
    }
    return export_each_thing(job, "vtp", put_thing, why);
}

static drench_status end(export_job *job, fault *why) {
    drench_status status = sink_begin(job->sink, "run.pvd", SINK_GROWING, why);
    if (status != DRENCH_OK) return status;
    put_head("Collection", job->sink->stream);
    spool_copy(job->store, 0, job->sink->stream);
    fputs("</Collection>\n</VTKFile>\n", job->sink->stream);
    return export_finish_spooled(job, why);
}

const export_format EXPORT_VTK = {
    .name = "vtk", .files = "*.[pv][vt][dp]", .things = THING_ANY, .begin = begin, .add_frame = add_frame, .end = end};
