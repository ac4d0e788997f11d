/* From particles to a volume fraction, and to the level at which the isosurface cuts it:
 *
 *     V_i = V_p Σ_p w_ip / Σ_j w_jp
 *     φ   = B_z B_y B_x (V / V_n)
 *     L_i = max over the 3 × 3 × 3 nodes j round i of min(PEAK_RATIO φ_j, BULK_LEVEL)
 *
 *     V_p    a particle's volume, in cells³
 *     V_n    a node's volume, in cells³
 *     w_ip   the trilinear weight of node i at particle p, or 0 if an occluder lies between them
 *     B      the filter (1/4, 1/2, 1/4) along one axis
 *
 * Both filters take a node's own value in place of a neighbour that is behind an occluder or a wall. Node i is inside
 * the liquid if φ_i > L_i. */
#include "export/mesh/density.h"

#include "base/check.h"

#include <string.h>

/* Deep liquid ends where the volume fraction is one half. */
static const float BULK_LEVEL = 0.5F;

/* A film, a thread or a drop never gets so full, so its level is this ratio of its peak fraction. It is tuned by eye,
 * so that the isosurface encloses about the right volume. */
static const float PEAK_RATIO = 0.7F;

/* A guard against dividing by a sum of weights that is 0 but for rounding. */
static const float LEAST_WEIGHT = 1e-9F;

bool density_init(density_grid *grid, const occluders *solids, int particles_per_cell) {
    const domain *box = solids->box;
    int across = (int)lround(box->dimensions == 2 ? sqrt(particles_per_cell) : cbrt(particles_per_cell));
    int layers = box->dimensions == 2 ? 2 : across;
    int size[3] = {box->cells[0] * across, box->cells[1] * across, box->cells[2] * layers};
    *grid = (density_grid){.solids = solids,
                           .particle_volume = 1.0F / (float)particles_per_cell,
                           .size = {size[0], size[1], size[2], 1},
                           .spacing = {1.0F / (float)across, 1.0F / (float)across, 1.0F / (float)layers, 0}};
    return line_map_init(&grid->map, size);
}

void density_free(density_grid *grid) {
    line_map_free(&grid->map);
    list_free(&grid->lines);
    list_free(&grid->nodes);
    list_free(&grid->bodies);
    list_free(&grid->previous);
    list_free(&grid->queue);
}

static quad_int place_of(const density_grid *grid, int node) {
    const int *line = grid->map.places.at[node / LANES].at;
    return (quad_int){line[0] * LANES + node % LANES, line[1], line[2], 0};
}

static vec3 position_at(const density_grid *grid, quad_int place) { return cell_sample_point(place) * grid->spacing; }

vec3 density_position(const density_grid *grid, int node) { return position_at(grid, place_of(grid, node)); }

/* A point's cube of nodes, as in geometry/spatial/cube.h, and how far across it the point is. */
static quad_int cube_round(const density_grid *grid, vec3 point, vec3 *share) {
    vec3 in_nodes = point / (grid->spacing + (quad){0, 0, 0, 1});
    quad_int cube = cube_of(in_nodes);
    *share = in_nodes + vec3_all(0.5F) - __builtin_convertvector(cube, vec3);
    return cube;
}

/* As cube_corner_cell. A true lane of a comparison is -1. */
INLINE quad_int corner_place(const density_grid *grid, quad_int cube, int corner) {
    quad_int place = cube - 1 + (quad_int){corner & 1, corner >> 1 & 1, corner >> 2, 1};
    return place - (place < 0) + (place >= grid->size);
}

/* ---- The lines: those that particles touch, and one node more all round. ---- */

