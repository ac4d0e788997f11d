/* What a trial's first obstacle and first probe read, and how its liquid and cloth stand. */
#ifndef SUPPORT_READINGS_H
#define SUPPORT_READINGS_H

#include "support/trial.h"

/* N, over the current frame. */
static inline double readings_force(const trial *run, int axis) {
    double force[3];
    world_obstacle_force(run->sim, 0, force);
    return force[axis];
}

/* The same, averaged over the frames from here to `seconds`. */
static inline double readings_mean_force(trial *run, int axis, double seconds) {
    double sum = 0;
    int frames = 0;
    for (; trial_before(run, seconds); frames++) sum += readings_force(run, axis);
    return sum / frames;
}

static inline double readings_probe(const trial *run) {
    double value[3];
    world_probe_value(run->sim, 0, value);
    return value[0];
}

/* m/s: the root mean square over the particles. */
static inline double readings_speed(trial *run) { return vectors_rms(trial_vectors(run, "liquid.velocity")); }

/* Every vertex of the cloth "c" has this tension, in N/m, to 1 %. */
static inline void readings_expect_even_tension(trial *run, double wanted) {
    int count;
    const float *tension = trial_tensor(run, "cloths.c.tension", &count);
    for (int i = 0; i < count; i++) expect_percent(tension[i], wanted, 1);
}

/* m², by the shoelace formula, with the ends joined. It is positive if the strip runs clockwise. */
static inline double readings_area_enclosed(trial *run, const char *tensor) {
    vectors ribbon = trial_vectors(run, tensor);
    double twice = 0;
    for (int i = 0, count = ribbon.count / 2; i < count; i++)
        twice += (double)ribbon.at[i][1] * ribbon.at[(i + 1) % count][0] -
                 (double)ribbon.at[i][0] * ribbon.at[(i + 1) % count][1];
    return twice / 2;
}

#endif
