/* The public world and its tensors: a scene, a pool and a world, behind include/drench/drench.h. */
#include "scene/json/findings.h"
#include "scene/library/library_internal.h"
#include "scene/output/size.h"
#include "scene/text/c_locale.h"

#include <stdlib.h>
#include <string.h>

host_state library_set_host_aside(void) {
    host_state host = {.locale = c_locale_enter()};
    fegetenv(&host.floats);
    fesetenv(FE_DFL_ENV);
    return host;
}

void library_restore_host(const host_state *host) {
    fesetenv(&host->floats);
    c_locale_restore(host->locale);
}

const char *drench_version(void) { return DRENCH_VERSION; }

static void note_frame(drench_world *handle) {
    handle->frame = world_stats_of(handle->sim).frame;
    for (int i = 0; i < handle->tensor_count; i++)
        handle->tensors[i] = (drench_tensor){handle->sim, i, world_tensor_info(handle->sim, i)};
}

drench_status library_note_change(drench_world *handle, drench_status status, const fault *why) {
    free(handle->stats);
    free(handle->saved);
    handle->saved = handle->stats = NULL;
    if (status == DRENCH_OK) {
        note_frame(handle);
    } else {
        fault_set(&handle->failure, status, "%s", why->message);
        handle->tensor_count = 0;
    }
    return status;
}

static drench_status start(drench_world *handle, library_builder *build, const void *context, int threads,
                           scene_report *problems, fault *why) {
    if (threads < 0 || threads > POOL_MAX_THREADS)
        return fault_set(why, DRENCH_INVALID, "threads must be from 0 to %d, not %d", POOL_MAX_THREADS, threads);
    drench_status status = pool_create(threads, &handle->workers, why);
    if (status == DRENCH_OK) status = build(handle, context, problems, why);
    if (status != DRENCH_OK) return status;
    handle->tensor_count = world_tensor_count(handle->sim);
    handle->tensors = calloc((size_t)handle->tensor_count, sizeof *handle->tensors);
    if (!handle->tensors) return fault_no_memory(why, "the list of tensors");
    note_frame(handle);
    return DRENCH_OK;
}

/* A failure always has an error in the report. */
static drench_status explain(drench_status status, const fault *why, scene_report *problems) {
    if (status == DRENCH_OK || problems->error_count > 0) return status;
    findings found = {.report = problems};
    findings_error(&found, NULL, "%s", why->message);
    return found.out_of_memory ? DRENCH_NO_MEMORY : status;
}

static drench_status note_size(const drench_world *handle, drench_report *report) {
    cJSON *size = size_json(handle->parsed);
    report->size = size ? cJSON_PrintUnformatted(size) : NULL;
    cJSON_Delete(size);
    return report->size ? DRENCH_OK : DRENCH_NO_MEMORY;
}

void library_hand_over(drench_report *made, drench_status status, drench_report **report) {
    bool tells = report && (status == DRENCH_OK || drench_report_error_count(made) > 0);
    if (report) *report = tells ? made : NULL;
    if (!tells) drench_report_destroy(made);
}

drench_status library_create(library_builder *build, const void *context, int threads, drench_world **out,
                             drench_report **report) {
    drench_world *handle = calloc(1, sizeof *handle);
    drench_report *made = calloc(1, sizeof *made);
    drench_status status = DRENCH_NO_MEMORY;
    fault why = {.message = "out of memory for the scene"};
    host_state host = library_set_host_aside();
    if (handle && made)
        status = explain(start(handle, build, context, threads, &made->problems, &why), &why, &made->problems);
    if (status == DRENCH_OK && report) status = note_size(handle, made);
    library_restore_host(&host);
    *out = status == DRENCH_OK ? handle : NULL;
    if (!*out) drench_world_destroy(handle);
    library_hand_over(made, status, report);
    return status;
}

typedef struct {
    const char *folder, *json;
    size_t length;
} scene_text;

