/* Cloth that is perfectly flat has no side to buckle to, and would be crushed in its own plane. Real cloth is never
 * flat, so where flat cloth is compressed it gets the push that a small kink would give it. */
#include "math/random.h"
#include "solid/cloth/parts.h"

enum { STEPS_A_ROUND = 7 }; /* each step looks at one triangle in so many */

static const float COMPRESSED = -0.005F;       /* strain */
static const float FLAT = 1e-4F, KINK = 0.01F; /* radians */

static void kink(cloth *fabric, int index, uint64_t key) {
    int corners[3];
    cloth_triangle(fabric, index, corners);
    for (int i = 0; i < 3; i++) corners[i] %= fabric->nodes.count;
    const vec3 normal = vec3_load(fabric->nodes.normal, corners[0]);
    if (vec3_length(vec3_cross(normal, vec3_load(fabric->nodes.normal, corners[2]))) > FLAT) return;
    const float strain = cloth_triangle_strains(fabric, index).least;
    if (strain > COMPRESSED) return;
    const float thrust = strain * (float)fabric->def->material.stretch * fabric->area[corners[0]] / fabric->edge;
    const vec3 push = normal * (KINK * thrust * random_offset(random_at(key, (uint64_t)index))[0]);
    nodes_add_load(&fabric->nodes, corners[0], &(node_load){.force = push});
    nodes_add_load(&fabric->nodes, corners[2], &(node_load){.force = -push});
}

void buckling_seed(cloth *fabric) {
    const uint64_t key = random_at(fabric->setting.seed, RANDOM_KINK);
    for (int index = (int)(fabric->steps++ % STEPS_A_ROUND); index < cloth_triangle_count(fabric);
         index += STEPS_A_ROUND)
        kink(fabric, index, key);
}
