#include "support/random_draft.h"

#include "support/expect.h"

#include <stdio.h>

/* The most vertex substeps in a simulated second. A mesh is made coarser until it fits, which keeps a scene quick. */
static const double MOST_WORK = 8e6;

double draft_between(draft *plan, double low, double high) { return expect_random(&plan->stream, low, high); }
double draft_scale(draft *plan, double low, double high) { return low * pow(high / low, draft_between(plan, 0, 1)); }
bool draft_chance(draft *plan, double share) { return draft_between(plan, 0, 1) < share; }

cJSON *draft_part(cJSON *parent, const char *key) {
    cJSON *part = cJSON_GetObjectItem(parent, key);
    return part ? part : cJSON_AddObjectToObject(parent, key);
}

static cJSON *list_in(cJSON *parent, const char *key) {
    cJSON *list = cJSON_GetObjectItem(parent, key);
    return list ? list : cJSON_AddArrayToObject(parent, key);
}

static cJSON *vector_of(const draft *plan, double x, double y, double z) {
    return cJSON_CreateDoubleArray((double[]){x * plan->unit, y * plan->unit, z * plan->unit}, plan->flat ? 2 : 3);
}

void draft_vector(const draft *plan, cJSON *parent, const char *key, double x, double y, double z) {
    cJSON_AddItemToObject(parent, key, vector_of(plan, x, y, z));
}

static cJSON *add_named(draft *plan, cJSON *group) {
    const char name[] = {(char)('a' + plan->names++), '\0'};
    return cJSON_AddObjectToObject(group, name);
}

static cJSON *add_shaped(draft *plan, const char *group, const char *type, cJSON **shape) {
    cJSON *thing = add_named(plan, draft_part(plan->root, group));
    *shape = draft_part(thing, "shape");
    cJSON_AddStringToObject(*shape, "type", type);
    return thing;
}

static void add_triangle(cJSON *shape, int a, int b, int c) {
    cJSON_AddItemToArray(list_in(shape, "triangles"), cJSON_CreateIntArray((int[]){a, b, c}, 3));
}

char *draft_finish(draft *plan) {
    char *text = cJSON_PrintUnformatted(plan->root);
    assert_non_null(text);
    cJSON_Delete(plan->root);
    return text;
}

/* ---- Solids ---- */

cJSON *draft_box(draft *plan, const char *group, double left, double bottom, double right, double top) {
    cJSON *shape, *thing = add_shaped(plan, group, "box", &shape);
    draft_vector(plan, shape, "min", left, bottom, -0.1);
    draft_vector(plan, shape, "max", right, top, DRAFT_DEPTH + 0.1);
    return thing;
}

cJSON *draft_ball(draft *plan, const char *group, double x, double y, double radius) {
    cJSON *shape, *thing = add_shaped(plan, group, "sphere", &shape);
    draft_vector(plan, shape, "center", x, y, DRAFT_DEPTH / 2);
    cJSON_AddNumberToObject(shape, "radius", radius * plan->unit);
    return thing;
}

cJSON *draft_rod(draft *plan, const char *group, double x, double y, double radius) {
    if (plan->flat) return draft_ball(plan, group, x, y, radius);
    cJSON *shape, *thing = add_shaped(plan, group, "cylinder", &shape);
    draft_vector(plan, shape, "from", x, y, -0.1);
    draft_vector(plan, shape, "to", x, y, DRAFT_DEPTH + 0.1);
    cJSON_AddNumberToObject(shape, "radius", radius * plan->unit);
    return thing;
}

/* It stands on the floor and is sharp at this point: in 3D a mesh, either solid or one upright triangle. */
static cJSON *add_spike(draft *plan, double x, double y) {
    if (plan->flat) {
        double half = draft_scale(plan, 1e-4, 0.01);
        return draft_box(plan, "obstacles", x - half, 0, x + half, y);
    }
    const double half = draft_between(plan, 0.01, 0.08), z = draft_between(plan, 0.1, 0.15);
    const double corners[4][3] = {{x, y, z}, {x - half, 0, z - half}, {x + half, 0, z - half}, {x, 0, z + half}};
    cJSON *shape, *thing = add_shaped(plan, "obstacles", "mesh", &shape);
    for (int i = 0; i < 4; i++)
        cJSON_AddItemToArray(list_in(shape, "vertices"), vector_of(plan, corners[i][0], corners[i][1], corners[i][2]));
    const int faces = draft_chance(plan, 0.5) ? 4 : 1;
    for (int i = 0; i < faces; i++) add_triangle(shape, i, (i + 1) % 4, (i + 2) % 4);
    return thing;
}

