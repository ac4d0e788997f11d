/* Making a recording, and adding to it. */
#include "record/recording_parts.h"

#include <assert.h>
#include <drench/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const database *db;
    database_work *work;
    void *context;
    recording_progress after;
} measured_work;

static int work_and_measure(sqlite3 *sql, void *context) {
    measured_work *job = context;
    int code = job->work(sql, job->context);
    return code == SQLITE_OK ? recording_measure(job->db, &job->after) : code;
}

drench_status recording_write(recording *file, database_work *work, void *context, fault *why) {
    pthread_mutex_lock(&file->connection);
    measured_work job = {&file->db, work, context, file->progress};
    drench_status status = database_write(&file->db, work_and_measure, &job, why);
    pthread_mutex_lock(&file->progress_lock);
    if (status == DRENCH_OK) file->progress = job.after;
    pthread_mutex_unlock(&file->progress_lock);
    pthread_mutex_unlock(&file->connection);
    return status;
}

static int change(sqlite3 *sql, const char *statement, const database_value *values) {
    return database_run(sql, statement, values, NULL, NULL);
}

/* ---- Rows ---- */

static int insert_frame(sqlite3 *sql, int64_t number, const char *stats, int64_t size, packed data) {
    if (size > RECORDING_MAX_FRAME_BYTES) return SQLITE_TOOBIG;
    int code =
        change(sql, "INSERT INTO stats (frame, json) VALUES (?, ?)", DB_VALUES(DB_NUMBER(number), DB_TEXT(stats)));
    if (code != SQLITE_OK) return code;
    return change(sql, "INSERT INTO frames (frame, size, data) VALUES (?, ?, ?)",
                  DB_VALUES(DB_NUMBER(number), DB_NUMBER(size), DB_BLOB(data)));
}

static int insert_file(sqlite3 *sql, const char *name, int64_t size, packed data) {
    return change(sql, "INSERT INTO files (name, size, data) VALUES (?, ?, ?)",
                  DB_VALUES(DB_TEXT(name), DB_NUMBER(size), DB_BLOB(data)));
}

static int insert_edit(sqlite3 *sql, recording_edit edit) {
    return change(sql, "INSERT INTO edits (frame, patch) VALUES (?, ?)",
                  DB_VALUES(DB_NUMBER(edit.frame), DB_TEXT(edit.patch)));
}

static int insert_new_files(sqlite3 *sql, const attachment *files, int count) {
    int code = SQLITE_OK;
    for (int i = 0; code == SQLITE_OK && i < count; i++) {
        int64_t held = 0;
        code = database_run(sql, "SELECT count(*) FROM files WHERE name = ?", DB_VALUES(DB_TEXT(files[i].name)),
                            database_take_numbers, &held);
        if (code != SQLITE_OK || held) continue;
        packed data;
        code = pack_bytes((const unsigned char *)files[i].bytes, files[i].size, &data) == DRENCH_OK
                   ? insert_file(sql, files[i].name, (int64_t)files[i].size, data)
                   : SQLITE_NOMEM;
        free(data.bytes);
    }
    return code;
}

/* ---- Beginning ---- */

static int write_start(sqlite3 *sql, void *context) {
    const recording_start *start = context;
    const record_plan *plan = start->plan;
    int code = change(sql, "INSERT INTO run (id, release, scene, state) VALUES (1, ?, ?, ?)",
                      DB_VALUES(DB_TEXT(DRENCH_VERSION), DB_TEXT(start->scene_json),
                                DB_TEXT(RECORDING_STATES[RECORDING_UNFINISHED])));
    if (code == SQLITE_OK)
        code = change(
            sql, "UPDATE course SET paused = ?, every = ?, tensors = ?",
            DB_VALUES(DB_NUMBER(start->paused), DB_NUMBER(plan ? plan->every : 0), DB_TEXT(plan ? plan->tensors : "")));
    return code == SQLITE_OK ? insert_new_files(sql, start->files, start->file_count) : code;
}

drench_status recording_begin(const char *path, const recording_start *start, recording **out, fault *why) {
    *out = NULL;
    const double large_run_bytes = 40e6;
    drench_status status =
        database_create(path, start->memory_bytes > large_run_bytes, write_start, (void *)start, why);
    return status == DRENCH_OK ? recording_open(path, RECORDING_WRITE, out, why) : status;
}

/* ---- Its state ---- */

typedef struct {
    const char *statement;
    const database_value *values;
} update;

static int write_update(sqlite3 *sql, void *context) {
    const update *one = context;
    return change(sql, one->statement, one->values);
}

drench_status recording_set_paused(recording *file, bool paused, fault *why) {
    return recording_write(file, write_update, &(update){"UPDATE course SET paused = ?", DB_VALUES(DB_NUMBER(paused))},
                           why);
}

drench_status recording_set_attempts(recording *file, int attempts, fault *why) {
    return recording_write(file, write_update,
                           &(update){"UPDATE course SET attempts = ?", DB_VALUES(DB_NUMBER(attempts))}, why);
}

