/* Where a patch of cloth touches an obstacle, and the contacts that come of it. */
#include "collision/meeting.h"

/* Of two contacts with weights this alike, the further is dropped unless it stands this far over the nearer's plane. */
static const float ALIKE_WEIGHTS = 0.1F, OVER_PLANE = 0.05F;

static bool is_same_feature(feature a, feature b) {
    return a.count == b.count && a.corner[0] == b.corner[0] && a.corner[1] == b.corner[1] && a.corner[2] == b.corner[2];
}

/* Neighbouring triangles of a mesh give the same contact again, or one that is behind it and would brake sliding. */
static bool covers(const meeting *meet, const touch *near, const touch *far) {
    double between[3];
    point_subtract(far->gap.point, near->gap.point, between);
    return is_same_feature(near->part, far->part) && near->gap.distance <= far->gap.distance &&
           point_distance(near->gap.weights, far->gap.weights) < ALIKE_WEIGHTS &&
           point_dot(between, near->gap.normal) < OVER_PLANE * meet->gap;
}

static void offer(meeting *meet, touch offered) {
    int kept = 0, furthest = 0;
    for (int i = 0; i < meet->touch_count; i++)
        if (covers(meet, &meet->touches[i], &offered)) return;
    for (int i = 0; i < meet->touch_count; i++) {
        if (covers(meet, &offered, &meet->touches[i])) continue;
        meet->touches[kept] = meet->touches[i];
        if (meet->touches[kept].gap.distance > meet->touches[furthest].gap.distance) furthest = kept;
        kept++;
    }
    meet->touch_count = int_min(kept + 1, MOST_TOUCHES);
    if (kept < MOST_TOUCHES)
        meet->touches[kept] = offered;
    else if (offered.gap.distance < meet->touches[furthest].gap.distance)
        meet->touches[furthest] = offered;
}

static double gap_for(const meeting *meet, feature part) { return part.count == 1 ? meet->gap : INNER_GAP * meet->gap; }

static void offer_if_near(meeting *meet, touch offered) {
    double closing = feature_height(meet->start, offered.part, &offered.gap) - offered.gap.distance;
    if (offered.gap.distance - LOOK_AHEAD * double_max(closing, 0) < CONTACT_RANGE * gap_for(meet, offered.part))
        offer(meet, offered);
}

/* Against gravity, or along Y if there is none, in the obstacle's frame. */
static void find_up(const meeting *meet, double up[3]) {
    const double *gravity = meet->set->all->surroundings.gravity, strength = point_length(gravity);
    const double(*turn)[3] = meet->body->end.matrix;
    for (int axis = 0; axis < 3; axis++) {
        const double down = turn[0][axis] * gravity[0] + turn[1][axis] * gravity[1] + turn[2][axis] * gravity[2];
        up[axis] = strength > 0 ? -down / strength : turn[1][axis];
    }
}

/* Signed, so that it also leads out of the obstacle. */
static void touch_whole_shape(meeting *meet, int corner) {
    touch offered = {{1, {(uint8_t)corner}}, {.weights = {1}}};
    convex_separation *gap = &offered.gap;
    double up[3];
    find_up(meet, up);
    gap->distance =
        volume_signed_distance(meet->other->surface.rigid.shape, meet->set->all->surroundings.box->dimensions,
                               meet->end[corner], up, gap->normal);
    for (int axis = 0; axis < 3; axis++) gap->point[axis] = meet->end[corner][axis] - gap->distance * gap->normal[axis];
    offer_if_near(meet, offered);
}

static bool is_far_from_triangle(const meeting *meet, const convex_piece *piece, feature part, double range) {
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < part.count; i++)
            for (int corner = 0; corner < 3; corner++) {
                double offset = meet->end[part.corner[i]][axis] - piece->corners[corner][axis];
                low = offset < low ? offset : low;
                high = offset > high ? offset : high;
            }
        if (low > range || high < -range) return true;
    }
    return false;
}

/* An edge or a face touches only with its inside: the rest is its vertices' and edges' to find. */
void meeting_touch(meeting *meet, const convex_piece *piece, feature part) {
    double range = CONTACT_RANGE * gap_for(meet, part) + LOOK_AHEAD * meet->moved;
    if (!piece->primitive && is_far_from_triangle(meet, piece, part, range)) return;
    touch offered = {part, meeting_measure(meet, piece, part, 1)};
    for (int i = 0; i < part.count; i++)
        if (offered.gap.weights[i] < LEAST_WEIGHT) return;
    if (offered.gap.distance > 0) offer_if_near(meet, offered);
}

void meeting_touch_vertices(meeting *meet, const convex_piece *piece) {
    for (unsigned owned = meet->shape->corners_owned; owned; owned &= owned - 1)
        if (!piece || piece->primitive)
            touch_whole_shape(meet, __builtin_ctz(owned));
        else
            meeting_touch(meet, piece, (feature){1, {(uint8_t)__builtin_ctz(owned)}});
}

void meeting_make_contacts(const meeting *meet, const watch *old) {
    const solid *fabric = collision_cloth_of(meet->set, meet->shape->corner[0]);
    for (const touch *near = meet->touches; near < meet->touches + meet->touch_count; near++) {
        contact made = {.normal = pose_turn(&meet->body->end, near->gap.normal),
                        .point = {near->gap.point[0], near->gap.point[1], near->gap.point[2]},
                        .obstacle = meet->obstacle,
                        .full_gap = (float)gap_for(meet, near->part),
                        .friction = (float)surface_friction(&fabric->surface.material, &meet->other->surface.material),
                        .timid = meet->touching};
        made.weights = meeting_name_vertices(meet, near->part, near->gap.weights, made.vertex);
        findings_add_contact(meet->set, old, made, (float)near->gap.distance, meet->found);
    }
}
