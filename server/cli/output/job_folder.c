#include "cli/output/job_folder.h"

#include "cli/input/digest.h"
#include "cli/output/written_files.h"
#include "record/disk/system_fault.h"
#include "record/disk/whole_file.h"
#include "record/recording/recording.h"
#include "scene/json/json.h"
#include "session/jobs/table.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The marker is this, a line with the digests of the job's files, and the job. */
static const char MARKER_START[] = "drench job 1\n";
enum { DIGESTS_AT = sizeof MARKER_START - 1, MARKER_MAX_BYTES = 8 * SCENE_MAX_BYTES };

typedef struct {
    attachment file;
    const char *job_text; /* within the file */
    size_t job_size;
    cJSON *digests;
} job_marker;

/* Bytes of the lock file: one is held throughout, and one while the marker or the table is written. */
enum { LOCK_OF_USE, LOCK_OF_WRITING };

static int set_lock(const job_folder *folder, int byte, short type, bool waits) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return TEMP_FAILURE_RETRY(fcntl(fileno(folder->locks), waits ? F_OFD_SETLKW : F_OFD_SETLK, &range)) ? errno : 0;
}

static drench_status lock(const job_folder *folder, int byte, short type, fault *why) {
    int cause = set_lock(folder, byte, type, byte == LOCK_OF_WRITING);
    if (cause == EAGAIN || cause == EACCES)
        return fault_set(why, DRENCH_INVALID, "another drench process is using %s", folder->path);
    return cause ? fault_set(why, DRENCH_IO, "cannot lock %s: %s", folder->path, strerror(cause)) : DRENCH_OK;
}

/* Follow it, whatever it answers, with clear_marker. */
static drench_status read_marker(const job_folder *folder, job_marker *out, fault *why) {
    const attachment *file = &out->file;
    drench_status status = scene_load_from_folder(folder->path, JOB_FOLDER_MARKER, MARKER_MAX_BYTES, &out->file, why);
    if (status == DRENCH_NOT_FOUND || status == DRENCH_NO_MEMORY) return status;
    bool is_known =
        status == DRENCH_OK && file->size > DIGESTS_AT && memcmp(file->bytes, MARKER_START, DIGESTS_AT) == 0;
    const char *end = is_known ? memchr(file->bytes + DIGESTS_AT, '\n', file->size - DIGESTS_AT) : NULL;
    if (end) {
        out->digests = json_read(file->bytes + DIGESTS_AT, (size_t)(end - file->bytes) - DIGESTS_AT, &(json_flaw){0});
        out->job_text = end + 1;
        out->job_size = file->size - (size_t)(out->job_text - file->bytes);
        if (cJSON_IsObject(out->digests)) return DRENCH_OK;
    }
    fault_set(why, DRENCH_INVALID, "%s/%s cannot be read, or is from a newer Drench: choose another --out",
              folder->path, JOB_FOLDER_MARKER);
    return DRENCH_INVALID;
}

static void clear_marker(job_marker *marker) {
    free(marker->file.bytes);
    cJSON_Delete(marker->digests);
}

static bool marks_job(const job_marker *marker, const job *batch) {
    const char *text = job_json(batch);
    return marker->job_size == strlen(text) && memcmp(marker->job_text, text, marker->job_size) == 0;
}

bool job_folder_is_marked(const job_folder *folder) {
    job_marker marker = {0};
    fault ignored;
    bool is_marked = read_marker(folder, &marker, &ignored) == DRENCH_OK && marks_job(&marker, folder->batch);
    clear_marker(&marker);
    return is_marked;
}

/* Whether the job differs from the marked one in nothing but longer durations. */
static bool continues_marked(const job_folder *folder, const job_marker *marker) {
    job *first = NULL;
    scene_report report = {0};
    job_parse(marker->job_text, marker->job_size, NULL, 0, &first, &report);
    const record_plan *plan = job_record_plan(folder->batch);
    bool continues = first && job_run_count(first) == job_run_count(folder->batch) &&
                     job_record_plan(first)->every == plan->every &&
                     strcmp(job_record_plan(first)->tensors, plan->tensors) == 0;
    job_cursor before = {.is_accepted = true}, after = before;
    for (int run = 0; continues && run < job_run_count(first); run++)
        continues = job_cursor_read(&before, first, run, folder->files, &report) == DRENCH_OK &&
                    job_cursor_read(&after, folder->batch, run, folder->files, &report) == DRENCH_OK &&
                    scene_continues(before.last, after.last);
    job_cursor_clear(&before);
    job_cursor_clear(&after);
    scene_report_clear(&report);
    job_destroy(first);
    return continues;
}

