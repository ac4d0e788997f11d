#include "base/json_parse.h"
#include "export/export_internal.h"

#include <inttypes.h>
#include <string.h>

/* Past this many, the rest of the file is taken to be lost too. */
enum { MAX_DAMAGED_FRAMES = 1000 };

const export_format *const EXPORT_FORMATS[EXPORT_FORMAT_COUNT] = {
    &EXPORT_SAFETENSORS, &EXPORT_NPZ, &EXPORT_VTK, &EXPORT_USD, &EXPORT_PLY, &EXPORT_OBJ, &EXPORT_PC2};

drench_status export_format_find(const char *name, size_t length, const export_format **out, fault *why) {
    for (int i = 0; i < EXPORT_FORMAT_COUNT; i++) {
        *out = EXPORT_FORMATS[i];
        if (strlen((*out)->name) == length && strncmp((*out)->name, name, length) == 0) return DRENCH_OK;
    }
    return fault_set(why, DRENCH_INVALID, "unknown format \"%.*s\": choose " EXPORT_FORMAT_NAMES, (int)length, name);
}

static drench_status refuse_empty_scene(const export_format *format, fault *why) {
    return fault_set(why, DRENCH_INVALID, "the format %s holds %s, and the scene has none", format->name,
                     format->things == THING_CLOTH ? "cloth" : "liquid, cloth and obstacles");
}

static drench_status refuse_lack(const export_format *format, const char *tensor, fault *why) {
    return fault_set(why, DRENCH_INVALID, "the format %s needs %s, which the job's \"record\" leaves out", format->name,
                     tensor);
}

drench_status export_check_run(const export_format *format, const world_def *def, const record_plan *plan, fault *why) {
    if (!format->things) return strcmp(plan->tensors, ",") != 0 ? DRENCH_OK : refuse_lack(format, "a tensor", why);
    char needed[TENSOR_NAME_SIZE] = "";
    if (format->things & THING_LIQUID && world_def_has_liquid(def)) snprintf(needed, sizeof needed, "liquid.position");
    for (int i = 0; i < def->cloth_count && !(needed[0] && record_plan_keeps_tensor(plan, needed)); i++)
        snprintf(needed, sizeof needed, "cloths.%s.position", def->cloths[i].name);
    if (needed[0]) return record_plan_keeps_tensor(plan, needed) ? DRENCH_OK : refuse_lack(format, needed, why);
    return format->things & THING_OBSTACLE && def->obstacle_count > 0 ? DRENCH_OK : refuse_empty_scene(format, why);
}

/* ---- Frames ---- */

/* Leaves out->bytes NULL for a frame that is damaged, or was recorded without tensors. */
static drench_status read_frame(export_job *job, int64_t number, export_frame *out, fault *why) {
    frame_release(out->bytes);
    drench_status status = recording_read_frame(job->file, number, &out->bytes, why);
    if (status == DRENCH_OK) {
        status = frame_view_read(&out->view, out->bytes, why);
        if (status == DRENCH_OK && out->view.tensors.count > 0) return DRENCH_OK;
        if (status == DRENCH_INVALID && job->format->write_frame) return DRENCH_OK; /* which only copies it */
    }
    frame_release(out->bytes);
    out->bytes = NULL;
    if (status != DRENCH_INVALID) return status;
    if (job->damaged++ == 0) job->first_damage = *why;
    return DRENCH_OK;
}

static bool is_within(const export_job *job, int64_t number) {
    return number < job->stored && job->damaged < MAX_DAMAGED_FRAMES;
}

static drench_status find_first_frame(export_job *job, fault *why) {
    drench_status status = DRENCH_OK;
    for (int64_t number = 0; status == DRENCH_OK && !job->first.bytes && is_within(job, number); number++)
        status = read_frame(job, number, &job->first, why);
    if (status != DRENCH_OK || job->first.bytes || job->format->write_frame) return status;
    if (job->damaged) return fault_set(why, DRENCH_INVALID, "%s", job->first_damage.message);
    return fault_set(why, DRENCH_INVALID, "the recording has no %s to export",
                     job->stored ? "tensors, but only stats, so there is nothing" : "frames");
}

/* ---- The scene ---- */

