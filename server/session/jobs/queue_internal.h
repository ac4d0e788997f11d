/* The inside of the job queue. */
#ifndef SESSION_JOBS_QUEUE_INTERNAL_H
#define SESSION_JOBS_QUEUE_INTERNAL_H

#include "base/list.h"
#include "session/jobs/queue.h"

#include <pthread.h>

typedef struct job_feeder job_feeder;

struct queued_job {
    atomic_int references;
    job_manifest about;
    int64_t order; /* its time of creation, raised where need be so that no two are equal */

    /* Written under both of the queue's locks, so either will do to read them. */
    char *started;   /* for each run, whether its session has been made */
    char **refusals; /* for each run, why it can never be made; NULL while there are none */
    int unmade;      /* runs with neither */
    bool is_deleted;
    char *hindrance; /* or NULL */

    /* Under `making`. */
    int next;   /* the feeder has seen to the runs before this */
    job *batch; /* read when needed, and kept while runs are unmade */
    job_files *files;
};

struct job_queue {
    registry *sessions;
    const scene_limits *limits;
    double memory_bytes;
    atomic_bool is_halted;
    job_store store;
    job_feeder *feeder;
    pthread_mutex_t making;  /* held while a job or a session is added or taken away; taken before `lock` */
    pthread_mutex_t lock;    /* never held while waiting for the disk */
    LIST(queued_job *) jobs; /* oldest first; written under both */
};

queued_job *queued_job_retain(queued_job *entry);

void job_runs_session_id(const job_manifest *about, int run, char out[SESSION_ID_SIZE]);

/* Under `making`: makes the run's session, unless that has been done. A failure that may pass is answered, and one
 * that will not is kept as the run's refusal. */
drench_status job_runs_make(job_queue *queue, queued_job *entry, int run, fault *why);

/* Under `making`. */
void job_runs_unload(queued_job *entry);

/* The thread that keeps one run going for each of the daemon's threads, oldest job first. */
drench_status job_feeder_start(job_queue *queue, job_feeder **out, fault *why);
void job_feeder_wake(job_feeder *feeder);
void job_feeder_stop(job_feeder *feeder); /* accepts NULL */

#endif
