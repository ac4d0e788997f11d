/* From a pattern and a material to hinges. A triangle that bends by a_i at its sides, of length l_i and unit direction
 * t_i, has the curvature sum(a_i l_i t_i t_iᵀ) / area, and an energy of bend x area x |curvature|² / 2. Unlike a
 * spring on each hinge's angle, that is the same in every direction on any mesh. */
#include "base/list.h"
#include "math/median.h"
#include "math/point.h"
#include "solid/cloth/shell.h"

/* A hinge is softened if its own frequency squared is over this many times the median, and over this share of the
 * membrane's. */
static const double TOO_QUICK = 8, OF_STRETCHING = 1.0 / 256;

/* 1/s: the fastest that a wrinkle at the scale of the mesh fades. Undamped, they crinkle a drape. */
static const double WRINKLE_DAMPING = 250;

/* Forces are held for no more substeps, seconds or radians of the highest frequency than these. */
static const double MOST_HOLD = 8, LONGEST_HOLD = 1.0 / 1200, HOLD_RADIANS = 1;

/* How much stiffer than at rest hinges are allowed to become, as their wings are crushed. Then they fade. */
static const double CRUSH_ALLOWANCE = 2;

/* Where two triangles make a parallelogram, the right tilt is 0, and a free one would only let long triangles sag. So a
 * spring holds it, which elsewhere adds about this share to the energy of an even bend. */
static const double TILT_SPRING = 0.01;

enum { MOST_BRIDGED = 8 }; /* slivers side by side */

typedef struct {
    int32_t sides[2];   /* of its wings, as 3 x triangle + side; the same one on the border */
    bool shared;        /* the second wing bends at this hinge, and is not just a reference for the first */
    bool bridges;       /* the second wing is beyond some slivers */
    bool slight;        /* it only keeps a sliver in line */
    float gradients[4]; /* 1/m: the size of the angle's, at each corner */
    float stiffness;    /* N m: a bound */
} hinge;

typedef struct {
    shell *model;
    double scale, bend;
    LIST(hinge) hinges;
    int32_t *bend_of_side; /* where each side's bend is in `bends` */
    double *by_vertex;
} layout;

static int32_t bend_place(int index, int wing) { return (index / LANES * 2 + wing) * LANES + index % LANES; }

static int hinge_at(int32_t place) { return place / (2 * LANES) * LANES + place % LANES; }

static bool add_hinge(layout *work, int first, int second, bool shared) {
    work->bend_of_side[first] = bend_place(work->hinges.count, 0);
    if (shared) work->bend_of_side[second] = bend_place(work->hinges.count, 1);
    return list_push(&work->hinges, ((hinge){.sides = {first, second}, .shared = shared}));
}

static triangle_measures measure(const layout *work, const int32_t corners[3]) {
    return cloth_mesh_measure((const double(*)[3])work->model->pattern->points, corners, work->scale);
}

static bool is_sliver(const layout *work, const int32_t corners[3]) {
    triangle_measures shape = measure(work, corners);
    return shape.height < shell_sliver_height(shape.lengths[shape.longest], work->scale * work->model->pattern->height);
}

/* The triangle between one side and the corner that faces another. */
static void span_wing(const cloth_mesh *pattern, int side, int facing, int32_t corners[3]) {
    memcpy(corners, pattern->triangles[side / 3].corners, sizeof(int32_t[3]));
    corners[side % 3] = pattern->triangles[facing / 3].corners[facing % 3];
}

/* The first side beyond the slivers that lie along `side`, or CLOTH_MESH_NONE. */
static int look_across(const layout *work, int side) {
    const cloth_mesh *pattern = work->model->pattern;
    for (int leaving = side, steps = 0; steps <= MOST_BRIDGED; steps++) {
        int entered = pattern->triangles[leaving / 3].next_side[leaving % 3];
        int32_t wing[3];
        if (entered == leaving) break;
        span_wing(pattern, side, entered, wing);
        if (steps > 0 && measure(work, wing).height > 0 && !is_sliver(work, wing)) return entered;
        triangle_measures shape = measure(work, pattern->triangles[entered / 3].corners);
        int next = (entered + 1) % 3, last = (entered + 2) % 3;
        leaving = entered - entered % 3 + (shape.lengths[next] > shape.lengths[last] ? next : last);
    }
    return CLOTH_MESH_NONE;
}

