#include "collision/narrow/manifold.h"

/* Two points of a feature are at the same place on it if their weights are this near. Tuned by eye. */
static const float SAME_PLACE_WEIGHTS = 0.1F;

/* In gaps, or in the nearer one's distance if that is less. The further of two such is kept only if the rigid surface
 * rises this far over the nearer one's plane there, as it does in a concave corner. Tuned by eye. */
static const float CONCAVE_RISE = 0.05F;

/* An edge or a face that is squeezed to under this share of its gap bears on a width, and not on a point: it gets a
 * contact towards each of its corners, this share of the way there. On one point it would rock between round jaws, ever
 * harder, since the point lags the tilt by an interval. Tuned by eye. */
static const float SQUEEZED_SHARE = 0.9F, SQUEEZED_SPREAD = 0.3F;

static bool is_same_feature(patch_feature a, patch_feature b) {
    return a.count == b.count && a.corner[0] == b.corner[0] && a.corner[1] == b.corner[1] && a.corner[2] == b.corner[2];
}

/* Neighbouring triangles of a mesh give the same point again, or one on an edge behind its plane, whose tilted normal
 * would brake sliding. */
static bool makes_redundant(const manifold_point *near, const manifold_point *far, double gap) {
    double between[3];
    point_subtract(far->nearest.point, near->nearest.point, between);
    return is_same_feature(near->part, far->part) && near->nearest.distance <= far->nearest.distance &&
           point_distance(near->nearest.weights, far->nearest.weights) < SAME_PLACE_WEIGHTS &&
           point_dot(between, near->nearest.normal) < CONCAVE_RISE * double_min(gap, fabs(near->nearest.distance));
}

/* Adds a point unless it is redundant, and drops those that it makes so. A full manifold gives up its furthest. */
static void insert(manifold *points, manifold_point added, double gap) {
    for (int i = 0; i < points->count; i++)
        if (makes_redundant(&points->at[i], &added, gap)) return;
    int kept = 0, furthest = 0;
    for (int i = 0; i < points->count; i++) {
        if (makes_redundant(&added, &points->at[i], gap)) continue;
        points->at[kept] = points->at[i];
        if (points->at[kept].nearest.distance > points->at[furthest].nearest.distance) furthest = kept;
        kept++;
    }
    points->count = int_min(kept + 1, MANIFOLD_POINTS);
    if (kept < MANIFOLD_POINTS)
        points->at[kept] = added;
    else if (added.nearest.distance < points->at[furthest].nearest.distance)
        points->at[furthest] = added;
}

static double gap_of(const local_patch *local, patch_feature part) {
    return part.count == 1 ? local->gap : local->inner_gap;
}

static double range_of(const local_patch *local, patch_feature part) { return CONTACT_RANGE * gap_of(local, part); }

/* m: after CONTACT_LOOK_AHEAD more intervals of closing as it has. */
static double distance_ahead(const local_patch *local, const manifold_point *point) {
    const double distance = point->nearest.distance;
    const double closing = patch_feature_height(point->part, local->start, &point->nearest) - distance;
    return distance - CONTACT_LOOK_AHEAD * double_max(closing, 0);
}

static bool is_in_range(const local_patch *local, const manifold_point *point) {
    return distance_ahead(local, point) < range_of(local, point->part);
}

/* Whether the boxes of a feature and a triangle are more than `range` apart along some axis. */
static bool is_far_from_triangle(const local_patch *local, patch_feature part, const convex_piece *piece,
                                 double range) {
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < part.count; i++)
            for (int corner = 0; corner < 3; corner++) {
                const double offset = local->end[part.corner[i]][axis] - piece->corners[corner][axis];
                low = offset < low ? offset : low;
                high = offset > high ? offset : high;
            }
        if (low > range || high < -range) return true;
    }
    return false;
}

/* m: the distance from the whole surface to the nearest of a feature's nodes. */
static double distance_of_nodes(const local_patch *local, patch_feature part) {
    const int dimensions = local->swept->solids->surroundings.box->dimensions;
    const volume *shape = local->other->rigid.shape;
    double least = local->inner_gap / GAP_OF_NODE_DISTANCE, unused[3]; /* beyond which it does not matter */
    for (int i = 0; i < part.count; i++) {
        const double *at = local->end[part.corner[i]];
        least = double_min(least, shape->type == VOLUME_MESH
                                      ? mesh_nearest(shape->mesh, at, least, unused)
                                      : volume_signed_distance(shape, dimensions, at, local->normal, unused));
    }
    return least;
}

static bool is_inside_feature(const manifold_point *point) {
    for (int i = 0; i < point->part.count; i++)
        if (point->nearest.weights[i] < CONTACT_LEAST_WEIGHT) return false;
    return point->nearest.distance > 0;
}

/* A feature that is squeezed on to a piece, and overhangs it, is a lever: the least tilt takes its nearest point from
 * its own rim to the piece's. That point needs a contact beforehand. It is found by tilting the feature, until the
 * corners that had no weight are at half of the distance from the nearest point's plane. */
