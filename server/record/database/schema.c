#include "record/database/schema.h"

#include <stdio.h>

/* A released step never changes. A new one only adds tables or columns, so that an older file, which is migrated only
 * when it is first written to, can be read as it is. Each version has a file in tests/fixtures. */
static const char *const STEPS[] = {
    "CREATE TABLE run (\n"
    "  id INTEGER PRIMARY KEY CHECK (id = 1),\n"
    "  release TEXT NOT NULL,\n"
    "  scene TEXT NOT NULL,\n"
    "  state TEXT NOT NULL,\n"
    "  error TEXT\n"
    ");"
    "CREATE TABLE stats (frame INTEGER PRIMARY KEY, json TEXT NOT NULL);"
    "CREATE TABLE frames (frame INTEGER PRIMARY KEY, size INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE TABLE files (name TEXT PRIMARY KEY, size INTEGER NOT NULL, data BLOB NOT NULL);",

    "CREATE TABLE course (\n"
    "  id INTEGER PRIMARY KEY CHECK (id = 1),\n"
    "  paused INTEGER NOT NULL DEFAULT 0,\n"
    "  attempts INTEGER NOT NULL DEFAULT 0,\n"
    "  since INTEGER NOT NULL DEFAULT 0,\n"
    "  every INTEGER NOT NULL DEFAULT 0,\n"
    "  tensors TEXT NOT NULL DEFAULT ''\n"
    ");"
    "INSERT INTO course (id) VALUES (1);"
    "CREATE TABLE edits (number INTEGER PRIMARY KEY, frame INTEGER NOT NULL, patch TEXT NOT NULL);"
    "CREATE TABLE checkpoints (frame INTEGER PRIMARY KEY, edits INTEGER NOT NULL, size INTEGER NOT NULL, scene TEXT);"
    "CREATE TABLE states (\n"
    "  frame INTEGER NOT NULL,\n"
    "  start INTEGER NOT NULL,\n"
    "  size INTEGER NOT NULL,\n"
    "  data BLOB NOT NULL,\n"
    "  PRIMARY KEY (frame, start)\n"
    ");",

    "ALTER TABLE run ADD COLUMN checksum INTEGER;"
    "ALTER TABLE run ADD COLUMN source TEXT;"
    "ALTER TABLE course ADD COLUMN rolling INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE stats ADD COLUMN checksum INTEGER;"
    "ALTER TABLE edits ADD COLUMN checksum INTEGER;"
    "ALTER TABLE checkpoints ADD COLUMN checksum INTEGER;"
    "CREATE TABLE releases (first INTEGER PRIMARY KEY, release TEXT NOT NULL);"
    "INSERT INTO releases SELECT since + (since > 0), release FROM run, course;",
};

const schema RECORDING_SCHEMA = {STEPS, sizeof STEPS / sizeof *STEPS};

static int read_pragma(sqlite3 *db, const char *sql, int *value) {
    sqlite3_stmt *query = NULL;
    int code = sqlite3_prepare_v2(db, sql, -1, &query, NULL);
    if (code != SQLITE_OK) return code;
    if (sqlite3_step(query) == SQLITE_ROW) *value = sqlite3_column_int(query, 0);
    return sqlite3_finalize(query);
}

int schema_identify(sqlite3 *db, int *application_id, int *version) {
    *application_id = *version = 0;
    int code = read_pragma(db, "PRAGMA application_id", application_id);
    return code == SQLITE_OK ? read_pragma(db, "PRAGMA user_version", version) : code;
}

int schema_migrate(sqlite3 *db, const schema *target) {
    int application_id = 0;
    int version = 0;
    int code = schema_identify(db, &application_id, &version);
    for (; code == SQLITE_OK && version < target->version; version++) {
        char stamp[96];
        snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", SCHEMA_APPLICATION_ID,
                 version + 1);
        code = sqlite3_exec(db, target->steps[version], NULL, NULL, NULL);
        if (code == SQLITE_OK) code = sqlite3_exec(db, stamp, NULL, NULL, NULL);
    }
    return code;
}
