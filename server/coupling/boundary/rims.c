#include "coupling/boundary/rims.h"

/* The least cosine between a surface's normal and the axis at which it casts a shadow. Tuned by eye: with less, small
 * round solids cast them too. */
static const float SHADOW_COSINE = 0.8F;

enum { SAMPLES_2D = 16, SAMPLES_3D = 8 }; /* along each side of a face; they place a rim to half their spacing */

static bool is_in_shadow(const rigid_surfaces *set, const rim_face *face, vec3 point) {
    for (int above = 0; above < 2; above++) {
        vec3 end = point;
        end[face->axis] += above ? 0.5F : -0.5F;
        rigid_hit hit;
        if (rigid_blocks(set, point, end, &hit) && fabsf(hit.normal[face->axis]) > SHADOW_COSINE &&
            vec3_dot(face->anchors[above] - hit.point, hit.normal) < 0)
            return true;
    }
    return false;
}

float rim_aperture(const rigid_surfaces *set, const rim_face *face) {
    const vec3 *corners = face->corners;
    bool any_shadow = false;
    for (int i = 0; i < 4 && !any_shadow; i++)
        any_shadow = !rigid_contains(set, corners[i]) && is_in_shadow(set, face, corners[i]);
    if (!any_shadow) return 1;

    /* In 2D, one side of the face has no length. */
    const vec3 sides[2] = {corners[1] - corners[0], corners[3] - corners[0]};
    const int most = rigid_surfaces_domain(set)->dimensions == 2 ? SAMPLES_2D : SAMPLES_3D;
    const int counts[2] = {vec3_length(sides[0]) > 0 ? most : 1, vec3_length(sides[1]) > 0 ? most : 1};
    int open = 0;
    for (int i = 0; i < counts[0]; i++)
        for (int j = 0; j < counts[1]; j++) {
            const vec3 point = corners[0] + sides[0] * (((float)i + 0.5F) / (float)counts[0]) +
                               sides[1] * (((float)j + 0.5F) / (float)counts[1]);
            open += !rigid_contains(set, point) && !is_in_shadow(set, face, point);
        }
    return (float)open / (float)(counts[0] * counts[1]);
}
