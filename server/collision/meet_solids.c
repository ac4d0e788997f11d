/* Cloth against obstacles. A patch is taken into the obstacle's own frame, where that stands still, and is measured
 * against each convex piece near it: the whole of a box, sphere or cylinder, or one triangle of a mesh. */
#include "collision/parts.h"
#include "geometry/convex.h"
#include "geometry/point.h"

/* Edges and faces keep this share of the vertices' gap, so that on a gentle curve the vertices' contacts suffice. */
static const float INNER_GAP = 0.5F;

static const double PRECISION = 2e-3; /* of a distance, in gaps */

/* Of two contacts with weights this alike, the further is dropped unless it stands this far over the nearer's plane. */
static const float ALIKE_WEIGHTS = 0.1F, OVER_PLANE = 0.05F;

enum { MOST_TOUCHES = 24 }; /* of one patch on one obstacle; the nearest are kept */

/* A vertex, an edge or a face of a patch. */
typedef struct {
    int count;
    uint8_t corner[3];
} feature;

typedef struct {
    feature part;
    convex_gap gap;
} touch;

/* One patch and one obstacle. */
typedef struct {
    const collision *set;
    findings *found;
    const patch *shape;
    int obstacle;
    const solid *body;
    double start[PATCH_CORNERS][3], end[PATCH_CORNERS][3]; /* in the obstacle's frame */
    double middle[3], normal[3];                           /* at the end */
    double moved;                                          /* the furthest that a corner does */
    double gap;                                            /* for vertices */
    bool proving, touching;
    double distance; /* the least so far, at the end; never more than the true one */
    touch touches[MOST_TOUCHES];
    int touch_count;
} meeting;

/* With liquid about, the gap is wide enough to leave it room, as at a wall. */
static float solid_gap(const collision *set, const patch *shape) {
    return float_max(shape->gap, (float)set->cloths->setting.least_wall_gap);
}

static feature face_of(const patch *shape, int face) {
    const uint8_t *corner = PATCH_FACE[face];
    return (feature){shape->corner[1] == shape->corner[2] ? 2 : 3, {corner[0], corner[1], corner[2]}};
}

static convex_gap measure(const meeting *meet, const convex_piece *piece, feature part, double time) {
    double points[3][3];
    for (int i = 0; i < part.count; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = (1 - time) * meet->start[part.corner[i]][axis] + time * meet->end[part.corner[i]][axis];
    return convex_nearest(piece, (const double(*)[3])points, part.count, PRECISION * meet->shape->gap);
}

static double lowest(const double (*corners)[3], feature part, const double normal[3]) {
    double least = INFINITY;
    for (int i = 0; i < part.count; i++) least = double_min(least, point_dot(corners[part.corner[i]], normal));
    return least;
}

static vec3 turned(const pose *at, const double direction[3]) {
    return vec3_of((double[3]){point_dot(at->matrix[0], direction), point_dot(at->matrix[1], direction),
                               point_dot(at->matrix[2], direction)});
}

static quad name_vertices(const meeting *meet, feature part, const double weights[3], int32_t vertex[4]) {
    quad named = {0};
    for (int i = 0; i < 4; i++) {
        vertex[i] = meet->shape->corner[part.corner[int_min(i, part.count - 1)]];
        if (i < part.count) named[i] = (float)weights[i];
    }
    return named;
}

/* m: the height of the feature's weighted point over the gap's plane. */
static double height_at(const double (*corners)[3], feature part, const convex_gap *gap) {
    double height = -point_dot(gap->point, gap->normal);
    for (int i = 0; i < part.count; i++) height += gap->weights[i] * point_dot(corners[part.corner[i]], gap->normal);
    return height;
}

/* ---- The proof ---- */

static void report_crossing(meeting *meet, feature face, const convex_gap *gap) {
    crossing hit = {.normal = turned(&meet->body->end, gap->normal),
                    .parting = REPAIRED_GAP * meet->shape->gap,
                    .obstacle = meet->obstacle};
    hit.weights = name_vertices(meet, face, gap->weights, hit.vertex);
    hit.needed = hit.parting - (float)height_at(meet->end, face, gap);
    for (int i = 0; i < face.count; i++)
        hit.needed += hit.weights[i] * vec3_dot(meet->set->vertices.at[hit.vertex[i]].move, hit.normal);
    meet->found->out_of_memory |= !list_push(&meet->found->crossings, hit);
}

/* Conservative advancement, as in probes.wide.c. A face that the obstacle carries along is clear. */
static void prove_face(meeting *meet, const convex_piece *piece, feature face) {
    const double unit = meet->shape->gap;
    double time = 0, moved = 0;
    for (int i = 0; i < face.count; i++)
        moved = double_max(moved, point_distance(meet->start[face.corner[i]], meet->end[face.corner[i]]));
    if (moved < 2 * meet->set->unit) return;
    convex_gap gap = measure(meet, piece, face, 0);
    for (int round = 0; round < MOST_ADVANCES && gap.distance >= BLOCKED * unit; round++) {
        double room_at_end = lowest(meet->end, face, gap.normal) - point_dot(gap.point, gap.normal);
        if (room_at_end > LEAST_AT_END * unit) return;
        if (time == 1) break;
        double spare = gap.distance - LEAST_ON_WAY * unit;
        time = 1 - (1 - time) * (1 - spare / double_max(gap.distance - room_at_end, spare));
        gap = measure(meet, piece, face, time);
    }
    report_crossing(meet, face, &gap);
}

/* ---- Contacts ---- */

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
    double closing = height_at(meet->start, offered.part, &offered.gap) - offered.gap.distance;
    if (offered.gap.distance - LOOK_AHEAD * double_max(closing, 0) < CONTACT_RANGE * gap_for(meet, offered.part))
        offer(meet, offered);
}

