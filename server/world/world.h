/* A running simulation. One caller at a time; any thread count and either instruction set give the same bits. */
#ifndef WORLD_WORLD_H
#define WORLD_WORLD_H

#include "base/fault.h"
#include "base/host.h"
#include "base/pool.h"
#include "dynamics/counts.h"
#include "world/ledger.h"
#include "world/world_def.h"

#include <stdatomic.h>
#include <stddef.h>

typedef struct world world;

typedef struct {
    pool *workers;             /* borrowed; NULL for one thread */
    const atomic_bool *cancel; /* borrowed, or NULL: once it is true, a call soon gives up */
    bool baseline_kernels;     /* do not use AVX2, even where the processor has it */
    int most_particles; /* unless 0, a cap under the definition's own, which a recording may have from elsewhere */
    const char *particle_limit_name; /* borrowed, or NULL: what the host's users know that limit as */
    /* Unless NULL, this is asked before the world takes more memory than it was last granted. `total_bytes` is all that
     * it would then hold, with its definition and its latest saved state. Any answer but DRENCH_OK, with its cause, is
     * what the call on the world fails with. It is asked by one thread at a time, which may be a worker. */
    host_reserve *reserve;
    void *reserve_context;
} world_options;

/* Builds the world at frame 0. `def` is borrowed, and must outlive it. *out is NULL on failure. */
drench_status world_create(const world_def *def, const world_options *options, world **out, fault *why);

/* Accepts NULL. */
void world_destroy(world *sim);

/* Advances to the next frame, past the scene's duration if asked. After any failure, DRENCH_CANCELLED included, the
 * world is only good for world_profile_of and world_destroy. */
drench_status world_advance(world *sim, fault *why);

const world_def *world_definition(const world *sim);

/* ---- Between frames ---- */

/* Asks the host for the memory that the definition `next` would add. A refusal leaves the world sound. */
drench_status world_reserve_edit(world *sim, const world_def *next, fault *why);

/* Runs by `next` from now on, which must come from an edit of the present definition. That one is still read during
 * the call, and may be freed after it. Statistics and tensors are no frame's until the next one. It fails only for want
 * of memory or by being cancelled, and then the world is as after a failed world_advance. */
drench_status world_edit(world *sim, const world_def *next, fault *why);

/* The whole state, as named arrays. It leaves out the definition. The caller frees *bytes, which is NULL on failure.
 * If `cancel` is true already it is passed over, so that a run that has been stopped between frames can be saved. */
drench_status world_save(world *sim, void **bytes, size_t *size, fault *why);

/* As world_create, but at the saved frame, from where it goes on to the same bits. `def` must say what the saved
 * world's did, but for its duration. DRENCH_INVALID if the bytes are damaged, or from another scene. */
drench_status world_restore(const world_def *def, const world_options *options, const void *bytes, size_t size,
                            world **out, fault *why);

/* ---- The current frame's statistics. In 2D, volumes and forces are per metre of depth. ---- */

typedef struct {
    int64_t frame;
    double time; /* s: frame / fps */
    int particles;
    /* m³: initial + emitted = free + absorbed + drained */
    double particle_volume, initial, emitted, free, absorbed, drained;
} world_stats;

typedef struct {
    double max_strain;
    double absorbed; /* m³ */
} world_cloth_stats;

typedef struct {
    int vertices;    /* 0 once released */
    double force[3]; /* N: the load on the pin, averaged over the frame */
} world_pin_stats;

world_stats world_stats_of(const world *sim);

/* Cloths and pins are numbered as in the definition. */
world_cloth_stats world_cloth_stats_of(const world *sim, int cloth_index);
world_pin_stats world_pin_stats_of(const world *sim, int cloth_index, int pin_index);

/* N: the load on an obstacle, averaged over the frame. */
void world_obstacle_force(const world *sim, int obstacle_index, double force[3]);

/* A vertex probe gives a position. The others give one number, in value[0]. */
void world_probe_value(const world *sim, int probe_index, double value[3]);

/* ---- The current frame's tensors. Their number, names and order are the same in every frame. ---- */

typedef enum { TENSOR_F32, TENSOR_I32, TENSOR_I64 } tensor_type;

enum { TENSOR_NAME_SIZE = NAME_SIZE + 32 };

typedef struct {
    char name[TENSOR_NAME_SIZE]; /* such as "cloths.tarp.position" */
    tensor_type type;
    int rank; /* 1 or 2 */
    int64_t shape[2];
    size_t bytes;
} tensor_info;

int world_tensor_count(const world *sim);
tensor_info world_tensor_info(const world *sim, int index);

/* Writes the tensor's `bytes` to `out`, which is aligned for its type. Every value is finite. */
void world_tensor_read(world *sim, int index, void *out);

/* ---- Where time, momentum and energy have gone since the world was created. None of this is in a frame. ---- */

typedef struct {
    const char *kernels; /* "avx2" or "baseline" */
    int64_t steps, particle_steps;
    dynamics_counts cloth;
    int64_t pressure_iterations, shift_iterations, viscosity_iterations;
    int64_t pinched_particles; /* had no clear path between closing surfaces, and were squeezed out */
    double most_bytes;         /* that it has held at once, as `reserve` counts them */
    double stage_seconds[WORLD_STAGES];
} world_profile;

world_profile world_profile_of(const world *sim);

/* J, or J/m in 2D: the work that trapped air would do in coming to the atmosphere's pressure. */
double world_air_energy(const world *sim);

/* NULL unless this is a checked build. It lasts as long as the world. */
const world_ledger *world_ledger_of(const world *sim);

/* Such as "pressure". */
const char *world_stage_name(int stage);

#endif
