/* From a mesh and a material to the plate's constants, in the symbols of plate.h. */
#include "math/median.h"
#include "math/point.h"
#include "solid/cloth/fem/hinges.h"
#include "solid/cloth/fem/plate.h"

/* A hinge is softened until its own ω² is no more than this many times the median, or this share of the membrane's if
 * that is more. Both are tuned by eye: they trade substeps against creases at slivers. */
static const double HINGE_SOFTENING_THRESHOLD = 8, HINGE_MEMBRANE_SHARE = 1.0 / 256;

/* Where two triangles make a parallelogram the right r is 0, and a free one would only let long triangles sag. So the
 * spring K_r holds it, and elsewhere adds about this share to the energy of an even bend. Tuned by eye. */
static const double ROTATION_SPRING_SHARE = 0.01;

/* Guards against dividing by zero: in N m, and as a share of the wings' area. */
static const double TINY_STIFFNESS = 1e-30, TINY_OFFSET_SHARE = 1e-12;

/* What the bounds on frequency need of a hinge at rest. */
typedef struct {
    float gradients[4]; /* 1/m: |∇θ|, at each corner */
    float stiffness;    /* N m: a bound on ∂²E/∂θ² */
} hinge_bounds;

typedef struct {
    rest_shape rest;
    const double *bend; /* N m: B, along u and v */
    const float *mass;  /* kg, by node */
    hinge_list list;
    hinge_block *blocks;
    hinge_bounds *bounds;       /* by hinge */
    double *by_hinge, *by_node; /* for bound_rows */
} plate_setup;

/* ---- One hinge ---- */

/* A wing bends towards its own triangle's normal, and θ grows towards the normal that the hinge's corners give. This is
 * 1 if they are the same, and otherwise −1. */
static double orientation_of(const plate_setup *work, int32_t wing) {
    if (!is_second_wing((uint32_t)wing)) return 1;
    const hinge *joint = &work->list.hinges.at[hinge_of_wing((uint32_t)wing)];
    int32_t starts[2];
    for (int i = 0; i < 2; i++)
        starts[i] = work->rest.mesh->triangles[joint->sides[i] / 3].corners[(joint->sides[i] + 1) % 3];
    return starts[0] != starts[1] ? 1 : -1;
}

/* √(N m) m²: lᵢ lⱼ nᵢᵀ S² nⱼ, for two sides of a triangle. A fold along u curves the threads along v. */
static double weighted_product(const plate_setup *work, const cloth_mesh_triangle *triangle, const double a[3],
                               const double b[3]) {
    if (!triangle->woven) return sqrt(cloth_pair_mean(work->bend)) * point_dot(a, b);
    const double u[3] = {triangle->threads[0][0], triangle->threads[0][1], triangle->threads[0][2]};
    const double along_u = point_dot(a, u) * point_dot(b, u);
    return sqrt(work->bend[1]) * along_u + sqrt(work->bend[0]) * (point_dot(a, b) - along_u);
}

/* ∂²E / ∂aᵢ ∂aⱼ = lᵢ lⱼ (nᵢᵀ S² nⱼ)² / A. Returns the sum of the wing's three, without their signs. */
static double set_wing_stiffness(const plate_setup *work, int index, int wing, const triangle_measures *shape) {
    hinge_block *block = &work->blocks[index / LANES];
    const int lane = index % LANES, side = work->list.hinges.at[index].sides[wing], own = side % 3;
    ASSERT(work->list.wing_of_side[side] == wing_number(index, wing));
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const int other = (own + i) % 3;
        const int32_t other_wing = work->list.wing_of_side[side - own + other];
        const double product =
            weighted_product(work, &work->rest.mesh->triangles[side / 3], shape->sides[own], shape->sides[other]);
        const double stiffness = product * product / (shape->lengths[own] * shape->lengths[other] * shape->area);
        block->stiffness[wing][i][lane] =
            (float)(stiffness * orientation_of(work, other_wing) * orientation_of(work, wing_number(index, wing)));
        if (i > 0) block->other_wings[wing][i - 1][lane] = other_wing;
        sum += stiffness;
    }
    return sum;
}

