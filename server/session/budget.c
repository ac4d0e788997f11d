#include "session/budget.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Infinite where there is no cgroup (version 2), or its limit is "max". */
static double container_bytes(void) {
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    if (!file) return INFINITY;
    char line[32];
    double bytes = fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
    (void)fclose(file);
    return bytes > 0 ? bytes : INFINITY;
}

double budget_default_bytes(void) {
    return 0.75 * fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), container_bytes());
}

void budget_init(budget *shared, double max_bytes, int max_runs) {
    *shared = (budget){.max_bytes = max_bytes, .max_runs = max_runs};
    pthread_mutex_init(&shared->lock, NULL);
}

void budget_destroy(budget *shared) { pthread_mutex_destroy(&shared->lock); }

static drench_status check_room(const budget *shared, double bytes, fault *why) {
    if (bytes > shared->max_bytes)
        return fault_set(why, DRENCH_INVALID,
                         "the run needs about %.0f MB, and this daemon's memory budget is %.0f MB; a larger "
                         "domain.cell needs less",
                         bytes / 1e6, shared->max_bytes / 1e6);
    if (shared->runs >= shared->max_runs)
        return fault_set(why, DRENCH_NO_MEMORY,
                         "the limit of %d running sessions is reached; delete one, or wait for one to finish",
                         shared->max_runs);
    if (shared->bytes + bytes > shared->max_bytes)
        return fault_set(why, DRENCH_NO_MEMORY,
                         "the run needs about %.0f MB, and other sessions hold %.0f MB of the memory budget of %.0f "
                         "MB; delete one, or wait for one to finish",
                         bytes / 1e6, shared->bytes / 1e6, shared->max_bytes / 1e6);
    return DRENCH_OK;
}

drench_status budget_admit(budget *shared, double bytes, budget_share *share, fault *why) {
    pthread_mutex_lock(&shared->lock);
    drench_status status = check_room(shared, bytes, why);
    if (status == DRENCH_OK) {
        *share = (budget_share){bytes, true};
        shared->bytes += bytes;
        shared->runs++;
    }
    pthread_mutex_unlock(&shared->lock);
    return status;
}

void budget_settle(budget *shared, budget_share *share, double kept_bytes) {
    pthread_mutex_lock(&shared->lock);
    shared->bytes += kept_bytes - share->bytes;
    shared->runs -= share->runs;
    *share = (budget_share){kept_bytes, false};
    pthread_mutex_unlock(&shared->lock);
}
