/* Opening a recording, and what is known of it from then on. */
#include "record/recording/recording_internal.h"

#include <drench/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const RECORDING_STATES[] = {
    [RECORDING_UNFINISHED] = "unfinished", [RECORDING_FINISHED] = "finished", [RECORDING_FAILED] = "failed"};

drench_status recording_query(recording *file, const char *sql, const database_value *values, database_reader *reader,
                              void *context, fault *why) {
    pthread_mutex_lock(&file->reader_turn);
    pthread_mutex_lock(&file->connection);
    int code = database_run(file->db.sql, sql, values, reader, context);
    drench_status status = code == SQLITE_OK ? DRENCH_OK : database_fault(&file->db, code, why);
    pthread_mutex_unlock(&file->connection);
    pthread_mutex_unlock(&file->reader_turn);
    return status;
}

static int take_run(sqlite3_stmt *row, void *context) {
    const char *state = (const char *)sqlite3_column_text(row, 0);
    const char *error = (const char *)sqlite3_column_text(row, 1);
    if (!state) return SQLITE_CORRUPT;
    recording_progress *progress = context;
    progress->state = RECORDING_UNFINISHED;
    if (strcmp(state, RECORDING_STATES[RECORDING_FINISHED]) == 0) progress->state = RECORDING_FINISHED;
    if (strcmp(state, RECORDING_STATES[RECORDING_FAILED]) == 0) progress->state = RECORDING_FAILED;
    snprintf(progress->error, sizeof progress->error, "%s", error ? error : "");
    return SQLITE_OK;
}

int recording_measure(sqlite3 *sql, int version, recording_progress *out) {
    enum { LAST, FIRST_EDIT, EDITS, CHECKPOINT, PAUSED, ATTEMPTS, FIRST_OWN, PAGES, PAGE_SIZE, COUNT };
    int64_t found[COUNT] = {[FIRST_OWN] = -1};
    const char *counts = version < 2 ? "SELECT ifnull(max(frame), -1) FROM stats"
                                     : "SELECT (SELECT ifnull(max(frame), -1) FROM stats), "
                                       "(SELECT min(number) FROM edits), (SELECT max(number) FROM edits), "
                                       "(SELECT max(frame) FROM checkpoints), paused, attempts FROM course";
    int code = database_run(sql, counts, NULL, database_take_numbers, found);
    if (code == SQLITE_OK && version >= 3)
        code = database_run(
            sql, "SELECT CASE release WHEN ? THEN max(first) ELSE -1 END FROM releases WHERE first <= ?",
            DB_VALUES(DB_TEXT(DRENCH_VERSION), DB_NUMBER(found[LAST])), database_take_numbers, &found[FIRST_OWN]);
    if (code == SQLITE_OK) code = database_run(sql, "PRAGMA page_count", NULL, database_take_numbers, &found[PAGES]);
    if (code == SQLITE_OK) code = database_run(sql, "PRAGMA page_size", NULL, database_take_numbers, &found[PAGE_SIZE]);
    if (code != SQLITE_OK) return code;
    out->bytes = found[PAGES] * found[PAGE_SIZE];
    /* Every row takes a byte at least. */
    if (found[LAST] < -1 || found[LAST] == INT64_MAX || found[FIRST_EDIT] < 0 || found[EDITS] > INT64_MAX / 2 ||
        found[EDITS] - found[FIRST_EDIT] > out->bytes || found[CHECKPOINT] < 0 || found[ATTEMPTS] < 0 ||
        found[ATTEMPTS] >= INT32_MAX)
        return SQLITE_CORRUPT;
    out->frames = found[LAST] + 1;
    out->edits = found[EDITS];
    out->checkpoint = found[CHECKPOINT];
    out->inherited = found[FIRST_OWN] >= 0 ? found[FIRST_OWN] : out->frames;
    out->paused = found[PAUSED] != 0;
    out->attempts = (int)found[ATTEMPTS];
    return SQLITE_OK;
}

static int take_origin(sqlite3_stmt *row, void *context) {
    recording *file = context;
    int code = take_run(row, &file->progress);
    if (code == SQLITE_OK && database_check_text(row, 2, 0) != TEXT_DAMAGED)
        code = database_copy_text(row, 2, &file->scene);
    return code == SQLITE_OK ? recording_measure(file->db.sql, file->db.version, &file->progress) : code;
}

