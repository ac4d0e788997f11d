/* What the scene's probes read, once in each frame. Points and lengths are in cells, unless a comment says otherwise.
 */
#include "base/host.h"
#include "math/trig.h"
#include "solid/cloth/view.h"
#include "world/world_internal.h"

/* ---- Depth: the particles in a column round the vertical, each weighted as the grid would weight it ---- */

/* A particle's weight for a point, along one axis: a tent that reaches one cell out, with its mirror image in a wall.
 */
static float weight_along(const domain *box, int axis, float particle, float point) {
    float weight = float_max(1 - fabsf(particle - point), 0);
    if (!domain_is_open(box, 2 * axis)) weight += float_max(1 - (particle + point), 0);
    if (!domain_is_open(box, 2 * axis + 1))
        weight += float_max(1 - (2 * (float)box->cells[axis] - particle - point), 0);
    return weight;
}

/* Cells. A layer of a column that is closer to an obstacle moves out to this, where more particles are in sight. Tuned
 * by eye. */
static const float COLUMN_CLEARANCE = 0.5F;

/* The vertical through a depth probe, in cells. */
typedef struct {
    int axis;   /* that it runs most along */
    vec3 start; /* where it has 0 on that axis */
    vec3 slope; /* for each cell along that axis */
} plumb_line;

/* A point within half a cell of a side is taken to be half a cell inside it. */
static plumb_line plumb_line_at(const domain *box, const double at[3], const double down[3]) {
    plumb_line line = {0};
    for (int axis = 1; axis < 3; axis++)
        if (fabs(down[axis]) > fabs(down[line.axis])) line.axis = axis;
    const double height = domain_to_cells(box, line.axis, at[line.axis]);
    for (int axis = 0; axis < 3; axis++) {
        const double slope = down[axis] / down[line.axis], place = domain_to_cells(box, axis, at[axis]);
        const double inside = fmin(fmax(place, 0.5), box->cells[axis] - 0.5);
        const bool moves_in = axis != line.axis && fabs(inside - place) <= 1;
        line.slope[axis] = (float)slope;
        line.start[axis] = (float)((moves_in ? inside : place) - slope * height);
    }
    return line;
}

static float weight_in_column(const domain *box, const plumb_line *line, vec3 point, vec3 particle) {
    float weight = 1;
    for (int axis = 0; axis < box->dimensions; axis++) {
        if (point[axis] < 0 || point[axis] > (float)box->cells[axis]) return 0;
        if (axis != line->axis) weight *= weight_along(box, axis, particle[axis], point[axis]);
    }
    return weight;
}

/* The weight that a ray from the line gathers out to `reach`, for each unit of angle in 3D. `way` is a unit vector. */
static double weight_on_ray(int dimensions, const double way[2], double reach) {
    const double sum = fabs(way[0]) + fabs(way[1]), product = fabs(way[0] * way[1]);
    if (dimensions == 2) return reach * (1 - reach / 2);
    return reach * reach * (0.5 - reach * (sum / 3 - reach * product / 4));
}

/* The share of one layer of the column, by weight, that no obstacle hides from the line. */
static double share_in_sight(const world *sim, const plumb_line *line, vec3 point) {
    enum { RAYS = 16 };
    const int dimensions = sim->def->domain.dimensions, count = dimensions == 2 ? 2 : RAYS;
    const int first = dimensions == 2 ? !line->axis : (line->axis + 1) % 3, second = (line->axis + 2) % 3;
    double seen = 0, whole = 0;
    for (int ray = 0; ray < count; ray++) {
        const trig turn = trig_of_degrees(360.0 * (ray + 0.5) / count);
        const double way[2] = {turn.sine, turn.cosine}, reach = 1 / fmax(fabs(way[0]), fabs(way[1]));
        vec3 end = point;
        end[first] += (float)(way[0] * reach);
        end[second] += (float)(way[1] * reach);
        seen +=
            weight_on_ray(dimensions, way, reach * rigid_clear_share_at_end(&sim->coupler.surfaces.rigid, point, end));
        whole += weight_on_ray(dimensions, way, reach);
    }
    return seen / whole;
}

/* In a narrow gap it goes only to the middle. */
static vec3 move_clear(const world *sim, const plumb_line *line, vec3 point, const rigid_hit *hit) {
    vec3 move = hit->normal * float_max(COLUMN_CLEARANCE - hit->distance, 0);
    move[line->axis] = 0;
    if (vec3_length(move) == 0) return point;
    return point + move * rigid_clear_share_at_end(&sim->coupler.surfaces.rigid, point, point + 2 * move);
}

/* A particle's weight, where obstacles may be. One that is hidden from the line has none, and those in sight stand for
 * the whole layer. Sets *grazes if the line is on a surface there. */
static double weight_in_sight(const world *sim, const plumb_line *line, vec3 particle, bool *grazes) {
    const domain *box = &sim->def->domain;
    vec3 point = line->start + line->slope * particle[line->axis];
    if (quad_bits(quad_max(point - particle, particle - point) > 1 + COLUMN_CLEARANCE)) return 0;
    rigid_hit hit;
    if (sim->solids.rigid_count == 0 ||
        !rigid_nearest_at_end(&sim->coupler.surfaces.rigid, point, (float)M_SQRT2, &hit))
        return weight_in_column(box, line, point, particle);
    *grazes |= hit.distance < LIQUID_FLUSH;
    point = move_clear(sim, line, point, &hit);
    const double weight = weight_in_column(box, line, point, particle);
    if (weight == 0 || rigid_clear_share_at_end(&sim->coupler.surfaces.rigid, point, particle) < 1) return 0;
    const double share = share_in_sight(sim, line, point);
    return share > 0 ? weight / share : 0;
}

