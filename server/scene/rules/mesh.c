/* Rules for meshes, which also make them. */
#include "scene/rules/rules.h"

#include "scene/json/json.h"

#include <math.h>
#include <string.h>

/* Leaves alone what the list lacks. */
static void copy_numbers(const cJSON *list, double *out) {
    for (const cJSON *item = list->child; item; item = item->next) *out++ = item->valuedouble;
}

static double scale_of(const cJSON *node) { return json_member(node, "scale")->valuedouble; }

/* `about` is the name of the file, or NULL. A long path is cut to its last part. */
static void refuse(reading *state, const char *about, const fault *why, const place *at) {
    if (about && strlen(about) >= sizeof(excerpt) - sizeof "...") about = basename(about);
    if (why->status == DRENCH_NO_MEMORY)
        findings_out_of_memory(state->found);
    else if (about)
        findings_error(state->found, at, "\"%s\": %s", excerpt_of(about).text, why->message);
    else
        findings_error(state->found, at, "%s", why->message);
}

static pose pose_of(const cJSON *node) {
    double rotation[3] = {0}, offset[3] = {0};
    copy_numbers(json_member(node, "rotation"), rotation);
    copy_numbers(json_member(node, "offset"), offset);
    return pose_from_rotation(rotation, (double[3]){0}, offset);
}

/* Makes a shape from the mesh that `node` gives. */
typedef void mesh_maker(reading *state, const cJSON *node, const cloth_mesh_source *given, void *shape,
                        const place *at);

static void make_volume(reading *state, const cJSON *node, const cloth_mesh_source *given, void *shape,
                        const place *at) {
    pose placed = pose_of(node);
    fault why;
    if (mesh_store_place(state->meshes, &given->arrays, scale_of(node), &placed, &((volume *)shape)->mesh, &why) !=
        DRENCH_OK)
        refuse(state, NULL, &why, at);
}

static void make_cloth(reading *state, const cJSON *node, const cloth_mesh_source *given, void *shape,
                       const place *at) {
    pose placed = pose_of(node);
    fault why;
    if (given->arrays.vertex_count > rules_limits(state).cloth_vertices)
        findings_error(state->found, at, "this is %d vertices, and the limit for cloth is %d%s: decimate the mesh",
                       given->arrays.vertex_count, rules_limits(state).cloth_vertices,
                       RULES_FLAG(state, "--max-cloth-vertices"));
    else if (mesh_store_place_cloth(state->meshes, given, scale_of(node), &placed, &((cloth_shape *)shape)->mesh,
                                    &why) != DRENCH_OK)
        refuse(state, NULL, &why, at);
}

static void read_file(reading *state, const cJSON *node, mesh_maker *make, void *shape, const place *at) {
    const char *name = json_member(node, "file")->valuestring;
    const char *extra = json_member(node, "triangles") ? "triangles" : "uvs";
    cloth_mesh_source given;
    fault why;
    if (json_member(node, extra))
        findings_error(state->found, PLACE_KEY(at, extra), "goes with \"vertices\": a file has its own");
    else if (!state->files)
        findings_error(state->found, PLACE_KEY(at, "file"),
                       "no file is opened for a scene that is given this way: give the mesh inline, as \"vertices\" "
                       "and \"triangles\"");
    else if (mesh_store_read(state->meshes, state->files, name, &given, &why) != DRENCH_OK)
        refuse(state, name, &why, PLACE_KEY(at, "file"));
    else
        make(state, node, &given, shape, at);
}

static bool copy_triangles(reading *state, const cJSON *list, int vertex_count, int32_t *out, const place *at) {
    int index = 0;
    for (const cJSON *triangle = list->child; triangle; triangle = triangle->next) {
        for (const cJSON *corner = triangle->child; corner; corner = corner->next, index++) {
            out[index] = (int32_t)corner->valuedouble;
            if (out[index] < vertex_count) continue;
            findings_error(state->found, PLACE_ITEM(PLACE_ITEM(at, index / 3), index % 3),
                           "there is no vertex %d: this mesh's are numbered from 0 to %d", out[index],
                           vertex_count - 1);
            return false;
        }
    }
    return true;
}

static void copy_rows(const cJSON *list, int width, double *out) {
    for (const cJSON *row = list ? list->child : NULL; row; row = row->next, out += width) copy_numbers(row, out);
}

static void read_inline(reading *state, const cJSON *node, mesh_maker *make, void *shape, const place *at) {
    const cJSON *points = json_member(node, "vertices"), *corners = json_member(node, "triangles");
    if (!corners) {
        findings_error(state->found, PLACE_KEY(at, "triangles"),
                       "\"triangles\" is missing: three indices into \"vertices\" for each");
        return;
    }
    int vertex_count = cJSON_GetArraySize(points), triangle_count = cJSON_GetArraySize(corners);
    const cJSON *pairs = json_member(node, "uvs");
    if (pairs && cJSON_GetArraySize(pairs) != vertex_count) {
        findings_error(state->found, PLACE_KEY(at, "uvs"), "must have a pair for each of the %d vertices, not %d",
                       vertex_count, cJSON_GetArraySize(pairs));
        return;
    }
    double *vertices = calloc(vertex_count, sizeof(double[3 + 2]));
    int32_t *triangles = calloc(triangle_count, sizeof(int32_t[3]));
    if (!vertices || !triangles) {
        findings_out_of_memory(state->found);
    } else if (copy_triangles(state, corners, vertex_count, triangles, PLACE_KEY(at, "triangles"))) {
        double *uvs = pairs ? vertices + 3 * vertex_count : NULL;
        copy_rows(points, 3, vertices);
        copy_rows(pairs, 2, uvs);
        make(state, node,
             &(cloth_mesh_source){.arrays = {vertices, triangles, vertex_count, triangle_count}, .uvs = uvs}, shape,
             at);
    }
    free(vertices);
    free(triangles);
}

