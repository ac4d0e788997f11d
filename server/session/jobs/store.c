#include "session/jobs/store.h"

#include "record/disk/system_fault.h"
#include "record/disk/whole_file.h"
#include "scene/json/json.h"
#include "session/host/log.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { STORE_VERSION = 1 };

static const char ABOUT_FILE[] = "about.json", JOB_FILE[] = "job.json", STARTED_FILE[] = "started";

/* Ends the name of a job's folder while it is being added or removed. */
static const char UNSETTLED[] = ".tmp";

/* Ends it while the job's sessions are being deleted. */
static const char WITHDRAWN[] = ".deleted";

static drench_status path_of(const job_store *store, const char *id, const char *suffix, const char *file,
                             char out[PATH_MAX], fault *why) {
    char name[64];
    snprintf(name, sizeof name, "%s%s/%s", id, suffix, file);
    return folder_join(out, store->path, name, why);
}

/* The caller frees out->bytes, whatever the status. */
static drench_status read_file(const job_store *store, const char *id, const char *suffix, const char *file,
                               attachment *out, fault *why) {
    char path[PATH_MAX];
    fault cause;
    drench_status status = path_of(store, id, suffix, file, path, why);
    if (status != DRENCH_OK || scene_load_from_folder("", path, SCENE_MAX_BYTES, out, &cause) == DRENCH_OK)
        return status;
    return fault_set(why, cause.status, "%s: %s", path, cause.status == DRENCH_NOT_FOUND ? "missing" : cause.message);
}

static drench_status write_file(const job_store *store, const char *id, const char *file, const void *bytes,
                                size_t size, fault *why) {
    char path[PATH_MAX];
    drench_status status = path_of(store, id, UNSETTLED, file, path, why);
    return status == DRENCH_OK ? whole_file_write(path, bytes, size, WHOLE_FILE_DURABLE, why) : status;
}

static drench_status rename_job(const job_store *store, const char *id, const char *from, const char *to, fault *why) {
    char old_path[PATH_MAX], new_path[PATH_MAX];
    drench_status status = path_of(store, id, from, "", old_path, why);
    if (status == DRENCH_OK) status = path_of(store, id, to, "", new_path, why);
    if (status != DRENCH_OK) return status;
    if (rename(old_path, new_path) != 0) return system_fault(why, errno, "cannot rename %s", old_path);
    whole_file_sync_folder(store->path);
    return DRENCH_OK;
}

drench_status job_store_open(job_store *store, const char *data_folder, fault *why) {
    drench_status status = folder_join(store->path, data_folder, "jobs", why);
    return status == DRENCH_OK ? folder_create(store->path, why) : status;
}

/* ---- Reading ---- */

static int64_t whole_number(const cJSON *stored, const char *key) {
    double value = cJSON_GetNumberValue(json_member(stored, key));
    return value >= 0 && value <= 0x1p53 ? (int64_t)value : -1;
}

static drench_status parse_about(const cJSON *stored, job_manifest *out, fault *why) {
    int64_t version = whole_number(stored, "version"), runs = whole_number(stored, "runs");
    const char *name = cJSON_GetStringValue(json_member(stored, "name"));
    out->created_ms = whole_number(stored, "created_ms");
    out->frames = whole_number(stored, "frames");
    out->bytes = whole_number(stored, "bytes");
    out->first_session = whole_number(stored, "first_session");
    if (version > STORE_VERSION) return fault_set(why, DRENCH_INVALID, "it needs a newer Drench");
    if (version < 1 || !name || runs < 1 || runs > JOB_MAX_RUNS || out->created_ms < 0 || out->frames < 0 ||
        out->first_session < 0 || out->bytes < 0)
        return fault_set(why, DRENCH_INVALID, "its %s is damaged", ABOUT_FILE);
    out->runs = (int)runs;
    out->name = strdup(name);
    return out->name ? DRENCH_OK : fault_no_memory(why, "a job");
}

static drench_status read_about(const job_store *store, const char *suffix, job_manifest *out, fault *why) {
    attachment file = {0};
    json_flaw flaw;
    drench_status status = read_file(store, out->id, suffix, ABOUT_FILE, &file, why);
    cJSON *stored = status == DRENCH_OK ? json_read(file.bytes, file.size, &flaw) : NULL;
    if (status == DRENCH_OK) status = parse_about(stored, out, why);
    cJSON_Delete(stored);
    free(file.bytes);
    return status;
}

