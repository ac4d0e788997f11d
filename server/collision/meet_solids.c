/* Cloth against obstacles: which patches are near which pieces of them. */
#include "collision/meeting.h"

/* With liquid about, the gap is wide enough to leave it room, as at a wall. */
static float solid_gap(const collision *set, const patch *shape) {
    return float_max(shape->gap, (float)set->all->surroundings.clearance);
}

static feature face_of(const patch *shape, int face) {
    const uint8_t *corner = PATCH_FACE[face];
    return (feature){shape->corner[1] == shape->corner[2] ? 2 : 3, {corner[0], corner[1], corner[2]}};
}

/* ---- One piece ---- */

/* How far a plane keeps the patch from the piece: at the end, all the way, and until the next contacts run out. */
typedef struct {
    double at_end, throughout, ahead;
} room;

static void try_plane(const meeting *meet, const convex_piece *piece, const double normal[3], room *best) {
    const double top = convex_support_height(piece, normal);
    room found = {INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < PATCH_CORNERS; i++) {
        const double before = point_dot(meet->start[i], normal) - top, after = point_dot(meet->end[i], normal) - top;
        found.at_end = double_min(found.at_end, after);
        found.throughout = double_min(found.throughout, double_min(before, after));
        found.ahead = double_min(found.ahead, after - LOOK_AHEAD * double_max(before - after, 0));
    }
    *best = (room){double_max(best->at_end, found.at_end), double_max(best->throughout, found.throughout),
                   double_max(best->ahead, found.ahead)};
}

static room room_beside(const meeting *meet, const convex_piece *piece, double enough) {
    room best = {-INFINITY, -INFINITY, -INFINITY};
    if (piece->primitive) {
        double normal[3];
        volume_signed_distance(piece->primitive, meet->set->all->surroundings.box->dimensions, meet->middle,
                               meet->normal, normal);
        try_plane(meet, piece, normal, &best);
        return best;
    }
    double sign = point_dot(meet->middle, meet->normal) > point_dot(piece->corners[0], meet->normal) ? 1 : -1;
    try_plane(meet, piece, (double[3]){sign * meet->normal[0], sign * meet->normal[1], sign * meet->normal[2]}, &best);
    if (double_min(best.throughout, best.ahead) > enough) return best;
    convex_separation gap = convex_nearest(piece, &meet->middle, 1, PRECISION * meet->gap);
    if (gap.distance > 0) try_plane(meet, piece, gap.normal, &best);
    return best;
}

static void meet_piece(meeting *meet, const convex_piece *piece) {
    const patch *shape = meet->shape;
    const double inner_range = CONTACT_RANGE * INNER_GAP * meet->gap;
    room beside = room_beside(meet, piece, inner_range);
    for (int face = 0; face < shape->face_count; face++)
        if (meet->proving && beside.throughout <= LEAST_AT_END * shape->gap)
            meeting_prove_face(meet, piece, face_of(shape, face));
    if (beside.ahead < CONTACT_RANGE * meet->gap) meeting_touch_vertices(meet, piece);
    if (beside.ahead < inner_range) {
        for (unsigned owned = shape->edges_owned; owned; owned &= owned - 1) {
            const uint8_t *ends = PATCH_EDGE[__builtin_ctz(owned)];
            meeting_touch(meet, piece, (feature){2, {ends[0], ends[1]}});
        }
        for (int face = 0; face < shape->face_count; face++) meeting_touch(meet, piece, face_of(shape, face));
    }
    meet->distance = double_min(meet->distance, beside.at_end);
}

static void feel_piece(meeting *meet, const convex_piece *piece) {
    for (int face = 0; face < meet->shape->face_count && !meet->touching; face++)
        meet->touching =
            meeting_measure(meet, piece, face_of(meet->shape, face), 0).distance < UNPROVED * meet->shape->gap;
}

static void meet_triangle(void *context, const double *const corners[3], int face) {
    (void)face;
    meet_piece(context, &(convex_piece){.corners = corners});
}

static void feel_triangle(void *context, const double *const corners[3], int face) {
    (void)face;
    feel_piece(context, &(convex_piece){.corners = corners});
}

/* ---- One obstacle ---- */

static void visit_near(meeting *meet, double margin, mesh_visitor *visit) {
    const double *corners[2 * PATCH_CORNERS];
    for (int i = 0; i < PATCH_CORNERS; i++) corners[i] = meet->start[i], corners[PATCH_CORNERS + i] = meet->end[i];
    mesh_visit_near(meet->other->surface.rigid.shape->mesh, corners, 2 * PATCH_CORNERS, margin, visit, meet);
}

static void meet_mesh(meeting *meet) {
    const double range = CONTACT_RANGE * meet->gap + LOOK_AHEAD * meet->moved;
    double radius = 0, nearest[3];
    for (int i = 0; i < PATCH_CORNERS; i++) radius = double_max(radius, point_distance(meet->end[i], meet->middle));
    meet->distance =
        mesh_nearest(meet->other->surface.rigid.shape->mesh, meet->middle, 3 * radius + 2 * range, nearest) - radius;
    if (meet->distance > range) return;
    meet->distance = range + meet->gap;
    visit_near(meet, meet->distance, meet_triangle);
}

