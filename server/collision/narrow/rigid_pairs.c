#include "collision/narrow/rigid_pairs.h"

#include "collision/narrow/manifold.h"

/* The test of one patch against one rigid surface. */
typedef struct {
    local_patch local;
    bool needs_ccd;
    narrow_chunk *chunk; /* takes the impacts */
    double on_distance;  /* m: a patch that starts this near to the surface is on it. 0 if it is known not to be. */

    /* ---- Found ---- */
    manifold points;
    double distance; /* m: a lower bound, at the end of the interval */
    bool is_inside;  /* the patch starts the interval in or on the surface */
} rigid_test;

static patch_feature face_of(const patch *shape, int face) {
    const uint8_t *corner = PATCH_FACE[face];
    return (patch_feature){patch_is_segment(shape) ? 2 : 3, {corner[0], corner[1], corner[2]}};
}

/* ---- One convex piece ---- */

/* m: lower bounds on the distance from the patch to a piece. */
typedef struct {
    double at_end, throughout; /* of the interval */
    double ahead;              /* until CONTACT_LOOK_AHEAD more intervals of the same motion have passed */
} distance_bounds;

/* Raises the bounds to those of the plane that supports the piece along this normal. */
static void try_plane(const local_patch *local, const convex_piece *piece, const double normal[3],
                      distance_bounds *best) {
    const double top = convex_support_height(piece, normal);
    distance_bounds found = {INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < PATCH_CORNERS; i++) {
        const double before = point_dot(local->start[i], normal) - top, after = point_dot(local->end[i], normal) - top;
        found.at_end = double_min(found.at_end, after);
        found.throughout = double_min(found.throughout, double_min(before, after));
        found.ahead = double_min(found.ahead, after - CONTACT_LOOK_AHEAD * double_max(before - after, 0));
    }
    *best = (distance_bounds){double_max(best->at_end, found.at_end), double_max(best->throughout, found.throughout),
                              double_max(best->ahead, found.ahead)};
}

/* The plane is the one that faces the middle of the patch. For a triangle that takes a distance query, so the patch's
 * own plane is tried first, in case it gives bounds of over `enough`. */
static distance_bounds bound_distance(const local_patch *local, const convex_piece *piece, double enough) {
    distance_bounds best = {-INFINITY, -INFINITY, -INFINITY};
    const double *own = local->normal;
    if (piece->primitive) {
        double normal[3];
        volume_signed_distance(piece->primitive, local->swept->solids->surroundings.box->dimensions, local->middle, own,
                               normal);
        try_plane(local, piece, normal, &best);
        return best;
    }
    const double sign = point_dot(local->middle, own) > point_dot(piece->corners[0], own) ? 1 : -1;
    try_plane(local, piece, (double[3]){sign * own[0], sign * own[1], sign * own[2]}, &best);
    if (double_min(best.throughout, best.ahead) > enough) return best;
    const convex_separation nearest =
        convex_nearest(piece, &local->middle, 1, LOCAL_PATCH_TOLERANCE * local->shape->gap);
    if (nearest.distance > 0) try_plane(local, piece, nearest.normal, &best);
    return best;
}

static void test_piece(rigid_test *test, const convex_piece *piece) {
    const local_patch *local = &test->local;
    const patch *shape = local->shape;
    const double inner_range = CONTACT_RANGE * local->inner_gap;
    const distance_bounds least = bound_distance(local, piece, inner_range);
    if (test->needs_ccd && !test->is_inside && least.throughout <= CCD_END_DISTANCE * shape->core)
        for (int face = 0; face < shape->face_count; face++)
            local_patch_sweep(local, face_of(shape, face), piece, test->chunk);
    if (least.ahead < CONTACT_RANGE * local->gap && !test->is_inside) manifold_add_nodes(&test->points, local, piece);
    if (least.ahead < inner_range) {
        for (unsigned owned = shape->edges_owned; owned; owned &= owned - 1) {
            const uint8_t *ends = PATCH_EDGE[__builtin_ctz(owned)];
            manifold_add_feature(&test->points, local, (patch_feature){2, {ends[0], ends[1]}}, piece);
        }
        for (int face = 0; face < shape->face_count && !test->is_inside; face++)
            manifold_add_feature(&test->points, local, face_of(shape, face), piece);
    }
    test->distance = double_min(test->distance, least.at_end);
}

