/* From a pattern and a material to hinges. A triangle that bends by a_i at its sides, of length l_i and unit direction
 * t_i, has the curvature sum(a_i l_i t_i t_iᵀ) / area, and an energy of bend x area x |curvature|² / 2. Unlike a
 * spring on each hinge's angle, that is the same in every direction on any mesh. */
#include "base/list.h"
#include "cloth/median.h"
#include "cloth/shell.h"
#include "geometry/point.h"

static const double CRUSHED = 0.6; /* of a wing's area at rest */

/* A hinge is softened if its own frequency squared is over this many times the median, and over this share of the
 * membrane's. */
static const double TOO_QUICK = 8, OF_STRETCHING = 1.0 / 256;

/* 1/s: the fastest that a wrinkle at the scale of the mesh fades. Undamped, they crinkle a drape. */
static const double WRINKLE_DAMPING = 250;

/* Forces are held for no more substeps, seconds or radians of the highest frequency than these. */
static const double MOST_HOLD = 8, LONGEST_HOLD = 1.0 / 1200, HOLD_RADIANS = 1;

/* How much stiffer than at rest hinges are allowed to become, as their wings are crushed. */
static const double CRUSH_ALLOWANCE = 2;

typedef struct {
    int32_t sides[2];   /* of its wings, as 3 x triangle + side; the same one on the border */
    bool shared;        /* the second wing bends at this hinge, and is not just a reference for the first */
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

static bool add_hinge(layout *work, int first, int second, bool shared) {
    work->bend_of_side[first] = bend_place(work->hinges.count, 0);
    if (shared) work->bend_of_side[second] = bend_place(work->hinges.count, 1);
    return list_push(&work->hinges, ((hinge){.sides = {first, second}, .shared = shared}));
}

/* The first two triangles on an edge share a hinge, and any others are clamped to the first. */
static bool list_hinges(layout *work) {
    const cloth_pattern *pattern = work->model->pattern;
    for (int side = 0; side < 3 * pattern->triangle_count; side++) work->bend_of_side[side] = PATTERN_NONE;
    for (int side = 0; side < 3 * pattern->triangle_count; side++) {
        if (work->bend_of_side[side] != PATTERN_NONE) continue;
        int other = pattern->triangles[side / 3].next_side[side % 3];
        if (!add_hinge(work, side, other, other != side)) return false;
        while ((other = pattern->triangles[other / 3].next_side[other % 3]) != side)
            if (!add_hinge(work, other, side, false)) return false;
    }
    return true;
}

/* A wing bends towards its own triangle's normal, and a hinge's angle grows towards the normal that its corners give.
 * This is 1 if they are the same, and otherwise -1. */
static double sense_of(const layout *work, int32_t place) {
    const hinge *joint = &work->hinges.at[place / (2 * LANES) * LANES + place % LANES];
    if (place / LANES % 2 == 0) return 1;
    const pattern_triangle *triangles = work->model->pattern->triangles;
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

static void set_hinge(const layout *work, int index) {
    const cloth_pattern *pattern = work->model->pattern;
    hinge_block *block = &work->model->hinges[index / LANES];
    hinge *joint = &work->hinges.at[index];
    int lane = index % LANES;
    double areas[2], sums[2] = {0};
    for (int wing = 0; wing < 2; wing++) {
        const int32_t *corners = pattern->triangles[joint->sides[wing] / 3].corners;
        triangle_measures shape = pattern_measure((const double(*)[3])pattern->points, corners, work->scale);
        block->corners[wing][lane] = pattern->triangles[joint->sides[0] / 3].corners[(joint->sides[0] + 1 + wing) % 3];
        block->corners[2 + wing][lane] = corners[joint->sides[wing] % 3];
        block->least_square[wing][lane] = (float)(4 * CRUSHED * CRUSHED * shape.area * shape.area);
        areas[wing] = shape.area;
        if (wing == 0 || joint->shared) sums[wing] = set_wing(work, index, wing, &shape);
    }
    double split = joint->shared ? areas[0] / (areas[0] + areas[1]) : 1;
    bool border = joint->sides[0] == joint->sides[1];
    block->split[lane] = (float)split;
    block->gauge[lane] = (float)!border;
    block->give[lane] = (border || joint->shared) && sums[0] > 1e-30 ? (float)(1 / (sums[0] + sums[1])) : 0;
    block->rest_cosine[lane] = 1;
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

/* Which hinges are softened depends on how quick they would be with the cloth's `bend`. */
static bool soften_slivers(const layout *work) {
    weighted *own = calloc((unsigned)work->hinges.count, sizeof *own);
    if (!own) return false;
    for (int index = 0; index < work->hinges.count; index++) {
        const hinge *joint = &work->hinges.at[index];
        float steepest = float_max(joint->gradients[2], joint->gradients[3]);
        own[index] = (weighted){joint->stiffness * lightness_of(work, index), steepest > 0 ? 1 / steepest : 0};
    }
    double most =
        fmax(TOO_QUICK * weighted_median(own, work->hinges.count), OF_STRETCHING * work->model->rest_stretching);
    for (int index = 0; index < work->hinges.count; index++) {
        double square = work->hinges.at[index].stiffness * lightness_of(work, index);
        if (square > most) work->model->hinges[index / LANES].gauge[index % LANES] = (float)sqrt(most / square);
    }
    free(own);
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
    model->hold = (int)fmin(fmax(longest / shell_substep(model->rest_stretching + model->bending), 1), MOST_HOLD);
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

static bool set_hinges(const layout *work) {
    shell *model = work->model;
    model->hinge_count = pool_chunks(work->hinges.count, LANES);
    model->hinges = list_allocate((size_t)model->hinge_count, sizeof *model->hinges);
    if (!model->hinges) return false;
    memset(model->hinges, 0, (size_t)model->hinge_count * sizeof *model->hinges);
    for (int index = 0; index < work->hinges.count; index++) set_hinge(work, index);
    double *rows = soften_slivers(work) ? calloc((unsigned)work->hinges.count, sizeof *rows) : NULL;
    if (!rows) return false;
    set_pace(work, rows);
    set_damping(work, rows);
    free(rows);
    return true;
}

bool hinges_lay_out(shell *model, const cloth_def *def) {
    layout work = {.model = model,
                   .scale = 1 / (1 + def->prestrain),
                   .bend = def->material.bend,
                   .bend_of_side = calloc(3 * (size_t)model->pattern->triangle_count, sizeof(int32_t)),
                   .by_vertex = calloc((size_t)model->pattern->vertex_count, sizeof(double))};
    bool made = work.bend_of_side && work.by_vertex && list_hinges(&work) && set_hinges(&work);
    list_free(&work.hinges);
    free(work.bend_of_side);
    free(work.by_vertex);
    return made;
}
