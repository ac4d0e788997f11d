#include "world/world_def.h"

#include "math/wide.h"
#include "solid/cloth/elastic/stability.h"

#include <math.h>

/* Bytes. A particle has about 150 in the world, 80 in a saved state and 32 in each of the three frames that a recorded
 * run holds. Contacts cannot be foreseen: a vertex has those of a cloth that lies in a few folds. `drench bench` prints
 * what a world really took. */
enum { BYTES_A_PARTICLE = 330, BYTES_A_VERTEX = 1500, BYTES_AT_LEAST = 8 << 20 };

/* Beyond that, for cloth from a mesh: each simulated triangle, in the world and in the scene; and each vertex or
 * triangle that is only shown. */
enum { BYTES_A_TRIANGLE = 680, BYTES_A_PATTERN_TRIANGLE = 250, BYTES_A_SHOWN_ITEM = 120 };

/* And for each vertex that holds liquid, with what it takes to join it to its neighbours. */
enum { BYTES_A_MOIST_VERTEX = 400 };

/* For each value of the scene's JSON, which is a tree while the scene or an edit of it is read, and is kept as text. A
 * motion key has ten, and anything that has a name about twenty. And for each triangle of a mesh that is not cloth,
 * with its file. */
enum { BYTES_A_VALUE = 160, VALUES_A_KEY = 10, VALUES_A_THING = 20, BYTES_A_RIGID_TRIANGLE = 200 };

/* For each line of the grid that lies round a fill, and so is in no particle's share; and the cells that the grid
 * reaches beyond the liquid. The second of each is with surface tension. */
static const double BYTES_A_LINE[2] = {1800, 2400}, GRID_MARGIN[2] = {1, 4};

/* The directories of the sparse grids, of which only the pages in use are ever resident. */
static const double BYTES_A_CELL = 0.1;

/* The longest step with liquid, in fall times. A cloth's restoring force is a step late, and liquid sinks into it by
 * the square of this: much longer, and a bag loses volume. Tuned by eye. */
static const double LONGEST_LIQUID_STEP = 0.18;

/* m³ (m² in 2D) of the shape in the domain, taking it to fill its bounding box evenly. */
static double measure_inside(const volume *shape, const domain *box) {
    double low[3], high[3], measure = volume_measure(shape, box->dimensions);
    volume_bounds(shape, low, high);
    for (int axis = 0; axis < box->dimensions && measure > 0; axis++) {
        double end = box->origin[axis] + box->cells[axis] * box->cell;
        measure *= fmax(fmin(high[axis], end) - fmax(low[axis], box->origin[axis]), 0) / (high[axis] - low[axis]);
    }
    return measure;
}

static double pattern_bytes(const cloth_mesh *pattern) {
    if (!pattern) return 0;
    int only_shown =
        pattern->given_vertices - pattern->vertex_count + pattern->given_triangles - pattern->triangle_count;
    return (double)BYTES_A_PATTERN_TRIANGLE * pattern->triangle_count + (double)BYTES_A_SHOWN_ITEM * only_shown;
}

/* Of a cloth that may be far over the limit. */
static double vertices_of(const cloth_def *cloth) {
    const cloth_shape *shape = &cloth->shape;
    return shape->mesh ? shape->mesh->vertex_count : (double)shape->resolution[0] * shape->resolution[1];
}

static double thing_bytes(const volume *shape, int keys) {
    const double values = VALUES_A_THING + (double)VALUES_A_KEY * keys;
    const double triangles = shape->type == VOLUME_MESH && shape->mesh ? mesh_given(shape->mesh)->triangle_count : 0;
    return BYTES_A_VALUE * values + BYTES_A_RIGID_TRIANGLE * triangles;
}

static double cloth_bytes(const cloth_def *cloth) {
    const double points = cloth->shape.point_count + (cloth->positions ? vertices_of(cloth) : 0);
    double bytes = BYTES_A_VALUE * (VALUES_A_THING + 4 * points) + pattern_bytes(cloth->shape.mesh);
    for (const pin_def *pin = cloth->pins; pin < cloth->pins + cloth->pin_count; pin++)
        bytes += thing_bytes(&pin->region, pin->motion.key_count) + (double)BYTES_A_VALUE * pin->vertex_count;
    return bytes;
}

double world_def_bytes(const world_def *def) {
    const liquid_def *liquid = &def->liquid;
    double bytes = 0;
    for (int i = 0; i < liquid->fill_count; i++) bytes += thing_bytes(&liquid->fills[i].shape, 0);
    for (int i = 0; i < liquid->sink_count; i++) bytes += thing_bytes(&liquid->sinks[i].shape, 0);
    for (int i = 0; i < liquid->source_count; i++)
        bytes += thing_bytes(&liquid->sources[i].shape, liquid->sources[i].motion.key_count);
    for (int i = 0; i < def->obstacle_count; i++)
        bytes += thing_bytes(&def->obstacles[i].shape, def->obstacles[i].motion.key_count);
    for (int i = 0; i < def->probe_count; i++) bytes += thing_bytes(&def->probes[i].shape, 0);
    for (int i = 0; i < def->cloth_count; i++) bytes += cloth_bytes(&def->cloths[i]);
    return bytes;
}