/* Sets `is_inside` if the patch starts on the piece. */
static void test_start_on_piece(rigid_test *test, const convex_piece *piece) {
    const patch *shape = test->local.shape;
    for (int face = 0; face < shape->face_count && !test->is_inside; face++)
        test->is_inside =
            local_patch_nearest(&test->local, face_of(shape, face), piece, 0).distance < test->on_distance;
}

/* ---- One rigid surface ---- */

static void test_triangle(void *context, const double *const corners[3], int face) {
    (void)face;
    test_piece(context, &(convex_piece){.corners = corners});
}

static void test_start_on_triangle(void *context, const double *const corners[3], int face) {
    (void)face;
    test_start_on_piece(context, &(convex_piece){.corners = corners});
}

/* Visits the triangles of a mesh that are within `margin` of the box round the patch's paths. */
static void visit_triangles(rigid_test *test, double margin, mesh_visitor *visit) {
    const local_patch *local = &test->local;
    const double *corners[2 * PATCH_CORNERS];
    for (int i = 0; i < PATCH_CORNERS; i++) corners[i] = local->start[i], corners[PATCH_CORNERS + i] = local->end[i];
    mesh_visit_near(local->other->rigid.shape->mesh, corners, 2 * PATCH_CORNERS, margin, visit, test);
}

/* A ball round the patch is tried first. Its query goes well beyond the range, so that a patch that is far from the
 * mesh is culled for many intervals. */
static void test_mesh(rigid_test *test) {
    const local_patch *local = &test->local;
    const double range = CONTACT_RANGE * local->gap + CONTACT_LOOK_AHEAD * local->moved;
    double radius = 0, nearest[3];
    for (int i = 0; i < PATCH_CORNERS; i++) radius = double_max(radius, point_distance(local->end[i], local->middle));
    const double within = 3 * radius + 2 * range;
    test->distance = mesh_nearest(local->other->rigid.shape->mesh, local->middle, within, nearest) - radius;
    if (test->distance > range) return;
    test->distance = range + local->gap; /* which bounds the triangles that are not visited */
    visit_triangles(test, test->distance, test_triangle);
}

static void test_start(rigid_test *test) {
    const volume *shape = test->local.other->rigid.shape;
    if (shape->type != VOLUME_MESH) {
        test_start_on_piece(test, &(convex_piece){.primitive = shape});
        return;
    }
    visit_triangles(test, test->local.shape->gap, test_start_on_triangle);
    test->is_inside = test->is_inside || volume_contains(shape, test->local.start[0]);
}

/* CCD cannot clear a patch that starts in or on the surface, so such a one has its nodes led out instead. Those of its
 * edges that are clear keep their contacts: a neighbour has them too, whose CCD would otherwise fail in every interval.
 */
static void test_surface(rigid_test *test) {
    const volume *shape = test->local.other->rigid.shape;
    test->points.count = 0;
    test->is_inside = false;
    test->distance = INFINITY;
    if (test->on_distance > 0) test_start(test);
    if (shape->type == VOLUME_MESH)
        test_mesh(test);
    else
        test_piece(test, &(convex_piece){.primitive = shape});
    if (!test->is_inside) return;
    test->distance = 0;
    manifold_add_signed_nodes(&test->points, &test->local);
}

/* ---- One patch ---- */

/* Sets `on_distance`, for a patch that may be in or on some surface within `reach`. It is on one if it is too near for
 * CCD. It is then also on any other that is as near in gaps as that is in cores. Otherwise, in a clamp that leaves no
 * room, being led out of one jaw would drive it against the core of the other in every interval. */
static void find_on_distance(rigid_test *test, const swept_rigids *rigids, bounds reach) {
    const patch *shape = test->local.shape;
    test->on_distance = CCD_LEAST_START_DISTANCE * shape->core;
    test->is_inside = false;
    box_search near;
    box_search_begin(&near, &rigids->sweeps.tree, reach);
    for (int rigid; !test->is_inside && (rigid = box_search_next(&near)) >= 0;) {
        local_patch_enter(&test->local, rigids, rigid);
        test_start(test);
    }
    test->on_distance = test->is_inside ? CCD_LEAST_START_DISTANCE * shape->gap : 0;
}

