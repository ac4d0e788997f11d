/* The rigid surfaces during one step, as the liquid meets them. Points and lengths are in cells.
 *
 * Every query is answered in the surface's own frame, where it stands still. So a path that is clear there keeps a
 * particle on its side, however thin the solid is and however fast it moves or turns. Threads may share the queries.
 *
 * Reads: the solids' surfaces. Writes: only its own poses, in rigid_surfaces_begin_step. */
#ifndef COUPLING_SURFACES_RIGID_H
#define COUPLING_SURFACES_RIGID_H

#include "solid/rigid_sweeps.h"

typedef struct {
    /* A warm start. Each `box` holds its surface throughout the step, and `travel` counts only the part that is in the
     * domain. */
    rigid_sweeps sweeps;
    float dt; /* s */
    /* For caches of what depends on the poses. Steps count from 1. */
    int64_t step;
    int64_t *moved_in;  /* by solid: the last step that started with it in a new pose */
    int64_t last_moved; /* the latest of those */
} rigid_surfaces;

/* `solids` is borrowed. It starts at `time`. False if memory ran out. Free it either way. */
bool rigid_surfaces_init(rigid_surfaces *set, const solid_set *solids, double time);
void rigid_surfaces_free(rigid_surfaces *set);

void rigid_surfaces_serialize(rigid_surfaces *set, snapshot *state);

void rigid_surfaces_begin_step(rigid_surfaces *set, double time, float dt);

static inline const domain *rigid_surfaces_domain(const rigid_surfaces *set) {
    return set->sweeps.solids->surroundings.box;
}

/* m/s: the greatest speed that any part of one has in the domain, between two times. */
double rigid_surfaces_top_speed(const rigid_surfaces *set, double from, double to);

/* Where the point of a solid that is at `point` when the step ends was when it started. */
vec3 rigid_point_at_start(const rigid_surfaces *set, int index, vec3 point);

/* m/s, of the point of a solid that is at `point` when the step starts. */
vec3 rigid_point_velocity(const rigid_surfaces *set, int index, vec3 point);

typedef struct {
    int index;      /* of the solid, among the rigid ones */
    vec3 point;     /* on the surface */
    vec3 normal;    /* unit: out of an interior, or from a shell towards the point that asked */
    float distance; /* cells: from the surface to that point, along the normal */
    bool inside;    /* from rigid_nearest: that point is in an interior, or on it */
    bool on_shell;  /* from a segment or a path: it met a shell */
} rigid_hit;

/* ---- When the step starts ---- */

bool rigid_contains(const rigid_surfaces *set, vec3 point);

/* The surface that the point is nearest outside of, or deepest inside. False if it is outside them all and further than
 * `within`. One that is deeper than that gets a distance of -within, and no normal. */
bool rigid_nearest(const rigid_surfaces *set, vec3 point, float within, rigid_hit *out);

/* The first surface on a segment. The distance is that of `from`. `out` may be NULL. */
bool rigid_blocks(const rigid_surfaces *set, vec3 from, vec3 to, rigid_hit *out);

/* How many solids have a shell on a segment. */
int rigid_count_shells(const rigid_surfaces *set, vec3 from, vec3 to);

/* ---- During the step. A hit is as things stand at its end. ---- */

/* Whether any surface may come into the box. */
bool rigid_any_near(const rigid_surfaces *set, bounds box);

/* The first surface that a point passes through, going from `from` to `to`. */
bool rigid_first_crossed(const rigid_surfaces *set, vec3 from, vec3 to, rigid_hit *out);

/* The share of a segment that is clear when the step ends: 0 if it starts in an interior. */
float rigid_clear_share_at_end(const rigid_surfaces *set, vec3 from, vec3 to);

/* The nearest surface within a distance, of a point that is outside them all. */
bool rigid_nearest_at_end(const rigid_surfaces *set, vec3 point, float within, rigid_hit *out);

#endif
