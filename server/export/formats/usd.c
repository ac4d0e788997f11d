/* OpenUSD's text form. An attribute lists all its time samples together, so each that changes has a strand of the
 * spool. The exception is the first, which goes straight out: then a download never falls silent. */
#include "export/formats/common.h"

#include "base/format/decimal.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* ---- Values ---- */

static const char *comma_before(int index) { return index ? ", " : ""; }

static void put_vectors(const vec3 *at, int count, int digits, FILE *out) {
    fputc('[', out);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s(%.*g, %.*g, %.*g)", comma_before(i), digits, at[i][0], digits, at[i][1], digits, at[i][2]);
    fputc(']', out);
}

static void put_corners(const trimesh_face *faces, int count, FILE *out) {
    fputc('[', out);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%d, %d, %d", comma_before(i), faces[i].corner[0], faces[i].corner[1], faces[i].corner[2]);
    fputc(']', out);
}

/* An obstacle is moved by its transform. */
static const trimesh *shape_of(const thing *item) { return item->kind == THING_OBSTACLE ? &item->start : &item->shape; }

static void put_points(const thing *item, FILE *out) {
    put_vectors(shape_of(item)->points.at, shape_of(item)->points.count, FLT_DECIMAL_DIG, out);
}

static void put_normals(const thing *item, FILE *out) {
    put_vectors(item->shape.normals.at, item->shape.normals.count, 3, out);
}

static void put_extent(const thing *item, FILE *out) {
    const trimesh *shape = shape_of(item);
    vec3 first = shape->points.count > 0 ? shape->points.at[0] : vec3_all(0);
    bounds box = {first, first};
    for (int i = 1; i < shape->points.count; i++) box = bounds_with(box, shape->points.at[i]);
    put_vectors((vec3[]){box.low, box.high}, 2, FLT_DECIMAL_DIG, out);
}

static void put_counts(const thing *item, FILE *out) {
    fputc('[', out);
    for (int i = 0; i < item->shape.faces.count; i++) fputs(i ? ",3" : "3", out);
    fputc(']', out);
}

static void put_indices(const thing *item, FILE *out) {
    put_corners(item->shape.faces.at, item->shape.faces.count, out);
}

static void put_wetness(const thing *item, FILE *out) {
    fputc('[', out);
    for (int i = 0; i < item->shape.points.count; i++)
        fprintf(out, "%s%.9g", comma_before(i), item->wetness ? item->wetness[i] : 0);
    fputc(']', out);
}

/* USD's vectors are rows, so its matrix is the transpose of a frame's. */
static void put_transform(const thing *item, FILE *out) {
    const pose *at = &item->at;
    fputc('(', out);
    for (int axis = 0; axis < 3; axis++)
        fprintf(out, "(%.9g, %.9g, %.9g, 0), ", at->matrix[0][axis], at->matrix[1][axis], at->matrix[2][axis]);
    fprintf(out, "(%.9g, %.9g, %.9g, 1))", at->translation[0], at->translation[1], at->translation[2]);
}

/* ---- Attributes ---- */

static const struct {
    const char *declaration;
    void (*put)(const thing *item, FILE *out);
    unsigned sampled, fixed; /* the kinds of thing that have it, in each frame or once */
} ATTRIBUTES[] = {
    {"point3f[] points", put_points, THING_LIQUID | THING_CLOTH, THING_OBSTACLE},
    {"normal3f[] normals", put_normals, THING_LIQUID | THING_CLOTH, 0},
    {"float3[] extent", put_extent, THING_LIQUID | THING_CLOTH, THING_OBSTACLE},
    {"int[] faceVertexCounts", put_counts, THING_LIQUID, THING_CLOTH | THING_OBSTACLE},
    {"int[] faceVertexIndices", put_indices, THING_LIQUID, THING_CLOTH | THING_OBSTACLE},
    {"float[] primvars:wetness", put_wetness, THING_CLOTH, 0},
    {"matrix4d xformOp:transform", put_transform, THING_OBSTACLE, 0},
};

enum { ATTRIBUTE_COUNT = sizeof ATTRIBUTES / sizeof *ATTRIBUTES };

static bool is_sampled(const thing *item, int attribute) {
    return ATTRIBUTES[attribute].sampled & item->kind && (ATTRIBUTES[attribute].put != put_wetness || item->wetness);
}

static void open_samples(int attribute, FILE *out) {
    fprintf(out, "    %s.timeSamples = {\n", ATTRIBUTES[attribute].declaration);
}

