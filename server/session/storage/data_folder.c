#include "session/storage/data_folder.h"

#include "base/format/json_parse.h"
#include "record/disk/system_fault.h"
#include "record/disk/whole_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LAYOUT_VERSION = 3 };

static const char LAYOUT_FILE[] = "drench-data.json", MANIFEST_FILE[] = "session.json";

static const char *recording_name(const manifest *about) {
    return about->rolling ? "latest.drench" : "recording.drench";
}

/* Ends the name of a session's folder while it is being added or removed. */
static const char UNSETTLED[] = ".tmp";

struct data_folder {
    folder_lock *lock;
    char sessions[PATH_MAX];
};

/* ---- Files ---- */

static drench_status cannot(const char *verb, const char *path, fault *why) {
    system_fault(why, errno, "cannot %s %s", verb, path);
    if (why->system_error == ENOENT) why->status = DRENCH_NOT_FOUND;
    return why->status;
}

static drench_status read_json(const char *path, cJSON **out, fault *why) {
    *out = NULL;
    FILE *file = fopen(path, "re");
    if (!file) return cannot("read", path, why);
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', file) > 0) *out = json_parse_first(text, strlen(text), NULL);
    free(text);
    (void)fclose(file);
    return *out ? DRENCH_OK : fault_set(why, DRENCH_INVALID, "%s is damaged", path);
}

/* Deletes `value`, which is NULL if memory ran out. */
static drench_status write_json(const char *path, cJSON *value, fault *why) {
    char *text = cJSON_Print(value);
    cJSON_Delete(value);
    if (!text) return fault_no_memory(why, path);
    size_t length = strlen(text);
    text[length] = '\n';
    drench_status status = whole_file_write(path, text, length + 1, WHOLE_FILE_DURABLE, why);
    free(text);
    return status;
}

static drench_status rename_session(const data_folder *data, const char *from, const char *to, fault *why) {
    if (rename(from, to) != 0) return cannot("rename", from, why);
    whole_file_sync_folder(data->sessions);
    return DRENCH_OK;
}

/* The session's folder, with `suffix` on its name, and then `file`. */
static drench_status session_path(const data_folder *data, const char *id, const char *suffix, const char *file,
                                  char out[PATH_MAX], fault *why) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s%s%s%s", id, suffix, *file ? "/" : "", file);
    return folder_join(out, data->sessions, name, why);
}

/* ---- The folder ---- */

static drench_status write_layout(const char *path, fault *why) {
    char text[32];
    int length = snprintf(text, sizeof text, "{ \"version\": %d }\n", LAYOUT_VERSION);
    return whole_file_write(path, text, (size_t)length, WHOLE_FILE_DURABLE, why);
}

static drench_status check_layout(const char *folder, fault *why) {
    char path[PATH_MAX];
    cJSON *layout = NULL;
    drench_status status = folder_join(path, folder, LAYOUT_FILE, why);
    if (status == DRENCH_OK) status = read_json(path, &layout, why);
    if (status == DRENCH_NOT_FOUND) return write_layout(path, why);
    if (status != DRENCH_OK) return status;
    double version = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(layout, "version"));
    cJSON_Delete(layout);
    if (version > LAYOUT_VERSION)
        return fault_set(why, DRENCH_INVALID, "%s needs a newer Drench: its layout is %g, and this one reads up to %d",
                         folder, version, LAYOUT_VERSION);
    if (version == 1 || version == 2) return write_layout(path, why);
    return version == LAYOUT_VERSION ? DRENCH_OK : fault_set(why, DRENCH_INVALID, "%s is damaged", path);
}

/* The folder itself keeps its mode, since it may be a home folder or a volume that holds other things too. All that a
 * user stores is under these three, so closing them also hides the files that were written with a wider mode. */
static drench_status make_parts_private(const char *folder, fault *why) {
    static const char *const PARTS[] = {"sessions", "assets", "jobs"};
    drench_status status = DRENCH_OK;
    for (size_t i = 0; status == DRENCH_OK && i < sizeof PARTS / sizeof *PARTS; i++) {
        char path[PATH_MAX];
        status = folder_join(path, folder, PARTS[i], why);
        if (status == DRENCH_OK) status = folder_make_private(path, why);
    }
    return status;
}

