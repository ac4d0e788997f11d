/* A sink is surveyed by a lattice of rays from each side. A patch dS with the normal n shows |n_a| dS to the rays along
 * axis a, and the sum of n_a² is 1. So rays that are weighted by |n_a| add up to the area. */
#include "liquid/sink_opening.h"

#include "liquid/supply.h"

/* Each way across a side. A ring of rays with no area goes round them, so that a narrow margin is seen too. */
enum { RAYS = 8 };
static const double MARGIN = 0.25; /* cells */

/* Cells, in mean width. The grid resolves the flow into an opening that is wider. */
static const double NARROW = 4.5;

/* In front of a patch, where its head is looked for. */
enum { HEAD_CELLS = 4 };

typedef struct {
    const liquid *water;
    const liquid_boundary *surfaces;
    const volume *shape;
    volume inside; /* its bounding box in the domain */
    double low[3], high[3];
} survey;

/* What is open of the sink, seen from one side. Lengths are cells. */
typedef struct {
    bounds reach;       /* of the rays that met it */
    double area;        /* square to them */
    double flow;        /* m/s x cells² */
    double wet_area;    /* that this goes through */
    bool is_compressed; /* see liquid.compressed */
    int fewest_shells;
} aspect;

/* m/s: Torricelli's speed at a point of the sink. By Bernoulli, p / density + v² / 2 - g . x is the same all along the
 * way there. Some is lost near the opening, so this takes the most that any liquid cell in front of it has. */
static double speed_into(const survey *sink, vec3 point, vec3 normal, bool *is_compressed) {
    const liquid *water = sink->water;
    const liquid_grid *grid = &water->grid;
    double most = 0;
    for (int i = 0; i < HEAD_CELLS; i++) {
        const vec3 ahead = point + normal * ((float)i + 0.5F);
        if (quad_bits((ahead < 0) | (ahead > domain_size(&grid->box)))) break;
        const int cell = grid_cell_at(grid, ahead), lane = grid_lane_of(cell);
        if (cell < LANES || !grid_is_liquid(grid, cell)) continue;
        const vec3 centre = cell_sample_point(grid_cell_place(grid, cell));
        if (sink->surfaces &&
            sink->surfaces->blocks(sink->surfaces->context, point + normal * (2 * LIQUID_FLUSH), centre))
            continue;
        *is_compressed |= water->surplus > 0 && water->compressed.at[cell / LANES] >> lane & 1;
        const grid_line *line = grid_line_of(grid, cell);
        vec3 velocity = vec3_all(0);
        for (int side = 0; side < 2 * grid->box.dimensions; side++)
            velocity[side / 2] += line->velocity[side][lane] / 2;
        most = fmax(most, line->pressure[lane] / water->params.def->density + vec3_dot(velocity, velocity) / 2 +
                              grid->box.cell * vec3_dot(water->params.gravity, point - centre));
    }
    return sqrt(2 * most);
}

/* `start` gives the ray's place across the side, in metres. `area` is in cells². */
static void cast_ray(const survey *sink, int side, double start[3], double area, aspect *seen) {
    const domain *box = &sink->water->grid.box;
    const int axis = side / 2;
    const double ends[2] = {sink->low[axis] - box->cell, sink->high[axis] + box->cell};
    double end[3] = {start[0], start[1], start[2]};
    start[axis] = ends[side % 2];
    end[axis] = ends[!(side % 2)];
    volume_hit hit;
    if (!volume_first_hit(sink->shape, box->dimensions, start, end, &hit)) return;
    end[axis] = start[axis] + hit.share * (end[axis] - start[axis]);
    vec3 point = domain_point_to_cells(box, end);
    if (!sink_point_enters(box, &point)) return;
    const vec3 normal = vec3_of(hit.normal), lift = normal * (2 * LIQUID_FLUSH), before = point + lift;
    if (quad_bits((before < 0) | (before > domain_size(box))) || liquid_excludes(&sink->water->params, before)) return;
    const double facing = fabs(hit.normal[axis]);
    if (sink->surfaces && facing >= M_SQRT1_2)
        seen->fewest_shells =
            int_min(seen->fewest_shells, sink->surfaces->count_shells(sink->surfaces->context, before, point - lift));
    if (area == 0) return;
    seen->reach = bounds_with(seen->reach, point);
    seen->area += area;
    const double speed = speed_into(sink, point, normal, &seen->is_compressed);
    seen->flow += area * facing * speed;
    if (speed > 0) seen->wet_area += area * facing;
}