cJSON *draft_obstacle(draft *plan, double x, double top) {
    const double kind = draft_between(plan, 0, 4), size = draft_scale(plan, 0.003, 0.06);
    cJSON *thing = kind < 1   ? add_spike(plan, x, top)
                   : kind < 2 ? draft_rod(plan, "obstacles", x, top - size, size)
                   : kind < 3 ? draft_ball(plan, "obstacles", x, top - size, size)
                              : draft_box(plan, "obstacles", x - size, top - 0.06, x + size, top);
    cJSON_AddNumberToObject(thing, "friction", draft_between(plan, 0, 1));
    return thing;
}

cJSON *draft_key(const draft *plan, cJSON *thing, double time, double x, double y, double turn) {
    cJSON *key = cJSON_CreateObject();
    cJSON_AddItemToArray(list_in(thing, "motion"), key);
    cJSON_AddNumberToObject(key, "time", time);
    draft_vector(plan, key, "offset", x, y, 0);
    cJSON_AddItemToObject(key, "rotation",
                          plan->flat ? cJSON_CreateNumber(turn) : cJSON_CreateDoubleArray((double[]){0, 0, turn}, 3));
    return key;
}

/* ---- Cloth ---- */

static void add_scaled(draft *plan, cJSON *material, const char *key, double low, double high) {
    cJSON_AddNumberToObject(material, key, draft_scale(plan, low, high));
}

/* Cloth that only soaks is still waterproof. */
static void let_wet(draft *plan, cJSON *cloth, cJSON *material) {
    if (draft_chance(plan, 0.7)) {
        add_scaled(plan, material, "absorbency", 0.05, 3);
        add_scaled(plan, material, "wicking", 1e-6, 1e-2);
        if (draft_chance(plan, 0.5)) cJSON_AddNumberToObject(cloth, "wetness", draft_between(plan, 0, 1));
    }
    if (draft_chance(plan, 0.4)) add_scaled(plan, material, "permittivity", 0.01, 10);
    if (draft_chance(plan, 0.25)) {
        add_scaled(plan, material, "leak_strain", 0.005, 0.1);
        add_scaled(plan, material, "leak_permittivity", 0.1, 10);
    }
}

/* Returns the length of an edge, for a cloth of this size. */
static double add_material(draft *plan, cJSON *cloth, double length, double width) {
    cJSON *material = draft_part(cloth, "material");
    const double density = draft_scale(plan, 0.03, 5), stretch = draft_scale(plan, 100, 1e5);
    cJSON_AddNumberToObject(material, "density", density);
    cJSON_AddNumberToObject(material, "stretch", stretch);
    add_scaled(plan, material, "shear", stretch / 200, stretch / 3);
    add_scaled(plan, material, "bend", 1e-6 * density, 1e-3 * density);
    add_scaled(plan, material, "thickness", 2e-4, 3e-3);
    add_scaled(plan, material, "max_strain", 0.1, 1);
    add_scaled(plan, material, "damping", 0.5, 10);
    cJSON_AddNumberToObject(material, "friction", draft_between(plan, 0, 1));
    if (draft_chance(plan, plan->dry ? 0.1 : 0.3)) let_wet(plan, cloth, material);
    const double sweep = 1.35 * sqrt(stretch / density) * length / MOST_WORK;
    const double finest = plan->flat ? sqrt(sweep) : cbrt(sweep * width);
    return fmax(plan->cell * draft_scale(plan, 0.45, 3), finest);
}

/* Every edge has its length at rest. A fold is one edge that doubles back, and rises by the gap. */
static void trace(const draft_course *course, int edges, double (*profile)[2]) {
    const double edge = course->length / edges, rise = asin(fmin(course->gap / edge, 1));
    profile[0][0] = course->x;
    profile[0][1] = course->y;
    for (int i = 0; i < edges; i++) {
        const int layer = i * (course->folds + 1) / edges;
        const bool turning = i > 0 && layer != (i - 1) * (course->folds + 1) / edges;
        const double slope = turning ? rise : 0;
        const double heading = course->heading + course->curl * (i + 0.5) / edges + (layer % 2 ? M_PI - slope : slope);
        profile[i + 1][0] = profile[i][0] + edge * cos(heading);
        profile[i + 1][1] = profile[i][1] + edge * sin(heading);
    }
}

