#include "record/recording.h"

#include "record/database.h"
#include "record/pack.h"

#include <assert.h>
#include <drench/version.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int64_t MAX_FRAME_BYTES = INT64_C(4) << 30;

static const char *const STATES[] = {
    [RECORDING_UNFINISHED] = "unfinished", [RECORDING_FINISHED] = "finished", [RECORDING_FAILED] = "failed"};

struct recording {
    /* Readers queue for their turn before they ask for the connection, so the writer waits behind one at most. */
    pthread_mutex_t reader_turn, connection;
    database db;
    char *release, *scene;
    pthread_mutex_t progress_lock;
    recording_progress progress;
};

/* ---- Reading ---- */

/* Copies what it needs from the row. Returns an SQLite code. */
typedef int row_reader(sqlite3_stmt *row, void *context);

/* The parameter of a query: its name, unless that is NULL. */
typedef struct {
    int64_t number;
    const char *name;
} row_key;

/* Reads the one row of a query. The row must exist. */
static drench_status read_row(recording *file, const char *sql, row_key key, row_reader *reader, void *context,
                              fault *why) {
    pthread_mutex_lock(&file->reader_turn);
    pthread_mutex_lock(&file->connection);
    sqlite3_stmt *query = NULL;
    int code = sqlite3_prepare_v2(file->db.sql, sql, -1, &query, NULL);
    if (code == SQLITE_OK)
        code = key.name ? sqlite3_bind_text(query, 1, key.name, -1, SQLITE_STATIC)
                        : sqlite3_bind_int64(query, 1, key.number);
    if (code == SQLITE_OK) code = sqlite3_step(query);
    if (code == SQLITE_DONE) code = SQLITE_CORRUPT;
    if (code == SQLITE_ROW) code = reader(query, context);
    drench_status status = code == SQLITE_OK ? DRENCH_OK : database_fault(&file->db, code, why);
    sqlite3_finalize(query);
    pthread_mutex_unlock(&file->connection);
    pthread_mutex_unlock(&file->reader_turn);
    return status;
}

static int copy_text(sqlite3_stmt *row, int column, char **out) {
    if (sqlite3_column_type(row, column) != SQLITE_TEXT) return SQLITE_CORRUPT;
    const char *text = (const char *)sqlite3_column_text(row, column);
    *out = text ? strdup(text) : NULL;
    return *out ? SQLITE_OK : SQLITE_NOMEM;
}

static int take_run(sqlite3_stmt *row, void *context) {
    recording *file = context;
    const char *state = (const char *)sqlite3_column_text(row, 2);
    const char *error = (const char *)sqlite3_column_text(row, 3);
    int64_t last = sqlite3_column_int64(row, 4);
    if (!state || last < -1 || last == INT64_MAX) return SQLITE_CORRUPT;
    file->progress.frames = last + 1;
    if (strcmp(state, STATES[RECORDING_FINISHED]) == 0) file->progress.state = RECORDING_FINISHED;
    if (strcmp(state, STATES[RECORDING_FAILED]) == 0) file->progress.state = RECORDING_FAILED;
    snprintf(file->progress.error, sizeof file->progress.error, "%s", error ? error : "");
    int code = copy_text(row, 0, &file->release);
    return code == SQLITE_OK ? copy_text(row, 1, &file->scene) : code;
}