/* Hinges on a sliver must be soft, and would make a crease. So a sound triangle bends against what lies beyond. */
static bool add_pair(layout *work, int side, int other) {
    const cloth_mesh_triangle *triangles = work->model->pattern->triangles;
    bool first_thin = is_sliver(work, triangles[side / 3].corners);
    int sound = first_thin ? other : side, thin = first_thin ? side : other;
    int beyond =
        first_thin == is_sliver(work, triangles[other / 3].corners) ? CLOTH_MESH_NONE : look_across(work, sound);
    if (beyond == CLOTH_MESH_NONE) return add_hinge(work, side, other, other != side);
    if (!add_hinge(work, sound, beyond, false) || !add_hinge(work, thin, sound, false)) return false;
    work->hinges.at[work->hinges.count - 2].bridges = work->hinges.at[work->hinges.count - 1].slight = true;
    return true;
}

/* The first two triangles on an edge share a hinge, and any others are clamped to the first. */
static bool list_hinges(layout *work) {
    const cloth_mesh *pattern = work->model->pattern;
    for (int side = 0; side < 3 * pattern->triangle_count; side++) work->bend_of_side[side] = CLOTH_MESH_NONE;
    for (int side = 0; side < 3 * pattern->triangle_count; side++) {
        if (work->bend_of_side[side] != CLOTH_MESH_NONE) continue;
        int other = pattern->triangles[side / 3].next_side[side % 3];
        if (!add_pair(work, side, other)) return false;
        while ((other = pattern->triangles[other / 3].next_side[other % 3]) != side)
            if (!add_hinge(work, other, side, false)) return false;
    }
    return true;
}

/* A wing bends towards its own triangle's normal, and a hinge's angle grows towards the normal that its corners give.
 * This is 1 if they are the same, and otherwise -1. */
static double sense_of(const layout *work, int32_t place) {
    const hinge *joint = &work->hinges.at[hinge_at(place)];
    if (place / LANES % 2 == 0) return 1;
    const cloth_mesh_triangle *triangles = work->model->pattern->triangles;
    int32_t starts[2];
    for (int wing = 0; wing < 2; wing++)
        starts[wing] = triangles[joint->sides[wing] / 3].corners[(joint->sides[wing] + 1) % 3];
    return starts[0] != starts[1] ? 1 : -1;
}

/* Returns the sum of the sizes of the wing's stiffnesses. */
static double set_wing(const layout *work, int index, int wing, const triangle_measures *shape) {
    hinge_block *block = &work->model->hinges[index / LANES];
    int lane = index % LANES, side = work->hinges.at[index].sides[wing], own = side % 3;
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        int other = (own + i) % 3;
        int32_t place = work->bend_of_side[side - own + other];
        double product = point_dot(shape->sides[own], shape->sides[other]);
        double stiffness = work->bend * product * product / (shape->lengths[own] * shape->lengths[other] * shape->area);
        block->stiffness[wing][i][lane] =
            (float)(stiffness * sense_of(work, place) * sense_of(work, bend_place(index, wing)));
        if (i > 0) block->others[wing][i - 1][lane] = place;
        sum += stiffness;
    }
    return sum;
}

/* The same angle as the kernel's, and the sizes of its gradient. */
static void set_rest_angle(const layout *work, int index) {
    hinge_block *block = &work->model->hinges[index / LANES];
    hinge *joint = &work->hinges.at[index];
    const double(*points)[3] = (const double(*)[3])work->model->pattern->points;
    int lane = index % LANES;
    double edges[3][3], normals[2][3], turned[3], at_ends[2][3] = {{0}};
    for (int i = 0; i < 3; i++)
        point_subtract(points[block->corners[i + 1][lane]], points[block->corners[0][lane]], edges[i]);
    point_cross(edges[0], edges[1], normals[0]);
    point_cross(edges[2], edges[0], normals[1]);
    double length = point_length(edges[0]);
    for (int wing = 0; wing < 2; wing++) {
        double gradient = length / (work->scale * point_length(normals[wing]));
        double foot = point_dot(edges[wing + 1], edges[0]) / (length * length);
        point_normalise(normals[wing]);
        joint->gradients[2 + wing] = (float)gradient;
        for (int axis = 0; axis < 3; axis++) {
            at_ends[0][axis] += (1 - foot) * gradient * normals[wing][axis];
            at_ends[1][axis] += foot * gradient * normals[wing][axis];
        }
    }
    for (int end = 0; end < 2; end++) joint->gradients[end] = (float)point_length(at_ends[end]);
    point_cross(normals[1], normals[0], turned);
    block->rest_cosine[lane] = (float)point_dot(normals[0], normals[1]);
    block->rest_sine[lane] = (float)(point_dot(turned, edges[0]) / length);
}

