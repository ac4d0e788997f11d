#include "coupling/surfaces/rigid.h"

#include "geometry/spatial/cube.h"

/* ---- Between the grid's cells and a surface's own frame, which is in metres ---- */

static void to_own_frame(const rigid_surfaces *set, const pose *at, vec3 cells, double own[3]) {
    double scene[3];
    domain_point_to_metres(rigid_surfaces_domain(set), cells, scene);
    pose_apply_inverse(at, scene, own);
}

static vec3 to_cells(const rigid_surfaces *set, const pose *at, const double own[3]) {
    double scene[3];
    pose_apply(at, own, scene);
    return domain_point_to_cells(rigid_surfaces_domain(set), scene);
}

/* Where a point of a solid goes, from one pose to another. */
static vec3 carry(const rigid_surfaces *set, const pose *from, const pose *to, vec3 point) {
    double own[3];
    to_own_frame(set, from, point, own);
    return to_cells(set, to, own);
}

static const rigid_surface *surface_of(const rigid_surfaces *set, int index) {
    return rigid_sweeps_surface(&set->sweeps, index);
}

/* ---- Poses ---- */

/* Round the surface's bounding box in both poses. */
static bounds swept_bounds(const rigid_surfaces *set, int index, const pose *from, const pose *to) {
    bounds around = bounds_none();
    for (int corner = 0; corner < CORNERS; corner++) {
        double own[3];
        rigid_surface_corner(surface_of(set, index), corner, own);
        around = bounds_with(bounds_with(around, to_cells(set, from, own)), to_cells(set, to, own));
    }
    return around;
}

/* The furthest that a rigid motion takes any point of the part of a box that is in the domain. The distance is convex
 * in the point, so a corner has it. */
static float furthest_travel(const rigid_surfaces *set, bounds around, const pose *from, const pose *to) {
    const bounds whole = {vec3_all(0), domain_size(rigid_surfaces_domain(set))};
    if (!bounds_overlap(around, whole)) return 0;
    const vec3 low = quad_max(around.low, whole.low), high = quad_min(around.high, whole.high);
    float furthest = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        const vec3 point = quad_select(((quad_int){1, 2, 4, 0} & corner) != 0, high, low);
        furthest = float_max(furthest, vec3_length(carry(set, from, to, point) - point));
    }
    return furthest;
}

static bool stands_still(const rigid_sweep *sweep) {
    for (int axis = 0; axis < 3; axis++)
        if (sweep->start.translation[axis] != sweep->end.translation[axis] ||
            point_distance(sweep->start.matrix[axis], sweep->end.matrix[axis]) != 0)
            return false;
    return true;
}

/* Sweeps a surface from exactly where the last step ended to its pose at `time`. */
static void sweep_to(rigid_surfaces *set, int index, double time) {
    const float rounding = 0.01F; /* cells */
    rigid_sweep *sweep = &set->sweeps.at[index];
    if (!stands_still(sweep)) set->last_moved = set->moved_in[index] = set->step;
    sweep->start = sweep->end;
    sweep->end = rigid_surface_pose(surface_of(set, index), time);
    const bounds around = swept_bounds(set, index, &sweep->start, &sweep->end);
    sweep->travel = stands_still(sweep) ? 0 : furthest_travel(set, around, &sweep->start, &sweep->end);
    /* The arc of a turning corner bulges beyond both of its ends, by at most half of its chord. */
    sweep->box = bounds_grown(around, sweep->travel / 2 + rounding);
    set->sweeps.is_indexed = false;
}

bool rigid_surfaces_init(rigid_surfaces *set, const solid_set *solids, double time) {
    *set = (rigid_surfaces){.moved_in = memory_allocate((size_t)solids->rigid_count + 1, sizeof *set->moved_in)};
    if (!set->moved_in || !rigid_sweeps_init(&set->sweeps, solids, time)) return false;
    for (int i = 0; i < set->sweeps.count; i++) sweep_to(set, i, time);
    rigid_sweeps_index(&set->sweeps);
    return true;
}

void rigid_surfaces_free(rigid_surfaces *set) {
    memory_free(set->moved_in);
    rigid_sweeps_free(&set->sweeps);
}

