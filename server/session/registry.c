#include "session/registry.h"

#include "base/list.h"
#include "record/disk/folder.h"
#include "session/host/log.h"
#include "session/origin.h"
#include "session/run.h"
#include "session/runner.h"
#include "session/scheduler.h"
#include "session/turn.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

typedef struct {
    session *member; /* one reference */
    int64_t order;   /* its time of creation, raised where need be so that no two are equal */
} entry;

struct registry {
    data_folder *data;
    commons shared;
    int max_sessions;
    pthread_mutex_t lock; /* over what follows; never held while waiting for a run or the disk */
    LIST(entry) entries;  /* oldest first */
    void *ids;            /* a tsearch tree of the members' own `about.id` */
    int being_made;       /* the list has room for them */
    bool halted;
};

registry_options registry_defaults(void) {
    return (registry_options){
        .max_sessions = 100000, .max_running = 64, .memory_bytes = budget_default_bytes(), .idle_seconds = 60};
}

static int compare_ids(const void *one, const void *other) { return strcmp(one, other); }

static int compare_orders(const void *one, const void *other) {
    int64_t first = ((const entry *)one)->order, second = ((const entry *)other)->order;
    return (first > second) - (first < second);
}

static void separate_order(registry *all, int index) {
    entry *at = &all->entries.at[index];
    if (index > 0 && at->order <= at[-1].order) at->order = at[-1].order + 1;
}

/* Under the lock, and with room in the list. Takes a reference of its own. */
static bool add_entry(registry *all, session *member) {
    if (!tsearch(member->about.id, &all->ids, compare_ids)) return false;
    all->entries.at[all->entries.count++] = (entry){session_retain(member), member->about.created_ms};
    return true;
}

static void start_if_queued(session *member) {
    turn_take(member);
    if (session_status_of(member, NULL).state == SESSION_QUEUED) runner_submit(member);
    turn_end(member);
}

/* ---- Opening and closing ---- */

static drench_status restore_entry(void *context, const char *id, fault *why) {
    registry *all = context;
    session *member = NULL;
    drench_status status = origin_restore(all->data, &all->shared, id, &member, why);
    if (status == DRENCH_OK && !(list_reserve(&all->entries, all->entries.count + 1) && add_entry(all, member)))
        status = fault_no_memory(why, "a session");
    session_release(member);
    return status;
}

static void sort_restored(registry *all) {
    if (all->entries.count > 0) qsort(all->entries.at, (size_t)all->entries.count, sizeof(entry), compare_orders);
    for (int i = 0; i < all->entries.count; i++) separate_order(all, i);
}

drench_status registry_open(const registry_options *options, registry **out, fault *why) {
    *out = NULL;
    registry *all = calloc(1, sizeof *all);
    if (!all) return fault_no_memory(why, "the sessions");
    commons *shared = &all->shared;
    all->max_sessions = options->max_sessions;
    shared->max_particles = options->max_particles;
    pthread_mutex_init(&all->lock, NULL);
    pthread_mutex_init(&shared->tally_lock, NULL);
    budget_init(&shared->room, (budget_amounts){options->memory_bytes, options->disk_bytes, options->max_running});
    scheduler_options scheduling = {runner_start, run_suspend, options->idle_seconds};
    drench_status status = data_folder_open(options->data_folder, &all->data, why);
    if (status == DRENCH_OK) status = pool_create(options->threads, &shared->workers, why);
    if (status == DRENCH_OK) status = scheduler_create(&shared->room, &scheduling, &shared->queue, why);
    if (status == DRENCH_OK) status = data_folder_scan(all->data, restore_entry, all, why);
    if (status != DRENCH_OK) {
        registry_close(all);
        return status;
    }
    if (options->disk_bytes == 0) budget_fit_disk(&shared->room, folder_free_bytes(options->data_folder));
    sort_restored(all);
    *out = all;
    return DRENCH_OK;
}

void registry_start(registry *all) {
    for (int i = 0; i < all->entries.count; i++) start_if_queued(all->entries.at[i].member);
}

void registry_halt(registry *all) {
    if (!all) return;
    pthread_mutex_lock(&all->lock);
    all->halted = true;
    for (int i = 0; i < all->entries.count; i++) session_cancel(all->entries.at[i].member);
    pthread_mutex_unlock(&all->lock);
}

static void keep_id(void *id) { (void)id; }

/* From the newest, so that the queue is empty by the time that the older ones give back their room. */
void registry_close(registry *all) {
    if (!all) return;
    registry_halt(all);
    for (int i = all->entries.count - 1; i >= 0; i--) {
        runner_stop(all->entries.at[i].member, RUNNER_SAVE);
        session_release(all->entries.at[i].member);
    }
    tdestroy(all->ids, keep_id);
    list_free(&all->entries);
    scheduler_destroy(all->shared.queue);
    pool_destroy(all->shared.workers);
    data_folder_close(all->data);
    budget_destroy(&all->shared.room);
    pthread_mutex_destroy(&all->shared.tally_lock);
    pthread_mutex_destroy(&all->lock);
    free(all);
}

/* ---- Creating and deleting ---- */

static drench_status dispose(registry *all, session *doomed, fault *why) {
    runner_stop(doomed, RUNNER_DISCARD);
    turn_take(doomed);
    session_status last = session_status_of(doomed, NULL);
    last.state = SESSION_DELETED;
    session_publish_status(doomed, &last);
    budget_count_disk(&all->shared.room, -doomed->disk_bytes);
    turn_end(doomed);
    if (!doomed->stored) return DRENCH_OK;
    archive_seal(doomed->stored);
    return data_folder_remove(all->data, doomed->about.id, why);
}

