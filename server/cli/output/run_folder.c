#include "cli/output/run_folder.h"

#include "cli/output/job_folder.h"
#include "cli/output/written_files.h"
#include "cli/terminal/message.h"
#include "record/disk/whole_file.h"
#include "record/recording/stats_csv.h"

#include <drench/version.h>
#include <stdlib.h>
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

static drench_status open_to_read(const char *folder, recording **out, fault *why) {
    char path[PATH_MAX];
    drench_status status = folder_join(path, folder, RECORDING_NAME, why);
    return status == DRENCH_OK ? recording_open(path, RECORDING_READ, out, why) : status;
}

drench_status run_folder_load_file(const void *folder, const char *name, size_t most, attachment *out, fault *why) {
    recording *file = NULL;
    drench_status status = open_to_read(folder, &file, why);
    if (status == DRENCH_OK) status = recording_read_file(file, name, most, out, why);
    recording_close(file);
    return status;
}

bool run_folder_is_inherited(const char *folder) {
    recording *file = NULL;
    char *release = NULL;
    fault ignored; /* run_folder_claim tells it */
    const bool is_inherited =
        open_to_read(folder, &file, &ignored) == DRENCH_OK && recording_progress_of(file).frames > 0 &&
        recording_read_first_release(file, &release, &ignored) == DRENCH_OK && strcmp(release, DRENCH_VERSION) != 0;
    free(release);
    recording_close(file);
    return is_inherited;
}

static drench_status refuse_unread(const run_folder *folder, drench_status parsing, fault *why) {
    if (parsing == DRENCH_NO_MEMORY) return fault_no_memory(why, "the recorded scene");
    return fault_set(why, DRENCH_INVALID, "the scene in %s is damaged", folder->recording_path);
}

static drench_status refuse_other_files(const run_folder *folder, fault *why) {
    return fault_set(why, DRENCH_INVALID,
                     "%s holds a run of a different scene, since a mesh file has changed: choose another --out",
                     folder->path);
}

/* `pointer` is where they differ, or "". */
static drench_status refuse_other_scene(const run_folder *folder, const char *pointer, fault *why) {
    return fault_set(
        why, DRENCH_INVALID,
        "%s holds a run of a different scene%s%s, and only a longer duration can be added to it: choose another --out",
        folder->path, *pointer ? ", at " : "", pointer);
}

static drench_status check_own_run(const run_folder *folder, const char *text, const scene_files *files, fault *why) {
    scene *recorded = NULL;
    scene_report report = {0};
    drench_status parsing = scene_parse_edited(text, strlen(text), files, &recorded, &report);
    bool continues = recorded && scene_continues(recorded, folder->wanted);
    scene_report_clear(&report);
    scene_destroy(recorded);
    if (continues) return DRENCH_OK;
    if (parsing != DRENCH_OK) return refuse_unread(folder, parsing, why);
    const bool same_text = strcmp(text, scene_resolved_json(folder->wanted)) == 0;
    return same_text ? refuse_other_files(folder, why) : refuse_other_scene(folder, "", why);
}

static drench_status inherit_run(run_folder *folder, const char *text, const scene_files *files, const char *release,
                                 fault *why) {
    inherited_scene *found = &folder->inherited;
    drench_status parsing = scene_inherit(text, files, former_defaults_of(release), folder->wanted, found);
    if (parsing != DRENCH_OK) return refuse_unread(folder, parsing, why);
    if (found->wrong_preset)
        return fault_set(
            why, DRENCH_INVALID,
            "%s holds a wrong run: release %s ignored a change of preset, and gave %s the values of \"%s\". "
            "Delete that folder to make the run again, or choose another --out",
            folder->path, release, found->difference, found->wrong_preset);
    if (found->difference) return refuse_other_scene(folder, found->difference, why);
    if (found->has_other_files) return refuse_other_files(folder, why);
    /* Without a frame, the run will be this release's from its start. */
    if (run_folder_frames(folder) > 0) folder->wanted = found->parsed;
    return DRENCH_OK;
}

static drench_status check_same_run(run_folder *folder, fault *why) {
    const scene_files files = {.load = recording_load_file, .context = folder->file};
    const char *text = NULL;
    char *release = NULL;
    drench_status status = recording_scene(folder->file, &text, why);
    if (status == DRENCH_OK) status = recording_read_first_release(folder->file, &release, why);
    if (status == DRENCH_OK)
        status = strcmp(release, DRENCH_VERSION) == 0 ? check_own_run(folder, text, &files, why)
                                                      : inherit_run(folder, text, &files, release, why);
    free(release);
    return status;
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
    if (folder->wanted == folder->inherited.parsed) start.scene_json = folder->inherited.json;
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
    if (!written_files_may_replace(folder->path, folder->stats_path)) {
        /* A run that was killed has more frames than its table from an earlier stop. */
        bool may_lag = recording_progress_of(folder->file).state == RECORDING_UNFINISHED;
        status = draft_stats(folder, why);
        if (status == DRENCH_OK) status = written_files_adopt(folder->path, folder->stats_path, may_lag, why);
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
    return status == DRENCH_OK ? written_files_publish(folder->path, folder->stats_path, why) : status;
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
    inherited_scene_clear(&folder->inherited);
    cache_drain_close(folder->drain);
    run_exports_close(&folder->exports);
    folder_unlock(folder->lock);
}