static void add_grid_triangles(cJSON *shape, int columns, int rows) {
    for (int cell = 0; cell < columns * (rows - 1); cell++) {
        if (cell % columns == columns - 1) continue;
        add_triangle(shape, cell, cell + 1, cell + columns + 1);
        add_triangle(shape, cell, cell + columns + 1, cell + columns);
    }
}

cJSON *draft_cloth(draft *plan, draft_course course) {
    enum { MOST_EDGES = 400 };
    const bool meshed = !plan->flat && draft_chance(plan, 0.25);
    const double front = course.spans ? 0 : draft_between(plan, 0.02, 0.05), width = DRAFT_DEPTH - 2 * front;
    cJSON *shape, *cloth = add_shaped(plan, "cloths", plan->flat ? "strip" : meshed ? "mesh" : "sheet", &shape);
    const double edge = add_material(plan, cloth, course.length, width);
    const int layers = course.folds + 1, fewest = 3 + (int)(1.5 * fabs(course.curl));
    const int columns = 1 + layers * (int)fmax(course.length / layers / edge, fewest);
    const int rows = plan->flat ? 1 : 1 + (int)fmax(width / edge, 2);
    assert_true(columns <= MOST_EDGES);
    double profile[MOST_EDGES][2] = {{0}};
    trace(&course, columns - 1, profile);
    cJSON *places = plan->flat ? list_in(shape, "points")
                    : meshed   ? list_in(shape, "vertices")
                               : list_in(cloth, "positions");
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < columns; i++)
            cJSON_AddItemToArray(
                places, vector_of(plan, profile[i][0], profile[i][1], front + width * row / fmax(rows - 1, 1)));
    if (plan->flat) {
        cJSON_AddNumberToObject(shape, "resolution", columns);
    } else if (meshed) {
        add_grid_triangles(shape, columns, rows);
    } else {
        draft_vector(plan, shape, "origin", 0, 0, 0);
        draft_vector(plan, shape, "u", course.length, 0, 0);
        draft_vector(plan, shape, "v", 0, 0, width);
        cJSON_AddItemToObject(shape, "resolution", cJSON_CreateIntArray((int[]){columns, rows}, 2));
    }
    plan->columns = columns;
    plan->rows = rows;
    return cloth;
}

/* The inner vertices are moved by up to a quarter of an edge, or in half of all meshes not at all. */
static void add_panel_mesh(draft *plan, cJSON *shape, bool is_woven, const double corner[3], const double u[3],
                           const double v[3]) {
    const int columns = plan->columns, rows = plan->rows;
    const double jitter = draft_chance(plan, 0.5) ? 0.25 : 0;
    for (int vertex = 0; vertex < columns * rows; vertex++) {
        const int i = vertex % columns, j = vertex / columns;
        const double reach = i % (columns - 1) && j % (rows - 1) ? jitter : 0;
        const double s = (i + draft_between(plan, -reach, reach)) / (columns - 1);
        const double t = (j + draft_between(plan, -reach, reach)) / (rows - 1);
        double at[3];
        for (int axis = 0; axis < 3; axis++) at[axis] = corner[axis] + s * u[axis] + t * v[axis];
        cJSON_AddItemToArray(list_in(shape, "vertices"), vector_of(plan, at[0], at[1], at[2]));
        if (is_woven) cJSON_AddItemToArray(list_in(shape, "uvs"), cJSON_CreateDoubleArray((double[]){s, t}, 2));
    }
    add_grid_triangles(shape, columns, rows);
}

cJSON *draft_panel(draft *plan, draft_kind kind, const double corner[3], const double u[3], const double v[3],
                   int columns, int rows) {
    cJSON *shape, *cloth = add_shaped(plan, "cloths",
                                      kind == DRAFT_STRIP   ? "strip"
                                      : kind == DRAFT_SHEET ? "sheet"
                                                            : "mesh",
                                      &shape);
    plan->columns = columns;
    plan->rows = rows;
    if (kind == DRAFT_STRIP) {
        for (int end = 0; end < 2; end++)
            cJSON_AddItemToArray(list_in(shape, "points"),
                                 vector_of(plan, corner[0] + end * u[0], corner[1] + end * u[1], 0));
        cJSON_AddNumberToObject(shape, "resolution", columns);
    } else if (kind == DRAFT_SHEET) {
        draft_vector(plan, shape, "origin", corner[0], corner[1], corner[2]);
        draft_vector(plan, shape, "u", u[0], u[1], u[2]);
        draft_vector(plan, shape, "v", v[0], v[1], v[2]);
        cJSON_AddItemToObject(shape, "resolution", cJSON_CreateIntArray((int[]){columns, rows}, 2));
    } else {
        add_panel_mesh(plan, shape, kind == DRAFT_WOVEN_MESH, corner, u, v);
    }
    return cloth;
}