static bool starts_in_or_on(meeting *meet) {
    const volume *shape = meet->other->surface.rigid.shape;
    if (shape->type != VOLUME_MESH) {
        feel_piece(meet, &(convex_piece){.primitive = shape});
        return meet->touching;
    }
    visit_near(meet, meet->shape->gap, feel_triangle);
    return meet->touching || volume_contains(shape, meet->start[0]);
}

static void enter(meeting *meet) {
    double diagonals[2][3];
    meet->moved = 0;
    for (int i = 0; i < PATCH_CORNERS; i++) {
        const moving_vertex *vertex = &meet->set->vertices.at[meet->shape->corner[i]];
        solid_enter(meet->set, &meet->body->start, vertex->start, meet->start[i]);
        solid_enter(meet->set, &meet->body->end, vertex->end, meet->end[i]);
        meet->moved = double_max(meet->moved, point_distance(meet->start[i], meet->end[i]));
    }
    for (int axis = 0; axis < 3; axis++)
        meet->middle[axis] = (meet->end[0][axis] + meet->end[1][axis] + meet->end[2][axis] + meet->end[3][axis]) / 4;
    point_subtract(meet->end[2], meet->end[0], diagonals[0]);
    point_subtract(meet->end[3], meet->end[1], diagonals[1]);
    point_cross(diagonals[0], diagonals[1], meet->normal);
    if (point_length(meet->normal) == 0) meet->normal[1] = 1;
    point_normalise(meet->normal);
}

/* A patch that starts in or on the obstacle cannot be proved clear of it, and its vertices are only led out. */
static void meet_obstacle(meeting *meet) {
    meet->touch_count = 0;
    meet->touching = false;
    meet->distance = INFINITY;
    enter(meet);
    if (meet->shape->buried && starts_in_or_on(meet)) {
        meet->touching = true;
        meet->distance = 0;
        meeting_touch_vertices(meet, NULL);
    } else if (meet->other->surface.rigid.shape->type == VOLUME_MESH) {
        meet_mesh(meet);
    } else {
        meet_piece(meet, &(convex_piece){.primitive = meet->other->surface.rigid.shape});
    }
}

static void examine_patch(const collision *set, int index, float moved, bool proving, bool may_surface,
                          findings *found) {
    patch *shape = &set->patches.at[index];
    watch *state = &set->near_solid.at[index];
    meeting meet;
    meet.set = set, meet.found = found, meet.shape = shape, meet.gap = solid_gap(set, shape), meet.proving = proving;
    bounds around = bounds_none();
    for (int i = 0; i < PATCH_CORNERS; i++)
        around = bounds_with(around, collision_metres(set, set->vertices.at[shape->corner[i]].end));
    const int first_contact = found->contacts.count;
    const float range = CONTACT_RANGE * (float)meet.gap;
    float least = INFINITY;
    bool buried = false;
    const float worth_a_look = range + LOOK_AHEAD * moved;
    box_search near;
    box_search_begin(&near, &set->solids.tree, bounds_grown(around, 2 * worth_a_look)); /* with room for rounding */
    while ((meet.obstacle = box_search_next(&near)) >= 0) {
        meet.body = &set->solids.at[meet.obstacle];
        meet.other = &set->all->rigid[meet.obstacle];
        if (bounds_distance(around, meet.body->box) >= worth_a_look) continue;
        meet_obstacle(&meet);
        meeting_make_contacts(&meet, state);
        least = float_min(least, (float)meet.distance);
        buried |= meet.touching;
    }
    least = box_tree_least_distance(&set->solids.tree, around, worth_a_look, least);
    if (may_surface) shape->buried = buried;
    watch_renew(state, least, range, INNER_GAP * (float)meet.gap);
    state->first_contact = first_contact;
    state->contact_count = found->contacts.count - first_contact;
}

void solids_examine(const examination *look, int begin, int end, findings *found) {
    const collision *set = look->set;
    float travel = 0;
    for (int i = 0; i < set->solids.count; i++) travel = float_max(travel, set->solids.at[i].travel);
    for (int index = begin; index < end; index++) {
        const patch *shape = &set->patches.at[index];
        watch *state = &set->near_solid.at[index];
        if (collision_cloth_of(set, shape->corner[0])->nodes->frozen) {
            state->contact_count = 0;
            continue;
        }
        float moved = travel + vec3_length(quad_max(set->moves.at[index].high, -set->moves.at[index].low));
        watch_verdict verdict = watch_spend(state, moved, shape->gap, look->why, set->repaired.at[index]);
        if (verdict != WATCH_ON && host_has_stopped()) return; /* against a fine mesh, one patch is long */
        if (verdict != WATCH_ON)
            examine_patch(set, index, moved, verdict == WATCH_PROVE, look->why != FOR_CONTACTS, found);
        else if (state->contact_count > 0)
            watch_keep_contacts(set, state, found);
    }
}
