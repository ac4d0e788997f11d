/* A daemon's jobs. A waiting run is held as one byte of state, and becomes a session only when its turn comes. Any
 * thread may call these. */
#ifndef SESSION_JOBS_QUEUE_H
#define SESSION_JOBS_QUEUE_H

#include "session/jobs/store.h"
#include "session/registry.h"

enum { JOB_QUEUE_MAX_JOBS = 100000 };

typedef struct job_queue job_queue;
typedef struct queued_job queued_job;

/* Brings back the stored jobs, and carries on with them and with any deletion. `sessions` was opened with `options`; it
 * and `limits` are borrowed. *out is NULL on failure. */
drench_status job_queue_open(registry *sessions, const registry_options *options, const scene_limits *limits,
                             job_queue **out, fault *why);

/* Ends the checks that are in progress, which can be long. Accepts NULL. */
void job_queue_halt(job_queue *queue);

/* Accepts NULL. No other call may be in progress. */
void job_queue_close(job_queue *queue);

/* A flag that is set as the daemon begins to stop. */
const atomic_bool *job_queue_is_halted(const job_queue *queue);

/* job_check, with the memory budget too. DRENCH_CANCELLED once the queue is halted. */
drench_status job_queue_check(job_queue *queue, const job *batch, const scene_files *files, job_summary *out,
                              scene_report *report);

typedef struct {
    const job *batch;
    const scene_files *files;
    bool may_reuse;      /* a whole job that has the same text and files will do */
    bool was_reused;     /* out */
    scene_report report; /* out, for the caller to clear: warnings, and after DRENCH_INVALID the mistakes */
} job_order;

/* Checks every run, and stores the job. The caller releases *out. DRENCH_NO_MEMORY if a limit leaves no room now. */
drench_status job_queue_add(job_queue *queue, job_order *order, queued_job **out, fault *why);

/* The caller releases it. NULL if there is none. */
queued_job *job_queue_find(job_queue *queue, const char *id);

/* As registry_list. */
int job_queue_list(job_queue *queue, int64_t *cursor, queued_job **page, int limit);

/* Deletes the job and its sessions: all of them or, after a crash too, none. DRENCH_NOT_FOUND if it is already gone. */
drench_status job_queue_delete(job_queue *queue, queued_job *doomed, fault *why);

/* ---- One job ---- */

/* Accepts NULL. */
void queued_job_release(queued_job *entry);

const job_manifest *queued_job_manifest(const queued_job *entry);

void queued_job_session_id(const queued_job *entry, int run, char out[SESSION_ID_SIZE]);

typedef struct {
    session_state state; /* queued until a run starts, and finished once all are over, however they ended */
    int counts[SESSION_DELETED + 1];
    int64_t frames;                     /* so far, of all runs */
    char hindrance[FAULT_MESSAGE_SIZE]; /* why its next run cannot start for now, or "" */
} job_status;

job_status job_queue_status_of(job_queue *queue, queued_job *entry);

/* The caller checks `out` for write errors. */
drench_status job_queue_write_table(job_queue *queue, queued_job *entry, FILE *out, fault *why);

/* ---- A run that is not a session yet, by the id that it will have. DRENCH_NOT_FOUND if there is none. ---- */

/* Follow it, whatever it answers, with manifest_clear. */
drench_status job_queue_preview(job_queue *queue, const char *session_id, manifest *about, session_status *status,
                                fault *why);

bool job_queue_awaits(job_queue *queue, const char *session_id);

/* Its resolved scene, for the caller to free. DRENCH_FAILED if that cannot be read. */
drench_status job_queue_preview_scene(job_queue *queue, const char *session_id, bool as_written, char **out,
                                      fault *why);

/* Makes the session ahead of its turn. */
drench_status job_queue_hasten(job_queue *queue, const char *session_id, fault *why);

#endif
