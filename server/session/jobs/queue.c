/* Adding, finding and deleting jobs. */
#include "session/jobs/queue_internal.h"

#include "record/disk/system_fault.h"
#include "session/host/log.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

queued_job *queued_job_retain(queued_job *entry) {
    atomic_fetch_add(&entry->references, 1);
    return entry;
}

void queued_job_release(queued_job *entry) {
    if (!entry || atomic_fetch_sub(&entry->references, 1) > 1) return;
    job_runs_unload(entry);
    for (int run = 0; entry->refusals && run < entry->about.runs; run++) free(entry->refusals[run]);
    free(entry->refusals);
    free(entry->hindrance);
    free(entry->started);
    free(entry->about.name);
    free(entry);
}

const job_manifest *queued_job_manifest(const queued_job *entry) { return &entry->about; }

/* Takes over about->name and `started`, even if memory ran out, and then it answers NULL. */
static queued_job *make_entry(const job_manifest *about, char *started) {
    queued_job *entry = about->name && started ? calloc(1, sizeof *entry) : NULL;
    if (!entry) {
        free(about->name);
        free(started);
        return NULL;
    }
    atomic_init(&entry->references, 1);
    entry->about = *about;
    entry->order = about->created_ms;
    entry->started = started;
    for (int run = 0; run < about->runs; run++) entry->unmade += !started[run];
    return entry;
}

static bool make_room(job_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    bool has_room = list_reserve(&queue->jobs, queue->jobs.count + 1); // NOLINT(bugprone-sizeof-expression)
    pthread_mutex_unlock(&queue->lock);
    return has_room;
}

static void keep_order(job_queue *queue, int index) {
    queued_job **at = &queue->jobs.at[index];
    if (index > 0 && at[0]->order <= at[-1]->order) at[0]->order = at[-1]->order + 1;
}

/* Deletes a withdrawn job's sessions, and then its folder. What a stop, a crash or a fault leaves of them goes at the
 * next start. */
static drench_status clear_away(job_queue *queue, const job_manifest *about, fault *why) {
    drench_status status = DRENCH_OK;
    for (int run = about->runs - 1; run >= 0; run--) { /* those that still take the cores go first */
        if (atomic_load(&queue->is_halted)) return DRENCH_OK;
        char id[SESSION_ID_SIZE];
        job_runs_session_id(about, run, id);
        session *member = registry_find(queue->sessions, id);
        fault cause;
        if (member && registry_delete(queue->sessions, member, &cause) != DRENCH_OK && cause.status != DRENCH_NOT_FOUND)
            status = (*why = cause).status;
        session_release(member);
    }
    return status == DRENCH_OK ? job_store_remove(&queue->store, about->id, why) : status;
}

/* ---- Opening and closing ---- */

static drench_status restore_job(void *context, job_manifest *about, char *started, fault *why) {
    job_queue *queue = context;
    if (!started) {
        if (clear_away(queue, about, why) == DRENCH_OK)
            log_event("deleted", NULL, "job %s, whose deletion had been cut short", about->id);
        else
            log_event("error", NULL, "%s", why->message);
        free(about->name);
        return DRENCH_OK;
    }
    queued_job *entry = make_entry(about, started);
    if (!entry || !make_room(queue)) {
        queued_job_release(entry);
        return fault_no_memory(why, "a job");
    }
    queue->jobs.at[queue->jobs.count++] = entry;
    registry_count_disk(queue->sessions, (double)about->bytes);
    return DRENCH_OK;
}

static int by_age(const void *first, const void *second) {
    const queued_job *a = *(queued_job *const *)first, *b = *(queued_job *const *)second;
    return (a->order > b->order) - (a->order < b->order);
}

drench_status job_queue_open(registry *sessions, const registry_options *options, const scene_limits *limits,
                             job_queue **out, fault *why) {
    job_queue *queue = *out = calloc(1, sizeof *queue);
    if (!queue) return fault_no_memory(why, "the jobs");
    queue->sessions = sessions;
    queue->limits = limits;
    queue->memory_bytes = options->memory_bytes;
    pthread_mutex_init(&queue->making, NULL);
    pthread_mutex_init(&queue->lock, NULL);
    drench_status status = job_store_open(&queue->store, options->data_folder, why);
    if (status == DRENCH_OK) status = job_store_scan(&queue->store, restore_job, queue, why);
    if (queue->jobs.count > 1) qsort(queue->jobs.at, (size_t)queue->jobs.count, sizeof(queued_job *), by_age);
    for (int i = 0; i < queue->jobs.count; i++) keep_order(queue, i);
    if (status == DRENCH_OK) status = job_feeder_start(queue, &queue->feeder, why);
    if (status == DRENCH_OK) return status;
    job_queue_close(queue);
    *out = NULL;
    return status;
}

