/* The contour is smoothed, and then each body is grown or shrunk to the volume of its particles. A vertex only ever
 * moves by barriers_move, so it stays on the side where it began. Lengths are in cells. */
#include "export/mesh/isosurface.h"

#include "export/mesh/contour.h"

enum { SMOOTHING_ROUNDS = 10, FITTING_ROUNDS = 4, LIFTING_ROUNDS = 8 };

typedef struct {
    double volume, rate; /* and how that grows as the free vertices move out */
} body_fit;

struct surface_maker {
    const barriers *limits;
    vec3 freedom; /* 1 for each axis that vertices may move along */
    density_grid grid;
    contour skin;
    LIST(vec3) smoothed, spare;
    LIST(body_fit) fits;
};

surface_maker *surface_maker_create(const barriers *limits, int particles_per_cell) {
    surface_maker *maker = calloc(1, sizeof *maker);
    if (!maker) return NULL;
    maker->limits = limits;
    maker->freedom = (vec3){1, 1, limits->box->dimensions == 3, 0};
    if (density_init(&maker->grid, limits, particles_per_cell)) return maker;
    surface_maker_destroy(maker);
    return NULL;
}

void surface_maker_destroy(surface_maker *maker) {
    if (!maker) return;
    density_free(&maker->grid);
    contour_free(&maker->skin);
    list_free(&maker->smoothed);
    list_free(&maker->spare);
    list_free(&maker->fits);
    free(maker);
}

static bool is_free(const contour_vertex *vertex) { return vec3_dot(vertex->contact, vertex->contact) == 0; }

static void move_vertex(surface_maker *maker, int index, vec3 by) {
    vec3 *at = &maker->skin.shape.points.at[index],
         moved = barriers_move(maker->limits, *at, *at + by * maker->freedom);
    *at = quad_select(maker->freedom > 0, moved, *at);
}

/* ---- Smoothing ---- */

/* Towards the mean of its neighbours. A vertex on a barrier slides along it, and draws a free one only towards the
 * barrier: so a level surface stays level up to a wall. */
static vec3 pull_on(const contour_vertex *vertices, const vec3 *at, int index) {
    const contour_vertex *own = &vertices[index];
    vec3 pull = vec3_all(0);
    for (int slot = 0; slot < CONTOUR_RING && own->ring[slot] != CONTOUR_NONE; slot++) {
        const contour_vertex *other = &vertices[own->ring[slot]];
        vec3 gap = at[own->ring[slot]] - at[index];
        pull += is_free(own) && !is_free(other) ? other->contact * vec3_dot(gap, other->contact) : gap;
    }
    return (pull - own->contact * vec3_dot(pull, own->contact)) / (float)CONTOUR_RING;
}

/* A step in and a slightly longer one out, so that thin parts do not wither (Taubin 1995). */
static bool smooth(surface_maker *maker) {
    static const float INWARD = 0.7F, OUTWARD = -0.62F;
    const contour_vertex *vertices = maker->skin.vertices.at;
    const vec3 *start = maker->skin.shape.points.at;
    int count = maker->skin.vertices.count;
    if (!list_renew(&maker->smoothed, count) || !list_renew(&maker->spare, count)) return false;
    vec3 *now = maker->smoothed.at, *half = maker->spare.at;
    for (int i = 0; i < count; i++) now[i] = start[i];
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        for (int i = 0; i < count; i++) half[i] = now[i] + pull_on(vertices, now, i) * maker->freedom * INWARD;
        for (int i = 0; i < count; i++) now[i] = half[i] + pull_on(vertices, half, i) * maker->freedom * OUTWARD;
    }
    for (int i = 0; i < count; i++) move_vertex(maker, i, now[i] - start[i]);
    return true;
}

/* ---- Volume ---- */

static vec3 way_out(const surface_maker *maker, int index) {
    return is_free(&maker->skin.vertices.at[index]) ? vec3_unit(maker->skin.shape.normals.at[index] * maker->freedom)
                                                    : vec3_all(0);
}

/* A third of a vertex's summed areas is the gradient of the volume, which is of degree 3 in the positions. */
static bool measure_bodies(surface_maker *maker) {
    trimesh *shape = &maker->skin.shape;
    if (!trimesh_sum_areas(shape) || !list_renew(&maker->fits, maker->grid.bodies.count)) return false;
    for (int body = 0; body < maker->fits.count; body++) maker->fits.at[body] = (body_fit){0};
    for (int i = 0; i < shape->points.count; i++) {
        int body = maker->skin.vertices.at[i].body;
        vec3 gradient = shape->normals.at[i] / 3;
        maker->fits.at[body].volume += vec3_dot(gradient, shape->points.at[i] - maker->grid.bodies.at[body].within) / 3;
        maker->fits.at[body].rate += vec3_dot(gradient, way_out(maker, i));
    }
    return true;
}

/* By Newton's method, in steps that are short enough not to fold the mesh. */
static bool fit_volumes(surface_maker *maker) {
    const float longest = 0.25F * maker->grid.spacing[0];
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        if (!measure_bodies(maker)) return false;
        for (int i = 0; i < maker->skin.vertices.count; i++) {
            const contour_vertex *vertex = &maker->skin.vertices.at[i];
            const body_fit *fit = &maker->fits.at[vertex->body];
            double wanted = maker->grid.bodies.at[vertex->body].volume, lack = wanted - fit->volume;
            if (!is_free(vertex) || fit->rate <= 0 || fabs(lack) < 1e-3 * wanted) continue;
            move_vertex(maker, i, way_out(maker, i) * (float)fmax(fmin(lack / fit->rate, longest), -longest));
        }
    }
    return true;
}

/* ---- Ridges ---- */

/* An edge whose ends are both on one side of a cloth may still cut through a ridge of it. True if this one did. */
static bool lift_edge(surface_maker *maker, int a, int b) {
    const vec3 *at = maker->skin.shape.points.at;
    barrier_hit there, back;
    if (!barriers_hit_cloth(maker->limits, at[a], at[b], &there) ||
        !barriers_hit_cloth(maker->limits, at[b], at[a], &back) || vec3_dot(there.normal, back.normal) < -0.999F)
        return false;
    vec3 lift = vec3_unit(there.normal + back.normal) * BARRIER_GAP;
    move_vertex(maker, a, lift);
    move_vertex(maker, b, lift);
    return true;
}

static void lift_off_ridges(surface_maker *maker) {
    const trimesh *shape = &maker->skin.shape;
    bool lifted = maker->limits->triangles.count > 0;
    for (int round = 0; lifted && round < LIFTING_ROUNDS; round++) {
        lifted = false;
        for (int i = 0; i < 3 * shape->faces.count; i++) {
            const int32_t *corner = shape->faces.at[i / 3].corner;
            if (corner[i % 3] < corner[(i + 1) % 3]) lifted |= lift_edge(maker, corner[i % 3], corner[(i + 1) % 3]);
        }
    }
}

static bool hand_over(const surface_maker *maker, trimesh *out) {
    const trimesh *shape = &maker->skin.shape;
    const domain *box = maker->limits->box;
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

bool surface_make(surface_maker *maker, const float (*particles)[3], int count, trimesh *out) {
    if (!density_build(&maker->grid, particles, count) || !contour_build(&maker->skin, &maker->grid)) return false;
    /* Fitting sharpens what is thin, and lifting takes volume, so all is done twice. */
    for (int pass = 0; pass < 2; pass++) {
        if (!smooth(maker) || !fit_volumes(maker)) return false;
        lift_off_ridges(maker);
    }
    return hand_over(maker, out);
}
