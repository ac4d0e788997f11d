/* Keyed rigid motion. */
#ifndef GEOMETRY_MOTION_H
#define GEOMETRY_MOTION_H

#include "base/snapshot.h"
#include "math/point.h"
#include "math/vec3.h"

/* A time that is no further after an edit than this share of itself was meant to be at it. */
#define MOTION_SAME_TIME 1e-9

typedef struct {
    double time;        /* s, rising from key to key; 0 for a lone key that was given none */
    double offset[3];   /* m, from where the thing appeared */
    double rotation[3]; /* axis x angle, in degrees; in 2D the angle is z */
} motion_key;

typedef struct {
    const motion_key *keys;
    int key_count; /* 0: the thing stays still */
    bool has_pivot;
    double pivot[3]; /* without one, the centre of the thing's bounding box */
} motion_def;

/* Takes a point from where it appeared to where it is: matrix x point + translation. */
typedef struct {
    double matrix[3][3], translation[3];
} pose;

/* A thing that follows a motion, which edits may replace. */
typedef struct {
    const motion_def *def;
    double center[3]; /* of its bounding box, where it appeared */
    double frame_seconds;
    motion_key departure; /* when it set out for these keys, and its pose then */
} trajectory;

/* For a thing that appears at `time`. `def` is borrowed. */
trajectory trajectory_begin(const motion_def *def, const double center[3], double frame_seconds, double time);

/* Nothing jumps: it goes from its departure to the first key that lies ahead or, if none does, to the last key within
 * a frame. With no keys it stays where it is. */
pose trajectory_pose(const trajectory *course, double time);

/* Sets out for other keys, or about another pivot, from the pose at `time`. The old definition is still read. Returns
 * whether they differ; if not, the course carries on as if nothing had happened. */
bool trajectory_redirect(trajectory *course, const motion_def *next, double time);

/* False if it has never left where it appeared, and has no keys. */
bool trajectory_may_move(const trajectory *course);

void trajectory_serialize(trajectory *course, snapshot *state);

/* A turn, as in a key, about a pivot; and then an offset. */
pose pose_turned(const double rotation[3], const double pivot[3], const double offset[3]);

static inline void pose_apply(const pose *at, const double point[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) out[axis] = point_dot(at->matrix[axis], point) + at->translation[axis];
}

/* Of a direction. */
static inline vec3 pose_turn(const pose *at, const double direction[3]) {
    return vec3_of((double[3]){point_dot(at->matrix[0], direction), point_dot(at->matrix[1], direction),
                               point_dot(at->matrix[2], direction)});
}

/* The reverse of pose_apply. */
static inline void pose_undo(const pose *at, const double point[3], double out[3]) {
    double moved[3];
    point_subtract(point, at->translation, moved);
    for (int axis = 0; axis < 3; axis++)
        out[axis] = at->matrix[0][axis] * moved[0] + at->matrix[1][axis] * moved[1] + at->matrix[2][axis] * moved[2];
}

/* m/s of a body's point that is `here` at the start of a span, and at `own` in the body's frame. It is taken from where
 * the point came from to where it is going: a chord on one side alone would point into a turning body. */
static inline vec3 pose_velocity(const pose *start, const pose *end, float span, const double own[3],
                                 const double here[3]) {
    double arriving[3], before[3], after[3];
    pose_undo(end, here, arriving);
    pose_apply(start, arriving, before);
    pose_apply(end, own, after);
    point_subtract(after, before, after);
    return vec3_of(after) / (2 * span);
}

#endif
