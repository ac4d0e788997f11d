/* Folders that a process writes results into. */
#ifndef RECORD_DISK_FOLDER_H
#define RECORD_DISK_FOLDER_H

#include "base/fault.h"

#include <limits.h>

typedef struct folder_lock folder_lock;

/* Writes "folder/name" to `out`, or refuses a path that is too long. */
drench_status folder_join(char out[PATH_MAX], const char *folder, const char *name, fault *why);

/* Makes the folder and any parents that it lacks. */
drench_status folder_create(const char *path, fault *why);

/* The same, but only its owner may enter it. One that exists keeps its mode. */
drench_status folder_create_private(const char *path, fault *why);

/* The same, and one that exists is closed to all but its owner. */
drench_status folder_make_private(const char *path, fault *why);

/* On the folder's disk. Infinite if the system does not say. */
double folder_free_bytes(const char *path);

/* Removes the folder and all that it holds. It follows no link. */
drench_status folder_remove(const char *path, fault *why);

/* Makes the folder if need be, and keeps every other caller out of it until folder_unlock or the end of the process.
 * DRENCH_INVALID if another has it. *out is NULL on failure. */
drench_status folder_lock_take(const char *path, folder_lock **out, fault *why);

/* Accepts NULL. */
void folder_unlock(folder_lock *lock);

#endif
