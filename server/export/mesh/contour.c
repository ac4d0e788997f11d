/* On an edge from an inside node a to an outside node b, the vertex is where the interpolated φ equals a's level:
 *
 *     x = x_a + t (x_b - x_a),    t = (φ_a - L_a) / (φ_a - φ_b)
 *
 * with φ and L as in density.c. On an edge that an occluder cuts, the vertex lies just short of the occluder. */
#include "export/mesh/contour.h"

#include "base/check.h"

enum { LONGEST_POLYGON = 24, DROP_BANDS = 4 };

/* Volumes in particles, tuned by eye. A body under the least is the fringe of a particle that mostly lies in another
 * body, and is left out. In 3D, one up to the largest drop is too small for the grid to shape, and becomes a sphere. */
static const double LEAST_BODY = 0.02, LARGEST_DROP = 4.5;

/* The range of t, tuned by eye. It keeps vertices off the nodes, where their triangles would have no area. */
static const float LEAST_CROSSING = 0.05F, MOST_CROSSING = 0.95F;

/* A guard against rounding: a vertex goes this part of the way to an occluder, so that it stays on its own side. */
static const float SHORT_OF_HIT = 0.99F;

static bool is_traced(const density_grid *grid, int body) {
    double least = grid->solids->box->dimensions == 2 ? LEAST_BODY : LARGEST_DROP;
    return grid->bodies.at[body].volume > least * grid->particle_volume;
}

static bool has_vertices(const density_grid *grid, int node) {
    return density_is_inside(&grid->nodes.at[node]) && is_traced(grid, grid->nodes.at[node].body);
}

/* Whether the edge on that side of an inside node leaves the liquid. */
static bool is_exit(const density_grid *grid, int node, int side) {
    int next = density_reach(grid, node, side);
    return next == node || !density_is_inside(&grid->nodes.at[next]);
}

static int vertex_of(const density_grid *grid, int node, int side) {
    int vertex = grid->nodes.at[node].first_vertex;
    for (int earlier = 0; earlier < side; earlier++) vertex += is_exit(grid, node, earlier);
    return vertex;
}

static contour_vertex unlinked_vertex(int body) {
    return (contour_vertex){.ring = {CONTOUR_NONE, CONTOUR_NONE, CONTOUR_NONE, CONTOUR_NONE}, .body = body};
}

static bool add_vertex(contour *out, const density_grid *grid, int node, int side) {
    const density_node *inside = &grid->nodes.at[node];
    const domain *box = grid->solids->box;
    vec3 from = density_position(grid, node), step = vec3_all(0);
    step[side / 2] = side % 2 ? grid->spacing[side / 2] : -grid->spacing[side / 2];
    vec3 to = quad_clamp(from + step, vec3_all(0), domain_size(box));
    contour_vertex made = unlinked_vertex(inside->body);
    occluder_hit hit;
    if (!(inside->cut >> side & 1)) {
        float drop = inside->fraction - grid->nodes.at[density_next(grid, node, side)].fraction;
        to = from + step * float_clamp((inside->fraction - inside->level) / float_max(drop, 1e-9F), LEAST_CROSSING,
                                       MOST_CROSSING);
    } else if (occluders_hit(grid->solids, from, to, &hit)) {
        made.solid_normal = hit.normal;
        to = from + (to - from) * (hit.share * SHORT_OF_HIT);
    } else {
        made.solid_normal = -vec3_unit(step);
    }
    to = occluders_move(grid->solids, from, to);
    if (box->dimensions == 2) to[2] = from[2] < 0.5F ? 0 : 1;
    return list_push(&out->shape.points, to) && list_push(&out->vertices, made);
}

/* ---- Polygons ---- */

/* An edge that leaves `node` by the side `exit`, and the face beside it, on the side `along`, that the polygon's next
 * side lies in. The polygon's cube lies towards exit x along. */
typedef struct {
    int node, exit, along;
} cursor;

static int opposite(int side) { return side ^ 1; }

/* The side that the cross product of two sides' directions points to. */
static int cross_sides(int a, int b) {
    bool in_order = (a / 2 + 1) % 3 == b / 2;
    return 2 * (3 - a / 2 - b / 2) + ((a % 2 == b % 2) == in_order);
}

/* The place of `along` in a vertex's ring: the four sides that are square to `exit` are numbered from 0 to 3. */
static int slot_of(cursor at) { return (at.along + SIDES - at.exit / 2 * 2 - 2) % SIDES; }

/* Goes round the face, within the liquid, to the next edge that leaves it. */
static cursor advance(const density_grid *grid, cursor at) {
    int across = cross_sides(at.exit, at.along);
    while (!is_exit(grid, at.node, at.along))
        at = (cursor){density_next(grid, at.node, at.along), opposite(at.along), at.exit};
    return (cursor){at.node, at.along, across};
}

