#include "export/mesh/occluders.h"

#include "math/point.h"

bool barriers_init(barriers *all, const domain *box) {
    *all = (barriers){.box = box};
    return bins_init(&all->bins, box);
}

void barriers_free(barriers *all) {
    list_free(&all->triangles);
    list_free(&all->solids);
    bins_free(&all->bins);
}

void barriers_clear(barriers *all) { all->triangles.count = all->solids.count = 0; }

/* Unlike domain_point_to_cells, this keeps the width of a ribbon. */
static vec3 to_cells(const domain *box, vec3 metres) {
    vec3 cells = domain_point_to_cells(box, (double[3]){metres[0], metres[1], metres[2]});
    if (box->dimensions == 2) cells[2] += metres[2] / (float)box->cell;
    return cells;
}

vec3 barriers_locate(const barriers *all, const float metres[3]) {
    return quad_clamp(to_cells(all->box, (vec3){metres[0], metres[1], metres[2], 0}), vec3_all(0),
                      domain_size(all->box));
}

bool barriers_add_cloth(barriers *all, const trimesh *cloth) {
    /* Cloth freezes one domain length outside, so what is much further is damage. */
    const float furthest = 64 * DOMAIN_MAX_CELLS_A_SIDE;
    for (int i = 0; i < cloth->faces.count; i++) {
        vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = quad_clamp(to_cells(all->box, cloth->points.at[cloth->faces.at[i].corner[k]]),
                                    vec3_all(-furthest), vec3_all(furthest));
        if (!list_push(&all->triangles, triangle_sweep(corners, corners, BARRIER_GAP))) return false;
    }
    return true;
}

bool barriers_add_solid(barriers *all, const volume *shape, const pose *at) {
    double ends[2][3], placed[3];
    volume_bounds(shape, ends[0], ends[1]);
    bounds reach = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (int corner = 0; corner < CORNERS; corner++) {
        pose_apply(at, (double[3]){ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]}, placed);
        reach = bounds_with(reach, domain_point_to_cells(all->box, placed));
    }
    return list_push(&all->solids, ((barrier_solid){shape, *at, bounds_grown(reach, BARRIER_GAP)}));
}

bool barriers_seal(barriers *all) {
    return bins_build(&all->bins, all->triangles.at, all->triangles.count, BARRIER_GAP);
}

static vec3 flattened(const barriers *all, vec3 point) {
    if (all->box->dimensions == 2) point[2] = 0.5F;
    return point;
}

/* From cells to where the point would be, in metres, had the solid not moved. */
static void to_solid(const barriers *all, const barrier_solid *solid, vec3 point, double out[3]) {
    double metres[3];
    domain_point_to_metres(all->box, point, metres);
    pose_undo(&solid->at, metres, out);
}

bool barriers_near(const barriers *all, bounds box) {
    box = (bounds){flattened(all, box.low), flattened(all, box.high)};
    double within = vec3_length(box.high - box.low) / 2 * all->box->cell, middle[3], nearest[3];
    for (int i = 0; i < all->solids.count; i++) {
        const barrier_solid *solid = &all->solids.at[i];
        if (!bounds_overlap(solid->reach, box)) continue;
        to_solid(all, solid, (box.low + box.high) / 2, middle);
        if (volume_nearest(solid->shape, all->box->dimensions, middle, within, nearest) < within) return true;
    }
    return bins_any_near(&all->bins, box);
}

bool barriers_hit_cloth(const barriers *all, vec3 from, vec3 to, barrier_hit *hit) {
    from = flattened(all, from);
    to = flattened(all, to);
    hit->share = INFINITY;
    bin_search search = bins_search(&all->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const triangle *shape = &all->triangles.at[index].start;
        if (!triangle_blocks(shape, from, to)) continue;
        float before = triangle_height(shape, from), share = before / (before - triangle_height(shape, to));
        if (share < hit->share) *hit = (barrier_hit){share, before > 0 ? shape->normal : -shape->normal};
    }
    return hit->share < INFINITY;
}

bool barriers_hit(const barriers *all, vec3 from, vec3 to, barrier_hit *hit) {
    barriers_hit_cloth(all, from, to, hit);
    bounds path = bounds_of_path(flattened(all, from), flattened(all, to));
    for (int i = 0; i < all->solids.count; i++) {
        const barrier_solid *solid = &all->solids.at[i];
        if (!bounds_overlap(solid->reach, path)) continue;
        double start[3], end[3];
        volume_hit met;
        to_solid(all, solid, from, start);
        to_solid(all, solid, to, end);
        if (!volume_first_hit(solid->shape, all->box->dimensions, start, end, &met) || met.share >= hit->share)
            continue;
        *hit = (barrier_hit){.share = (float)met.share};
        for (int axis = 0; axis < 3; axis++) hit->normal[axis] = (float)point_dot(solid->at.matrix[axis], met.normal);
    }
    return hit->share < INFINITY;
}

static vec3 kept_inside(const barriers *all, vec3 point) {
    return quad_clamp(point, vec3_all(0), domain_size(all->box));
}

static vec3 kept_off_cloth(const barriers *all, vec3 point) {
    triangle_hit touch;
    barrier_hit hit;
    if (!bins_nearest_at_end(&all->bins, flattened(all, point), BARRIER_GAP, &touch)) return point;
    vec3 pushed = kept_inside(all, point + touch.normal * (BARRIER_GAP - touch.gap));
    return barriers_hit(all, point, pushed, &hit) ? point : pushed;
}

vec3 barriers_move(const barriers *all, vec3 from, vec3 to) {
    enum { MOST_SLIDES = 3 };
    for (int slide = 0; slide <= MOST_SLIDES; slide++) {
        barrier_hit hit;
        to = kept_inside(all, to);
        if (!barriers_hit(all, from, to, &hit)) return kept_off_cloth(all, to);
        to += hit.normal * (BARRIER_GAP - (1 - hit.share) * vec3_dot(to - from, hit.normal));
    }
    return from;
}
