#include "cli/submit/submission.h"

#include "cli/output/run_folder.h"
#include "cli/output/written_files.h"
#include "record/disk/whole_file.h"

#include <stdlib.h>
#include <string.h>

/* Leaves the closed draft of `path`. */
static drench_status download(const submission *order, const char *route, const char *path, fault *why) {
    whole_file file;
    drench_status status = whole_file_begin(&file, path, why);
    if (status != DRENCH_OK) return status;
    remote_request get = {.method = "GET", .path = route, .file = file.stream};
    status = remote_ask(order->server, &get, why);
    cJSON_Delete(get.answer);
    return whole_file_settle_draft(&file, status, why);
}

/* Follow it, whatever it answers, with run_folder_close. */
static drench_status claim(const submission *order, run_folder *folder, fault *why) {
    static const record_plan EVERYTHING = {0};
    folder->plan = order->input->batch ? job_record_plan(order->input->batch) : &EVERYTHING;
    folder->exports.quiet = order->input->batch != NULL;
    folder->exports.stop = order->stop;
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < order->export_count; i++)
        status = run_folder_want_exports(folder, order->exports[i], why);
    return status == DRENCH_OK ? run_folder_claim(folder, why) : status;
}

drench_status submission_check_folder(const submission *order, fault *why) {
    run_folder folder = {.path = order->out, .wanted = order->input->parsed};
    drench_status status = claim(order, &folder, why);
    run_folder_close(&folder);
    return status;
}

/* Another release makes other frames of the same scene. Stats that cannot be read show no difference. */
static bool has_other_frames(const run_folder *folder, recording *fetched) {
    const int64_t last = run_folder_frames(folder) - 1;
    char *held = NULL, *come = NULL;
    fault ignored;
    const bool differs = last >= 0 && recording_read_stats(folder->file, last, &held, &ignored) == DRENCH_OK &&
                         recording_read_stats(fetched, last, &come, &ignored) == DRENCH_OK && strcmp(held, come) != 0;
    free(held);
    free(come);
    return differs;
}

/* The folder keeps a recording that has come further, as one may where the daemon's run met a limit. */
static drench_status take_recording(run_folder *folder, fault *why) {
    recording *fetched = NULL;
    drench_status status =
        recording_open(whole_file_draft_of(folder->recording_path).text, RECORDING_READ, &fetched, why);
    bool is_behind = fetched && recording_progress_of(fetched).frames < run_folder_frames(folder);
    if (fetched && has_other_frames(folder, fetched))
        status = fault_set(why, DRENCH_INVALID,
                           "%s holds other frames than the daemon's run, as another release makes: carry it on with "
                           "`drench run`, or choose another --out",
                           folder->path);
    recording_close(fetched);
    if (status != DRENCH_OK || is_behind) return status;
    status = run_folder_adopt(folder, why);
    if (status != DRENCH_OK) return status;
    recording_close(folder->file);
    folder->file = NULL;
    status = whole_file_publish(folder->recording_path, why);
    whole_file_sync_folder(folder->path);
    return status == DRENCH_OK ? recording_open(folder->recording_path, RECORDING_READ, &folder->file, why) : status;
}

static drench_status fetch_recording(const submission *order, int run, run_folder *folder, fault *why) {
    if (run_folder_frames(folder) > scene_last_frame(folder->wanted)) return DRENCH_OK;
    char route[64];
    snprintf(route, sizeof route, "v1/sessions/%s/export?format=drench", order->sessions[run]);
    drench_status status = download(order, route, folder->recording_path, why);
    if (status == DRENCH_OK) status = take_recording(folder, why);
    whole_file_discard(folder->recording_path);
    return status;
}

drench_status submission_fetch_run(const submission *order, int run, fault *why) {
    const scene_input *input = order->input;
    char path[PATH_MAX];
    scene *own = NULL;
    drench_status status = input->batch ? job_folder_run_path(&order->folder, run, path, why) : DRENCH_OK;
    if (status == DRENCH_OK && input->batch) status = job_scene(input->batch, run, &input->files, &own, why);
    run_folder folder = {.path = input->batch ? path : order->out, .wanted = input->batch ? own : input->parsed};
    if (status == DRENCH_OK) status = claim(order, &folder, why);
    if (status == DRENCH_OK) status = fetch_recording(order, run, &folder, why);
    if (status == DRENCH_OK) status = run_folder_write_stats(&folder, why);
    if (status == DRENCH_OK) status = run_exports_begin(&folder.exports, folder.file, why);
    if (status == DRENCH_OK) status = run_folder_export(&folder, why);
    run_folder_close(&folder);
    scene_destroy(own);
    return status;
}

drench_status submission_fetch_table(const submission *order, fault *why) {
    char route[64];
    snprintf(route, sizeof route, "v1/jobs/%s/table", order->id);
    drench_status status = download(order, route, order->folder.table_path, why);
    return status == DRENCH_OK ? written_files_publish(order->folder.path, order->folder.table_path, why) : status;
}
