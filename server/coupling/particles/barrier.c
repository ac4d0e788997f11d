#include "coupling/particles/barrier.h"

#include "liquid/tension/wetting.h"
#include "math/random.h"

/* Bounds on the search for a clear path. They set the cost, and how often a particle counts as pinched. */
enum {
    MOST_PUSHES = 8, /* of a target, before the particle is taken to be in a crease */
    MOST_NUDGES = 2, /* of those, the ones that start from a clear path, and only restore the standoff */
    CREASE_TRIES = 64,
    /* Any values would do for these three, since each place that is tried is then tested. */
    LEAST_PUSH_DIVISOR = 10, /* a push is at least the standoff over this */
    CREASE_CYCLE = 8,        /* tries, each half as high over the surface as the last */
    TRIES_A_STANDOFF = 16,   /* the scatter grows by one standoff in so many tries */
};

#define VELOCITY_UNIT 0x1p-20 /* m/s, of `velocity_lost` */

typedef struct {
    barrier *guard;
    const step_surfaces *surfaces;
    const liquid_params *params;
    const liquid_step *step;
    const particles *all;
    const film_setting *films;
} barrier_pass;

typedef struct {
    int index;
    bool is_subgrid;
    vec3 from, to, velocity;
} particle_path;

bool barrier_init(barrier *guard, int rigid_count) {
    guard->velocity_lost = memory_allocate((size_t)rigid_count + 1, sizeof *guard->velocity_lost);
    return guard->velocity_lost != NULL;
}

void barrier_free(barrier *guard) { memory_free(guard->velocity_lost); }

static void load_rigid(const barrier_pass *pass, ptrdiff_t index, vec3 velocity_lost) {
    ASSERT_INDEX(index, pass->surfaces->rigid.sweeps.count);
    for (int axis = 0; axis < 3; axis++)
        atomic_fetch_add(&pass->guard->velocity_lost[index][axis], (int64_t)(velocity_lost[axis] / VELOCITY_UNIT));
}

static void slow_film(const barrier_pass *pass, int particle) {
    const rigid_surfaces *rigid = &pass->surfaces->rigid;
    rigid_hit hit;
    if (!rigid_nearest(rigid, vec3_load(pass->all->position, particle), FILM_MOST_HEIGHT, &hit) || hit.distance <= 0)
        return;
    const solid *body = &rigid->sweeps.solids->rigid[hit.index];
    const film_surface under = {.normal = hit.normal,
                                .velocity = rigid_point_velocity(rigid, hit.index, hit.point),
                                .height = hit.distance,
                                .standoff = RIGID_STANDOFF,
                                .roughness = (float)body->surface.material.roughness,
                                .beading = 1 - wetting_cosine(body->surface.material.contact_angle)};
    load_rigid(pass, hit.index, film_run(pass->films, particle, &under));
}

/* The grid has already brought the liquid that it carries to the surface's velocity. A sub-grid particle is stopped
 * here, in an inelastic collision.
 *
 * A solid with no nodes takes the momentum as a load. One with nodes has felt the particle already, during its own
 * substeps (landings.h), but only by as much as the particle is now pushed back. So the particle loses no more than
 * that.
 */
static void collide(const barrier_pass *pass, particle_path *path, const surface_hit *hit) {
    const vec3 relative = path->velocity - hit->velocity;
    const float leaving = vec3_dot(relative, hit->normal);
    const float pushed_back = (hit->standoff - hit->distance) * (float)pass->params->cell / pass->step->dt;
    const float braked = hit->body->nodes ? float_min(-leaving, pushed_back) : -leaving;
    const vec3 lost = hit->normal * -float_max(braked, 0);
    path->velocity -= lost;
    if (!hit->body->nodes) load_rigid(pass, hit->body - pass->surfaces->rigid.sweeps.solids->rigid, lost);
}

/* Pushes the target out to the standoff of each surface that it meets, and tries the new path. Returns whether one was
 * clear. *first is set to the first surface that was met, if any was. */
static bool push_clear(const barrier_pass *pass, particle_path *path, surface_hit *first) {
    vec3 trial = path->to;
    int clear_paths = 0;
    for (int pushes = 0; pushes < MOST_PUSHES; pushes++) {
        surface_hit hit;
        if (!surfaces_crossed(pass->surfaces, path->from, trial, &hit)) {
            path->to = trial;
            if (clear_paths++ == MOST_NUDGES || !surfaces_too_near(pass->surfaces, trial, &hit)) break;
        }
        if (pushes == 0) *first = hit;
        if (path->is_subgrid) collide(pass, path, &hit);
        /* A landing has loaded the nodes as one that ends at the standoff exactly (landings.h). Lifted any higher, a
         * film would gain energy in every step, and shake its cloth for ever. A particle that sees no cell is in a
         * fold, and not in a film. */
        const bool is_landing = pushes == 0 && hit.body->nodes && film_may_hold(pass->all, path->index) &&
                                pass->all->visible_corners[path->index] &&
                                vec3_dot(hit.normal, pass->params->gravity) < 0;
        trial +=
            hit.normal * float_max(hit.standoff - hit.distance, is_landing ? 0 : hit.standoff / LEAST_PUSH_DIVISOR);
        trial = liquid_clamp_to_walls(pass->params->within_walls, trial, &path->velocity);
    }
    return clear_paths > 0;
}