/* Follow success with take_place. */
static drench_status reserve_place(registry *all, const char *id, fault *why) {
    pthread_mutex_lock(&all->lock);
    int count = all->entries.count + all->being_made;
    drench_status status = DRENCH_OK;
    if (id && tfind(id, &all->ids, compare_ids))
        status = fault_set(why, DRENCH_INVALID, "there is already a session %s", id);
    else if (count >= all->max_sessions)
        status = fault_set(why, DRENCH_NO_MEMORY, "the limit of %d sessions (--max-sessions) is reached; delete one",
                           all->max_sessions);
    else if (!list_reserve(&all->entries, count + 1))
        status = fault_no_memory(why, "a session");
    else
        all->being_made++;
    pthread_mutex_unlock(&all->lock);
    return status;
}

/* *made is NULL, with the cause in *why, if it could not be made; and is left so if it cannot be listed. */
static drench_status take_place(registry *all, session **made, fault *why) {
    pthread_mutex_lock(&all->lock);
    all->being_made--;
    bool added = *made && add_entry(all, *made);
    if (added) separate_order(all, all->entries.count - 1);
    if (added && all->halted) session_cancel(*made);
    pthread_mutex_unlock(&all->lock);
    if (added) return DRENCH_OK;
    if (!*made) return why->status;
    dispose(all, *made, why);
    session_release(*made);
    *made = NULL;
    return fault_no_memory(why, "a session");
}

drench_status registry_create(registry *all, scene *parsed, const session_options *options, session **out, fault *why) {
    *out = NULL;
    if (reserve_place(all, options->id, why) != DRENCH_OK) {
        scene_destroy(parsed);
        return why->status;
    }
    origin_scene(all->data, &all->shared, parsed, options, out, why);
    if (take_place(all, out, why) != DRENCH_OK) return why->status;
    log_event("created", (*out)->about.id, "pace %s, %s", SESSION_PACES[options->pace],
              options->recorded  ? "recorded"
              : options->rolling ? "latest state kept"
                                 : "not recorded");
    start_if_queued(*out);
    return DRENCH_OK;
}

drench_status registry_fork(registry *all, session *parent, int64_t number, session_client client, session **out,
                            fault *why) {
    *out = NULL;
    if (reserve_place(all, NULL, why) != DRENCH_OK) return why->status;
    origin_fork(all->data, parent, number, client, out, why);
    if (take_place(all, out, why) != DRENCH_OK) return why->status;
    log_event("forked", (*out)->about.id, "from session %s at frame %" PRId64, parent->about.id,
              session_status_of(*out, NULL).frames - 1);
    return DRENCH_OK;
}

drench_status registry_delete(registry *all, session *doomed, fault *why) {
    pthread_mutex_lock(&all->lock);
    int index = all->entries.count - 1;
    while (index >= 0 && all->entries.at[index].member != doomed) index--;
    if (index >= 0) {
        entry *at = &all->entries.at[index];
        memmove(at, at + 1, (size_t)(--all->entries.count - index) * sizeof *at);
        tdelete(doomed->about.id, &all->ids, compare_ids);
    }
    pthread_mutex_unlock(&all->lock);
    if (index < 0) return fault_set(why, DRENCH_NOT_FOUND, "the session is gone");
    drench_status status = dispose(all, doomed, why);
    log_event("deleted", doomed->about.id, "at the request of a client");
    session_release(doomed);
    return status;
}

/* ---- Looking ---- */

session *registry_find(registry *all, const char *id) {
    pthread_mutex_lock(&all->lock);
    char **node = tfind(id, &all->ids, compare_ids);
    session *found = node ? session_retain((session *)(*node - offsetof(session, about.id))) : NULL;
    pthread_mutex_unlock(&all->lock);
    return found;
}

int registry_list(registry *all, int64_t *cursor, session **page, int limit) {
    pthread_mutex_lock(&all->lock);
    int index = all->entries.count - 1, count = 0;
    while (index >= 0 && all->entries.at[index].order > *cursor) index--;
    while (index >= 0 && count < limit) page[count++] = session_retain(all->entries.at[index--].member);
    *cursor = index >= 0 ? all->entries.at[index].order : -1;
    pthread_mutex_unlock(&all->lock);
    return count;
}

int registry_room(registry *all) {
    pthread_mutex_lock(&all->lock);
    int room = all->max_sessions - all->entries.count - all->being_made;
    pthread_mutex_unlock(&all->lock);
    return room > 0 ? room : 0;
}

int registry_threads(const registry *all) { return pool_threads(all->shared.workers); }

registry_usage registry_usage_of(registry *all) {
    commons *shared = &all->shared;
    budget_amounts used = budget_used(&shared->room);
    registry_usage usage = {.memory_bytes = used.bytes,
                            .max_memory_bytes = shared->room.most.bytes,
                            .disk_bytes = used.disk_bytes,
                            .max_disk_bytes = budget_most_disk(&shared->room)};
    pthread_mutex_lock(&shared->tally_lock);
    usage.frames = shared->frames;
    memcpy(usage.stage_seconds, shared->stage_seconds, sizeof usage.stage_seconds);
    pthread_mutex_unlock(&shared->tally_lock);
    pthread_mutex_lock(&all->lock);
    for (int i = 0; i < all->entries.count; i++)
        usage.sessions[session_status_of(all->entries.at[i].member, NULL).state]++;
    pthread_mutex_unlock(&all->lock);
    return usage;
}

drench_status registry_charge_disk(registry *all, double bytes, fault *why) {
    return budget_charge_disk(&all->shared.room, bytes, why);
}

void registry_count_disk(registry *all, double bytes) {
    if (bytes > 0)
        budget_find_disk(&all->shared.room, bytes);
    else
        budget_count_disk(&all->shared.room, bytes);
}

budget *registry_budget(registry *all) { return &all->shared.room; }
