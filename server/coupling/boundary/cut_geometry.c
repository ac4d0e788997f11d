#include "coupling/boundary/cut_geometry.h"

#include "geometry/spatial/cube.h"

/* Cells: the height of a buried cell's anchor over the surface. Tuned by eye. */
static const float ANCHOR_HEIGHT = 0.25F;

/* Cells. A buried cell that sticks out of the interior by less than this counts as covered. Tuned by eye. */
static const float LEAST_EXPOSED = 0.1F;

/* Cells. For viscous stress, no centre is taken to be nearer to a surface than this. Tuned by eye. */
static const float LEAST_WALL_DISTANCE = 0.1F;

/* A face that is less open than this is closed, or it would make the pressure's matrix ill-conditioned. Tuned by eye.
 */
static const float LEAST_APERTURE = 0.02F;

/* Surfaces whose normals have a greater cosine than this are taken to be one. Tuned by eye. */
static const float SAME_SURFACE = 0.5F;

/* Cells. Points are tested this far inside the domain, well over rounding, so that a solid that is flush with a wall is
 * sealed to it. */
static const float INSIDE_WALLS = 0.002F;

static vec3 in_domain(const rigid_surfaces *set, vec3 point) {
    return quad_clamp(point, vec3_all(INSIDE_WALLS), domain_size(rigid_surfaces_domain(set)) - vec3_all(INSIDE_WALLS));
}

static vec3 towards(int side) {
    vec3 direction = vec3_all(0);
    direction[side / 2] = side & 1 ? 1 : -1;
    return direction;
}

/* ---- Anchors ---- */

typedef struct {
    cell_kind kind;
    vec3 anchor;
    rigid_hit nearest; /* unless it is clear */
} anchored_cell;

/* The anchor is the centre if that is in the open, and otherwise a point over the nearest surface. For a cell beyond
 * the domain's edge it is on the wall. */
static anchored_cell anchor_cell(const rigid_surfaces *set, quad_int cell) {
    anchored_cell found = {.kind = CELL_CLEAR, .anchor = in_domain(set, cell_sample_point(cell))};
    if (!rigid_nearest(set, found.anchor, 1, &found.nearest)) return found;
    found.kind = CELL_CUT;
    if (!found.nearest.inside) return found;

    /* The cell's furthest corner along the normal n is |n|₁ / 2 from its centre. */
    const vec3 normal = found.nearest.normal;
    found.kind = CELL_COVERED;
    if ((fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2])) / 2 + found.nearest.distance < LEAST_EXPOSED)
        return found;

    const vec3 foot = found.nearest.point + normal * INSIDE_WALLS;
    found.anchor = in_domain(set, foot + normal * ANCHOR_HEIGHT);
    if (rigid_blocks(set, foot, found.anchor, NULL)) found.anchor = in_domain(set, foot);
    if (!rigid_contains(set, found.anchor)) found.kind = CELL_BURIED;
    return found;
}

/* ---- Faces ---- */

/* In order round the face. */
typedef struct {
    vec3 at[4];
    bool open[4];
} face_corners;

static face_corners corners_of(const rigid_surfaces *set, quad_int cell_above, int axis) {
    face_corners corners;
    for (int i = 0; i < 4; i++) {
        quad_int cell = cell_above; /* whose lowest corner this is */
        cell[(axis + 1) % 3] += i == 1 || i == 2;
        cell[(axis + 2) % 3] += i >= 2;
        corners.at[i] = in_domain(set, cell_sample_point(cell) - vec3_all(0.5F));
        if (rigid_surfaces_domain(set)->dimensions == 2) corners.at[i][2] = 0.5F;
        corners.open[i] = !rigid_contains(set, corners.at[i]);
    }
    return corners;
}

/* Marching squares: the area of the polygon through the open corners, and through the points where the edges from them
 * enter an interior. */