static int take_plan(sqlite3_stmt *row, void *context) {
    record_plan *plan = context;
    const char *tensors = (const char *)sqlite3_column_text(row, 1);
    plan->every = sqlite3_column_int(row, 0);
    return tensors && snprintf(plan->tensors, sizeof plan->tensors, "%s", tensors) < (int)sizeof plan->tensors
               ? SQLITE_OK
               : SQLITE_CORRUPT;
}

drench_status recording_allow_writing(recording *file, fault *why) {
    pthread_mutex_lock(&file->connection);
    drench_status status = database_allow_writing(&file->db, why);
    pthread_mutex_unlock(&file->connection);
    return status;
}

static drench_status read_heading(recording *file, fault *why) {
    const char *origin = recording_sql(file, "SELECT state, error, scene, checksum FROM run",
                                       "SELECT state, error, scene, NULL FROM run");
    int64_t rolling = 0;
    drench_status status = recording_query(file, origin, NULL, take_origin, file, why);
    if (status == DRENCH_OK && file->db.version >= 2)
        status = recording_query(file, "SELECT every, tensors FROM course", NULL, take_plan, &file->plan, why);
    if (status == DRENCH_OK && file->db.version >= 3)
        status = recording_query(file, "SELECT rolling FROM course", NULL, database_take_numbers, &rolling, why);
    if (status != DRENCH_OK || (rolling != 0) == recording_is_rolling(file)) return status;
    return fault_set(why, DRENCH_INVALID, "%s holds %s", file->db.path,
                     rolling ? "only the latest state of a session that is not recorded"
                             : "a whole recording, where a session's latest state should be");
}

static drench_status open_as(const char *path, bool rolling, recording_access access, recording **out, fault *why) {
    *out = NULL;
    recording *file = calloc(1, sizeof *file);
    if (!file) return fault_no_memory(why, "the recording");
    pthread_mutex_init(&file->reader_turn, NULL);
    pthread_mutex_init(&file->connection, NULL);
    pthread_mutex_init(&file->progress_lock, NULL);
    drench_status status = database_open(&file->db, path, rolling, why);
    if (status == DRENCH_OK) status = read_heading(file, why);
    if (status == DRENCH_OK && access == RECORDING_WRITE) status = recording_allow_writing(file, why);
    if (status == DRENCH_OK)
        *out = file;
    else
        recording_close(file);
    return status;
}

drench_status recording_open(const char *path, recording_access access, recording **out, fault *why) {
    return open_as(path, false, access, out, why);
}

drench_status recording_open_rolling(const char *path, recording_access access, recording **out, fault *why) {
    return open_as(path, true, access, out, why);
}

void recording_close(recording *file) {
    if (!file) return;
    database_close(&file->db);
    pthread_mutex_destroy(&file->reader_turn);
    pthread_mutex_destroy(&file->connection);
    pthread_mutex_destroy(&file->progress_lock);
    free(file->scene);
    free(file);
}

drench_status recording_scene(const recording *file, const char **out, fault *why) {
    *out = file->scene;
    return *out ? DRENCH_OK : fault_set(why, DRENCH_INVALID, "the scene in %s is damaged", file->db.path);
}

static int take_source(sqlite3_stmt *row, void *out) {
    return sqlite3_column_type(row, 0) == SQLITE_TEXT ? database_copy_text(row, 0, out) : SQLITE_OK;
}

drench_status recording_read_source(recording *file, char **out, fault *why) {
    *out = NULL;
    return recording_query(file, recording_sql(file, "SELECT source FROM run", "SELECT NULL"), NULL, take_source, out,
                           why);
}

static int take_release(sqlite3_stmt *row, void *out) { return database_copy_text(row, 0, out); }

drench_status recording_read_first_release(recording *file, char **out, fault *why) {
    *out = NULL;
    const char *query =
        recording_sql(file, "SELECT ifnull((SELECT release FROM releases ORDER BY first LIMIT 1), release) FROM run",
                      "SELECT release FROM run");
    return recording_query(file, query, NULL, take_release, out, why);
}

bool recording_is_rolling(const recording *file) { return file->db.exclusive; }

const record_plan *recording_plan(const recording *file) { return &file->plan; }

recording_progress recording_progress_of(recording *file) {
    pthread_mutex_lock(&file->progress_lock);
    recording_progress progress = file->progress;
    pthread_mutex_unlock(&file->progress_lock);
    return progress;
}