static drench_status check_unused(const job_folder *folder, fault *why) {
    struct stat found;
    char recording_path[PATH_MAX];
    drench_status status = folder_join(recording_path, folder->path, "recording.drench", why);
    const char *taken = lstat(folder->table_path, &found) == 0 ? folder->table_path
                        : lstat(recording_path, &found) == 0   ? recording_path
                                                               : NULL;
    if (status != DRENCH_OK || !taken || access(folder->marker_path, F_OK) == 0) return status;
    return fault_set(why, DRENCH_INVALID,
                     "%s is in the way, and is not from this job: move it, or choose another --out", taken);
}

static drench_status write_marker(const job_folder *folder, fault *why) {
    char *digests = json_print(folder->digests, false);
    if (!digests) return fault_no_memory(why, "the job");
    whole_file marker;
    drench_status status = whole_file_begin(&marker, folder->marker_path, why);
    if (status == DRENCH_OK) fprintf(marker.stream, "%s%s\n%s", MARKER_START, digests, job_json(folder->batch));
    free(digests);
    return status == DRENCH_OK ? whole_file_finish(&marker, WHOLE_FILE_DURABLE, why) : status;
}

/* As a job that a daemon has refused leaves it. */
static bool holds_no_results(const job_folder *folder) {
    char table[PATH_MAX];
    if (folder_join(table, folder->path, "runs.csv", &(fault){0}) != DRENCH_OK || access(table, F_OK) == 0)
        return false;
    DIR *listing = opendir(folder->path);
    if (!listing) return false;
    const struct dirent *entry = readdir(listing);
    while (entry && !isdigit((unsigned char)entry->d_name[0])) entry = readdir(listing);
    bool found = entry != NULL;
    closedir(listing);
    return !found;
}

bool job_folder_has_begun(const job_folder *folder) {
    char marker[PATH_MAX];
    return folder_join(marker, folder->path, JOB_FOLDER_MARKER, &(fault){0}) == DRENCH_OK &&
           access(marker, F_OK) == 0 && !holds_no_results(folder);
}

static drench_status refuse_changed(const job_folder *folder, const char *name, fault *why) {
    return fault_set(why, DRENCH_INVALID,
                     "%s holds a different job, since a mesh file has changed (%s): choose another --out", folder->path,
                     name);
}

/* The same job names its files in the same order. */
static drench_status check_same_files(const job_folder *folder, const cJSON *marked, fault *why) {
    const cJSON *known = marked->child;
    for (const cJSON *file = folder->digests->child; file; file = file->next, known = known->next)
        if (!known || strcmp(known->string, file->string) != 0 || !cJSON_Compare(known, file, true))
            return refuse_changed(folder, file->string, why);
    return DRENCH_OK;
}

static drench_status mark(const job_folder *folder, bool is_shared, fault *why) {
    if (!is_shared && holds_no_results(folder)) return write_marker(folder, why);
    job_marker marker = {0};
    drench_status status = read_marker(folder, &marker, why);
    bool is_current = status == DRENCH_OK && marks_job(&marker, folder->batch);
    if (status == DRENCH_OK)
        status =
            is_current || continues_marked(folder, &marker)
                ? check_same_files(folder, marker.digests, why)
                : fault_set(
                      why, DRENCH_INVALID,
                      "%s holds a different job, and only a longer duration can be added to it: choose another --out",
                      folder->path);
    clear_marker(&marker);
    return status == DRENCH_NOT_FOUND || (status == DRENCH_OK && !is_current) ? write_marker(folder, why) : status;
}

/* The marker is read again, since it could change until the folder was locked. */
static drench_status adopt_marker(job_folder *folder, fault *why) {
    job_marker marker = {0};
    drench_status status = read_marker(folder, &marker, why);
    if (status == DRENCH_OK && !marks_job(&marker, folder->batch))
        status = fault_set(why, DRENCH_INVALID, "another job has just taken %s", folder->path);
    folder->digests = marker.digests;
    free(marker.file.bytes);
    return status;
}

drench_status job_folder_claim(job_folder *folder, const cJSON *digests, bool is_shared, fault *why) {
    char lock_path[PATH_MAX];
    drench_status status = folder_join(lock_path, folder->path, ".drench-job-lock", why);
    if (status == DRENCH_OK) status = folder_join(folder->table_path, folder->path, "runs.csv", why);
    if (status == DRENCH_OK) status = folder_join(folder->marker_path, folder->path, JOB_FOLDER_MARKER, why);
    if (status == DRENCH_OK) status = check_unused(folder, why);
    if (status == DRENCH_OK) status = folder_create(folder->path, why);
    if (status != DRENCH_OK) return status;
    folder->locks = fopen(lock_path, "a+e");
    if (!folder->locks) return system_fault(why, errno, "cannot write in %s", folder->path);
    status = lock(folder, LOCK_OF_USE, is_shared ? F_RDLCK : F_WRLCK, why);
    if (status != DRENCH_OK) return status;
    if (!digests) return adopt_marker(folder, why);
    folder->digests = cJSON_Duplicate(digests, true);
    if (!folder->digests) return fault_no_memory(why, "the job");
    status = lock(folder, LOCK_OF_WRITING, F_WRLCK, why);
    if (status == DRENCH_OK) status = mark(folder, is_shared, why);
    set_lock(folder, LOCK_OF_WRITING, F_UNLCK, false);
    return status;
}

