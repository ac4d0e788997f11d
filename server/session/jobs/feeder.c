/* The thread that turns the waiting runs of jobs into sessions. */
#include "base/clock.h"
#include "session/jobs/queue_internal.h"

/* Until a run that a full disk or a limit has held back is tried again. */
enum { RETRY_SECONDS = 1 };

/* One run that is going on. */
typedef struct {
    session *member; /* NULL while the lane is free */
    session_watcher watcher;
} lane;

struct job_feeder {
    job_queue *queue;
    pthread_t thread;
    pthread_mutex_t lock; /* over the next two; nothing else is taken under it */
    bool has_news, is_stopping;
    pthread_cond_t woken;
    int lane_count;
    lane lanes[];
};

void job_feeder_wake(job_feeder *feeder) {
    pthread_mutex_lock(&feeder->lock);
    feeder->has_news = true;
    pthread_cond_signal(&feeder->woken);
    pthread_mutex_unlock(&feeder->lock);
}

static void on_change(void *feeder) { job_feeder_wake(feeder); }

static void vacate(lane *slot) {
    if (slot->member) session_unwatch(slot->member, &slot->watcher);
    session_release(slot->member);
    slot->member = NULL;
}

/* A paused run gives up its lane, so that it holds up no other. */
static bool is_busy(const lane *slot) {
    if (!slot->member) return false;
    session_state state = session_status_of(slot->member, NULL).state;
    return state == SESSION_QUEUED || state == SESSION_RUNNING;
}

typedef enum { FED, IDLE, HELD } feeding;

/* Puts the next run in the lane. After a restart that may be one which is over, and then the lane is free again. */
static feeding feed(job_feeder *feeder, lane *slot, int *from) {
    job_queue *queue = feeder->queue;
    pthread_mutex_lock(&queue->making);
    while (*from < queue->jobs.count && queue->jobs.at[*from]->next == queue->jobs.at[*from]->about.runs) ++*from;
    queued_job *entry = *from < queue->jobs.count ? queue->jobs.at[*from] : NULL;
    fault why;
    feeding outcome = !entry ? IDLE : job_runs_make(queue, entry, entry->next, &why) == DRENCH_OK ? FED : HELD;
    if (outcome == FED) {
        char id[SESSION_ID_SIZE];
        queued_job_session_id(entry, entry->next++, id);
        slot->member = registry_find(queue->sessions, id);
    }
    pthread_mutex_unlock(&queue->making);
    slot->watcher = (session_watcher){.changed = on_change, .context = feeder};
    if (slot->member) session_watch(slot->member, &slot->watcher);
    return outcome;
}

/* False once it is time to stop. */
static bool await_news(job_feeder *feeder, feeding last) {
    double retry = clock_seconds() + RETRY_SECONDS;
    pthread_mutex_lock(&feeder->lock);
    while (last == HELD && !feeder->is_stopping && clock_seconds() < retry)
        deadline_wait(&feeder->woken, &feeder->lock, retry);
    while (last == IDLE && !feeder->has_news && !feeder->is_stopping) pthread_cond_wait(&feeder->woken, &feeder->lock);
    if (last != FED) feeder->has_news = false;
    bool goes_on = !feeder->is_stopping;
    pthread_mutex_unlock(&feeder->lock);
    return goes_on;
}

static void *feeder_thread(void *context) {
    job_feeder *feeder = context;
    int from = 0; /* the jobs before this are seen to, unless a deletion has moved them, and that is news */
    for (feeding last = FED; await_news(feeder, last);) {
        if (last != FED) from = 0;
        lane *free_lane = NULL;
        for (lane *slot = feeder->lanes; slot < feeder->lanes + feeder->lane_count; slot++) {
            if (is_busy(slot)) continue;
            vacate(slot);
            free_lane = slot;
        }
        last = free_lane ? feed(feeder, free_lane, &from) : IDLE;
    }
    for (int i = 0; i < feeder->lane_count; i++) vacate(&feeder->lanes[i]);
    return NULL;
}

static void free_feeder(job_feeder *feeder) {
    pthread_cond_destroy(&feeder->woken);
    pthread_mutex_destroy(&feeder->lock);
    free(feeder);
}

drench_status job_feeder_start(job_queue *queue, job_feeder **out, fault *why) {
    int lane_count = registry_threads(queue->sessions);
    job_feeder *feeder = *out = calloc(1, sizeof *feeder + (size_t)lane_count * sizeof(lane));
    if (!feeder) return fault_no_memory(why, "the job queue");
    feeder->queue = queue;
    feeder->lane_count = lane_count;
    pthread_mutex_init(&feeder->lock, NULL);
    deadline_init_condition(&feeder->woken);
    if (pthread_create(&feeder->thread, NULL, feeder_thread, feeder) == 0) return DRENCH_OK;
    free_feeder(feeder);
    *out = NULL;
    return fault_no_memory(why, "the job queue's thread");
}

void job_feeder_stop(job_feeder *feeder) {
    if (!feeder) return;
    pthread_mutex_lock(&feeder->lock);
    feeder->is_stopping = true;
    pthread_cond_signal(&feeder->woken);
    pthread_mutex_unlock(&feeder->lock);
    pthread_join(feeder->thread, NULL);
    free_feeder(feeder);
}