/* N m. The tips' midpoint is some way from the edge's, and the tilt of an even bend is about that times its curvature.
 */
static double tilt_spring(const layout *work, const int32_t corners[4], const triangle_measures wings[2]) {
    const double(*points)[3] = (const double(*)[3])work->model->pattern->points;
    double edge[3], apart[3];
    for (int axis = 0; axis < 3; axis++) {
        edge[axis] = work->scale * (points[corners[1]][axis] - points[corners[0]][axis]);
        apart[axis] = work->scale * (points[corners[2]][axis] + points[corners[3]][axis] - points[corners[0]][axis] -
                                     points[corners[1]][axis]);
    }
    double area = wings[0].area + wings[1].area, length = point_length(edge);
    double along = point_dot(apart, edge) / length, across = 2 * (wings[0].area - wings[1].area) / length;
    return TILT_SPRING * work->bend * area / ((along * along + across * across) / 4 + 1e-12 * area);
}

static void set_hinge(const layout *work, int index) {
    const cloth_mesh *pattern = work->model->pattern;
    hinge_block *block = &work->model->hinges[index / LANES];
    hinge *joint = &work->hinges.at[index];
    int lane = index % LANES;
    int32_t corners[4];
    triangle_measures wings[2];
    double sums[2] = {0};
    for (int wing = 0; wing < 2; wing++) {
        int32_t own[3];
        span_wing(pattern, joint->sides[joint->bridges ? 0 : wing], joint->sides[wing], own);
        wings[wing] = measure(work, own);
        corners[wing] = pattern->triangles[joint->sides[0] / 3].corners[(joint->sides[0] + 1 + wing) % 3];
        corners[2 + wing] = pattern->triangles[joint->sides[wing] / 3].corners[joint->sides[wing] % 3];
        if (wing == 0 || joint->shared) sums[wing] = set_wing(work, index, wing, &wings[wing]);
    }
    for (int corner = 0; corner < 4; corner++) block->corners[corner][lane] = corners[corner];
    double split = joint->shared || joint->bridges ? wings[0].area / (wings[0].area + wings[1].area) : 1;
    bool border = joint->sides[0] == joint->sides[1];
    block->split[lane] = (float)split;
    block->gauge[lane] = (float)!border;
    if ((border || joint->shared) && sums[0] > 1e-30) {
        double resistance = sums[0] + sums[1] + (border ? 0 : tilt_spring(work, corners, wings));
        block->give[lane] = (float)(1 / resistance);
        block->tilt_kept[lane] = (float)((sums[0] + sums[1]) / resistance);
    }
    joint->stiffness = (float)(split * split * sums[0] + (1 - split) * (1 - split) * sums[1]);
    if (!border) set_rest_angle(work, index);
}

static int32_t corner_of(const layout *work, int index, int corner) {
    return work->model->hinges[index / LANES].corners[corner][index % LANES];
}

/* 1/(kg m²): how readily a hinge turns, on its own. */
static double lightness_of(const layout *work, int index) {
    const float *gradients = work->hinges.at[index].gradients;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++)
        sum += gradients[corner] * gradients[corner] / work->model->mass[corner_of(work, index, corner)];
    return sum;
}

/* 1/s²: of a hinge on its own. */
static double square_of(const layout *work, int index) {
    return work->hinges.at[index].stiffness * lightness_of(work, index);
}

/* What is usual is judged by each triangle's quickest hinge, since those of a long triangle differ widely. */
static bool soften_slivers(const layout *work) {
    const cloth_mesh *pattern = work->model->pattern;
    weighted *quickest = memory_allocate((unsigned)pattern->triangle_count, sizeof *quickest);
    if (!quickest) return false;
    for (int index = 0; index < pattern->triangle_count; index++) {
        quickest[index].weight = measure(work, pattern->triangles[index].corners).area;
        for (int side = 3 * index; side < 3 * index + 3; side++)
            quickest[index].value = fmax(quickest[index].value, square_of(work, hinge_at(work->bend_of_side[side])));
    }
    double usual;
    const bool found = weighted_median(quickest, pattern->triangle_count, &usual);
    memory_free(quickest);
    if (!found) return false;
    for (int index = 0; index < work->hinges.count; index++) {
        double square = square_of(work, index);
        double most = work->hinges.at[index].slight
                          ? usual
                          : fmax(TOO_QUICK * usual, OF_STRETCHING * work->model->rest_stretching);
        if (square > most) work->model->hinges[index / LANES].gauge[index % LANES] = (float)sqrt(most / square);
    }
    return true;
}

