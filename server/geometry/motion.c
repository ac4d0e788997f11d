#include "geometry/motion.h"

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

static motion_key between(motion_key from, motion_key to, double time) {
    double share = fmax(fmin((time - from.time) / (to.time - from.time), 1), 0);
    for (int axis = 0; axis < 3; axis++) {
        to.offset[axis] = (1 - share) * from.offset[axis] + share * to.offset[axis];
        to.rotation[axis] = (1 - share) * from.rotation[axis] + share * to.rotation[axis];
    }
    return to;
}

static motion_key key_at(const trajectory *course, double time) {
    const motion_def *motion = course->def;
    const double past = course->departure.time * (1 + MOTION_SAME_TIME);
    if (motion->key_count == 0) return course->departure;
    motion_key last = motion->keys[motion->key_count - 1];
    if (last.time <= past) {
        last.time = course->departure.time + course->frame_seconds;
        return between(course->departure, last, time);
    }
    int next = first_key_after(motion, fmax(time, past));
    if (next == motion->key_count) return last;
    bool departing = next == 0 || motion->keys[next - 1].time <= past;
    return between(departing ? course->departure : motion->keys[next - 1], motion->keys[next], time);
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

pose pose_turned(const double rotation[3], const double pivot[3], const double offset[3]) {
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
    return (trajectory){def, {center[0], center[1], center[2]}, frame_seconds, {.time = time}};
}

pose trajectory_pose(const trajectory *course, double time) {
    motion_key key = key_at(course, time);
    return pose_turned(key.rotation, pivot_of(course->def, course->center), key.offset);
}

static bool same_keys(const motion_def *a, const motion_def *b) {
    bool same = a->key_count == b->key_count;
    for (int i = 0; same && i < a->key_count; i++)
        same = a->keys[i].time == b->keys[i].time && point_equal(a->keys[i].offset, b->keys[i].offset) &&
               point_equal(a->keys[i].rotation, b->keys[i].rotation);
    return same;
}

bool trajectory_redirect(trajectory *course, const motion_def *next, double time) {
    const double *before = pivot_of(course->def, course->center), *after = pivot_of(next, course->center);
    const bool differs = !same_keys(course->def, next) || !point_equal(before, after);
    motion_key present = key_at(course, time);
    double matrix[3][3], moved[3];
    rotation_matrix(present.rotation, matrix);
    point_subtract(before, after, moved);
    /* The same pose, about the new pivot. */
    for (int axis = 0; axis < 3; axis++) present.offset[axis] += moved[axis] - point_dot(matrix[axis], moved);
    present.time = time;
    if (differs) course->departure = present;
    course->def = next;
    return differs;
}

bool trajectory_may_move(const trajectory *course) {
    const motion_key *from = &course->departure;
    return course->def->key_count > 0 || point_length(from->offset) + point_length(from->rotation) > 0;
}

void trajectory_serialize(trajectory *course, snapshot *state) {
    snapshot_array(state, "center", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(course->center));
    snapshot_array(state, "departure", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(course->departure));
}
