#include "support/intersections.h"

#include "support/figures.h"

#include <stdio.h>

enum { OBSTACLE = -1 };

/* A triangle. A segment has its second corner twice, and z = 0. */
typedef struct {
    spot corner[3];
    extent box;
    int owner; /* a cloth's index, or OBSTACLE */
} piece;

typedef struct {
    piece *at;
    int count;
    bool flat;
} pieces;

static void add_piece(pieces *all, int owner, spot a, spot b, spot c) {
    all->at[all->count++] = (piece){{a, b, c}, extent_with(extent_of(a, b), c), owner};
}

/* ---- Piece against piece ---- */

/* The sign of the volume that four points span: 0 where rounding could have decided it. */
static int handedness(spot from, spot a, spot b, spot c) {
    spot u = spot_less(a, from), v = spot_less(b, from), w = spot_less(c, from);
    double spanned = spot_dot(u, spot_cross(v, w));
    if (spanned * spanned <= 1e-28 * spot_dot(u, u) * spot_dot(v, v) * spot_dot(w, w)) return 0;
    return spanned > 0 ? 1 : -1;
}

static bool plane_parts(const spot t[3], spot p, spot q) {
    return handedness(p, t[0], t[1], t[2]) * handedness(q, t[0], t[1], t[2]) < 0;
}

static bool edge_pierces(spot p, spot q, const spot t[3]) {
    if (!plane_parts(t, p, q)) return false;
    int a = handedness(p, q, t[0], t[1]), b = handedness(p, q, t[1], t[2]), c = handedness(p, q, t[2], t[0]);
    return a * b >= 0 && b * c >= 0 && c * a >= 0;
}

static bool line_parts(const piece *line, const piece *segment) {
    const spot upright[3] = {line->corner[0], line->corner[1], spot_step(line->corner[0], 1, (spot){{0, 0, 1}})};
    return plane_parts(upright, segment->corner[0], segment->corner[1]);
}

static bool pieces_cut(const piece *a, const piece *b, bool flat) {
    if (flat) return line_parts(a, b) && line_parts(b, a);
    for (int i = 0; i < 3; i++)
        if (edge_pierces(a->corner[i], a->corner[(i + 1) % 3], b->corner) ||
            edge_pierces(b->corner[i], b->corner[(i + 1) % 3], a->corner))
            return true;
    return false;
}

static int by_least_x(const void *first, const void *second) {
    double a = ((const piece *)first)->box.low.at[0], b = ((const piece *)second)->box.low.at[0];
    return (a > b) - (a < b);
}

/* Sweeps along x. */
static void count_pairs(pieces *all, intersections *found) {
    qsort(all->at, (size_t)all->count, sizeof *all->at, by_least_x);
    const piece *end = all->at + all->count;
    for (const piece *a = all->at; a < end; a++)
        for (const piece *b = a + 1; b < end && b->box.low.at[0] <= a->box.high.at[0]; b++) {
            int rigid = (a->owner == OBSTACLE) + (b->owner == OBSTACLE);
            if (rigid == 2 || !extents_meet(&a->box, &b->box) || !pieces_cut(a, b, all->flat)) continue;
            found->obstacles += rigid;
            found->within += !rigid && a->owner == b->owner;
            found->between += !rigid && a->owner != b->owner;
        }
}

/* ---- Piece against box, sphere and cylinder ---- */

typedef struct {
    spot corner[16];
    int count;
} polygon;

/* Keeps the part where direction . point is at most `limit`. */
static void clip(polygon *shape, spot direction, double limit) {
    polygon kept = {.count = 0};
    for (int i = 0; i < shape->count; i++) {
        spot a = shape->corner[i], b = shape->corner[(i + 1) % shape->count];
        double over_a = spot_dot(direction, a) - limit, over_b = spot_dot(direction, b) - limit;
        if (over_a <= 0) kept.corner[kept.count++] = a;
        if (over_a * over_b < 0) kept.corner[kept.count++] = spot_step(a, over_a / (over_a - over_b), spot_less(b, a));
    }
    *shape = kept;
}

