/* All of a daemon's sessions, and what they share: the data folder, the workers and the budget. For any thread. */
#ifndef SESSION_REGISTRY_H
#define SESSION_REGISTRY_H

#include "session/session.h"

typedef struct registry registry;

typedef struct {
    const char *data_folder;
    int threads;         /* as for pool_create */
    int max_sessions;    /* in any state */
    int max_running;     /* each has a thread, and another if it is recorded */
    double memory_bytes; /* for all the runs, by world_def_estimate */
} registry_options;

/* Everything but the data folder. */
registry_options registry_defaults(void);

/* Opens the data folder and brings back its sessions. *out is NULL on failure. */
drench_status registry_open(const registry_options *options, registry **out, fault *why);

/* Stops the runs and stores their frames. Accepts NULL. No other call may be in progress. */
void registry_close(registry *all);

/* Starts a session, taking over `parsed` whatever the answer. The caller releases *out. DRENCH_INVALID if the scene is
 * too large for the budget; DRENCH_NO_MEMORY if there is no room for it now. */
drench_status registry_create(registry *all, scene *parsed, session_pace pace, bool recorded, session **out,
                              fault *why);

/* The caller releases it. NULL if there is none. */
session *registry_find(registry *all, const char *id);

/* Fills `page`, newest first, with up to `limit` sessions for the caller to release, and returns how many. *cursor
 * starts at INT64_MAX; it is left ready for the next page, or at -1 after the last. */
int registry_list(registry *all, int64_t *cursor, session **page, int limit);

/* Stops the session, tells its watchers and frees its disk. DRENCH_NOT_FOUND if it is already gone. */
drench_status registry_delete(registry *all, session *doomed, fault *why);

#endif
