/* The public world's edits and saved states. A saved state holds the scene, its files and the engine's own snapshot. */
#include "base/format/snapshot.h"
#include "scene/edit/edit.h"
#include "scene/host/files.h"
#include "scene/library/library_internal.h"

#include <string.h>

const char *drench_world_scene(const drench_world *handle) { return scene_resolved_json(handle->parsed); }

static drench_status edit(drench_world *handle, const char *patch, size_t length, scene_report *problems) {
    scene *next;
    drench_status status = scene_edit(handle->parsed, patch, length, NULL, &next, problems);
    if (status != DRENCH_OK) return status;
    fault why;
    status = world_edit(handle->sim, scene_definition(next), &why);
    scene_destroy(handle->parsed);
    handle->parsed = next;
    return library_note_change(handle, status, &why);
}

drench_status drench_world_edit(drench_world *handle, const char *patch, size_t length, drench_report **report) {
    drench_report *made = calloc(1, sizeof *made);
    drench_status status = made ? handle->failure.status : DRENCH_NO_MEMORY;
    host_state host = library_set_host_aside();
    if (made && status == DRENCH_OK) status = edit(handle, patch, length, &made->problems);
    library_restore_host(&host);
    library_hand_over(made, status, report);
    return status;
}

/* When it has been loaded, all but the list of files points into the saved bytes. */
typedef struct {
    const char *scene, *world;
    size_t scene_size, world_size;
    attachment *files;
    int file_count;
} saved_parts;

static void serialize_file(snapshot *state, attachment *file, int index) {
    size_t name_size = file->name ? strlen(file->name) + 1 : 0;
    snapshot_enter(state, "files.%d.", index);
    snapshot_text(state, "name", (const char **)&file->name, &name_size);
    snapshot_text(state, "bytes", (const char **)&file->bytes, &file->size);
    snapshot_expect(state, name_size > 0 && file->name[name_size - 1] == '\0', "name");
}

static void serialize(snapshot *state, void *context) {
    enum { MOST_FILES = 1 << 20 };
    saved_parts *parts = context;
    snapshot_text(state, "scene", &parts->scene, &parts->scene_size);
    snapshot_text(state, "world", &parts->world, &parts->world_size);
    snapshot_array(state, "files", SNAPSHOT_INTS(0, MOST_FILES), SNAPSHOT_ONE(parts->file_count));
    if (snapshot_is_loading(state)) {
        parts->files = calloc((size_t)parts->file_count + 1, sizeof *parts->files);
        snapshot_has_memory(state, parts->files != NULL);
    }
    for (int i = 0; parts->files && i < parts->file_count; i++) serialize_file(state, &parts->files[i], i);
}

static drench_status save(drench_world *handle) {
    fault why;
    void *engine;
    saved_parts parts = {.scene = scene_resolved_json(handle->parsed)};
    drench_status status = world_save(handle->sim, &engine, &parts.world_size, &why);
    if (status != DRENCH_OK) return status;
    parts.world = engine;
    parts.scene_size = strlen(parts.scene);
    parts.files = (attachment *)scene_attachments(handle->parsed, &parts.file_count);
    status = snapshot_save(serialize, &parts, &handle->saved, &handle->saved_size, &why);
    free(engine);
    return status;
}

drench_status drench_world_save(drench_world *handle, const void **bytes, size_t *size) {
    drench_status status = handle->failure.status;
    if (status == DRENCH_OK && !handle->saved) status = save(handle);
    *bytes = handle->saved;
    *size = handle->saved ? handle->saved_size : 0;
    return status;
}

typedef struct {
    const void *bytes;
    size_t size;
} saved_bytes;

static drench_status restore(drench_world *handle, const void *context, scene_report *problems, fault *why) {
    const saved_bytes *saved = context;
    saved_parts parts = {0};
    drench_status status = snapshot_load(serialize, &parts, saved->bytes, saved->size, why);
    const held_files held = {parts.files, parts.file_count};
    const scene_files files = {.load = held_files_load, .context = &held};
    if (status == DRENCH_OK)
        status = scene_parse_edited(parts.scene, parts.scene_size, &files, &handle->parsed, problems);
    free(parts.files);
    if (status != DRENCH_OK) return status;
    return world_restore(scene_definition(handle->parsed), &(world_options){.workers = handle->workers}, parts.world,
                         parts.world_size, &handle->sim, why);
}

drench_status drench_world_restore(const void *bytes, size_t size, int threads, drench_world **out,
                                   drench_report **report) {
    return library_create(restore, &(saved_bytes){bytes, size}, threads, out, report);
}