/* Keeps the part from `low` to `high` along a direction, less a margin that leaves something of the thinnest slab. */
static void clip_to_slab(polygon *shape, spot direction, double low, double high, double margin) {
    margin = fmin(margin, (high - low) / 4);
    clip(shape, direction, high - margin);
    clip(shape, spot_less((spot){{0}}, direction), -low - margin);
}

/* From a point to a convex polygon; infinite if that is empty. */
static double distance_to(const polygon *shape, spot p) {
    spot normal = {{0}};
    double least = INFINITY, rim = 0;
    for (int i = 0; i < shape->count; i++) {
        spot a = spot_less(shape->corner[i], p), b = spot_less(shape->corner[(i + 1) % shape->count], p);
        spot edge = spot_less(b, a);
        double share = fmin(fmax(-spot_dot(a, edge) / spot_dot(edge, edge), 0), 1); /* fmax drops a NaN */
        least = fmin(least, spot_length(spot_step(a, share, edge)));
        normal = spot_step(normal, 1, spot_cross(a, b));
        rim += spot_length(edge);
    }
    if (spot_length(normal) <= 1e-9 * rim * rim) return least;
    for (int i = 0; i < shape->count; i++) {
        spot turn = spot_cross(spot_less(shape->corner[i], p), spot_less(shape->corner[(i + 1) % shape->count], p));
        if (spot_dot(turn, normal) < 0) return least;
    }
    return fabs(spot_dot(spot_less(shape->corner[0], p), normal)) / spot_length(normal);
}

static bool reaches_into_cylinder(polygon shape, const volume *solid, double margin) {
    spot from = spot_from(solid->from), along = spot_less(spot_from(solid->to), from);
    spot axis = spot_step((spot){{0}}, 1 / spot_length(along), along);
    clip_to_slab(&shape, axis, spot_dot(axis, from), spot_dot(axis, from) + spot_length(along), margin);
    for (spot *p = shape.corner; p < shape.corner + shape.count; p++)
        *p = spot_step(*p, -spot_dot(spot_less(*p, from), axis), axis);
    return distance_to(&shape, from) < solid->radius - margin;
}

static bool reaches_into(polygon shape, const volume *solid, int dimensions, double margin) {
    if (solid->type == VOLUME_SPHERE) return distance_to(&shape, spot_from(solid->center)) < solid->radius - margin;
    if (solid->type == VOLUME_CYLINDER) return reaches_into_cylinder(shape, solid, margin);
    for (int axis = 0; axis < dimensions; axis++)
        clip_to_slab(&shape, (spot){{axis == 0, axis == 1, axis == 2}}, solid->min[axis], solid->max[axis], margin);
    return shape.count > 0;
}

typedef const float (*transform)[4];

static transform transform_of(trial *run, const char *obstacle_name) {
    char name[TENSOR_NAME_SIZE];
    (void)snprintf(name, sizeof name, "obstacles.%s.transform", obstacle_name);
    return trial_tensor(run, name, NULL);
}

static spot carried_back(transform moved, spot p) {
    spot start = {{0}};
    for (int row = 0; row < 3; row++) start = spot_step(start, p.at[row] - moved[row][3], spot_of(moved[row]));
    return start;
}

/* The margin is a few roundings of a tensor's floats. */
static int count_in_solid(const pieces *cloth, const volume *solid, transform moved) {
    int count = 0;
    for (const piece *part = cloth->at; part < cloth->at + cloth->count; part++) {
        polygon shape = {.count = cloth->flat ? 2 : 3};
        for (int i = 0; i < shape.count; i++) shape.corner[i] = carried_back(moved, part->corner[i]);
        count += reaches_into(shape, solid, cloth->flat ? 2 : 3, 1e-6 * spot_length(part->corner[0]));
    }
    return count;
}

/* ---- Mesh obstacles ---- */

static double number_at(const cJSON *list, int index) { return cJSON_GetArrayItem(list, index)->valuedouble; }