static bool add_lines(density_grid *grid, const float (*particles)[3], int count) {
    line_map *map = &grid->map;
    line_map_clear(map);
    for (int i = 0; i < count; i++) {
        vec3 share;
        quad_int cube = cube_round(grid, occluders_locate(grid->solids, particles[i]), &share);
        for (int corner = 0; corner < CORNERS; corner++) {
            quad_int place = corner_place(grid, cube, corner);
            int x = int_clamp(place[0] + (corner & 1 ? 1 : -1), 0, grid->size[0] - 1);
            if (!line_map_add(map, x / LANES, place[1], place[2])) return false;
        }
    }
    for (int line = 1, touched = map->places.count; line < touched; line++) {
        const line_place place = map->places.at[line];
        for (int z = int_max(place.at[2] - 1, 0); z <= int_min(place.at[2] + 1, grid->size[2] - 1); z++)
            for (int y = int_max(place.at[1] - 1, 0); y <= int_min(place.at[1] + 1, grid->size[1] - 1); y++)
                if (!line_map_add(map, place.at[0], y, z)) return false;
    }
    return true;
}

static bool lay_out(density_grid *grid) {
    int lines = grid->map.places.count;
    if (lines > INT32_MAX / LANES || !list_renew(&grid->lines, lines) || !list_renew(&grid->nodes, lines * LANES) ||
        !list_renew(&grid->previous, lines * LANES) || !list_reserve(&grid->queue, lines * LANES))
        return false;
    memset(grid->nodes.at, 0, (size_t)grid->nodes.count * sizeof *grid->nodes.at);
    for (int line = 1; line < lines; line++) {
        vec3 first = density_position(grid, line * LANES), last = density_position(grid, line * LANES + LANES - 1);
        line_map_neighbours(&grid->map, line, grid->lines.at[line].next);
        grid->lines.at[line].near_occluder =
            occluders_near(grid->solids, (bounds){first - grid->spacing * 1.01F, last + grid->spacing * 1.01F});
    }
    return true;
}

/* Marks the edges from this node that a wall or an occluder cuts, at both their ends. */
static void cut_edges(density_grid *grid, int node) {
    density_node *nodes = grid->nodes.at;
    quad_int place = place_of(grid, node);
    for (int axis = 0; axis < 3; axis++) {
        int low = 2 * axis, high = low + 1, next = density_next(grid, node, high);
        if (place[axis] == 0) nodes[node].cut |= 1U << low;
        bool is_cut = place[axis] >= grid->size[axis] - 1;
        occluder_hit hit;
        if (!is_cut && next >= LANES && grid->lines.at[node / LANES].near_occluder)
            is_cut = occluders_hit(grid->solids, position_at(grid, place), density_position(grid, next), &hit);
        if (!is_cut) continue;
        nodes[node].cut |= 1U << high;
        if (next >= LANES) nodes[next].cut |= 1U << low;
    }
}

/* ---- Volume fraction ---- */

static void add_to_body(density_body *body, vec3 at, float amount) {
    body->volume += amount;
    for (int axis = 0; axis < 3; axis++) body->moment[axis] += (double)amount * at[axis];
}

/* Deposits a particle's volume on those corners of its cube that no occluder hides from it. */
static bool deposit(density_grid *grid, vec3 point) {
    vec3 share;
    quad_int cube = cube_round(grid, point, &share);
    float weights[CORNERS], total = 0;
    int nodes[CORNERS];
    for (int corner = 0; corner < CORNERS; corner++) {
        quad_int place = corner_place(grid, cube, corner);
        occluder_hit hit;
        nodes[corner] = line_map_cell(&grid->map, place[0], place[1], place[2]);
        ASSERT(nodes[corner] >= LANES); /* add_lines made its line */
        weights[corner] = 1;
        for (int axis = 0; axis < 3; axis++) weights[corner] *= corner >> axis & 1 ? share[axis] : 1 - share[axis];
        if (grid->lines.at[nodes[corner] / LANES].near_occluder &&
            occluders_hit(grid->solids, point, position_at(grid, place), &hit))
            weights[corner] = 0;
        total += weights[corner];
    }
    if (total < LEAST_WEIGHT) {
        density_body lone = {.within = point};
        add_to_body(&lone, point, grid->particle_volume);
        return list_push(&grid->bodies, lone);
    }
    for (int corner = 0; corner < CORNERS; corner++)
        grid->nodes.at[nodes[corner]].volume += weights[corner] / total * grid->particle_volume;
    return true;
}

