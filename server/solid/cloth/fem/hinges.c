#include "solid/cloth/fem/hinges.h"

#include "base/check.h"

#include <string.h>

/* A bridge crosses at most so many slivers side by side. Tuned by eye: a wider band of them is left as a crease. */
enum { MAX_BRIDGED_SLIVERS = 8 };

static int next_on_edge(const cloth_mesh *welded, int side) { return welded->triangles[side / 3].next_side[side % 3]; }

static bool is_sliver(const rest_shape *rest, const int32_t corners[3]) {
    const triangle_measures shape = rest_shape_measure(rest, corners);
    return shape.height < rest_shape_sliver_height(rest, shape.lengths[shape.longest]);
}

/* The triangle between one side and the corner that faces another. */
static void span_wing(const cloth_mesh *welded, int side, int facing, int32_t corners[3]) {
    memcpy(corners, welded->triangles[side / 3].corners, sizeof(int32_t[3]));
    corners[side % 3] = welded->triangles[facing / 3].corners[facing % 3];
}

void hinge_wing_corners(const hinge *joint, const cloth_mesh *welded, int wing, int32_t corners[3]) {
    span_wing(welded, joint->sides[joint->kind == HINGE_BRIDGE ? 0 : wing], joint->sides[wing], corners);
}

/* Crosses the slivers that lie along `side`, leaving each by the longer of its other sides. Returns the first side
 * whose opposite corner makes a sound wing with `side`, or CLOTH_MESH_NONE. */
static int side_beyond_slivers(const rest_shape *rest, int side) {
    for (int leaving = side, crossed = 0; crossed <= MAX_BRIDGED_SLIVERS; crossed++) {
        const int entered = next_on_edge(rest->mesh, leaving);
        if (entered == leaving) break;
        int32_t wing[3];
        span_wing(rest->mesh, side, entered, wing);
        if (crossed > 0 && rest_shape_measure(rest, wing).height > 0 && !is_sliver(rest, wing)) return entered;
        const triangle_measures shape = rest_shape_measure(rest, rest->mesh->triangles[entered / 3].corners);
        const int next = (entered + 1) % 3, last = (entered + 2) % 3;
        leaving = entered - entered % 3 + (shape.lengths[next] > shape.lengths[last] ? next : last);
    }
    return CLOTH_MESH_NONE;
}

static bool add_hinge(hinge_list *list, int first, int second, hinge_kind kind) {
    ASSERT(list->wing_of_side[first] == CLOTH_MESH_NONE);
    list->wing_of_side[first] = wing_number(list->hinges.count, 0);
    if (kind == HINGE_SHARED) list->wing_of_side[second] = wing_number(list->hinges.count, 1);
    return list_push(&list->hinges, ((hinge){{first, second}, kind}));
}

/* A hinge on a sliver must be soft, and would act as a crease. So a sound triangle bends against what lies beyond. */
static bool join_pair(hinge_list *list, const rest_shape *rest, int side, int other) {
    if (other == side) return add_hinge(list, side, side, HINGE_BORDER);
    const bool first_is_sliver = is_sliver(rest, rest->mesh->triangles[side / 3].corners);
    const bool are_alike = first_is_sliver == is_sliver(rest, rest->mesh->triangles[other / 3].corners);
    const int sound = first_is_sliver ? other : side, thin = first_is_sliver ? side : other;
    const int beyond = are_alike ? CLOTH_MESH_NONE : side_beyond_slivers(rest, sound);
    if (beyond == CLOTH_MESH_NONE) return add_hinge(list, side, other, HINGE_SHARED);
    return add_hinge(list, sound, beyond, HINGE_BRIDGE) && add_hinge(list, thin, sound, HINGE_SLIVER);
}

bool hinge_list_init(hinge_list *list, const rest_shape *rest) {
    const int sides = 3 * rest->mesh->triangle_count;
    *list = (hinge_list){.wing_of_side = memory_allocate((size_t)sides, sizeof *list->wing_of_side)};
    if (!list->wing_of_side) return false;
    for (int side = 0; side < sides; side++) list->wing_of_side[side] = CLOTH_MESH_NONE;
    for (int side = 0; side < sides; side++) {
        if (list->wing_of_side[side] != CLOTH_MESH_NONE) continue;
        int other = next_on_edge(rest->mesh, side);
        if (!join_pair(list, rest, side, other)) return false;
        while ((other = next_on_edge(rest->mesh, other)) != side)
            if (!add_hinge(list, other, side, HINGE_CLAMPED)) return false;
    }
    return true;
}

void hinge_list_free(hinge_list *list) {
    list_free(&list->hinges);
    memory_free(list->wing_of_side);
}
