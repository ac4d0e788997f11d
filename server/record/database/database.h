/* The SQLite connection under a recording: opening it warily, transactions, and its errors in a user's words. */
#ifndef RECORD_DATABASE_DATABASE_H
#define RECORD_DATABASE_DATABASE_H

#include "base/fault.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    sqlite3 *sql;
    char *path;         /* as the user gave it, for messages */
    atomic_int version; /* of its tables. A statement for an earlier one stays valid. */
    bool exclusive, has_log;
} database;

/* Opens it for reading, and refuses all but a recording that this release can read. Call database_close whatever the
 * status. An `exclusive` connection shuts out all others once it writes, and its commits do not wait for the disk: they
 * outlast a crash, but a power cut may undo the latest. */
drench_status database_open(database *db, const char *path, bool exclusive, fault *why);

drench_status database_allow_writing(database *db, fault *why);

void database_close(database *db);

/* A statement's parameter: a blob if it has a size, or else a text, or else a number unless it `is_null`. */
typedef struct {
    int64_t number;
    const void *bytes;
    size_t size;
    bool is_null;
} database_value;

#define DB_VALUES(...) ((const database_value[]){__VA_ARGS__})
#define DB_NUMBER(value) \
    { .number = (int64_t)(value) }
#define DB_TEXT(text) \
    { .bytes = (text), .is_null = true }
#define DB_BLOB(data) \
    { .bytes = (data).bytes, .size = (data).size }

/* Copies what it needs from the row. Returns an SQLite code. */
typedef int database_reader(sqlite3_stmt *row, void *context);

/* Runs one statement, with a value for each of its parameters. With a `reader`, it must give a row. Returns an SQLite
 * code. */
int database_run(sqlite3 *sql, const char *statement, const database_value *values, database_reader *reader,
                 void *context);

/* The same, for a statement that gives no row. */
static inline int database_change(sqlite3 *sql, const char *statement, const database_value *values) {
    return database_run(sql, statement, values, NULL, NULL);
}

/* Reads each column into an array of int64_t. */
database_reader database_take_numbers;

/* The caller frees *out. Returns an SQLite code. */
int database_copy_text(sqlite3_stmt *row, int column, char **out);

/* The CRC-32 of a text, started from its row's `key`, or NULL for no text. */
database_value database_checksum(const char *text, int64_t key);

typedef enum { TEXT_SOUND, TEXT_DAMAGED, TEXT_UNCHECKED } text_condition;

/* Of the text in that column, by the checksum in the next. Rows from before version 3 have none. */
text_condition database_check_text(sqlite3_stmt *row, int column, int64_t key);

/* Returns an SQLite code. */
typedef int database_work(sqlite3 *sql, void *context);

/* Runs `work` in one transaction, which is durable on success and undone on failure. That migrates an older file. If
 * another program holds the file, this waits only a moment, and then the fault's `system_error` is EBUSY. */
drench_status database_write(database *db, database_work *work, void *context, fault *why);

/* Runs `work` on an empty recording in memory, and saves that as a new file. Large pages take a third less time
 * to write, but even an empty table fills one. */
drench_status database_create(const char *path, bool large_pages, database_work *work, void *context, fault *why);

/* The cause behind an SQLite code that has just come from `db`. */
drench_status database_fault(const database *db, int code, fault *why);

#endif
