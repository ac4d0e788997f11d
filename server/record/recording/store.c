/* Adding frames, edits and checkpoints to a recording. */
#include "base/check.h"
#include "record/recording/recording_internal.h"

#include <drench/version.h>
#include <stdlib.h>

typedef struct {
    const recording_batch *batch;
    packed *data; /* the frames, and then the parts of the state */
    recording_progress before;
    bool rolling;
} packed_batch;

static size_t part_size(const checkpoint *saved, size_t start) {
    return saved->size - start < RECORDING_STATE_PART_BYTES ? saved->size - start : RECORDING_STATE_PART_BYTES;
}

/* ---- Adding ---- */

/* Notes that this release makes the frames from `first` on. */
static int claim_frames(sqlite3 *sql, int64_t first) {
    const database_value *values = DB_VALUES(DB_TEXT(DRENCH_VERSION), DB_NUMBER(first));
    int code = database_change(sql, "INSERT OR REPLACE INTO releases (release, first) VALUES (?, ?)", values);
    if (code == SQLITE_OK) code = database_change(sql, "UPDATE run SET release = ?", values);
    return code == SQLITE_OK ? database_change(sql, "UPDATE course SET since = max(?2 - 1, 0)", values) : code;
}

static int insert_frame(sqlite3 *sql, const frame *next, packed data) {
    const int64_t number = frame_number(next);
    if (frame_size(next) > RECORDING_MAX_FRAME_BYTES) return SQLITE_TOOBIG;
    int code = database_change(
        sql, "INSERT INTO stats (frame, json, checksum) VALUES (?, ?, ?)",
        DB_VALUES(DB_NUMBER(number), DB_TEXT(frame_stats(next)), database_checksum(frame_stats(next), number)));
    if (code != SQLITE_OK) return code;
    return database_change(sql, "INSERT INTO frames (frame, size, data) VALUES (?, ?, ?)",
                           DB_VALUES(DB_NUMBER(number), DB_NUMBER(frame_size(next)), DB_BLOB(data)));
}

static int insert_frames(sqlite3 *sql, const packed_batch *rows) {
    int code = database_change(sql, "UPDATE course SET attempts = 0 WHERE attempts", NULL);
    if (code == SQLITE_OK && rows->before.inherited == rows->before.frames)
        code = claim_frames(sql, rows->before.frames);
    for (int i = 0; code == SQLITE_OK && i < rows->batch->frame_count; i++)
        code = insert_frame(sql, rows->batch->frames[i], rows->data[i]);
    return code;
}

static int insert_edit(sqlite3 *sql, const recording_batch *batch) {
    const recording_edit edit = batch->edit;
    int code = database_change(
        sql, "INSERT INTO edits (frame, patch, checksum) VALUES (?, ?, ?)",
        DB_VALUES(DB_NUMBER(edit.frame), DB_TEXT(edit.patch), database_checksum(edit.patch, edit.frame)));
    return code == SQLITE_OK ? recording_insert_files(sql, batch->files, batch->file_count) : code;
}

static int insert_checkpoint(sqlite3 *sql, const checkpoint *saved, const packed *parts) {
    int code =
        database_change(sql, "INSERT INTO checkpoints (frame, edits, size, scene, checksum) VALUES (?, ?, ?, ?, ?)",
                        DB_VALUES(DB_NUMBER(saved->frame), DB_NUMBER(saved->edits), DB_NUMBER(saved->size),
                                  DB_TEXT(saved->scene), database_checksum(saved->scene, saved->frame)));
    for (size_t start = 0; code == SQLITE_OK && start < saved->size; start += RECORDING_STATE_PART_BYTES, parts++)
        code = database_change(
            sql, "INSERT INTO states (frame, start, size, data) VALUES (?, ?, ?, ?)",
            DB_VALUES(DB_NUMBER(saved->frame), DB_NUMBER(start), DB_NUMBER(part_size(saved, start)), DB_BLOB(*parts)));
    return code;
}

/* ---- Dropping ---- */

