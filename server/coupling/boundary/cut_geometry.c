#include "coupling/boundary/cut_geometry.h"

#include "coupling/boundary/rims.h"
#include "geometry/spatial/cube.h"
#include "liquid/friction/boundary_layer.h"

/* Cells: the height of a buried cell's anchor over the surface. Tuned by eye. */
static const float ANCHOR_HEIGHT = 0.25F;

/* Cells. A buried cell that sticks out of the interior by less than this counts as covered. Tuned by eye. */
static const float LEAST_EXPOSED = 0.1F;

/* Cells. For viscous stress, no centre is taken to be nearer to a surface than this. Tuned by eye. */
static const float LEAST_WALL_DISTANCE = 0.1F;

/* A face that is less open than this is closed, or it would make the pressure's matrix ill-conditioned. Tuned by eye.
 */
static const float LEAST_APERTURE = 0.02F;

/* A guard: the least share of a cell's weights that one surface leaves. */
static const float LEAST_VISIBLE = 0.01F;

/* Surfaces whose normals have a greater cosine than this are taken to be one. Tuned by eye. */
static const float SAME_SURFACE = 0.5F;

/* Surfaces that face each other are parallel if the sine of their angle is less. Tuned by eye. */
static const float LEAST_CREASE_SINE = 0.1F;

/* Between cells whose nearest normals have a greater cosine than this there is no rim. It only saves the search. */
static const float SMOOTH_SURFACE = 0.9F;

/* Cells. Points are tested this far inside the domain, well over rounding, so that a solid that is flush with a wall is
 * sealed to it. */
static const float INSIDE_WALLS = 0.002F;

