/* Reading a recording's edits and checkpoints. */
#include "record/recording/recording_internal.h"

#include "base/list.h"

#include <inttypes.h>
#include <stdlib.h>

static int take_checked_text(sqlite3_stmt *row, int column, int64_t key, char **out) {
    return database_check_text(row, column, key) == TEXT_DAMAGED ? SQLITE_CORRUPT
                                                                 : database_copy_text(row, column, out);
}

static int take_edit(sqlite3_stmt *row, void *context) {
    recording_edit *edit = context;
    edit->frame = sqlite3_column_int64(row, 0);
    /* Edits came with version 2, which only 0.4.0 wrote, and their checksums with version 3. */
    edit->release = sqlite3_column_type(row, 2) == SQLITE_NULL ? "0.4.0" : NULL;
    return take_checked_text(row, 1, edit->frame, &edit->patch);
}

drench_status recording_read_edit(recording *file, int64_t number, recording_edit *out, fault *why) {
    *out = (recording_edit){0};
    const char *sql = recording_sql(file, "SELECT frame, patch, checksum FROM edits WHERE number = ?",
                                    "SELECT frame, patch, NULL FROM edits WHERE number = ?");
    return recording_query(file, sql, DB_VALUES(DB_NUMBER(number)), take_edit, out, why);
}

drench_status recording_count_edits(recording *file, int64_t before_frame, int64_t *out, fault *why) {
    *out = 0;
    if (recording_progress_of(file).edits == 0) return DRENCH_OK;
    return recording_query(file, "SELECT max(number) FROM edits WHERE frame < ?", DB_VALUES(DB_NUMBER(before_frame)),
                           database_take_numbers, out, why);
}

void checkpoint_clear(checkpoint *saved) {
    free(saved->scene);
    free(saved->state);
    *saved = (checkpoint){0};
}

typedef struct {
    checkpoint *saved;
    checkpoint_parts wanted;
    LIST(stored_row) parts;
} checkpoint_rows;

static int take_part(sqlite3_stmt *row, void *context) { return recording_take_packed(row, context); }

/* The parts are read while the query for their checkpoint is open, so that no writer can drop it in between. */
static int take_checkpoint(sqlite3_stmt *row, void *context) {
    checkpoint_rows *rows = context;
    checkpoint *saved = rows->saved;
    saved->frame = sqlite3_column_int64(row, 0);
    saved->edits = sqlite3_column_int64(row, 1);
    int64_t size = rows->wanted == CHECKPOINT_WHOLE ? sqlite3_column_int64(row, 2) : 0;
    if (saved->frame < 0 || saved->edits < 0 || size < 0) return SQLITE_CORRUPT;
    int code = saved->edits > 0 ? take_checked_text(row, 3, saved->frame, &saved->scene) : SQLITE_OK;
    while (code == SQLITE_OK && (int64_t)saved->size < size) {
        if (!list_push(&rows->parts, (stored_row){0})) return SQLITE_NOMEM;
        stored_row *part = &rows->parts.at[rows->parts.count - 1];
        code = database_run(sqlite3_db_handle(row), "SELECT 0, size, data FROM states WHERE frame = ? AND start = ?",
                            DB_VALUES(DB_NUMBER(saved->frame), DB_NUMBER(saved->size)), take_part, part);
        if (code == SQLITE_OK && (part->size <= 0 || part->size > RECORDING_STATE_PART_BYTES)) return SQLITE_CORRUPT;
        saved->size += (size_t)part->size;
    }
    return code;
}

static drench_status unpack_state(checkpoint_rows *rows) {
    unsigned char *next = rows->saved->state = malloc(rows->saved->size);
    drench_status status = next ? DRENCH_OK : DRENCH_NO_MEMORY;
    for (stored_row *part = rows->parts.at; status == DRENCH_OK && part < rows->parts.at + rows->parts.count; part++) {
        status = pack_restore(&part->data, next, (size_t)part->size);
        next += part->size;
        stored_row_clear(part);
    }
    return status;
}

drench_status recording_read_checkpoint(recording *file, int64_t number, checkpoint_parts parts, checkpoint *out,
                                        fault *why) {
    *out = (checkpoint){0};
    if (file->db.version < 2) return DRENCH_OK;
    checkpoint_rows rows = {.saved = out, .wanted = parts};
    const char *sql =
        recording_sql(file, "SELECT max(frame), edits, size, scene, checksum FROM checkpoints WHERE frame <= ?",
                      "SELECT max(frame), edits, size, scene, NULL FROM checkpoints WHERE frame <= ?");
    drench_status status = recording_query(file, sql, DB_VALUES(DB_NUMBER(number)), take_checkpoint, &rows, why);
    if (status == DRENCH_OK && out->size > 0) status = unpack_state(&rows);
    for (int i = 0; i < rows.parts.count; i++) stored_row_clear(&rows.parts.at[i]);
    list_free(&rows.parts);
    if (status == DRENCH_NO_MEMORY) return fault_no_memory(why, "a checkpoint");
    if (status == DRENCH_INVALID)
        return fault_set(why, status, "the checkpoint at frame %" PRId64 " of %s is damaged", out->frame,
                         file->db.path);
    return status;
}