drench_status data_folder_open(const char *path, data_folder **out, fault *why) {
    *out = NULL;
    data_folder *data = calloc(1, sizeof *data);
    if (!data) return fault_no_memory(why, "the data folder");
    drench_status status = folder_create_private(path, why);
    umask(S_IRWXG | S_IRWXO);
    if (status == DRENCH_OK) status = folder_lock_take(path, &data->lock, why);
    if (status == DRENCH_OK) status = check_layout(path, why);
    if (status == DRENCH_OK) status = folder_join(data->sessions, path, "sessions", why);
    if (status == DRENCH_OK) status = make_parts_private(path, why);
    if (status == DRENCH_OK)
        *out = data;
    else
        data_folder_close(data);
    return status;
}

void data_folder_close(data_folder *data) {
    if (!data) return;
    folder_unlock(data->lock);
    free(data);
}

/* ---- Its sessions ---- */

static drench_status fill_session(const char *folder, const manifest *about, data_folder_recorder *record,
                                  void *context, fault *why) {
    char path[PATH_MAX];
    drench_status status = folder_create(folder, why);
    if (status == DRENCH_OK) status = folder_join(path, folder, MANIFEST_FILE, why);
    if (status == DRENCH_OK) status = write_json(path, manifest_to_json(about), why);
    if (status == DRENCH_OK) status = folder_join(path, folder, recording_name(about), why);
    return status == DRENCH_OK ? record(context, path, why) : status;
}

static drench_status both_paths(const data_folder *data, const char *id, char settled[PATH_MAX],
                                char unsettled[PATH_MAX], fault *why) {
    drench_status status = session_path(data, id, "", "", settled, why);
    return status == DRENCH_OK ? session_path(data, id, UNSETTLED, "", unsettled, why) : status;
}

drench_status data_folder_add(const data_folder *data, const manifest *about, data_folder_recorder *record,
                              void *context, fault *why) {
    char settled[PATH_MAX], unsettled[PATH_MAX];
    drench_status status = both_paths(data, about->id, settled, unsettled, why);
    if (status != DRENCH_OK) return status;
    status = fill_session(unsettled, about, record, context, why);
    if (status == DRENCH_OK) status = rename_session(data, unsettled, settled, why);
    if (status != DRENCH_OK) folder_remove(unsettled, &(fault){0});
    return status;
}

drench_status data_folder_remove(const data_folder *data, const char *id, fault *why) {
    char settled[PATH_MAX], unsettled[PATH_MAX];
    drench_status status = both_paths(data, id, settled, unsettled, why);
    if (status == DRENCH_OK) status = rename_session(data, settled, unsettled, why);
    if (status == DRENCH_NOT_FOUND) return DRENCH_OK; /* someone has removed it by hand */
    return status == DRENCH_OK ? folder_remove(unsettled, why) : status;
}

drench_status data_folder_scan(const data_folder *data, data_folder_visitor *visit, void *context, fault *why) {
    DIR *listing = opendir(data->sessions);
    if (!listing) return cannot("read", data->sessions, why);
    drench_status status = DRENCH_OK;
    for (const struct dirent *entry; status == DRENCH_OK && (entry = readdir(listing));) {
        const char *suffix = manifest_after_id(entry->d_name);
        if (!suffix) continue;
        char path[PATH_MAX];
        if (!*suffix)
            status = visit(context, entry->d_name, why);
        else if (strcmp(suffix, UNSETTLED) == 0 && folder_join(path, data->sessions, entry->d_name, why) == DRENCH_OK)
            folder_remove(path, why); /* what cannot go is in nobody's way */
    }
    closedir(listing);
    return status;
}

drench_status data_folder_read_manifest(const data_folder *data, const char *id, manifest *out, fault *why) {
    *out = (manifest){.recorded = true, .fps = 1, .last_frame = -1};
    (void)snprintf(out->id, sizeof out->id, "%s", id);
    char path[PATH_MAX];
    cJSON *stored = NULL;
    drench_status status = session_path(data, id, "", MANIFEST_FILE, path, why);
    if (status == DRENCH_OK) status = read_json(path, &stored, why);
    if (status == DRENCH_OK) status = manifest_from_json(out, stored, why);
    cJSON_Delete(stored);
    if (strlen(out->embed_key) == EMBED_KEY_SIZE - 1) return status;
    fault trouble; /* a key that cannot be stored lasts until the daemon stops */
    if (manifest_draw_key(out, &trouble) == DRENCH_OK && status == DRENCH_OK)
        write_json(path, manifest_to_json(out), &trouble);
    return status;
}

drench_status data_folder_recording_path(const data_folder *data, const manifest *about, char out[PATH_MAX],
                                         fault *why) {
    return session_path(data, about->id, "", recording_name(about), out, why);
}