static vec3 in_domain(const rigid_surfaces *set, vec3 point) {
    return quad_clamp(point, vec3_all(INSIDE_WALLS), domain_size(rigid_surfaces_domain(set)) - vec3_all(INSIDE_WALLS));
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

/* A corner of the open part of a face. Its vectors are in the face's own axes, in which the face is the unit square. */
typedef struct {
    vec3 at;
    vec3 normal;        /* of the interior's surface there, projected on the face; 0 at one of the face's own corners */
    bool starts_secant; /* the side from here to the next corner cuts across the face */
} outline_point;

static vec3 point_on_face(const face_corners *corners, vec3 at) {
    return corners->at[0] + at[0] * (corners->at[1] - corners->at[0]) + at[1] * (corners->at[3] - corners->at[0]);
}

/* The share of the way from one point to another at which a surface is met; 1 if none is. */
static float share_to_surface(const rigid_surfaces *set, vec3 from, vec3 to, rigid_hit *hit) {
    *hit = (rigid_hit){0};
    return rigid_blocks(set, from, to, hit) ? vec3_length(hit->point - from) / vec3_length(to - from) : 1;
}

/* The area between a secant and the surface, which is positive if the interior bulges out over the secant.
 *
 * The surface's tangents at the secant's ends meet at an apex, at the height H over the secant. The surface is found on
 * the line from the secant's middle to that apex, at the height y, and is taken to be a conic. For a secant of length
 * c,
 *
 *     area  =  c y (5 − 2 y / H) / 6
 *
 * That is exact for a parabola (y = H / 2) and for a sharp corner (y = H), and within 1 % for a quarter of a circle. */
static float bulge_over_secant(const rigid_surfaces *set, const face_corners *corners, const outline_point *from,
                               const outline_point *to) {
    const float least_area = 1e-5F; /* a guard against rounding, which also spares flat surfaces the search */
    const vec3 along = to->at - from->at, outwards = {-along[1], along[0], 0, 0}, middle = (from->at + to->at) / 2;

    /* These are in proportion to the sines and cosines of the angles between the secant and the two tangents. */
    const float sin_from = -vec3_dot(from->normal, along), cos_from = vec3_dot(from->normal, outwards);
    const float sin_to = vec3_dot(to->normal, along), cos_to = vec3_dot(to->normal, outwards);
    const float sines = sin_from * sin_to, sense = sin_from > 0 ? 1 : -1;
    if (sines < least_area * least_area) return 0;

    /* A step along `to_apex` rises by c. Tangents that do not meet give c / H = 0. */
    const vec3 to_apex = sense * (outwards + along * ((sin_to * cos_from - sin_from * cos_to) / (2 * sines)));
    const float secant_over_apex = float_max(sense * (sin_from * cos_to + sin_to * cos_from) / sines, 0);
    float steps = 1 / secant_over_apex;
    for (int k = 0; k < 2; k++)
        if (to_apex[k] != 0) steps = float_min(steps, ((to_apex[k] > 0 ? 1.0F : 0.0F) - middle[k]) / to_apex[k]);
    const float secant_squared = vec3_dot(along, along);
    if (steps * secant_squared < least_area) return 0;

    /* The search starts from the end that is in the open. If neither is, the interior reaches all the way. */
    const vec3 near = point_on_face(corners, middle), far = point_on_face(corners, middle + steps * to_apex);
    rigid_hit hit = {0};
    if (sense < 0)
        steps *= share_to_surface(set, near, far, &hit);
    else if (!rigid_contains(set, far))
        steps *= 1 - share_to_surface(set, far, near, &hit);
    return hit.on_shell ? 0 : sense * secant_squared * steps * (5 - 2 * steps * secant_over_apex) / 6;
}

/* Marching squares gives the polygon through the open corners, and through the points where the edges from them enter
 * an interior. Its secants cut off whatever is curved or pointed, which is then put back. */
static float aperture_of(const rigid_surfaces *set, const face_corners *corners, int axis) {
    static const vec3 SQUARE[4] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {1, 1, 0, 0}, {0, 1, 0, 0}};
    outline_point outline[8];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        const int next = (i + 1) % 4, from = corners->open[i] ? i : next, to = corners->open[i] ? next : i;
        if (corners->open[i]) outline[count++] = (outline_point){.at = SQUARE[i]};
        if (corners->open[i] == corners->open[next]) continue;
        rigid_hit hit;
        const float share = share_to_surface(set, corners->at[from], corners->at[to], &hit);
        const vec3 normal = {hit.normal[(axis + 1) % 3], hit.normal[(axis + 2) % 3], 0, 0};
        outline[count++] = (outline_point){.at = SQUARE[from] + share * (SQUARE[to] - SQUARE[from]),
                                           .normal = hit.on_shell ? vec3_all(0) : normal,
                                           .starts_secant = corners->open[i]};
    }
    float area = 0;
    for (int i = 0; i < count; i++) {
        const outline_point *from = &outline[i], *to = &outline[(i + 1) % count];
        area += (from->at[0] * to->at[1] - from->at[1] * to->at[0]) / 2;
        if (from->starts_secant) area -= bulge_over_secant(set, corners, from, to);
    }
    return float_clamp(area, 0, 1);
}

/* By a straight line or, round a bulge or a rim, by way of an open corner of the face. */
static bool anchors_are_joined(const rigid_surfaces *set, vec3 below, vec3 above, const face_corners *corners) {
    if (!rigid_blocks(set, below, above, NULL)) return true;
    for (int i = 0; i < 4; i++)
        if (corners->open[i] && !rigid_blocks(set, below, corners->at[i], NULL) &&
            !rigid_blocks(set, above, corners->at[i], NULL))
            return true;
    return false;
}

/* Cells: from a centre to a wall on one side that is too thin to bury the next centre, and that faces it more nearly
 * along that axis than along any other. It is negative if there is none. */
static float distance_to_thin_wall(const rigid_surfaces *set, vec3 centre, int side) {
    const vec3 next = in_domain(set, centre + side_outwards(side));
    rigid_hit hit;
    if (!rigid_blocks(set, centre, next, &hit) || boundary_layer_axis(hit.normal) != side / 2 ||
        rigid_contains(set, next))
        return -1;
    return fabsf(hit.point[side / 2] - centre[side / 2]);
}

