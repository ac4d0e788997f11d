#include "geometry/motion.h"

#include "base/check.h"
#include "math/point.h"
#include "math/trig.h"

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

/* Interpolates the offset and the rotation vector linearly, so a key may be many turns from the one before. Outside the
 * two keys' times, the nearer key holds. */
static motion_key interpolate(motion_key from, motion_key to, double time) {
    double t = fmax(fmin((time - from.time) / (to.time - from.time), 1), 0);
    for (int axis = 0; axis < 3; axis++) {
        to.offset[axis] = (1 - t) * from.offset[axis] + t * to.offset[axis];
        to.rotation[axis] = (1 - t) * from.rotation[axis] + t * to.rotation[axis];
    }
    return to;
}

/* The offset and the rotation at a time. Keys that were already past at the departure are not visited. */
static motion_key key_at(const trajectory *path, double time) {
    const motion_def *motion = path->def;
    const double departed = path->departure.time * (1 + MOTION_SAME_TIME);
    if (motion->key_count == 0) return path->departure;
    motion_key last = motion->keys[motion->key_count - 1];
    if (last.time <= departed) {
        last.time = path->departure.time + path->frame_seconds;
        return interpolate(path->departure, last, time);
    }
    int next = first_key_after(motion, fmax(time, departed));
    if (next == motion->key_count) return last;
    ASSERT(motion->keys[next].time > departed);
    bool departing = next == 0 || motion->keys[next - 1].time <= departed;
    return interpolate(departing ? path->departure : motion->keys[next - 1], motion->keys[next], time);
}

/* Rodrigues' formula, for a rotation vector θ k with a unit axis k:
 *
 *     R = cos θ I + (1 − cos θ) k kᵀ + sin θ [k]ₓ
 *
 * [k]ₓ is the matrix of the cross product with k. No tolerance is needed: at θ = 0 the last two terms are exactly 0. */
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

pose pose_from_rotation(const double rotation[3], const double pivot[3], const double offset[3]) {
    pose at;
    rotation_matrix(rotation, at.matrix);
    for (int axis = 0; axis < 3; axis++)
        at.translation[axis] = offset[axis] + (pivot[axis] - point_dot(at.matrix[axis], pivot));
    return at;
}

static const double *pivot_of(const motion_def *motion, const double center[3]) {
    return motion->has_pivot ? motion->pivot : center;
}

trajectory trajectory_begin(const motion_def *def, const double center[3], double frame_seconds, double time) {
    ASSERT(def->key_count == 0 || def->keys);
    return (trajectory){def, {center[0], center[1], center[2]}, frame_seconds, {.time = time}};
}

pose trajectory_pose(const trajectory *path, double time) {
    motion_key key = key_at(path, time);
    return pose_from_rotation(key.rotation, pivot_of(path->def, path->center), key.offset);
}

static bool same_keys(const motion_def *a, const motion_def *b) {
    bool same = a->key_count == b->key_count;
    for (int i = 0; same && i < a->key_count; i++)
        same = a->keys[i].time == b->keys[i].time && point_equal(a->keys[i].offset, b->keys[i].offset) &&
               point_equal(a->keys[i].rotation, b->keys[i].rotation);
    return same;
}

bool trajectory_redirect(trajectory *path, const motion_def *next, double time) {
    const double *before = pivot_of(path->def, path->center), *after = pivot_of(next, path->center);
    const bool differs = !same_keys(path->def, next) || !point_equal(before, after);
    motion_key present = key_at(path, time);
    double matrix[3][3], moved[3];
    rotation_matrix(present.rotation, matrix);
    point_subtract(before, after, moved);
    /* To keep the same pose about the new pivot, the offset grows by (I − R) (old pivot − new pivot). */
    for (int axis = 0; axis < 3; axis++) present.offset[axis] += moved[axis] - point_dot(matrix[axis], moved);
    present.time = time;
    if (differs) path->departure = present;
    path->def = next;
    return differs;
}

bool trajectory_may_move(const trajectory *path) {
    const motion_key *from = &path->departure;
    return path->def->key_count > 0 || point_length(from->offset) + point_length(from->rotation) > 0;
}

void trajectory_serialize(trajectory *path, snapshot *state) {
    snapshot_array(state, "center", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(path->center));
    snapshot_array(state, "departure", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(path->departure));
}
