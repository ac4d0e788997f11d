/* A scene that a test runs and measures. Anything that goes wrong fails the test. */
#ifndef SUPPORT_TRIAL_H
#define SUPPORT_TRIAL_H

#include "support/expect.h"
#include "support/scene_cases.h"

#define TRIAL_GRAVITY 9.81 /* m/s²: the default */

typedef struct {
    scene *parsed;
    world *sim;
    void **tensors; /* of the current frame, each read when it is first wanted */
} trial;

/* `settings` are as cases_parse takes them. trial_vary makes them from a format. */
trial trial_open(const char *text, const char *settings);
trial trial_vary(const char *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
trial trial_open_with(const char *text, const char *settings, const world_options *options);
void trial_close(trial *run);

/* Advances one frame, unless the one nearest to `seconds` has been reached: `while (trial_before(&run, 2)) ...`. */
bool trial_before(trial *run, double seconds);
void trial_run_to(trial *run, double seconds);

/* Advances one frame. A failure is the caller's to judge. */
bool trial_advance(trial *run, fault *why);

/* Advances until the run fails, as it must within `seconds`. */
fault trial_failure(trial *run, double seconds);

/* Applies a patch. */
void trial_edit(trial *run, const char *patch);

/* Replaces the world with a saved one; and with itself, saved, under its scene read again. */
void trial_restore(trial *run, const void *bytes, size_t size);
void trial_reopen(trial *run);

/* ---- The current frame. What is returned lasts until the next. ---- */

static inline world_stats trial_stats(const trial *run) { return world_stats_of(run->sim); }

/* `rows` may be NULL. */
const void *trial_tensor(trial *run, const char *name, int *rows);

/* The same for one of a cloth's, such as "position". Cloths are numbered in order of name. */
const void *trial_cloth_tensor(trial *run, int cloth_index, const char *kind, int *rows);

/* Of the fills: kg, with a 2D scene one cell deep, as in the ledger; and m/s, of the fastest. */
double trial_starting_mass(const trial *run);
double trial_starting_speed(const trial *run);

/* A hash of every tensor. */
uint64_t trial_digest(trial *run);

/* N: the load on all the pins of all the cloths. */
double trial_pin_load(const trial *run, int axis);

/* The same, averaged over the frames from here to `seconds`. */
double trial_mean_pin_load(trial *run, int axis, double seconds);

typedef struct {
    const float (*at)[3];
    int count;
} vectors;

/* A tensor of three columns, such as "liquid.position" or "cloths.tarp.velocity". */
vectors trial_vectors(trial *run, const char *name);

double vectors_mean(vectors all, int axis);
double vectors_least(vectors all, int axis);
double vectors_most(vectors all, int axis);
double vectors_rms(vectors all); /* of their lengths */

#endif
