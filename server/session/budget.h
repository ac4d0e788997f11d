/* The memory and the threads that a daemon's sessions may take between them. For any thread. */
#ifndef SESSION_BUDGET_H
#define SESSION_BUDGET_H

#include "base/fault.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_mutex_t lock;
    double max_bytes, bytes;
    int max_runs, runs;
} budget;

/* One session's part of it. Start it zeroed. */
typedef struct {
    double bytes;
    bool runs;
} budget_share;

/* Three quarters of the machine's memory, or of its container's if that is less. */
double budget_default_bytes(void);

void budget_init(budget *shared, double max_bytes, int max_runs);
void budget_destroy(budget *shared);

/* Admits a run of `bytes`. DRENCH_INVALID if it could never fit; DRENCH_NO_MEMORY if it does not fit now. */
drench_status budget_admit(budget *shared, double bytes, budget_share *share, fault *why);

/* Gives back the run, and all but `kept_bytes` of its memory. May be repeated. */
void budget_settle(budget *shared, budget_share *share, double kept_bytes);

#endif
