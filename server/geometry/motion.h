/* Keyed rigid motion. */
#ifndef GEOMETRY_MOTION_H
#define GEOMETRY_MOTION_H

#include <stdbool.h>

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

/* Takes a point from where it appeared to where it is: matrix x point + shift. */
typedef struct {
    double matrix[3][3], shift[3];
} pose;

/* The pose at `time` of a thing that appeared at time 0 with its bounding box centred on `center`. Nothing jumps: it
 * goes from rest to the first key that lies ahead or, if none does, to the last key within `frame_seconds`. */
pose motion_pose(const motion_def *motion, const double center[3], double frame_seconds, double time);

void pose_apply(const pose *at, const double point[3], double out[3]);

/* The reverse. */
void pose_undo(const pose *at, const double point[3], double out[3]);

#endif
