/* Copying the first part of a recording into a new one. Rows stay packed, and are read a few at a time,
 * so the source's run goes on meanwhile. */
#include "record/recording/recording_internal.h"

#include <math.h>
#include <stdlib.h>

/* Frames are read about this much at a time. */
enum { BATCH_BYTES = 1 << 20 };

typedef struct {
    int64_t first, last;
} key_range;

typedef struct {
    recording *source;
    int64_t last, edits;
    const atomic_bool *cancel;
    fault trouble; /* with the source, or a cancellation */
} fork_job;

/* A query's parameters, if any, are the first and the last key. A column that it leaves out is NULL in the copy. */
typedef struct {
    const char *insert;
    const char *select[3]; /* by the source's version, from 1; NULL for the same as the one before */
} table_copy;

static const table_copy FILES[] = {{"INSERT INTO files VALUES (?, ?, ?)", {"SELECT name, size, data FROM files"}}, {0}};

static const table_copy RELEASES[] = {{"INSERT INTO releases VALUES (?, ?)",
                                       {"SELECT 0, release FROM run",
                                        "SELECT since + (since > 0) AS first, release FROM run, course "
                                        "WHERE first BETWEEN ? AND ?",
                                        "SELECT first, release FROM releases WHERE first BETWEEN ? AND ?"}},
                                      {0}};

static const table_copy EDITS[] = {{"INSERT INTO edits VALUES (?, ?, ?, ?)",
                                    {[1] = "SELECT number, frame, patch FROM edits WHERE number BETWEEN ? AND ?",
                                     "SELECT number, frame, patch, checksum FROM edits WHERE number BETWEEN ? AND ?"}},
                                   {0}};

static const table_copy FRAMES[] = {
    {"INSERT INTO stats VALUES (?, ?, ?)",
     {"SELECT frame, json FROM stats WHERE frame BETWEEN ? AND ?", NULL,
      "SELECT frame, json, checksum FROM stats WHERE frame BETWEEN ? AND ?"}},
    {"INSERT INTO frames VALUES (?, ?, ?)", {"SELECT frame, size, data FROM frames WHERE frame BETWEEN ? AND ?"}},
    {0}};

static const table_copy CHECKPOINT[] = {
    {"INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?)",
     {[1] = "SELECT frame, edits, size, scene FROM checkpoints WHERE frame BETWEEN ? AND ?",
      "SELECT frame, edits, size, scene, checksum FROM checkpoints WHERE frame BETWEEN ? AND ?"}},
    {"INSERT INTO states VALUES (?, ?, ?, ?)",
     {[1] = "SELECT frame, start, size, data FROM states WHERE frame BETWEEN ? AND ?"}},
    {0}};

/* NULL if that version has no such table. */
static const char *select_from(const table_copy *table, int version) {
    while (version > 1 && !table->select[version - 1]) version--;
    return table->select[version - 1];
}

static int insert_row(sqlite3_stmt *insert, sqlite3_stmt *row) {
    int code = SQLITE_OK;
    for (int i = 0; code == SQLITE_OK && i < sqlite3_column_count(row); i++)
        code = sqlite3_bind_value(insert, i + 1, sqlite3_column_value(row, i));
    if (code != SQLITE_OK) return code;
    sqlite3_step(insert);
    return sqlite3_reset(insert);
}

static int copy_table(sqlite3 *target, fork_job *job, const table_copy *table, key_range keys) {
    const char *select = select_from(table, job->source->db.version);
    if (!select) return SQLITE_OK;
    sqlite3_stmt *row = NULL, *insert = NULL;
    int writing = sqlite3_prepare_v2(target, table->insert, -1, &insert, NULL);
    int reading = sqlite3_prepare_v2(job->source->db.sql, select, -1, &row, NULL);
    for (int i = 1; reading == SQLITE_OK && i <= sqlite3_bind_parameter_count(row); i++)
        reading = sqlite3_bind_int64(row, i, i == 1 ? keys.first : keys.last);
    if (reading == SQLITE_OK) reading = sqlite3_step(row);
    for (; reading == SQLITE_ROW && writing == SQLITE_OK; reading = sqlite3_step(row))
        writing = insert_row(insert, row);
    if (reading != SQLITE_DONE && writing == SQLITE_OK) {
        database_fault(&job->source->db, reading, &job->trouble);
        writing = SQLITE_ABORT;
    }
    sqlite3_finalize(row);
    sqlite3_finalize(insert);
    return writing;
}