static drench_status read_scene(export_job *job, fault *why) {
    const char *text = NULL;
    if (recording_scene(job->file, &text, why) != DRENCH_OK) return why->status;
    scene_report report = {0};
    drench_status status = scene_parse_edited(
        text, strlen(text), &(scene_files){.load = recording_load_file, .context = job->file}, &job->parsed, &report);
    if (status != DRENCH_OK && status != DRENCH_NO_MEMORY && report.error_count > 0)
        status = fault_set(why, DRENCH_INVALID, "the recorded scene cannot be read: %s: %s", report.errors->pointer,
                           report.errors->detail);
    else if (status != DRENCH_OK)
        status = fault_no_memory(why, "the recorded scene");
    scene_report_clear(&report);
    return status;
}

/* An edit may have given liquid to a scene that began with none. */
static bool has_had_liquid(const export_job *job) {
    if (world_def_has_liquid(scene_definition(job->parsed))) return true;
    char *text = NULL;
    fault ignored;
    recording_read_stats(job->file, job->stored - 1, &text, &ignored);
    cJSON *stats = json_parse(text);
    const cJSON *liquid = cJSON_GetObjectItemCaseSensitive(stats, "liquid");
    bool is_dry = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(liquid, "emitted")) == 0;
    cJSON_Delete(stats);
    free(text);
    return !is_dry;
}

static drench_status set_stage(export_job *job, fault *why) {
    drench_status status = read_scene(job, why);
    if (status != DRENCH_OK) return status;
    unsigned kinds = job->format->things & (has_had_liquid(job) ? THING_ANY : ~(unsigned)THING_LIQUID);
    status = stage_build(&job->set, scene_definition(job->parsed), kinds, &job->first.view, why);
    if (status != DRENCH_OK) return status;
    bool has_content =
        job->set.things.count > 0 && (job->set.things.at->kind != THING_OBSTACLE || !job->set.lacking[0]);
    if (has_content) return DRENCH_OK;
    if (!job->set.lacking[0]) return refuse_empty_scene(job->format, why);
    return refuse_lack(job->format, job->set.lacking, why);
}

/* ---- The job ---- */

drench_status export_open(const export_format *format, recording *file, export_job **out, fault *why) {
    export_job *job = *out = calloc(1, sizeof *job);
    if (!job) return fault_no_memory(why, "an export");
    job->format = format;
    job->file = file;
    job->stored = recording_progress_of(file).frames;
    job->every = int_max(recording_plan(file)->every, 1);
    drench_status status = find_first_frame(job, why);
    if (status == DRENCH_OK && format->things) status = set_stage(job, why);
    if (status == DRENCH_OK) return status;
    export_close(job);
    *out = NULL;
    return status;
}

bool export_has_scratch(const export_job *job) { return job->store != NULL; }

void export_close(export_job *job) {
    if (!job) return;
    spool_destroy(job->store);
    stage_free(&job->set);
    frame_release(job->first.bytes);
    frame_release(job->later.bytes);
    frame_view_free(&job->first.view);
    frame_view_free(&job->later.view);
    scene_destroy(job->parsed);
    free(job);
}

static drench_status write_frame(export_job *job, const export_frame *next, fault *why) {
    job->now = next;
    job->number = frame_number(next->bytes);
    drench_status status = stage_show(&job->set, &next->view, job->number, why);
    if (status == DRENCH_OK && job->written == 0 && job->format->begin) status = job->format->begin(job, why);
    if (status == DRENCH_OK) status = job->format->add_frame(job, why);
    if (status == DRENCH_OK && job->store) status = spool_check(job->store, why);
    job->written++;
    return status;
}

drench_status export_write(export_job *job, export_sink *sink, export_watcher watcher, fault *why) {
    if (!job->first.bytes) return DRENCH_OK;
    job->sink = sink;
    drench_status status = write_frame(job, &job->first, why);
    for (int64_t number = job->number + 1; status == DRENCH_OK && is_within(job, number); number++) {
        status = watcher.carry_on(watcher.context, number, job->stored) ? read_frame(job, number, &job->later, why)
                                                                        : fault_set(why, DRENCH_CANCELLED, "stopped");
        if (status == DRENCH_OK && job->later.bytes) status = write_frame(job, &job->later, why);
    }
    if (status == DRENCH_OK && job->format->end) status = job->format->end(job, why);
    sink_abandon(sink);
    return status;
}

drench_status export_outcome_of(const export_job *job, export_outcome *out, fault *why) {
    *out = (export_outcome){job->written, job->set.lacking};
    if (job->damaged == 0) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "%s: %" PRId64 " of %" PRId64 " frames were exported",
                     job->first_damage.message, job->written, job->stored);
}
