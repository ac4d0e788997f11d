/* Finds the interior of each obstacle, and checks that the interiors leave each fill some room. */
#include "scene/rules/rules.h"

#include "geometry/repair/repair.h"
#include "geometry/shape/volume_shell.h"
#include "scene/json/json.h"
#include "scene/rules/fill_room.h"

#include <string.h>

enum { LATTICE = 7 }; /* points along each side of a fill or a source */

/* What starts in the scene, and must not be taken for the inside of a solid. Start it zeroed. */
typedef struct {
    LIST(double) points;
    LIST(mesh_point_set) all;
    bool is_listed;
} occupants;

static bool is_in_domain(const domain *box, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (point[axis] < box->origin[axis] || point[axis] > domain_to_metres(box, axis, box->cells[axis]))
            return false;
    return true;
}

/* Adds a lattice of the points that a shape has in the domain. `points` is set once they have all been added. */
static bool add_volume(occupants *found, const volume *shape, const domain *box) {
    volume drawn_from = *shape;
    for (int axis = 0; axis < 3 && shape->type == VOLUME_BOX; axis++) {
        drawn_from.min[axis] = fmax(shape->min[axis], box->origin[axis]);
        drawn_from.max[axis] = fmin(shape->max[axis], domain_to_metres(box, axis, box->cells[axis]));
    }
    mesh_point_set one = {0};
    for (int i = 0; i < LATTICE * LATTICE * LATTICE; i++) {
        double point[3];
        if (!volume_lattice_point(&drawn_from, 3, LATTICE, i, point) || !is_in_domain(box, point)) continue;
        if (!list_extend(&found->points, 3)) return false;
        memcpy(found->points.at + found->points.count - 3, point, sizeof point);
        one.count++;
    }
    return list_push(&found->all, one);
}

static bool add_cloth(occupants *found, const cloth_def *cloth) {
    const int count = cloth_def_vertex_count(cloth);
    if (!list_extend(&found->points, 3 * count)) return false;
    cloth_def_start_positions(cloth, (double(*)[3])(found->points.at + found->points.count - 3 * count));
    return list_push(&found->all, ((mesh_point_set){.count = count}));
}

static bool list_occupants(occupants *found, const world_def *def) {
    if (found->is_listed) return true;
    bool done = found->is_listed = true;
    for (int i = 0; done && i < def->liquid.fill_count; i++)
        done = add_volume(found, &def->liquid.fills[i].shape, &def->domain);
    for (int i = 0; done && i < def->liquid.source_count; i++)
        done = add_volume(found, &def->liquid.sources[i].shape, &def->domain);
    for (int i = 0; done && i < def->cloth_count; i++) done = add_cloth(found, &def->cloths[i]);
    for (int i = 0, first = 0; done && found->points.at && i < found->all.count; first += found->all.at[i++].count)
        found->all.at[i].points = found->points.at + 3 * first;
    return done;
}

static bool list_points(occupants *found, const cJSON *points) {
    if (!list_reserve(&found->points, 3 * cJSON_GetArraySize(points))) return false;
    for (const cJSON *point = points->child; point; point = point->next) {
        if (!list_push(&found->all, ((mesh_point_set){found->points.at + found->points.count, 1}))) return false;
        for (const cJSON *item = point->child; item; item = item->next)
            found->points.at[found->points.count++] = item->valuedouble;
    }
    return true;
}

static void free_occupants(const occupants *found) {
    list_free(&found->points);
    list_free(&found->all);
}

/* The scene's meshes are its own to change until it has been read. */
static mesh *own_mesh(const volume *shape) { return (mesh *)shape->mesh; }

static void mend(reading *state, const volume *shape, const cJSON *node, occupants *of_scene) {
    const cJSON *points = json_member(node, "hollow_at");
    occupants given = {0};
    const occupants *who = points ? &given : of_scene;
    if (!(points ? list_points(&given, points) : list_occupants(of_scene, state->def)) ||
        !mesh_repair(own_mesh(shape),
                     &(mesh_repair_options){&state->def->domain, cJSON_IsTrue(json_member(node, "solid")), who->all.at,
                                            who->all.count}))
        findings_out_of_memory(state->found);
    free_occupants(&given);
}

static void check_caps(reading *state, const volume *shape, const place *at) {
    const mesh_cap cap = mesh_widest_cap(shape->mesh);
    if (cap.width >= state->def->domain.cell && rules_searches_start(state) && world_def_has_liquid(state->def))
        findings_warn(state->found, PLACE_KEY(at, "shape"),
                      "the hole at [%.4g, %.4g, %.4g], %.3g m wide, was taken for a flaw and closed, so this is solid: "
                      "if liquid should go in there, give it \"solid\": false, and otherwise \"solid\": true",
                      cap.middle[0], cap.middle[1], cap.middle[2], cap.width);
}

