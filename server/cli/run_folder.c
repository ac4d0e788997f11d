#include "cli/run_folder.h"

#include "cli/job_folder.h"
#include "cli/ledger.h"
#include "cli/message.h"
#include "record/stats_csv.h"
#include "record/whole_file.h"

#include <string.h>
#include <sys/stat.h>

static const char RECORDING_NAME[] = "recording.drench";

drench_status run_folder_want_exports(run_folder *folder, const char *names, fault *why) {
    folder->exports.plan = folder->plan;
    return run_exports_want(&folder->exports, folder->path, names, scene_definition(folder->wanted), why);
}

int64_t run_folder_frames(const run_folder *folder) {
    return folder->file ? recording_progress_of(folder->file).frames : 0;
}

static bool is_complete(const run_folder *folder) {
    return run_folder_frames(folder) > scene_last_frame(folder->wanted);
}

/* Without a recording, a file with one of our names is not ours to replace. */
static drench_status check_free(const run_folder *folder, fault *why) {
    struct stat found;
    const char *taken =
        lstat(folder->stats_path, &found) == 0 ? folder->stats_path : run_exports_find_taken(&folder->exports);
    if (!taken) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID,
                     "%s is in the way, and is not from this run: move it, or choose another --out", taken);
}

drench_status run_folder_load_file(const void *folder, const char *name, size_t most, attachment *out, fault *why) {
    char path[PATH_MAX];
    recording *file = NULL;
    drench_status status = folder_join(path, folder, RECORDING_NAME, why);
    if (status == DRENCH_OK) status = recording_open(path, RECORDING_READ, &file, why);
    if (status == DRENCH_OK) status = recording_read_file(file, name, most, out, why);
    recording_close(file);
    return status;
}

static drench_status check_same_run(const run_folder *folder, fault *why) {
    const char *text = NULL;
    if (recording_scene(folder->file, &text, why) != DRENCH_OK) return why->status;
    scene *recorded = NULL;
    scene_report report = {0};
    const scene_files files = {.load = recording_load_file, .context = folder->file};
    drench_status parsing = scene_parse_edited(text, strlen(text), &files, &recorded, &report);
    bool continues = recorded && scene_continues(recorded, folder->wanted);
    bool same_text = strcmp(text, scene_resolved_json(folder->wanted)) == 0;
    scene_report_clear(&report);
    scene_destroy(recorded);
    if (parsing == DRENCH_NO_MEMORY) return fault_no_memory(why, "the recorded scene");

    if (continues) return DRENCH_OK;
    if (parsing != DRENCH_OK)
        return fault_set(why, DRENCH_INVALID, "the scene in %s is damaged", folder->recording_path);
    if (same_text)
        return fault_set(why, DRENCH_INVALID,
                         "%s holds a run of a different scene, since a mesh file has changed: choose another --out",
                         folder->path);
    return fault_set(
        why, DRENCH_INVALID,
        "%s holds a run of a different scene, and only a longer duration can be added to it: choose another --out",
        folder->path);
}

static drench_status check_same_course(const run_folder *folder, fault *why) {
    const record_plan *held = recording_plan(folder->file), *wanted = folder->plan;
    if (recording_progress_of(folder->file).edits > 0)
        return fault_set(why, DRENCH_INVALID, "%s holds a run that was edited: choose another --out", folder->path);
    bool same_frames = held->every == wanted->every || (held->every <= 1 && wanted->every <= 1);
    if (same_frames && strcmp(held->tensors, wanted->tensors) == 0) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "%s holds a run that records other frames or tensors: choose another --out",
                     folder->path);
}

static drench_status check_no_job(const run_folder *folder, fault *why) {
    char marker[PATH_MAX];
    struct stat found;
    drench_status status = folder_join(marker, folder->path, JOB_FOLDER_MARKER, why);
    if (status != DRENCH_OK || lstat(marker, &found) != 0) return status;
    return fault_set(why, DRENCH_INVALID, "%s holds a job, and this is one scene: choose another --out", folder->path);
}

