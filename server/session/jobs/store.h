/* Where a daemon keeps its jobs; docs/jobs.md gives the layout. For any thread. */
#ifndef SESSION_JOBS_STORE_H
#define SESSION_JOBS_STORE_H

#include "record/disk/folder.h"
#include "scene/jobs/job.h"
#include "session/storage/manifest.h"

/* What is fixed when a job is made: enough to list it without reading it. */
typedef struct {
    char id[SESSION_ID_SIZE];
    char *name; /* owned */
    int64_t created_ms;
    int runs;
    int64_t frames;        /* of all runs */
    int64_t bytes;         /* that it takes on the disk, apart from its sessions */
    int64_t first_session; /* run K's session has this plus K as its id, in hexadecimal */
} job_manifest;

typedef struct {
    char path[PATH_MAX];
} job_store;

/* Makes DATA/jobs if need be. The caller holds the data folder's lock. */
drench_status job_store_open(job_store *store, const char *data_folder, fault *why);

/* Takes over about->name, and `started`: a byte for each run, set once its session has been made. */
typedef drench_status job_store_visitor(void *context, job_manifest *about, char *started, fault *why);

/* Visits each stored job until a visit fails, logs those that cannot be read, and clears away drafts. A job that was
 * withdrawn is visited with NULL for `started`. */
drench_status job_store_scan(const job_store *store, job_store_visitor *visit, void *context, fault *why);

/* A job's own copies of its files, so that replacing an asset changes no run. */
typedef struct {
    char folder[PATH_MAX];
    const scene_files *source; /* for a file that is not there yet; NULL once the job is stored */
    int64_t *bytes_copied;     /* grows with each file from `source` */
    fault *copy_failure;       /* is set if a copy cannot be written, which is no mistake of the job's */
} job_files;

/* Its context is a job_files. */
scene_loader job_store_load_file;

/* Starts a job's folder, out of sight. Follow it, whatever it answers, with job_store_add or job_store_abandon. */
drench_status job_store_draft(const job_store *store, const char *id, job_files *out, fault *why);

/* Whether a stored job has the text of `batch`, and the files of its draft. One that cannot be read has not. */
bool job_store_matches(const job_store *store, const char *id, const job *batch, const job_files *draft);

/* The job appears whole or not at all, and then outlasts a power cut. */
drench_status job_store_add(const job_store *store, const job_manifest *about, const job *batch, fault *why);

void job_store_abandon(const job_store *store, const char *id);

/* The caller destroys *out. `files` may be NULL. */
drench_status job_store_read(const job_store *store, const job_manifest *about, job **out, job_files *files,
                             fault *why);

/* Sets that run's byte of `started`. A mark that a power cut loses is made again when the session is found. */
drench_status job_store_mark(const job_store *store, const char *id, int run, fault *why);

/* Deleting a job takes two steps, and its sessions go in between. Once it is withdrawn it never comes back, even after
 * a power cut, and each scan offers it until it has been removed. A failure to withdraw it changes nothing. */
drench_status job_store_withdraw(const job_store *store, const char *id, fault *why);
drench_status job_store_remove(const job_store *store, const char *id, fault *why);

#endif