static void make_hollow(reading *state, volume *shape, const place *at) {
    if (shape->type != VOLUME_MESH) {
        volume_shell shell = {0};
        const mesh *made = NULL;
        const pose unmoved = pose_from_rotation((double[3]){0}, (double[3]){0}, (double[3]){0});
        fault why = {.status = DRENCH_NO_MEMORY};
        if (volume_shell_of(shape, &state->def->domain, &shell)) {
            const mesh_arrays arrays = {shell.vertices.at, shell.triangles.at, shell.vertices.count / 3,
                                        shell.triangles.count / 3};
            why.status = mesh_store_place(state->meshes, &arrays, 1, &unmoved, &made, &why);
        }
        list_free(&shell.vertices);
        list_free(&shell.triangles);
        if (why.status == DRENCH_NO_MEMORY) findings_out_of_memory(state->found);
        if (why.status == DRENCH_INVALID) findings_error(state->found, at, "as a thin shell, %s", why.message);
        if (!made) return;
        *shape = (volume){.type = VOLUME_MESH, .mesh = made};
    }
    mesh_make_shell(own_mesh(shape));
}

/* Sets an obstacle's "solid", which follows its "shape". It takes the value. */
static void write_solid(reading *state, cJSON *node, cJSON *value) {
    bool ok = true;
    cJSON_DeleteItemFromObjectCaseSensitive(node, "solid");
    const cJSON *solid = json_add(node, "solid", value, &ok);
    while (ok && node->child->next != solid)
        cJSON_AddItemToArray(node, cJSON_DetachItemViaPointer(node, node->child->next));
    if (!ok) findings_out_of_memory(state->found);
}

/* Release 0.4.0 had no "solid", and took a mesh with any open edge for a shell. What it stored keeps that meaning. To
 * tell the two apart, a resolved scene now always has the key for such a mesh. */
static void write_meaning(reading *state, const volume *shape, cJSON *node) {
    if (shape->type != VOLUME_MESH || mesh_is_closed(shape->mesh) || json_member(node, "solid")) return;
    const bool is_stored = state->edited && !state->former;
    write_solid(state, node, is_stored ? cJSON_CreateFalse() : cJSON_CreateString(FIELD_AUTO));
}

static void settle(reading *state, volume *shape, const cJSON *node, occupants *of_scene) {
    const place *obstacles = PLACE_KEY(NULL, "obstacles"), *at = PLACE_KEY(obstacles, node->string);
    const cJSON *solid = json_member(node, "solid");
    if (json_member(node, "hollow_at") && (cJSON_IsBool(solid) || shape->type != VOLUME_MESH))
        findings_error(state->found, PLACE_KEY(at, "hollow_at"),
                       "is for a mesh whose parts are judged one by one: leave this out%s",
                       cJSON_IsBool(solid) ? ", or \"solid\"" : "");
    else if (cJSON_IsFalse(solid))
        make_hollow(state, shape, PLACE_KEY(at, "solid"));
    else if (volume_has_shell(shape))
        mend(state, shape, node, of_scene);
    if (field_is_auto(solid) && shape->type == VOLUME_MESH) check_caps(state, shape, at);
    if (cJSON_IsTrue(solid) && !volume_has_interior(shape) && findings_sound(state->found, at))
        findings_error(state->found, PLACE_KEY(at, "solid"),
                       "this mesh encloses nothing, even with its holes closed, so it cannot be solid: leave this out, "
                       "or give the mesh a thickness");
}

static bool same_sources(const liquid_def *a, const liquid_def *b) {
    bool same = a->source_count == b->source_count;
    for (int i = 0; same && i < a->source_count; i++) same = volume_equal(&a->sources[i].shape, &b->sources[i].shape);
    return same;
}

/* An obstacle stays what it was at the start. Once an edit has changed the sources that it was judged by, the scene
 * must say how, or it would be read back as another. */
static void write_judgement(reading *state, const volume *shape, cJSON *node) {
    mesh_point_set hollows;
    if (shape->type != VOLUME_MESH || !mesh_hollow_points(shape->mesh, &hollows) || json_member(node, "hollow_at"))
        return;
    bool ok = true;
    cJSON *points = json_add(node, "hollow_at", cJSON_CreateArray(), &ok);
    for (int i = 0; i < hollows.count; i++)
        json_add(points, NULL, cJSON_CreateDoubleArray(hollows.points + 3 * i, 3), &ok);
    cJSON_AddItemToArray(node, cJSON_DetachItemFromObjectCaseSensitive(node, FIELD_DESCRIPTION.key)); /* comes last */
    if (!ok) findings_out_of_memory(state->found);
}

