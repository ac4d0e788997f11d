/* No particle passes through cloth: a path is accepted only once the swept test has found it clear. */
#include "base/random.h"
#include "coupling/coupling.h"

#include <stdatomic.h>

enum {
    GRAIN = 512,
    BATCH = 8,       /* neighbours in the arrays, which are looked at together before one by one */
    MOST_PUSHES = 8, /* of a target, before the particle is taken to be in a crease */
    MOST_NUDGES = 2, /* of those, the ones that only restore the skin */
    CREASE_TRIES = 64,
    RESCUE_REACH = 8, /* cells */
};

/* For each cell that it slides, a film loses this share of its speed. Without it, it skates off a nearly flat sheet. */
static const float FILM_DRAG = 0.1F;

typedef struct {
    coupling *link;
    const liquid_step *step;
    atomic_bool any_pinched;
} barrier;

typedef struct {
    int index;
    bool loose;
    vec3 from, to, velocity;
} traveller;

/* The grid has already brought the liquid that it carries to the cloth's velocity. Loose particles are stopped here. */
static void land(const barrier *wall, traveller *drop, const bin_touch *touch, bool first_touch) {
    vec3 relative = drop->velocity - coupling_velocity_at(wall->link, touch->triangle, touch->weights);
    float leaving = vec3_dot(relative, touch->normal);
    drop->velocity -= touch->normal * float_min(leaving, 0);
    if (!first_touch) return;
    vec3 sliding = relative - touch->normal * leaving;
    float cells = vec3_length(sliding) * wall->step->dt / (float)wall->link->water->grid.box.cell;
    drop->velocity -= sliding * (1 - 1 / (1 + FILM_DRAG * cells));
}

/* Pushes the target out of each triangle that it meets, and tries the new path. Returns whether one was clear; if
 * not, *first is the first triangle that was met. */
static bool push_clear(const barrier *wall, traveller *drop, bin_touch *first) {
    const coupling *link = wall->link;
    vec3 trial = drop->to;
    int clear_paths = 0;
    for (int pushes = 0; pushes < MOST_PUSHES; pushes++) {
        bin_touch touch;
        if (!bins_first_crossed(&link->bins, drop->from, trial, &touch)) {
            drop->to = trial;
            if (clear_paths++ == MOST_NUDGES || !coupling_in_skin(link, trial, &touch)) break;
        }
        if (pushes == 0) *first = touch;
        if (drop->loose) land(wall, drop, &touch, pushes == 0);
        trial += touch.normal * float_max(COUPLING_SKIN - touch.gap, COUPLING_SKIN / 10);
        trial = liquid_keep_inside(link->water->inside, trial, &drop->velocity);
    }
    return clear_paths > 0;
}

/* In a crease it moves with the triangle that it met, or else tries ever closer and more scattered places by it. */
static bool ride(const barrier *wall, traveller *drop, const bin_touch *met) {
    const coupling *link = wall->link;
    const moving_triangle *sweep = &link->sweeps.at[met->triangle];
    vec3 contact = triangle_point(&sweep->end, met->weights);
    uint64_t key =
        random_at(random_at(random_at(link->water->seed, RANDOM_CREASE), wall->step->number), (uint64_t)drop->index);
    drop->velocity = coupling_velocity_at(link, met->triangle, met->weights);
    for (int tries = 0; tries < CREASE_TRIES; tries++) {
        vec3 trial = tries == 0 ? drop->from + contact - triangle_point(&sweep->start, met->weights)
                                : contact + met->normal * (COUPLING_SKIN / (float)(1 << tries % 8));
        if (tries > 8) trial += random_offset(random_at(key, (uint64_t)tries)) * (COUPLING_SKIN * (float)tries / 16);
        drop->to = quad_clamp(trial, link->water->inside.low, link->water->inside.high);
        bin_touch touch;
        if (!bins_first_crossed(&link->bins, drop->from, drop->to, &touch)) return true;
    }
    return false;
}

