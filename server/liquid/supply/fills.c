#include "liquid/supply/fills.h"

#include "liquid/supply/fill_pattern.h"
#include "math/random.h"

/* The width of the box in which a particle is moved at random from the pattern, over the spacing of the pattern's
 * layers. Tuned by eye: more hides the pattern, and makes the volume fraction less even. */
static const float FILL_JITTER = 0.5F;

typedef struct {
    const liquid_params *params;
    particles *all;
    fill_pattern pattern;
    uint64_t random_key;
    bool adding; /* the first time through only counts, so that memory is asked for once */
    int64_t count;
} seeding;

/* Returns whether a particle can start at this point. One that is flush with a prescribed boundary is on neither side
 * of it to within rounding, and would have no clear path. So it is lifted off, along an axis and within the fill. */
static bool find_room(const liquid_params *params, const fill_def *fill, vec3 *position) {
    const liquid_boundary *boundary = liquid_inner_boundary(params);
    vec3 foot;
    if (!boundary || !boundary->nearest(boundary->context, *position, LIQUID_FLUSH / 2, &foot)) return true;
    if (liquid_excludes(params, *position)) return false;
    for (int side = 0; side < 2 * params->box.dimensions; side++) {
        vec3 lifted = *position;
        double point[3];
        lifted[side / 2] += (side & 1 ? 2 : -2) * LIQUID_FLUSH;
        lifted = quad_clamp(lifted, params->within_walls.low, params->within_walls.high);
        domain_point_to_metres(&params->box, lifted, point);
        if (!volume_contains(&fill->shape, point) ||
            boundary->nearest(boundary->context, lifted, LIQUID_FLUSH / 2, &foot))
            continue;
        *position = lifted;
        return true;
    }
    return false;
}

static void add(seeding *seeds, const fill_def *fill, vec3 position) {
    position = quad_clamp(position, seeds->params->within_walls.low, seeds->params->within_walls.high);
    if (!find_room(seeds->params, fill, &position)) return;
    seeds->count++;
    if (seeds->adding) particles_add(seeds->all, position, position, vec3_of(fill->velocity));
}

/* Where fills overlap, the first by name has the liquid. */
static bool in_earlier_fill(const liquid_def *def, const fill_def *fill, const double point[3]) {
    for (const fill_def *earlier = def->fills; earlier < fill; earlier++)
        if (volume_contains(&earlier->shape, point)) return true;
    return false;
}

/* Returns whether any point of the cell's pattern lies in the fill. */
static bool seed_cell(seeding *seeds, const fill_def *fill, quad_int cell) {
    const liquid_def *def = seeds->params->def;
    bool any = false;
    for (int i = 0; i < def->particles_per_cell; i++) {
        vec3 position = __builtin_convertvector(cell, vec3) + seeds->pattern.in_cell[i];
        double point[3];
        domain_point_to_metres(&seeds->params->box, position, point);
        if (!volume_contains(&fill->shape, point)) continue;
        any = true;
        if (in_earlier_fill(def, fill, point)) continue;
        vec3 jitter = random_offset(random_at(seeds->random_key, (uint64_t)seeds->count));
        vec3 jittered = position + jitter * (FILL_JITTER / (float)def->particles_per_cell);
        domain_point_to_metres(&seeds->params->box, jittered, point);
        /* The jitter may not leave the fill, since a thin boundary may lie just beyond it. */
        add(seeds, fill, volume_contains(&fill->shape, point) ? jittered : position);
    }
    return any;
}

static void seed_fill(seeding *seeds, const fill_def *fill) {
    quad_int low, high;
    const vec3 lone = fill_cells(&fill->shape, &seeds->params->box, &low, &high);
    bool any = false;
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1] && seeds->count <= seeds->params->most_particles && !host_has_stopped(); y++)
            for (int x = low[0]; x <= high[0]; x++) any |= seed_cell(seeds, fill, (quad_int){x, y, z, 0});
    if (!any) add(seeds, fill, lone); /* it is too small to hold a point of the pattern */
}

static void seed_all(seeding *seeds) {
    seeds->count = 0;
    for (int i = 0; i < seeds->params->def->fill_count; i++) seed_fill(seeds, &seeds->params->def->fills[i]);
}

drench_status fills_seed(const liquid_params *params, particles *all, const compute *cpu, fault *why) {
    seeding seeds = {.params = params, .all = all, .random_key = random_at(params->seed, RANDOM_FILL)};
    seeds.pattern = fill_pattern_of(params->def->particles_per_cell, params->box.dimensions);
    seed_all(&seeds);
    drench_status status = particles_reserve_within_limit(all, params, (double)seeds.count, why);
    if (status != DRENCH_OK) return status;
    particles_prefault(all, (int)seeds.count, cpu);
    seeds.adding = true;
    seed_all(&seeds);
    return host_check(why);
}