/* The file may end at its last mark. */
static drench_status read_started(const job_store *store, const job_manifest *about, char **out, fault *why) {
    attachment file = {0};
    drench_status status = read_file(store, about->id, "", STARTED_FILE, &file, why);
    *out = status == DRENCH_OK ? calloc((size_t)about->runs, 1) : NULL;
    if (*out) memcpy(*out, file.bytes, file.size < (size_t)about->runs ? file.size : (size_t)about->runs);
    free(file.bytes);
    return status == DRENCH_OK && !*out ? fault_no_memory(why, "a job") : status;
}

static drench_status visit_job(const job_store *store, const char *suffix, job_manifest *about,
                               job_store_visitor *visit, void *context, fault *why) {
    char *started = NULL;
    drench_status status = read_about(store, suffix, about, why);
    if (status == DRENCH_OK && !*suffix) status = read_started(store, about, &started, why);
    if (status == DRENCH_OK) return visit(context, about, started, why);
    free(about->name);
    log_event("skipped", NULL, "job %s is left as it is: %s", about->id, why->message);
    return status == DRENCH_NO_MEMORY ? status : DRENCH_OK;
}

drench_status job_store_scan(const job_store *store, job_store_visitor *visit, void *context, fault *why) {
    DIR *listing = opendir(store->path);
    if (!listing) return system_fault(why, errno, "cannot read %s", store->path);
    drench_status status = DRENCH_OK;
    for (const struct dirent *entry; status == DRENCH_OK && (entry = readdir(listing));) {
        const char *suffix = manifest_after_id(entry->d_name);
        if (!suffix) continue;
        job_manifest about = {0};
        memcpy(about.id, entry->d_name, SESSION_ID_LENGTH);
        if (strcmp(suffix, UNSETTLED) == 0) job_store_abandon(store, about.id);
        if (!*suffix || strcmp(suffix, WITHDRAWN) == 0) status = visit_job(store, suffix, &about, visit, context, why);
    }
    closedir(listing);
    return status;
}

drench_status job_store_read(const job_store *store, const job_manifest *about, job **out, job_files *files,
                             fault *why) {
    *out = NULL;
    attachment file = {0};
    scene_report report = {0};
    drench_status status = files ? path_of(store, about->id, "", "files", files->folder, why) : DRENCH_OK;
    if (status == DRENCH_OK) status = read_file(store, about->id, "", JOB_FILE, &file, why);
    if (status == DRENCH_OK && job_parse(file.bytes, file.size, NULL, 0, out, &report) == DRENCH_NO_MEMORY)
        status = fault_no_memory(why, "a job");
    if (status == DRENCH_OK && (!*out || job_run_count(*out) != about->runs)) {
        job_destroy(*out);
        *out = NULL;
        status = fault_set(why, DRENCH_INVALID, "the %s of job %s is damaged", JOB_FILE, about->id);
    }
    scene_report_clear(&report);
    free(file.bytes);
    return status;
}

drench_status job_store_load_file(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const job_files *files = context;
    bool is_plain = name[0] != '\0' && name[0] != '.' && !strchr(name, '/') && strlen(name) <= NAME_MAX;
    drench_status status = is_plain ? scene_load_from_folder(files->folder, name, most, out, why)
                                    : fault_set(why, DRENCH_NOT_FOUND, "this is not an asset's name");
    if (status != DRENCH_NOT_FOUND || !files->source) return status;
    status = files->source->load(files->source->context, name, most, out, why);
    if (status != DRENCH_OK || !is_plain) return status;
    *files->bytes_copied += (int64_t)out->size;
    char path[PATH_MAX];
    status = folder_join(path, files->folder, name, why);
    if (status == DRENCH_OK) status = whole_file_write(path, out->bytes, out->size, WHOLE_FILE_DURABLE, why);
    if (status != DRENCH_OK) *files->copy_failure = *why;
    return status;
}

static bool file_holds(const char *folder, const char *name, const void *bytes, size_t size) {
    attachment file = {0};
    bool holds = scene_load_from_folder(folder, name, size, &file, &(fault){0}) == DRENCH_OK && file.size == size &&
                 memcmp(file.bytes, bytes, size) == 0;
    free(file.bytes);
    return holds;
}

