/* What a world is made of. For this folder, and for tests. */
#ifndef WORLD_STATE_H
#define WORLD_STATE_H

#include "collision/collision.h"
#include "coupling/coupling.h"
#include "world/world.h"

struct world {
    const world_def *def;
    const atomic_bool *cancel;
    compute cpu;
    int64_t frame;
    liquid water;
    cloth *cloths;
    collision *contacts; /* NULL without cloth */
    obstacle_set obstacles;
    coupling link;
    yielding_faces wet_cloth; /* in this step */
    bool has_liquid, coupled; /* now or later; and cloth or obstacles too */
    world_profile profile;
};

/* Advances everything by `dt` from `time`. */
drench_status world_step(world *sim, double time, float dt, fault *why);

/* What a cloth holds. With no liquid in the scene, that is nothing. */
static inline const moisture *world_moisture(const world *sim, const cloth *fabric) {
    static const moisture DRY;
    return sim->coupled ? &sim->link.wet_cloths[fabric - sim->cloths].damp : &DRY;
}

/* N, or N/m in 2D: the load on a held vertex, averaged over the frame. */
static inline double world_pin_force(const world *sim, const held_vertex *held, int axis) {
    return held->impulse[axis] * sim->def->fps / domain_depth(&sim->def->domain);
}

#endif