/* Returns its mean width: its area over its length. */
static double survey_side(const survey *sink, int side, aspect *seen) {
    const domain *box = &sink->water->grid.box;
    int across[2] = {0}, count = 0;
    double spacing[2] = {0}, area = 1;
    *seen = (aspect){.reach = bounds_none(), .fewest_shells = INT32_MAX};
    for (int axis = 0; axis < 3; axis++) {
        if (axis == side / 2 || axis >= box->dimensions) continue;
        spacing[count] = (sink->inside.max[axis] - sink->inside.min[axis]) / RAYS;
        if (spacing[count] <= 0) return 0;
        area *= spacing[count] / box->cell;
        across[count++] = axis;
    }
    for (int ray = 0; ray < (count == 2 ? RAYS + 2 : 1) * (RAYS + 2); ray++) {
        const int steps[2] = {ray % (RAYS + 2), ray / (RAYS + 2)};
        double start[3] = {0}, own = area;
        for (int i = 0; i < count; i++) {
            const double margin = fmin(MARGIN * box->cell, spacing[i] / 2);
            start[across[i]] = sink->inside.min[across[i]] +
                               fmin(fmax((steps[i] - 0.5) * spacing[i], margin), RAYS * spacing[i] - margin);
            if (steps[i] == 0 || steps[i] > RAYS) own = 0;
        }
        cast_ray(sink, side, start, own, seen);
    }
    double length = 0;
    for (int i = 0; i < count; i++)
        length = fmax(length, seen->reach.high[across[i]] - seen->reach.low[across[i]] + spacing[i] / box->cell);
    return count == 2 && seen->area > 0 ? seen->area / length : seen->area;
}

/* m³/s. Creeping flow through a hole or a slot takes a head of b v, and that comes out of v² / 2. For a round hole
 * b = 3 pi nu / radius, and for a slot 32 nu / (pi width). A disc's mean width is pi / 2 radii. */
static double flow_through(const liquid *water, const aspect *seen, double width) {
    const domain *box = &water->grid.box;
    const double shape = box->dimensions == 2 ? 32 / M_PI : 1.5 * M_PI * M_PI;
    const double b = shape * water->params.def->viscosity / water->params.def->density / (width * box->cell);
    const double ideal = seen->flow / seen->wet_area;
    return (sqrt(b * b + ideal * ideal) - b) * seen->wet_area * box->cell * box->cell;
}

sink_opening sink_opening_of(const liquid *water, const liquid_boundary *surfaces, const volume *shape) {
    const domain *box = &water->grid.box;
    survey sink = {
        .water = water, .surfaces = surfaces, .shape = shape, .inside = volume_bounds_in_domain(shape, box, 0)};
    volume_bounds(shape, sink.low, sink.high);
    sink_opening opening = {0};
    double widest = 0;
    bool is_compressed = false;
    for (int side = 0; side < 2 * box->dimensions; side++) {
        aspect seen;
        const double width = survey_side(&sink, side, &seen);
        if (seen.fewest_shells < INT32_MAX) opening.own_shells = int_max(opening.own_shells, seen.fewest_shells);
        is_compressed |= seen.is_compressed;
        if (seen.flow == 0) continue;
        widest = fmax(widest, width);
        opening.flow += flow_through(water, &seen, width);
    }
    /* Sealed liquid has no true pressure, and all that it is fed must leave. */
    if (is_compressed) opening.flow = fmax(opening.flow, water->surplus);
    opening.is_metered = opening.flow > 0 && widest < NARROW;
    return opening;
}
