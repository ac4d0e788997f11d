/* What the files behind record/recording/recording.h share. */
#ifndef RECORD_RECORDING_RECORDING_INTERNAL_H
#define RECORD_RECORDING_RECORDING_INTERNAL_H

#include "record/database/database.h"
#include "record/database/pack.h"
#include "record/recording/recording.h"

#include <pthread.h>

#define RECORDING_MAX_FRAME_BYTES (INT64_C(4) << 30)

/* A saved state is stored in parts, since it may be larger than any one value that SQLite takes. */
enum { RECORDING_STATE_PART_BYTES = 4 << 20 };

struct recording {
    /* Readers queue for their turn before they ask for the connection, so the writer waits behind one at most. */
    pthread_mutex_t reader_turn, connection;
    database db;
    char *scene; /* NULL if it is damaged */
    record_plan plan;
    recording_host host;
    pthread_mutex_t progress_lock; /* a writer holds `connection` too */
    recording_progress progress;
};

/* A row with packed bytes, copied so that they can be unpacked while others use the connection. */
typedef struct {
    int64_t size;
    packed data;
} stored_row;

void stored_row_clear(stored_row *stored);

/* Reads the one row of a query. The row must exist. */
drench_status recording_query(recording *file, const char *sql, const database_value *values, database_reader *reader,
                              void *context, fault *why);

typedef enum { WRITE_PATIENTLY, WRITE_IF_FREE } write_patience;

/* Runs `work` in one transaction, and brings the recording's progress up to date. */
drench_status recording_write(recording *file, write_patience patience, database_work *work, void *context, fault *why);

/* The first statement for a file that has checksums, and the second for an older one. */
static inline const char *recording_sql(const recording *file, const char *checked, const char *older) {
    return file->db.version >= 3 ? checked : older;
}

/* ---- These return an SQLite code. ---- */

/* The size and the data, from columns 1 and 2. */
int recording_take_packed(sqlite3_stmt *row, stored_row *stored);

/* Sets all but the state, the error and `held`, from tables of that version. */
int recording_measure(sqlite3 *sql, int version, recording_progress *out);

/* Those of the files that it does not hold. */
int recording_insert_files(sqlite3 *sql, const attachment *files, int count);

#endif