/* Bytes: the grid round the fills' boxes. A line is eight cells along x, of which half are spare at either end. */
static double bytes_round_fills(const world_def *def) {
    const domain *box = &def->domain;
    const bool has_tension = liquid_def_resolved_tension(&def->liquid, box->cell, def->gravity) > 0;
    double cells = 0;
    for (int i = 0; i < def->liquid.fill_count; i++) {
        const volume around = volume_bounds_in_domain(&def->liquid.fills[i].shape, box, 0);
        double inner = 1, outer = 1;
        for (int axis = 0; axis < box->dimensions; axis++) {
            const double width = fmax(around.max[axis] - around.min[axis], 0) / box->cell;
            inner *= width;
            outer *= fmin(width + 2 * GRID_MARGIN[has_tension] + (axis == 0 ? LANES : 0), box->cells[axis]);
        }
        cells += fmax(outer - inner, 0);
    }
    return fmin(cells, (double)box->cells[0] * box->cells[1] * box->cells[2]) / LANES * BYTES_A_LINE[has_tension];
}

world_size world_def_estimate(const world_def *def) {
    const domain *box = &def->domain;
    const liquid_def *liquid = &def->liquid;
    world_size size = {.cells = (double)box->cells[0] * box->cells[1] * box->cells[2]};
    double filled = 0, poured = 0;
    for (int i = 0; i < liquid->fill_count; i++) filled += measure_inside(&liquid->fills[i].shape, box);
    for (int i = 0; i < liquid->source_count; i++) {
        const source_def *source = &liquid->sources[i];
        double end = fmin(source->stop, def->duration);
        if (isfinite(end)) poured += source->rate * fmax(end - source->start, 0);
    }
    double moist_vertices = 0;
    for (const cloth_def *cloth = def->cloths; cloth < def->cloths + def->cloth_count; cloth++) {
        if (cloth->wetness > 0) poured += cloth->wetness * cloth_def_capacity(cloth);
        if (cloth_def_absorbs(cloth)) moist_vertices += vertices_of(cloth);
    }
    double particles_a_unit = liquid->particles_per_cell * domain_depth(box) / (box->cell * box->cell * box->cell);
    double full = size.cells * liquid->particles_per_cell;
    size.starting_particles = round(fmin(filled * particles_a_unit, full));
    size.particles = round(fmin((filled + poured) * particles_a_unit, full));
    for (int i = 0; i < def->cloth_count; i++) size.cloth_vertices += vertices_of(&def->cloths[i]);
    size.memory_bytes = round(BYTES_AT_LEAST + BYTES_A_PARTICLE * size.particles +
                              BYTES_A_VERTEX * size.cloth_vertices + BYTES_A_MOIST_VERTEX * moist_vertices +
                              BYTES_A_CELL * size.cells + bytes_round_fills(def) + world_def_bytes(def));
    for (const cloth_def *cloth = def->cloths; cloth < def->cloths + def->cloth_count; cloth++)
        if (cloth->shape.mesh) size.memory_bytes += (double)BYTES_A_TRIANGLE * cloth->shape.mesh->triangle_count;
    return size;
}

void world_def_down(const world_def *def, double down[3]) {
    const double strength = point_length(def->gravity);
    for (int axis = 0; axis < 3; axis++) down[axis] = strength > 0 ? def->gravity[axis] / strength : -(axis == 1);
}

bool world_def_has_liquid(const world_def *def) {
    for (int i = 0; i < def->cloth_count; i++)
        if (def->cloths[i].wetness > 0 && cloth_def_absorbs(&def->cloths[i])) return true;
    return def->liquid.fill_count > 0 || def->liquid.source_count > 0;
}

double world_def_liquid_step(const world_def *def) {
    return fmin(LONGEST_LIQUID_STEP * liquid_def_fall_time(def->domain.cell, def->gravity),
                liquid_def_capillary_step(&def->liquid, def->domain.cell));
}

double world_def_liquid_blow(const world_def *def) {
    if (!world_def_has_liquid(def)) return 0;
    double speed = 0, head = 0; /* m/s, and m²/s² */
    for (int i = 0; i < def->liquid.fill_count; i++) speed = fmax(speed, point_length(def->liquid.fills[i].velocity));
    for (int i = 0; i < def->liquid.source_count; i++)
        speed = fmax(speed, point_length(def->liquid.sources[i].velocity));
    for (int axis = 0; axis < def->domain.dimensions; axis++)
        head += fabs(def->gravity[axis]) * def->domain.cells[axis] * def->domain.cell;
    return def->liquid.density * (speed * speed + 2 * head);
}

double world_def_substep_rate(const cloth_def *def) {
    double edge = fmin(cloth_def_spacing(def, 0), cloth_def_spacing(def, 1));
    const cloth_material *fabric = &def->material;
    const double stretch = cloth_pair_greater(fabric->stretch), bend = cloth_pair_mean(fabric->bend);
    /* The manual's formula for the limit. 16 B / l² is a plate's stiffness in its shortest wave, beside `stretch`. */
    return SUBSTEP_MARGIN * sqrt((stretch + fabric->shear + 16 * bend / (edge * edge)) / fabric->density) / edge;
}