void rigid_surfaces_serialize(rigid_surfaces *set, snapshot *state) {
    if (!snapshot_is_warm(state)) return;
    rigid_sweeps_serialize(&set->sweeps, state);
    rigid_sweeps_index(&set->sweeps);
}

void rigid_surfaces_begin_step(rigid_surfaces *set, double time, float dt) {
    set->step++;
    set->dt = dt;
    for (int i = 0; i < set->sweeps.count; i++)
        if (rigid_surface_may_move(surface_of(set, i)) || !stands_still(&set->sweeps.at[i]))
            sweep_to(set, i, time + dt);
    rigid_sweeps_index(&set->sweeps);
}

double rigid_surfaces_top_speed(const rigid_surfaces *set, double from, double to) {
    enum { PARTS = 4 }; /* of the span, so that going there and back is not taken for standing still */
    const double part = (to - from) / PARTS;
    float furthest = 0;
    for (int index = 0; index < set->sweeps.count; index++) {
        const rigid_surface *rigid = surface_of(set, index);
        for (int i = 0; i < PARTS && rigid_surface_may_move(rigid); i++) {
            const pose before = rigid_surface_pose(rigid, from + i * part);
            const pose after = rigid_surface_pose(rigid, from + (i + 1) * part);
            const bounds around = swept_bounds(set, index, &before, &after);
            furthest = float_max(furthest, furthest_travel(set, around, &before, &after));
        }
    }
    return furthest * rigid_surfaces_domain(set)->cell / part;
}

vec3 rigid_point_at_start(const rigid_surfaces *set, int index, vec3 point) {
    ASSERT_INDEX(index, set->sweeps.count);
    return carry(set, &set->sweeps.at[index].end, &set->sweeps.at[index].start, point);
}

vec3 rigid_point_velocity(const rigid_surfaces *set, int index, vec3 point) {
    ASSERT_INDEX(index, set->sweeps.count);
    const rigid_sweep *sweep = &set->sweeps.at[index];
    if (sweep->travel == 0) return vec3_all(0);
    double here[3], own[3];
    domain_point_to_metres(rigid_surfaces_domain(set), point, here);
    pose_apply_inverse(&sweep->start, here, own);
    return pose_velocity(&sweep->start, &sweep->end, set->dt, own, here);
}

/* ---- Queries at a point ---- */

/* For the solids whose box is `within` a distance of the box round a path. */
INLINE void search_near(box_search *near, const rigid_surfaces *set, vec3 from, vec3 to, float within) {
    ASSERT(set->sweeps.is_indexed);
    box_search_begin(near, &set->sweeps.tree, bounds_grown(bounds_of_path(from, to), within));
}

static bool one_contains(const rigid_surfaces *set, int index, const pose *at, vec3 point) {
    if (!surface_of(set, index)->has_interior) return false;
    double own[3];
    to_own_frame(set, at, point, own);
    return volume_contains(surface_of(set, index)->shape, own);
}

bool rigid_contains(const rigid_surfaces *set, vec3 point) {
    box_search near;
    search_near(&near, set, point, point, 0);
    for (int index; (index = box_search_next(&near)) >= 0;)
        if (one_contains(set, index, &set->sweeps.at[index].start, point)) return true;
    return false;
}

/* The normal is towards the point, whichever side that is on. */
static bool nearest_on(const rigid_surfaces *set, int index, const pose *at, vec3 point, float within, rigid_hit *out) {
    const domain *box = rigid_surfaces_domain(set);
    double own[3], nearest[3], away[3];
    to_own_frame(set, at, point, own);
    const double distance =
        volume_nearest(surface_of(set, index)->shape, box->dimensions, own, within * box->cell, nearest);
    if (distance >= within * box->cell) return false;
    point_subtract(own, nearest, away);
    for (int axis = 0; axis < 3 && distance > 0; axis++) away[axis] /= distance;
    *out = (rigid_hit){.index = index,
                       .point = to_cells(set, at, nearest),
                       .normal = pose_rotate(at, away),
                       .distance = (float)(distance / box->cell)};
    return true;
}

