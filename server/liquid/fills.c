/* Every cell of a fill gets the same pattern of particles, so that the liquid starts evenly dense and at rest. */
#include "base/random.h"
#include "liquid/supply.h"

enum { MOST_PER_CELL = 64 };

/* How far a particle strays from the pattern, as a share of the spacing of the pattern's layers. */
static const float JITTER = 0.5F;

/* A rank-1 lattice: point i is i x steps / count, modulo the cell. Each point has a layer of its own along every axis,
 * so a fill's volume is right to a small part of a cell wherever its sides lie. */
typedef struct {
    int count, steps[3];
} pattern;

static int shortest_gap_squared(const pattern *points, int dimensions) {
    int shortest = INT32_MAX;
    for (int i = 1; i < points->count; i++) {
        int squared = 0;
        for (int axis = 0; axis < int_min(dimensions, 3); axis++) {
            int along = i * points->steps[axis] % points->count;
            if (along == 0) return 0; /* two points in one layer */
            along = int_min(along, points->count - along);
            squared += along * along;
        }
        shortest = int_min(shortest, squared);
    }
    return shortest;
}

static pattern most_even_pattern(int count, int dimensions) {
    pattern best = {count, {1, 1, 1}};
    for (int y = 1; y < count; y++)
        for (int z = 1; z < count; z++) {
            pattern trial = {count, {1, y, z}};
            if (shortest_gap_squared(&trial, dimensions) > shortest_gap_squared(&best, dimensions)) best = trial;
        }
    return best;
}

typedef struct {
    liquid *water;
    vec3 in_cell[MOST_PER_CELL];
    uint64_t random_key;
    bool adding; /* the first time through only counts, so that memory is asked for once */
    int64_t count;
} seeding;

static void add(seeding *seeds, const fill_def *fill, vec3 position) {
    position = quad_clamp(position, seeds->water->inside.low, seeds->water->inside.high);
    if (liquid_excludes(seeds->water, position)) return;
    seeds->count++;
    if (seeds->adding) particles_add(&seeds->water->particles, position, position, vec3_of(fill->velocity));
}

/* Where fills overlap, the first by name has the liquid. */
static bool in_earlier_fill(const liquid_def *def, const fill_def *fill, const double point[3]) {
    for (const fill_def *earlier = def->fills; earlier < fill; earlier++)
        if (volume_contains(&earlier->shape, point)) return true;
    return false;
}

/* Returns whether any point of the cell's pattern lies in the fill. */
static bool seed_cell(seeding *seeds, const fill_def *fill, quad_int cell) {
    const liquid_def *def = seeds->water->def;
    bool any = false;
    for (int i = 0; i < def->particles_per_cell; i++) {
        vec3 position = __builtin_convertvector(cell, vec3) + seeds->in_cell[i];
        double point[3];
        domain_point_to_metres(&seeds->water->grid.box, position, point);
        if (!volume_contains(&fill->shape, point)) continue;
        any = true;
        if (in_earlier_fill(def, fill, point)) continue;
        vec3 stray = random_offset(random_at(seeds->random_key, (uint64_t)seeds->count));
        vec3 strayed = position + stray * (JITTER / (float)def->particles_per_cell);
        domain_point_to_metres(&seeds->water->grid.box, strayed, point);
        add(seeds, fill,
            volume_contains(&fill->shape, point) ? strayed : position); /* a thin wall may lie just beyond */
    }
    return any;
}

static void seed_fill(seeding *seeds, const fill_def *fill) {
    const domain *box = &seeds->water->grid.box;
    volume around = supply_bounds_inside(&fill->shape, box);
    vec3 last = {(float)box->cells[0] - 0.5F, (float)box->cells[1] - 0.5F, (float)box->cells[2] - 0.5F, 0};
    vec3 from = domain_point_to_cells(box, around.min), to = domain_point_to_cells(box, around.max);
    quad_int low = __builtin_convertvector(quad_clamp(from, vec3_all(0), last), quad_int);
    quad_int high = __builtin_convertvector(quad_clamp(to, vec3_all(0), last), quad_int);
    bool any = false;
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1] && seeds->count <= seeds->water->most_particles; y++)
            for (int x = low[0]; x <= high[0]; x++) any |= seed_cell(seeds, fill, (quad_int){x, y, z, 0});
    if (!any) add(seeds, fill, quad_clamp((from + to) / 2, vec3_all(0.01F), last + vec3_all(0.49F)));
}

static void seed_all(seeding *seeds) {
    seeds->count = 0;
    for (int i = 0; i < seeds->water->def->fill_count; i++) seed_fill(seeds, &seeds->water->def->fills[i]);
}

drench_status fills_seed(liquid *water, const compute *cpu, fault *why) {
    seeding seeds = {.water = water, .random_key = random_at(water->seed, RANDOM_FILL)};
    pattern points = most_even_pattern(water->def->particles_per_cell, water->grid.box.dimensions);
    for (int i = 0; i < points.count; i++)
        for (int axis = 0; axis < 3; axis++)
            seeds.in_cell[i][axis] = ((float)(i * points.steps[axis] % points.count) + 0.5F) / (float)points.count;
    seed_all(&seeds);
    drench_status status = supply_reserve(water, (double)seeds.count, why);
    if (status != DRENCH_OK) return status;
    particles_claim(&water->particles, (int)seeds.count, cpu);
    seeds.adding = true;
    seed_all(&seeds);
    return DRENCH_OK;
}