/* The aperture of a face between two centres that a thin wall runs past; 1 if none does. The liquid of those cells
 * reaches to the wall, which may be up to half a cell short of their sides, or beyond them. */
static float aperture_along_thin_walls(const rigid_surfaces *set, vec3 below, vec3 above, int axis) {
    float widths[3] = {1, 1, 1};
    for (int side = 0; side < 2 * rigid_surfaces_domain(set)->dimensions; side++) {
        const float from_below = side / 2 == axis ? -1 : distance_to_thin_wall(set, below, side);
        const float from_above = from_below < 0 ? -1 : distance_to_thin_wall(set, above, side);
        if (from_above >= 0) widths[side / 2] += (from_below + from_above) / 2 - 0.5F;
    }
    return widths[0] * widths[1] * widths[2];
}

/* Both of a face's cells work it out, from the same numbers in the same order, so they agree. */
static void open_or_block(const rigid_surfaces *set, quad_int cell, int side, const anchored_cell *own,
                          const anchored_cell *other, cut_face *face) {
    const quad_int beyond = cell + __builtin_convertvector(side_outwards(side), quad_int);
    const int axis = side / 2;
    const bool at_edge = beyond[axis] < 0 || beyond[axis] >= rigid_surfaces_domain(set)->cells[axis];
    face->to_buried = !at_edge && other->kind == CELL_BURIED;
    face->aperture = 1;
    if (!at_edge && other->kind == CELL_CLEAR) return;
    const face_corners corners = corners_of(set, side & 1 ? beyond : cell, axis);
    face->aperture = other->kind == CELL_COVERED && !at_edge ? 0 : aperture_of(set, &corners, axis);
    if (face->aperture >= LEAST_APERTURE && !(at_edge && other->kind >= CELL_BURIED)) {
        rim_face beside = {axis,
                           .anchors = {side & 1 ? own->anchor : other->anchor, side & 1 ? other->anchor : own->anchor}};
        memcpy(beside.corners, corners.at, sizeof corners.at);
        face->blocked = !anchors_are_joined(set, beside.anchors[0], beside.anchors[1], &corners);
        if (!face->blocked && !at_edge && vec3_dot(own->nearest.normal, other->nearest.normal) < SMOOTH_SURFACE)
            face->shadow = float_max(face->aperture - rim_aperture(set, &beside), 0);
        face->aperture -= face->shadow;
        if (!face->blocked && !at_edge && face->aperture == 1 && own->kind == CELL_CUT && other->kind == CELL_CUT)
            face->aperture = aperture_along_thin_walls(set, beside.anchors[0], beside.anchors[1], axis);
    }
    if (face->aperture >= LEAST_APERTURE) return;
    face->aperture = 0;
    face->blocked = true;
}

/* ---- Cells ---- */

/* Each surface is taken to be a plane. In a corner, each cuts its share of what the others leave. The two sides of a
 * crevice cut off parts that do not overlap. */
static float visible_share(const rigid_hit *planes, int count) {
    float share = 1;
    for (int i = 0; i < count; i++) {
        bool counted = false;
        float left = 1; /* by an earlier plane that faces this one */
        for (int earlier = 0; earlier < i; earlier++) {
            const float cosine = vec3_dot(planes[i].normal, planes[earlier].normal);
            counted |= cosine > SAME_SURFACE;
            if (cosine < -SAME_SURFACE) left = float_min(left, share_before_plane(planes[earlier].distance));
        }
        if (!counted) share *= float_max(1 - (1 - share_before_plane(planes[i].distance)) / left, LEAST_VISIBLE);
    }
    return share;
}