static bool has_files_of(const char *folder, const char *original) {
    DIR *listing = opendir(original);
    if (!listing) return false;
    bool has_all = true;
    for (const struct dirent *entry; has_all && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        char held[PATH_MAX], wanted[PATH_MAX];
        fault ignored;
        has_all = folder_join(held, folder, entry->d_name, &ignored) == DRENCH_OK &&
                  folder_join(wanted, original, entry->d_name, &ignored) == DRENCH_OK &&
                  whole_file_compare(held, wanted) == WHOLE_FILE_SAME;
    }
    closedir(listing);
    return has_all;
}

bool job_store_matches(const job_store *store, const char *id, const job *batch, const job_files *draft) {
    char folder[PATH_MAX], files[PATH_MAX];
    fault why;
    return path_of(store, id, "", "", folder, &why) == DRENCH_OK &&
           path_of(store, id, "", "files", files, &why) == DRENCH_OK &&
           file_holds(folder, JOB_FILE, job_json(batch), strlen(job_json(batch))) && has_files_of(files, draft->folder);
}

/* ---- Writing ---- */

drench_status job_store_draft(const job_store *store, const char *id, job_files *out, fault *why) {
    drench_status status = path_of(store, id, UNSETTLED, "files", out->folder, why);
    return status == DRENCH_OK ? folder_create(out->folder, why) : status;
}

/* The caller frees it; NULL if memory ran out. */
static char *print_about(const job_manifest *about) {
    cJSON *stored = cJSON_CreateObject();
    bool ok = true;
    json_add(stored, "version", scene_json_number(STORE_VERSION), &ok);
    json_add(stored, "name", cJSON_CreateString(about->name), &ok);
    json_add(stored, "created_ms", scene_json_number((double)about->created_ms), &ok);
    json_add(stored, "runs", scene_json_number(about->runs), &ok);
    json_add(stored, "frames", scene_json_number(fmin((double)about->frames, 0x1p53)), &ok);
    json_add(stored, "bytes", scene_json_number((double)about->bytes), &ok);
    json_add(stored, "first_session", scene_json_number((double)about->first_session), &ok);
    char *text = ok ? cJSON_Print(stored) : NULL;
    cJSON_Delete(stored);
    return text;
}

/* `started` is written at its full length, so that a mark needs no more room on the disk. */
drench_status job_store_add(const job_store *store, const job_manifest *about, const job *batch, fault *why) {
    char *text = print_about(about), *unstarted = calloc((size_t)about->runs, 1);
    drench_status status = text && unstarted ? write_file(store, about->id, ABOUT_FILE, text, strlen(text), why)
                                             : fault_no_memory(why, "a job");
    if (status == DRENCH_OK) status = write_file(store, about->id, STARTED_FILE, unstarted, (size_t)about->runs, why);
    free(text);
    free(unstarted);
    if (status == DRENCH_OK)
        status = write_file(store, about->id, JOB_FILE, job_json(batch), strlen(job_json(batch)), why);
    if (status == DRENCH_OK) status = rename_job(store, about->id, UNSETTLED, "", why);
    if (status != DRENCH_OK) job_store_abandon(store, about->id);
    return status;
}

void job_store_abandon(const job_store *store, const char *id) {
    char path[PATH_MAX];
    fault ignored; /* what cannot go is in nobody's way */
    if (path_of(store, id, UNSETTLED, "", path, &ignored) == DRENCH_OK) folder_remove(path, &ignored);
}

drench_status job_store_mark(const job_store *store, const char *id, int run, fault *why) {
    char path[PATH_MAX];
    drench_status status = path_of(store, id, "", STARTED_FILE, path, why);
    if (status != DRENCH_OK) return status;
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 || pwrite(descriptor, &(char){1}, 1, run) != 1)
        status = system_fault(why, errno, "cannot write %s", path);
    if (descriptor >= 0) close(descriptor);
    return status;
}

drench_status job_store_withdraw(const job_store *store, const char *id, fault *why) {
    drench_status status = rename_job(store, id, "", WITHDRAWN, why);
    return status != DRENCH_OK && why->system_error == ENOENT ? DRENCH_OK : status; /* someone has removed it by hand */
}

drench_status job_store_remove(const job_store *store, const char *id, fault *why) {
    drench_status status = rename_job(store, id, WITHDRAWN, UNSETTLED, why);
    if (status != DRENCH_OK && why->system_error != ENOENT) return status;
    job_store_abandon(store, id);
    return DRENCH_OK;
}
