#include "export/shape_set.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const frame_tensor *shape_set_floats(const shape_set *set, const thing *item, const char *name, int columns) {
    char path[2 * TENSOR_NAME_SIZE];
    snprintf(path, sizeof path, "%s%s", item->prefix, name);
    const frame_tensor *found = frame_view_find(set->view, path);
    return found && found->info.type == TENSOR_F32 && found->info.shape[1] == columns ? found : NULL;
}

/* ---- What the scene says ---- */

static bool mesh_from_grid(thing *cloth, const cloth_shape *grid) {
    const int points = grid->resolution[0] * int_max(grid->resolution[1], 2), faces = cloth_shape_triangle_count(grid);
    if (!list_renew(&cloth->shape.points, points) || !list_renew(&cloth->uvs, points) ||
        !list_renew(&cloth->shape.faces, faces) || !list_renew(&cloth->uv_faces, faces))
        return false;
    for (int i = 0; i < points; i++) {
        float uv[2];
        cloth_shape_grid_uv(grid, i, uv);
        cloth->uvs.at[i] = (thing_uv){uv[0], uv[1]};
    }
    for (int i = 0; i < faces; i++) {
        cloth_shape_triangle(grid, i, cloth->shape.faces.at[i].corner);
        cloth->uv_faces.at[i] = cloth->shape.faces.at[i];
    }
    return true;
}

static bool add_seams(thing *cloth, const cloth_mesh *welded) {
    for (int i = 0; i < 3 * welded->given_triangles; i++) {
        int32_t *index = &cloth->uv_faces.at[i / 3].corner[i % 3];
        thing_uv given = {welded->given_uvs[i][0], welded->given_uvs[i][1]};
        if (given.u == cloth->uvs.at[*index].u && given.v == cloth->uvs.at[*index].v) continue;
        *index = cloth->uvs.count;
        if (!list_push(&cloth->uvs, given)) return false;
    }
    return true;
}

static bool mesh_from_cloth_mesh(thing *cloth, const cloth_mesh *welded) {
    int points = welded->given_vertices, faces = welded->given_triangles;
    if (!list_renew(&cloth->shape.points, points) || !list_renew(&cloth->shape.faces, faces)) return false;
    memcpy(cloth->shape.faces.at, welded->given_corners, (size_t)faces * sizeof(trimesh_face));
    if (!welded->given_uvs) return true;
    if (!list_renew(&cloth->uvs, points) || !list_renew(&cloth->uv_faces, faces)) return false;
    memcpy(cloth->uv_faces.at, welded->given_corners, (size_t)faces * sizeof(trimesh_face));
    for (int i = 0; i < points; i++) memcpy(&cloth->uvs.at[i], welded->followers[i].uv, sizeof(thing_uv));
    return add_seams(cloth, welded);
}

static bool mesh_from_obstacle(thing *obstacle, const domain *box) {
    return trimesh_add_volume(&obstacle->start, obstacle->solid, box) &&
           trimesh_add_volume(&obstacle->shape, obstacle->solid, box);
}

