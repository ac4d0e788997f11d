#include "session/producer/takeover.h"

#include "base/format/json_parse.h"
#include "record/frame_view.h"
#include "scene/json/json.h"
#include "world/adopt.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A recorded frame, and what it shows. */
typedef struct {
    frame *source;
    frame_view view;
    shown_frame shown;
    shown_cloth *cloths;
} reading;

static double number_at(const cJSON *object, const char *key) { return cJSON_GetNumberValue(json_member(object, key)); }

/* NULL unless the frame has it, with that type and shape. */
static const void *find_tensor(const reading *held, const char *name, tensor_type type, int64_t rows, int columns) {
    const frame_tensor *found = frame_view_find(&held->view, name);
    const bool fits =
        found && found->info.type == type && found->info.shape[0] == rows && found->info.shape[1] == columns;
    return fits ? found->data : NULL;
}

static const void *find_cloth_tensor(const reading *held, const world *sim, const char *cloth_name, const char *kind) {
    char name[TENSOR_NAME_SIZE];
    (void)snprintf(name, sizeof name, "cloths.%s.%s", cloth_name, kind);
    for (int i = 0; i < world_tensor_count(sim); i++) {
        const tensor_info own = world_tensor_info(sim, i);
        if (strcmp(own.name, name) == 0) return find_tensor(held, name, own.type, own.shape[0], (int)own.shape[1]);
    }
    return NULL;
}

static bool show_liquid(reading *held, const cJSON *stats) {
    const double particles = number_at(stats, "particles");
    if (!(particles >= 0 && particles <= INT32_MAX)) return false;
    shown_frame *shown = &held->shown;
    shown->stats = (world_stats){.frame = frame_number(held->source),
                                 .particles = (int)particles,
                                 .initial = number_at(stats, "initial"),
                                 .emitted = number_at(stats, "emitted"),
                                 .drained = number_at(stats, "drained")};
    shown->position = find_tensor(held, "liquid.position", TENSOR_F32, (int)particles, 3);
    shown->velocity = find_tensor(held, "liquid.velocity", TENSOR_F32, (int)particles, 3);
    shown->id = find_tensor(held, "liquid.id", TENSOR_I64, (int)particles, 0);
    return particles == 0 || (shown->position && shown->velocity);
}

static bool show_cloth(reading *held, const world *sim, int index, const cJSON *stats) {
    const char *name = world_definition(sim)->cloths[index].name;
    shown_cloth *shown = &held->cloths[index];
    *shown = (shown_cloth){.position = find_cloth_tensor(held, sim, name, "position"),
                           .velocity = find_cloth_tensor(held, sim, name, "velocity"),
                           .wetness = find_cloth_tensor(held, sim, name, "wetness"),
                           .absorbed = fmax(number_at(json_member(stats, name), "absorbed"), 0)};
    return shown->position && shown->velocity && (shown->wetness || shown->absorbed == 0);
}

/* Whether the frame shows all that a world can be put into. A job's `record` may have left some of it out. */
static bool show_all(reading *held, const world *sim, const cJSON *stats) {
    bool whole = show_liquid(held, json_member(stats, "liquid"));
    for (int i = 0; whole && i < world_definition(sim)->cloth_count; i++)
        whole = show_cloth(held, sim, i, json_member(stats, "cloths"));
    return whole;
}

/* DRENCH_NOT_FOUND for a frame that a rolling recording has dropped. Rows are in order of id. */
static drench_status read_frame(recording *file, int64_t number, reading *held, int64_t *unused_id, fault *why) {
    frame_release(held->source);
    drench_status status = recording_read_frame(file, number, &held->source, why);
    if (status == DRENCH_OK) status = frame_view_read(&held->view, held->source, why);
    const frame_tensor *ids = status == DRENCH_OK ? frame_view_find(&held->view, "liquid.id") : NULL;
    if (!ids || ids->info.type != TENSOR_I64 || ids->info.shape[0] == 0) return status;
    const int64_t highest = ((const int64_t *)ids->data)[ids->info.shape[0] - 1];
    if (highest >= *unused_id && highest < INT64_MAX / 2) *unused_id = highest + 1;
    return status;
}

static bool is_cancelled(const world_options *options) { return options->cancel && atomic_load(options->cancel); }

/* Leaves `held` without a source if there is no such frame. */
static drench_status find_latest(recording *file, int64_t first, int64_t last, const world_options *options,
                                 const world *sim, reading *held, fault *why) {
    for (int64_t number = last; number >= first; number--) {
        if (is_cancelled(options)) return fault_set(why, DRENCH_CANCELLED, "stopped");
        drench_status status = read_frame(file, number, held, &held->shown.unused_id, why);
        if (status == DRENCH_NOT_FOUND) continue;
        if (status != DRENCH_OK) return status;
        cJSON *stats = json_parse(frame_stats(held->source));
        if (!stats) return fault_no_memory(why, "a frame's stats");
        const bool whole = show_all(held, sim, stats);
        cJSON_Delete(stats);
        if (whole) return DRENCH_OK;
    }
    frame_release(held->source);
    held->source = NULL;
    return DRENCH_OK;
}

/* The ledger counts the ids that sources have used, but not those of drips from cloth, which may have come and gone. A
 * damaged frame shows none. */
static drench_status find_used_ids(recording *file, int64_t first, const world_options *options, shown_frame *shown,
                                   fault *why) {
    reading earlier = {0};
    drench_status status = DRENCH_OK;
    for (int64_t number = first; status == DRENCH_OK && number < shown->stats.frame; number++) {
        status = is_cancelled(options) ? fault_set(why, DRENCH_CANCELLED, "stopped")
                                       : read_frame(file, number, &earlier, &shown->unused_id, why);
        if (status == DRENCH_NOT_FOUND || status == DRENCH_INVALID) status = DRENCH_OK;
    }
    frame_release(earlier.source);
    frame_view_free(&earlier.view);
    return status;
}

drench_status takeover_adopt_latest(recording *file, int64_t first, int64_t last, const world_options *options,
                                    world **sim, fault *why) {
    const int cloth_count = world_definition(*sim)->cloth_count;
    reading held = {.cloths = calloc((size_t)cloth_count + 1, sizeof *held.cloths)};
    if (!held.cloths) return fault_no_memory(why, "a frame's cloths");
    held.shown.cloths = held.cloths;
    drench_status status = find_latest(file, first, last, options, *sim, &held, why);
    if (status == DRENCH_OK && held.source) {
        const bool may_have_dripped = cloth_count > 0 && held.shown.stats.initial + held.shown.stats.emitted > 0;
        if (may_have_dripped) status = find_used_ids(file, first, options, &held.shown, why);
        if (status == DRENCH_OK) status = world_adopt(sim, options, &held.shown, why);
        if (status == DRENCH_INVALID)
            fault_set(why, status, "the recorded frame %" PRId64 " is damaged, so the run cannot go on from it",
                      frame_number(held.source));
    }
    frame_release(held.source);
    frame_view_free(&held.view);
    free(held.cloths);
    return status;
}
