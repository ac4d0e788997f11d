/* Air is not simulated: each vertex feels the drag of a flat plate, along its normal, in a given wind. */
#include "math/point.h"
#include "math/random.h"
#include "solid/cloth/parts.h"

static const double GUST_SECONDS = 0.25;

/* Leaves each vertex's share of the surface in its normal. A triangle that faces the other way from those before it, as
 * in a Möbius band, is turned.
 */
static void sum_mesh_areas(cloth *fabric) {
    const cloth_mesh *pattern = fabric->def->shape.mesh;
    for (int axis = 0; axis < 3; axis++)
        memset(fabric->nodes.normal[axis], 0, (size_t)fabric->nodes.count * sizeof(float));
    for (int index = 0; index < pattern->triangle_count; index++) {
        const int32_t *corners = pattern->triangles[index].corners;
        vec3 third = vec3_cross(nodes_edge(&fabric->nodes, corners[0], corners[1]),
                                nodes_edge(&fabric->nodes, corners[0], corners[2])) /
                     6;
        for (int corner = 0; corner < 3; corner++) {
            vec3 sum = vec3_load(fabric->nodes.normal, corners[corner]);
            float agreement = vec3_dot(sum, third);
            bool opposed = agreement < 0 && 2 * agreement * agreement > vec3_dot(sum, sum) * vec3_dot(third, third);
            vec3_store(fabric->nodes.normal, corners[corner], opposed ? sum - third : sum + third);
        }
    }
}

/* Smooth noise in time, with a root mean square of about 1 along each axis. */
static vec3 gust_at(uint64_t key, double time) {
    const float to_unit_spread = 4;
    double ticks = time / GUST_SECONDS, whole = floor(ticks);
    float share = (float)(ticks - whole);
    vec3 before = random_offset(random_at(key, (uint64_t)(int64_t)whole));
    vec3 after = random_offset(random_at(key, (uint64_t)((int64_t)whole + 1)));
    return (before + (after - before) * (share * share * (3 - 2 * share))) * to_unit_spread;
}

/* Gusts are carried along by the wind (Taylor's frozen turbulence), so they travel across a cloth. */
vec3 air_gusty_wind(const cloth *fabric, int vertex, double time) {
    const air_def *air = fabric->setting.air;
    double squared = point_dot(air->wind, air->wind), downwind = 0;
    for (int axis = 0; axis < 3; axis++) downwind += nodes_coordinate(&fabric->nodes, vertex, axis) * air->wind[axis];
    vec3 gust = gust_at(random_at(fabric->setting.seed, RANDOM_GUST), time - downwind / squared);
    return vec3_of(air->wind) + gust * (float)(air->gusts * sqrt(squared));
}

void air_meet(cloth *fabric, double time, const compute *cpu) {
    const air_def *air = fabric->setting.air;
    const double calm = 1e-3; /* m/s */
    air_pass pass = {fabric, time, air->gusts != 0 && point_length(air->wind) >= calm};
    if (fabric->shell) sum_mesh_areas(fabric);
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, cloth_meet_air, &pass);
}
