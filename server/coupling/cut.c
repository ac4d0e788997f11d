#include "coupling/cut.h"

#include "geometry/spatial/cube.h"

/* In cells. */
static const float ANCHOR_HEIGHT = 0.25F; /* of a buried cell's anchor above the surface */
static const float THINNEST = 0.1F;       /* a buried cell that sticks out less than this is dead */
static const float NEAREST_GRIP = 0.1F;
static const float INSIDE_WALLS = 0.002F; /* points are tested this far in, so that a solid on a wall is sealed to it */

static const float LEAST_APERTURE = 0.02F;

/* Surfaces whose normals are closer than this cosine are taken to be one. */
static const float SAME_SURFACE = 0.5F;

static vec3 in_domain(const domain *box, vec3 point) {
    vec3 size = domain_size(box);
    return quad_clamp(point, vec3_all(INSIDE_WALLS), size - vec3_all(INSIDE_WALLS));
}

static vec3 towards(int side) {
    vec3 direction = vec3_all(0);
    direction[side / 2] = side & 1 ? 1 : -1;
    return direction;
}

typedef struct {
    cell_kind kind;
    vec3 anchor;
    obstacle_touch nearest; /* unless it is clear */
} cell_side;

/* Beyond the domain's edge, the anchor is on the wall. */
static cell_side find_side(const obstacle_set *set, quad_int cell) {
    vec3 centre = cell_sample_point(cell);
    cell_side found = {.kind = CELL_CLEAR, .anchor = in_domain(set->solids->surroundings.box, centre)};
    if (!obstacles_nearest(set, found.anchor, 1, &found.nearest)) return found;
    found.kind = CELL_CUT;
    if (!found.nearest.inside) return found;
    const vec3 normal = found.nearest.normal;
    found.kind = CELL_DEAD;
    if ((fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2])) / 2 + found.nearest.gap < THINNEST) return found;
    vec3 on_surface = found.nearest.point + normal * INSIDE_WALLS;
    found.anchor = in_domain(set->solids->surroundings.box, on_surface + normal * ANCHOR_HEIGHT);
    if (obstacles_block_sight(set, on_surface, found.anchor, NULL))
        found.anchor = in_domain(set->solids->surroundings.box, on_surface);
    if (!obstacles_contain(set, found.anchor)) found.kind = CELL_BURIED;
    return found;
}

/* A face's corners, in order round it. */
typedef struct {
    vec3 at[4];
    bool open[4];
} face_corners;

static face_corners corners_of(const obstacle_set *set, quad_int cell_above, int axis) {
    face_corners corners;
    for (int i = 0; i < 4; i++) {
        quad_int node = cell_above;
        node[(axis + 1) % 3] += i == 1 || i == 2;
        node[(axis + 2) % 3] += i >= 2;
        corners.at[i] = in_domain(set->solids->surroundings.box, cell_sample_point(node) - vec3_all(0.5F));
        if (set->solids->surroundings.box->dimensions == 2) corners.at[i][2] = 0.5F;
        corners.open[i] = !obstacles_contain(set, corners.at[i]);
    }
    return corners;
}