static float aperture_of(const rigid_surfaces *set, const face_corners *corners) {
    static const float SQUARE[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    float polygon[8][2], twice_area = 0;
    int count = 0;
    for (int i = 0; i < 4; i++) {
        const int next = (i + 1) % 4, from = corners->open[i] ? i : next, to = corners->open[i] ? next : i;
        if (corners->open[i]) memcpy(polygon[count++], SQUARE[i], sizeof SQUARE[i]);
        if (corners->open[i] == corners->open[next]) continue;
        rigid_hit hit = {.point = corners->at[to]};
        rigid_blocks(set, corners->at[from], corners->at[to], &hit);
        const float share =
            vec3_length(hit.point - corners->at[from]) / vec3_length(corners->at[to] - corners->at[from]);
        for (int k = 0; k < 2; k++) polygon[count][k] = SQUARE[from][k] + share * (SQUARE[to][k] - SQUARE[from][k]);
        count++;
    }
    for (int i = 0; i < count; i++)
        twice_area += polygon[i][0] * polygon[(i + 1) % count][1] - polygon[i][1] * polygon[(i + 1) % count][0];
    return twice_area / 2;
}

/* By a straight line or, round the bulge of an interior, by way of an open corner of the face. */
static bool anchors_are_joined(const rigid_surfaces *set, vec3 below, vec3 above, const face_corners *corners) {
    rigid_hit hit;
    if (!rigid_blocks(set, below, above, &hit)) return true;
    for (int i = 0; i < 4 && !hit.on_shell; i++)
        if (corners->open[i] && !rigid_blocks(set, below, corners->at[i], NULL) &&
            !rigid_blocks(set, above, corners->at[i], NULL))
            return true;
    return false;
}

/* Both of a face's cells work it out, from the same numbers in the same order, so they agree. */
static void open_or_block(const rigid_surfaces *set, quad_int cell, int side, const anchored_cell *own,
                          cut_face *face) {
    const quad_int beyond = cell + __builtin_convertvector(towards(side), quad_int);
    const int axis = side / 2;
    const bool at_edge = beyond[axis] < 0 || beyond[axis] >= rigid_surfaces_domain(set)->cells[axis];
    const anchored_cell other = anchor_cell(set, beyond);
    face->to_buried = !at_edge && other.kind == CELL_BURIED;
    face->aperture = 1;
    if (!at_edge && other.kind == CELL_CLEAR) return;
    const face_corners corners = corners_of(set, side & 1 ? beyond : cell, axis);
    face->aperture = other.kind == CELL_COVERED && !at_edge ? 0 : aperture_of(set, &corners);
    if (face->aperture < LEAST_APERTURE) face->aperture = 0;
    if (face->aperture == 0 || (at_edge && other.kind >= CELL_BURIED))
        face->blocked = face->aperture == 0;
    else
        face->blocked = !anchors_are_joined(set, side & 1 ? own->anchor : other.anchor,
                                            side & 1 ? other.anchor : own->anchor, &corners);
}

/* ---- Cells ---- */

/* Each surface is taken to be a plane. In a corner or a crevice, each cuts its share of what the others leave. */
static float visible_share(const rigid_hit *planes, int count) {
    float share = 1;
    for (int i = 0; i < count; i++) {
        bool counted = false;
        for (int earlier = 0; earlier < i; earlier++)
            counted |= vec3_dot(planes[i].normal, planes[earlier].normal) > SAME_SURFACE;
        if (!counted) share *= share_before_plane(planes[i].distance);
    }
    return share;
}

static void cut_one_cell(const rigid_surfaces *set, quad_int cell, cut_cell *out) {
    const anchored_cell own = anchor_cell(set, cell);
    *out = (cut_cell){.kind = own.kind, .owner = own.nearest.index, .visible_share = 1, .anchor = own.anchor};
    if (own.kind == CELL_CLEAR || own.kind == CELL_COVERED) return;
    ASSERT(own.nearest.index <= INT16_MAX);
    const vec3 centre = cell_sample_point(cell);
    rigid_hit planes[1 + SIDES] = {own.nearest};
    int plane_count = 1;
    for (int side = 0; side < SIDES; side++) {
        cut_face *face = &out->faces[side];
        *face = (cut_face){.aperture = 1};
        if (side >= 2 * rigid_surfaces_domain(set)->dimensions) continue;
        open_or_block(set, cell, side, &own, face);

        /* Look for a surface between this centre and the next. */
        rigid_hit closer = own.nearest, hit;
        if (own.kind == CELL_BURIED) {
            face->inverse_distance = 1 / LEAST_WALL_DISTANCE;
        } else if (rigid_blocks(set, centre, in_domain(set, centre + towards(side)), &hit)) {
            planes[plane_count++] = hit;
            if (face->blocked) closer = hit;
            if (face->blocked || face->to_buried)
                face->inverse_distance = 1 / float_max(vec3_length(hit.point - centre), LEAST_WALL_DISTANCE);
        }
        face->normal = closer.normal;
        face->offset = closer.point - centre;
        face->owner = (int16_t)closer.index;
    }
    out->visible_share = visible_share(planes, plane_count);
    ASSERT(out->visible_share > 0 && out->visible_share <= 1);
}

/* A cell depends on its neighbours' anchors, and each of those on the surfaces within a cell of it. */
bounds cut_geometry_bounds(const line_place *place) {
    const vec3 first = cell_sample_point((quad_int){place->at[0] * LANES, place->at[1], place->at[2], 0});
    return bounds_grown((bounds){first, first + (vec3){LANES - 1, 0, 0, 0}}, 2);
}

void cut_geometry_renew(const rigid_surfaces *set, const line_place *place, cut_geometry *line) {
    /* A solid that was near may have left, and would then not be found by the search. */
    bool outdated = line->step == 0 || (line->near_moving && set->last_moved > line->step), near_moving = false;
    box_search near;
    box_search_begin(&near, &set->sweeps.tree, cut_geometry_bounds(place));
    for (int index; (index = box_search_next(&near)) >= 0;) {
        outdated |= set->moved_in[index] > line->step;
        near_moving |= rigid_surface_may_move(rigid_sweeps_surface(&set->sweeps, index));
    }
    if (!outdated) return;
    line->step = set->step;
    line->near_moving = near_moving;
    line->any = false;
    for (int lane = 0; lane < LANES; lane++) {
        const quad_int cell = {place->at[0] * LANES + lane, place->at[1], place->at[2], 0};
        line->cells[lane].kind = CELL_CLEAR;
        if (cell[0] < rigid_surfaces_domain(set)->cells[0]) cut_one_cell(set, cell, &line->cells[lane]);
        line->any |= line->cells[lane].kind != CELL_CLEAR;
    }
}
