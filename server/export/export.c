#include "base/format/json_parse.h"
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
static drench_status read_frame(exporter *self, int64_t number, export_frame *out, fault *why) {
    frame_release(out->bytes);
    drench_status status = recording_read_frame(self->file, number, &out->bytes, why);
    if (status == DRENCH_OK) {
        status = frame_view_read(&out->view, out->bytes, why);
        if (status == DRENCH_OK && out->view.tensors.count > 0) return DRENCH_OK;
        if (status == DRENCH_INVALID && self->format->write_frame) return DRENCH_OK; /* which only copies it */
    }
    frame_release(out->bytes);
    out->bytes = NULL;
    if (status != DRENCH_INVALID) return status;
    if (self->damaged++ == 0) self->first_damage = *why;
    return DRENCH_OK;
}

static bool is_within(const exporter *self, int64_t number) {
    return number < self->stored && self->damaged < MAX_DAMAGED_FRAMES;
}

static drench_status find_first_frame(exporter *self, fault *why) {
    drench_status status = DRENCH_OK;
    for (int64_t number = 0; status == DRENCH_OK && !self->first.bytes && is_within(self, number); number++)
        status = read_frame(self, number, &self->first, why);
    if (status != DRENCH_OK || self->first.bytes || self->format->write_frame) return status;
    if (self->damaged) return fault_set(why, DRENCH_INVALID, "%s", self->first_damage.message);
    return fault_set(why, DRENCH_INVALID, "the recording has no %s to export",
                     self->stored ? "tensors, but only stats, so there is nothing" : "frames");
}

/* ---- The scene ---- */

static drench_status read_scene(exporter *self, fault *why) {
    const char *text = NULL;
    if (recording_scene(self->file, &text, why) != DRENCH_OK) return why->status;
    scene_report report = {0};
    drench_status status = scene_parse_edited(
        text, strlen(text), &(scene_files){.load = recording_load_file, .context = self->file}, &self->parsed, &report);
    if (status != DRENCH_OK && status != DRENCH_NO_MEMORY && report.error_count > 0)
        status = fault_set(why, DRENCH_INVALID, "the recorded scene cannot be read: %s: %s", report.errors->pointer,
                           report.errors->detail);
    else if (status != DRENCH_OK)
        status = fault_no_memory(why, "the recorded scene");
    scene_report_clear(&report);
    return status;
}

/* An edit may have given liquid to a scene that began with none. */
static bool has_had_liquid(const exporter *self) {
    if (world_def_has_liquid(scene_definition(self->parsed))) return true;
    char *text = NULL;
    fault ignored;
    recording_read_stats(self->file, self->stored - 1, &text, &ignored);
    cJSON *stats = json_parse(text);
    const cJSON *liquid = cJSON_GetObjectItemCaseSensitive(stats, "liquid");
    bool is_dry = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(liquid, "emitted")) == 0;
    cJSON_Delete(stats);
    free(text);
    return !is_dry;
}

static drench_status build_shapes(exporter *self, fault *why) {
    drench_status status = read_scene(self, why);
    if (status != DRENCH_OK) return status;
    unsigned kinds = self->format->things & (has_had_liquid(self) ? THING_ANY : ~(unsigned)THING_LIQUID);
    status = shape_set_build(&self->set, scene_definition(self->parsed), kinds, &self->first.view, why);
    if (status != DRENCH_OK) return status;
    bool has_content =
        self->set.things.count > 0 && (self->set.things.at->kind != THING_OBSTACLE || !self->set.lacking[0]);
    if (has_content) return DRENCH_OK;
    if (!self->set.lacking[0]) return refuse_empty_scene(self->format, why);
    return refuse_lack(self->format, self->set.lacking, why);
}

/* ---- The exporter ---- */

drench_status export_open(const export_format *format, recording *file, exporter **out, fault *why) {
    exporter *self = *out = calloc(1, sizeof *self);
    if (!self) return fault_no_memory(why, "an export");
    self->format = format;
    self->file = file;
    self->stored = recording_progress_of(file).frames;
    self->every = int_max(recording_plan(file)->every, 1);
    drench_status status = find_first_frame(self, why);
    if (status == DRENCH_OK && format->things) status = build_shapes(self, why);
    if (status == DRENCH_OK) return status;
    export_close(self);
    *out = NULL;
    return status;
}

bool export_has_scratch(const exporter *self) { return self->store != NULL; }

void export_close(exporter *self) {
    if (!self) return;
    spool_destroy(self->store);
    shape_set_free(&self->set);
    frame_release(self->first.bytes);
    frame_release(self->later.bytes);
    frame_view_free(&self->first.view);
    frame_view_free(&self->later.view);
    scene_destroy(self->parsed);
    free(self);
}

static drench_status write_frame(exporter *self, const export_frame *next, fault *why) {
    self->now = next;
    self->number = frame_number(next->bytes);
    drench_status status = shape_set_load_frame(&self->set, &next->view, self->number, why);
    if (status == DRENCH_OK && self->written == 0 && self->format->begin) status = self->format->begin(self, why);
    if (status == DRENCH_OK) status = self->format->add_frame(self, why);
    if (status == DRENCH_OK && self->store) status = spool_check(self->store, why);
    self->written++;
    return status;
}

drench_status export_write(exporter *self, export_output *output, export_watcher watcher, fault *why) {
    if (!self->first.bytes) return DRENCH_OK;
    self->output = output;
    drench_status status = write_frame(self, &self->first, why);
    for (int64_t number = self->number + 1; status == DRENCH_OK && is_within(self, number); number++) {
        status = watcher.carry_on(watcher.context, number, self->stored) ? read_frame(self, number, &self->later, why)
                                                                         : fault_set(why, DRENCH_CANCELLED, "stopped");
        if (status == DRENCH_OK && self->later.bytes) status = write_frame(self, &self->later, why);
    }
    if (status == DRENCH_OK && self->format->end) status = self->format->end(self, why);
    export_output_abandon(output);
    return status;
}

drench_status export_outcome_of(const exporter *self, export_outcome *out, fault *why) {
    *out = (export_outcome){self->written, self->set.lacking};
    if (self->damaged == 0) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "%s: %" PRId64 " of %" PRId64 " frames were exported",
                     self->first_damage.message, self->written, self->stored);
}
