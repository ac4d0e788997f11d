#include "cli/run/scene.h"

#include "cli/output/run_folder.h"
#include "session/host/machine_share.h"
#include "session/producer/producer.h"

static drench_status simulate(const run_request *request, run_folder *folder, producer *making, fault *why) {
    making->file = folder->file;
    making->writer = folder->writer;
    drench_status status = DRENCH_OK;
    while (status == DRENCH_OK && making->frames <= scene_last_frame(request->wanted)) {
        if (atomic_load(request->cancel)) return fault_set(why, DRENCH_CANCELLED, "stopped");
        frame *next = NULL;
        status = producer_make_frame(making, &next, why);
        if (status == DRENCH_OK) status = producer_queue_frame(making, next, why);
        /* Before the checkpoint, which a signal can cut short: a frame that is recorded must be exported too. */
        if (status == DRENCH_OK) status = run_exports_add(&folder->exports, next, why);
        if (status == DRENCH_OK) status = producer_checkpoint_if_due(making, why);
        if (status == DRENCH_OK && request->on_frame) request->on_frame(request->context, making->frames);
        frame_release(next);
        cache_drain_up_to(folder->drain, recording_progress_of(folder->file).bytes);
    }
    return status;
}

/* Nothing in the folder changes until the run is known to be able to carry on from what it holds. */
static drench_status produce(const run_request *request, run_folder *folder, producer *making, fault *why) {
    recording_progress held = folder->file ? recording_progress_of(folder->file) : (recording_progress){0};
    if (request->on_begin) request->on_begin(request->context, held.frames, held.checkpoint);
    bool has_more = held.frames <= scene_last_frame(request->wanted);
    making->file = folder->file;
    making->current = folder->wanted;
    drench_status status = has_more ? producer_wake(making, why) : DRENCH_OK;
    if (status == DRENCH_OK) status = run_folder_begin(folder, request->cancel, why);
    if (status != DRENCH_OK) return status;

    if (has_more) status = simulate(request, folder, making, why);
    fault ending;
    drench_status ended = run_folder_end(folder, making->world_failed ? why->message : NULL, &ending);
    if (ended == DRENCH_OK && (status == DRENCH_OK || making->world_failed)) ended = run_folder_export(folder, &ending);
    if (ended == DRENCH_OK) return status;
    if (status == DRENCH_OK || status == DRENCH_CANCELLED) *why = ending;
    return why->status;
}

drench_status run_into_folder(const run_request *request, run_outcome *out, fault *why) {
    static const record_plan EVERYTHING;
    run_folder folder = {.path = request->path,
                         .wanted = request->wanted,
                         .exports.quiet = !request->shows_exports,
                         .plan = request->plan ? request->plan : &EVERYTHING};
    machine_share memory = machine_share_begin();
    world_options options = {.workers = request->workers,
                             .cancel = request->cancel,
                             .particle_limit_name = LIMITS_PARTICLES_FLAG,
                             .reserve = machine_share_reserve,
                             .reserve_context = &memory};
    producer making = {.options = options};
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < request->export_count; i++)
        status = run_folder_want_exports(&folder, request->exports[i], why);
    if (status == DRENCH_OK) status = run_folder_claim(&folder, why);
    if (status == DRENCH_OK) status = produce(request, &folder, &making, why);
    *out = (run_outcome){run_folder_frames(&folder), folder.file != NULL, making.world_failed};
    producer_clear(&making);
    machine_share_end(&memory);
    run_folder_close(&folder);
    return status;
}
