/* Rigid motion that is prescribed by keyframes. A point x of a thing, as it was when the thing appeared, moves to
 *
 *     x(t) = R(t) (x − c) + c + d(t)
 *
 * for the pivot c. The offset d and the rotation vector of R are interpolated linearly between keys. */
#ifndef GEOMETRY_MOTION_H
#define GEOMETRY_MOTION_H

#include "base/format/snapshot.h"
#include "math/point.h"
#include "math/vec3.h"

/* A key whose time is later than an edit's by no more than this fraction is taken to be at the time of the edit. This
 * guards against rounding. */
#define MOTION_SAME_TIME 1e-9

typedef struct {
    double time;        /* s, rising from key to key; 0 for a lone key that was given none */
    double offset[3];   /* m, from where the thing appeared */
    double rotation[3]; /* axis × angle, in degrees; in 2D the angle is z */
} motion_key;

typedef struct {
    const motion_key *keys;
    int key_count; /* 0: the thing stays still */
    bool has_pivot;
    double pivot[3]; /* without one, the centre of the thing's bounding box */
} motion_def;

/* A rigid transform, matrix × point + translation, from the thing's own frame to the scene's. The own frame is the
 * scene's at the time when the thing appeared. */
typedef struct {
    double matrix[3][3], translation[3];
} pose;

/* The state of a thing that follows a motion. An edit may replace the motion while it runs. */
typedef struct {
    const motion_def *def;
    double center[3];     /* of its bounding box, where it appeared */
    double frame_seconds; /* the length of a frame */
    motion_key departure; /* the time when it began to follow these keys, and its pose then */
} trajectory;

/* For a thing that appears at `time`. `def` is borrowed. */
trajectory trajectory_begin(const motion_def *def, const double center[3], double frame_seconds, double time);

/* The pose is continuous in time. It goes from the departure to the first key after that. If every key is already past,
 * it goes to the last one in the length of a frame. With no keys it stays at the departure. */
pose trajectory_pose(const trajectory *path, double time);

/* Switches to another definition, departing from the pose at `time`. The old definition must still be valid. Returns
 * whether their keys or pivots differ; if not, the motion is unaffected. */
bool trajectory_redirect(trajectory *path, const motion_def *next, double time);

/* False if it has never left where it appeared, and has no keys. */
bool trajectory_may_move(const trajectory *path);

void trajectory_serialize(trajectory *path, snapshot *state);

/* The pose that rotates about a pivot, by a rotation vector in degrees, and then moves by an offset. */
pose pose_from_rotation(const double rotation[3], const double pivot[3], const double offset[3]);

static inline void pose_apply(const pose *at, const double point[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) out[axis] = point_dot(at->matrix[axis], point) + at->translation[axis];
}

/* Rotates a direction, with no translation. */
static inline vec3 pose_rotate(const pose *at, const double direction[3]) {
    return vec3_of((double[3]){point_dot(at->matrix[0], direction), point_dot(at->matrix[1], direction),
                               point_dot(at->matrix[2], direction)});
}

/* The inverse of pose_apply. */
static inline void pose_apply_inverse(const pose *at, const double point[3], double out[3]) {
    double moved[3];
    point_subtract(point, at->translation, moved);
    for (int axis = 0; axis < 3; axis++)
        out[axis] = at->matrix[0][axis] * moved[0] + at->matrix[1][axis] * moved[1] + at->matrix[2][axis] * moved[2];
}

/* The velocity, m/s, of a body that goes from the pose P₀ to P₁ in `span` seconds, at the place x = `here`. `own` is
 * P₀⁻¹ x. It is a central difference, from the start of the point that arrives at x to the end of the one that leaves:
 *
 *     v = (P₁ P₀⁻¹ x − P₀ P₁⁻¹ x) / (2 span)
 *
 * A one-sided difference is a chord of the point's arc, and would point into a rotating body. */
static inline vec3 pose_velocity(const pose *start, const pose *end, float span, const double own[3],
                                 const double here[3]) {
    double arriving[3], before[3], after[3];
    pose_apply_inverse(end, here, arriving);
    pose_apply(start, arriving, before);
    pose_apply(end, own, after);
    point_subtract(after, before, after);
    return vec3_of(after) / (2 * span);
}

#endif