/* This comes last in its transaction: pages that are freed and used again in the same one must be journalled. The
 * checkpoint from which this release took over another's run is never dropped. */
static int thin_checkpoints(sqlite3 *sql, int64_t newest, int64_t spacing) {
    int64_t spare = 0;
    int code = database_run(sql,
                            "SELECT max(frame) FROM (SELECT max(frame) AS frame FROM checkpoints WHERE frame < ?1) AS "
                            "last, course WHERE frame > since AND "
                            "?1 - (SELECT ifnull(max(frame), 0) FROM checkpoints WHERE frame < last.frame) <= ?2",
                            DB_VALUES(DB_NUMBER(newest), DB_NUMBER(spacing)), database_take_numbers, &spare);
    if (code != SQLITE_OK || spare == 0) return code;
    code = database_change(sql, "DELETE FROM checkpoints WHERE frame = ?", DB_VALUES(DB_NUMBER(spare)));
    if (code != SQLITE_OK) return code;
    return database_change(sql, "DELETE FROM states WHERE frame = ?", DB_VALUES(DB_NUMBER(spare)));
}

/* In a rolling recording, what a new frame replaces. The one at which this release took over stays. */
static const char DROP_FRAMES[] =
    "DELETE FROM frames WHERE frame < (SELECT max(frame) FROM stats) AND frame <> (SELECT since FROM course);"
    "DELETE FROM stats WHERE frame < (SELECT max(frame) FROM stats) AND frame <> (SELECT since FROM course)";

static const char DROP_CHECKPOINT[] = "DELETE FROM checkpoints; DELETE FROM states";

/* What a new checkpoint has taken in. The last edit stays, to count them by. An asset's name has nothing that JSON
 * escapes, so a text that names it holds it as it is. */
static const char DROP_EDITS[] =
    "DELETE FROM edits WHERE number < (SELECT edits FROM checkpoints);"
    "DELETE FROM files WHERE NOT EXISTS (SELECT 1 FROM (SELECT scene AS text FROM run UNION ALL "
    "SELECT scene FROM checkpoints UNION ALL SELECT patch FROM edits) WHERE instr(text, '\"' || name || '\"'))";

/* ---- A batch ---- */

static int insert_batch(sqlite3 *sql, void *context) {
    const packed_batch *rows = context;
    const recording_batch *batch = rows->batch;
    int code = batch->frame_count > 0 ? insert_frames(sql, rows) : SQLITE_OK;
    if (code == SQLITE_OK && rows->rolling) code = sqlite3_exec(sql, DROP_FRAMES, NULL, NULL, NULL);
    if (code == SQLITE_OK && batch->edit.patch) code = insert_edit(sql, batch);
    if (code != SQLITE_OK || !batch->saved.state) return code;
    if (rows->rolling) code = sqlite3_exec(sql, DROP_CHECKPOINT, NULL, NULL, NULL);
    if (code == SQLITE_OK) code = insert_checkpoint(sql, &batch->saved, rows->data + batch->frame_count);
    if (code != SQLITE_OK) return code;
    return rows->rolling ? sqlite3_exec(sql, DROP_EDITS, NULL, NULL, NULL)
                         : thin_checkpoints(sql, batch->saved.frame, batch->spacing);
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
    size_t count = (size_t)batch->frame_count + batch->saved.size / RECORDING_STATE_PART_BYTES + 1;
    packed_batch rows = {batch, calloc(count, sizeof *rows.data), recording_progress_of(file),
                         recording_is_rolling(file)};
    const int64_t skipped = batch->frame_count > 0 ? frame_number(batch->frames[0]) - rows.before.frames : 0;
    ASSERT(skipped == 0 || (skipped > 0 && rows.rolling));
    drench_status status =
        rows.data && pack_batch(batch, rows.data)
            ? recording_write(file, batch->optional ? WRITE_IF_FREE : WRITE_PATIENTLY, insert_batch, &rows, why)
            : fault_no_memory(why, "packing frames");
    for (size_t i = 0; rows.data && i < count; i++) free(rows.data[i].bytes);
    free(rows.data);
    return status;
}