drench_status job_folder_scene(const job_folder *folder, int run, scene **out, fault *why) {
    drench_status status = job_scene(folder->batch, run, folder->files, out, why);
    int count = 0;
    const attachment *files = *out ? scene_attachments(*out, &count) : NULL;
    for (int i = 0; i < count; i++) {
        if (digest_matches(folder->digests, files[i].name, &files[i])) continue;
        status = refuse_changed(folder, files[i].name, why);
        scene_destroy(*out);
        *out = NULL;
        break;
    }
    return status;
}

static drench_status path_in_run(const job_folder *folder, int run, const char *file, char out[PATH_MAX], fault *why) {
    char name[64];
    snprintf(name, sizeof name, "%d%s", run, file);
    return folder_join(out, folder->path, name, why);
}

drench_status job_folder_run_path(const job_folder *folder, int run, char out[PATH_MAX], fault *why) {
    return path_in_run(folder, run, "", out, why);
}

static bool is_written_since(const job_folder *folder, int run, const char *file, time_t moment) {
    char path[PATH_MAX];
    struct stat found;
    return path_in_run(folder, run, file, path, &(fault){0}) == DRENCH_OK && stat(path, &found) == 0 &&
           found.st_mtime >= moment;
}

/* From the last run back, since a scheduler starts them in order. A run that ends writes its stats.csv or, if that is
 * right already or the user's, just its list of written files. */
bool job_folder_is_complete(const job_folder *folder) {
    struct stat marker;
    if (stat(folder->marker_path, &marker) != 0) return false;
    for (int run = job_run_count(folder->batch) - 1; run >= 0; run--)
        if (!is_written_since(folder, run, "/stats.csv", marker.st_mtime) &&
            !is_written_since(folder, run, "/" WRITTEN_FILES_NAME, marker.st_mtime))
            return false;
    return true;
}

typedef struct {
    const job_folder *folder;
    char *const *errors;
} row_source;

static void read_row(void *context, int run, job_row *out) {
    const row_source *source = context;
    char path[PATH_MAX];
    recording *file = NULL;
    fault why;
    drench_status status = path_in_run(source->folder, run, "/recording.drench", path, &why);
    if (status == DRENCH_OK) status = recording_open(path, RECORDING_READ, &file, &why);
    recording_progress reached = file ? recording_progress_of(file) : (recording_progress){0};
    if (reached.frames > 0) status = recording_read_stats(file, reached.frames - 1, &out->stats, &why);
    recording_close(file);
    const char *error = source->errors ? source->errors[run] : NULL;
    if (!error && status != DRENCH_OK && status != DRENCH_NOT_FOUND) error = why.message;
    out->state = error ? "failed" : status == DRENCH_NOT_FOUND ? "queued" : RECORDING_STATES[reached.state];
    snprintf(out->error, sizeof out->error, "%s", error ? error : reached.error);
}

static drench_status draft_table(const job_folder *folder, char *const *errors, fault *why) {
    whole_file table;
    drench_status status = whole_file_begin(&table, folder->table_path, why);
    if (status != DRENCH_OK) return status;
    status = job_table_write(folder->batch, read_row, &(row_source){folder, errors}, table.stream, why);
    return whole_file_settle_draft(&table, status, why);
}

drench_status job_folder_adopt_table(const job_folder *folder, fault *why) {
    drench_status status = lock(folder, LOCK_OF_WRITING, F_WRLCK, why);
    if (status == DRENCH_OK && !written_files_lists(folder->path, folder->table_path) &&
        access(folder->table_path, F_OK) == 0) {
        status = draft_table(folder, NULL, why);
        if (status == DRENCH_OK) status = written_files_adopt(folder->path, folder->table_path, false, why);
    }
    set_lock(folder, LOCK_OF_WRITING, F_UNLCK, false);
    return status;
}

drench_status job_folder_write_table(const job_folder *folder, char *const *errors, fault *why) {
    drench_status status = lock(folder, LOCK_OF_WRITING, F_WRLCK, why);
    if (status == DRENCH_OK) status = draft_table(folder, errors, why);
    if (status == DRENCH_OK) status = written_files_publish(folder->path, folder->table_path, why);
    set_lock(folder, LOCK_OF_WRITING, F_UNLCK, false);
    return status;
}

void job_folder_close(job_folder *folder) {
    if (folder->locks) fclose(folder->locks);
    cJSON_Delete(folder->digests);
}