static drench_status set_state(recording *file, recording_state state, const char *error, const char *scene_json,
                               fault *why) {
    update one = {"UPDATE run SET state = ?, error = ?, scene = ifnull(?, scene)",
                  DB_VALUES(DB_TEXT(RECORDING_STATES[state]), DB_TEXT(error), DB_TEXT(scene_json))};
    drench_status status = recording_write(file, write_update, &one, why);
    if (status != DRENCH_OK) return status;
    pthread_mutex_lock(&file->connection);
    pthread_mutex_lock(&file->progress_lock);
    file->progress.state = state;
    snprintf(file->progress.error, sizeof file->progress.error, "%s", error ? error : "");
    pthread_mutex_unlock(&file->progress_lock);
    pthread_mutex_unlock(&file->connection);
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

/* ---- Batches ---- */

typedef struct {
    const recording_batch *batch;
    packed *data; /* the frames, and then the parts of the state */
} packed_batch;

static size_t part_size(const checkpoint *saved, size_t start) {
    return saved->size - start < RECORDING_STATE_PART_BYTES ? saved->size - start : RECORDING_STATE_PART_BYTES;
}

/* This comes last in its transaction: pages that are freed and used again in the same one must be journalled. The
 * checkpoint from which a fork took over another release's run is never dropped. */
static int thin_checkpoints(sqlite3 *sql, int64_t newest, int64_t spacing) {
    int64_t spare = 0;
    int code = database_run(sql,
                            "SELECT max(frame) FROM (SELECT max(frame) AS frame FROM checkpoints WHERE frame < ?1) AS "
                            "last, course WHERE frame > since AND "
                            "?1 - (SELECT ifnull(max(frame), 0) FROM checkpoints WHERE frame < last.frame) <= ?2",
                            DB_VALUES(DB_NUMBER(newest), DB_NUMBER(spacing)), database_take_numbers, &spare);
    if (code != SQLITE_OK || spare == 0) return code;
    code = change(sql, "DELETE FROM checkpoints WHERE frame = ?", DB_VALUES(DB_NUMBER(spare)));
    return code == SQLITE_OK ? change(sql, "DELETE FROM states WHERE frame = ?", DB_VALUES(DB_NUMBER(spare))) : code;
}

static int insert_checkpoint(sqlite3 *sql, const checkpoint *saved, const packed *parts) {
    int code = change(
        sql, "INSERT INTO checkpoints (frame, edits, size, scene) VALUES (?, ?, ?, ?)",
        DB_VALUES(DB_NUMBER(saved->frame), DB_NUMBER(saved->edits), DB_NUMBER(saved->size), DB_TEXT(saved->scene)));
    for (size_t start = 0; code == SQLITE_OK && start < saved->size; start += RECORDING_STATE_PART_BYTES, parts++)
        code = change(
            sql, "INSERT INTO states (frame, start, size, data) VALUES (?, ?, ?, ?)",
            DB_VALUES(DB_NUMBER(saved->frame), DB_NUMBER(start), DB_NUMBER(part_size(saved, start)), DB_BLOB(*parts)));
    return code;
}

static int insert_batch(sqlite3 *sql, void *context) {
    const packed_batch *rows = context;
    const recording_batch *batch = rows->batch;
    int code = batch->frame_count > 0 ? change(sql, "UPDATE course SET attempts = 0 WHERE attempts", NULL) : SQLITE_OK;
    for (int i = 0; code == SQLITE_OK && i < batch->frame_count; i++) {
        const frame *next = batch->frames[i];
        code = insert_frame(sql, frame_number(next), frame_stats(next), (int64_t)frame_size(next), rows->data[i]);
    }
    if (code == SQLITE_OK && batch->edit.patch) code = insert_edit(sql, batch->edit);
    if (code == SQLITE_OK && batch->edit.patch) code = insert_new_files(sql, batch->files, batch->file_count);
    if (code != SQLITE_OK || !batch->saved.state) return code;
    code = insert_checkpoint(sql, &batch->saved, rows->data + batch->frame_count);
    return code == SQLITE_OK ? thin_checkpoints(sql, batch->saved.frame, batch->spacing) : code;
}

static bool pack_batch(const recording_batch *batch, packed *data) {
    const checkpoint *saved = &batch->saved;
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < batch->frame_count; i++)
        status = pack_bytes(frame_bytes(batch->frames[i]), frame_size(batch->frames[i]), data++);
    for (size_t start = 0; status == DRENCH_OK && start < saved->size; start += RECORDING_STATE_PART_BYTES)
        status = pack_bytes((const unsigned char *)saved->state + start, part_size(saved, start), data++);
    return status == DRENCH_OK;
}

/* All is packed before the transaction begins, so that readers wait only for the disk. */
drench_status recording_store(recording *file, const recording_batch *batch, fault *why) {
    assert(batch->frame_count == 0 || frame_number(batch->frames[0]) == recording_progress_of(file).frames);
    size_t count = (size_t)batch->frame_count + batch->saved.size / RECORDING_STATE_PART_BYTES + 1;
    packed_batch rows = {batch, calloc(count, sizeof *rows.data)};
    drench_status status = rows.data && pack_batch(batch, rows.data) ? recording_write(file, insert_batch, &rows, why)
                                                                     : fault_no_memory(why, "packing frames");
    for (size_t i = 0; rows.data && i < count; i++) free(rows.data[i].bytes);
    free(rows.data);
    return status;
}