/* In a crease, a push out of one surface is a push into another. The particle then moves with the surface that it met
 * first. Failing that, it tries places over the point of that hit: ever nearer to it, in cycles, and from the
 * second cycle on ever more scattered. Returns whether a path was clear. */
static bool follow_surface(const barrier_pass *pass, particle_path *path, const surface_hit *met) {
    const bounds walls = pass->params->within_walls;
    const uint64_t key =
        random_at(random_at(random_at(pass->params->seed, RANDOM_CREASE), pass->step->number), (uint64_t)path->index);
    path->velocity = met->velocity;
    for (int tries = 0; tries < CREASE_TRIES; tries++) {
        vec3 trial = tries == 0 ? path->from + met->displacement
                                : met->point + met->normal * (met->standoff / (float)(1 << tries % CREASE_CYCLE));
        if (tries > CREASE_CYCLE)
            trial += random_offset(random_at(key, (uint64_t)tries)) * (met->standoff * (float)tries / TRIES_A_STANDOFF);
        path->to = quad_clamp(trial, walls.low, walls.high);
        surface_hit hit;
        if (!surfaces_crossed(pass->surfaces, path->from, path->to, &hit)) return true;
    }
    return false;
}

static void stop_particle(const barrier_pass *pass, int index) {
    const particles *all = pass->all;
    particle_path path = {.index = index,
                          .is_subgrid = (all->flags[index] & (PARTICLE_SUBGRID | PARTICLE_SEEPING)) == PARTICLE_SUBGRID,
                          .from = vec3_load(all->position, index),
                          .to = vec3_load(all->target, index),
                          .velocity = vec3_load(all->velocity, index)};
    surface_hit first = {0};
    if (!push_clear(pass, &path, &first) && !follow_surface(pass, &path, &first)) {
        all->flags[index] |= PARTICLE_PINCHED;
        atomic_store(&pass->guard->any_pinched, true);
    }
    if (first.body && first.body->surface.form == SURFACE_DEFORMABLE) all->flags[index] |= PARTICLE_ON_DEFORMABLE;
    vec3_store(all->target, index, path.to);
    vec3_store(all->velocity, index, path.velocity);
}

/* The culling promises that no path that it leaves out crosses a surface. This tries one of them in each chunk, and a
 * different one in each step. */
static void check_culling(const barrier_pass *pass, const path_culling *culled, int begin, int end) {
    const int index = begin + (int)(pass->step->number * 37 % (uint64_t)(end - begin));
    for (int i = 0; i < culled->count; i++)
        if (culled->doubtful[i] == index) return;
    surface_hit hit;
    ASSERT(!surfaces_crossed(pass->surfaces, vec3_load(pass->all->position, index), vec3_load(pass->all->target, index),
                             &hit));
}

static void stop_particles(void *context, int begin, int end) {
    const barrier_pass *pass = context;
    for (int particle = begin; particle < end && pass->surfaces->rigid.sweeps.count > 0; particle++)
        if (film_may_hold(pass->all, particle)) slow_film(pass, particle);
    path_culling culled; /* not zeroed, for speed */
    culled.surfaces = pass->surfaces;
    culled.all = pass->all;
    KERNEL_FOR(pass->step->cpu, barrier_cull_paths)(&culled, begin, end);
    if (CHECKED_BUILD) check_culling(pass, &culled, begin, end);
    for (int i = 0; i < culled.count; i++) stop_particle(pass, culled.doubtful[i]);
}

bool barrier_stop_particles(barrier *guard, const step_surfaces *surfaces, const film_setting *films,
                            const liquid_step *step, solid_set *solids) {
    const liquid_params *params = films->params;
    const particles *all = films->all;
    barrier_pass pass = {guard, surfaces, params, step, all, films};
    atomic_store(&guard->any_pinched, false);
    if (!pool_try_for(step->cpu->workers, all->count, BARRIER_GRAIN, stop_particles, &pass)) return false;
    const double to_impulse = VELOCITY_UNIT * params->def->density * params->particle_volume;
    for (int i = 0; i < solids->rigid_count; i++)
        for (int axis = 0; axis < 3; axis++)
            solid_add_impulse(&solids->rigid[i], axis,
                              to_impulse * (double)atomic_exchange(&guard->velocity_lost[i][axis], 0));
    return true;
}
