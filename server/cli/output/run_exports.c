#include "cli/output/run_exports.h"

#include "cli/output/export.h"
#include "cli/output/written_files.h"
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
    all->folder = folder;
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

static drench_status export_stored(const run_exports *all, const run_export *output, export_policy policy,
                                   recording *file, fault *why) {
    export_request request = {output->format, output->path, policy, all->folder, all->quiet || policy == EXPORT_ADOPT,
                              all->stop};
    return export_stored_frames(file, &request, why);
}

static drench_status take_lock(run_export *output, fault *why) {
    return output->lock ? DRENCH_OK : folder_lock_take(output->path, &output->lock, why);
}

static bool has_unlisted_file(const run_exports *all, const run_export *output) {
    DIR *listing = output->format->growing ? opendir(output->path) : NULL;
    if (!listing) return false;
    bool found = false;
    char path[PATH_MAX];
    for (const struct dirent *entry; !found && (entry = readdir(listing));)
        found = fnmatch(output->format->growing, entry->d_name, 0) == 0 &&
                folder_join(path, output->path, entry->d_name, &(fault){0}) == DRENCH_OK &&
                !written_files_may_replace(all->folder, path);
    closedir(listing);
    return found;
}

drench_status run_exports_adopt(run_exports *all, recording *file, fault *why) {
    for (run_export *output = all->each; output < all->each + all->count; output++) {
        if (!has_unlisted_file(all, output)) continue;
        drench_status status = take_lock(output, why);
        if (status != DRENCH_OK) return status;
        status = export_stored(all, output, EXPORT_ADOPT, file, why);
        /* A recording that cannot be exported yet vouches for no file, but may still grow. */
        if (status != DRENCH_OK && status != DRENCH_INVALID) return status;
    }
    return DRENCH_OK;
}

drench_status run_exports_begin(run_exports *all, recording *file, fault *why) {
    drench_status status = DRENCH_OK;
    for (run_export *output = all->each; status == DRENCH_OK && output < all->each + all->count; output++) {
        status = take_lock(output, why);
        if (status == DRENCH_OK && file && output->format->write_frame)
            status = export_stored(all, output, EXPORT_UPDATE, file, why);
    }
    return status;
}

drench_status run_exports_add(run_exports *all, const frame *next, fault *why) {
    if (all->count == 0) return DRENCH_OK;
    frame_view view = {0};
    drench_status status = frame_view_read(&view, next, why);
    bool has_tensors = view.tensors.count > 0;
    frame_view_free(&view);
    for (const run_export *output = all->each; status == DRENCH_OK && output < all->each + all->count; output++) {
        if (!has_tensors || !output->format->write_frame) continue;
        export_output files = export_folder_following(output->path);
        status = output->format->write_frame(&files, next, why);
    }
    return status;
}

drench_status run_exports_end(run_exports *all, recording *file, fault *why) {
    drench_status status = DRENCH_OK;
    for (const run_export *output = all->each; status == DRENCH_OK && output < all->each + all->count; output++)
        if (!output->format->write_frame) status = export_stored(all, output, EXPORT_UPDATE, file, why);
    return status;
}

void run_exports_close(run_exports *all) {
    for (int i = 0; i < all->count; i++) folder_unlock(all->each[i].lock);
}