static void blur(density_grid *grid) {
    density_node *nodes = grid->nodes.at;
    float node_volume = grid->spacing[0] * grid->spacing[1] * grid->spacing[2], *before = grid->previous.at;
    for (int node = 0; node < grid->nodes.count; node++) nodes[node].fraction = nodes[node].volume / node_volume;
    for (int side = 0; side < SIDES; side += 2) {
        for (int node = 0; node < grid->nodes.count; node++) before[node] = nodes[node].fraction;
        for (int node = LANES; node < grid->nodes.count; node++)
            nodes[node].fraction =
                before[node] / 2 +
                (before[density_reach(grid, node, side)] + before[density_reach(grid, node, side + 1)]) / 4;
    }
}

static void find_levels(density_grid *grid) {
    density_node *nodes = grid->nodes.at;
    float *before = grid->previous.at;
    for (int node = 0; node < grid->nodes.count; node++)
        nodes[node].level = float_min(PEAK_RATIO * nodes[node].fraction, BULK_LEVEL);
    for (int side = 0; side < SIDES; side += 2) {
        for (int node = 0; node < grid->nodes.count; node++) before[node] = nodes[node].level;
        for (int node = LANES; node < grid->nodes.count; node++)
            nodes[node].level = float_max(before[node], float_max(before[density_reach(grid, node, side)],
                                                                  before[density_reach(grid, node, side + 1)]));
    }
}

/* ---- Bodies ---- */

/* A flood fill: each queued node, from `head` on, gives its body to the neighbours that have none, and queues them. */
static void spread(density_grid *grid, int head, bool inside_only) {
    density_node *nodes = grid->nodes.at;
    for (; head < grid->queue.count; head++)
        for (int side = 0, node = grid->queue.at[head]; side < SIDES; side++) {
            int next = density_reach(grid, node, side);
            if (nodes[next].body || !(inside_only ? density_is_inside(&nodes[next]) : nodes[next].fraction > 0))
                continue;
            ASSERT(grid->queue.count < grid->nodes.count); /* no node is queued twice */
            nodes[next].body = nodes[node].body;
            grid->queue.at[grid->queue.count++] = next;
        }
}

static bool find_bodies(density_grid *grid) {
    density_node *nodes = grid->nodes.at;
    grid->queue.count = 0;
    for (int node = LANES; node < grid->nodes.count; node++) {
        if (nodes[node].body || !density_is_inside(&nodes[node])) continue;
        nodes[node].body = grid->bodies.count;
        if (!list_push(&grid->bodies, ((density_body){.within = density_position(grid, node)}))) return false;
        grid->queue.at[grid->queue.count++] = node;
        spread(grid, grid->queue.count - 1, true);
    }
    /* Nodes outside the isosurface hold liquid too, which counts towards the nearest body. */
    spread(grid, 0, false);
    for (int node = LANES; node < grid->nodes.count; node++)
        if (nodes[node].volume > 0)
            add_to_body(&grid->bodies.at[nodes[node].body], density_position(grid, node), nodes[node].volume);
    return true;
}

bool density_build(density_grid *grid, const float (*particles)[3], int count) {
    if (!add_lines(grid, particles, count) || !lay_out(grid) || !list_renew(&grid->bodies, 1)) return false;
    grid->bodies.at[DENSITY_NO_BODY] = (density_body){0};
    for (int node = LANES; node < grid->nodes.count; node++) cut_edges(grid, node);
    for (int i = 0; i < count; i++)
        if (!deposit(grid, occluders_locate(grid->solids, particles[i]))) return false;
    blur(grid);
    find_levels(grid);
    return find_bodies(grid);
}
