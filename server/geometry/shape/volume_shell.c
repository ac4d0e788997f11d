/* Each shape is a stack of rings about an axis, closed by a fan at each end. A box's rings have four corners. */
#include "geometry/shape/volume_shell.h"

#include "math/point.h"
#include "math/trig.h"

enum { ROUND = 64 }; /* corners of a round ring */

typedef struct {
    double center[3], half[3][3]; /* half-axes; the rings are about the last */
    int corners, rings;
} lathe;

static lathe lathe_of(const volume *shape, const domain *box) {
    const bool flat = box->dimensions == 2, sphere = shape->type == VOLUME_SPHERE;
    lathe form = {.corners = sphere || (shape->type == VOLUME_CYLINDER && !flat) ? ROUND : 4,
                  .rings = sphere && !flat ? ROUND / 2 : 2};
    volume_center(shape, form.center);
    for (int axis = 0; axis < 3; axis++)
        form.half[axis][axis] = sphere ? shape->radius : (shape->max[axis] - shape->min[axis]) / 2;
    if (shape->type == VOLUME_CYLINDER) {
        double *along = form.half[flat ? 1 : 2], across[2][3];
        for (int axis = 0; axis < 3; axis++) along[axis] = (shape->to[axis] - shape->from[axis]) / 2;
        const bool upright = fabs(along[2]) > 0.5 * point_length(along);
        point_cross(along, (double[3]){upright, 0, !upright}, across[0]);
        point_cross(along, across[0], across[1]);
        for (int i = 0; i < (flat ? 1 : 2); i++)
            for (int axis = 0; axis < 3; axis++)
                form.half[i][axis] = shape->radius * across[i][axis] / point_length(across[i]);
    }
    if (flat) form.half[2][2] = box->cell / 2;
    return form;
}

/* Corner `index` of a regular polygon whose sides touch the unit circle. A square's are exact. */
static trig corner_of(int index, int corners) {
    const trig turn = trig_of_degrees(360.0 * (index + 0.5) / corners);
    if (corners == 4) return (trig){copysign(1, turn.sine), copysign(1, turn.cosine)};
    const double inradius = trig_of_degrees(180.0 / corners).cosine;
    return (trig){turn.sine / inradius, turn.cosine / inradius};
}

static bool add_ring(volume_shell *out, const lathe *form, int ring) {
    const trig profile = corner_of(ring - form->rings / 2, 2 * form->rings);
    for (int i = 0; i < form->corners; i++) {
        const trig turn = corner_of(i, form->corners);
        for (int axis = 0; axis < 3; axis++) {
            const double outward = turn.cosine * form->half[0][axis] + turn.sine * form->half[1][axis];
            if (!list_push(&out->vertices,
                           form->center[axis] + profile.cosine * outward + profile.sine * form->half[2][axis]))
                return false;
        }
    }
    return true;
}

static bool add_triangle(volume_shell *out, int32_t a, int32_t b, int32_t c) {
    return list_push(&out->triangles, a) && list_push(&out->triangles, b) && list_push(&out->triangles, c);
}

bool volume_shell_of(const volume *shape, const domain *box, volume_shell *out) {
    const lathe form = lathe_of(shape, box);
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