/* Particles, by weight. */
static double count_in_column(const world *sim, const plumb_line *line, bool *grazes) {
    const particles *all = &sim->water.particles;
    const vec3 reach = (quad_max(line->slope, -line->slope) + 1) * (TILE_EDGE / 2.0F + 1) + COLUMN_CLEARANCE;
    double count = 0;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        const vec3 middle = __builtin_convertvector(tile->origin, vec3) + vec3_all((TILE_EDGE - 1) / 2.0F);
        const vec3 offset = line->start + line->slope * middle[line->axis] - middle;
        if (quad_bits(quad_max(offset, -offset) > reach)) continue;
        for (int i = tile->begin; i < tile->end; i++)
            count += weight_in_sight(sim, line, vec3_load(all->position, i), grazes);
    }
    return count;
}

/* For a line that runs along a surface: the most that it has when it is moved just off it, each way. */
static double count_beside(const world *sim, const plumb_line *line) {
    const int dimensions = sim->def->domain.dimensions;
    double most = 0;
    for (int ways = 0; ways < (dimensions == 2 ? 2 : 4); ways++) {
        plumb_line moved = *line;
        for (int axis = 0, bit = 0; axis < dimensions; axis++)
            if (axis != line->axis) moved.start[axis] += (ways >> bit++ & 1 ? 2 : -2) * LIQUID_FLUSH;
        most = fmax(most, count_in_column(sim, &moved, &(bool){false}));
    }
    return most;
}

/* m: the liquid in a column about a cell wide, over its area. The column is cut into layers square to one axis, and so
 * its area is a cell's face times the cosine between that axis and gravity. */
static double depth_at(const world *sim, const double at[3]) {
    const domain *box = &sim->def->domain;
    double down[3];
    world_def_down(sim->def, down);
    const plumb_line line = plumb_line_at(box, at, down);
    bool grazes = false;
    double count = count_in_column(sim, &line, &grazes);
    if (grazes) count = count_beside(sim, &line);
    return count * box->cell / sim->def->liquid.particles_per_cell / fabs(down[line.axis]);
}

/* ---- Pressure and volume ---- */

/* Pa, in the last step. It comes from the liquid cells on the point's side of any cloth or wall, each carried to the
 * point as if at rest; with all eight, those corrections cancel. In air it is the air's. */
static double pressure_at(const world *sim, vec3 point) {
    const liquid *water = &sim->water;
    const liquid_grid *grid = &water->grid;
    if (grid_line_count(grid) == 0 || rigid_contains(&sim->coupler.surfaces.rigid, point)) return 0;
    quad_int cube = cube_of(point);
    int cells[CORNERS];
    grid_corner_cells(grid, cube, cells);
    unsigned seen = coupling_visible_corners(&sim->coupler, cube, point);
    double pressure = 0, on_liquid = 0, fraction = 0, on_all = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        if (!(seen >> corner & 1)) continue;
        double weight = 1;
        for (int axis = 0; axis < 3; axis++)
            weight *= 0.5 + (corner >> axis & 1 ? 1 : -1) * (point[axis] - (float)cube[axis]);
        const grid_line *line = grid_line_of(grid, cells[corner]);
        fraction += weight * line->fraction[grid_lane_of(cells[corner])];
        on_all += weight;
        if (!grid_is_liquid(grid, cells[corner])) continue;
        vec3 centre = __builtin_convertvector(cube_corner_cell(cube, corner, grid->box.cells), vec3) + vec3_all(0.5F);
        double head = water->params.def->density * grid->box.cell * vec3_dot(water->params.gravity, point - centre);
        double viscous = line->viscous_pressure[grid_lane_of(cells[corner])] * water->params.solved_share *
                         water->params.def->viscosity / grid->box.cell;
        pressure += weight * (line->pressure[grid_lane_of(cells[corner])] + viscous + head);
        on_liquid += weight;
    }
    if (on_liquid > 0 && fraction > on_all / 2) return pressure / on_liquid;
    return pockets_pressure_at(&water->params, &water->air, __builtin_convertvector(point, quad_int));
}

/* m³. */
static double volume_in(const liquid *water, const volume *shape) {
    enum { BETWEEN_LOOKS = 4096 }; /* particles, between two looks at whether to stop */
    const domain *box = &water->grid.box;
    int count = 0;
    for (int i = 0; i < water->particles.count && (i % BETWEEN_LOOKS || !host_has_stopped()); i++) {
        double point[3];
        domain_point_to_metres(box, vec3_load(water->particles.position, i), point);
        count += volume_contains(shape, point);
    }
    return count * water->params.particle_volume / domain_depth(box);
}

static void read_probe(const world *sim, const probe_def *probe, double value[3]) {
    const domain *box = &sim->def->domain;
    vec3 size = domain_size(box);
    vec3 point = quad_clamp(domain_point_to_cells(box, probe->at), vec3_all(0), size);
    value[0] = value[1] = value[2] = 0;
    if (probe->type == PROBE_DEPTH) value[0] = depth_at(sim, probe->at);
    if (probe->type == PROBE_PRESSURE) value[0] = pressure_at(sim, point);
    if (probe->type == PROBE_VOLUME) value[0] = volume_in(&sim->water, &probe->shape);
    if (probe->type == PROBE_VERTEX) cloth_view_position(&sim->cloths[probe->cloth_index], probe->vertex, value);
    if (box->dimensions == 2) value[2] = 0;
}

void world_read_probes(world *sim) {
    for (int i = 0; i < sim->def->probe_count && !host_has_stopped(); i++)
        read_probe(sim, &sim->def->probes[i], sim->readings.at[i].value);
}

void world_probe_value(const world *sim, int probe_index, double value[3]) {
    memcpy(value, sim->readings.at[probe_index].value, sizeof(probe_reading));
}
