/* No particle passes through cloth or an obstacle, but by passage.c: a path is accepted only once a swept test has
 * found it clear. */
#include "coupling/contact.h"
#include "coupling/pores.h"
#include "coupling/sieve.h"
#include "math/random.h"

enum {
    MOST_PUSHES = 8, /* of a target, before the particle is taken to be in a crease */
    MOST_NUDGES = 2, /* of those, the ones that only restore the skin */
    CREASE_TRIES = 64,
};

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

/* The grid has already brought the liquid that it carries to the surface's velocity. Loose particles are stopped here,
 * but by no more than they are pushed back: that is all that a cloth has felt of them in this step (see drops.c). */
static void land(const barrier *wall, traveller *drop, const contact *touch, bool first_touch) {
    const liquid *water = wall->link->water;
    vec3 relative = drop->velocity - touch->velocity;
    float leaving = vec3_dot(relative, touch->normal);
    float pushed = (touch->skin - touch->gap) * (float)water->grid.box.cell / wall->step->dt;
    float braked = touch->obstacle < 0 ? float_min(-leaving, pushed) : -leaving;
    vec3 lost = touch->normal * -float_max(braked, 0), sliding = relative - touch->normal * leaving;
    if (first_touch) lost += sliding * contact_film_loss(water, wall->step, sliding, touch->obstacle < 0);
    drop->velocity -= lost;
    for (int axis = 0; axis < 3 && touch->obstacle >= 0; axis++)
        atomic_fetch_add(&wall->link->obstacles->extra[touch->obstacle].caught[axis],
                         (int64_t)(lost[axis] / OBSTACLE_CAUGHT_UNIT));
}

/* Pushes the target out of each surface that it meets, and tries the new path. Returns whether one was clear; if not,
 * *first is the first surface that was met. */
static bool push_clear(const barrier *wall, traveller *drop, contact *first) {
    const coupling *link = wall->link;
    vec3 trial = drop->to;
    int clear_paths = 0;
    for (int pushes = 0; pushes < MOST_PUSHES; pushes++) {
        contact touch;
        if (!contact_crossed(link, drop->from, trial, &touch)) {
            drop->to = trial;
            if (clear_paths++ == MOST_NUDGES || !contact_in_skin(link, trial, &touch)) break;
        }
        if (pushes == 0) *first = touch;
        if (drop->loose) land(wall, drop, &touch, pushes == 0);
        trial += touch.normal * float_max(touch.skin - touch.gap, touch.skin / 10);
        trial = liquid_clamp_to_walls(link->water->params.within_walls, trial, &drop->velocity);
    }
    return clear_paths > 0;
}

/* In a crease it moves with the surface that it met, or else tries ever closer and more scattered places by it. */
static bool ride(const barrier *wall, traveller *drop, const contact *met) {
    const coupling *link = wall->link;
    uint64_t key = random_at(random_at(random_at(link->water->params.seed, RANDOM_CREASE), wall->step->number),
                             (uint64_t)drop->index);
    drop->velocity = met->velocity;
    for (int tries = 0; tries < CREASE_TRIES; tries++) {
        vec3 trial =
            tries == 0 ? drop->from + met->moved : met->point + met->normal * (met->skin / (float)(1 << tries % 8));
        if (tries > 8) trial += random_offset(random_at(key, (uint64_t)tries)) * (met->skin * (float)tries / 16);
        drop->to = quad_clamp(trial, link->water->params.within_walls.low, link->water->params.within_walls.high);
        contact touch;
        if (!contact_crossed(link, drop->from, drop->to, &touch)) return true;
    }
    return false;
}

static void stop_particle(barrier *wall, int index) {
    const particles *all = &wall->link->water->particles;
    traveller drop = {index, (all->flags[index] & (PARTICLE_SUBGRID | PARTICLE_SEEPING)) == PARTICLE_SUBGRID,
                      vec3_load(all->position, index), vec3_load(all->target, index), vec3_load(all->velocity, index)};
    contact first = {0};
    if (!push_clear(wall, &drop, &first) && !ride(wall, &drop, &first)) {
        all->flags[index] |= PARTICLE_PINCHED;
        atomic_store(&wall->any_pinched, true);
    }
    if (first.obstacle < 0) all->flags[index] |= PARTICLE_ON_CLOTH;
    vec3_store(all->target, index, drop.to);
    vec3_store(all->velocity, index, drop.velocity);
}

static void stop_particles(void *context, int begin, int end) {
    barrier *wall = context;
    path_sieve sieve;
    sieve.link = wall->link;
    KERNEL_FOR(wall->step->cpu, sieve_paths)(&sieve, begin, end);
    for (int i = 0; i < sieve.count; i++) stop_particle(wall, sieve.doubtful[i]);
}

static void load_obstacles(const coupling *link) {
    const double unit = OBSTACLE_CAUGHT_UNIT * link->water->params.def->density * link->water->params.particle_volume;
    for (int i = 0; i < link->obstacles->sweeps.count; i++)
        for (int axis = 0; axis < 3; axis++)
            link->obstacles->solids->rigid[i].impulse[axis] +=
                unit * (double)atomic_exchange(&link->obstacles->extra[i].caught[axis], 0);
}

drench_status coupling_stop_particles(coupling *link, const liquid_step *step, fault *why) {
    if (link->water->particles.count == 0) return DRENCH_OK;
    if (!coupling_bin(link, step->cpu)) return fault_no_memory(why, "the cloth's triangles");
    barrier wall = {.link = link, .step = step};
    if (!pool_try_for(step->cpu->workers, link->water->particles.count, SIEVE_GRAIN, stop_particles, &wall))
        return host_check(why);
    load_obstacles(link);
    if (link->porous && !passage_let_through(link, step)) return fault_no_memory(why, "the flow through the cloth");
    return atomic_load(&wall.any_pinched) ? contact_rescue(link, step, why) : DRENCH_OK;
}
