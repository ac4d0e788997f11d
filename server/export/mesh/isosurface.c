/* The contour of the volume fraction is smoothed, and then each body is grown or shrunk to the volume of its particles:
 *
 *     smoothing   x ← x + INWARD Δx, and then x ← x + OUTWARD Δx
 *     volume      V = 1/3 Σ_i g_i · (x_i - c)
 *     fitting     x_i ← x_i + n_i (V_0 - V) / Σ_j g_j · n_j
 *
 *     x_i   a vertex, in cells
 *     Δx    the umbrella Laplacian: the mean of the offsets to a vertex's four neighbours
 *     g_i   ∂V/∂x_i: a third of the summed area vectors of the triangles round the vertex
 *     n_i   the unit outward normal, or 0 for a vertex that lies on an occluder
 *     c     any point of the body
 *     V_0   the volume of the body's particles
 *
 * Every move goes through occluders_move, so a vertex stays on the side of each solid where it began. */
#include "export/mesh/isosurface.h"

#include "export/mesh/contour.h"

/* Counts that are tuned by eye: more give a smoother and more exact mesh, and take longer. */
enum { PASSES = 2, SMOOTHING_ROUNDS = 10, FITTING_ROUNDS = 4, LIFTING_ROUNDS = 8 };

/* The weights of the two smoothing steps, tuned by eye: they trade the particles' bumps against shrinkage. */
static const float INWARD = 0.7F, OUTWARD = -0.62F;

/* The longest step of fitting, in node spacings. It is tuned by eye: a longer one may fold the mesh. */
static const float LONGEST_FITTING_STEP = 0.25F;

/* The relative error in volume at which fitting stops, tuned by eye. */
static const double VOLUME_TOLERANCE = 1e-3;

/* A guard against rounding: two normals with a cosine below this are opposite, and their sum has no direction. */
static const float OPPOSITE_COSINE = -0.999F;

typedef struct {
    double volume, rate; /* V, and its derivative as the free vertices move along their normals */
} body_fit;

struct isosurface_builder {
    const occluders *solids;
    vec3 free_axes; /* 1 for each axis that vertices may move along */
    density_grid grid;
    contour skin;
    LIST(vec3) smoothed, half_step;
    LIST(body_fit) fits;
};

isosurface_builder *isosurface_builder_create(const occluders *solids, int particles_per_cell) {
    isosurface_builder *builder = calloc(1, sizeof *builder);
    if (!builder) return NULL;
    builder->solids = solids;
    builder->free_axes = (vec3){1, 1, solids->box->dimensions == 3, 0};
    if (density_init(&builder->grid, solids, particles_per_cell)) return builder;
    isosurface_builder_destroy(builder);
    return NULL;
}

void isosurface_builder_destroy(isosurface_builder *builder) {
    if (!builder) return;
    density_free(&builder->grid);
    contour_free(&builder->skin);
    list_free(&builder->smoothed);
    list_free(&builder->half_step);
    list_free(&builder->fits);
    free(builder);
}

/* Whether the vertex lies on no occluder. */
static bool is_free(const contour_vertex *vertex) { return vec3_dot(vertex->solid_normal, vertex->solid_normal) == 0; }

static void move_vertex(isosurface_builder *builder, int index, vec3 by) {
    vec3 *at = &builder->skin.shape.points.at[index],
         moved = occluders_move(builder->solids, *at, *at + by * builder->free_axes);
    *at = quad_select(builder->free_axes > 0, moved, *at);
}

/* ---- Smoothing ---- */

/* Δx at one vertex. A vertex on an occluder slides along it, and pulls a free neighbour only along the occluder's
 * normal. That keeps a level isosurface level right up to a wall. */
static vec3 laplacian(const contour_vertex *vertices, const vec3 *at, int index) {
    const contour_vertex *own = &vertices[index];
    vec3 pull = vec3_all(0);
    for (int slot = 0; slot < CONTOUR_RING && own->ring[slot] != CONTOUR_NONE; slot++) {
        const contour_vertex *other = &vertices[own->ring[slot]];
        vec3 gap = at[own->ring[slot]] - at[index];
        pull += is_free(own) && !is_free(other) ? other->solid_normal * vec3_dot(gap, other->solid_normal) : gap;
    }
    return (pull - own->solid_normal * vec3_dot(pull, own->solid_normal)) / (float)CONTOUR_RING;
}

/* A step outward follows each step inward, as in Taubin 1995, so that thin parts shrink less. The outward step is the
 * shorter here, and fit_volumes restores what is lost. */
static bool smooth(isosurface_builder *builder) {
    const contour_vertex *vertices = builder->skin.vertices.at;
    const vec3 *start = builder->skin.shape.points.at;
    int count = builder->skin.vertices.count;
    if (!list_renew(&builder->smoothed, count) || !list_renew(&builder->half_step, count)) return false;
    vec3 *now = builder->smoothed.at, *half = builder->half_step.at;
    for (int i = 0; i < count; i++) now[i] = start[i];
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        for (int i = 0; i < count; i++) half[i] = now[i] + laplacian(vertices, now, i) * builder->free_axes * INWARD;
        for (int i = 0; i < count; i++) now[i] = half[i] + laplacian(vertices, half, i) * builder->free_axes * OUTWARD;
    }
    for (int i = 0; i < count; i++) move_vertex(builder, i, now[i] - start[i]);
    return true;
}

