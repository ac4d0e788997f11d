#include "export/mesh/occluders.h"

#include "math/point.h"

bool occluders_init(occluders *all, const domain *box) {
    *all = (occluders){.box = box};
    return bins_init(&all->bins, box);
}

void occluders_free(occluders *all) {
    list_free(&all->triangles);
    list_free(&all->obstacles);
    bins_free(&all->bins);
}

void occluders_clear(occluders *all) { all->triangles.count = all->obstacles.count = 0; }

/* Unlike domain_point_to_cells, this keeps the width of a ribbon. */
static vec3 to_cells(const domain *box, vec3 metres) {
    vec3 cells = domain_point_to_cells(box, (double[3]){metres[0], metres[1], metres[2]});
    if (box->dimensions == 2) cells[2] += metres[2] / (float)box->cell;
    return cells;
}

vec3 occluders_locate(const occluders *all, const float metres[3]) {
    return quad_clamp(to_cells(all->box, (vec3){metres[0], metres[1], metres[2], 0}), vec3_all(0),
                      domain_size(all->box));
}

bool occluders_add_cloth(occluders *all, const trimesh *cloth) {
    /* The engine freezes cloth one domain length outside the domain, so only a damaged frame has a point this far out.
     */
    const float furthest = 64 * DOMAIN_MAX_CELLS_A_SIDE;
    for (int i = 0; i < cloth->faces.count; i++) {
        vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = quad_clamp(to_cells(all->box, cloth->points.at[cloth->faces.at[i].corner[k]]),
                                    vec3_all(-furthest), vec3_all(furthest));
        if (!list_push(&all->triangles, triangle_sweep(corners, corners, OCCLUDER_GAP))) return false;
    }
    return true;
}

bool occluders_add_obstacle(occluders *all, const volume *shape, const pose *at) {
    double ends[2][3], placed[3];
    volume_bounds(shape, ends[0], ends[1]);
    bounds reach = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (int corner = 0; corner < CORNERS; corner++) {
        pose_apply(at, (double[3]){ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]}, placed);
        reach = bounds_with(reach, domain_point_to_cells(all->box, placed));
    }
    return list_push(&all->obstacles, ((occluding_obstacle){shape, *at, bounds_grown(reach, OCCLUDER_GAP)}));
}

bool occluders_seal(occluders *all) {
    return bins_build(&all->bins, all->triangles.at, all->triangles.count, OCCLUDER_GAP);
}

static vec3 flattened(const occluders *all, vec3 point) {
    if (all->box->dimensions == 2) point[2] = 0.5F;
    return point;
}

/* From cells to where the point would be, in metres, had the obstacle not moved. */
static void to_obstacle(const occluders *all, const occluding_obstacle *obstacle, vec3 point, double out[3]) {
    double metres[3];
    domain_point_to_metres(all->box, point, metres);
    pose_apply_inverse(&obstacle->at, metres, out);
}

bool occluders_near(const occluders *all, bounds box) {
    box = (bounds){flattened(all, box.low), flattened(all, box.high)};
    double within = vec3_length(box.high - box.low) / 2 * all->box->cell, middle[3], nearest[3];
    for (int i = 0; i < all->obstacles.count; i++) {
        const occluding_obstacle *obstacle = &all->obstacles.at[i];
        if (!bounds_overlap(obstacle->reach, box)) continue;
        to_obstacle(all, obstacle, (box.low + box.high) / 2, middle);
        if (volume_nearest(obstacle->shape, all->box->dimensions, middle, within, nearest) < within) return true;
    }
    return bins_any_near(&all->bins, box);
}

bool occluders_hit_cloth(const occluders *all, vec3 from, vec3 to, occluder_hit *hit) {
    from = flattened(all, from);
    to = flattened(all, to);
    hit->share = INFINITY;
    bin_search search = bins_search(&all->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const triangle *shape = &all->triangles.at[index].start;
        if (!triangle_blocks_segment(shape, from, to)) continue;
        float before = triangle_height(shape, from), share = before / (before - triangle_height(shape, to));
        if (share < hit->share) *hit = (occluder_hit){share, before > 0 ? shape->normal : -shape->normal};
    }
    return hit->share < INFINITY;
}

bool occluders_hit(const occluders *all, vec3 from, vec3 to, occluder_hit *hit) {
    occluders_hit_cloth(all, from, to, hit);
    bounds path = bounds_of_path(flattened(all, from), flattened(all, to));
    for (int i = 0; i < all->obstacles.count; i++) {
        const occluding_obstacle *obstacle = &all->obstacles.at[i];
        if (!bounds_overlap(obstacle->reach, path)) continue;
        double start[3], end[3];
        volume_hit met;
        to_obstacle(all, obstacle, from, start);
        to_obstacle(all, obstacle, to, end);
        if (!volume_first_hit(obstacle->shape, all->box->dimensions, start, end, &met) || met.fraction >= hit->share)
            continue;
        *hit = (occluder_hit){.share = (float)met.fraction};
        for (int axis = 0; axis < 3; axis++)
            hit->normal[axis] = (float)point_dot(obstacle->at.matrix[axis], met.normal);
    }
    return hit->share < INFINITY;
}

static vec3 kept_inside(const occluders *all, vec3 point) {
    return quad_clamp(point, vec3_all(0), domain_size(all->box));
}

static vec3 kept_off_cloth(const occluders *all, vec3 point) {
    triangle_hit touch;
    occluder_hit hit;
    if (!bins_nearest_at_end(&all->bins, flattened(all, point), OCCLUDER_GAP, &touch)) return point;
    vec3 pushed = kept_inside(all, point + touch.normal * (OCCLUDER_GAP - touch.gap));
    return occluders_hit(all, point, pushed, &hit) ? point : pushed;
}

vec3 occluders_move(const occluders *all, vec3 from, vec3 to) {
    enum { MOST_SLIDES = 3 };
    for (int slide = 0; slide <= MOST_SLIDES; slide++) {
        occluder_hit hit;
        to = kept_inside(all, to);
        if (!occluders_hit(all, from, to, &hit)) return kept_off_cloth(all, to);
        /* Remove the part of the remaining path that goes into the occluder, and add the gap. */
        to += hit.normal * (OCCLUDER_GAP - (1 - hit.share) * vec3_dot(to - from, hit.normal));
    }
    return from;
}