/* The angle and the sizes of its gradients, as measure_angle in plate.wide.c finds them. */
static void set_rest_angle(const plate_setup *work, int index, const int32_t corners[4]) {
    const double(*points)[3] = (const double(*)[3])work->rest.mesh->points;
    float *gradients = work->bounds[index].gradients;
    double edges[3][3], normals[2][3], turned[3], at_ends[2][3] = {{0}};
    for (int i = 0; i < 3; i++) point_subtract(points[corners[i + 1]], points[corners[0]], edges[i]);
    point_cross(edges[0], edges[1], normals[0]);
    point_cross(edges[2], edges[0], normals[1]);
    const double length = point_length(edges[0]);
    for (int wing = 0; wing < 2; wing++) {
        const double per_height = length / (work->rest.scale * point_length(normals[wing]));
        const double foot = point_dot(edges[wing + 1], edges[0]) / (length * length);
        point_normalise(normals[wing]);
        gradients[2 + wing] = (float)per_height;
        for (int axis = 0; axis < 3; axis++) {
            at_ends[0][axis] += (1 - foot) * per_height * normals[wing][axis];
            at_ends[1][axis] += foot * per_height * normals[wing][axis];
        }
    }
    for (int end = 0; end < 2; end++) gradients[end] = (float)point_length(at_ends[end]);
    point_cross(normals[1], normals[0], turned);
    hinge_block *block = &work->blocks[index / LANES];
    block->rest_cosine[index % LANES] = (float)point_dot(normals[0], normals[1]);
    block->rest_sine[index % LANES] = (float)(point_dot(turned, edges[0]) / length);
}

/* N m: K_r. If the midpoint of the tips is d from that of the edge, an even curvature κ needs r of about κ d. So
 * K_r = share × B A / d² adds that share to the energy. */
static double rotation_spring(const plate_setup *work, const int32_t corners[4], const triangle_measures wings[2]) {
    const double(*points)[3] = (const double(*)[3])work->rest.mesh->points;
    double edge[3], apart[3];
    for (int axis = 0; axis < 3; axis++) {
        edge[axis] = work->rest.scale * (points[corners[1]][axis] - points[corners[0]][axis]);
        apart[axis] = work->rest.scale * (points[corners[2]][axis] + points[corners[3]][axis] -
                                          points[corners[0]][axis] - points[corners[1]][axis]);
    }
    const double area = wings[0].area + wings[1].area, length = point_length(edge);
    const double along = point_dot(apart, edge) / length, across = 2 * (wings[0].area - wings[1].area) / length;
    return ROTATION_SPRING_SHARE * cloth_pair_mean(work->bend) * area /
           ((along * along + across * across) / 4 + TINY_OFFSET_SHARE * area);
}

static void set_hinge(const plate_setup *work, int index) {
    const cloth_mesh *welded = work->rest.mesh;
    const hinge *joint = &work->list.hinges.at[index];
    const bool is_shared = joint->kind == HINGE_SHARED, is_border = joint->kind == HINGE_BORDER;
    hinge_block *block = &work->blocks[index / LANES];
    const int lane = index % LANES;
    int32_t corners[4];
    triangle_measures wings[2];
    double sums[2] = {0};
    for (int wing = 0; wing < 2; wing++) {
        int32_t own[3];
        hinge_wing_corners(joint, welded, wing, own);
        wings[wing] = rest_shape_measure(&work->rest, own);
        corners[wing] = welded->triangles[joint->sides[0] / 3].corners[(joint->sides[0] + 1 + wing) % 3];
        corners[2 + wing] = welded->triangles[joint->sides[wing] / 3].corners[joint->sides[wing] % 3];
        if (wing == 0 || is_shared) sums[wing] = set_wing_stiffness(work, index, wing, &wings[wing]);
    }
    for (int corner = 0; corner < 4; corner++) block->corners[corner][lane] = corners[corner];
    const double share = is_shared || joint->kind == HINGE_BRIDGE ? wings[0].area / (wings[0].area + wings[1].area) : 1;
    block->first_share[lane] = (float)share;
    block->angle_scale[lane] = (float)!is_border;
    work->bounds[index].stiffness = (float)(share * share * sums[0] + (1 - share) * (1 - share) * sums[1]);
    if (!is_border) set_rest_angle(work, index, corners);

    /* Jacobi's step divides by the sum of the whole row, so that it cannot overshoot. Other kinds of hinge keep r at 0.
     */
    if ((is_border || is_shared) && sums[0] > TINY_STIFFNESS) {
        const double row = sums[0] + sums[1] + (is_border ? 0 : rotation_spring(work, corners, wings));
        block->compliance[lane] = (float)(1 / row);
        block->retention[lane] = (float)((sums[0] + sums[1]) / row);
    }
}

/* ---- Frequencies ---- */

static int32_t corner_of(const plate_setup *work, int index, int corner) {
    return work->blocks[index / LANES].corners[corner][index % LANES];
}

/* 1/(kg m²): Σ |∇θ|² / m, for a hinge on its own. It is 0 on the border. */
static double inverse_inertia(const plate_setup *work, int index) {
    const float *gradients = work->bounds[index].gradients;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++)
        sum += gradients[corner] * gradients[corner] / work->mass[corner_of(work, index, corner)];
    return sum;
}

/* 1/s²: of a hinge on its own. */
static double own_frequency_squared(const plate_setup *work, int index) {
    return work->bounds[index].stiffness * inverse_inertia(work, index);
}

