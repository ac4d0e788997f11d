#include "cli/job_folder.h"

#include "record/recording.h"
#include "record/whole_file.h"
#include "session/job_table.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The marker is this, the hash of the job's files in 16 digits, a newline, and the job. */
static const char MARKER_START[] = "drench job 1 ", MARKER_NAME[] = ".drench-job";
enum { HASH_AT = sizeof MARKER_START - 1, JOB_AT = HASH_AT + 17 };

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

static drench_status read_marker(const job_folder *folder, attachment *out, fault *why) {
    drench_status status = scene_load_from_folder(folder->path, MARKER_NAME, SCENE_MAX_BYTES + JOB_AT, out, why);
    if (status == DRENCH_NOT_FOUND || status == DRENCH_NO_MEMORY) return status;
    if (status == DRENCH_OK && out->size > JOB_AT && memcmp(out->bytes, MARKER_START, HASH_AT) == 0) return status;
    return fault_set(why, DRENCH_INVALID, "%s/%s cannot be read, or is from a newer Drench: choose another --out",
                     folder->path, MARKER_NAME);
}

static bool marks_job(const attachment *marker, const job *batch) {
    const char *text = job_json(batch);
    return marker->size - JOB_AT == strlen(text) && memcmp(marker->bytes + JOB_AT, text, strlen(text)) == 0;
}

bool job_folder_is_marked(const job_folder *folder) {
    attachment marker = {0};
    fault ignored;
    bool is_marked = read_marker(folder, &marker, &ignored) == DRENCH_OK && marks_job(&marker, folder->batch);
    free(marker.bytes);
    return is_marked;
}

/* Whether the job differs from the marked one in nothing but longer durations. */
static bool continues_marked(const job_folder *folder, const attachment *marker) {
    job *first = NULL;
    scene_report report = {0};
    job_parse(marker->bytes + JOB_AT, marker->size - JOB_AT, NULL, 0, &first, &report);
    scene_report_clear(&report);
    const record_plan *plan = job_record_plan(folder->batch);
    bool continues = first && job_run_count(first) == job_run_count(folder->batch) &&
                     job_record_plan(first)->every == plan->every &&
                     strcmp(job_record_plan(first)->tensors, plan->tensors) == 0;
    for (int run = 0; continues && run < job_run_count(first); run++) {
        scene *before = NULL, *after = NULL;
        fault ignored;
        continues = job_scene(first, run, folder->files, &before, &ignored) == DRENCH_OK &&
                    job_scene(folder->batch, run, folder->files, &after, &ignored) == DRENCH_OK &&
                    scene_continues(before, after);
        scene_destroy(before);
        scene_destroy(after);
    }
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

static drench_status write_marker(const job_folder *folder, const char *hash, fault *why) {
    whole_file marker;
    drench_status status = whole_file_begin(&marker, folder->marker_path, why);
    if (status != DRENCH_OK) return status;
    fprintf(marker.stream, "%s%s\n%s", MARKER_START, hash, job_json(folder->batch));
    return whole_file_finish(&marker, WHOLE_FILE_DURABLE, why);
}

/* As a job that a daemon has refused leaves it. */
static bool holds_no_results(const job_folder *folder) {
    DIR *listing = opendir(folder->path);
    if (!listing) return false;
    const struct dirent *entry = readdir(listing);
    while (entry && !isdigit((unsigned char)entry->d_name[0])) entry = readdir(listing);
    bool found = entry != NULL;
    closedir(listing);
    return !found;
}

static drench_status mark(const job_folder *folder, const job_summary *checked, bool is_shared, fault *why) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, checked->files_hash);
    if (!is_shared && holds_no_results(folder)) return write_marker(folder, hash, why);
    attachment marker = {0};
    drench_status status = read_marker(folder, &marker, why);
    bool is_current = status == DRENCH_OK && marks_job(&marker, folder->batch);
    if (status == DRENCH_OK && !is_current && !continues_marked(folder, &marker))
        status =
            fault_set(why, DRENCH_INVALID,
                      "%s holds a different job, and only a longer duration can be added to it: choose another --out",
                      folder->path);
    if (status == DRENCH_OK && memcmp(marker.bytes + HASH_AT, hash, 16) != 0)
        status =
            fault_set(why, DRENCH_INVALID,
                      "%s holds a different job, since a mesh file has changed: choose another --out", folder->path);
    free(marker.bytes);
    return status == DRENCH_NOT_FOUND || (status == DRENCH_OK && !is_current) ? write_marker(folder, hash, why)
                                                                              : status;
}

drench_status job_folder_claim(job_folder *folder, const job_summary *checked, bool is_shared, fault *why) {
    char lock_path[PATH_MAX];
    drench_status status = folder_join(lock_path, folder->path, ".drench-job-lock", why);
    if (status == DRENCH_OK) status = folder_join(folder->table_path, folder->path, "runs.csv", why);
    if (status == DRENCH_OK) status = folder_join(folder->marker_path, folder->path, MARKER_NAME, why);
    if (status == DRENCH_OK) status = check_unused(folder, why);
    if (status == DRENCH_OK) status = folder_create(folder->path, why);
    if (status != DRENCH_OK) return status;
    folder->locks = fopen(lock_path, "a+e");
    if (!folder->locks) return fault_set(why, DRENCH_IO, "cannot write in %s: %s", folder->path, strerror(errno));
    status = lock(folder, LOCK_OF_USE, is_shared ? F_RDLCK : F_WRLCK, why);
    if (status != DRENCH_OK || !checked) return status;
    status = lock(folder, LOCK_OF_WRITING, F_WRLCK, why);
    if (status == DRENCH_OK) status = mark(folder, checked, is_shared, why);
    set_lock(folder, LOCK_OF_WRITING, F_UNLCK, false);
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

/* From the last run back, since a scheduler starts them in order. */
bool job_folder_is_complete(const job_folder *folder) {
    struct stat marker, stats;
    if (stat(folder->marker_path, &marker) != 0) return false;
    for (int run = job_run_count(folder->batch) - 1; run >= 0; run--) {
        char path[PATH_MAX];
        fault ignored;
        if (path_in_run(folder, run, "/stats.csv", path, &ignored) != DRENCH_OK || stat(path, &stats) != 0 ||
            stats.st_mtime < marker.st_mtime)
            return false;
    }
    return true;
}

typedef struct {
    const job_folder *folder;
    char *const *errors;
} row_source;

static void read_row(void *context, int run, job_row *out) {
    static const char *const STATES[] = {
        [RECORDING_UNFINISHED] = "unfinished", [RECORDING_FINISHED] = "finished", [RECORDING_FAILED] = "failed"};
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
    out->state = error ? "failed" : status == DRENCH_NOT_FOUND ? "queued" : STATES[reached.state];
    snprintf(out->error, sizeof out->error, "%s", error ? error : reached.error);
}

drench_status job_folder_write_table(const job_folder *folder, char *const *errors, fault *why) {
    whole_file table;
    drench_status status = lock(folder, LOCK_OF_WRITING, F_WRLCK, why);
    if (status == DRENCH_OK) status = whole_file_begin(&table, folder->table_path, why);
    if (status == DRENCH_OK) {
        status = job_table_write(folder->batch, read_row, &(row_source){folder, errors}, table.stream, why);
        if (status == DRENCH_OK)
            status = whole_file_finish(&table, WHOLE_FILE_DURABLE, why);
        else
            whole_file_abandon(&table);
    }
    set_lock(folder, LOCK_OF_WRITING, F_UNLCK, false);
    return status;
}

void job_folder_close(job_folder *folder) {
    if (folder->locks) fclose(folder->locks);
}
