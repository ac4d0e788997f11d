#include "record/recording/copy.h"

#include "record/disk/folder.h"
#include "record/disk/system_fault.h"
#include "record/recording/recording_internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PAGES_A_TURN = 256 };

void recording_folder(const recording *file, char out[PATH_MAX]) {
    const char *path = file->db.path;
    snprintf(out, PATH_MAX, "%.*s.", (int)(basename(path) - path), path);
}

/* SQLite passes what the run writes between turns on to the copy, since both use the one connection. */
static int copy_pages(recording *file, sqlite3 *target, recording_copy_watcher *carry_on, void *context) {
    sqlite3_backup *backup = NULL;
    int code = SQLITE_OK;
    while (code == SQLITE_OK) {
        if (backup && !carry_on(context)) code = SQLITE_INTERRUPT;
        pthread_mutex_lock(&file->reader_turn);
        pthread_mutex_lock(&file->connection);
        if (!backup) backup = sqlite3_backup_init(target, "main", file->db.sql, "main");
        if (code == SQLITE_OK) code = backup ? sqlite3_backup_step(backup, PAGES_A_TURN) : SQLITE_NOMEM;
        if (code != SQLITE_OK) sqlite3_backup_finish(backup);
        pthread_mutex_unlock(&file->connection);
        pthread_mutex_unlock(&file->reader_turn);
    }
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

drench_status recording_copy(recording *file, recording_copy_watcher *carry_on, void *context, int *descriptor,
                             fault *why) {
    char folder[PATH_MAX], path[PATH_MAX];
    *descriptor = -1;
    recording_folder(file, folder);
    drench_status status = folder_join(path, folder, ".drench-copy-XXXXXX", why);
    if (status != DRENCH_OK) return status;
    int made = mkostemp(path, O_CLOEXEC);
    if (made < 0) return system_fault(why, errno, "cannot copy the recording");

    sqlite3 *target = NULL;
    int code = sqlite3_open_v2(path, &target, SQLITE_OPEN_READWRITE, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_exec(target, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", NULL, NULL, NULL);
    unlink(path);
    if (code == SQLITE_OK) code = copy_pages(file, target, carry_on, context);
    sqlite3_close(target);
    if (code == SQLITE_OK) {
        *descriptor = made;
        return DRENCH_OK;
    }
    close(made);
    if (code == SQLITE_INTERRUPT) return fault_set(why, DRENCH_CANCELLED, "the download was stopped");
    if (code == SQLITE_FULL) return system_fault(why, ENOSPC, "cannot copy the recording");
    return fault_set(why, DRENCH_IO, "cannot copy the recording: %s", sqlite3_errstr(code));
}