/* ---- Volume ---- */

static vec3 outward_normal(const isosurface_builder *builder, int index) {
    return is_free(&builder->skin.vertices.at[index])
               ? vec3_unit(builder->skin.shape.normals.at[index] * builder->free_axes)
               : vec3_all(0);
}

/* The volume is homogeneous of degree 3 in the positions, so by Euler's theorem it is a third of Σ g · x. */
static bool measure_bodies(isosurface_builder *builder) {
    trimesh *shape = &builder->skin.shape;
    if (!trimesh_sum_areas(shape) || !list_renew(&builder->fits, builder->grid.bodies.count)) return false;
    for (int body = 0; body < builder->fits.count; body++) builder->fits.at[body] = (body_fit){0};
    for (int i = 0; i < shape->points.count; i++) {
        int body = builder->skin.vertices.at[i].body;
        vec3 gradient = shape->normals.at[i] / 3;
        builder->fits.at[body].volume +=
            vec3_dot(gradient, shape->points.at[i] - builder->grid.bodies.at[body].within) / 3;
        builder->fits.at[body].rate += vec3_dot(gradient, outward_normal(builder, i));
    }
    return true;
}

/* By Newton's method, in steps that are short enough not to fold the mesh. */
static bool fit_volumes(isosurface_builder *builder) {
    const float longest = LONGEST_FITTING_STEP * builder->grid.spacing[0];
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        if (!measure_bodies(builder)) return false;
        for (int i = 0; i < builder->skin.vertices.count; i++) {
            const contour_vertex *vertex = &builder->skin.vertices.at[i];
            const body_fit *fit = &builder->fits.at[vertex->body];
            double target = builder->grid.bodies.at[vertex->body].volume, deficit = target - fit->volume;
            if (!is_free(vertex) || fit->rate <= 0 || fabs(deficit) < VOLUME_TOLERANCE * target) continue;
            move_vertex(builder, i,
                        outward_normal(builder, i) * (float)fmax(fmin(deficit / fit->rate, longest), -longest));
        }
    }
    return true;
}

/* ---- Ridges ---- */

/* An edge whose ends are both on one side of a cloth may still cut through a ridge of it. This lifts such an edge by
 * one gap, and returns whether it did. */
static bool lift_edge(isosurface_builder *builder, int a, int b) {
    const vec3 *at = builder->skin.shape.points.at;
    occluder_hit there, back;
    if (!occluders_hit_cloth(builder->solids, at[a], at[b], &there) ||
        !occluders_hit_cloth(builder->solids, at[b], at[a], &back) ||
        vec3_dot(there.normal, back.normal) < OPPOSITE_COSINE)
        return false;
    vec3 lift = vec3_unit(there.normal + back.normal) * OCCLUDER_GAP;
    move_vertex(builder, a, lift);
    move_vertex(builder, b, lift);
    return true;
}

static void lift_off_ridges(isosurface_builder *builder) {
    const trimesh *shape = &builder->skin.shape;
    bool lifted = builder->solids->triangles.count > 0;
    for (int round = 0; lifted && round < LIFTING_ROUNDS; round++) {
        lifted = false;
        for (int i = 0; i < 3 * shape->faces.count; i++) {
            const int32_t *corner = shape->faces.at[i / 3].corner;
            if (corner[i % 3] < corner[(i + 1) % 3]) lifted |= lift_edge(builder, corner[i % 3], corner[(i + 1) % 3]);
        }
    }
}

static bool copy_in_metres(const isosurface_builder *builder, trimesh *out) {
    const trimesh *shape = &builder->skin.shape;
    const domain *box = builder->solids->box;
    if (!list_renew(&out->points, shape->points.count) || !list_renew(&out->faces, shape->faces.count)) return false;
    for (int i = 0; i < shape->faces.count; i++) out->faces.at[i] = shape->faces.at[i];
    for (int i = 0; i < shape->points.count; i++) {
        double metres[3];
        domain_point_to_metres(box, shape->points.at[i], metres);
        if (box->dimensions == 2) metres[2] = (shape->points.at[i][2] - 0.5) * box->cell;
        out->points.at[i] = vec3_of(metres);
    }
    return true;
}

bool isosurface_build(isosurface_builder *builder, const float (*particles)[3], int count, trimesh *out) {
    if (!density_build(&builder->grid, particles, count) || !contour_build(&builder->skin, &builder->grid))
        return false;
    /* Fitting sharpens what is thin, and lifting takes volume, so the three steps are repeated. */
    for (int pass = 0; pass < PASSES; pass++) {
        if (!smooth(builder) || !fit_volumes(builder)) return false;
        lift_off_ridges(builder);
    }
    return copy_in_metres(builder, out);
}
