/* Warnings of cloth that starts out cutting itself, another cloth or an obstacle. */
#include "scene/rules/rules.h"

#include "geometry/shape/intersection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An intersection shallower than both of these counts as touching, and gets no warning. They are fractions of the
 * cloth's edge and of the domain's longest side, tuned by eye. */
static const double OF_EDGE = 0.01, OF_DOMAIN = 1e-3;

/* The search is bounded, in triangles looked at, so it may miss a cut among very many long or heaped triangles. */
enum { EFFORT_AT_LEAST = 20000000, EFFORT_A_VERTEX = 200 };

/* A cloth as it starts. A strip is a ribbon. */
typedef struct {
    const cloth_def *def;
    double (*points)[3];
    int32_t (*triangles)[3];
    int vertex_count, triangle_count;
    int *pin_of_vertex;
    double low[3], high[3];
    mesh *surface; /* made when it is first needed; NULL if the cloth is crushed flat */
    bool surface_tried;
} start_pose;

typedef struct {
    reading *state;
    intersection_search search;
    int64_t most_effort;
} inspection;

static bool lay_out(start_pose *start, const cloth_def *def) {
    const cloth_shape *shape = &def->shape;
    int count = cloth_def_vertex_count(def);
    *start = (start_pose){.def = def,
                          .vertex_count = shape->type == CLOTH_STRIP ? 2 * count : count,
                          .triangle_count = cloth_shape_triangle_count(shape),
                          .low = {INFINITY, INFINITY, INFINITY},
                          .high = {-INFINITY, -INFINITY, -INFINITY}};
    start->points = calloc((size_t)start->vertex_count, sizeof *start->points);
    start->triangles = calloc((size_t)start->triangle_count, sizeof *start->triangles);
    start->pin_of_vertex = calloc((size_t)start->vertex_count, sizeof *start->pin_of_vertex);
    if (!start->points || !start->triangles || !start->pin_of_vertex) return false;
    cloth_def_start_positions(def, start->points);
    cloth_def_assign_pins(def, (const double(*)[3])start->points, start->pin_of_vertex);
    const double width = cloth_def_spacing(def, 0);
    for (int vertex = 0; vertex < count; vertex++) {
        for (int axis = 0; axis < 3; axis++) {
            start->low[axis] = fmin(start->low[axis], start->points[vertex][axis]);
            start->high[axis] = fmax(start->high[axis], start->points[vertex][axis]);
        }
        if (shape->type != CLOTH_STRIP) continue;
        memcpy(start->points[count + vertex], start->points[vertex], sizeof *start->points);
        start->points[count + vertex][2] = width;
        start->pin_of_vertex[count + vertex] = start->pin_of_vertex[vertex];
    }
    for (int index = 0; index < start->triangle_count; index++)
        cloth_shape_triangle(shape, index, start->triangles[index]);
    return true;
}

static void free_pose(const start_pose *start) {
    free(start->points);
    free(start->triangles);
    free(start->pin_of_vertex);
    mesh_destroy(start->surface);
}

static const mesh *surface_of(const inspection *look, start_pose *start) {
    fault why;
    const mesh_arrays arrays = {start->points[0], start->triangles[0], start->vertex_count, start->triangle_count};
    if (!start->surface_tried && mesh_create(&arrays, &start->surface, &why) == DRENCH_NO_MEMORY)
        findings_out_of_memory(look->state->found);
    start->surface_tried = true;
    return start->surface;
}

static bool boxes_meet(const double low[3], const double high[3], const start_pose *start, double reach) {
    for (int axis = 0; axis < 3; axis++)
        if (low[axis] > start->high[axis] + reach || high[axis] < start->low[axis] - reach) return false;
    return true;
}

/* False once the search has had its effort. */
static bool take_triangle(inspection *look, const start_pose *start, int index, const double *corners[3]) {
    if (index >= start->triangle_count || look->search.effort++ > look->most_effort) return false;
    /* Turned so that the first side of every other triangle of a ribbon is its front. */
    for (int corner = 0; corner < 3; corner++)
        corners[corner] = start->points[start->triangles[index][(corner + 1) % 3]];
    return true;
}

static void warn(const inspection *look, const start_pose *start, const char *what, const char *name,
                 const char *cure) {
    const double *where = look->search.where;
    char point[80], quoted[NAME_SIZE + 4] = "";
    (void)snprintf(point, sizeof point, look->state->dimensions == 2 ? "[%.4g, %.4g]" : "[%.4g, %.4g, %.4g]", where[0],
                   where[1], where[2]);
    if (name) (void)snprintf(quoted, sizeof quoted, " \"%s\"", name);
    findings_warn(look->state->found,
                  PLACE_KEY(PLACE_KEY(PLACE_KEY(NULL, "cloths"), start->def->name),
                            start->def->positions ? "positions" : "shape"),
                  "this cloth starts out %s%s near %s, and may stay tangled there: %s", what, quoted, point, cure);
}