bool rigid_nearest(const rigid_surfaces *set, vec3 point, float within, rigid_hit *out) {
    float least = within;
    box_search near;
    search_near(&near, set, point, point, within);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const pose *at = &set->sweeps.at[index].start;
        rigid_hit hit = {.index = index, .point = point, .distance = within};
        nearest_on(set, index, at, point, within, &hit);
        if (one_contains(set, index, at, point)) {
            hit.inside = true;
            hit.distance = -hit.distance;
            hit.normal = -hit.normal;
        }
        if (hit.distance >= least) continue;
        least = hit.distance;
        *out = hit;
    }
    return least < within;
}

bool rigid_nearest_at_end(const rigid_surfaces *set, vec3 point, float within, rigid_hit *out) {
    float least = within;
    box_search near;
    search_near(&near, set, point, point, within);
    for (int index; (index = box_search_next(&near)) >= 0;)
        if (nearest_on(set, index, &set->sweeps.at[index].end, point, least, out)) least = out->distance;
    return least < within;
}

bool rigid_any_near(const rigid_surfaces *set, bounds box) {
    const vec3 middle = (box.low + box.high) / 2;
    box_search near;
    box_search_begin(&near, &set->sweeps.tree, box);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *sweep = &set->sweeps.at[index];
        rigid_hit hit;
        if (nearest_on(set, index, &sweep->start, middle, vec3_length(box.high - middle) + sweep->travel, &hit))
            return true;
    }
    return false;
}

/* ---- Queries along a path ---- */

/* The first surface on a path whose end is taken when the step ends, or else when it starts. In the surface's frame the
 * path is taken to be straight. */
static bool first_hit(const rigid_surfaces *set, vec3 from, vec3 to, bool ends_later, rigid_hit *out) {
    double earliest = INFINITY;
    box_search near;
    search_near(&near, set, from, to, 0);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *sweep = &set->sweeps.at[index];
        const pose *at = ends_later ? &sweep->end : &sweep->start;
        double start[3], end[3];
        volume_hit hit;
        to_own_frame(set, &sweep->start, from, start);
        to_own_frame(set, at, to, end);
        if (!volume_first_hit(surface_of(set, index)->shape, rigid_surfaces_domain(set)->dimensions, start, end,
                              &hit) ||
            hit.fraction >= earliest)
            continue;
        if (!out) return true;
        earliest = hit.fraction;
        for (int axis = 0; axis < 3; axis++) start[axis] += hit.fraction * (end[axis] - start[axis]);
        *out = (rigid_hit){.index = index,
                           .point = to_cells(set, at, start),
                           .normal = pose_rotate(at, hit.normal),
                           .on_shell = hit.on_shell};
        out->distance = vec3_dot((ends_later ? to : from) - out->point, out->normal);
    }
    return earliest < INFINITY;
}

bool rigid_blocks(const rigid_surfaces *set, vec3 from, vec3 to, rigid_hit *out) {
    return first_hit(set, from, to, false, out);
}

bool rigid_first_crossed(const rigid_surfaces *set, vec3 from, vec3 to, rigid_hit *out) {
    return first_hit(set, from, to, true, out);
}

static bool hit_in_pose(const rigid_surfaces *set, int index, const pose *at, vec3 from, vec3 to, volume_hit *hit) {
    double start[3], end[3];
    to_own_frame(set, at, from, start);
    to_own_frame(set, at, to, end);
    return volume_first_hit(surface_of(set, index)->shape, rigid_surfaces_domain(set)->dimensions, start, end, hit);
}

int rigid_count_shells(const rigid_surfaces *set, vec3 from, vec3 to) {
    int count = 0;
    volume_hit hit;
    box_search near;
    search_near(&near, set, from, to, 0);
    for (int index; (index = box_search_next(&near)) >= 0;)
        count += surface_of(set, index)->has_shell &&
                 hit_in_pose(set, index, &set->sweeps.at[index].start, from, to, &hit) && hit.on_shell;
    return count;
}

float rigid_clear_share_at_end(const rigid_surfaces *set, vec3 from, vec3 to) {
    float share = 1;
    box_search near;
    search_near(&near, set, from, to, 0);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const pose *at = &set->sweeps.at[index].end;
        volume_hit hit;
        if (one_contains(set, index, at, from)) return 0;
        if (hit_in_pose(set, index, at, from, to, &hit)) share = float_min(share, (float)hit.fraction);
    }
    return share;
}
