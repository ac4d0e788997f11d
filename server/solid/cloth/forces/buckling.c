#include "solid/cloth/forces/buckling.h"

#include "math/random.h"

/* Each step looks at one triangle in so many. Tuned by eye: more is cheaper, and buckles later. */
enum { BUCKLING_STRIDE = 7 };

/* A triangle is pushed if its strain is under BUCKLING_STRAIN, and the normals at two of its corners are within
 * FLAT_ANGLE. KINK_ANGLE is α. The angles are in radians. All are tuned by eye: they trade how soon cloth
 * buckles against how much it is disturbed. */
static const float BUCKLING_STRAIN = -0.005F, FLAT_ANGLE = 1e-4F, KINK_ANGLE = 0.01F;

/* 1/s: the rate of strain of the side that is shortening fastest, or 0 if none is. */
static float compression_rate(const node_set *nodes, const int32_t corners[3]) {
    float least = 0;
    for (int side = 0; side < 3; side++) {
        const int from = corners[side] % nodes->count, to = corners[(side + 1) % 3] % nodes->count;
        const vec3 edge = nodes_edge(nodes, from, to);
        const float product = vec3_dot(edge, vec3_load(nodes->velocity, to) - vec3_load(nodes->velocity, from));
        if (product < 0) least = float_min(least, product / vec3_dot(edge, edge));
    }
    return least;
}

void buckling_kink(const node_set *nodes, const deformable_surface *sheet, const elastic_model *elastic,
                   float viscosity, float span, uint64_t seed, int64_t step) {
    const uint64_t key = random_at(seed, RANDOM_KINK);
    for (int triangle = (int)(step % BUCKLING_STRIDE); triangle < sheet->triangle_count; triangle += BUCKLING_STRIDE) {
        const int first = sheet->triangles[triangle][0] % nodes->count;
        const int last = sheet->triangles[triangle][2] % nodes->count;
        if (!(nodes->is_free[first] > 0 && nodes->is_free[last] > 0)) continue;
        const vec3 normal = vec3_load(nodes->normal, first);
        if (vec3_length(vec3_cross(normal, vec3_load(nodes->normal, last))) > FLAT_ANGLE) continue;
        if (elastic_triangle_strains(elastic, triangle).least > BUCKLING_STRAIN) continue;
        const triangle_stress stress = elastic->methods->triangle_stress(elastic->self, triangle);
        const float of_damping = viscosity * compression_rate(nodes, sheet->triangles[triangle]);
        const float thrust =
            (float_min(stress.along[0], stress.along[1]) + of_damping) * sheet->area[first] / sheet->edge;
        const vec3 push = normal * (KINK_ANGLE * thrust * random_offset(random_at(key, (uint64_t)triangle))[0]);
        for (int axis = 0; axis < 3; axis++) {
            nodes->velocity[axis][first] += push[axis] * span / nodes->mass[first];
            nodes->velocity[axis][last] -= push[axis] * span / nodes->mass[last];
        }
    }
}