typedef struct {
    int count, vertex[LONGEST_POLYGON];
    unsigned faces[LONGEST_POLYGON]; /* a bit for each of the two sides of the cube that the vertex lies in */
} polygon;

/* A diagonal within a face of the cube could be drawn by the next cube too, and would then have four triangles. Where
 * one is needed, the cube that has it in a low face draws it. */
static float fan_cost(const trimesh *shape, const polygon *loop, int apex) {
    enum { HIGH_SIDES = 1 << SIDE_X_HIGH | 1 << SIDE_Y_HIGH | 1 << SIDE_Z_HIGH };
    /* The cost is the length of the diagonals, in cells, plus a far larger penalty for each that lies in a face. */
    enum { LOW_FACE_PENALTY = 100, HIGH_FACE_PENALTY = 10000 };
    float cost = 0;
    for (int step = 2; step < loop->count - 1; step++) {
        int other = (apex + step) % loop->count;
        unsigned shared = loop->faces[apex] & loop->faces[other];
        if (shared) cost += shared & HIGH_SIDES ? HIGH_FACE_PENALTY : LOW_FACE_PENALTY;
        cost += vec3_length(shape->points.at[loop->vertex[apex]] - shape->points.at[loop->vertex[other]]);
    }
    return cost;
}

static bool add_fan(trimesh *shape, const polygon *loop) {
    int apex = 0;
    float least = INFINITY;
    for (int i = 0; i < loop->count; i++) {
        float cost = fan_cost(shape, loop, i);
        if (cost < least) apex = i;
        least = float_min(cost, least);
    }
    for (int step = 1; step < loop->count - 1; step++) {
        trimesh_face face = {{loop->vertex[apex], loop->vertex[(apex + step) % loop->count],
                              loop->vertex[(apex + step + 1) % loop->count]}};
        if (!list_push(&shape->faces, face)) return false;
    }
    return true;
}

/* Adds nothing if the polygon has been traced from another of its corners. */
static bool trace(contour *out, const density_grid *grid, cursor at) {
    polygon loop;
    loop.count = 0;
    for (int vertex = vertex_of(grid, at.node, at.exit); out->vertices.at[vertex].ring[slot_of(at)] == CONTOUR_NONE;) {
        ASSERT_INDEX(vertex, out->vertices.count);
        ASSERT(loop.count < LONGEST_POLYGON);
        loop.faces[loop.count] = 1U << opposite(at.along) | 1U << opposite(cross_sides(at.exit, at.along));
        loop.vertex[loop.count++] = vertex;
        int32_t *link = &out->vertices.at[vertex].ring[slot_of(at)];
        at = advance(grid, at);
        vertex = *link = vertex_of(grid, at.node, at.exit);
    }
    return add_fan(&out->shape, &loop);
}

static bool trace_round_node(contour *out, const density_grid *grid, int node) {
    for (int side = 0; side < SIDES; side++) {
        if (!is_exit(grid, node, side)) continue;
        for (int along = 0; along < SIDES; along++)
            if (along / 2 != side / 2 && !trace(out, grid, (cursor){node, side, along})) return false;
    }
    return true;
}

static bool add_drop(contour *out, const density_grid *grid, int number) {
    const density_body *body = &grid->bodies.at[number];
    if (body->volume <= LEAST_BODY * grid->particle_volume) return true;
    vec3 center = vec3_of(
        (double[3]){body->moment[0] / body->volume, body->moment[1] / body->volume, body->moment[2] / body->volume});
    center = occluders_move(grid->solids, body->within, center);
    if (!trimesh_add_sphere(&out->shape, center, (float)cbrt(body->volume * 3 / (4 * M_PI)), DROP_BANDS)) return false;
    for (int i = out->vertices.count; i < out->shape.points.count; i++) {
        out->shape.points.at[i] = occluders_move(grid->solids, center, out->shape.points.at[i]);
        if (!list_push(&out->vertices, unlinked_vertex(number))) return false;
    }
    return true;
}

bool contour_build(contour *out, density_grid *grid) {
    out->shape.points.count = out->shape.faces.count = out->vertices.count = 0;
    for (int node = LANES; node < grid->nodes.count; node++) {
        if (!has_vertices(grid, node)) continue;
        grid->nodes.at[node].first_vertex = out->vertices.count;
        for (int side = 0; side < SIDES; side++)
            if (is_exit(grid, node, side) && !add_vertex(out, grid, node, side)) return false;
    }
    for (int node = LANES; node < grid->nodes.count; node++)
        if (has_vertices(grid, node) && !trace_round_node(out, grid, node)) return false;
    for (int body = 1; body < grid->bodies.count && grid->solids->box->dimensions == 3; body++)
        if (!is_traced(grid, body) && !add_drop(out, grid, body)) return false;
    return true;
}

void contour_free(contour *skin) {
    trimesh_free(&skin->shape);
    list_free(&skin->vertices);
}
