/* Where a daemon keeps its sessions; docs/sessions.md gives the layout. For any thread. */
#ifndef SESSION_STORAGE_DATA_FOLDER_H
#define SESSION_STORAGE_DATA_FOLDER_H

#include "record/disk/folder.h"
#include "session/storage/manifest.h"

typedef struct data_folder data_folder;

/* Makes the folder if need be, and locks it. From then on, every file that the process makes is for its owner alone.
 * DRENCH_INVALID if another process has it, or its layout is newer. */
drench_status data_folder_open(const char *path, data_folder **out, fault *why);

/* Accepts NULL. */
void data_folder_close(data_folder *data);

/* Makes a recording at `path`. */
typedef drench_status data_folder_recorder(void *context, const char *path, fault *why);

/* Stores a session. It appears whole or not at all, and then outlasts a power cut. */
drench_status data_folder_add(const data_folder *data, const manifest *about, data_folder_recorder *record,
                              void *context, fault *why);

/* Nobody may be writing to the session's recording. */
drench_status data_folder_remove(const data_folder *data, const char *id, fault *why);

typedef drench_status data_folder_visitor(void *context, const char *id, fault *why);

/* Visits each stored session until a visit fails, and clears away what a crash left half added or half removed. */
drench_status data_folder_scan(const data_folder *data, data_folder_visitor *visit, void *context, fault *why);

/* Even a failure leaves in *out a manifest by which to list the session. Follow either with manifest_clear.
 * One from version 1 of the layout is given an embed key, and stored again. */
drench_status data_folder_read_manifest(const data_folder *data, const char *id, manifest *out, fault *why);

drench_status data_folder_recording_path(const data_folder *data, const manifest *about, char out[PATH_MAX],
                                         fault *why);

#endif
