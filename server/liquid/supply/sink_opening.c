#include "liquid/supply/sink_opening.h"

#include "math/random.h"

/* Rays each way across a side. Tuned by eye: more measure a sink better in each step, and cost time in every step. */
enum { SINK_RAYS = 8 };

/* Cells. A ring of rays with no area goes round the others, this far inside the edge, so that a shell that covers
 * all but a narrow margin is not taken to cover the whole side. Tuned by eye. */
static const double RING_MARGIN = 0.25;

/* Cells: how far in front of an opening its head is read. Tuned by eye: nearer, the pressure jumps as the void opens
 * and closes, and further, the head may be another wave's. */
enum { HEAD_CELLS = 16 };

/* A gap in front of an opening may be the sink's own void, with a pool pressing in behind it. But liquid there may also
 * be in free flight, and is then left to arrive or to pass by itself. So across a gap, the head is at most this many
 * times the greatest pressure head in that liquid. Tuned by eye: less chokes a drain, and more draws on a stream. */
static const double HEAD_OVER_PRESSURE = 10;

/* Cells of head: a guard, over what the tolerance of the pressure leaves in liquid that has none. */
static const double UNSURE_HEAD = 0.01;

/* The additive sequence R2 (Roberts 2018), in 64-bit fractions. It moves the rays from step to step. */
static const uint64_t PHASE_STEPS[2] = {0xC13FA9A902A6328F, 0x91E10DA5C79E7B1C};

typedef struct {
    const liquid_params *params;
    const liquid_grid *grid;
    const sealed_surplus *surplus;
    const liquid_boundary *boundary; /* or NULL */
    const volume *shape;
    volume inside;          /* the part of its bounding box that is in the domain */
    double low[3], high[3]; /* m: its whole bounding box */
    double phase[2];        /* 0 to 1: where the rays lie in their squares, in this step */
} survey;

/* What is open of the sink, as seen from one side. */
typedef struct {
    bounds reach;       /* cells: of the points where rays met it */
    double area;        /* cells², at right angles to the rays */
    double flow;        /* m/s × cells²: S v̄ */
    double wet_area;    /* cells²: S */
    bool is_compressed; /* it drains a sealed region that has a surplus */
    int fewest_shells;  /* flush with it, at any ray */
} side_view;

/* The liquid cell that holds the point `ahead`, or 0 if there is none or a boundary hides it from `from`. */
static int liquid_cell_in_sight(const survey *sink, vec3 from, vec3 ahead) {
    const liquid_grid *grid = sink->grid;
    if (quad_bits((ahead < 0) | (ahead > domain_size(&grid->box)))) return 0;
    const int cell = grid_cell_at(grid, ahead);
    if (cell < LANES || !grid_is_liquid(grid, cell)) return 0;
    /* A cell's liquid is on its centre's side of any shell, unless that centre is buried. */
    const bool is_buried = grid_line_of(grid, cell)->buried >> grid_lane_of(cell) & 1;
    const vec3 within = is_buried ? ahead : cell_sample_point(grid_cell_place(grid, cell));
    return sink->boundary && sink->boundary->blocks(sink->boundary->context, from, within) ? 0 : cell;
}

/* m/s: how fast a cell's liquid comes towards an opening that has this normal. */
static float approach_speed(const liquid_grid *grid, int cell, vec3 normal) {
    float speed = 0;
    for (int side = 0; side < 2 * grid->box.dimensions; side++)
        speed -= grid_line_of(grid, cell)->velocity[side][grid_lane_of(cell)] / 2 * normal[side / 2];
    return float_max(speed, 0);
}

/* m/s: Torricelli's speed v at a point of the sink. By Bernoulli, p / ρ + u² / 2 − g · x is the same all along the
 * way there. The grid does not resolve the flow near the opening, so the head is read at the furthest cell of the
 * liquid in front of it. */
static double speed_into(const survey *sink, vec3 point, vec3 normal, bool *is_compressed) {
    const liquid_grid *grid = sink->grid;
    int furthest = 0;
    bool touches = false;
    double most_pressure = 0;
    for (int i = 0; i < HEAD_CELLS; i++) {
        const int cell =
            liquid_cell_in_sight(sink, point + normal * (2 * LIQUID_FLUSH), point + normal * ((float)i + 0.5F));
        if (!cell && !furthest && (float)i < SINK_CATCHMENT) continue;
        if (!cell) break;
        touches |= i == 0;
        most_pressure = fmax(most_pressure, grid_line_of(grid, cell)->pressure[grid_lane_of(cell)]);
        furthest = cell;
    }
    if (!furthest) return 0;
    const int lane = grid_lane_of(furthest);
    *is_compressed |= sink->surplus->flow > 0 && sink->surplus->cells.at[furthest / LANES] >> lane & 1;
    const double speed = approach_speed(grid, furthest, normal);
    const vec3 way = point - cell_sample_point(grid_cell_place(grid, furthest));
    const double head = grid_line_of(grid, furthest)->pressure[lane] / sink->params->def->density + speed * speed / 2 +
                        grid->box.cell * vec3_dot(sink->params->gravity, way);
    /* Surface tension alone may give liquid in flight a pressure of up to about σ / h. */
    const double fall_speed = liquid_fall_speed(sink->params);
    const double in_flight =
        sink->params->tension / grid->box.cell + UNSURE_HEAD * sink->params->def->density * fall_speed * fall_speed;
    const double pressing = fmax(most_pressure - in_flight, 0);
    const double most = touches ? INFINITY : HEAD_OVER_PRESSURE * pressing / sink->params->def->density;
    return sqrt(2 * fmin(fmax(head, 0), most));
}

