#include "session/registry.h"

#include "session/log.h"
#include "session/restore.h"
#include "session/run.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    session *member; /* one reference */
    int64_t order;   /* its time of creation, raised where need be so that no two are equal */
    struct entry *older;
} entry;

struct registry {
    data_folder *data;
    pool *workers;
    budget room;
    int max_sessions;
    pthread_mutex_t lock; /* over what follows; never held while waiting for a run or the disk */
    entry *newest;
    int count; /* with those being made */
};

registry_options registry_defaults(void) {
    return (registry_options){.max_sessions = 10000, .max_running = 64, .memory_bytes = budget_default_bytes()};
}

/* ---- Opening and closing ---- */

static drench_status restore_entry(void *context, const char *id, fault *why) {
    registry *all = context;
    entry *added = malloc(sizeof *added);
    if (!added) return fault_no_memory(why, "a session");
    drench_status status = restore_session(all->data, id, all->workers, &all->room, &added->member, why);
    if (status != DRENCH_OK) {
        free(added);
        return status;
    }
    added->order = added->member->about.created_ms;
    entry **link = &all->newest;
    while (*link && (*link)->order > added->order) link = &(*link)->older;
    added->older = *link;
    *link = added;
    all->count++;
    return DRENCH_OK;
}

/* Sessions made in one millisecond, or with no manifest to say when, would share a place in the list. */
static void separate_orders(registry *all) {
    int older_count = all->count;
    for (entry *at = all->newest; at; at = at->older) at->order += --older_count;
}

drench_status registry_open(const registry_options *options, registry **out, fault *why) {
    *out = NULL;
    registry *all = calloc(1, sizeof *all);
    if (!all) return fault_no_memory(why, "the sessions");
    all->max_sessions = options->max_sessions;
    pthread_mutex_init(&all->lock, NULL);
    budget_init(&all->room, options->memory_bytes, options->max_running);
    drench_status status = data_folder_open(options->data_folder, &all->data, why);
    if (status == DRENCH_OK) status = pool_create(options->threads, &all->workers, why);
    if (status == DRENCH_OK) status = data_folder_scan(all->data, restore_entry, all, why);
    if (status != DRENCH_OK) {
        registry_close(all);
        return status;
    }
    separate_orders(all);
    *out = all;
    return DRENCH_OK;
}

void registry_close(registry *all) {
    if (!all) return;
    for (const entry *at = all->newest; at; at = at->older) session_cancel(at->member);
    while (all->newest) {
        entry *at = all->newest;
        all->newest = at->older;
        session_stop(at->member, &all->room);
        session_release(at->member);
        free(at);
    }
    pool_destroy(all->workers);
    data_folder_close(all->data);
    budget_destroy(&all->room);
    pthread_mutex_destroy(&all->lock);
    free(all);
}

/* ---- Creating ---- */

static drench_status admit(registry *all, const scene *parsed, budget_share *share, fault *why) {
    double bytes = world_def_estimate(scene_definition(parsed)).memory_bytes;
    pthread_mutex_lock(&all->lock);
    drench_status status =
        all->count < all->max_sessions
            ? budget_admit(&all->room, bytes, share, why)
            : fault_set(why, DRENCH_NO_MEMORY, "the limit of %d sessions is reached; delete one", all->max_sessions);
    if (status == DRENCH_OK) all->count++;
    pthread_mutex_unlock(&all->lock);
    return status;
}

static void undo_admission(registry *all, budget_share *share) {
    pthread_mutex_lock(&all->lock);
    budget_settle(&all->room, share, 0);
    all->count--;
    pthread_mutex_unlock(&all->lock);
}

/* The session, on the disk too if it is recorded, but not yet running. NULL on failure. */
static session *make_session(const registry *all, const scene *parsed, session_pace pace, bool recorded, fault *why) {
    manifest about;
    char path[PATH_MAX];
    if (manifest_make(&about, parsed, pace, recorded, why) != DRENCH_OK ||
        data_folder_recording_path(all->data, about.id, path, why) != DRENCH_OK) {
        manifest_clear(&about);
        return NULL;
    }
    const char *scene_json = scene_resolved_json(parsed);
    session *made = session_create(&about, path, scene_json);
    if (!made) {
        fault_no_memory(why, "a session");
    } else if (recorded && data_folder_add(all->data, &made->about, scene_json, why) != DRENCH_OK) {
        why->status = why->status == DRENCH_NO_MEMORY ? DRENCH_NO_MEMORY : DRENCH_IO; /* never the scene's fault */
        session_release(made);
        made = NULL;
    }
    return made;
}

static void add_newest(registry *all, entry *added, session *member) {
    pthread_mutex_lock(&all->lock);
    *added = (entry){session_retain(member), member->about.created_ms, all->newest};
    if (added->older && added->order <= added->older->order) added->order = added->older->order + 1;
    all->newest = added;
    pthread_mutex_unlock(&all->lock);
}

drench_status registry_create(registry *all, scene *parsed, session_pace pace, bool recorded, session **out,
                              fault *why) {
    *out = NULL;
    budget_share share = {0};
    entry *added = malloc(sizeof *added);
    drench_status status = added ? admit(all, parsed, &share, why) : fault_no_memory(why, "a session");
    if (added && status == DRENCH_OK) {
        *out = make_session(all, parsed, pace, recorded, why);
        if (!*out) undo_admission(all, &share);
    }
    if (!*out) {
        free(added);
        scene_destroy(parsed);
        return why->status;
    }
    (*out)->share = share;
    log_event("created", (*out)->about.id, "pace %s, %s", SESSION_PACES[pace], recorded ? "recorded" : "not recorded");
    run_start(*out, parsed, all->workers, &all->room);
    add_newest(all, added, *out);
    return DRENCH_OK;
}

/* ---- Finding and deleting ---- */

/* Under the lock: the link to the session's entry, or the empty one that ends the list. */
static entry **link_to(registry *all, const char *id) {
    entry **link = &all->newest;
    while (*link && strcmp((*link)->member->about.id, id) != 0) link = &(*link)->older;
    return link;
}

session *registry_find(registry *all, const char *id) {
    pthread_mutex_lock(&all->lock);
    const entry *at = *link_to(all, id);
    session *found = at ? session_retain(at->member) : NULL;
    pthread_mutex_unlock(&all->lock);
    return found;
}

int registry_list(registry *all, int64_t *cursor, session **page, int limit) {
    pthread_mutex_lock(&all->lock);
    const entry *at = all->newest;
    while (at && at->order > *cursor) at = at->older;
    int count = 0;
    for (; at && count < limit; at = at->older) page[count++] = session_retain(at->member);
    *cursor = at ? at->order : -1;
    pthread_mutex_unlock(&all->lock);
    return count;
}

drench_status registry_delete(registry *all, session *doomed, fault *why) {
    pthread_mutex_lock(&all->lock);
    entry **link = link_to(all, doomed->about.id);
    entry *at = *link;
    if (at) {
        *link = at->older;
        all->count--;
    }
    pthread_mutex_unlock(&all->lock);
    if (!at) return fault_set(why, DRENCH_NOT_FOUND, "the session is gone");

    session_stop(doomed, &all->room);
    session_status last = {.state = SESSION_DELETED, .frames = session_status_of(doomed, NULL).frames};
    session_conclude(doomed, &last);
    log_event("deleted", doomed->about.id, "at the request of a client");
    drench_status status = DRENCH_OK;
    if (doomed->stored) {
        archive_seal(doomed->stored);
        status = data_folder_remove(all->data, doomed->about.id, why);
    }
    session_release(at->member);
    free(at);
    return status;
}