drench_status run_folder_claim(run_folder *folder, fault *why) {
    drench_status status = folder_join(folder->recording_path, folder->path, RECORDING_NAME, why);
    if (status == DRENCH_OK) status = folder_join(folder->stats_path, folder->path, "stats.csv", why);
    if (status == DRENCH_OK) status = check_no_job(folder, why);
    if (status == DRENCH_OK) status = folder_lock_take(folder->path, &folder->lock, why);
    if (status != DRENCH_OK) return status;
    status = recording_open(folder->recording_path, RECORDING_READ, &folder->file, why);
    if (status == DRENCH_NOT_FOUND) return check_free(folder, why);
    if (status == DRENCH_OK) status = check_same_run(folder, why);
    return status == DRENCH_OK ? check_same_course(folder, why) : status;
}

static void tell_held(void *path, bool held) {
    if (held) message_line(stderr, "waiting for another program to stop reading %s", (const char *)path);
}

static drench_status open_for_writing(run_folder *folder, const atomic_bool *stop, fault *why) {
    recording_start start = {.scene_json = scene_resolved_json(folder->wanted), .plan = folder->plan};
    start.memory_bytes = world_def_estimate(scene_definition(folder->wanted)).memory_bytes;
    start.files = scene_attachments(folder->wanted, &start.file_count);
    const bool is_new = !folder->file;
    drench_status status = is_new ? recording_begin(folder->recording_path, &start, &folder->file, why)
                                  : recording_allow_writing(folder->file, why);
    if (status != DRENCH_OK) return status;
    recording_set_host(folder->file, (recording_host){stop, tell_held, folder->recording_path});
    return is_new ? DRENCH_OK : recording_continue(folder->file, start.scene_json, why);
}

static drench_status draft_stats(const run_folder *folder, fault *why) {
    whole_file table;
    drench_status status = whole_file_begin(&table, folder->stats_path, why);
    if (status != DRENCH_OK) return status;
    return whole_file_settle_draft(&table, stats_csv_write(folder->file, table.stream, why), why);
}

drench_status run_folder_adopt(run_folder *folder, fault *why) {
    if (run_folder_frames(folder) == 0) return DRENCH_OK;
    drench_status status = DRENCH_OK;
    if (!ledger_may_replace(folder->path, folder->stats_path)) {
        /* A run that was killed has more frames than its table from an earlier stop. */
        bool may_lag = recording_progress_of(folder->file).state == RECORDING_UNFINISHED;
        status = draft_stats(folder, why);
        if (status == DRENCH_OK) status = ledger_adopt(folder->path, folder->stats_path, may_lag, why);
    }
    return status == DRENCH_OK ? run_exports_adopt(&folder->exports, folder->file, why) : status;
}

drench_status run_folder_begin(run_folder *folder, const atomic_bool *stop, fault *why) {
    folder->exports.stop = stop;
    drench_status status = run_exports_begin(&folder->exports, folder->file, why);
    if (status != DRENCH_OK) return status;
    if (is_complete(folder) && recording_progress_of(folder->file).state == RECORDING_FINISHED) return DRENCH_OK;
    status = run_folder_adopt(folder, why);
    if (status == DRENCH_OK) status = open_for_writing(folder, stop, why);
    if (status == DRENCH_OK) folder->drain = cache_drain_open(folder->recording_path);
    return status == DRENCH_OK ? recorder_start(folder->file, &folder->writer, why) : status;
}

drench_status run_folder_write_stats(const run_folder *folder, fault *why) {
    if (run_folder_frames(folder) == 0) return DRENCH_OK;
    drench_status status = draft_stats(folder, why);
    return status == DRENCH_OK ? ledger_publish(folder->path, folder->stats_path, why) : status;
}

drench_status run_folder_end(run_folder *folder, const char *failure, fault *why) {
    drench_status status = folder->writer ? recorder_flush(folder->writer, why) : DRENCH_OK;
    if (status == DRENCH_OK && folder->writer && (failure || is_complete(folder)))
        status = recording_end(folder->file, failure, why);
    if (status == DRENCH_OK) return run_folder_write_stats(folder, why);
    fault ignored; /* the table is worth trying for, but the first cause is the one to tell */
    run_folder_write_stats(folder, &ignored);
    return status;
}

drench_status run_folder_export(run_folder *folder, fault *why) {
    return run_exports_end(&folder->exports, folder->file, why);
}

void run_folder_close(run_folder *folder) {
    recorder_destroy(folder->writer);
    recording_close(folder->file);
    cache_drain_close(folder->drain);
    run_exports_close(&folder->exports);
    folder_unlock(folder->lock);
}