static void read_mesh(reading *state, const cJSON *node, mesh_maker *make, void *shape, const place *at) {
    if (findings_sound(state->found, at))
        (json_member(node, "file") ? read_file : read_inline)(state, node, make, shape, at);
}

static void check_unit(reading *state, const volume *shape, double scale, const place *at) {
    /* A mesh this many times the domain's size is probably not in metres, unless its scale is below SCALED_DOWN.
     * Both are tuned by eye. */
    static const double FAR_TOO_LARGE = 10, SCALED_DOWN = 0.1;
    double low[3], high[3], size = 0, room = domain_longest_side(&state->def->domain);
    volume_bounds(shape, low, high);
    for (int axis = 0; axis < 3; axis++) size = fmax(size, high[axis] - low[axis]);
    if (size >= FAR_TOO_LARGE * room && scale >= SCALED_DOWN)
        findings_warn(state->found, at,
                      "this mesh is %.4g m across, and the domain only %g m: if it is in millimetres, set its scale to "
                      "%g",
                      size, room, scale / 1000);
}

/* The former shape of the thing that has this one, or NULL. An edit may reshape sources and sinks. */
static const volume *former_volume(const reading *state, const volume *shape) {
    const world_def *def = state->def, *former = state->former;
    for (int i = 0; former && def->obstacles && i < former->obstacle_count; i++)
        if (shape == &def->obstacles[i].shape) return &former->obstacles[i].shape;
    for (int i = 0; former && def->liquid.fills && i < former->liquid.fill_count; i++)
        if (shape == &def->liquid.fills[i].shape) return &former->liquid.fills[i].shape;
    if (!former || state->edited) return NULL;
    for (int i = 0; def->liquid.sources && i < former->liquid.source_count; i++)
        if (shape == &def->liquid.sources[i].shape) return &former->liquid.sources[i].shape;
    for (int i = 0; def->liquid.sinks && i < former->liquid.sink_count; i++)
        if (shape == &def->liquid.sinks[i].shape) return &former->liquid.sinks[i].shape;
    return NULL;
}

/* A scene keeps the files of the meshes that it borrows, too. */
static void hold_file(reading *state, const cJSON *node, const place *at) {
    const char *name = cJSON_GetStringValue(json_member(node, "file"));
    fault why;
    if (name && mesh_store_hold(state->meshes, state->files, name, &why) != DRENCH_OK) refuse(state, name, &why, at);
}

void rules_mesh(reading *state, cJSON *node, void *target, const place *at) {
    volume *shape = target;
    const volume *former = former_volume(state, shape);
    if (former) {
        *shape = *former;
        hold_file(state, node, at);
        return;
    }
    read_mesh(state, node, make_volume, shape, at);
    if (!shape->mesh)
        shape->type = VOLUME_BOX; /* it has been refused, and this is safe for any rule to measure */
    else if (state->has_domain)
        check_unit(state, shape, scale_of(node), at);
}

static bool is_woven_anywhere(const cloth_mesh *welded) {
    for (int i = 0; i < welded->triangle_count; i++)
        if (welded->triangles[i].woven) return true;
    return false;
}

void rules_cloth_mesh(reading *state, cJSON *node, void *target, const place *at) {
    if (state->former) {
        cloth_def *cloth = (cloth_def *)((char *)target - offsetof(cloth_def, shape));
        cloth->shape.mesh = rules_former_cloth(state, cloth)->shape.mesh;
        hold_file(state, node, at);
    } else {
        read_mesh(state, node, make_cloth, target, at);
    }
    const cloth_mesh *welded = ((const cloth_shape *)target)->mesh;
    state->lacks_weave = welded && !is_woven_anywhere(welded);
    if (!welded || !state->has_domain || state->former) return;
    volume box = {.type = VOLUME_BOX, .min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (int vertex = 0; vertex < welded->vertex_count; vertex++)
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = fmin(box.min[axis], welded->points[vertex][axis]);
            box.max[axis] = fmax(box.max[axis], welded->points[vertex][axis]);
        }
    check_unit(state, &box, scale_of(node), at);
}

void rules_closed(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    const volume *shape = target;
    double hole[3];
    if (!shape || shape->type != VOLUME_MESH || mesh_is_closed(shape->mesh)) return;
    if (mesh_find_hole(shape->mesh, hole))
        findings_error(state->found, at,
                       "only an obstacle can be a mesh that is not closed, and this one has an open edge at [%.4g, "
                       "%.4g, %.4g]: fill its holes",
                       hole[0], hole[1], hole[2]);
    else
        findings_error(state->found, at, "only an obstacle can be a mesh that encloses nothing, as this one does");
}
