/* Reading a recording's frames, stats and files. */
#include "record/recording/recording_internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

void stored_row_clear(stored_row *stored) {
    free(stored->data.bytes);
    *stored = (stored_row){0};
}

static bool has_sound_size(const stored_row *stored, int64_t most) {
    return stored->size > 0 && stored->size <= most && pack_plain_size(&stored->data) == (uint64_t)stored->size;
}

/* ---- Frames and stats ---- */

static drench_status check_stored(recording *file, int64_t number, fault *why) {
    int64_t held = number >= 0 && number < recording_progress_of(file).frames;
    drench_status status = DRENCH_OK;
    if (held && recording_is_rolling(file))
        status = recording_query(file, "SELECT count(*) FROM stats WHERE frame = ?", DB_VALUES(DB_NUMBER(number)),
                                 database_take_numbers, &held, why);
    if (status != DRENCH_OK || held) return status;
    return fault_set(why, DRENCH_NOT_FOUND, "frame %" PRId64 " has not been recorded", number);
}

typedef struct {
    int64_t number;
    text_condition condition;
    char *json; /* NULL if it is damaged */
} stats_row;

static int take_stats(sqlite3_stmt *row, void *context) {
    stats_row *stats = context;
    stats->condition = database_check_text(row, 0, stats->number);
    return stats->condition == TEXT_DAMAGED ? SQLITE_OK : database_copy_text(row, 0, &stats->json);
}

/* The caller frees the text, whatever the status. */
static drench_status read_stats_row(recording *file, int64_t number, stats_row *out, fault *why) {
    *out = (stats_row){.number = number};
    drench_status status = check_stored(file, number, why);
    if (status != DRENCH_OK) return status;
    const char *sql = recording_sql(file, "SELECT json, checksum FROM stats WHERE frame = ?",
                                    "SELECT json, NULL FROM stats WHERE frame = ?");
    return recording_query(file, sql, DB_VALUES(DB_NUMBER(number)), take_stats, out, why);
}

static int take_frame(sqlite3_stmt *row, void *stored) { return recording_take_packed(row, stored); }

static drench_status unpack_frame(const stored_row *stored, const stats_row *stats, frame **out) {
    if (!has_sound_size(stored, RECORDING_MAX_FRAME_BYTES)) return DRENCH_INVALID;
    unsigned char *bytes = NULL;
    frame *made = frame_allocate(stats->number, stats->json ? stats->json : "", (size_t)stored->size, &bytes);
    drench_status status = made ? pack_restore(&stored->data, bytes, (size_t)stored->size) : DRENCH_NO_MEMORY;
    if (status == DRENCH_OK && stats->condition != TEXT_SOUND) status = frame_take_own_stats(&made);
    if (status == DRENCH_OK)
        *out = made;
    else
        frame_release(made);
    return status;
}

static drench_status read_frame_of(recording *file, const stats_row *stats, frame **out, fault *why) {
    stored_row stored = {0};
    drench_status status = recording_query(file, "SELECT 0, size, data FROM frames WHERE frame = ?",
                                           DB_VALUES(DB_NUMBER(stats->number)), take_frame, &stored, why);
    if (status == DRENCH_OK) status = unpack_frame(&stored, stats, out);
    stored_row_clear(&stored);
    return status;
}

static drench_status explain(drench_status status, const recording *file, int64_t number, fault *why) {
    if (status == DRENCH_NO_MEMORY) return fault_no_memory(why, "a frame");
    if (status != DRENCH_INVALID) return status;
    return fault_set(why, status, "frame %" PRId64 " of %s is damaged", number, file->db.path);
}

drench_status recording_read_frame(recording *file, int64_t number, frame **out, fault *why) {
    *out = NULL;
    stats_row stats;
    drench_status status = read_stats_row(file, number, &stats, why);
    if (status == DRENCH_OK) status = read_frame_of(file, &stats, out, why);
    free(stats.json);
    return explain(status, file, number, why);
}

/* Where the frame is damaged, a row that has no checksum is the one copy left, and nothing speaks against it. */
static drench_status confirm_by_frame(recording *file, stats_row *stats, fault *why) {
    frame *whole = NULL;
    drench_status status = read_frame_of(file, stats, &whole, why);
    if (status == DRENCH_INVALID && stats->condition == TEXT_UNCHECKED) return DRENCH_OK;
    if (status != DRENCH_OK) return status;
    free(stats->json);
    stats->json = strdup(frame_stats(whole));
    frame_release(whole);
    return stats->json ? DRENCH_OK : DRENCH_NO_MEMORY;
}

drench_status recording_read_stats(recording *file, int64_t number, char **out, fault *why) {
    stats_row stats;
    drench_status status = read_stats_row(file, number, &stats, why);
    if (status == DRENCH_OK && stats.condition != TEXT_SOUND) status = confirm_by_frame(file, &stats, why);
    *out = status == DRENCH_OK ? stats.json : NULL;
    if (status != DRENCH_OK) free(stats.json);
    return explain(status, file, number, why);
}

drench_status recording_peek_stats(recording *file, int64_t number, char **out, fault *why) {
    stats_row stats;
    drench_status status = read_stats_row(file, number, &stats, why);
    *out = stats.json;
    return explain(status, file, number, why);
}

/* ---- Files ---- */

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
