/* An empty working directory for each test, and files in it. Anything that goes wrong fails the test. */
#ifndef SUPPORT_WORKSPACE_H
#define SUPPORT_WORKSPACE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define workspace_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, workspace_leave)

#define assert_mentions(text, part)                                        \
    do {                                                                   \
        if (!strstr(text, part)) fail_msg("no \"%s\" in: %s", part, text); \
    } while (0)

int workspace_enter(void **state);
int workspace_leave(void **state);

/* A path from the project's root, made absolute. Good until the next call. */
const char *workspace_project_path(const char *path);

/* With a terminator after it; the caller frees it. `size` may be NULL. */
char *workspace_read(const char *path, size_t *size);

void workspace_write(const char *path, const char *text);
void workspace_copy(const char *from, const char *to);
bool workspace_has(const char *path);
bool workspace_same(const char *path, const char *other);

/* The number of names in a folder, hidden ones too. */
int workspace_count(const char *folder);

/* 64-bit FNV-1a, carried on from `hash`. */
#define WORKSPACE_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t workspace_hash(uint64_t hash, const void *bytes, size_t size);

/* A hash of the names, contents and modification times of all files at or below a path. */
uint64_t workspace_fingerprint(const char *path);

/* Runs SQL on an SQLite file, making it if need be. Returns the first value of the last row, good until the next call.
 */
const char *workspace_sql(const char *path, const char *sql);

#endif