/* Signed, so that it also leads out of the obstacle. */
static void touch_whole_shape(meeting *meet, int corner) {
    touch offered = {{1, {(uint8_t)corner}}, {.weights = {1}}};
    convex_gap *gap = &offered.gap;
    gap->distance = volume_way_out(&meet->body->def->shape, meet->set->cloths->setting.box->dimensions,
                                   meet->end[corner], gap->normal);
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
static void touch_piece(meeting *meet, const convex_piece *piece, feature part) {
    double range = CONTACT_RANGE * gap_for(meet, part) + LOOK_AHEAD * meet->moved;
    if (!piece->solid && is_far_from_triangle(meet, piece, part, range)) return;
    touch offered = {part, measure(meet, piece, part, 1)};
    for (int i = 0; i < part.count; i++)
        if (offered.gap.weights[i] < LEAST_WEIGHT) return;
    if (offered.gap.distance > 0) offer_if_near(meet, offered);
}

static void touch_vertices(meeting *meet, const convex_piece *piece) {
    for (unsigned owned = meet->shape->corners_owned; owned; owned &= owned - 1)
        if (!piece || piece->solid)
            touch_whole_shape(meet, __builtin_ctz(owned));
        else
            touch_piece(meet, piece, (feature){1, {(uint8_t)__builtin_ctz(owned)}});
}

/* ---- One piece ---- */

/* How far a plane keeps the patch from the piece: at the end, all the way, and until the next contacts run out. */
typedef struct {
    double at_end, throughout, ahead;
} room;

static void try_plane(const meeting *meet, const convex_piece *piece, const double normal[3], room *best) {
    const double top = convex_top(piece, normal);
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
    if (piece->solid) {
        double normal[3];
        volume_way_out(piece->solid, meet->set->cloths->setting.box->dimensions, meet->middle, normal);
        try_plane(meet, piece, normal, &best);
        return best;
    }
    double sign = point_dot(meet->middle, meet->normal) > point_dot(piece->corners[0], meet->normal) ? 1 : -1;
    try_plane(meet, piece, (double[3]){sign * meet->normal[0], sign * meet->normal[1], sign * meet->normal[2]}, &best);
    if (double_min(best.throughout, best.ahead) > enough) return best;
    convex_gap gap = convex_nearest(piece, &meet->middle, 1, PRECISION * meet->gap);
    if (gap.distance > 0) try_plane(meet, piece, gap.normal, &best);
    return best;
}

static void meet_piece(meeting *meet, const convex_piece *piece) {
    const patch *shape = meet->shape;
    const double inner_range = CONTACT_RANGE * INNER_GAP * meet->gap;
    room beside = room_beside(meet, piece, inner_range);
    for (int face = 0; face < shape->face_count; face++)
        if (meet->proving && beside.throughout <= LEAST_AT_END * shape->gap)
            prove_face(meet, piece, face_of(shape, face));
    if (beside.ahead < CONTACT_RANGE * meet->gap) touch_vertices(meet, piece);
    if (beside.ahead < inner_range) {
        for (unsigned owned = shape->edges_owned; owned; owned &= owned - 1) {
            const uint8_t *ends = PATCH_EDGE[__builtin_ctz(owned)];
            touch_piece(meet, piece, (feature){2, {ends[0], ends[1]}});
        }
        for (int face = 0; face < shape->face_count; face++) touch_piece(meet, piece, face_of(shape, face));
    }
    meet->distance = double_min(meet->distance, beside.at_end);
}

static void feel_piece(meeting *meet, const convex_piece *piece) {
    for (int face = 0; face < meet->shape->face_count && !meet->touching; face++)
        meet->touching = measure(meet, piece, face_of(meet->shape, face), 0).distance < UNPROVED * meet->shape->gap;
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
    double low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = INFINITY, high[axis] = -INFINITY;
        for (int i = 0; i < PATCH_CORNERS; i++) {
            low[axis] = double_min(low[axis], double_min(meet->start[i][axis], meet->end[i][axis]) - margin);
            high[axis] = double_max(high[axis], double_max(meet->start[i][axis], meet->end[i][axis]) + margin);
        }
    }
    mesh_visit_faces(meet->body->def->shape.surface, low, high, visit, meet);
}

