#include "record/database/database.h"

#include "record/database/schema.h"
#include "record/disk/system_fault.h"
#include "record/disk/whole_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* How long a read waits for another process's write to end, and how long one try at a write waits for its reads. New
 * readers are shut out during that try, so a stream of short reads cannot starve the writer. */
enum { BUSY_MILLISECONDS = 60000, WRITE_TRY_MILLISECONDS = 250 };

static drench_status not_a_recording(const database *db, fault *why) {
    return fault_set(why, DRENCH_INVALID, "%s is not a Drench recording", db->path);
}

drench_status database_fault(const database *db, int code, fault *why) {
    int cause = sqlite3_system_errno(db->sql);
    switch (code) {
    case SQLITE_NOMEM:
        return fault_no_memory(why, "the recording");
    case SQLITE_NOTADB:
        return not_a_recording(db, why);
    case SQLITE_CORRUPT:
        return fault_set(why, DRENCH_INVALID, "%s is damaged or cut short", db->path);
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT: /* our statements are fixed, so the tables are not as we left them */
        return fault_set(why, DRENCH_INVALID, "%s is damaged: %s", db->path, sqlite3_errmsg(db->sql));
    case SQLITE_FULL:
        return system_fault(why, ENOSPC, "cannot write %s", db->path);
    case SQLITE_TOOBIG:
        return fault_set(why, DRENCH_FAILED, "cannot write %s: a packed frame is over the limit of %d bytes", db->path,
                         sqlite3_limit(db->sql, SQLITE_LIMIT_LENGTH, -1));
    case SQLITE_BUSY:
        return fault_set(why, DRENCH_IO, "another program has kept %s locked for %d s", db->path,
                         BUSY_MILLISECONDS / 1000);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN: /* after a failed commit, only the file knows the cause */
        if (!cause && code == SQLITE_IOERR) sqlite3_file_control(db->sql, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
        if (cause) return system_fault(why, cause, "cannot use %s", db->path);
        break;
    default:
        break;
    }
    return fault_set(why, DRENCH_IO, "cannot use %s: %s", db->path, sqlite3_errstr(code));
}

static int bind(sqlite3_stmt *statement, int place, const database_value *value) {
    if (value->size > 0) return sqlite3_bind_blob64(statement, place, value->bytes, value->size, SQLITE_STATIC);
    if (value->bytes) return sqlite3_bind_text(statement, place, value->bytes, -1, SQLITE_STATIC);
    return value->is_null ? SQLITE_OK : sqlite3_bind_int64(statement, place, value->number);
}

int database_run(sqlite3 *sql, const char *statement, const database_value *values, database_reader *reader,
                 void *context) {
    sqlite3_stmt *prepared = NULL;
    int code = sqlite3_prepare_v2(sql, statement, -1, &prepared, NULL);
    for (int i = 0; code == SQLITE_OK && values && i < sqlite3_bind_parameter_count(prepared); i++)
        code = bind(prepared, i + 1, &values[i]);
    if (code == SQLITE_OK) code = sqlite3_step(prepared);
    if (code == SQLITE_DONE) code = reader ? SQLITE_CORRUPT : SQLITE_OK;
    if (code == SQLITE_ROW && reader) code = reader(prepared, context);
    sqlite3_finalize(prepared);
    return code;
}

int database_take_numbers(sqlite3_stmt *row, void *context) {
    int64_t *numbers = context;
    for (int i = 0; i < sqlite3_column_count(row); i++) numbers[i] = sqlite3_column_int64(row, i);
    return SQLITE_OK;
}

int database_copy_text(sqlite3_stmt *row, int column, char **out) {
    if (sqlite3_column_type(row, column) != SQLITE_TEXT) return SQLITE_CORRUPT;
    const char *text = (const char *)sqlite3_column_text(row, column);
    *out = text ? strdup(text) : NULL;
    return *out ? SQLITE_OK : SQLITE_NOMEM;
}

static int64_t checksum_of(const unsigned char *text, size_t size, int64_t key) {
    return (int64_t)crc32_z((uint32_t)key, text, size);
}

database_value database_checksum(const char *text, int64_t key) {
    if (!text) return (database_value){.is_null = true};
    return (database_value){.number = checksum_of((const unsigned char *)text, strlen(text), key)};
}

text_condition database_check_text(sqlite3_stmt *row, int column, int64_t key) {
    const unsigned char *text =
        sqlite3_column_type(row, column) == SQLITE_TEXT ? sqlite3_column_text(row, column) : NULL;
    if (!text) return TEXT_DAMAGED;
    if (sqlite3_column_type(row, column + 1) == SQLITE_NULL) return TEXT_UNCHECKED;
    const int64_t found = checksum_of(text, (size_t)sqlite3_column_bytes(row, column), key);
    return found == sqlite3_column_int64(row, column + 1) ? TEXT_SOUND : TEXT_DAMAGED;
}

/* Every lock is taken at the start, so that no work is done only to be turned away at the commit. An exclusive
 * connection's first write shuts the others out, and starts its write-ahead log. With that, NORMAL keeps the file sound
 * through a power cut, and syncs only when the log is full. */
static int begin_write(database *db) {
    sqlite3_busy_timeout(db->sql, WRITE_TRY_MILLISECONDS);
    int code = SQLITE_OK;
    if (db->exclusive && !db->has_log) {
        code = sqlite3_exec(db->sql, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", NULL, NULL, NULL);
        db->has_log = code == SQLITE_OK;
    }
    if (code == SQLITE_OK) code = sqlite3_exec(db->sql, "BEGIN EXCLUSIVE", NULL, NULL, NULL);
    sqlite3_busy_timeout(db->sql, BUSY_MILLISECONDS);
    return code;
}

drench_status database_write(database *db, database_work *work, void *context, fault *why) {
    int code = begin_write(db);
    if (code == SQLITE_BUSY) return system_fault(why, EBUSY, "another program is reading %s", db->path);
    if (code == SQLITE_OK && db->version < RECORDING_SCHEMA.version) code = schema_migrate(db->sql, &RECORDING_SCHEMA);
    if (code == SQLITE_OK) code = work(db->sql, context);
    if (code == SQLITE_OK) code = sqlite3_exec(db->sql, "COMMIT", NULL, NULL, NULL);
    if (code == SQLITE_OK) {
        db->version = RECORDING_SCHEMA.version;
        return DRENCH_OK;
    }
    drench_status status = database_fault(db, code, why);
    sqlite3_exec(db->sql, "ROLLBACK", NULL, NULL, NULL);
    return status;
}

/* Even a reader asks for write access, which it needs to undo what a killed writer left half done; SQLite settles for
 * less on a read-only file. The path is made absolute, or a name such as "file:x" would be taken for a URI. */
static drench_status connect_to_file(database *db, fault *why) {
    char absolute[PATH_MAX];
    struct stat found;
    if (!realpath(db->path, absolute) || stat(absolute, &found) != 0) {
        drench_status status = errno == ENOENT ? DRENCH_NOT_FOUND : DRENCH_IO;
        return fault_set(why, status, "cannot open %s: %s", db->path, strerror(errno));
    }
    if (!S_ISREG(found.st_mode)) return not_a_recording(db, why);
    int code = sqlite3_open_v2(absolute, &db->sql, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (code != SQLITE_OK) return database_fault(db, code, why);
    sqlite3_busy_timeout(db->sql, BUSY_MILLISECONDS);
    /* A recording may come from anyone: run no SQL that it holds. */
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db->sql, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    /* Set before the first read, this lets a write-ahead log do without shared memory, which a cluster's disk may lack
     * (sqlite.org/wal.html, section 8). */
    if (db->exclusive) code = sqlite3_exec(db->sql, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL);
    return code == SQLITE_OK ? DRENCH_OK : database_fault(db, code, why);
}

drench_status database_open(database *db, const char *path, bool exclusive, fault *why) {
    *db = (database){.path = strdup(path), .exclusive = exclusive};
    if (!db->path) return fault_no_memory(why, "the recording");
    drench_status status = connect_to_file(db, why);
    if (status != DRENCH_OK) return status;

    int application_id = 0;
    int version = 0;
    int code = schema_identify(db->sql, &application_id, &version);
    if (code != SQLITE_OK) return database_fault(db, code, why);
    if (application_id != SCHEMA_APPLICATION_ID || version < 1) return not_a_recording(db, why);
    if (version > RECORDING_SCHEMA.version)
        return fault_set(why, DRENCH_INVALID, "%s needs a newer Drench: its format is %d, and this one reads up to %d",
                         path, version, RECORDING_SCHEMA.version);
    db->version = version;

    /* Frames pass through once, so a small cache will do. */
    code = sqlite3_exec(db->sql, "PRAGMA cell_size_check = ON; PRAGMA cache_size = 32; PRAGMA query_only = ON", NULL,
                        NULL, NULL);
    return code == SQLITE_OK ? DRENCH_OK : database_fault(db, code, why);
}

/* EXTRA makes a commit outlast a power cut. A secure delete would write each dropped checkpoint twice more. */
drench_status database_allow_writing(database *db, fault *why) {
    int code = sqlite3_exec(db->sql, "PRAGMA query_only = OFF; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = OFF",
                            NULL, NULL, NULL);
    return code == SQLITE_OK ? DRENCH_OK : database_fault(db, code, why);
}

/* No file is left with a write-ahead log, its own or one from a crash. Another program that merely had such a file open
 * would keep a lock on it, and so keep an exclusive connection from even reading. */
void database_close(database *db) {
    if (db->exclusive && db->version > 0)
        sqlite3_exec(db->sql, "PRAGMA query_only = OFF; PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    sqlite3_close(db->sql);
    free(db->path);
}

/* The caller frees it with sqlite3_free. NULL if memory ran out. */
static unsigned char *build_image(bool large_pages, database_work *work, void *context, sqlite3_int64 *size) {
    sqlite3 *sql = NULL;
    int code = sqlite3_open(":memory:", &sql);
    if (code == SQLITE_OK)
        code =
            sqlite3_exec(sql, large_pages ? "PRAGMA page_size = 65536" : "PRAGMA page_size = 8192", NULL, NULL, NULL);
    if (code == SQLITE_OK) code = schema_migrate(sql, &RECORDING_SCHEMA);
    if (code == SQLITE_OK) code = work(sql, context);
    unsigned char *image = code == SQLITE_OK ? sqlite3_serialize(sql, "main", size, 0) : NULL;
    sqlite3_close(sql);
    return image;
}

drench_status database_create(const char *path, bool large_pages, database_work *work, void *context, fault *why) {
    struct stat found;
    if (lstat(path, &found) == 0) return fault_set(why, DRENCH_INVALID, "%s already exists", path);
    /* The journal of a recording that was deleted after a crash would be played into the new one. */
    char journal[PATH_MAX];
    if (snprintf(journal, sizeof journal, "%s-journal", path) < PATH_MAX) unlink(journal);

    sqlite3_int64 size = 0;
    unsigned char *image = build_image(large_pages, work, context, &size);
    if (!image) return fault_no_memory(why, "the recording");
    drench_status status = whole_file_write(path, image, (size_t)size, WHOLE_FILE_DURABLE, why);
    sqlite3_free(image);
    return status;
}
