/* Air is not simulated: each vertex feels the drag of a flat plate, along its normal, in a given wind. */
#include "base/random.h"
#include "cloth/parts.h"
#include "geometry/point.h"

static const float PLATE_DRAG = 1.2F; /* the drag coefficient of a flat plate, face on */
static const double GUST_SECONDS = 0.25;

/* m²: the vertex's share of the surface, along its normal. */
static vec3 area_at(const cloth *fabric, int i, int j) {
    int row = j * fabric->columns;
    vec3 along_u = cloth_edge(fabric, row + int_max(i - 1, 0), row + int_min(i + 1, fabric->columns - 1)) / 2;
    if (cloth_is_strip(fabric)) return vec3_cross((vec3){0, 0, -fabric->springs.length[1], 0}, along_u);
    int before = int_max(j - 1, 0) * fabric->columns + i,
        after = int_min(j + 1, fabric->rows - 1) * fabric->columns + i;
    return vec3_cross(cloth_edge(fabric, before, after) / 2, along_u);
}

/* Leaves that in the normals. A triangle that faces the other way from those before it, as in a Möbius band, is turned.
 */
static void sum_mesh_areas(cloth *fabric) {
    const cloth_pattern *pattern = fabric->def->shape.pattern;
    for (int axis = 0; axis < 3; axis++) memset(fabric->normal[axis], 0, (size_t)fabric->count * sizeof(float));
    for (int index = 0; index < pattern->triangle_count; index++) {
        const int32_t *corners = pattern->triangles[index].corners;
        vec3 third =
            vec3_cross(cloth_edge(fabric, corners[0], corners[1]), cloth_edge(fabric, corners[0], corners[2])) / 6;
        for (int corner = 0; corner < 3; corner++) {
            vec3 sum = vec3_load(fabric->normal, corners[corner]);
            float agreement = vec3_dot(sum, third);
            bool opposed = agreement < 0 && 2 * agreement * agreement > vec3_dot(sum, sum) * vec3_dot(third, third);
            vec3_store(fabric->normal, corners[corner], opposed ? sum - third : sum + third);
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
static vec3 wind_at(const cloth *fabric, int vertex, double time) {
    const air_def *air = fabric->setting.air;
    double squared = point_dot(air->wind, air->wind), downwind = 0;
    if (squared < 1e-6 || air->gusts == 0) return vec3_of(air->wind);
    for (int axis = 0; axis < 3; axis++) downwind += cloth_coordinate(fabric, vertex, axis) * air->wind[axis];
    vec3 gust = gust_at(random_at(fabric->setting.seed, RANDOM_GUST), time - downwind / squared);
    return vec3_of(air->wind) + gust * (float)(air->gusts * sqrt(squared));
}

typedef struct {
    cloth *fabric;
    double time;
} airing;

static void meet_vertices(void *context, int begin, int end) {
    const airing *pass = context;
    const cloth *fabric = pass->fabric;
    const float half_density = PLATE_DRAG * (float)fabric->setting.air->density / 2;
    for (int vertex = begin; vertex < end; vertex++) {
        vec3 area = fabric->shell ? vec3_load(fabric->normal, vertex)
                                  : area_at(fabric, vertex % fabric->columns, vertex / fabric->columns);
        vec3 normal = vec3_unit(area);
        float wind = vec3_dot(wind_at(fabric, vertex, pass->time), normal);
        float speed = vec3_dot(vec3_load(fabric->velocity, vertex), normal);
        vec3_store(fabric->normal, vertex, normal);
        fabric->wind[vertex] = wind;
        fabric->air_drag[vertex] = half_density * vec3_dot(area, normal) * fabsf(wind - speed);
    }
}

void air_meet(cloth *fabric, double time, const compute *cpu) {
    if (fabric->shell) sum_mesh_areas(fabric);
    pool_for(cpu->workers, fabric->count, fabric->grain, meet_vertices, &(airing){fabric, time});
}
