/* Runs the scenes that seeds give, and audits every frame. docs/building.md says how to run more of them by hand. */
#ifndef SUPPORT_SEED_RUNS_H
#define SUPPORT_SEED_RUNS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *(*scene_of)(uint64_t seed); /* JSON, from malloc */
    bool is_harsh;                    /* for support/energy_audit.h */
    bool audits_momentum;             /* by support/momentum_audit.h */
} seed_series;

/* Prints what is wrong, if anything is. With the variable MARGINS set, it prints a line in any case. */
bool seed_is_sound(const seed_series *series, uint64_t seed);

/* Tries each seed of `range`, which is a seed or FIRST-LAST. Returns the program's exit status. */
int seeds_run_range(const char *range, bool (*passes)(const void *context, uint64_t seed), const void *context);

/* Obeys the variable SEEDS, which is a seed or FIRST-LAST, or SCENE, which is a seed whose scene is to be printed.
 * False if neither is set, and otherwise *exit_status is the program's. */
bool seeds_run_by_hand(const seed_series *series, int *exit_status);

#endif
