#include "support/seed_runs.h"

#include "support/energy_audit.h"
#include "support/invariants.h"
#include "support/momentum_audit.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

enum { PATIENCE = 20 }; /* CPU seconds for a seed that is run by hand */

static atomic_bool out_of_patience;

static void lose_patience(int signal_number) { out_of_patience = signal_number != 0; }

static bool is_accepted(uint64_t seed, const char *text) {
    scene *parsed;
    scene_report report = {0};
    const bool accepted = cases_parse(text, NULL, &parsed, &report) == DRENCH_OK;
    if (report.error_count > 0)
        print_error("seed %llu is refused: %s: %s\n", (unsigned long long)seed, report.errors->pointer,
                    report.errors->detail);
    scene_report_clear(&report);
    scene_destroy(parsed);
    return accepted;
}

static bool runs_soundly(const seed_series *series, uint64_t seed, const char *text) {
    const clock_t began = clock();
    trial run = trial_open_with(text, NULL, &(world_options){.cancel = &out_of_patience});
    invariants *watch = invariants_open(&run);
    energy_audit audit = {.is_harsh = series->is_harsh, .message = "ok"};
    momentum_audit momentum = {0};
    fault why;
    const char *problem = invariants_breach(watch, trial_stats(&run));
    int64_t frame = 0;
    for (; !problem && frame < scene_last_frame(run.parsed); frame++) {
        problem = trial_advance(&run, &why) ? invariants_breach(watch, trial_stats(&run)) : why.message;
        if (!problem && energy_audit_can_count(&run)) problem = energy_audit_breach(&audit, &run);
        if (!problem && series->audits_momentum) problem = momentum_audit_breach(&momentum, &run);
    }
    if (problem || getenv("MARGINS"))
        print_error("seed %llu (%s), frame %lld, after %.2f CPU s: %s\n", (unsigned long long)seed,
                    scene_name(run.parsed), (long long)frame, (double)(clock() - began) / CLOCKS_PER_SEC,
                    problem ? problem : audit.message);
    invariants_close(watch);
    trial_close(&run);
    return !problem;
}

bool seed_is_sound(const seed_series *series, uint64_t seed) {
    char *text = series->scene_of(seed);
    const bool kept = is_accepted(seed, text) && runs_soundly(series, seed, text);
    free(text);
    return kept;
}

static bool is_sound_in_time(const void *series, uint64_t seed) {
    (void)signal(SIGPROF, lose_patience);
    out_of_patience = false;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = PATIENCE}, NULL);
    return seed_is_sound(series, seed);
}

int seeds_run_range(const char *range, bool (*passes)(const void *context, uint64_t seed), const void *context) {
    char *rest;
    const uint64_t first = strtoull(range, &rest, 10), last = *rest == '-' ? strtoull(rest + 1, &rest, 10) : first;
    if (rest == range || *rest != '\0' || last < first) {
        print_error("SEEDS must be a seed, or a range such as 100-399\n");
        return 2;
    }
    int failed = 0;
    for (uint64_t seed = first; seed <= last; seed++) failed += !passes(context, seed);
    print_error("%d of %llu seeds failed\n", failed, (unsigned long long)(last - first) + 1);
    return failed > 0;
}

bool seeds_run_by_hand(const seed_series *series, int *exit_status) {
    const char *range = getenv("SEEDS"), *seed = getenv("SCENE");
    *exit_status = range ? seeds_run_range(range, is_sound_in_time, series) : 0;
    if (seed && !range) {
        char *text = series->scene_of(strtoull(seed, NULL, 10));
        puts(text);
        free(text);
    }
    return range || seed;
}