static thing thing_of(thing_kind kind, const char *name) {
    thing made = {.kind = kind, .name = name, .changed = -1, .at.matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const char *word = kind == THING_CLOTH ? "cloth" : "obstacle";
    if (kind == THING_LIQUID) {
        snprintf(made.label, sizeof made.label, "%s", name);
        snprintf(made.prefix, sizeof made.prefix, "%s.", name);
    } else {
        snprintf(made.label, sizeof made.label, "%s_%s", word, name);
        snprintf(made.prefix, sizeof made.prefix, "%ss.%s.", word, name);
    }
    return made;
}

static bool is_recorded(shape_set *set, const thing *item, const char *tensor, int columns) {
    if (shape_set_floats(set, item, tensor, columns)) return true;
    if (!set->lacking[0]) snprintf(set->lacking, sizeof set->lacking, "%.*s%s", NAME_SIZE + 16, item->prefix, tensor);
    return false;
}

static bool add_cloth(shape_set *set, const cloth_def *def) {
    thing made = thing_of(THING_CLOTH, def->name);
    if (!is_recorded(set, &made, "position", 3)) return true;
    if (!list_push(&set->things, made)) return false;
    thing *cloth = &set->things.at[set->things.count - 1];
    return def->shape.type == CLOTH_MESH ? mesh_from_cloth_mesh(cloth, def->shape.mesh)
                                         : mesh_from_grid(cloth, &def->shape);
}

static bool add_obstacle(shape_set *set, const obstacle_def *def) {
    thing made = thing_of(THING_OBSTACLE, def->name);
    made.solid = &def->shape;
    if (def->motion.key_count > 0 && !is_recorded(set, &made, "transform", 4)) return true;
    return list_push(&set->things, made) &&
           mesh_from_obstacle(&set->things.at[set->things.count - 1], &set->def->domain);
}

drench_status shape_set_build(shape_set *set, const world_def *def, unsigned kinds, const frame_view *first,
                              fault *why) {
    set->def = def;
    set->view = first;
    thing liquid = thing_of(THING_LIQUID, "liquid");
    bool built =
        !(kinds & THING_LIQUID) || !is_recorded(set, &liquid, "position", 3) || list_push(&set->things, liquid);
    for (int i = 0; built && kinds & THING_CLOTH && i < def->cloth_count; i++) built = add_cloth(set, &def->cloths[i]);
    for (int i = 0; built && kinds & THING_OBSTACLE && i < def->obstacle_count; i++)
        built = add_obstacle(set, &def->obstacles[i]);
    return built ? DRENCH_OK : fault_no_memory(why, "the scene's meshes");
}

void shape_set_free(shape_set *set) {
    for (int i = 0; i < set->things.count; i++) {
        thing *item = &set->things.at[i];
        trimesh_free(&item->shape);
        trimesh_free(&item->start);
        list_free(&item->uvs);
        list_free(&item->uv_faces);
    }
    list_free(&set->things);
    isosurface_builder_destroy(set->builder);
    occluders_free(&set->solids);
}

/* ---- What a frame says ---- */

static bool load_cloth(const shape_set *set, thing *cloth) {
    const frame_tensor *position = shape_set_floats(set, cloth, "position", 3),
                       *wet = shape_set_floats(set, cloth, "wetness", 0);
    int count = cloth->shape.points.count;
    if (!position || position->info.shape[0] != count) return false;
    const float(*at)[3] = position->data;
    for (int i = 0; i < count; i++) cloth->shape.points.at[i] = (vec3){at[i][0], at[i][1], at[i][2], 0};
    cloth->wetness = wet && wet->info.shape[0] == count ? wet->data : NULL;
    return true;
}

static void load_obstacle(const shape_set *set, thing *obstacle, int64_t number) {
    const frame_tensor *transform = shape_set_floats(set, obstacle, "transform", 4);
    bool moved = obstacle->changed < 0;
    for (int i = 0; transform && transform->info.shape[0] == 4 && i < 12; i++) {
        double *held = i % 4 == 3 ? &obstacle->at.translation[i / 4] : &obstacle->at.matrix[i / 4][i % 4];
        double value = ((const float *)transform->data)[i];
        moved = moved || *held != value;
        *held = value;
    }
    if (!moved) return;
    obstacle->changed = number;
    for (int i = 0; i < obstacle->start.points.count; i++) {
        vec3 from = obstacle->start.points.at[i];
        double to[3];
        pose_apply(&obstacle->at, (double[3]){from[0], from[1], from[2]}, to);
        obstacle->shape.points.at[i] = vec3_of(to);
    }
}

drench_status shape_set_load_frame(shape_set *set, const frame_view *view, int64_t number, fault *why) {
    set->view = view;
    for (int i = 0; i < set->things.count; i++) {
        thing *item = &set->things.at[i];
        if (item->kind == THING_OBSTACLE) {
            load_obstacle(set, item, number);
            continue;
        }
        if (item->kind == THING_CLOTH ? !load_cloth(set, item) : !shape_set_floats(set, item, "position", 3))
            return fault_set(why, DRENCH_INVALID, "in frame %" PRId64 ", %sposition does not fit the recorded scene",
                             number, item->prefix);
        item->changed = number;
    }
    return DRENCH_OK;
}

static bool collect_occluders(shape_set *set) {
    occluders_clear(&set->solids);
    for (int i = 0; i < set->things.count; i++) {
        const thing *item = &set->things.at[i];
        if (item->kind == THING_CLOTH && !occluders_add_cloth(&set->solids, &item->shape)) return false;
        if (item->kind == THING_OBSTACLE && !occluders_add_obstacle(&set->solids, item->solid, &item->at)) return false;
    }
    return occluders_seal(&set->solids);
}

drench_status shape_set_build_isosurface(shape_set *set, fault *why) {
    thing *liquid = set->things.at;
    if (set->things.count == 0 || liquid->kind != THING_LIQUID) return DRENCH_OK;
    if (!set->solids.box && occluders_init(&set->solids, &set->def->domain))
        set->builder = isosurface_builder_create(&set->solids, set->def->liquid.particles_per_cell);
    const frame_tensor *position = shape_set_floats(set, liquid, "position", 3);
    if (set->builder && collect_occluders(set) &&
        isosurface_build(set->builder, position->data, (int)position->info.shape[0], &liquid->shape))
        return DRENCH_OK;
    return fault_no_memory(why, "the liquid's surface");
}
