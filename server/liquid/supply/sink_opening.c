#include "liquid/supply/sink_opening.h"

/* Rays each way across a side. Tuned by eye: more measure a partly covered sink better, and cost time in every step. */
enum { SINK_RAYS = 8 };

/* Cells. A ring of rays with no area goes round the others, this far inside the edge, so that a shell that covers
 * all but a narrow margin is not taken to cover the whole side. Tuned by eye. */
static const double RING_MARGIN = 0.25;

/* Cells, in mean width: a narrower opening is metered. Tuned by eye: the grid resolves the flow into a wider one. */
static const double METERED_WIDTH = 4.5;

/* The cells in front of an opening in which its head is looked for. Tuned by eye: more reach past the loss of head
 * near the opening, and may meet unrelated liquid. */
enum { HEAD_CELLS = 4 };

typedef struct {
    const liquid_params *params;
    const liquid_grid *grid;
    const sealed_surplus *surplus;
    const liquid_boundary *boundary; /* or NULL */
    const volume *shape;
    volume inside;          /* the part of its bounding box that is in the domain */
    double low[3], high[3]; /* m: its whole bounding box */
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

/* m/s: Torricelli's speed v at a point of the sink. By Bernoulli, p / ρ + u² / 2 − g · x is the same all along the
 * way there. Some is lost near the opening, so this takes the most that any liquid cell in front of it has. */
static double speed_into(const survey *sink, vec3 point, vec3 normal, bool *is_compressed) {
    const liquid_params *params = sink->params;
    const liquid_grid *grid = sink->grid;
    double most = 0;
    for (int i = 0; i < HEAD_CELLS; i++) {
        const vec3 ahead = point + normal * ((float)i + 0.5F);
        if (quad_bits((ahead < 0) | (ahead > domain_size(&grid->box)))) break;
        const int cell = grid_cell_at(grid, ahead), lane = grid_lane_of(cell);
        if (cell < LANES || !grid_is_liquid(grid, cell)) continue;
        const vec3 centre = cell_sample_point(grid_cell_place(grid, cell));
        if (sink->boundary &&
            sink->boundary->blocks(sink->boundary->context, point + normal * (2 * LIQUID_FLUSH), centre))
            continue;
        *is_compressed |= sink->surplus->flow > 0 && sink->surplus->cells.at[cell / LANES] >> lane & 1;
        const grid_line *line = grid_line_of(grid, cell);
        vec3 velocity = vec3_all(0);
        for (int side = 0; side < 2 * grid->box.dimensions; side++)
            velocity[side / 2] += line->velocity[side][lane] / 2;
        most = fmax(most, line->pressure[lane] / params->def->density + vec3_dot(velocity, velocity) / 2 +
                              grid->box.cell * vec3_dot(params->gravity, point - centre));
    }
    return sqrt(2 * most);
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
            start[across[i]] = sink->inside.min[across[i]] +
                               fmin(fmax((steps[i] - 0.5) * spacing[i], margin), SINK_RAYS * spacing[i] - margin);
            if (steps[i] == 0 || steps[i] > SINK_RAYS) ray_area = 0;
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

sink_opening sink_opening_of(const liquid_params *params, const liquid_grid *grid, const sealed_surplus *surplus,
                             const volume *shape) {
    const domain *box = &params->box;
    survey sink = {.params = params,
                   .grid = grid,
                   .surplus = surplus,
                   .boundary = liquid_inner_boundary(params),
                   .shape = shape,
                   .inside = volume_bounds_in_domain(shape, box, 0)};
    volume_bounds(shape, sink.low, sink.high);
    sink_opening opening = {0};
    double widest = 0;
    bool is_compressed = false;
    for (int side = 0; side < 2 * box->dimensions; side++) {
        side_view seen;
        const double width = survey_side(&sink, side, &seen);
        if (seen.fewest_shells < INT32_MAX) opening.own_shells = int_max(opening.own_shells, seen.fewest_shells);
        is_compressed |= seen.is_compressed;
        if (seen.flow == 0) continue;
        widest = fmax(widest, width);
        opening.flow += flow_through(params, &seen, width);
    }
    /* A sealed region's pressure is only relative to its top, so it gives no head. All of its surplus must leave. */
    if (is_compressed) opening.flow = fmax(opening.flow, surplus->flow);
    opening.is_metered = opening.flow > 0 && widest < METERED_WIDTH;
    return opening;
}
