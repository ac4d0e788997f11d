/* The runs of a queued job: making their sessions, and telling how they stand. */
#include "session/jobs/queue_internal.h"

#include "session/host/log.h"
#include "session/jobs/table.h"

#include <inttypes.h>
#include <string.h>

void job_runs_session_id(const job_manifest *about, int run, char out[SESSION_ID_SIZE]) {
    snprintf(out, SESSION_ID_SIZE, "%012" PRIx64, (uint64_t)(about->first_session + run) & 0xffffffffffff);
}

void queued_job_session_id(const queued_job *entry, int run, char out[SESSION_ID_SIZE]) {
    job_runs_session_id(&entry->about, run, out);
}

static const char *refusal_of(const queued_job *entry, int run) {
    return entry->refusals ? entry->refusals[run] : NULL;
}

/* ---- Making ---- */

void job_runs_unload(queued_job *entry) {
    job_destroy(entry->batch);
    free(entry->files);
    entry->batch = NULL;
    entry->files = NULL;
}

static drench_status read_scene(job_queue *queue, queued_job *entry, int run, scene **out, fault *why) {
    if (!entry->files) entry->files = calloc(1, sizeof *entry->files);
    if (!entry->files) return fault_no_memory(why, "a job");
    if (!entry->batch && job_store_read(&queue->store, &entry->about, &entry->batch, entry->files, why) != DRENCH_OK)
        return why->status;
    return job_scene(entry->batch, run, &(scene_files){job_store_load_file, entry->files, queue->limits}, out, why);
}

/* The session is there already if a crash came between making it and marking it. */
static drench_status make_session(job_queue *queue, queued_job *entry, int run, fault *why) {
    char id[SESSION_ID_SIZE];
    queued_job_session_id(entry, run, id);
    session *made = registry_find(queue->sessions, id);
    scene *parsed = NULL;
    drench_status status = made ? DRENCH_OK : read_scene(queue, entry, run, &parsed, why);
    if (parsed) {
        const session_options options = {.pace = PACE_FAST,
                                         .recorded = true,
                                         .id = id,
                                         .job = entry->about.id,
                                         .plan = job_record_plan(entry->batch)};
        status = registry_create(queue->sessions, parsed, &options, &made, why);
    }
    session_release(made);
    return status;
}

/* Under both locks. */
static bool refuse(queued_job *entry, int run, const char *cause) {
    if (!entry->refusals) entry->refusals = calloc((size_t)entry->about.runs, sizeof *entry->refusals);
    if (entry->refusals) entry->refusals[run] = strdup(cause);
    return refusal_of(entry, run) != NULL;
}

drench_status job_runs_make(job_queue *queue, queued_job *entry, int run, fault *why) {
    if (entry->started[run] || refusal_of(entry, run)) return DRENCH_OK;
    drench_status status = make_session(queue, entry, run, why);
    bool is_final = status != DRENCH_OK && status != DRENCH_IO && status != DRENCH_NO_MEMORY;
    bool is_news = status != DRENCH_OK && !entry->hindrance;
    pthread_mutex_lock(&queue->lock);
    bool is_settled = status == DRENCH_OK || (is_final && refuse(entry, run, why->message));
    entry->started[run] = (char)(status == DRENCH_OK);
    entry->unmade -= is_settled;
    free(entry->hindrance);
    entry->hindrance = is_settled ? NULL : strdup(why->message);
    pthread_mutex_unlock(&queue->lock);
    if (is_news)
        log_event(is_settled ? "failed" : "held", NULL, "job %s, run %d: %s", entry->about.id, run, why->message);
    fault ignored; /* the session itself shows that the run has started */
    if (status == DRENCH_OK) job_store_mark(&queue->store, entry->about.id, run, &ignored);
    if (entry->unmade == 0) job_runs_unload(entry);
    return is_settled ? DRENCH_OK : status;
}

/* ---- By the id of a session ---- */

/* The caller releases it. NULL unless the id is that of a run which has no session yet. */
static queued_job *find_unstarted(job_queue *queue, const char *session_id, int *run) {
    if (!manifest_is_id(session_id)) return NULL;
    int64_t number = strtoll(session_id, NULL, 16);
    queued_job *found = NULL;
    pthread_mutex_lock(&queue->lock);
    for (int i = queue->jobs.count - 1; i >= 0 && !found; i--) {
        queued_job *entry = queue->jobs.at[i];
        int64_t offset = number - entry->about.first_session;
        if (offset < 0 || offset >= entry->about.runs || entry->started[offset]) continue;
        found = queued_job_retain(entry);
        *run = (int)offset;
    }
    pthread_mutex_unlock(&queue->lock);
    return found;
}

/* Under `making`. A run whose scene cannot be read is still described, as far as it can be. */
static drench_status describe(job_queue *queue, queued_job *entry, int run, manifest *about, fault *why) {
    scene *parsed = NULL;
    drench_status status = read_scene(queue, entry, run, &parsed, why);
    if (status == DRENCH_NO_MEMORY) return status;
    *about = (manifest){.name = strdup(parsed ? scene_name(parsed) : ""),
                        .created_ms = entry->about.created_ms,
                        .pace = PACE_FAST,
                        .recorded = true,
                        .fps = parsed ? scene_definition(parsed)->fps : 1,
                        .last_frame = parsed ? scene_last_frame(parsed) : -1};
    queued_job_session_id(entry, run, about->id);
    memcpy(about->job, entry->about.id, SESSION_ID_SIZE);
    scene_destroy(parsed);
    return about->name ? DRENCH_OK : fault_no_memory(why, "a session");
}

