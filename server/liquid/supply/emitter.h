/* The geometry of one source: where its particles are born, and with what velocity.
 *
 * The points follow a low-discrepancy sequence, so a jet is evenly dense. In a shower, whose drops are far apart,
 * that would show as strings of drops, so its points are random. A point "at rest" is in metres, before the source's
 * pose is applied. */
#ifndef LIQUID_SUPPLY_EMITTER_H
#define LIQUID_SUPPLY_EMITTER_H

#include "liquid/def/params.h"

/* All that lasts of a source, and is saved. */
typedef struct {
    int64_t emitted;   /* particles */
    uint64_t tries;    /* points taken from its sequence */
    vec3 last_birth;   /* cells */
    double edited;     /* s: when it got its present rate and times */
    double due_before; /* particles that were due before then */
    trajectory course;
} source_state;

/* A view of one source, which is made anew whenever it is needed. */
typedef struct {
    const liquid_params *params;
    const liquid_boundary *boundary; /* or NULL */
    const source_def *def;
    const source_state *state;
    uint64_t random_key;
    volume drawn_from; /* where points are sampled: the shape, unless `clipped` */
    bool clipped; /* the part of the shape's bounding box that is in the domain is smaller, and is sampled instead */
    bool shower;
} emitter;

emitter emitter_of(const liquid_params *params, const source_state *states, int index);

static inline pose emitter_pose(const emitter *source, double time) {
    return trajectory_pose(&source->state->course, time);
}

/* Advances *tries to the next point of the sequence that is in the shape and, once posed, in the domain and in no
 * boundary. Writes it at rest, and as a position in cells. False if none can be found. */
bool emitter_next_point(const emitter *source, const pose *at, uint64_t *tries, double rest[3], vec3 *position);

/* m/s: the velocity in the source's definition, rotated by its pose, plus the velocity of its point `rest`. */
vec3 emitter_velocity(const emitter *source, const pose *at, const double rest[3], double time);

#endif
