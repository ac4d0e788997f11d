/* What a world is made of, for the files of this folder. This is the one place that knows every kind of solid. */
#ifndef WORLD_WORLD_INTERNAL_H
#define WORLD_WORLD_INTERNAL_H

#include "base/float_mode.h"
#include "coupling/absorption/absorption.h"
#include "coupling/coupling.h"
#include "dynamics/dynamics.h"
#include "solid/driven/driven.h"
#include "world/ledger_keeper.h"
#include "world/world.h"

typedef struct {
    double value[3];
} probe_reading;

struct world {
    const world_def *def;

    /* ---- From the program that runs it ---- */
    world_host host;
    size_t def_bytes, saved_bytes; /* of those that it is charged for */
    compute cpu;
    int most_particles;              /* or 0 */
    const char *particle_limit_name; /* or NULL */

    /* ---- Lasting state ---- */
    int64_t frame, steps;
    bool has_liquid; /* now or later */
    liquid water;
    cloth *cloths; /* as in the definition */
    obstacle *obstacles;
    absorption absorbed;
    LIST(probe_reading) readings; /* in this frame */

    /* ---- What joins those ---- */
    solid_set solids;   /* cloth i is deformable solid i, and obstacle i is rigid solid i */
    dynamics *dynamics; /* NULL if no solid has nodes */
    coupling coupler;

    world_profile profile;
    ledger_keeper ledger; /* only in a checked build */
};

/* Whether it has liquid, and a solid besides the walls. */
static inline bool world_is_coupled(const world *sim) { return sim->coupler.water != NULL; }

/* s, between frames. */
static inline double world_time(const world *sim) { return (double)sim->frame / sim->def->fps; }

/* N, or N/m in 2D: an impulse that was summed over the frame, as a mean force. */
static inline double world_mean_force(const world *sim, double impulse) {
    return impulse * sim->def->fps / domain_depth(&sim->def->domain);
}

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

#endif