drench_status job_queue_preview(job_queue *queue, const char *session_id, manifest *about, session_status *status,
                                fault *why) {
    *about = (manifest){0};
    int run = 0;
    queued_job *entry = find_unstarted(queue, session_id, &run);
    if (!entry) return fault_set(why, DRENCH_NOT_FOUND, "there is no such run");
    pthread_mutex_lock(&queue->making);
    const char *refusal = refusal_of(entry, run);
    *status = (session_status){.state = refusal ? SESSION_FAILED : SESSION_QUEUED};
    snprintf(status->error, sizeof status->error, "%s", refusal ? refusal : "");
    drench_status answer = describe(queue, entry, run, about, why);
    pthread_mutex_unlock(&queue->making);
    queued_job_release(entry);
    return answer;
}

bool job_queue_awaits(job_queue *queue, const char *session_id) {
    queued_job *entry = find_unstarted(queue, session_id, &(int){0});
    bool awaits = entry != NULL;
    queued_job_release(entry);
    return awaits;
}

drench_status job_queue_preview_scene(job_queue *queue, const char *session_id, bool as_written, char **out,
                                      fault *why) {
    int run = 0;
    queued_job *entry = find_unstarted(queue, session_id, &run);
    if (!entry) return fault_set(why, DRENCH_NOT_FOUND, "there is no such run");
    scene *parsed = NULL;
    pthread_mutex_lock(&queue->making);
    drench_status status = read_scene(queue, entry, run, &parsed, why);
    pthread_mutex_unlock(&queue->making);
    queued_job_release(entry);
    if (!parsed) return status == DRENCH_NO_MEMORY ? status : (why->status = DRENCH_FAILED);
    const char *resolved = scene_resolved_json(parsed);
    *out = as_written ? scene_as_written(scene_source_json(parsed), resolved) : strdup(resolved);
    scene_destroy(parsed);
    return *out ? DRENCH_OK : fault_no_memory(why, "the scene");
}

drench_status job_queue_hasten(job_queue *queue, const char *session_id, fault *why) {
    int run = 0;
    queued_job *entry = find_unstarted(queue, session_id, &run);
    if (!entry) return fault_set(why, DRENCH_NOT_FOUND, "there is no such run");
    pthread_mutex_lock(&queue->making);
    drench_status status = job_runs_make(queue, entry, run, why);
    if (refusal_of(entry, run)) status = fault_set(why, DRENCH_FAILED, "%s", refusal_of(entry, run));
    pthread_mutex_unlock(&queue->making);
    queued_job_release(entry);
    return status;
}

/* ---- Telling ---- */

/* *member gets the run's session, for the caller to release, or NULL. */
static session_status status_of_run(job_queue *queue, const queued_job *entry, int run, session **member) {
    session_status status = {.state = SESSION_QUEUED};
    pthread_mutex_lock(&queue->lock);
    bool is_started = entry->started[run];
    const char *refusal = refusal_of(entry, run);
    pthread_mutex_unlock(&queue->lock);
    char id[SESSION_ID_SIZE];
    if (is_started) queued_job_session_id(entry, run, id);
    *member = is_started ? registry_find(queue->sessions, id) : NULL;
    if (*member) return session_status_of(*member, NULL);
    if (is_started || refusal) status.state = refusal ? SESSION_FAILED : SESSION_DELETED;
    if (refusal) snprintf(status.error, sizeof status.error, "%s", refusal);
    return status;
}

job_status job_queue_status_of(job_queue *queue, queued_job *entry) {
    job_status sum = {0};
    int over = 0;
    for (int run = 0; run < entry->about.runs; run++) {
        session *member = NULL;
        session_status status = status_of_run(queue, entry, run, &member);
        session_release(member);
        sum.counts[status.state]++;
        sum.frames += status.frames;
        over += session_is_over(status.state);
    }
    bool has_begun = sum.counts[SESSION_QUEUED] < entry->about.runs;
    sum.state = over == entry->about.runs ? SESSION_FINISHED : has_begun ? SESSION_RUNNING : SESSION_QUEUED;
    pthread_mutex_lock(&queue->lock);
    if (entry->hindrance) snprintf(sum.hindrance, sizeof sum.hindrance, "%s", entry->hindrance);
    pthread_mutex_unlock(&queue->lock);
    return sum;
}

typedef struct {
    job_queue *queue;
    const queued_job *entry;
} row_source;

static void read_row(void *context, int run, job_row *out) {
    const row_source *source = context;
    session *member = NULL;
    session_status status = status_of_run(source->queue, source->entry, run, &member);
    out->state = SESSION_STATES[status.state];
    memcpy(out->error, status.error, sizeof out->error);
    fault why;
    if (member && status.frames > 0 && session_read_stats(member, status.frames - 1, &out->stats, &why) != DRENCH_OK &&
        status.state == SESSION_FINISHED)
        memcpy(out->error, why.message, sizeof out->error);
    session_release(member);
}

drench_status job_queue_write_table(job_queue *queue, queued_job *entry, FILE *out, fault *why) {
    job *batch = NULL;
    drench_status status = job_store_read(&queue->store, &entry->about, &batch, NULL, why);
    if (status == DRENCH_OK) status = job_table_write(batch, read_row, &(row_source){queue, entry}, out, why);
    job_destroy(batch);
    return status;
}
