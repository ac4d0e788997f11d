/* Making a recording, and changing its state. */
#include "record/recording/recording_internal.h"

#include "base/clock.h"
#include "record/database/schema.h"

#include <drench/version.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Transactions ---- */

/* A wait for another program is told to the host once it has lasted this long. */
static const double NOTABLE_WAIT_SECONDS = 1;

/* Between tries, the file is left to other readers, in this process and outside it. SQLite's own readers ask again
 * every 100 ms at the longest. */
enum { BETWEEN_TRIES_MICROSECONDS = 150000 };

typedef struct {
    database_work *work;
    void *context;
    recording_progress after;
} measured_work;

static int work_and_measure(sqlite3 *sql, void *context) {
    measured_work *job = context;
    int code = job->work(sql, job->context);
    return code == SQLITE_OK ? recording_measure(sql, RECORDING_SCHEMA.version, &job->after) : code;
}

static drench_status try_write(recording *file, database_work *work, void *context, fault *why) {
    pthread_mutex_lock(&file->connection);
    measured_work job = {work, context, recording_progress_of(file)};
    drench_status status = database_write(&file->db, work_and_measure, &job, why);
    pthread_mutex_lock(&file->progress_lock);
    job.after.held = file->progress.held;
    if (status == DRENCH_OK) file->progress = job.after;
    pthread_mutex_unlock(&file->progress_lock);
    pthread_mutex_unlock(&file->connection);
    return status;
}

static void set_held(recording *file, bool held) {
    pthread_mutex_lock(&file->progress_lock);
    const bool is_news = file->progress.held != held;
    file->progress.held = held;
    pthread_mutex_unlock(&file->progress_lock);
    if (is_news && file->host.tell) file->host.tell(file->host.context, held);
}

static bool is_cancelled(const recording *file) { return file->host.cancel && atomic_load(file->host.cancel); }

drench_status recording_write(recording *file, write_patience patience, database_work *work, void *context,
                              fault *why) {
    const double began = clock_seconds();
    drench_status status = try_write(file, work, context, why);
    if (patience == WRITE_IF_FREE) return status;
    while (status != DRENCH_OK && why->system_error == EBUSY) {
        if (!is_cancelled(file)) usleep(BETWEEN_TRIES_MICROSECONDS);
        if (clock_seconds() - began >= NOTABLE_WAIT_SECONDS) set_held(file, true);
        status = is_cancelled(file) ? fault_set(why, DRENCH_CANCELLED, "stopped") : try_write(file, work, context, why);
    }
    set_held(file, false);
    return status;
}

void recording_set_host(recording *file, recording_host host) { file->host = host; }

/* ---- Beginning ---- */

int recording_insert_files(sqlite3 *sql, const attachment *files, int count) {
    int code = SQLITE_OK;
    for (const attachment *each = files; code == SQLITE_OK && count-- > 0; each++) {
        int64_t held = 0;
        code = database_run(sql, "SELECT count(*) FROM files WHERE name = ?", DB_VALUES(DB_TEXT(each->name)),
                            database_take_numbers, &held);
        if (code != SQLITE_OK || held) continue;
        packed data;
        code = pack_bytes((const unsigned char *)each->bytes, each->size, &data) == DRENCH_OK
                   ? database_change(sql, "INSERT INTO files (name, size, data) VALUES (?, ?, ?)",
                                     DB_VALUES(DB_TEXT(each->name), DB_NUMBER(each->size), DB_BLOB(data)))
                   : SQLITE_NOMEM;
        free(data.bytes);
    }
    return code;
}

static int write_start(sqlite3 *sql, void *context) {
    const recording_start *start = context;
    const record_plan *plan = start->plan;
    int code = database_change(
        sql, "INSERT INTO run (id, release, scene, checksum, source, state) VALUES (1, ?, ?, ?, ?, ?)",
        DB_VALUES(DB_TEXT(DRENCH_VERSION), DB_TEXT(start->scene_json), database_checksum(start->scene_json, 0),
                  DB_TEXT(start->source_json), DB_TEXT(RECORDING_STATES[RECORDING_UNFINISHED])));
    if (code == SQLITE_OK)
        code = database_change(sql, "UPDATE course SET paused = ?, rolling = ?, every = ?, tensors = ?",
                               DB_VALUES(DB_NUMBER(start->paused), DB_NUMBER(start->rolling),
                                         DB_NUMBER(plan ? plan->every : 0), DB_TEXT(plan ? plan->tensors : "")));
    return code == SQLITE_OK ? recording_insert_files(sql, start->files, start->file_count) : code;
}

drench_status recording_begin(const char *path, const recording_start *start, recording **out, fault *why) {
    *out = NULL;
    const double large_run_bytes = 40e6;
    drench_status status =
        database_create(path, start->memory_bytes > large_run_bytes, write_start, (void *)start, why);
    if (status != DRENCH_OK) return status;
    return (start->rolling ? recording_open_rolling : recording_open)(path, RECORDING_WRITE, out, why);
}

/* ---- Its state ---- */

typedef struct {
    const char *statement;
    const database_value *values;
} update;

static int write_update(sqlite3 *sql, void *context) {
    const update *one = context;
    return database_change(sql, one->statement, one->values);
}

drench_status recording_set_paused(recording *file, bool paused, fault *why) {
    update one = {"UPDATE course SET paused = ?", DB_VALUES(DB_NUMBER(paused))};
    return recording_write(file, WRITE_PATIENTLY, write_update, &one, why);
}

drench_status recording_count_attempt(recording *file, fault *why) {
    update one = {"UPDATE course SET attempts = attempts + 1", NULL};
    return recording_write(file, WRITE_PATIENTLY, write_update, &one, why);
}

void recording_forget_attempts(recording *file) {
    update one = {"UPDATE course SET attempts = 0", NULL};
    if (recording_progress_of(file).attempts > 0) recording_write(file, WRITE_IF_FREE, write_update, &one, &(fault){0});
}

static drench_status set_state(recording *file, recording_state state, const char *error, const char *scene_json,
                               fault *why) {
    update one = {"UPDATE run SET state = ?, error = ?, scene = ifnull(?, scene), checksum = ifnull(?, checksum)",
                  DB_VALUES(DB_TEXT(RECORDING_STATES[state]), DB_TEXT(error), DB_TEXT(scene_json),
                            database_checksum(scene_json, 0))};
    drench_status status = recording_write(file, WRITE_PATIENTLY, write_update, &one, why);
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
