/* Opening a recording, and reading its frames and files. */
#include "record/recording_parts.h"

#include <inttypes.h>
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

int recording_measure(const database *db, recording_progress *out) {
    enum { LAST, EDITS, CHECKPOINT, SINCE, PAUSED, ATTEMPTS, PAGES, PAGE_SIZE, COUNT };
    int64_t found[COUNT] = {0};
    const char *sql = db->version < 2 ? "SELECT ifnull(max(frame), -1) FROM stats"
                                      : "SELECT (SELECT ifnull(max(frame), -1) FROM stats), "
                                        "(SELECT max(number) FROM edits), (SELECT max(frame) FROM checkpoints), "
                                        "since, paused, attempts FROM course";
    int code = database_run(db->sql, sql, NULL, database_take_numbers, found);
    if (code == SQLITE_OK)
        code = database_run(db->sql, "PRAGMA page_count", NULL, database_take_numbers, &found[PAGES]);
    if (code == SQLITE_OK)
        code = database_run(db->sql, "PRAGMA page_size", NULL, database_take_numbers, &found[PAGE_SIZE]);
    if (code != SQLITE_OK) return code;
    out->bytes = found[PAGES] * found[PAGE_SIZE];
    /* Every row takes a byte at least. */
    if (found[LAST] < -1 || found[LAST] == INT64_MAX || found[EDITS] < 0 || found[EDITS] > out->bytes ||
        found[CHECKPOINT] < 0 || found[ATTEMPTS] < 0 || found[ATTEMPTS] >= INT32_MAX)
        return SQLITE_CORRUPT;
    out->frames = found[LAST] + 1;
    out->edits = found[EDITS];
    out->checkpoint = found[CHECKPOINT];
    out->since = found[SINCE];
    out->paused = found[PAUSED] != 0;
    out->attempts = (int)found[ATTEMPTS];
    return SQLITE_OK;
}

