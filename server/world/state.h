/* What a world is made of. For this folder, and for tests. */
#ifndef WORLD_STATE_H
#define WORLD_STATE_H

#include "base/float_mode.h"
#include "coupling/coupling.h"
#include "dynamics/dynamics.h"
#include "solid/driven/driven.h"
#include "world/world.h"

typedef struct {
    double value[3];
} probe_reading;

struct world {
    const world_def *def;
    world_host owner;
    size_t def_bytes, saved_bytes; /* of those that it is charged for */
    compute cpu;
    int most_particles;              /* or 0 */
    const char *particle_limit_name; /* or NULL */
    int64_t frame, steps;
    liquid water;
    cloth *cloths;
    dynamics *contacts; /* NULL without cloth */
    obstacle *driven;
    solid_set solids;
    obstacle_set obstacles;
    coupling link;
    coupled_faces wet_cloth;      /* in this step */
    bool has_liquid, coupled;     /* now or later; and cloth or obstacles too */
    LIST(probe_reading) readings; /* in this frame */
    world_profile profile;
};

/* The stages of making one: nothing yet; the liquid, with no particles, and the cloths; and then all that follows from
 * where those are. NULL or false if memory ran out. */
world *world_allocate(const world_def *def, const world_options *options);
bool world_make_bodies(world *sim);
bool world_join_bodies(world *sim);

/* Each call that computes or allocates is made between these two, which give the thread the engine's floating-point
 * mode and the world's host. world_leave returns `status`, or else what the host stopped the call with. */
typedef struct {
    float_mode mode;
    world_host *outer;
} world_call;

world_call world_enter(world *sim);
drench_status world_leave(world *sim, world_call call, drench_status status, fault *why);

/* Sets `readings`. */
void world_read_probes(world *sim);

/* Advances everything by `dt` from `time`. */
drench_status world_step(world *sim, double time, float dt, fault *why);

/* What a cloth holds. With no liquid in the scene, that is nothing. */
static inline const moisture *world_moisture(const world *sim, const cloth *fabric) {
    static const moisture DRY;
    return sim->coupled ? &sim->link.wet_cloths[fabric - sim->cloths].damp : &DRY;
}

/* N, or N/m in 2D: the load on a held vertex, averaged over the frame. */
static inline double world_pin_force(const world *sim, const pin_row *held, int axis) {
    return held->impulse[axis] * sim->def->fps / domain_depth(&sim->def->domain);
}

#endif
