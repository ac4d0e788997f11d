/* The SQLite connection under a recording: opening it warily, transactions, and its errors in a user's words. */
#ifndef RECORD_DATABASE_H
#define RECORD_DATABASE_H

#include "base/fault.h"

#include <sqlite3.h>
#include <stdbool.h>

typedef struct {
    sqlite3 *sql;
    char *path; /* as the user gave it, for messages */
} database;

/* Refuses all but a recording that this release can read, and migrates one that is `writable`.
 * Call database_close whatever the status. */
drench_status database_open(database *db, const char *path, bool writable, fault *why);

void database_close(database *db);

/* Returns an SQLite code. */
typedef int database_work(sqlite3 *sql, void *context);

/* Runs `work` in one transaction, which is durable on success and undone on failure. */
drench_status database_write(database *db, database_work *work, void *context, fault *why);

/* Runs `work` on an empty recording in memory, and saves that as a new file. */
drench_status database_create(const char *path, database_work *work, void *context, fault *why);

/* The cause behind an SQLite code that has just come from `db`. */
drench_status database_fault(const database *db, int code, fault *why);

#endif