static int copy_rows(sqlite3 *target, fork_job *job, const table_copy *tables, key_range keys) {
    if (job->cancel && atomic_load(job->cancel)) {
        fault_set(&job->trouble, DRENCH_CANCELLED, "stopped");
        return SQLITE_ABORT;
    }
    pthread_mutex_lock(&job->source->reader_turn);
    pthread_mutex_lock(&job->source->connection);
    int code = SQLITE_OK;
    for (; code == SQLITE_OK && tables->insert; tables++) code = copy_table(target, job, tables, keys);
    pthread_mutex_unlock(&job->source->connection);
    pthread_mutex_unlock(&job->source->reader_turn);
    return code;
}

/* From the latest back, since the source's run drops only its latest but one. */
static int copy_checkpoints(sqlite3 *target, fork_job *job) {
    int code = SQLITE_OK;
    for (int64_t number = job->last; code == SQLITE_OK && number >= 0; number--) {
        checkpoint found;
        drench_status status =
            recording_read_checkpoint(job->source, number, CHECKPOINT_WITHOUT_STATE, &found, &job->trouble);
        number = found.frame;
        checkpoint_clear(&found);
        if (status != DRENCH_OK) return SQLITE_ABORT;
        code = copy_rows(target, job, CHECKPOINT, (key_range){number, number});
    }
    return code;
}

static int copy_all(sqlite3 *target, void *context) {
    fork_job *job = context;
    recording_progress progress = recording_progress_of(job->source);
    const int64_t since = progress.inherited > job->last ? job->last : progress.inherited - 1;
    int code = database_change(target, "UPDATE course SET since = max(?, 0)", DB_VALUES(DB_NUMBER(since)));
    if (code == SQLITE_OK) code = copy_rows(target, job, RELEASES, (key_range){0, job->last});
    if (code == SQLITE_OK) code = copy_checkpoints(target, job);
    if (code == SQLITE_OK) code = copy_rows(target, job, FILES, (key_range){0});
    if (code == SQLITE_OK && job->edits > 0) code = copy_rows(target, job, EDITS, (key_range){1, job->edits});
    int64_t batch = 1 + (int64_t)(BATCH_BYTES * fmin((double)progress.frames / (double)progress.bytes, 1));
    for (int64_t first = 0; code == SQLITE_OK && first <= job->last; first += batch)
        code = copy_rows(target, job, FRAMES,
                         (key_range){first, job->last - first < batch ? job->last : first + batch - 1});
    return code;
}

drench_status recording_fork(recording *source, int64_t last, int64_t edits, const char *path,
                             const atomic_bool *cancel, fault *why) {
    recording *copy = NULL;
    fork_job job = {.source = source, .last = last, .edits = edits, .cancel = cancel};
    recording_start start = {.plan = &source->plan, .paused = true, .rolling = recording_is_rolling(source)};
    char *written = NULL;
    drench_status status = recording_scene(source, &start.scene_json, why);
    if (status == DRENCH_OK) status = recording_read_source(source, &written, why);
    start.source_json = written;
    if (status == DRENCH_OK) status = recording_begin(path, &start, &copy, why);
    if (status == DRENCH_OK) status = recording_write(copy, WRITE_PATIENTLY, copy_all, &job, why);
    free(written);
    recording_close(copy);
    if (job.trouble.status == DRENCH_OK) return status;
    *why = job.trouble;
    return why->status;
}