static void put_uvs(const thing *cloth, FILE *out) {
    fputs("    texCoord2f[] primvars:st = [", out);
    for (int i = 0; i < cloth->uvs.count; i++)
        fprintf(out, "%s(%.9g, %.9g)", comma_before(i), cloth->uvs.at[i].u, cloth->uvs.at[i].v);
    fputs("] (interpolation = \"faceVarying\")\n    int[] primvars:st:indices = ", out);
    put_corners(cloth->uv_faces.at, cloth->uv_faces.count, out);
    fputc('\n', out);
}

/* ---- Prims ---- */

/* A prim's name has no hyphen. One that had is told apart by a number, and by a capital that no other label has. */
static void put_prim_name(const thing *item, int index, FILE *out) {
    if (!strchr(item->label, '-')) {
        fputs(item->label, out);
        return;
    }
    fputc(toupper(item->label[0]), out);
    for (const char *at = item->label + 1; *at; at++) fputc(*at == '-' ? '_' : *at, out);
    fprintf(out, "_%d", index);
}

/* All of it that does not change. */
static void open_prim(const thing *item, int index, FILE *out) {
    fputs("  def Mesh \"", out);
    put_prim_name(item, index, out);
    fputs("\"\n  {\n    uniform token subdivisionScheme = \"none\"\n", out);
    if (item->kind != THING_LIQUID) fputs("    uniform bool doubleSided = 1\n", out);
    if (item->kind == THING_OBSTACLE) fputs("    uniform token[] xformOpOrder = [\"xformOp:transform\"]\n", out);
    if (item->wetness) fputs("    float[] primvars:wetness (interpolation = \"vertex\")\n", out);
    if (item->uvs.count > 0) put_uvs(item, out);
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (!(ATTRIBUTES[attribute].fixed & item->kind)) continue;
        fprintf(out, "    %s = ", ATTRIBUTES[attribute].declaration);
        ATTRIBUTES[attribute].put(item, out);
        fputc('\n', out);
    }
}

static void close_prim(exporter *self, int index, FILE *out) {
    const thing *item = &self->set.things.at[index];
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (!is_sampled(item, attribute)) continue;
        open_samples(attribute, out);
        spool_copy(self->store, index * ATTRIBUTE_COUNT + attribute, out);
        fputs("    }\n", out);
    }
    fputs("  }\n", out);
}

static drench_status begin(exporter *self, fault *why) {
    return spool_create(self->output->folder, self->set.things.count * ATTRIBUTE_COUNT, &self->store, why);
}

static void put_layer_head(const exporter *self) {
    decimal fps = decimal_of(self->set.def->fps);
    fprintf(self->output->stream,
            "#usda 1.0\n(\n  defaultPrim = \"Drench\"\n  metersPerUnit = 1\n  upAxis = \"Y\"\n  startTimeCode = 0\n"
            "  endTimeCode = %" PRId64
            "\n  timeCodesPerSecond = %s\n  framesPerSecond = %s\n)\n\ndef Xform \"Drench\"\n{\n",
            self->stored - 1, fps.text, fps.text);
}

static drench_status add_frame(exporter *self, fault *why) {
    drench_status status = export_shape_things(self, why);
    for (int strand = 0; status == DRENCH_OK && strand < self->set.things.count * ATTRIBUTE_COUNT; strand++) {
        const thing *item = &self->set.things.at[strand / ATTRIBUTE_COUNT];
        if (!is_sampled(item, strand % ATTRIBUTE_COUNT)) continue;
        FILE *out = spool_to(self->store, strand);
        fprintf(out, "      %" PRId64 ": ", self->number);
        ATTRIBUTES[strand % ATTRIBUTE_COUNT].put(item, out);
        fputs(",\n", out);
    }
    return status;
}

static drench_status end(exporter *self, fault *why) {
    drench_status status = export_output_begin(self->output, "run.usda", why);
    if (status != DRENCH_OK) return status;
    put_layer_head(self);
    for (int i = 0; i < self->set.things.count; i++) {
        open_prim(&self->set.things.at[i], i, self->output->stream);
        close_prim(self, i, self->output->stream);
    }
    fputs("}\n", self->output->stream);
    return export_finish_spooled(self, why);
}

const export_format EXPORT_USD = {.name = "usd",
                                  .files = "run.usda",
                                  .growing = "run.usda",
                                  .things = THING_ANY,
                                  .begin = begin,
                                  .add_frame = add_frame,
                                  .end = end};
