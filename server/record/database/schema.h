/* The tables of a recording, as the steps that lead from an empty database to the current version. */
#ifndef RECORD_DATABASE_SCHEMA_H
#define RECORD_DATABASE_SCHEMA_H

#include <sqlite3.h>

enum { SCHEMA_APPLICATION_ID = 0x44524E43 /* "DRNC" */ };

typedef struct {
    const char *const *steps; /* SQL: steps[k] turns version k into k + 1 */
    int version;              /* the number of steps */
} schema;

extern const schema RECORDING_SCHEMA;

/* Reads the file's application_id and user_version. Returns an SQLite code. */
int schema_identify(sqlite3 *db, int *application_id, int *version);

/* Takes the steps that the database lacks. Call it inside a transaction, so that it takes all of them or none.
 * Returns an SQLite code. */
int schema_migrate(sqlite3 *db, const schema *target);

#endif