void job_queue_halt(job_queue *queue) {
    if (queue) atomic_store(&queue->is_halted, true);
}

void job_queue_close(job_queue *queue) {
    if (!queue) return;
    job_feeder_stop(queue->feeder);
    for (int i = 0; i < queue->jobs.count; i++) queued_job_release(queue->jobs.at[i]);
    list_free(&queue->jobs); // NOLINT(bugprone-sizeof-expression)
    pthread_mutex_destroy(&queue->lock);
    pthread_mutex_destroy(&queue->making);
    free(queue);
}

/* ---- Adding ---- */

static drench_status check_fits(void *context, int run, const scene *parsed, fault *why) {
    (void)run;
    const job_queue *queue = context;
    if (atomic_load(&queue->is_halted)) return fault_set(why, DRENCH_CANCELLED, "the daemon is stopping");
    double bytes = world_def_estimate(scene_definition(parsed)).memory_bytes;
    if (bytes <= queue->memory_bytes) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "the run needs about %.0f MB, and the daemon's memory budget is %.0f MB",
                     bytes / 1e6, queue->memory_bytes / 1e6);
}

drench_status job_queue_check(job_queue *queue, const job *batch, const scene_files *files, job_summary *out,
                              scene_report *report) {
    host_watch watching;
    host_watch_begin(&watching, &queue->is_halted);
    const drench_status status =
        job_check(batch, &(job_inspection){.files = files, .visit = check_fits, .context = queue}, out, report);
    return host_watch_end(&watching) ? DRENCH_CANCELLED : status;
}

const atomic_bool *job_queue_is_halted(const job_queue *queue) { return &queue->is_halted; }

static drench_status draw_ids(job_manifest *about, fault *why) {
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) != 0) return system_fault(why, errno, "cannot draw an id");
    snprintf(about->id, sizeof about->id, "%012" PRIx64, bits[0] >> 16);
    about->first_session = (int64_t)(bits[1] % ((UINT64_C(1) << 48) - JOB_MAX_RUNS));
    return DRENCH_OK;
}

/* Copies the job's files into its draft on the way. */
static drench_status check_order(job_queue *queue, job_order *order, job_manifest *about, job_files *copies,
                                 fault *why) {
    drench_status status = job_store_draft(&queue->store, about->id, copies, why);
    if (status != DRENCH_OK) return why->status = DRENCH_IO;
    const scene_files files = {job_store_load_file, copies, queue->limits};
    job_summary summary;
    status = job_queue_check(queue, order->batch, &files, &summary, &order->report);
    if (copies->copy_failure->status != DRENCH_OK) {
        *why = *copies->copy_failure;
        return why->status = DRENCH_IO;
    }
    if (status == DRENCH_NO_MEMORY) return fault_no_memory(why, "the job");
    if (status != DRENCH_OK) return fault_set(why, status, "the job has not passed its check");
    about->frames = summary.frames;
    about->bytes += (int64_t)strlen(job_json(order->batch));
    return DRENCH_OK;
}

/* Under `making`. The release that stored a job does not matter: after an upgrade its runs carry on, and whoever
 * submits it again wants those. */
static queued_job *find_twin(job_queue *queue, const job_manifest *about, const job *batch, const job_files *copies) {
    for (int i = queue->jobs.count - 1; i >= 0; i--) {
        queued_job *entry = queue->jobs.at[i];
        if (entry->about.bytes == about->bytes && entry->about.runs == about->runs &&
            strcmp(entry->about.name, job_name(batch)) == 0 &&
            job_store_matches(&queue->store, entry->about.id, batch, copies) &&
            job_queue_status_of(queue, entry).counts[SESSION_DELETED] == 0)
            return queued_job_retain(entry);
    }
    return NULL;
}

/* Under `making`. */
static drench_status check_room(job_queue *queue, int runs, fault *why) {
    if (queue->jobs.count >= JOB_QUEUE_MAX_JOBS)
        return fault_set(why, DRENCH_NO_MEMORY, "the limit of %d jobs is reached; delete one", JOB_QUEUE_MAX_JOBS);
    int64_t room = registry_room(queue->sessions);
    for (int i = 0; i < queue->jobs.count; i++) room -= queue->jobs.at[i]->unmade;
    if (runs <= room) return make_room(queue) ? DRENCH_OK : fault_no_memory(why, "a job");
    return fault_set(why, DRENCH_NO_MEMORY,
                     "the job has %d runs, and --max-sessions leaves room for %" PRId64 "; delete jobs or sessions",
                     runs, room > 0 ? room : 0);
}