static void meet_mesh(meeting *meet) {
    const double range = CONTACT_RANGE * meet->gap + LOOK_AHEAD * meet->moved;
    double radius = 0, nearest[3];
    for (int i = 0; i < PATCH_CORNERS; i++) radius = double_max(radius, point_distance(meet->end[i], meet->middle));
    meet->distance =
        mesh_nearest(meet->body->def->shape.surface, meet->middle, 3 * radius + 2 * range, nearest) - radius;
    if (meet->distance > range) return;
    meet->distance = range + meet->gap;
    visit_near(meet, meet->distance, meet_triangle);
}

static bool starts_in_or_on(meeting *meet) {
    const volume *shape = &meet->body->def->shape;
    if (shape->type != VOLUME_MESH) {
        feel_piece(meet, &(convex_piece){.solid = shape});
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

static void make_contacts(const meeting *meet, const watch *old) {
    const cloth *fabric = collision_cloth_of(meet->set, meet->shape->corner[0]);
    for (const touch *near = meet->touches; near < meet->touches + meet->touch_count; near++) {
        contact made = {.normal = turned(&meet->body->end, near->gap.normal),
                        .point = {near->gap.point[0], near->gap.point[1], near->gap.point[2]},
                        .obstacle = meet->obstacle,
                        .full_gap = (float)gap_for(meet, near->part),
                        .friction = (float)sqrt(fabric->def->material.friction * meet->body->def->friction),
                        .timid = meet->touching};
        made.weights = name_vertices(meet, near->part, near->gap.weights, made.vertex);
        findings_add_contact(meet->set, old, made, (float)near->gap.distance, meet->found);
    }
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
        touch_vertices(meet, NULL);
    } else if (meet->body->def->shape.type == VOLUME_MESH) {
        meet_mesh(meet);
    } else {
        meet_piece(meet, &(convex_piece){.solid = &meet->body->def->shape});
    }
}

static void examine_patch(const collision *set, int index, float moved, bool proving, bool may_surface,
                          findings *found) {
    patch *shape = &set->patches.at[index];
    watch *state = &set->near_solid.at[index];
    meeting meet;
    meet.set = set, meet.found = found, meet.shape = shape, meet.gap = solid_gap(set, shape), meet.proving = proving;
    bounds around = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (int i = 0; i < PATCH_CORNERS; i++)
        around = bounds_with(around, collision_metres(set, set->vertices.at[shape->corner[i]].end));
    const int first_contact = found->contacts.count;
    const float range = CONTACT_RANGE * (float)meet.gap;
    float least = INFINITY;
    bool buried = false;
    for (meet.obstacle = 0; meet.obstacle < set->solids.count; meet.obstacle++) {
        meet.body = &set->solids.at[meet.obstacle];
        vec3 between = quad_max(around.low - meet.body->reach.high, meet.body->reach.low - around.high);
        float distance = vec3_length(quad_max(between, vec3_all(0)));
        if (distance < range + LOOK_AHEAD * moved) {
            meet_obstacle(&meet);
            make_contacts(&meet, state);
            distance = (float)meet.distance;
            buried |= meet.touching;
        }
        least = float_min(least, distance);
    }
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
        if (collision_cloth_of(set, shape->corner[0])->frozen) {
            state->contact_count = 0;
            continue;
        }
        float moved = travel + vec3_length(quad_max(set->moves.at[index].high, -set->moves.at[index].low));
        watch_verdict verdict = watch_spend(state, moved, shape->gap, look->why, set->repaired.at[index]);
        if (verdict != WATCH_ON)
            examine_patch(set, index, moved, verdict == WATCH_PROVE, look->why != FOR_CONTACTS, found);
        else if (state->contact_count > 0)
            watch_keep_contacts(set, state, found);
    }
}
