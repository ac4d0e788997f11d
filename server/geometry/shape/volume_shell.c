/* Every primitive is tessellated as a sphere is, by longitude α and latitude β, with a fan of triangles at each end:
 *
 *     x = centre + cos β (cos α a₀ + sin α a₁) + sin β a₂
 *
 * The a are its half-axes. The cosines and sines are those of polygons that circumscribe the unit circle, so a square
 * for α and for β gives a box, and a square for β alone gives a cylinder. */
#include "geometry/shape/volume_shell.h"

#include "base/check.h"
#include "math/point.h"
#include "math/trig.h"

/* The corners of a round ring. A sphere's vertices are then 1 / cos²(π / 64) − 1 = 0.24 % of its radius outside it. */
enum { ROUND_CORNERS = 64 };

typedef struct {
    double center[3], half[3][3]; /* half-axes; the rings are about the last */
    int corners, rings;           /* steps of longitude, and of latitude */
} ring_stack;

static ring_stack ring_stack_of(const volume *shape, const domain *box) {
    const bool is_2d = box->dimensions == 2, sphere = shape->type == VOLUME_SPHERE;
    ring_stack form = {.corners = sphere || (shape->type == VOLUME_CYLINDER && !is_2d) ? ROUND_CORNERS : 4,
                       .rings = sphere && !is_2d ? ROUND_CORNERS / 2 : 2};
    volume_center(shape, form.center);
    for (int axis = 0; axis < 3; axis++)
        form.half[axis][axis] = sphere ? shape->radius : (shape->max[axis] - shape->min[axis]) / 2;
    if (shape->type == VOLUME_CYLINDER) {
        double *along = form.half[is_2d ? 1 : 2], across[2][3];
        for (int axis = 0; axis < 3; axis++) along[axis] = (shape->to[axis] - shape->from[axis]) / 2;
        point_perpendicular(along, point_length(along), across[0]);
        point_cross(along, across[0], across[1]);
        for (int i = 0; i < (is_2d ? 1 : 2); i++)
            for (int axis = 0; axis < 3; axis++)
                form.half[i][axis] = shape->radius * across[i][axis] / point_length(across[i]);
    }
    if (is_2d) form.half[2][2] = box->cell / 2;
    return form;
}

/* Corner `index` of a regular polygon whose sides touch the unit circle. A square's are exact. */
static trig corner_of(int index, int corners) {
    const trig turn = trig_of_degrees(360.0 * (index + 0.5) / corners);
    if (corners == 4) return (trig){copysign(1, turn.sine), copysign(1, turn.cosine)};
    const double inradius = trig_of_degrees(180.0 / corners).cosine;
    return (trig){turn.sine / inradius, turn.cosine / inradius};
}

static bool add_ring(volume_shell *out, const ring_stack *form, int ring) {
    const trig latitude = corner_of(ring - form->rings / 2, 2 * form->rings);
    for (int i = 0; i < form->corners; i++) {
        const trig longitude = corner_of(i, form->corners);
        for (int axis = 0; axis < 3; axis++) {
            const double outward = longitude.cosine * form->half[0][axis] + longitude.sine * form->half[1][axis];
            if (!list_push(&out->vertices,
                           form->center[axis] + latitude.cosine * outward + latitude.sine * form->half[2][axis]))
                return false;
        }
    }
    return true;
}

static bool add_triangle(volume_shell *out, int32_t a, int32_t b, int32_t c) {
    return list_push(&out->triangles, a) && list_push(&out->triangles, b) && list_push(&out->triangles, c);
}

bool volume_shell_of(const volume *shape, const domain *box, volume_shell *out) {
    ASSERT(shape->type != VOLUME_MESH && out->vertices.count == 0 && out->triangles.count == 0);
    const ring_stack form = ring_stack_of(shape, box);
    const int around = form.corners, last_ring = (form.rings - 1) * around;
    bool done = true;
    for (int ring = 0; done && ring < form.rings; ring++) done = add_ring(out, &form, ring);
    for (int here = 0; done && here < last_ring; here++) {
        const int next = here - here % around + (here + 1) % around;
        done = add_triangle(out, here, next, next + around) && add_triangle(out, here, next + around, here + around);
    }
    for (int i = 2; done && box->dimensions == 3 && i < around; i++)
        done = add_triangle(out, 0, i, i - 1) && add_triangle(out, last_ring, last_ring + i - 1, last_ring + i);
    return done;
}