static int take_origin(sqlite3_stmt *row, void *context) {
    recording *file = context;
    int code = take_run(row, &file->progress);
    if (code == SQLITE_OK) code = database_copy_text(row, 2, &file->release);
    if (code == SQLITE_OK) code = database_copy_text(row, 3, &file->scene);
    return code == SQLITE_OK ? recording_measure(&file->db, &file->progress) : code;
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

drench_status recording_open(const char *path, recording_access access, recording **out, fault *why) {
    *out = NULL;
    recording *file = calloc(1, sizeof *file);
    if (!file) return fault_no_memory(why, "the recording");
    pthread_mutex_init(&file->reader_turn, NULL);
    pthread_mutex_init(&file->connection, NULL);
    pthread_mutex_init(&file->progress_lock, NULL);
    drench_status status = database_open(&file->db, path, why);
    if (status == DRENCH_OK)
        status = recording_query(file, "SELECT state, error, release, scene FROM run", NULL, take_origin, file, why);
    if (status == DRENCH_OK && file->db.version >= 2)
        status = recording_query(file, "SELECT every, tensors FROM course", NULL, take_plan, &file->plan, why);
    if (status == DRENCH_OK && access == RECORDING_WRITE) status = recording_allow_writing(file, why);
    if (status == DRENCH_OK)
        *out = file;
    else
        recording_close(file);
    return status;
}

void recording_close(recording *file) {
    if (!file) return;
    database_close(&file->db);
    pthread_mutex_destroy(&file->reader_turn);
    pthread_mutex_destroy(&file->connection);
    pthread_mutex_destroy(&file->progress_lock);
    free(file->release);
    free(file->scene);
    free(file);
}

const char *recording_release(const recording *file) { return file->release; }

const char *recording_scene(const recording *file) { return file->scene; }

const record_plan *recording_plan(const recording *file) { return &file->plan; }

recording_progress recording_progress_of(recording *file) {
    pthread_mutex_lock(&file->progress_lock);
    recording_progress progress = file->progress;
    pthread_mutex_unlock(&file->progress_lock);
    return progress;
}

static drench_status check_stored(recording *file, int64_t number, fault *why) {
    if (number >= 0 && number < recording_progress_of(file).frames) return DRENCH_OK;
    return fault_set(why, DRENCH_NOT_FOUND, "frame %" PRId64 " has not been recorded", number);
}

static int take_stats(sqlite3_stmt *row, void *out) { return database_copy_text(row, 0, out); }

drench_status recording_read_stats(recording *file, int64_t number, char **out, fault *why) {
    *out = NULL;
    drench_status status = check_stored(file, number, why);
    if (status != DRENCH_OK) return status;
    return recording_query(file, "SELECT json FROM stats WHERE frame = ?", DB_VALUES(DB_NUMBER(number)), take_stats,
                           out, why);
}

int recording_take_packed(sqlite3_stmt *row, stored_row *stored) {
    if (sqlite3_column_type(row, 2) != SQLITE_BLOB) return SQLITE_CORRUPT;
    stored->size = sqlite3_column_int64(row, 1);
    const void *data = sqlite3_column_blob(row, 2);
    stored->data.size = (size_t)sqlite3_column_bytes(row, 2);
    if (stored->data.size == 0) return SQLITE_CORRUPT;
    stored->data.bytes = data ? malloc(stored->data.size) : NULL;
    if (!stored->data.bytes) return SQLITE_NOMEM;
    memcpy(stored->data.bytes, data, stored->data.size);
    return SQLITE_OK;
}

static int take_frame(sqlite3_stmt *row, void *context) {
    stored_row *stored = context;
    int code = recording_take_packed(row, stored);
    return code == SQLITE_OK ? database_copy_text(row, 0, &stored->text) : code;
}

static drench_status read_packed_frame(recording *file, int64_t number, stored_row *out, fault *why) {
    return recording_query(file, "SELECT json, size, data FROM stats JOIN frames USING (frame) WHERE frame = ?",
                           DB_VALUES(DB_NUMBER(number)), take_frame, out, why);
}

void stored_row_clear(stored_row *stored) {
    free(stored->text);
    free(stored->data.bytes);
    *stored = (stored_row){0};
}

static bool has_sound_size(const stored_row *stored, int64_t most) {
    return stored->size > 0 && stored->size <= most && pack_plain_size(&stored->data) == (uint64_t)stored->size;
}

static drench_status unpack_frame(const stored_row *stored, int64_t number, frame **out) {
    if (!has_sound_size(stored, RECORDING_MAX_FRAME_BYTES)) return DRENCH_INVALID;
    unsigned char *bytes = NULL;
    frame *made = frame_allocate(number, stored->text, (size_t)stored->size, &bytes);
    drench_status status = made ? pack_restore(&stored->data, bytes, (size_t)stored->size) : DRENCH_NO_MEMORY;
    if (status == DRENCH_OK)
        *out = made;
    else
        frame_release(made);
    return status;
}

drench_status recording_read_frame(recording *file, int64_t number, frame **out, fault *why) {
    *out = NULL;
    stored_row stored = {0};
    drench_status status = check_stored(file, number, why);
    if (status == DRENCH_OK) status = read_packed_frame(file, number, &stored, why);
    if (status == DRENCH_OK) status = unpack_frame(&stored, number, out);
    stored_row_clear(&stored);
    if (status == DRENCH_NO_MEMORY) return fault_no_memory(why, "a frame");
    if (status == DRENCH_INVALID)
        return fault_set(why, status, "frame %" PRId64 " of %s is damaged", number, file->db.path);
    return status;
}

static int take_file(sqlite3_stmt *row, void *stored) {
    return sqlite3_column_int(row, 0) > 0 ? recording_take_packed(row, stored) : SQLITE_OK;
}

static drench_status unpack_file(const stored_row *stored, size_t most, attachment *out, fault *why) {
    if (!stored->data.bytes) return fault_set(why, DRENCH_NOT_FOUND, "the recording does not hold this file");
    drench_status status = DRENCH_INVALID;
    if (has_sound_size(stored, (int64_t)most)) {
        out->size = (size_t)stored->size;
        out->bytes = malloc(out->size);
        status = out->bytes ? pack_restore(&stored->data, (unsigned char *)out->bytes, out->size) : DRENCH_NO_MEMORY;
    }
    if (status == DRENCH_INVALID) return fault_set(why, status, "the recording's copy of this file is damaged");
    return status == DRENCH_OK ? status : fault_no_memory(why, "a file");
}

drench_status recording_read_file(recording *file, const char *name, size_t most, attachment *out, fault *why) {
    stored_row stored = {0};
    drench_status status = recording_query(file, "SELECT count(*), size, data FROM files WHERE name = ?",
                                           DB_VALUES(DB_TEXT(name)), take_file, &stored, why);
    if (status == DRENCH_OK) status = unpack_file(&stored, most, out, why);
    free(stored.data.bytes);
    return status;
}

drench_status recording_load_file(const void *file, const char *name, size_t most, attachment *out, fault *why) {
    return recording_read_file((recording *)file, name, most, out, why);
}
