/* Advances all of the cloths, so that none passes through itself, another or an obstacle.
 *
 * A step is cut into intervals. Within one, the cloths take their substeps, and contacts with friction are solved in
 * each. At its end the straight path from its start is proved free of crossings, and repaired where it is not (Bridson,
 * Fedkiw and Anderson 2002). */
#ifndef COLLISION_COLLISION_H
#define COLLISION_COLLISION_H

#include "collision/counts.h"
#include "solid/cloth/cloth.h"
#include "solid/driven/obstacle_def.h"

typedef struct collision collision;

/* Cloths, of which there is at least one, and obstacles are borrowed. It starts at `time`. NULL if memory ran out. */
collision *collision_create(cloth *cloths, int cloth_count, const obstacle_paths *obstacles, double time);

/* After an edit: the same obstacles, in the next definition; and the cloths' new thickness and friction. */
void collision_edit_obstacles(collision *set, const obstacle_def *defs);
void collision_take_materials(collision *set);

/* Between frames. */
void collision_serialize(collision *set, snapshot *state);

/* Accepts NULL. */
void collision_destroy(collision *set);

/* After cloth_begin_step, and any loads. After a failure the cloths are only good for cloth_free. */
drench_status collision_advance(collision *set, double time, float dt, const compute *cpu, fault *why);

/* N s: what the cloths gave an obstacle in the last step. */
const double *collision_obstacle_impulse(const collision *set, int index);

collision_counts collision_counts_of(const collision *set);

#endif
