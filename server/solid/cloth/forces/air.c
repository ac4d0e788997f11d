#include "solid/cloth/forces/air.h"

#include "math/point.h"
#include "math/random.h"

/* s, between independent values of a gust. Tuned by eye: shorter gusts flutter a cloth, and longer ones swing it. */
static const double GUST_SECONDS = 0.25;

/* m/s. A slower wind has no gusts, which guards against dividing by its speed. */
static const double CALM = 1e-3;

/* Smooth noise in time, with a root mean square of about 1 along each axis. */
static vec3 gust_at(uint64_t key, double time) {
    const float to_unit_spread = 4;
    const double ticks = time / GUST_SECONDS, whole = floor(ticks);
    const float share = (float)(ticks - whole), smoothstep = share * share * (3 - 2 * share);
    const vec3 before = random_offset(random_at(key, (uint64_t)(int64_t)whole));
    const vec3 after = random_offset(random_at(key, (uint64_t)((int64_t)whole + 1)));
    return (before + (after - before) * smoothstep) * to_unit_spread;
}

/* Gusts are carried along by the mean wind (Taylor's frozen turbulence), so they travel across a cloth. A node at x
 * feels now what the origin felt x·W / |W|² seconds ago. */
vec3 air_gusty_wind(const air_pass *pass, int node) {
    ASSERT(pass->is_gusty);
    const air_def *air = pass->air;
    const double speed_squared = point_dot(air->wind, air->wind);
    double downwind = 0;
    for (int axis = 0; axis < 3; axis++) downwind += nodes_coordinate(pass->nodes, node, axis) * air->wind[axis];
    const vec3 gust = gust_at(random_at(pass->seed, RANDOM_GUST), pass->time - downwind / speed_squared);
    return vec3_of(air->wind) + gust * (float)(air->gusts * sqrt(speed_squared));
}

void air_set_drag(node_set *nodes, const air_def *air, uint64_t seed, double time, const compute *cpu) {
    air_pass pass = {nodes, air, seed, time, .is_gusty = air->gusts != 0 && point_length(air->wind) >= CALM};
    kernel_for(cpu, nodes->count, nodes->grain, air_find_drag, &pass);
}
