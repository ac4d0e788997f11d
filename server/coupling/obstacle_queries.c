#include "coupling/obstacle_frame.h"

#include <stddef.h>

/* For the obstacles whose reach is `within` of the box round a path. */
INLINE void search_near(box_search *near, const obstacle_set *set, vec3 from, vec3 to, float within) {
    box_search_begin(near, &set->sweeps.tree, bounds_grown(bounds_of_path(from, to), within));
}

bool obstacles_contain(const obstacle_set *set, vec3 point) {
    box_search near;
    search_near(&near, set, point, point, 0);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *body = &set->sweeps.at[index];
        if (!SURF(set, body)->has_interior) continue;
        double own[3];
        frame_enter(set->solids->surroundings.box, &body->start, point, own);
        if (volume_contains(SURF(set, body)->shape, own)) return true;
    }
    return false;
}

/* With the normal towards the point, whichever side that is on. */
static bool nearest_on(const obstacle_set *set, int index, const pose *at, vec3 point, float within,
                       obstacle_touch *out) {
    double own[3], nearest[3], away[3], cell = set->solids->surroundings.box->cell;
    frame_enter(set->solids->surroundings.box, at, point, own);
    double distance = volume_nearest(SURF(set, &set->sweeps.at[index])->shape,
                                     set->solids->surroundings.box->dimensions, own, within * cell, nearest);
    if (distance >= within * cell) return false;
    point_subtract(own, nearest, away);
    for (int axis = 0; axis < 3 && distance > 0; axis++) away[axis] /= distance;
    *out = (obstacle_touch){.index = index,
                            .point = frame_leave(set->solids->surroundings.box, at, nearest),
                            .normal = pose_turn(at, away),
                            .gap = (float)(distance / cell)};
    return true;
}

bool obstacles_nearest(const obstacle_set *set, vec3 point, float within, obstacle_touch *out) {
    float least = within;
    box_search near;
    search_near(&near, set, point, point, within);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *body = &set->sweeps.at[index];
        obstacle_touch touch = {.index = index, .point = point, .gap = within};
        nearest_on(set, index, &body->start, point, within, &touch);
        double own[3];
        frame_enter(set->solids->surroundings.box, &body->start, point, own);
        if (SURF(set, body)->has_interior && volume_contains(SURF(set, body)->shape, own)) {
            touch.inside = true;
            touch.gap = -touch.gap;
            touch.normal = -touch.normal;
        }
        if (touch.gap >= least) continue;
        least = touch.gap;
        *out = touch;
    }
    return least < within;
}

bool obstacles_near_at_end(const obstacle_set *set, vec3 point, float within, obstacle_touch *out) {
    float least = within;
    box_search near;
    search_near(&near, set, point, point, within);
    for (int index; (index = box_search_next(&near)) >= 0;)
        if (nearest_on(set, index, &set->sweeps.at[index].end, point, least, out)) least = out->gap;
    return least < within;
}

/* The first surface on a path whose end is taken when the step ends, or else when it starts. */
static bool first_hit(const obstacle_set *set, vec3 from, vec3 to, bool ends_later, obstacle_touch *out) {
    double earliest = INFINITY;
    box_search near;
    search_near(&near, set, from, to, 0);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *body = &set->sweeps.at[index];
        const pose *at = ends_later ? &body->end : &body->start;
        double start[3], end[3];
        volume_hit hit;
        frame_enter(set->solids->surroundings.box, &body->start, from, start);
        frame_enter(set->solids->surroundings.box, at, to, end);
        if (!volume_first_hit(SURF(set, body)->shape, set->solids->surroundings.box->dimensions, start, end, &hit) ||
            hit.share >= earliest)
            continue;
        if (!out) return true;
        earliest = hit.share;
        for (int axis = 0; axis < 3; axis++) start[axis] += hit.share * (end[axis] - start[axis]);
        *out = (obstacle_touch){.index = index,
                                .point = frame_leave(set->solids->surroundings.box, at, start),
                                .normal = pose_turn(at, hit.normal),
                                .on_shell = hit.on_shell};
        out->gap = vec3_dot((ends_later ? to : from) - out->point, out->normal);
    }
    return earliest < INFINITY;
}

bool obstacles_block_sight(const obstacle_set *set, vec3 from, vec3 to, obstacle_touch *out) {
    return first_hit(set, from, to, false, out);
}

static bool hit_in_pose(const obstacle_set *set, int index, const pose *at, vec3 from, vec3 to, volume_hit *hit) {
    double start[3], end[3];
    frame_enter(set->solids->surroundings.box, at, from, start);
    frame_enter(set->solids->surroundings.box, at, to, end);
    return volume_first_hit(SURF(set, &set->sweeps.at[index])->shape, set->solids->surroundings.box->dimensions, start,
                            end, hit);
}

int obstacles_count_shells(const obstacle_set *set, vec3 from, vec3 to) {
    int count = 0;
    volume_hit hit;
    box_search near;
    search_near(&near, set, from, to, 0);
    for (int index; (index = box_search_next(&near)) >= 0;)
        count += SURF(set, &set->sweeps.at[index])->has_shell &&
                 hit_in_pose(set, index, &set->sweeps.at[index].start, from, to, &hit) && hit.on_shell;
    return count;
}

float obstacles_clear_share_at_end(const obstacle_set *set, vec3 from, vec3 to) {
    float share = 1;
    box_search near;
    search_near(&near, set, from, to, 0);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *body = &set->sweeps.at[index];
        double own[3];
        volume_hit hit;
        frame_enter(set->solids->surroundings.box, &body->end, from, own);
        if (SURF(set, body)->has_interior && volume_contains(SURF(set, body)->shape, own)) return 0;
        if (hit_in_pose(set, index, &body->end, from, to, &hit)) share = float_min(share, (float)hit.share);
    }
    return share;
}

bool obstacles_crossed(const obstacle_set *set, vec3 from, vec3 to, obstacle_touch *out) {
    return first_hit(set, from, to, true, out);
}

bool obstacles_any_near(const obstacle_set *set, bounds box) {
    vec3 middle = (box.low + box.high) / 2;
    box_search near;
    box_search_begin(&near, &set->sweeps.tree, box);
    for (int index; (index = box_search_next(&near)) >= 0;) {
        const rigid_sweep *body = &set->sweeps.at[index];
        obstacle_touch touch;
        float radius = vec3_length(box.high - middle) + body->travel;
        if (nearest_on(set, index, &body->start, middle, radius, &touch)) return true;
    }
    return false;
}