/* Whether a fill reaches from wall to wall in all directions but one. */
static bool is_pool(const volume *shape, const domain *box) {
    double low[3], high[3];
    volume_bounds(shape, low, high);
    int spanned = 0;
    for (int axis = 0; axis < 3 && axis < box->dimensions; axis++)
        spanned += domain_to_cells(box, axis, low[axis]) <= 0.5 &&
                   domain_to_cells(box, axis, high[axis]) >= box->cells[axis] - 0.5;
    return spanned >= box->dimensions - 1;
}

/* A job keeps its scene as it was written. If a fill is buried there, release 0.4.0 took the job on. */
static void keep_as_accepted(reading *state, const obstacle_def *solid, const cJSON *obstacles) {
    if (solid->shape.type != VOLUME_MESH || mesh_is_closed(solid->shape.mesh)) return;
    mesh_make_shell(own_mesh(&solid->shape));
    write_solid(state, json_member(obstacles, solid->name), cJSON_CreateFalse());
}

/* A fill that is a little too large for its tank leaves a skin of liquid outside it. So does one that is meant to coat
 * a solid, and "solid": true tells them apart. */
static void check_overlap(reading *state, const fill_def *fill, const cJSON *obstacles, const place *at) {
    const world_def *def = state->def;
    double down[3];
    world_def_down(def, down);
    const fill_overlap found = fill_find_overlap(&fill->shape, &def->domain, down, def->obstacles, def->obstacle_count);
    if (!found.solid || cJSON_IsTrue(json_member(json_member(obstacles, found.solid->name), "solid"))) return;
    if (found.leaves_a_skin && state->accepted)
        keep_as_accepted(state, found.solid, obstacles);
    else if (found.leaves_a_skin || !is_pool(&fill->shape, &def->domain))
        (found.leaves_a_skin ? findings_error : findings_warn)(
            state->found, at,
            "the obstacle \"%s\" is solid, and takes up %.0f %% of this fill%s: if it is a tank, give it \"solid\": "
            "false "
            "and keep the fill inside it; if this is meant, give it \"solid\": true",
            found.solid->name, floor(100 * found.share),
            found.leaves_a_skin ? ", leaving only a skin that is thinner than a cell" : "");
}

static void check_fills(reading *state, const cJSON *obstacles) {
    const world_def *def = state->def;
    if (def->liquid.fill_count == 0) return;
    const fill_pattern pattern = fill_pattern_of(def->liquid.particles_per_cell, def->domain.dimensions);
    const place *fills = PLACE_KEY(NULL, "fills");
    for (const fill_def *fill = def->liquid.fills; fill < def->liquid.fills + def->liquid.fill_count; fill++) {
        const place *at = PLACE_KEY(PLACE_KEY(fills, fill->name), "shape");
        const obstacle_def *solid =
            fill_find_burier(&fill->shape, &pattern, &def->domain, def->obstacles, def->obstacle_count);
        if (!solid)
            check_overlap(state, fill, obstacles, at);
        else if (state->accepted)
            keep_as_accepted(state, solid, obstacles);
        else
            findings_error(state->found, at,
                           "the obstacle \"%s\" is solid here, and leaves no room for any of this liquid: move the "
                           "fill or, if the obstacle is a tank, give it \"solid\": false",
                           solid->name);
    }
}

void rules_interiors(reading *state, const cJSON *scene_node) {
    const world_def *def = state->def, *former = state->former;
    if (def->obstacle_count == 0 || !findings_sound(state->found, NULL)) return;
    const bool sources_changed = former && state->edited && !same_sources(&def->liquid, &former->liquid);
    occupants of_scene = {0};
    cJSON *node = json_member(scene_node, "obstacles")->child;
    for (int i = 0; i < def->obstacle_count && !state->found->closed; i++, node = node->next) {
        volume *shape = (volume *)&def->obstacles[i].shape;
        write_meaning(state, former ? &former->obstacles[i].shape : shape, node);
        if (former)
            *shape = former->obstacles[i].shape;
        else
            settle(state, shape, node, &of_scene);
        if (sources_changed) write_judgement(state, shape, node);
    }
    free_occupants(&of_scene);
    if (!state->edited && findings_sound(state->found, NULL)) check_fills(state, json_member(scene_node, "obstacles"));
}