drench_status recording_open(const char *path, recording_access access, recording **out, fault *why) {
    *out = NULL;
    recording *file = calloc(1, sizeof *file);
    if (!file) return fault_no_memory(why, "the recording");
    pthread_mutex_init(&file->reader_turn, NULL);
    pthread_mutex_init(&file->connection, NULL);
    pthread_mutex_init(&file->progress_lock, NULL);
    drench_status status = database_open(&file->db, path, access == RECORDING_WRITE, why);
    if (status == DRENCH_OK)
        status = read_row(file,
                          "SELECT release, scene, state, error, ifnull((SELECT max(frame) FROM stats), -1) "
                          "FROM run WHERE id = ?",
                          (row_key){.number = 1}, take_run, file, why);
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

static int take_stats(sqlite3_stmt *row, void *out) { return copy_text(row, 0, out); }

drench_status recording_read_stats(recording *file, int64_t number, char **out, fault *why) {
    *out = NULL;
    drench_status status = check_stored(file, number, why);
    if (status != DRENCH_OK) return status;
    return read_row(file, "SELECT json FROM stats WHERE frame = ?", (row_key){.number = number}, take_stats, out, why);
}

/* The row of a frame or a file, copied so that it can be unpacked while others use the connection. */
typedef struct {
    char *stats;
    int64_t size;
    packed data;
} stored_row;

/* From columns 1 and 2. */
static int take_packed(sqlite3_stmt *row, stored_row *stored) {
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
    int code = take_packed(row, stored);
    return code == SQLITE_OK ? copy_text(row, 0, &stored->stats) : code;
}

static bool has_sound_size(const stored_row *stored, int64_t most) {
    return stored->size > 0 && stored->size <= most && pack_plain_size(&stored->data) == (uint64_t)stored->size;
}

static drench_status unpack_frame(const stored_row *stored, int64_t number, frame **out) {
    if (!has_sound_size(stored, MAX_FRAME_BYTES)) return DRENCH_INVALID;
    unsigned char *bytes = NULL;
    frame *made = frame_allocate(number, stored->stats, (size_t)stored->size, &bytes);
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
    if (status == DRENCH_OK)
        status = read_row(file, "SELECT json, size, data FROM stats JOIN frames USING (frame) WHERE frame = ?",
                          (row_key){.number = number}, take_frame, &stored, why);
    if (status == DRENCH_OK) status = unpack_frame(&stored, number, out);
    free(stored.stats);
    free(stored.data.bytes);
    if (status == DRENCH_NO_MEMORY) return fault_no_memory(why, "a frame");
    if (status == DRENCH_INVALID)
        return fault_set(why, status, "frame %" PRId64 " of %s is damaged", number, file->db.path);
    return status;
}

static int take_file(sqlite3_stmt *row, void *stored) {
    return sqlite3_column_int(row, 0) > 0 ? take_packed(row, stored) : SQLITE_OK;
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
    drench_status status = read_row(file, "SELECT count(*), size, data FROM files WHERE name = ?",
                                    (row_key){.name = name}, take_file, &stored, why);
    if (status == DRENCH_OK) status = unpack_file(&stored, most, out, why);
    free(stored.data.bytes);
    return status;
}

/* ---- Writing ---- */

static drench_status write_rows(recording *file, database_work *work, void *context, fault *why) {
    pthread_mutex_lock(&file->connection);
    drench_status status = database_write(&file->db, work, context, why);
    pthread_mutex_unlock(&file->connection);
    return status;
}

/* Runs a prepared statement, unless `code` says that making it failed, and frees it. Returns an SQLite code. */
static int execute(sqlite3_stmt *statement, int code) {
    if (code == SQLITE_OK) code = sqlite3_step(statement);
    sqlite3_finalize(statement);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

enum { MOST_TEXTS = 3 };

/* A statement about the run, and its parameters. */
typedef struct {
    const char *sql;
    const char *texts[MOST_TEXTS];
} run_statement;

static int write_run(sqlite3 *sql, void *context) {
    const run_statement *change = context;
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(sql, change->sql, -1, &statement, NULL);
    for (int i = 0; code == SQLITE_OK && i < MOST_TEXTS && i < sqlite3_bind_parameter_count(statement); i++)
        code = sqlite3_bind_text(statement, i + 1, change->texts[i], -1, SQLITE_STATIC);
    return execute(statement, code);
}

static int insert_file(sqlite3 *sql, const attachment *named) {
    packed data;
    sqlite3_stmt *insert = NULL;
    int code =
        pack_bytes((const unsigned char *)named->bytes, named->size, &data) == DRENCH_OK ? SQLITE_OK : SQLITE_NOMEM;
    if (code == SQLITE_OK)
        code = sqlite3_prepare_v2(sql, "INSERT INTO files (name, size, data) VALUES (?, ?, ?)", -1, &insert, NULL);
    if (code == SQLITE_OK) code = sqlite3_bind_text(insert, 1, named->name, -1, SQLITE_STATIC);
    if (code == SQLITE_OK) code = sqlite3_bind_int64(insert, 2, (int64_t)named->size);
    if (code == SQLITE_OK) code = sqlite3_bind_blob64(insert, 3, data.bytes, data.size, SQLITE_STATIC);
    code = execute(insert, code);
    free(data.bytes);
    return code;
}

typedef struct {
    const char *scene_json;
    const attachment *files;
    int file_count;
} beginning;

static int write_beginning(sqlite3 *sql, void *context) {
    const beginning *first = context;
    int code = write_run(sql, &(run_statement){"INSERT INTO run (id, release, scene, state) VALUES (1, ?, ?, ?)",
                                               {DRENCH_VERSION, first->scene_json, STATES[RECORDING_UNFINISHED]}});
    for (int i = 0; code == SQLITE_OK && i < first->file_count; i++) code = insert_file(sql, &first->files[i]);
    return code;
}

drench_status recording_create_with(const char *path, const char *scene_json, const attachment *files, int file_count,
                                    recording **out, fault *why) {
    *out = NULL;
    drench_status status = database_create(path, write_beginning, &(beginning){scene_json, files, file_count}, why);
    return status == DRENCH_OK ? recording_open(path, RECORDING_WRITE, out, why) : status;
}

drench_status recording_create(const char *path, const char *scene_json, recording **out, fault *why) {
    return recording_create_with(path, scene_json, NULL, 0, out, why);
}

static drench_status set_state(recording *file, recording_state state, const char *error, const char *scene_json,
                               fault *why) {
    run_statement change = {"UPDATE run SET state = ?, error = ?, scene = ifnull(?, scene)",
                            {STATES[state], error, scene_json}};
    drench_status status = write_rows(file, write_run, &change, why);
    if (status != DRENCH_OK) return status;
    pthread_mutex_lock(&file->progress_lock);
    file->progress.state = state;
    snprintf(file->progress.error, sizeof file->progress.error, "%s", error ? error : "");
    pthread_mutex_unlock(&file->progress_lock);
    return DRENCH_OK;
}

drench_status recording_end(recording *file, const char *failure, fault *why) {
    return set_state(file, failure ? RECORDING_FAILED : RECORDING_FINISHED, failure, NULL, why);
}

drench_status recording_continue(recording *file, const char *scene_json, fault *why) {
    char *scene = strdup(scene_json);
    if (!scene) return fault_no_memory(why, "the scene");
    drench_status status = set_state(file, RECORDING_UNFINISHED, NULL, scene, why);
    if (status != DRENCH_OK) {
        free(scene);
        return status;
    }
    free(file->scene);
    file->scene = scene;
    return DRENCH_OK;
}

typedef struct {
    frame *const *frames;
    packed *data;
    int count;
} batch;

static int insert_stats(sqlite3 *sql, const frame *next) {
    sqlite3_stmt *insert = NULL;
    int code = sqlite3_prepare_v2(sql, "INSERT INTO stats (frame, json) VALUES (?, ?)", -1, &insert, NULL);
    if (code == SQLITE_OK) code = sqlite3_bind_int64(insert, 1, frame_number(next));
    if (code == SQLITE_OK) code = sqlite3_bind_text(insert, 2, frame_stats(next), -1, SQLITE_STATIC);
    return execute(insert, code);
}

static int insert_frame(sqlite3 *sql, const frame *next, const packed *data) {
    if (frame_size(next) > (size_t)MAX_FRAME_BYTES) return SQLITE_TOOBIG;
    sqlite3_stmt *insert = NULL;
    int code = sqlite3_prepare_v2(sql, "INSERT INTO frames (frame, size, data) VALUES (?, ?, ?)", -1, &insert, NULL);
    if (code == SQLITE_OK) code = sqlite3_bind_int64(insert, 1, frame_number(next));
    if (code == SQLITE_OK) code = sqlite3_bind_int64(insert, 2, (int64_t)frame_size(next));
    if (code == SQLITE_OK) code = sqlite3_bind_blob64(insert, 3, data->bytes, data->size, SQLITE_STATIC);
    return execute(insert, code);
}

static int insert_batch(sqlite3 *sql, void *context) {
    const batch *rows = context;
    int code = SQLITE_OK;
    for (int i = 0; code == SQLITE_OK && i < rows->count; i++) {
        code = insert_stats(sql, rows->frames[i]);
        if (code == SQLITE_OK) code = insert_frame(sql, rows->frames[i], &rows->data[i]);
    }
    return code;
}

/* Frames are packed before the transaction begins, so that readers wait only for the disk. */
drench_status recording_append(recording *file, frame *const *frames, int count, fault *why) {
    if (count == 0) return DRENCH_OK;
    int64_t first = recording_progress_of(file).frames;
    batch rows = {frames, calloc((size_t)count, sizeof *rows.data), count};
    if (!rows.data) return fault_no_memory(why, "packing frames");
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < count; i++) {
        assert(frame_number(frames[i]) == first + i);
        status = pack_bytes(frame_bytes(frames[i]), frame_size(frames[i]), &rows.data[i]);
    }
    status = status == DRENCH_OK ? write_rows(file, insert_batch, &rows, why) : fault_no_memory(why, "packing frames");
    for (int i = 0; i < count; i++) free(rows.data[i].bytes);
    free(rows.data);
    if (status != DRENCH_OK) return status;
    pthread_mutex_lock(&file->progress_lock);
    file->progress.frames = first + count;
    pthread_mutex_unlock(&file->progress_lock);
    return DRENCH_OK;
}