static void set_crush_weights(const plate_setup *work, int index) {
    const double at_rest = inverse_inertia(work, index);
    for (int corner = 0; corner < 4 && at_rest > 0; corner++)
        work->blocks[index / LANES].crush_weights[corner][index % LANES] =
            (float)(1 / (at_rest * work->mass[corner_of(work, index, corner)]));
}

/* 1/s²: the median, by area, of each triangle's quickest hinge, since the three of a long triangle differ widely. */
static bool find_median_frequency_squared(const plate_setup *work, double *median) {
    const cloth_mesh *welded = work->rest.mesh;
    weighted *quickest = memory_allocate((unsigned)welded->triangle_count, sizeof *quickest);
    if (!quickest) return false;
    for (int index = 0; index < welded->triangle_count; index++) {
        quickest[index].weight = rest_shape_measure(&work->rest, welded->triangles[index].corners).area;
        for (int side = 3 * index; side < 3 * index + 3; side++) {
            const int joint = hinge_of_wing((uint32_t)work->list.wing_of_side[side]);
            quickest[index].value = fmax(quickest[index].value, own_frequency_squared(work, joint));
        }
    }
    const bool found = weighted_median(quickest, welded->triangle_count, median);
    memory_free(quickest);
    return found;
}

static void soften_quick_hinges(const plate_setup *work, double median, float membrane_frequency_squared) {
    const double threshold =
        fmax(HINGE_SOFTENING_THRESHOLD * median, HINGE_MEMBRANE_SHARE * membrane_frequency_squared);
    for (int index = 0; index < work->list.hinges.count; index++) {
        const double square = own_frequency_squared(work, index);
        const double most = work->list.hinges.at[index].kind == HINGE_SLIVER ? median : threshold;
        if (square > most) work->blocks[index / LANES].angle_scale[index % LANES] = (float)sqrt(most / square);
    }
}

/* Takes a weight wₕ for each hinge in `by_hinge`, and leaves there Gershgorin's bound on that hinge's row of the matrix
 * wₕ wₖ ∇θₕᵀ M⁻¹ ∇θₖ. With w² the hinges' stiffnesses, that matrix's eigenvalues are the ω² of the plate. */
static void bound_rows(const plate_setup *work) {
    const int count = work->list.hinges.count;
    memset(work->by_node, 0, (size_t)work->rest.mesh->vertex_count * sizeof *work->by_node);
    for (int index = 0; index < count; index++)
        for (int corner = 0; corner < 4; corner++)
            work->by_node[corner_of(work, index, corner)] +=
                work->by_hinge[index] * work->bounds[index].gradients[corner];
    for (int index = 0; index < count; index++) {
        double sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            const int32_t node = corner_of(work, index, corner);
            sum += work->bounds[index].gradients[corner] * work->by_node[node] / work->mass[node];
        }
        work->by_hinge[index] *= sum;
    }
}

static void set_frequencies(plate *bending, const plate_setup *work) {
    for (int index = 0; index < work->list.hinges.count; index++)
        work->by_hinge[index] =
            work->blocks[index / LANES].angle_scale[index % LANES] * sqrtf(work->bounds[index].stiffness);
    bound_rows(work);
    for (int index = 0; index < work->list.hinges.count; index++) {
        const float square = (float)work->by_hinge[index];
        work->blocks[index / LANES].frequency_squared[index % LANES] = square;
        bending->frequency_squared = float_max(bending->frequency_squared, square);
    }
}

static bool set_up(plate *bending, plate_setup *work, float membrane_frequency_squared) {
    const int count = work->list.hinges.count;
    ASSERT(count > 0);
    bending->block_count = pool_chunks(count, LANES);
    work->blocks = bending->blocks = memory_allocate((size_t)bending->block_count, sizeof *bending->blocks);
    work->bounds = memory_allocate((size_t)count, sizeof *work->bounds);
    work->by_hinge = memory_allocate((size_t)count, sizeof *work->by_hinge);
    work->by_node = memory_allocate((size_t)work->rest.mesh->vertex_count, sizeof *work->by_node);
    if (!work->blocks || !work->bounds || !work->by_hinge || !work->by_node) return false;
    for (int index = 0; index < count; index++) {
        if (host_has_stopped_at(index)) return false;
        set_hinge(work, index);
        set_crush_weights(work, index);
    }
    double median;
    if (!find_median_frequency_squared(work, &median)) return false;
    soften_quick_hinges(work, median, membrane_frequency_squared);
    set_frequencies(bending, work);
    return true;
}

bool plate_init(plate *bending, const cloth_def *def, const float *mass, float membrane_frequency_squared) {
    *bending = (plate){0};
    plate_setup work = {.rest = rest_shape_of(def), .bend = def->material.bend, .mass = mass};
    const bool made = hinge_list_init(&work.list, &work.rest) && set_up(bending, &work, membrane_frequency_squared);
    hinge_list_free(&work.list);
    memory_free(work.bounds);
    memory_free(work.by_hinge);
    memory_free(work.by_node);
    return made;
}