/* The area of the polygon through the open corners, and the points where the edges from them enter a solid. */
static float aperture_of(const obstacle_set *set, const face_corners *corners) {
    static const float SQUARE[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    float polygon[8][2], twice_area = 0;
    int count = 0;
    for (int i = 0; i < 4; i++) {
        int next = (i + 1) % 4, from = corners->open[i] ? i : next, to = corners->open[i] ? next : i;
        if (corners->open[i]) memcpy(polygon[count++], SQUARE[i], sizeof SQUARE[i]);
        if (corners->open[i] == corners->open[next]) continue;
        obstacle_touch hit = {.point = corners->at[to]};
        obstacles_block_sight(set, corners->at[from], corners->at[to], &hit);
        float share = vec3_length(hit.point - corners->at[from]) / vec3_length(corners->at[to] - corners->at[from]);
        for (int k = 0; k < 2; k++) polygon[count][k] = SQUARE[from][k] + share * (SQUARE[to][k] - SQUARE[from][k]);
        count++;
    }
    for (int i = 0; i < count; i++)
        twice_area += polygon[i][0] * polygon[(i + 1) % count][1] - polygon[i][1] * polygon[(i + 1) % count][0];
    return twice_area / 2;
}

/* Straight, or round the bulge of a solid by way of an open corner. */
static bool anchors_joined(const obstacle_set *set, vec3 below, vec3 above, const face_corners *corners) {
    obstacle_touch hit;
    if (!obstacles_block_sight(set, below, above, &hit)) return true;
    for (int i = 0; i < 4 && !hit.on_shell; i++)
        if (corners->open[i] && !obstacles_block_sight(set, below, corners->at[i], NULL) &&
            !obstacles_block_sight(set, above, corners->at[i], NULL))
            return true;
    return false;
}

/* Both of a face's cells work it out, from the same numbers in the same order, so they agree. */
static void open_or_block(const obstacle_set *set, quad_int cell, int side, const cell_side *own, cut_face *face) {
    quad_int beyond = cell + __builtin_convertvector(towards(side), quad_int);
    int axis = side / 2;
    bool at_edge = beyond[axis] < 0 || beyond[axis] >= set->solids->surroundings.box->cells[axis];
    cell_side other = find_side(set, beyond);
    face->to_buried = !at_edge && other.kind == CELL_BURIED;
    face->aperture = 1;
    if (!at_edge && other.kind == CELL_CLEAR) return;
    face_corners corners = corners_of(set, side & 1 ? beyond : cell, axis);
    face->aperture = other.kind == CELL_DEAD && !at_edge ? 0 : aperture_of(set, &corners);
    if (face->aperture < LEAST_APERTURE) face->aperture = 0;
    if (face->aperture == 0 || (at_edge && other.kind >= CELL_BURIED))
        face->blocked = face->aperture == 0;
    else
        face->blocked = !anchors_joined(set, side & 1 ? own->anchor : other.anchor,
                                        side & 1 ? other.anchor : own->anchor, &corners);
}

/* A cell's weights reach one cell out, and a plane at distance d cuts off (1 - d)² / 2 of them. In a corner or a gap,
 * each surface cuts its share of what the others leave. */
static float visible_share(const obstacle_touch *surfaces, int count) {
    float share = 1;
    for (int i = 0; i < count; i++) {
        bool counted = false;
        for (int earlier = 0; earlier < i; earlier++)
            counted |= vec3_dot(surfaces[i].normal, surfaces[earlier].normal) > SAME_SURFACE;
        float cut = 1 - float_clamp(surfaces[i].gap, 0, 1);
        if (!counted) share *= 1 - cut * cut / 2;
    }
    return share;
}

static void cut_one_cell(const obstacle_set *set, quad_int cell, cut_cell *out) {
    cell_side own = find_side(set, cell);
    *out = (cut_cell){.kind = own.kind, .owner = own.nearest.index, .share = 1, .anchor = own.anchor};
    if (own.kind == CELL_CLEAR || own.kind == CELL_DEAD) return;
    vec3 centre = cell_sample_point(cell);
    obstacle_touch surfaces[1 + SIDES] = {own.nearest};
    int surface_count = 1;
    for (int side = 0; side < SIDES; side++) {
        cut_face *face = &out->faces[side];
        *face = (cut_face){.aperture = 1};
        if (side >= 2 * set->solids->surroundings.box->dimensions) continue;
        open_or_block(set, cell, side, &own, face);
        obstacle_touch closer = own.nearest, hit;
        if (own.kind == CELL_BURIED) {
            face->grip = 1 / NEAREST_GRIP;
        } else if (obstacles_block_sight(set, centre, in_domain(set->solids->surroundings.box, centre + towards(side)),
                                         &hit)) {
            surfaces[surface_count++] = hit;
            if (face->blocked) closer = hit;
            if (face->blocked || face->to_buried)
                face->grip = 1 / float_max(vec3_length(hit.point - centre), NEAREST_GRIP);
        }
        face->normal = closer.normal;
        face->offset = closer.point - centre;
        face->owner = (int16_t)closer.index;
    }
    out->share = visible_share(surfaces, surface_count);
}

bounds cut_line_reach(const line_place *place) {
    vec3 first = cell_sample_point((quad_int){place->at[0] * LANES, place->at[1], place->at[2], 0});
    return bounds_grown((bounds){first, first + (vec3){LANES - 1, 0, 0, 0}}, 2);
}

void cut_renew(const obstacle_set *set, const line_place *place, cut_geometry *line) {
    bool outdated = line->step == 0 || (line->near_moving && set->moved > line->step), near_moving = false;
    box_search near;
    box_search_begin(&near, &set->sweeps.tree, cut_line_reach(place));
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *body = &set->sweeps.at[index];
        outdated |= set->extra[index].moved > line->step;
        near_moving |= rigid_surface_may_move(SURF(set, body));
    }
    if (!outdated) return;
    line->step = set->step;
    line->near_moving = near_moving;
    line->any = false;
    for (int lane = 0; lane < LANES; lane++) {
        quad_int cell = {place->at[0] * LANES + lane, place->at[1], place->at[2], 0};
        line->cells[lane].kind = CELL_CLEAR;
        if (cell[0] < set->solids->surroundings.box->cells[0]) cut_one_cell(set, cell, &line->cells[lane]);
        line->any |= line->cells[lane].kind != CELL_CLEAR;
    }
}
