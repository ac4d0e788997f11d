/* Rigid obstacles during one step, as seen from the grid. Points and lengths are in cells.
 *
 * Every question is asked in the obstacle's own frame, where it stands still. So a path that is clear there keeps a
 * particle on its side however thin the obstacle is, and however fast it moves or turns. */
#ifndef COUPLING_OBSTACLES_H
#define COUPLING_OBSTACLES_H

#include "geometry/domain.h"
#include "geometry/spatial/box_tree.h"
#include "math/vec3.h"
#include "solid/rigid_sweeps.h"

#include <stdatomic.h>

typedef struct {
    int64_t moved; /* the last step that started with it in a new pose */
    /* The velocity that loose particles have lost on it in this step. Whole numbers add up the same in any order. */
    _Atomic int64_t caught[3];
} obstacle_extra;

#define OBSTACLE_CAUGHT_UNIT 0x1p-20 /* m/s */

typedef struct {
    solid_set *solids;
    rigid_sweeps sweeps;
    obstacle_extra *extra;
    float dt;      /* s */
    int64_t step;  /* counts from 1 */
    int64_t moved; /* the latest of the obstacles' */
} obstacle_set;

#define SURF(set, body) rigid_sweeps_surface(&(set)->sweeps, (int)((body) - (set)->sweeps.at))

/* The definitions, courses and domain are borrowed. It starts at `time`. False if memory ran out. */
bool obstacles_init(obstacle_set *set, solid_set *solids, double time);
void obstacles_free(obstacle_set *set);

/* Between frames. */
void obstacles_serialize(obstacle_set *set, snapshot *state);

void obstacles_begin_step(obstacle_set *set, double time, float dt);

/* m/s: the greatest speed that any part of an obstacle has in the domain, between two times. */
double obstacles_fastest(const obstacle_set *set, double from, double to);

/* Where the part of an obstacle that is at `point` when the step ends was when it started. */
vec3 obstacle_carry_back(const obstacle_set *set, int index, vec3 point);

/* m/s. */
vec3 obstacle_velocity(const obstacle_set *set, int index, vec3 point);

typedef struct {
    int index;
    vec3 point;    /* on the surface */
    vec3 normal;   /* unit: out of a solid, and from a shell towards the point that asked */
    float gap;     /* from the surface to that point, along the normal */
    bool inside;   /* from obstacles_nearest: that point is in solid, or on it */
    bool on_shell; /* from a line or a path: it met a shell */
} obstacle_touch;

/* ---- When the step starts ---- */

bool obstacles_contain(const obstacle_set *set, vec3 point);

/* The surface that the point is nearest outside of, or deepest inside. Returns false if it is outside them all and
 * further than `within`. One that is deeper than that gets a gap of -within, and no normal. */
bool obstacles_nearest(const obstacle_set *set, vec3 point, float within, obstacle_touch *out);

/* The first surface on a straight line. The gap is that of `from`. `out` may be NULL. */
bool obstacles_block_sight(const obstacle_set *set, vec3 from, vec3 to, obstacle_touch *out);

/* How many obstacles have a shell on a straight line. */
int obstacles_count_shells(const obstacle_set *set, vec3 from, vec3 to);

/* ---- During the step. A touch is as things stand at its end. ---- */

/* Whether any surface may come into the box. */
bool obstacles_any_near(const obstacle_set *set, bounds box);

/* A surface that a point passes through, going from `from` to `to`. */
bool obstacles_crossed(const obstacle_set *set, vec3 from, vec3 to, obstacle_touch *out);

/* The share of a straight line that is clear when the step ends: 0 if it starts in solid. */
float obstacles_clear_share_at_end(const obstacle_set *set, vec3 from, vec3 to);

/* The nearest surface within a distance, of a point that is outside them all. */
bool obstacles_near_at_end(const obstacle_set *set, vec3 point, float within, obstacle_touch *out);

#endif