static void tilt_on_to_piece(const local_patch *local, const convex_piece *piece, manifold_point *point) {
    const convex_separation before = point->nearest;
    double corners[3][3];
    for (int i = 0; i < point->part.count; i++) {
        const double *at = local->end[point->part.corner[i]];
        const double height = point_dot(at, before.normal) - point_dot(before.point, before.normal);
        const double drop = before.weights[i] < CONTACT_LEAST_WEIGHT ? height - before.distance / 2 : 0;
        for (int axis = 0; axis < 3; axis++) corners[i][axis] = at[axis] - drop * before.normal[axis];
    }
    point->nearest = convex_nearest(piece, (const double(*)[3])corners, point->part.count,
                                    LOCAL_PATCH_TOLERANCE * local->shape->core);
    if (point->nearest.distance > 0)
        point->nearest.distance = patch_feature_height(point->part, local->end, &point->nearest);
}

void manifold_add_feature(manifold *points, const local_patch *local, patch_feature part, const convex_piece *piece) {
    const double range = range_of(local, part) + CONTACT_LOOK_AHEAD * local->moved;
    if (!piece->primitive && is_far_from_triangle(local, part, piece, range)) return;
    manifold_point added = {part, local_patch_nearest(local, part, piece, 1), gap_of(local, part)};
    if (!is_inside_feature(&added) && added.nearest.distance > 0 && distance_ahead(local, &added) < local->inner_gap)
        tilt_on_to_piece(local, piece, &added);
    if (!is_inside_feature(&added) || !is_in_range(local, &added)) return;
    if (part.count > 1)
        added.gap = double_min(added.gap, GAP_OF_NODE_DISTANCE *
                                              double_max(distance_of_nodes(local, part), added.nearest.distance));
    insert(points, added, local->gap);
}

/* Against gravity, or along Y if there is none, in the rigid surface's frame. A node that is right on a shell is put on
 * that side of it. */
static void find_up(const local_patch *local, double up[3]) {
    const double *gravity = local->swept->solids->surroundings.gravity, strength = point_length(gravity);
    const double(*turn)[3] = local->end_pose->matrix;
    for (int axis = 0; axis < 3; axis++) {
        const double down = turn[0][axis] * gravity[0] + turn[1][axis] * gravity[1] + turn[2][axis] * gravity[2];
        up[axis] = strength > 0 ? -down / strength : turn[1][axis];
    }
}

void manifold_add_signed_nodes(manifold *points, const local_patch *local) {
    const int dimensions = local->swept->solids->surroundings.box->dimensions;
    double up[3];
    find_up(local, up);
    for (unsigned owned = local->shape->corners_owned; owned; owned &= owned - 1) {
        const int corner = __builtin_ctz(owned);
        const double *at = local->end[corner];
        manifold_point added = {{1, {(uint8_t)corner}}, {.weights = {1}}, local->gap};
        convex_separation *nearest = &added.nearest;
        nearest->distance = volume_signed_distance(local->other->rigid.shape, dimensions, at, up, nearest->normal);
        for (int axis = 0; axis < 3; axis++)
            nearest->point[axis] = at[axis] - nearest->distance * nearest->normal[axis];
        if (is_in_range(local, &added)) insert(points, added, local->gap);
    }
}

void manifold_add_nodes(manifold *points, const local_patch *local, const convex_piece *piece) {
    if (piece->primitive) { /* which is the whole surface */
        manifold_add_signed_nodes(points, local);
        return;
    }
    for (unsigned owned = local->shape->corners_owned; owned; owned &= owned - 1)
        manifold_add_feature(points, local, (patch_feature){1, {(uint8_t)__builtin_ctz(owned)}}, piece);
}

void manifold_make_contacts(const manifold *points, const local_patch *local, bool is_weak, const narrow_pass *pass,
                            const pair_state *old, narrow_chunk *chunk) {
    const surface *own = swept_mesh_surface(local->swept, local->shape->corner[0]);
    for (const manifold_point *each = points->at; each < points->at + points->count; each++) {
        const convex_separation *nearest = &each->nearest;
        contact made = {.row = local_patch_row(local, each->part, nearest->weights),
                        .normal = pose_rotate(local->end_pose, nearest->normal),
                        .point = {nearest->point[0], nearest->point[1], nearest->point[2]},
                        .rigid = local->rigid,
                        .full_gap = (float)each->gap,
                        .friction = (float)surface_friction(&own->material, &local->other->material),
                        .is_weak = is_weak};
        if (each->part.count == 1 || nearest->distance > SQUEEZED_SHARE * each->gap) {
            pass_add_contact(pass, old, made, (float)nearest->distance, chunk);
            continue;
        }
        const quad weights = made.row.weights;
        for (int i = 0; i < each->part.count; i++) {
            made.row.weights = weights * (1 - SQUEEZED_SPREAD);
            made.row.weights[i] += SQUEEZED_SPREAD;
            pass_add_contact(pass, old, made, (float)nearest->distance, chunk);
        }
    }
}