static void add_mesh(pieces *all, const cJSON *shape, transform moved) {
    const cJSON *vertices = cJSON_GetObjectItem(shape, "vertices"), *item;
    spot *placed = figures_zeroed(cJSON_GetArraySize(vertices), sizeof *placed), *next = placed;
    cJSON_ArrayForEach(item, vertices) {
        spot start = {{number_at(item, 0), number_at(item, 1), number_at(item, 2)}};
        for (int row = 0; row < 3; row++) next->at[row] = spot_dot(spot_of(moved[row]), start) + moved[row][3];
        next++;
    }
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(shape, "triangles")) {
        add_piece(all, OBSTACLE, placed[(int)number_at(item, 0)], placed[(int)number_at(item, 1)],
                  placed[(int)number_at(item, 2)]);
    }
    free(placed);
}

/* Whether there is an odd number of layers in each of six directions. A shell leaves some way out. */
static bool encloses(const piece *faces, const piece *end, spot p) {
    for (int way = 0; way < 6; way++) {
        spot direction = {{0.0137, 0.0291, 0.0173}};
        direction.at[way / 2] = way % 2 ? 1 : -1;
        bool odd = false;
        for (const piece *face = faces; face < end; face++)
            odd ^= edge_pierces(p, spot_step(p, 1e4, direction), face->corner);
        if (!odd) return false;
    }
    return true;
}

/* ---- A frame ---- */

/* With room for the triangles of the meshes too. */
static pieces cloth_pieces(trial *run, const cJSON *meshes) {
    const world_def *def = world_definition(run->sim);
    int room = 0;
    const cJSON *shape;
    cJSON_ArrayForEach(shape, meshes) room += cJSON_GetArraySize(cJSON_GetObjectItem(shape, "triangles"));
    for (int owner = 0; owner < def->cloth_count; owner++) room += figure_of(run, owner).triangles;
    pieces all = {figures_zeroed(room, sizeof(piece)), 0, def->domain.dimensions == 2};
    for (int owner = 0; owner < def->cloth_count; owner++) {
        figure cloth = figure_of(run, owner);
        for (int i = 1; all.flat && i < cloth.vertices / 2; i++) {
            spot a = {{cloth.position[i - 1][0], cloth.position[i - 1][1]}};
            spot b = {{cloth.position[i][0], cloth.position[i][1]}};
            add_piece(&all, owner, a, b, b);
        }
        for (int t = 0; !all.flat && t < cloth.triangles; t++)
            add_piece(&all, owner, figure_corner(&cloth, t, 0), figure_corner(&cloth, t, 1),
                      figure_corner(&cloth, t, 2));
    }
    return all;
}

intersections intersections_count(trial *run) {
    const world_def *def = world_definition(run->sim);
    char *text = scene_obstacle_meshes_json(run->parsed);
    cJSON *meshes = cJSON_Parse(text);
    assert_non_null(meshes);
    pieces all = cloth_pieces(run, meshes);
    const pieces cloth = all;
    intersections found = {0};
    for (int i = 0; i < def->obstacle_count; i++) {
        const obstacle_def *body = &def->obstacles[i];
        if (body->shape.type != VOLUME_MESH) {
            found.obstacles += count_in_solid(&cloth, &body->shape, transform_of(run, body->name));
            continue;
        }
        const piece *faces = all.at + all.count;
        add_mesh(&all, cJSON_GetObjectItemCaseSensitive(meshes, body->name), transform_of(run, body->name));
        for (int owner = 0; owner < def->cloth_count; owner++)
            found.obstacles += encloses(faces, all.at + all.count, spot_of(figure_of(run, owner).position[0]));
    }
    count_pairs(&all, &found);
    free(all.at);
    cJSON_Delete(meshes);
    free(text);
    return found;
}

int intersections_total(trial *run) {
    intersections found = intersections_count(run);
    return found.within + found.between + found.obstacles;
}

int intersections_worst(trial *run, double seconds) {
    int worst = 0;
    do {
        int total = intersections_total(run);
        if (total > worst) worst = total;
    } while (trial_before(run, seconds));
    return worst;
}
