#include "solid/cloth/def/cloth_def.h"

#include "math/point.h"
#include "math/quad.h"

#include <stdlib.h>
#include <string.h>

/* A sheet whose u and v are within this cosine of square, about a degree, is made of springs. Tuned by eye: more keeps
 * the cheaper model for more sheets, whose stiffness is then less true. */
static const double NEARLY_SQUARE = 0.02;

/* ---- Vertices and triangles ---- */

int cloth_shape_triangle_count(const cloth_shape *shape) {
    if (shape->mesh) return shape->mesh->triangle_count;
    return 2 * cloth_shape_edges_along_u(shape) * (int_max(shape->resolution[1], 2) - 1);
}

void cloth_shape_triangle(const cloth_shape *shape, int index, int32_t corners[3]) {
    if (shape->mesh) {
        memcpy(corners, shape->mesh->triangles[index].corners, sizeof(int32_t[3]));
        return;
    }
    /* A loop is an open ribbon with one more column, which is its first again. */
    const int columns = shape->resolution[0], unrolled = cloth_shape_edges_along_u(shape) + 1;
    cloth_def_grid_triangle(unrolled, index, corners);
    for (int i = 0; i < 3; i++) corners[i] = corners[i] / unrolled * columns + corners[i] % unrolled % columns;
}

void cloth_shape_grid_uv(const cloth_shape *shape, int vertex, float uv[2]) {
    const int columns = shape->resolution[0], row = vertex / columns;
    uv[0] = (float)(vertex % columns) / (float)cloth_shape_edges_along_u(shape);
    uv[1] = (float)row / (float)(int_max(shape->resolution[1], 2) - 1);
}

static int segment_count(const cloth_shape *strip) { return strip->point_count - !strip->is_closed; }

static const double *segment_end(const cloth_shape *strip, int segment) {
    return strip->points[(segment + 1) % strip->point_count];
}

static double segment_length(const cloth_shape *strip, int segment) {
    return point_distance(segment_end(strip, segment), strip->points[segment]);
}

static double polyline_length(const cloth_shape *strip) {
    double length = 0;
    for (int segment = 0; segment < segment_count(strip); segment++) length += segment_length(strip, segment);
    return length;
}

double cloth_def_spacing(const cloth_def *def, int direction) {
    const cloth_shape *shape = &def->shape;
    if (shape->mesh && shape->type == CLOTH_MESH) return shape->mesh->edge;
    if (shape->type == CLOTH_STRIP) return polyline_length(shape) / cloth_shape_edges_along_u(shape);
    return point_length(direction == 0 ? shape->u : shape->v) / (shape->resolution[direction] - 1);
}

double cloth_def_capacity(const cloth_def *def) {
    const cloth_shape *shape = &def->shape;
    const double depth = def->material.absorbency / CLOTH_LITRES_A_CUBIC_METRE, to_rest = 1 / (1 + def->prestrain);
    if (shape->type == CLOTH_STRIP) return depth * polyline_length(shape) * to_rest;
    double across[3], area = 0;
    point_cross(shape->u, shape->v, across);
    for (int i = 0; shape->type == CLOTH_MESH && shape->mesh && i < shape->mesh->triangle_count; i++)
        area += cloth_mesh_measure((const double(*)[3])shape->mesh->points, shape->mesh->triangles[i].corners, 1).area;
    return depth * (shape->type == CLOTH_MESH ? area : point_length(across)) * to_rest * to_rest;
}

static void lay_sheet(const cloth_shape *shape, double (*out)[3]) {
    int columns = shape->resolution[0], rows = shape->resolution[1];
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++)
            for (int axis = 0; axis < 3; axis++)
                out[j * columns + i][axis] =
                    shape->origin[axis] + shape->u[axis] * i / (columns - 1) + shape->v[axis] * j / (rows - 1);
}

static void lay_uvs(int columns, int rows, double *uvs) {
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            *uvs++ = (double)i / (columns - 1);
            *uvs++ = (double)j / (rows - 1);
        }
}

drench_status cloth_def_triangulate_sheet(const cloth_shape *sheet, cloth_mesh **out, fault *why) {
    double slant = point_dot(sheet->u, sheet->v) / (point_length(sheet->u) * point_length(sheet->v));
    *out = NULL;
    if (fabs(slant) <= NEARLY_SQUARE) return DRENCH_OK;
    int vertices = sheet->resolution[0] * sheet->resolution[1];
    int triangles = 2 * (sheet->resolution[0] - 1) * (sheet->resolution[1] - 1);
    double(*points)[3] = calloc((size_t)vertices, sizeof *points), *uvs = calloc((size_t)vertices, sizeof(double[2]));
    int32_t *corners = calloc((size_t)triangles, sizeof(int32_t[3]));
    drench_status status = points && uvs && corners ? DRENCH_OK : fault_no_memory(why, "a sheet");
    if (points && uvs && corners) {
        lay_sheet(sheet, points);
        lay_uvs(sheet->resolution[0], sheet->resolution[1], uvs);
        for (int i = 0; i < triangles; i++) cloth_def_grid_triangle(sheet->resolution[0], i, corners + 3 * i);
        status = cloth_mesh_create(
            &(cloth_mesh_source){.arrays = {points[0], corners, vertices, triangles}, .uvs = uvs}, out, why);
    }
    free(points);
    free(uvs);
    free(corners);
    return status;
}

/* A place along a strip's polyline, which only goes forwards. */
typedef struct {
    int segment;
    double before; /* m of polyline ahead of it */
} polyline_cursor;