static drench_status build_from_text(drench_world *handle, const void *context, scene_report *problems, fault *why) {
    const scene_text *text = context;
    const scene_files files = {.load = scene_load_from_folder, .context = text->folder};
    drench_status status =
        scene_parse_with(text->json, text->length, NULL, 0, text->folder ? &files : NULL, &handle->parsed, problems);
    if (status != DRENCH_OK) return status;
    return world_create(scene_definition(handle->parsed), &(world_options){.workers = handle->workers}, &handle->sim,
                        why);
}

drench_status drench_world_create(const char *json, size_t length, int threads, drench_world **out,
                                  drench_report **report) {
    return drench_world_create_in(NULL, json, length, threads, out, report);
}

drench_status drench_world_create_in(const char *folder, const char *json, size_t length, int threads,
                                     drench_world **out, drench_report **report) {
    return library_create(build_from_text, &(scene_text){folder, json, length}, threads, out, report);
}

void drench_world_destroy(drench_world *handle) {
    if (!handle) return;
    world_destroy(handle->sim);
    pool_destroy(handle->workers);
    scene_destroy(handle->parsed);
    free(handle->tensors);
    free(handle->stats);
    free(handle->saved);
    free(handle);
}

drench_status drench_world_advance(drench_world *handle) {
    if (handle->failure.status != DRENCH_OK) return handle->failure.status;
    fault why = {0};
    host_state host = library_set_host_aside();
    drench_status status = library_note_change(handle, world_advance(handle->sim, &why), &why);
    library_restore_host(&host);
    return status;
}

const char *drench_world_failure(const drench_world *handle) { return handle->failure.message; }

int64_t drench_world_frame(const drench_world *handle) { return handle->frame; }

int64_t drench_world_last_frame(const drench_world *handle) {
    host_state host = library_set_host_aside();
    int64_t last = scene_last_frame(handle->parsed);
    library_restore_host(&host);
    return last;
}

drench_status drench_world_stats(drench_world *handle, const char **json) {
    *json = NULL;
    if (handle->failure.status != DRENCH_OK) return handle->failure.status;
    host_state host = library_set_host_aside();
    if (!handle->stats) handle->stats = scene_stats_json(handle->sim);
    library_restore_host(&host);
    *json = handle->stats;
    return *json ? DRENCH_OK : DRENCH_NO_MEMORY;
}

int drench_world_tensor_count(const drench_world *handle) { return handle->tensor_count; }

const drench_tensor *drench_world_tensor(const drench_world *handle, int index) {
    return index >= 0 && index < handle->tensor_count ? &handle->tensors[index] : NULL;
}

const drench_tensor *drench_world_find_tensor(const drench_world *handle, const char *name) {
    for (int i = 0; i < handle->tensor_count; i++)
        if (strcmp(handle->tensors[i].info.name, name) == 0) return &handle->tensors[i];
    return NULL;
}

const char *drench_tensor_name(const drench_tensor *tensor) { return tensor->info.name; }

drench_type drench_tensor_type(const drench_tensor *tensor) {
    static const drench_type TYPES[] = {
        [TENSOR_F32] = DRENCH_F32, [TENSOR_I32] = DRENCH_I32, [TENSOR_I64] = DRENCH_I64};
    return TYPES[tensor->info.type];
}

int drench_tensor_rank(const drench_tensor *tensor) { return tensor->info.rank; }

int64_t drench_tensor_extent(const drench_tensor *tensor, int axis) {
    return axis >= 0 && axis < tensor->info.rank ? tensor->info.shape[axis] : -1;
}

size_t drench_tensor_bytes(const drench_tensor *tensor) { return tensor->info.bytes; }

drench_status drench_tensor_read(const drench_tensor *tensor, void *out, size_t capacity) {
    if (!tensor) return DRENCH_NOT_FOUND;
    if (tensor->info.bytes == 0) return DRENCH_OK;
    size_t alignment = tensor->info.type == TENSOR_I64 ? _Alignof(int64_t) : _Alignof(float);
    if (!out || capacity < tensor->info.bytes || (uintptr_t)out % alignment != 0) return DRENCH_INVALID;
    host_state host = library_set_host_aside();
    world_tensor_read(tensor->sim, tensor->index, out);
    library_restore_host(&host);
    return DRENCH_OK;
}
