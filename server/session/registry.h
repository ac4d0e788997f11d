/* All of a daemon's sessions, and what they share: the data folder, the workers and the budget. For any thread. */
#ifndef SESSION_REGISTRY_H
#define SESSION_REGISTRY_H

#include "session/host/budget.h"
#include "session/session.h"

typedef struct registry registry;

typedef struct {
    const char *data_folder;
    int threads;         /* as for pool_create */
    int max_sessions;    /* in any state */
    int max_running;     /* that have a world; others queue */
    double memory_bytes; /* for all the runs, by world_def_estimate */
    double disk_bytes;   /* for the data folder; 0 for what it holds and 90% of the space that is free at the start */
    int max_particles;   /* of one run, or 0 */
    double idle_seconds; /* after which a paused session gives up its world */
} registry_options;

/* Everything but the data folder. */
registry_options registry_defaults(void);

/* Opens the data folder and brings back its sessions. *out is NULL on failure. */
drench_status registry_open(const registry_options *options, registry **out, fault *why);

/* Lets those sessions go on. Call it once the assets are counted, and before any session is created or deleted. */
void registry_start(registry *all);

/* Tells every run and every step to stop, and does not wait. Sessions can still be read. Accepts NULL. */
void registry_halt(registry *all);

/* Stops the runs and stores their frames. Accepts NULL. No other call may be in progress. */
void registry_close(registry *all);

/* Starts or queues a session, taking over `parsed` whatever the answer. The caller releases *out. DRENCH_INVALID if the
 * scene is too large for the budget; DRENCH_NO_MEMORY at the limit of sessions or of the disk. */
drench_status registry_create(registry *all, scene *parsed, const session_options *options, session **out, fault *why);

/* Makes a paused session at a frame of the parent's, which may be SESSION_NEWEST. The caller releases *out.
 * DRENCH_NOT_FOUND for a frame that has not come, and DRENCH_INVALID for one whose world cannot be had, or if the
 * client has left. */
drench_status registry_fork(registry *all, session *parent, int64_t number, session_client client, session **out,
                            fault *why);

/* The caller releases it. NULL if there is none. */
session *registry_find(registry *all, const char *id);

/* Fills `page`, newest first, with up to `limit` sessions for the caller to release, and returns how many. *cursor
 * starts at INT64_MAX; it is left ready for the next page, or at -1 after the last. */
int registry_list(registry *all, int64_t *cursor, session **page, int limit);

/* Stops the session, tells its watchers and frees its disk. DRENCH_NOT_FOUND if it is already gone. */
drench_status registry_delete(registry *all, session *doomed, fault *why);

/* How many more sessions the limit allows. */
int registry_room(registry *all);

int registry_threads(const registry *all);

typedef struct {
    int sessions[SESSION_DELETED + 1];  /* by session_state */
    int64_t frames;                     /* made since the start */
    double stage_seconds[WORLD_STAGES]; /* spent on them */
    double memory_bytes, max_memory_bytes, disk_bytes, max_disk_bytes;
} registry_usage;

registry_usage registry_usage_of(registry *all);

/* For other files in the data folder. Charging refuses, with DRENCH_NO_MEMORY, what would pass the limit; counting is
 * for what was there at the start. Either takes a negative number for what has been freed. */
drench_status registry_charge_disk(registry *all, double bytes, fault *why);
void registry_count_disk(registry *all, double bytes);

/* Borrowed, for reserving disk. */
budget *registry_budget(registry *all);

#endif
