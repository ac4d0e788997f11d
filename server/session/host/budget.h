/* The memory, the runs and the disk that a daemon's sessions may take between them. For any thread. */
#ifndef SESSION_HOST_BUDGET_H
#define SESSION_HOST_BUDGET_H

#include "base/fault.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    double bytes, disk_bytes;
    int runs;
} budget_amounts;

typedef struct {
    pthread_mutex_t lock;
    budget_amounts most, used;
    double kept_bytes;                         /* the part of used.bytes that is no run's */
    double reserved_disk_bytes, scratch_bytes; /* neither is part of used.disk_bytes */
    bool disk_is_fitted;                       /* its limit came from the free space */
} budget;

/* One session's part of the memory. Start it zeroed. */
typedef struct {
    double bytes;
    bool runs;
} budget_share;

/* Three quarters of the machine's memory, or of its control group's if that is less. */
double budget_default_bytes(void);

void budget_init(budget *shared, budget_amounts most);
void budget_destroy(budget *shared);

budget_amounts budget_used(budget *shared);
double budget_most_disk(budget *shared);

/* DRENCH_INVALID if a run of `bytes` could never fit. */
drench_status budget_check_run(const budget *shared, double bytes, fault *why);

/* DRENCH_NO_MEMORY if sessions that have no run would keep more than all of the memory, with `bytes` more. */
drench_status budget_check_kept(budget *shared, double bytes, fault *why);

/* Makes the share that of a run of `bytes`. DRENCH_NO_MEMORY if that does not fit now; `why` may be NULL. */
drench_status budget_admit(budget *shared, double bytes, budget_share *share, fault *why);

/* Gives back the run, if the share has one, and all but `kept_bytes` of its memory. */
void budget_settle(budget *shared, budget_share *share, double kept_bytes);

/* Of the space that is free on the disk, this share may be taken. */
#define BUDGET_DISK_SHARE 0.9

/* Sets the limit to what is counted so far, and that share of `free_bytes`. */
void budget_fit_disk(budget *shared, double free_bytes);

/* Counts bytes that were on the disk before the daemon started. They took none of the free space, so a fitted limit
 * rises by as much. */
void budget_find_disk(budget *shared, double bytes);

/* Counts bytes that have been written or, if negative, freed. */
void budget_count_disk(budget *shared, double bytes);

/* Counts bytes that are about to be written, or answers DRENCH_NO_MEMORY if they would pass the limit. With 0, it only
 * checks that the limit has not been passed. */
drench_status budget_charge_disk(budget *shared, double bytes, fault *why);

/* Sets room aside for a file that may yet be thrown away, or answers DRENCH_NO_MEMORY. It stands in the way of other
 * reservations alone, so it never fails a run. */
drench_status budget_reserve_disk(budget *shared, double bytes, fault *why);
void budget_unreserve_disk(budget *shared, double bytes);

/* The same for a scratch file, until it has been written. It is held to the disk's `free_bytes` and not to the limit,
 * so that a full data folder can still be downloaded. */
drench_status budget_reserve_scratch(budget *shared, double bytes, double free_bytes, fault *why);
void budget_unreserve_scratch(budget *shared, double bytes);

#endif
