#include "support/workspace.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char project[PATH_MAX], scratch[PATH_MAX];

int workspace_enter(void **state) {
    (void)state;
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/drench-test-XXXXXX", temporary ? temporary : P_tmpdir);
    return getcwd(project, sizeof project) && mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place) {
    (void)found, (void)kind, (void)place;
    return remove(path);
}

int workspace_leave(void **state) {
    (void)state;
    return chdir(project) == 0 ? nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

const char *workspace_project_path(const char *path) {
    static char whole[2 * PATH_MAX];
    snprintf(whole, sizeof whole, "%s/%s", path[0] == '/' ? "" : project, path);
    return whole;
}

char *workspace_read(const char *path, size_t *size) {
    struct stat found;
    if (stat(path, &found) != 0) fail_msg("there is no %s", path);
    char *bytes = calloc((size_t)found.st_size + 1, 1);
    FILE *in = fopen(path, "r");
    assert_non_null(in);
    assert_int_equal(fread(bytes, 1, (size_t)found.st_size, in), found.st_size);
    fclose(in);
    if (size) *size = (size_t)found.st_size;
    return bytes;
}

static void write_bytes(const char *path, const char *bytes, size_t size) {
    FILE *out = fopen(path, "w");
    assert_non_null(out);
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
}

void workspace_write(const char *path, const char *text) { write_bytes(path, text, strlen(text)); }

void workspace_copy(const char *from, const char *to) {
    size_t size = 0;
    char *bytes = workspace_read(from, &size);
    write_bytes(to, bytes, size);
    free(bytes);
}

bool workspace_has(const char *path) { return access(path, F_OK) == 0; }

bool workspace_same(const char *path, const char *other) {
    size_t size = 0, other_size = 0;
    char *bytes = workspace_read(path, &size), *other_bytes = workspace_read(other, &other_size);
    bool same = size == other_size && memcmp(bytes, other_bytes, size) == 0;
    free(bytes);
    free(other_bytes);
    return same;
}

int workspace_count(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return -1;
    int count = 0;
    while (readdir(listing)) count++;
    closedir(listing);
    return count - 2;
}

uint64_t workspace_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash;
}

static uint64_t fingerprint;

static int add_to_fingerprint(const char *path, const struct stat *found, int kind, struct FTW *place) {
    (void)place;
    uint64_t hash = workspace_hash(WORKSPACE_HASH_START, path, strlen(path));
    if (kind == FTW_F) {
        size_t size = 0;
        char *bytes = workspace_read(path, &size);
        hash = workspace_hash(workspace_hash(hash, bytes, size), &found->st_mtim, sizeof found->st_mtim);
        free(bytes);
    }
    fingerprint += hash;
    return 0;
}

uint64_t workspace_fingerprint(const char *path) {
    fingerprint = 0;
    assert_int_equal(nftw(path, add_to_fingerprint, 8, FTW_PHYS), 0);
    return fingerprint;
}

enum { ANSWER_SIZE = 4096 };

static int keep_first_value(void *answer, int count, char **values, char **names) {
    (void)count, (void)names;
    snprintf(answer, ANSWER_SIZE, "%s", values[0] ? values[0] : "NULL");
    return 0;
}

const char *workspace_sql(const char *path, const char *sql) {
    static char answer[ANSWER_SIZE];
    answer[0] = '\0';
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 60000);
    if (sqlite3_exec(db, sql, keep_first_value, answer, NULL) != SQLITE_OK) fail_msg("%s: %s", sql, sqlite3_errmsg(db));
    sqlite3_close(db);
    return answer;
}