/* Returns whether it warned. */
static bool check_cloth(inspection *look, start_pose *start, start_pose *other) {
    if (!boxes_meet(other->low, other->high, start, look->search.tolerance) || !surface_of(look, start) ||
        !surface_of(look, other))
        return false;
    intersection_kind kind = INTERSECTION_NONE;
    const double *corners[3];
    for (int index = 0; kind == INTERSECTION_NONE && take_triangle(look, start, index, corners); index++)
        kind = intersection_with_mesh(&look->search, corners, start->surface, other->surface);
    static const char *const WHAT[2][2] = {{"cutting the cloth", "cutting itself"},
                                           {"in the same place as the cloth", "with two layers in the same place"}};
    if (kind != INTERSECTION_NONE)
        warn(look, start, WHAT[kind == INTERSECTION_COINCIDENT][start == other],
             start == other ? NULL : other->def->name, "move the layers apart, by at least their thickness");
    return kind != INTERSECTION_NONE;
}

static bool cuts_mesh(inspection *look, const start_pose *start, const double *const corners[3], const mesh *body) {
    intersection_search *search = &look->search;
    if (intersection_with_mesh(search, corners, start->surface, body) == INTERSECTION_THROUGH) return true;
    double nearest[3];
    memcpy(search->where, corners[0], sizeof search->where);
    return mesh_contains(body, corners[0]) &&
           mesh_nearest(body, corners[0], search->tolerance, nearest) >= search->tolerance;
}

/* A triangle that a pin holds may reach into an obstacle, as a flag does into its pole. */
static bool check_obstacle(inspection *look, start_pose *start, const obstacle_def *obstacle) {
    const volume *shape = &obstacle->shape;
    double low[3], high[3];
    volume_bounds(shape, low, high);
    if (!boxes_meet(low, high, start, 0) || (shape->type == VOLUME_MESH && !surface_of(look, start))) return false;
    const double *corners[3];
    const int dimensions = look->state->dimensions;
    for (int index = dimensions == 2; take_triangle(look, start, index, corners); index += dimensions == 2 ? 2 : 1) {
        const int32_t *vertices = start->triangles[index];
        if (start->pin_of_vertex[vertices[0]] >= 0 || start->pin_of_vertex[vertices[1]] >= 0 ||
            start->pin_of_vertex[vertices[2]] >= 0)
            continue;
        if (shape->type == VOLUME_MESH ? !cuts_mesh(look, start, corners, shape->mesh)
                                       : !intersection_with_convex(&look->search, corners, shape, dimensions))
            continue;
        warn(look, start, "cutting or inside the obstacle", obstacle->name,
             "move it clear, or pin the part that is inside");
        return true;
    }
    return false;
}

/* A cloth gets at most one warning of each of the three kinds. */
static void check_pose(inspection *look, start_pose *poses, int index) {
    const world_def *def = look->state->def;
    start_pose *start = &poses[index];
    double edge = fmin(cloth_def_spacing(start->def, 0), cloth_def_spacing(start->def, 1));
    look->search.tolerance = fmin(OF_EDGE * edge, OF_DOMAIN * domain_longest_side(&def->domain));
    if (start->def->shape.type != CLOTH_SHEET || start->def->positions) check_cloth(look, start, start);
    for (int other = 0; other < index; other++)
        if (check_cloth(look, start, &poses[other])) break;
    for (int other = 0; other < def->obstacle_count; other++)
        if (check_obstacle(look, start, &def->obstacles[other])) break;
}

void rules_start(reading *state) {
    const world_def *def = state->def;
    if (!rules_searches_start(state) || def->cloth_count == 0 || !findings_sound(state->found, NULL)) return;
    inspection look = {.state = state, .most_effort = EFFORT_AT_LEAST};
    start_pose *poses = calloc((size_t)def->cloth_count, sizeof *poses);
    bool whole = poses != NULL;
    for (int i = 0; whole && i < def->cloth_count; i++) {
        look.most_effort += (int64_t)EFFORT_A_VERTEX * cloth_def_vertex_count(&def->cloths[i]);
        whole = lay_out(&poses[i], &def->cloths[i]);
        if (whole) check_pose(&look, poses, i);
    }
    if (!whole) findings_out_of_memory(state->found);
    for (int i = 0; poses && i < def->cloth_count; i++) free_pose(&poses[i]);
    free(poses);
}