/* A cube with each side cut into squares, blown up into a ball. Its sides share no vertex, and so are sewn. */
static void add_ball_mesh(const draft *plan, cJSON *shape, double x, double y, double radius, int cuts) {
    const int across = cuts + 1;
    for (int vertex = 0; vertex < 6 * across * across; vertex++) {
        const int side = vertex / (across * across), i = vertex % across, j = vertex / across % across;
        double on_cube[3];
        on_cube[side / 2] = side % 2 ? cuts : -cuts;
        on_cube[(side / 2 + 1 + side % 2) % 3] = 2 * i - cuts;
        on_cube[(side / 2 + 2 - side % 2) % 3] = 2 * j - cuts;
        const double scale = radius / sqrt(on_cube[0] * on_cube[0] + on_cube[1] * on_cube[1] + on_cube[2] * on_cube[2]);
        cJSON_AddItemToArray(list_in(shape, "vertices"), vector_of(plan, x + scale * on_cube[0], y + scale * on_cube[1],
                                                                   DRAFT_DEPTH / 2 + scale * on_cube[2]));
        if (i == cuts || j == cuts) continue;
        add_triangle(shape, vertex, vertex + 1, vertex + across + 1);
        add_triangle(shape, vertex, vertex + across + 1, vertex + across);
    }
}

cJSON *draft_balloon(draft *plan, double x, double y, double radius, int cuts) {
    cJSON *shape, *cloth = add_shaped(plan, "cloths", plan->flat ? "strip" : "mesh", &shape);
    plan->columns = plan->rows = 1;
    if (!plan->flat) {
        add_ball_mesh(plan, shape, x, y, radius, cuts);
        return cloth;
    }
    for (int i = 0; i < 4 * cuts; i++) {
        const double turn = M_PI * i / (2 * cuts);
        cJSON_AddItemToArray(list_in(shape, "points"),
                             vector_of(plan, x + radius * sin(turn), y + radius * cos(turn), 0));
    }
    cJSON_AddTrueToObject(shape, "closed");
    cJSON_AddNumberToObject(shape, "resolution", 4 * cuts);
    return cloth;
}

double draft_bag(draft *plan, double x, double y, double radius, cJSON **cloth) {
    if (plan->flat) {
        const double mouth = 0.06; /* radians */
        *cloth = draft_cloth(plan, (draft_course){x - radius * sin(mouth / 2), y + radius, M_PI + mouth / 2,
                                                  (2 * M_PI - mouth) * radius, .curl = 2 * M_PI - mouth});
        return 0.9 * radius;
    }
    cJSON *shape;
    *cloth = add_shaped(plan, "cloths", "mesh", &shape);
    const double edge = add_material(plan, *cloth, 2 * M_PI * radius, 4 * radius);
    add_ball_mesh(plan, shape, x, y, radius, (int)fmin(fmax(1.5 * radius / edge, 3), 7));
    return 0.85 * radius;
}

cJSON *draft_pin(draft *plan, cJSON *cloth, draft_hold hold) {
    cJSON *pin = add_named(plan, draft_part(cloth, "pins"));
    for (int vertex = 0; vertex < plan->columns * plan->rows; vertex++) {
        const int i = vertex % plan->columns, j = vertex / plan->columns;
        const unsigned ends = (i == 0 ? DRAFT_START : 0) | (i == plan->columns - 1 ? DRAFT_END : 0);
        const bool on_border = ends || (!plan->flat && (j == 0 || j == plan->rows - 1));
        if (hold & (ends | (vertex == 0 ? DRAFT_CORNER : 0) | (on_border ? DRAFT_BORDER : 0) | DRAFT_ALL))
            cJSON_AddItemToArray(list_in(pin, "vertices"), cJSON_CreateNumber(vertex));
    }
    return pin;
}
