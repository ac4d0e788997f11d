/* The exchange between free liquid, which is particles, and the liquid that cloth holds between its fibres, which is a
 * volume at each vertex (solid/cloth/moisture/moisture.h). It is always by whole particles, so every drop is accounted
 * for.
 *
 * This is the one room of the coupling that knows a kind of solid. Cloth number i is the deformable solid i. */
#ifndef COUPLING_ABSORPTION_ABSORPTION_H
#define COUPLING_ABSORPTION_ABSORPTION_H

#include "coupling/surfaces/surfaces.h"
#include "liquid/liquid.h"
#include "solid/cloth/cloth.h"
#include "solid/cloth/moisture/moisture.h"

/* All of it is lasting state. */
typedef struct {
    moisture held;
    bool is_absorbent;    /* it is, or once was. If not, `held` is all zeros. */
    int64_t from_side[2]; /* the particles that it holds from in front, and from behind, if it is waterproof */
} wet_cloth;

/* Zeroed, it has no cloths. */
typedef struct {
    cloth *cloths;
    wet_cloth *wet; /* by cloth */
    int count;
    bool any_absorbent;
    /* Scratch for soaking. */
    LIST(bool) has_room;  /* by triangle */
    LIST(int32_t) wetted; /* by particle: a triangle with room that it touches, or -1 */
} absorption;

/* The cloths are borrowed, and start dry. False if memory ran out. Free it either way. */
bool absorption_init(absorption *set, cloth *cloths, int count, const liquid_params *params);
void absorption_free(absorption *set);

/* In a new scene: gives each cloth its `wetness`. */
void absorption_start_wet(absorption *set);

/* After an edit has given a cloth another material. False if memory ran out. */
bool absorption_take_material(absorption *set, int index, const liquid_params *params);

/* Between frames. */
void absorption_serialize(absorption *set, const liquid_params *params, snapshot *state);

/* What a cloth holds, which may be nothing. */
static inline const moisture *absorption_held_by(const absorption *set, int index) {
    static const moisture DRY;
    return index < set->count ? &set->wet[index].held : &DRY;
}

/* ---- The stages, for a set that has some absorbent cloth ---- */

/* Before the solids move (drips.c): lets the held liquid flow, and makes particles of what vertices have in excess.
 *
 * Reads: the surfaces, and which cells are liquid. Writes: the held liquid; new particles; the nodes' loads. */
drench_status absorption_drip(absorption *set, const step_surfaces *surfaces, liquid *water, const liquid_step *step,
                              fault *why);

/* After the barrier (soaking.c): takes up the particles that touch cloth with room. False if memory ran out, or the
 * host has stopped.
 *
 * Reads: the surfaces. Writes: the held liquid; the particles, of which it removes some; the nodes' mass and velocity.
 */
bool absorption_soak(absorption *set, const step_surfaces *surfaces, liquid *water, const compute *cpu);

#endif