/* Gives the point that is `distance` metres along. */
static void walk_to(const cloth_shape *strip, polyline_cursor *at, double distance, double point[3]) {
    double length = segment_length(strip, at->segment);
    while (at->before + length < distance && at->segment + 1 < segment_count(strip)) {
        at->before += length;
        length = segment_length(strip, ++at->segment);
    }
    const double share = length > 0 ? fmin((distance - at->before) / length, 1) : 0;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (1 - share) * strip->points[at->segment][axis] + share * segment_end(strip, at->segment)[axis];
}

/* Places the vertices at equal distances along the polyline. */
static void lay_strip(const cloth_shape *shape, double spacing, double (*out)[3]) {
    polyline_cursor at = {0};
    for (int i = 0; i < shape->resolution[0]; i++) walk_to(shape, &at, i * spacing, out[i]);
}

double cloth_def_chord(const cloth_def *def, int direction) {
    const double spacing = cloth_def_spacing(def, direction);
    if (def->shape.type != CLOTH_STRIP) return spacing;
    const int edges = cloth_shape_edges_along_u(&def->shape);
    polyline_cursor at = {0};
    double ends[2][3], sum = 0;
    for (int i = 0; i <= edges; i++) {
        walk_to(&def->shape, &at, i * spacing, ends[i % 2]);
        if (i > 0) sum += point_distance(ends[0], ends[1]);
    }
    return sum / edges;
}

static void lay_mesh(const cloth_def *def, double (*out)[3]) {
    const cloth_mesh *welded = def->shape.mesh;
    for (int vertex = 0; vertex < welded->vertex_count; vertex++)
        memcpy(out[vertex], def->positions ? def->positions[welded->given_vertex[vertex]] : welded->points[vertex],
               sizeof *out);
}

void cloth_def_start_positions(const cloth_def *def, double (*out)[3]) {
    if (def->shape.mesh)
        lay_mesh(def, out);
    else if (def->positions)
        memcpy(out, def->positions, (size_t)cloth_def_vertex_count(def) * sizeof *out);
    else if (def->shape.type == CLOTH_SHEET)
        lay_sheet(&def->shape, out);
    else
        lay_strip(&def->shape, cloth_def_spacing(def, 0), out);
}

/* ---- Pins ---- */

/* The PIN_AT places that a vertex belongs to. */
static unsigned places_of(const cloth_shape *shape, int vertex) {
    if (shape->type == CLOTH_MESH) return PIN_AT_ALL | (shape->mesh->on_border[vertex] ? PIN_AT_BORDER : 0);
    int columns = shape->resolution[0], rows = shape->resolution[1], i = vertex % columns, j = vertex / columns;
    unsigned u_end =
        (i == 0 ? PIN_AT_U_LOW : 0) | (i == cloth_shape_edges_along_u(shape) % columns ? PIN_AT_U_HIGH : 0);
    unsigned v_end = rows == 1 ? 0 : (j == 0 ? PIN_AT_V_LOW : 0) | (j == rows - 1 ? PIN_AT_V_HIGH : 0);
    return PIN_AT_ALL | u_end | v_end | (u_end || v_end ? PIN_AT_BORDER : 0) | (u_end && v_end ? PIN_AT_CORNERS : 0);
}

/* A vertex that was typed to lie on a region's surface may miss it by rounding, so the region is grown a little. */
static volume with_tolerance(volume region, double spacing) {
    double tolerance = 1e-9 * spacing;
    region.radius += tolerance;
    for (int axis = 0; axis < 3; axis++) {
        double onward =
            copysign(tolerance, region.to[axis] - region.from[axis]) * (region.to[axis] != region.from[axis]);
        region.min[axis] -= tolerance;
        region.max[axis] += tolerance;
        region.from[axis] -= onward;
        region.to[axis] += onward;
    }
    return region;
}

static void assign_by_index(const cloth_def *def, int index, int *pin_of_vertex) {
    const pin_def *pin = &def->pins[index];
    for (int i = 0; i < pin->vertex_count; i++) {
        int vertex = def->shape.mesh ? def->shape.mesh->followers[pin->vertices[i]].from : pin->vertices[i];
        if (vertex != CLOTH_MESH_NONE) pin_of_vertex[vertex] = index;
    }
}

void cloth_def_select(const cloth_def *def, int index, const double (*places)[3], int *pin_of_vertex) {
    const pin_def *pin = &def->pins[index];
    if (pin->selector == PIN_BY_INDEX) {
        assign_by_index(def, index, pin_of_vertex);
        return;
    }
    const volume region = with_tolerance(pin->region, cloth_def_spacing(def, 0));
    for (int vertex = 0; vertex < cloth_def_vertex_count(def); vertex++)
        if (pin->selector == PIN_BY_PLACE ? (places_of(&def->shape, vertex) & pin->at) != 0
                                          : volume_contains(&region, places[vertex]))
            pin_of_vertex[vertex] = index;
}

void cloth_def_assign_pins(const cloth_def *def, const double (*start)[3], int *pin_of_vertex) {
    for (int vertex = 0; vertex < cloth_def_vertex_count(def); vertex++) pin_of_vertex[vertex] = -1;
    /* Backwards, so that the first pin wins. */
    for (int index = def->pin_count - 1; index >= 0; index--) cloth_def_select(def, index, start, pin_of_vertex);
}

bool cloth_def_same_material(const cloth_def *a, const cloth_def *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): -0 may count as a change
    return memcmp(&a->material, &b->material, sizeof a->material) == 0;
}
