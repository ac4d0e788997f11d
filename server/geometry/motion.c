#include "geometry/motion.h"

#include "base/trig.h"
#include "geometry/point.h"

/* The index of the first key after `time`, or the number of keys. */
static int first_key_after(const motion_def *motion, double time) {
    int low = 0, high = motion->key_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (motion->keys[middle].time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static motion_key between(motion_key from, motion_key to, double time) {
    double share = fmin((time - from.time) / (to.time - from.time), 1);
    for (int axis = 0; axis < 3; axis++) {
        to.offset[axis] = (1 - share) * from.offset[axis] + share * to.offset[axis];
        to.rotation[axis] = (1 - share) * from.rotation[axis] + share * to.rotation[axis];
    }
    return to;
}

static motion_key key_at(const motion_def *motion, double frame_seconds, double time) {
    const motion_key rest = {0};
    if (motion->key_count == 0) return rest;
    motion_key last = motion->keys[motion->key_count - 1];
    if (last.time <= 0) {
        last.time = frame_seconds;
        return between(rest, last, time);
    }
    int next = first_key_after(motion, time);
    if (next == motion->key_count) return last;
    bool from_rest = next == 0 || motion->keys[next - 1].time <= 0;
    return between(from_rest ? rest : motion->keys[next - 1], motion->keys[next], time);
}

/* Rodrigues' formula. */
static void rotation_matrix(const double rotation[3], double matrix[3][3]) {
    double degrees = point_length(rotation), axis[3];
    trig angle = trig_of_degrees(degrees);
    for (int i = 0; i < 3; i++) axis[i] = degrees > 0 ? rotation[i] / degrees : 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        matrix[i][i] = angle.cosine + (1 - angle.cosine) * axis[i] * axis[i];
        matrix[i][j] = (1 - angle.cosine) * axis[i] * axis[j] - angle.sine * axis[k];
        matrix[j][i] = (1 - angle.cosine) * axis[i] * axis[j] + angle.sine * axis[k];
    }
}

pose motion_pose(const motion_def *motion, const double center[3], double frame_seconds, double time) {
    motion_key key = key_at(motion, frame_seconds, time);
    const double *pivot = motion->has_pivot ? motion->pivot : center;
    pose at;
    rotation_matrix(key.rotation, at.matrix);
    for (int axis = 0; axis < 3; axis++)
        at.shift[axis] = key.offset[axis] + (pivot[axis] - point_dot(at.matrix[axis], pivot));
    return at;
}

void pose_apply(const pose *at, const double point[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) out[axis] = point_dot(at->matrix[axis], point) + at->shift[axis];
}

void pose_undo(const pose *at, const double point[3], double out[3]) {
    double moved[3];
    point_subtract(point, at->shift, moved);
    for (int axis = 0; axis < 3; axis++)
        out[axis] = at->matrix[0][axis] * moved[0] + at->matrix[1][axis] * moved[1] + at->matrix[2][axis] * moved[2];
}
