#include "solid/nodes.h"

enum { OWN_ARRAYS = 28 };

/* The range of the fixed point, in the domain's longest side. A node may be a side's length outside the domain on
 * either side, and the difference of any two positions must fit, with some to spare. */
static const double FIXED_POINT_RANGE = 3.25;

/* One chunk, or an even number. Of two, the caller's is the larger: a worker hears of a task a little late, and must
 * then fetch the caller's last cache line. The sizes were measured. */
static int grain_for(int count) {
    enum { MOST_A_CHUNK = 2048, HEAD_START_PART = 16, A_CACHE_LINE = CACHE_LINE / sizeof(float) };
    const int chunks = count < NODES_FEWEST_SHARED ? 1 : 2 * pool_chunks(count, 2 * MOST_A_CHUNK);
    const int head_start = chunks == 2 ? count / HEAD_START_PART : 0;
    return pool_chunks(pool_chunks(count, chunks) + head_start, A_CACHE_LINE) * A_CACHE_LINE;
}

static void *array_at(const node_set *nodes, int index) { return nodes->block + index * nodes->stride + nodes->margin; }

static void place_arrays(node_set *nodes) {
    node_loads *loads = &nodes->loads;
    int next = 0;
    for (int axis = 0; axis < 3; axis++) {
        nodes->position[axis] = array_at(nodes, next++);
        nodes->velocity[axis] = array_at(nodes, next++);
        nodes->normal[axis] = array_at(nodes, next++);
        nodes->reaction[axis] = array_at(nodes, next++);
        loads->force[axis] = array_at(nodes, next++);
        loads->drag[axis] = array_at(nodes, next++);
    }
    for (int back = 0; back < 2; back++) {
        loads->landing_drag[back] = array_at(nodes, next++);
        loads->landing_push[back] = array_at(nodes, next++);
    }
    nodes->mass = array_at(nodes, next++);
    nodes->is_free = array_at(nodes, next++);
    nodes->contact_force = array_at(nodes, next++);
    loads->air_drag = array_at(nodes, next++);
    loads->wind = array_at(nodes, next++);
    loads->has_dashpots = array_at(nodes, next++);
    ASSERT(next == OWN_ARRAYS);
}

bool nodes_init(node_set *nodes, int count, int overreach, int extra_arrays, const domain *box) {
    ASSERT(count > 0 && overreach >= 0 && extra_arrays >= 0);
    *nodes = (node_set){.count = count, .grain = grain_for(count), .unit = 0x1p-80};
    /* A power of two, so that scaling by it is exact. */
    while (nodes->unit * INT32_MAX < FIXED_POINT_RANGE * domain_longest_side(box)) nodes->unit *= 2;

    const size_t margin_lines = ((size_t)overreach + 2 * (size_t)LANES) * sizeof(float) / CACHE_LINE + 1;
    size_t lines = (size_t)count * sizeof(float) / CACHE_LINE + 1 + 2 * margin_lines;
    if (nodes_chunks(nodes) > 1) lines += POOL_PREFETCHED_BYTES / CACHE_LINE;
    /* An odd number of cache lines apart, or the arrays could all fall in one set of the cache. */
    nodes->stride = (lines | 1) * CACHE_LINE;
    nodes->margin = margin_lines * CACHE_LINE;
    nodes->block = memory_allocate((size_t)OWN_ARRAYS + (size_t)extra_arrays, nodes->stride);
    if (!nodes->block) return false;
    place_arrays(nodes);
    return true;
}

float *nodes_extra_array(const node_set *nodes, int index) { return array_at(nodes, OWN_ARRAYS + index); }

void nodes_free(node_set *nodes) { memory_free(nodes->block); }

void nodes_reset_loads(node_set *nodes, const double gravity[3]) {
    const node_loads *loads = &nodes->loads;
    for (int axis = 0; axis < 3; axis++) {
        const float acceleration = (float)gravity[axis];
        for (int node = 0; node < nodes->count; node++) loads->force[axis][node] = nodes->mass[node] * acceleration;
    }
    float *const dashpots[] = {loads->drag[0],         loads->drag[1],         loads->drag[2],
                               loads->landing_drag[0], loads->landing_drag[1], loads->landing_push[0],
                               loads->landing_push[1]};
    for (int group = 0; group < pool_chunks(nodes->count, LANES); group++) {
        if (!loads->has_dashpots[group]) continue;
        loads->has_dashpots[group] = false;
        for (size_t i = 0; i < sizeof dashpots / sizeof *dashpots; i++)
            memset(dashpots[i] + group * LANES, 0, sizeof(wide));
    }
}

void nodes_add_load(node_set *nodes, int node, const node_load *load) {
    ASSERT_INDEX(node, nodes->count);
    const node_loads *loads = &nodes->loads;
    vec3_store(loads->force, node, vec3_load(loads->force, node) + load->force);
    if (load->in_liquid) loads->air_drag[node] = 0;
    const quad landings = {load->landing_push[0], load->landing_push[1], load->landing_drag[0], load->landing_drag[1]};
    if (!quad_bits((load->drag != 0) | (landings != 0))) return;
    loads->has_dashpots[node / LANES] = true;
    vec3_store(loads->drag, node, vec3_load(loads->drag, node) + load->drag);
    for (int back = 0; back < 2; back++) {
        loads->landing_push[back][node] += load->landing_push[back];
        loads->landing_drag[back][node] += load->landing_drag[back];
    }
}

void nodes_serialize(node_set *nodes, const domain *box, snapshot *state) {
    static const char *const POSITIONS[3] = {"position.x", "position.y", "position.z"};
    static const char *const VELOCITIES[3] = {"velocity.x", "velocity.y", "velocity.z"};
    /* A node may start a cell beyond a wall, and is never further out than the domain's longest side. */
    const int64_t longest = llround(domain_longest_side(box) / nodes->unit), slack = longest / 16;
    for (int axis = 0; axis < 3; axis++)
        snapshot_array(state, POSITIONS[axis], SNAPSHOT_INTS(-longest - slack, 2 * longest + slack),
                       SNAPSHOT_ITEMS(nodes->position[axis], nodes->count));
    for (int axis = 0; axis < 3; axis++)
        snapshot_array(state, VELOCITIES[axis], SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(nodes->velocity[axis], nodes->count));
    snapshot_array(state, "frozen", SNAPSHOT_FLAGS, SNAPSHOT_ONE(nodes->frozen));
}