/* Finds its impacts and contacts, and renews its state. `moved` bounds its motion relative to any rigid surface. */
static void test_patch(const narrow_pass *pass, int index, float moved, bool needs_ccd, narrow_chunk *chunk) {
    const swept_mesh *swept = pass->swept;
    const rigid_sweeps *sweeps = &pass->rigids->sweeps;
    const patch *shape = &swept->patches.at[index];
    rigid_pair *pair = &pass->cache->rigid_pairs.at[index];
    const float thickness = (float)swept_mesh_surface(swept, shape->corner[0])->material.thickness;
    const float least_gap = CONTACT_LEAST_GAP * thickness / 2;
    const float gap = float_max(float_max(shape->gap, least_gap), (float)swept->solids->surroundings.clearance);
    const float range = CONTACT_RANGE * gap, furthest = range + CONTACT_LOOK_AHEAD * moved;
    rigid_test test; /* too large to zero */
    test.local.swept = swept, test.local.shape = shape, test.local.gap = gap;
    test.local.inner_gap = float_clamp(least_gap, MANIFOLD_INNER_GAP * gap, GAP_OF_NODE_DISTANCE * gap);
    test.needs_ccd = needs_ccd, test.chunk = chunk;
    bounds around = bounds_none();
    for (int i = 0; i < PATCH_CORNERS; i++)
        around = bounds_with(around, swept_mesh_metres(swept, swept->nodes.at[shape->corner[i]].end));

    const int first_contact = chunk->contacts.count;
    float least = INFINITY, nearest_contact = (float)test.local.inner_gap;
    bool is_inside = false;
    const bounds reach = bounds_grown(around, 2 * furthest); /* with room for rounding */
    test.on_distance = 0;
    if (pair->starts_inside) find_on_distance(&test, pass->rigids, reach);
    box_search near;
    box_search_begin(&near, &sweeps->tree, reach);
    for (int rigid; (rigid = box_search_next(&near)) >= 0;) {
        if (bounds_distance(around, sweeps->at[rigid].box) >= furthest) continue;
        local_patch_enter(&test.local, pass->rigids, rigid);
        test_surface(&test);
        manifold_make_contacts(&test.points, &test.local, test.is_inside, pass, &pair->state, chunk);
        least = float_min(least, (float)test.distance);
        for (int i = 0; i < test.points.count && !test.is_inside; i++)
            nearest_contact = float_min(nearest_contact, (float)test.points.at[i].nearest.distance);
        is_inside |= test.is_inside;
    }
    /* The surfaces that were not tested are no nearer than their boxes. */
    least = box_tree_least_distance(&sweeps->tree, around, furthest, least);
    /* The paths of a pass for contacts alone start where the patch never was, so they say nothing about this. */
    if (pass->kind != PASS_CONTACTS_ONLY) pair->starts_inside = is_inside;
    pair_state_renew(&pair->state, least, range, nearest_contact);
    pair->state.first_contact = first_contact;
    pair->state.contact_count = chunk->contacts.count - first_contact;
}

void rigid_pairs_test(const narrow_pass *pass, int begin, int end, narrow_chunk *chunk) {
    const rigid_sweeps *sweeps = &pass->rigids->sweeps;
    const swept_mesh swept = *pass->swept; /* a copy, whose members no store can change */
    rigid_pair *pairs = pass->cache->rigid_pairs.at;
    float travel = 0;
    for (int rigid = 0; rigid < sweeps->count; rigid++) travel = float_max(travel, sweeps->at[rigid].travel);
    for (int index = begin; index < end; index++) {
        const patch *shape = &swept.patches.at[index];
        pair_state *state = &pairs[index].state;
        if (swept_mesh_surface(&swept, shape->corner[0])->deformable.nodes->frozen) {
            state->contact_count = 0;
            continue;
        }
        const float moved = travel + vec3_length(quad_max(pass->moves[index].high, -pass->moves[index].low));
        const pair_need need = pass_cull(pass->kind, state, moved, shape->gap, pass->is_corrected[index]);
        if (need == PAIR_CULLED) {
            if (state->contact_count > 0) pass_keep_contacts(pass, state, chunk);
            continue;
        }
        if (host_has_stopped()) return; /* against a fine mesh, even one patch takes long */
        test_patch(pass, index, moved, need == PAIR_NEEDS_CCD, chunk);
    }
}