/* Planes that are parallel, as the sides of a slot are, make no crease. */
static void find_crease(const rigid_hit *planes, int count, int dimensions, cut_cell *cell) {
    vec3 second = planes[0].normal;
    for (int i = 1; i < count; i++) {
        const vec3 normal = planes[i].normal, along = vec3_cross(planes[0].normal, normal);
        if (vec3_dot(normal, planes[0].normal) > SAME_SURFACE || vec3_dot(normal, second) > SAME_SURFACE) continue;
        if (cell->in_crease) {
            if (fabsf(vec3_dot(cell->crease, normal)) > LEAST_CREASE_SINE) cell->crease = vec3_all(0);
        } else if (vec3_length(along) > LEAST_CREASE_SINE) {
            cell->in_crease = true;
            cell->crease = dimensions == 3 ? vec3_unit(along) : vec3_all(0);
            second = normal;
        }
    }
}

/* Between two points of a surface, the normal turns by the curvature times their distance: Δn = κ Δx. This fits κ by
 * least squares, to the points that are nearest to a cell and to its neighbours. */
static float curvature_of(const anchored_cell *own, const anchored_cell neighbours[SIDES], int dimensions) {
    float turn = 0, spread = 1e-6F; /* a guard against 0 / 0 */
    for (int side = 0; side < 2 * dimensions; side++) {
        const rigid_hit *other = &neighbours[side].nearest;
        if (neighbours[side].kind == CELL_CLEAR || vec3_dot(other->normal, own->nearest.normal) <= SAME_SURFACE)
            continue;
        const vec3 apart = other->point - own->nearest.point;
        turn += vec3_dot(other->normal - own->nearest.normal, apart);
        spread += vec3_dot(apart, apart);
    }
    return (float)(dimensions - 1) * turn / spread;
}

static void cut_one_cell(const rigid_surfaces *set, quad_int cell, cut_cell *out) {
    const anchored_cell own = anchor_cell(set, cell);
    *out = (cut_cell){.kind = own.kind, .owner = own.nearest.index, .visible_share = 1, .anchor = own.anchor};
    if (own.kind == CELL_CLEAR || own.kind == CELL_COVERED) return;
    ASSERT(own.nearest.index <= INT16_MAX);
    const vec3 centre = cell_sample_point(cell);
    rigid_hit planes[1 + SIDES] = {own.nearest};
    int plane_count = 1;
    anchored_cell neighbours[SIDES];
    for (int side = 0; side < SIDES; side++) {
        cut_face *face = &out->faces[side];
        *face = (cut_face){.aperture = 1};
        if (side >= 2 * rigid_surfaces_domain(set)->dimensions) continue;
        neighbours[side] = anchor_cell(set, cell + __builtin_convertvector(side_outwards(side), quad_int));
        open_or_block(set, cell, side, &own, &neighbours[side], face);

        /* Look for a surface between this centre and the next. */
        rigid_hit closer = own.nearest, hit;
        if (own.kind == CELL_BURIED) {
            face->inverse_distance = 1 / LEAST_WALL_DISTANCE;
            if (rigid_blocks(set, own.anchor, in_domain(set, own.anchor + side_outwards(side)), &hit)) {
                planes[plane_count++] = hit;
            }
        } else if (rigid_blocks(set, centre, in_domain(set, centre + side_outwards(side)), &hit)) {
            planes[plane_count++] = hit;
            if (face->blocked) closer = hit;
            if (face->blocked || face->to_buried)
                face->inverse_distance = 1 / float_max(vec3_length(hit.point - centre), LEAST_WALL_DISTANCE);
        }
        face->normal = closer.normal;
        face->offset = closer.point - centre;
        face->owner = (int16_t)closer.index;
    }
    for (int i = 1; i < plane_count; i++) planes[i].distance = vec3_dot(centre - planes[i].point, planes[i].normal);
    find_crease(planes, plane_count, rigid_surfaces_domain(set)->dimensions, out);
    out->curvature = curvature_of(&own, neighbours, rigid_surfaces_domain(set)->dimensions);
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