/* Adds what one ray meets to `seen`. `start` gives its place across the side, in metres, and `area` is its share of
 * the side, in cells². */
static void cast_ray(const survey *sink, int side, double start[3], double area, side_view *seen) {
    const domain *box = &sink->params->box;
    const int axis = side / 2;
    const double ends[2] = {sink->low[axis] - box->cell, sink->high[axis] + box->cell};
    double end[3] = {start[0], start[1], start[2]};
    start[axis] = ends[side % 2];
    end[axis] = ends[!(side % 2)];
    volume_hit hit;
    if (!volume_first_hit(sink->shape, box->dimensions, start, end, &hit)) return;
    end[axis] = start[axis] + hit.fraction * (end[axis] - start[axis]);
    vec3 point = domain_point_to_cells(box, end);
    if (!sink_clamp_to_domain(box, &point)) return;
    const vec3 normal = vec3_of(hit.normal), lift = normal * (2 * LIQUID_FLUSH), before = point + lift;
    if (quad_bits((before < 0) | (before > domain_size(box))) || liquid_excludes(sink->params, before)) return;
    const double facing = fabs(hit.normal[axis]);
    /* Shells are counted only where the surface faces the ray within 45 degrees. */
    if (sink->boundary && facing >= M_SQRT1_2)
        seen->fewest_shells =
            int_min(seen->fewest_shells, sink->boundary->count_shells(sink->boundary->context, before, point - lift));
    if (area == 0) return;
    seen->reach = bounds_with(seen->reach, point);
    seen->area += area;
    const double speed = speed_into(sink, point, normal, &seen->is_compressed);
    seen->flow += area * facing * speed;
    if (speed > 0) seen->wet_area += area * facing;
}

/* Casts the rays from one side. Returns the opening's mean width, in cells: its area over its length. */
static double survey_side(const survey *sink, int side, side_view *seen) {
    const domain *box = &sink->params->box;
    int across[2] = {0}, count = 0;
    double spacing[2] = {0}, area = 1;
    *seen = (side_view){.reach = bounds_none(), .fewest_shells = INT32_MAX};
    for (int axis = 0; axis < 3; axis++) {
        if (axis == side / 2 || axis >= box->dimensions) continue;
        spacing[count] = (sink->inside.max[axis] - sink->inside.min[axis]) / SINK_RAYS;
        if (spacing[count] <= 0) return 0;
        area *= spacing[count] / box->cell;
        across[count++] = axis;
    }
    for (int ray = 0; ray < (count == 2 ? SINK_RAYS + 2 : 1) * (SINK_RAYS + 2); ray++) {
        const int steps[2] = {ray % (SINK_RAYS + 2), ray / (SINK_RAYS + 2)};
        double start[3] = {0}, ray_area = area;
        for (int i = 0; i < count; i++) {
            const double margin = fmin(RING_MARGIN * box->cell, spacing[i] / 2);
            const double offset = (steps[i] - 1 + sink->phase[i]) * spacing[i];
            const bool is_on_ring = steps[i] == 0 || steps[i] > SINK_RAYS;
            start[across[i]] = sink->inside.min[across[i]] +
                               (is_on_ring ? fmin(fmax(offset, margin), SINK_RAYS * spacing[i] - margin) : offset);
            if (is_on_ring) ray_area = 0;
        }
        cast_ray(sink, side, start, ray_area, seen);
    }
    double length = 0;
    for (int i = 0; i < count; i++)
        length = fmax(length, seen->reach.high[across[i]] - seen->reach.low[across[i]] + spacing[i] / box->cell);
    return count == 2 && seen->area > 0 ? seen->area / length : seen->area;
}

/* m³/s: one side's part of Q. It solves v² / 2 + b v = v̄² / 2. For a round hole b = 3π μ / (ρ radius), and for a
 * slot b = 32 μ / (π ρ width). A disc's mean width is π / 2 radii. */
static double flow_through(const liquid_params *params, const side_view *seen, double width) {
    const domain *box = &params->box;
    const double shape = box->dimensions == 2 ? 32 / M_PI : 1.5 * M_PI * M_PI;
    const double b = shape * params->def->viscosity / params->def->density / (width * box->cell);
    const double ideal = seen->flow / seen->wet_area;
    return (sqrt(b * b + ideal * ideal) - b) * seen->wet_area * box->cell * box->cell;
}

sink_opening sink_opening_of(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                             const sealed_surplus *surplus, double swallowed, const volume *shape) {
    const domain *box = &params->box;
    survey sink = {.params = params,
                   .grid = grid,
                   .surplus = surplus,
                   .boundary = liquid_inner_boundary(params),
                   .shape = shape,
                   .inside = volume_bounds_in_domain(shape, box, 0)};
    volume_bounds(shape, sink.low, sink.high);
    for (int i = 0; i < 2; i++) sink.phase[i] = random_unit((sink_sequence_index(step) + 1) * PHASE_STEPS[i]);
    sink_opening opening = {0};
    bool is_compressed = false;
    for (int side = 0; side < 2 * box->dimensions; side++) {
        side_view seen;
        const double width = survey_side(&sink, side, &seen);
        if (seen.fewest_shells < INT32_MAX) opening.own_shells = int_max(opening.own_shells, seen.fewest_shells);
        is_compressed |= seen.is_compressed;
        if (seen.flow == 0) continue;
        opening.flow += flow_through(params, &seen, width);
    }
    /* A sealed region's pressure is only relative to its top, so it gives no head. All of its surplus must leave. */
    if (is_compressed) opening.flow = fmax(opening.flow, surplus->flow + swallowed);
    return opening;
}
