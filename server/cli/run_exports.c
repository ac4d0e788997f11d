#include "cli/run_exports.h"

#include "cli/export.h"
#include "record/frame_view.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>

static drench_status want(run_exports *all, const char *folder, const export_format *format, fault *why) {
    for (int i = 0; i < all->count; i++)
        if (all->each[i].format == format) return DRENCH_OK;
    run_export *added = &all->each[all->count++];
    added->format = format;
    return folder_join(added->path, folder, format->name, why);
}

drench_status run_exports_want(run_exports *all, const char *folder, const char *names, const world_def *def,
                               fault *why) {
    static const char SEPARATORS[] = ", ";
    drench_status status = DRENCH_OK;
    while (status == DRENCH_OK && *names) {
        size_t length = strcspn(names, SEPARATORS);
        const export_format *format = NULL;
        status = export_format_find(names, length, &format, why);
        if (status == DRENCH_OK && def) status = export_check_run(format, def, all->plan, why);
        if (status == DRENCH_OK) status = want(all, folder, format, why);
        names += length + strspn(names + length, SEPARATORS);
    }
    return status;
}

static bool is_taken(const run_export *output) {
    DIR *listing = opendir(output->path);
    if (!listing) return errno == ENOTDIR;
    const struct dirent *entry = readdir(listing);
    while (entry && fnmatch(output->format->files, entry->d_name, 0) != 0) entry = readdir(listing);
    bool found = entry != NULL;
    closedir(listing);
    return found;
}

const char *run_exports_find_taken(const run_exports *all) {
    for (int i = 0; i < all->count; i++)
        if (is_taken(&all->each[i])) return all->each[i].path;
    return NULL;
}

/* A file of the whole run is the run's own, as stats.csv is, and is replaced when the run is made longer. */
static drench_status export_stored(const run_exports *all, const run_export *output, recording *file, fault *why) {
    export_request request = {output->format, output->path, SINK_REPLACE_GROWING, all->quiet, all->stop};
    return export_stored_frames(file, &request, why);
}

drench_status run_exports_begin(run_exports *all, recording *file, fault *why) {
    drench_status status = DRENCH_OK;
    for (run_export *output = all->each; status == DRENCH_OK && output < all->each + all->count; output++) {
        status = folder_lock_take(output->path, &output->lock, why);
        if (status == DRENCH_OK && file && output->format->write_frame) status = export_stored(all, output, file, why);
    }
    return status;
}

drench_status run_exports_add(run_exports *all, const frame *next, fault *why) {
    if (all->count == 0) return DRENCH_OK;
    frame_view view = {0};
    drench_status status = frame_view_read(&view, next, why);
    bool has_tensors = view.tensors.count > 0;
    frame_view_free(&view);
    for (const run_export *output = all->each; status == DRENCH_OK && output < all->each + all->count; output++)
        if (has_tensors && output->format->write_frame)
            status = output->format->write_frame(&(export_sink){.folder = output->path}, next, why);
    return status;
}

drench_status run_exports_end(run_exports *all, recording *file, fault *why) {
    drench_status status = DRENCH_OK;
    for (const run_export *output = all->each; status == DRENCH_OK && output < all->each + all->count; output++)
        if (!output->format->write_frame) status = export_stored(all, output, file, why);
    return status;
}

void run_exports_close(run_exports *all) {
    for (int i = 0; i < all->count; i++) folder_unlock(all->each[i].lock);
}