static void stop_particle(barrier *wall, int index) {
    const particles *all = &wall->link->water->particles;
    traveller drop = {index, all->flags[index] & PARTICLE_LOOSE, vec3_load(all->position, index),
                      vec3_load(all->target, index), vec3_load(all->velocity, index)};
    bin_touch first = {0};
    if (!push_clear(wall, &drop, &first) && !ride(wall, &drop, &first)) {
        all->flags[index] |= PARTICLE_PINCHED;
        atomic_store(&wall->any_pinched, true);
    }
    vec3_store(all->target, index, drop.to);
    vec3_store(all->velocity, index, drop.velocity);
}

static void stop_particles(void *context, int begin, int end) {
    barrier *wall = context;
    const particles *all = &wall->link->water->particles;
    for (int first = begin; first < end; first += BATCH) {
        int last = int_min(first + BATCH, end);
        bounds paths = {vec3_all(INFINITY), vec3_all(-INFINITY)};
        for (int i = first; i < last; i++)
            paths = bounds_with(bounds_with(paths, vec3_load(all->position, i)), vec3_load(all->target, i));
        bool compact = quad_bits(paths.high - paths.low > 2 * TILE_EDGE) == 0;
        if (compact && !bins_any_near(&wall->link->bins, paths)) continue;
        for (int i = first; i < last; i++) stop_particle(wall, i);
    }
}

/* Whether `other` is fit to take in a particle that started at `from`. Best is one that was in plain sight, which must
 * be on the same side of every cloth. Failing that, one in bulk liquid on the same side of the nearest. */
static bool can_host(const coupling *link, vec3 from, int other, bool by_sight) {
    const particles *all = &link->water->particles;
    vec3 there = vec3_load(all->position, other);
    if (by_sight) return !bins_block_sight(&link->bins, from, there);
    float side = bins_distance_at_start(&link->bins, from, 1),
          other_side = bins_distance_at_start(&link->bins, there, 1);
    return !(all->flags[other] & PARTICLE_LOOSE) && fabsf(other_side) < 1 && (side > 0) == (other_side > 0);
}

/* The nearest such particle, or -1. */
static int find_host(const coupling *link, vec3 from, bool by_sight) {
    const particles *all = &link->water->particles;
    float least = RESCUE_REACH;
    int host = -1;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        vec3 corner = __builtin_convertvector(tile->origin, vec3) - vec3_all(0.5F);
        if (vec3_length(quad_clamp(from, corner, corner + vec3_all(TILE_EDGE)) - from) >= least) continue;
        for (int other = tile->begin; other < tile->end; other++) {
            float distance = vec3_length(vec3_load(all->position, other) - from);
            if (distance >= least || all->flags[other] & PARTICLE_PINCHED || !can_host(link, from, other, by_sight))
                continue;
            least = distance;
            host = other;
        }
    }
    return host;
}

/* Layers that close on a particle leave it no clear path. It is not deleted, but joins a neighbour on its own side. */
static void rescue_pinched(coupling *link) {
    const particles *all = &link->water->particles;
    for (int index = 0; index < all->count; index++) {
        if (!(all->flags[index] & PARTICLE_PINCHED)) continue;
        link->pinched++;
        int host = find_host(link, vec3_load(all->position, index), true);
        if (host < 0) host = find_host(link, vec3_load(all->position, index), false);
        if (host < 0) continue;
        vec3_store(all->target, index, vec3_load(all->target, host));
        vec3_store(all->velocity, index, vec3_load(all->velocity, host));
    }
}

bool coupling_stop_particles(coupling *link, const liquid_step *step) {
    if (link->water->particles.count == 0) return true;
    if (!coupling_bin(link, step->cpu)) return false;
    barrier wall = {.link = link, .step = step};
    pool_for(step->cpu->workers, link->water->particles.count, GRAIN, stop_particles, &wall);
    if (atomic_load(&wall.any_pinched)) rescue_pinched(link);
    return true;
}