/* Under `making`. */
static drench_status enlist(job_queue *queue, const job *batch, job_manifest *about, queued_job **out, fault *why) {
    drench_status status = check_room(queue, about->runs, why);
    if (status != DRENCH_OK) return status;
    about->created_ms = manifest_now_ms();
    about->name = strdup(job_name(batch));
    queued_job *entry = make_entry(about, calloc((size_t)about->runs, 1));
    if (!entry) return fault_no_memory(why, "a job");
    status = registry_charge_disk(queue->sessions, (double)about->bytes, why);
    if (status == DRENCH_OK && job_store_add(&queue->store, &entry->about, batch, why) != DRENCH_OK) {
        registry_count_disk(queue->sessions, -(double)about->bytes);
        status = why->status = DRENCH_IO;
    }
    if (status != DRENCH_OK) {
        queued_job_release(entry);
        return status;
    }
    pthread_mutex_lock(&queue->lock);
    queue->jobs.at[queue->jobs.count] = *out = queued_job_retain(entry);
    keep_order(queue, queue->jobs.count++);
    pthread_mutex_unlock(&queue->lock);
    log_event("queued", NULL, "job %s, of %d runs", about->id, about->runs);
    job_feeder_wake(queue->feeder);
    return DRENCH_OK;
}

drench_status job_queue_add(job_queue *queue, job_order *order, queued_job **out, fault *why) {
    *out = NULL;
    job_manifest about = {.runs = job_run_count(order->batch)};
    drench_status status = draw_ids(&about, why);
    if (status != DRENCH_OK) return status;
    job_files copies = {.source = order->files, .bytes_copied = &about.bytes, .copy_failure = &(fault){0}};
    status = check_order(queue, order, &about, &copies, why);
    pthread_mutex_lock(&queue->making);
    if (status == DRENCH_OK && order->may_reuse) *out = find_twin(queue, &about, order->batch, &copies);
    order->was_reused = *out != NULL;
    if (status == DRENCH_OK && !*out) status = enlist(queue, order->batch, &about, out, why);
    pthread_mutex_unlock(&queue->making);
    if (status != DRENCH_OK || order->was_reused) job_store_abandon(&queue->store, about.id);
    return status;
}

/* ---- Finding and deleting ---- */

queued_job *job_queue_find(job_queue *queue, const char *id) {
    queued_job *found = NULL;
    pthread_mutex_lock(&queue->lock);
    for (int i = queue->jobs.count - 1; i >= 0 && !found; i--)
        if (strcmp(queue->jobs.at[i]->about.id, id) == 0) found = queued_job_retain(queue->jobs.at[i]);
    pthread_mutex_unlock(&queue->lock);
    return found;
}

int job_queue_list(job_queue *queue, int64_t *cursor, queued_job **page, int limit) {
    pthread_mutex_lock(&queue->lock);
    int at = queue->jobs.count - 1, count = 0;
    while (at >= 0 && queue->jobs.at[at]->order > *cursor) at--;
    for (; at >= 0 && count < limit; at--) page[count++] = queued_job_retain(queue->jobs.at[at]);
    *cursor = at >= 0 ? queue->jobs.at[at]->order : -1;
    pthread_mutex_unlock(&queue->lock);
    return count;
}

/* Under `making`. Every run counts as started, so that none is made from now on. */
static void unlist(job_queue *queue, queued_job *doomed) {
    pthread_mutex_lock(&queue->lock);
    doomed->is_deleted = true;
    doomed->unmade = 0;
    memset(doomed->started, 1, (size_t)doomed->about.runs);
    int kept = 0;
    for (int i = 0; i < queue->jobs.count; i++)
        if (queue->jobs.at[i] != doomed) queue->jobs.at[kept++] = queue->jobs.at[i];
    queue->jobs.count = kept;
    pthread_mutex_unlock(&queue->lock);
    job_feeder_wake(queue->feeder);
}

drench_status job_queue_delete(job_queue *queue, queued_job *doomed, fault *why) {
    pthread_mutex_lock(&queue->making);
    drench_status status = doomed->is_deleted ? fault_set(why, DRENCH_NOT_FOUND, "the job is gone")
                                              : job_store_withdraw(&queue->store, doomed->about.id, why);
    if (status == DRENCH_OK) unlist(queue, doomed);
    pthread_mutex_unlock(&queue->making);
    if (status != DRENCH_OK) return status;
    status = clear_away(queue, &doomed->about, why);
    if (status == DRENCH_OK) registry_count_disk(queue->sessions, -(double)doomed->about.bytes);
    log_event("deleted", NULL, "job %s, at the request of a client", doomed->about.id);
    queued_job_release(doomed);
    return status;
}