/* Gershgorin's bound, for a unit spring on each hinge times `weights` squared, at each hinge. */
static void bound_rows(const layout *work, double *weights) {
    memset(work->by_vertex, 0, (size_t)work->model->pattern->vertex_count * sizeof *work->by_vertex);
    for (int index = 0; index < work->hinges.count; index++)
        for (int corner = 0; corner < 4; corner++)
            work->by_vertex[corner_of(work, index, corner)] +=
                weights[index] * work->hinges.at[index].gradients[corner];
    for (int index = 0; index < work->hinges.count; index++) {
        double sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            int32_t vertex = corner_of(work, index, corner);
            sum += work->hinges.at[index].gradients[corner] * work->by_vertex[vertex] / work->model->mass[vertex];
        }
        weights[index] *= sum;
    }
}

static void set_pace(const layout *work, double *rows) {
    shell *model = work->model;
    double quickest = 0;
    for (int index = 0; index < work->hinges.count; index++)
        rows[index] = model->hinges[index / LANES].gauge[index % LANES] * sqrtf(work->hinges.at[index].stiffness);
    bound_rows(work, rows);
    for (int index = 0; index < work->hinges.count; index++) quickest = fmax(quickest, rows[index]);
    model->bending = (float)(CRUSH_ALLOWANCE * quickest);
    double longest = quickest > 0 ? fmin(LONGEST_HOLD, HOLD_RADIANS / sqrt(CRUSH_ALLOWANCE * quickest)) : LONGEST_HOLD;
    model->hold =
        (int)fmin(fmax(longest / cloth_stable_substep(model->rest_stretching + model->bending), 1), MOST_HOLD);
}

static void set_damping(const layout *work, double *rows) {
    for (int index = 0; index < work->hinges.count; index++) {
        double lightness = lightness_of(work, index);
        rows[index] = lightness > 0 ? 1 / sqrt(lightness) : 0;
    }
    bound_rows(work, rows);
    for (int index = 0; index < work->hinges.count; index++)
        if (rows[index] > 0)
            work->model->hinges[index / LANES].damping[index % LANES] =
                (float)(WRINKLE_DAMPING / (rows[index] * lightness_of(work, index)));
}

static void set_fading(const layout *work, int index) {
    double most = CRUSH_ALLOWANCE * lightness_of(work, index);
    for (int corner = 0; corner < 4 && most > 0; corner++)
        work->model->hinges[index / LANES].lightness[corner][index % LANES] =
            (float)(1 / (most * work->model->mass[corner_of(work, index, corner)]));
}

static bool set_hinges(const layout *work) {
    shell *model = work->model;
    model->hinge_count = pool_chunks(work->hinges.count, LANES);
    model->hinges = memory_allocate((size_t)model->hinge_count, sizeof *model->hinges);
    if (!model->hinges) return false;
    for (int index = 0; index < work->hinges.count; index++) {
        if (host_has_stopped_at(index)) return false;
        set_hinge(work, index);
        set_fading(work, index);
    }
    double *rows = soften_slivers(work) ? memory_allocate((unsigned)work->hinges.count, sizeof *rows) : NULL;
    if (!rows) return false;
    set_pace(work, rows);
    set_damping(work, rows);
    memory_free(rows);
    return true;
}

bool hinges_lay_out(shell *model, const cloth_def *def) {
    layout work = {.model = model,
                   .scale = 1 / (1 + def->prestrain),
                   .bend = def->material.bend,
                   .bend_of_side = memory_allocate(3 * (size_t)model->pattern->triangle_count, sizeof(int32_t)),
                   .by_vertex = memory_allocate((size_t)model->pattern->vertex_count, sizeof(double))};
    bool made = work.bend_of_side && work.by_vertex && list_hinges(&work) && work.hinges.count > 0 && set_hinges(&work);
    list_free(&work.hinges);
    memory_free(work.bend_of_side);
    memory_free(work.by_vertex);
    return made;
}
