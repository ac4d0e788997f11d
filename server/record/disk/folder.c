#include "record/disk/folder.h"

#include "record/disk/system_fault.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The lock is on a file, since a network disk shares no lock on a folder. */
static const char LOCK_NAME[] = ".drench-lock";

struct folder_lock {
    int descriptor;
    char path[PATH_MAX];
};

drench_status folder_join(char out[PATH_MAX], const char *folder, const char *name, fault *why) {
    size_t length = strlen(folder);
    const char *separator = length == 0 || folder[length - 1] == '/' ? "" : "/";
    if (snprintf(out, PATH_MAX, "%s%s%s", folder, separator, name) < PATH_MAX) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "a path is longer than %d bytes: %s", PATH_MAX - 1, folder);
}

static drench_status create_one(const char *path, mode_t mode, fault *why) {
    if (mkdir(path, mode) == 0) return DRENCH_OK;
    int cause = errno;
    struct stat found;
    if (stat(path, &found) != 0) return system_fault(why, cause, "cannot make the folder %s", path);
    return S_ISDIR(found.st_mode) ? DRENCH_OK : fault_set(why, DRENCH_INVALID, "%s is not a folder", path);
}

/* `mode` is for the folder itself, and not for its parents. */
static drench_status create_all(const char *path, mode_t mode, fault *why) {
    char partial[PATH_MAX];
    drench_status status = folder_join(partial, path, "", why);
    for (char *at = partial; status == DRENCH_OK && *at; at++) {
        if (*at != '/' || at == partial) continue;
        bool is_last = at[strspn(at, "/.")] == '\0';
        *at = '\0';
        status = create_one(partial, is_last ? mode : 0777, why);
        *at = '/';
    }
    return status;
}

drench_status folder_create(const char *path, fault *why) { return create_all(path, 0777, why); }

drench_status folder_create_private(const char *path, fault *why) { return create_all(path, 0700, why); }

drench_status folder_make_private(const char *path, fault *why) {
    const mode_t others = S_IRWXG | S_IRWXO;
    struct stat found;
    drench_status status = folder_create_private(path, why);
    if (status != DRENCH_OK) return status;
    if (stat(path, &found) == 0 && (!(found.st_mode & others) || chmod(path, found.st_mode & ALLPERMS & ~others) == 0))
        return DRENCH_OK;
    return system_fault(why, errno, "cannot keep other users out of %s", path);
}

double folder_free_bytes(const char *path) {
    struct statvfs disk;
    return statvfs(path, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place) {
    (void)found, (void)kind, (void)place;
    return remove(path);
}

drench_status folder_remove(const char *path, fault *why) {
    if (nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0) return DRENCH_OK;
    return fault_set(why, errno == ENOENT ? DRENCH_NOT_FOUND : DRENCH_IO, "cannot remove %s: %s", path,
                     strerror(errno));
}

static bool is_still_named(const folder_lock *lock) {
    struct stat held;
    struct stat named;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path, &named) == 0 && held.st_ino == named.st_ino;
}

/* Returns 0, or an errno. This is an open-file-description lock (fcntl(2)). Cluster file systems share those between
 * their nodes, whereas GPFS, and NFS mounted with local_lock=flock, keep a flock(2) to the node that took it.
 * The two kinds do not see each other on a local disk, and up to 0.4.0 a folder's holder had a flock. So that is looked
 * for first, or a daemon that was left running during an upgrade would share its recordings with the new one. */
static int lock_file(int descriptor) {
    if (flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) return EAGAIN;
    flock(descriptor, LOCK_UN);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(descriptor, F_OFD_SETLK, &whole) == 0 ? 0 : errno;
}

/* A holder removes the file as it leaves, so a lock counts only on the file that has the name now. */
static drench_status acquire(folder_lock *lock, const char *folder, fault *why) {
    for (;;) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (lock->descriptor < 0) return system_fault(why, errno, "cannot write in %s", folder);
        int cause = lock_file(lock->descriptor);
        if (cause == 0 && is_still_named(lock)) return DRENCH_OK;
        close(lock->descriptor);
        if (cause == EAGAIN || cause == EACCES)
            return fault_set(why, DRENCH_INVALID, "another drench process is using %s", folder);
        if (cause != 0) return system_fault(why, cause, "cannot lock %s", folder);
    }
}

drench_status folder_lock_take(const char *path, folder_lock **out, fault *why) {
    *out = NULL;
    folder_lock *lock = malloc(sizeof *lock);
    if (!lock) return fault_no_memory(why, "a lock");
    drench_status status = folder_join(lock->path, path, LOCK_NAME, why);
    if (status == DRENCH_OK) status = folder_create(path, why);
    if (status == DRENCH_OK) status = acquire(lock, path, why);
    if (status == DRENCH_OK)
        *out = lock;
    else
        free(lock);
    return status;
}

void folder_unlock(folder_lock *lock) {
    if (!lock) return;
    unlink(lock->path);
    close(lock->descriptor);
    free(lock);
}
