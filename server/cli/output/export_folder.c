#include "cli/output/export_folder.h"

#include "cli/output/written_files.h"
#include "cli/terminal/message.h"
#include "record/disk/folder.h"
#include "record/disk/system_fault.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static bool is_growing(const export_folder *folder, const char *name) {
    return folder->format->growing && fnmatch(folder->format->growing, name, 0) == 0;
}

static bool is_tracked(const export_folder *folder, const char *name) {
    return folder->policy == EXPORT_UPDATE && is_growing(folder, name);
}

static int compare_found(const void *a, const void *b) {
    return strcmp(((const export_found *)a)->name, ((const export_found *)b)->name);
}

/* ---- Writing ---- */

static drench_status refuse_other_data(const char *path, fault *why) {
    return fault_set(why, DRENCH_INVALID, "%s already holds other data: move it, or choose another folder", path);
}

/* Nothing tells a file that the user has changed from one that another release computed in another way. */
static void tell_kept(const char *path, int others) {
    if (others == 0)
        message_line(stderr, "%s has been changed or is from another release, and is left as it is", path);
    else
        message_line(stderr, "%s and %d more have been changed or are from another release, and are left as they are",
                     path, others);
}

static bool may_replace(const export_folder *folder, const char *name) {
    return folder->policy == EXPORT_REPLACE &&
           !(folder->format->is_source && folder->format->is_source(folder->path, name));
}

static void mark_exported(export_folder *folder, const char *name) {
    if (folder->found.count == 0) return;
    export_found *found = bsearch(&(export_found){.name = (char *)name}, folder->found.at, (size_t)folder->found.count,
                                  sizeof *found, compare_found);
    if (found) found->is_exported = true;
}

static drench_status hold_back(export_folder *folder, const char *path, fault *why) {
    char *name = strdup(basename(path));
    if (name && list_push(&folder->waiting, name)) return DRENCH_OK;
    free(name);
    whole_file_discard(path);
    return fault_no_memory(why, "an export");
}

/* A sequence's many files are not synced, since the recording can give them again: one that a power cut left short is
 * completed by the next export. */
static drench_status take_file(void *context, whole_file *file, fault *why) {
    export_folder *folder = context;
    const char *path = file->path, *name = basename(path);
    bool grows = is_growing(folder, name);
    drench_status status = whole_file_close(file, grows ? WHOLE_FILE_DURABLE : WHOLE_FILE_CACHED, why);
    if (status != DRENCH_OK) return status;
    if (folder->policy == EXPORT_ADOPT) {
        if (grows) return written_files_adopt(folder->written_root, path, false, why);
        whole_file_discard(path);
        return DRENCH_OK;
    }
    mark_exported(folder, name);
    if (is_tracked(folder, name)) return hold_back(folder, path, why);

    whole_file_likeness held = whole_file_compare(path, file->draft.text);
    bool differs = held == WHOLE_FILE_OTHER;
    if (held == WHOLE_FILE_SAME || (differs && !may_replace(folder, name))) {
        whole_file_discard(path);
        if (differs && folder->policy != EXPORT_UPDATE) return refuse_other_data(path, why);
        if (differs && folder->kept++ == 0) snprintf(folder->first_kept, sizeof folder->first_kept, "%s", name);
        return DRENCH_OK;
    }
    folder->replaces |= differs;
    return hold_back(folder, path, why);
}

static drench_status take_at_once(void *context, whole_file *file, fault *why) {
    (void)context;
    drench_status status = whole_file_close(file, WHOLE_FILE_CACHED, why);
    if (status != DRENCH_OK) return status;
    if (whole_file_compare(file->path, file->draft.text) != WHOLE_FILE_OTHER)
        return whole_file_publish(file->path, why);
    whole_file_discard(file->path);
    tell_kept(file->path, 0);
    return DRENCH_OK;
}

export_output export_folder_following(const char *path) {
    return (export_output){.folder = path, .take = take_at_once};
}

/* Drafts are those of an export that was killed. */
static drench_status note_entry(export_folder *folder, DIR *listing, const char *name, fault *why) {
    if (whole_file_is_draft(name)) unlinkat(dirfd(listing), name, 0);
    if (name[0] == '.') return DRENCH_OK;
    export_found found = {.name = strdup(name)};
    if (found.name && list_push(&folder->found, found)) return DRENCH_OK;
    free(found.name);
    return fault_no_memory(why, "an export");
}

drench_status export_folder_open(export_folder *folder, export_output *out, fault *why) {
    *out = (export_output){.folder = folder->path, .take = take_file, .context = folder};
    DIR *listing = opendir(folder->path);
    if (!listing) return system_fault(why, errno, "cannot read %s", folder->path);
    drench_status status = DRENCH_OK;
    for (const struct dirent *entry; status == DRENCH_OK && (entry = readdir(listing));)
        status = note_entry(folder, listing, entry->d_name, why);
    closedir(listing);
    if (folder->found.count > 0)
        qsort(folder->found.at, (size_t)folder->found.count, sizeof *folder->found.at, compare_found);
    return status;
}

/* ---- Committing ---- */

static drench_status remove_file(const export_folder *folder, const char *name, fault *why) {
    char path[PATH_MAX];
    drench_status status = folder_join(path, folder->path, name, why);
    if (status != DRENCH_OK || unlink(path) == 0 || errno == ENOENT) return status;
    return system_fault(why, errno, "cannot remove %s", path);
}

/* Leaves in `found` only the files that an export of this format wrote, and this one did not. */
static void keep_leftovers(export_folder *folder) {
    int kept = 0;
    for (int i = 0; i < folder->found.count; i++) {
        export_found found = folder->found.at[i];
        if (!found.is_exported && folder->format->wrote && folder->format->wrote(folder->path, found.name))
            folder->found.at[kept++] = found;
        else
            free(found.name);
    }
    folder->found.count = kept;
}

static drench_status remove_leftovers(export_folder *folder, fault *why) {
    keep_leftovers(folder);
    bool may_remove =
        folder->policy == EXPORT_REPLACE || (folder->policy == EXPORT_UPDATE && folder->format->write_frame);
    if (folder->found.count > 0 && !may_remove)
        return fault_set(why, DRENCH_INVALID, "%s holds files of another or a longer run, such as %s: %s", folder->path,
                         folder->found.at[0].name,
                         folder->policy == EXPORT_REFUSE ? "choose another folder, or give --replace" : "move them");
    drench_status status = DRENCH_OK;
    /* A sequence is known by its first file, so that one goes last. */
    for (int i = folder->found.count - 1; status == DRENCH_OK && i >= 0; i--)
        status = remove_file(folder, folder->found.at[i].name, why);
    return status;
}

/* The Python client lists the files that it exports, and would take their replacements for the user's changes. */
static drench_status remove_python_list(const export_folder *folder, fault *why) {
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, ".drench-exported-%s", folder->format->name);
    return remove_file(folder, name, why);
}

/* The old files all go before a new one comes, so that not even a kill leaves two runs mixed. */
drench_status export_folder_commit(export_folder *folder, bool has_gaps, fault *why) {
    if (folder->policy == EXPORT_ADOPT) return DRENCH_OK;
    /* An earlier export of this very run may hold the last good copy of a frame that is damaged now. */
    drench_status status = has_gaps && !folder->replaces ? DRENCH_OK : remove_leftovers(folder, why);
    if (status == DRENCH_OK && folder->policy == EXPORT_REPLACE) status = remove_python_list(folder, why);
    for (int i = 0; status == DRENCH_OK && folder->replaces && i < folder->waiting.count; i++)
        status = remove_file(folder, folder->waiting.at[i], why);
    for (int i = 0; status == DRENCH_OK && i < folder->waiting.count; i++) {
        const char *name = folder->waiting.at[i];
        char path[PATH_MAX];
        status = folder_join(path, folder->path, name, why);
        if (status != DRENCH_OK) break;
        status = is_tracked(folder, name) ? written_files_publish(folder->written_root, path, why)
                                          : whole_file_publish(path, why);
    }
    char kept[PATH_MAX];
    if (folder->kept > 0 && folder_join(kept, folder->path, folder->first_kept, &(fault){0}) == DRENCH_OK)
        tell_kept(kept, folder->kept - 1);
    return status;
}

void export_folder_close(export_folder *folder) {
    for (int i = 0; i < folder->waiting.count; i++) {
        char path[PATH_MAX];
        if (folder_join(path, folder->path, folder->waiting.at[i], &(fault){0}) == DRENCH_OK) whole_file_discard(path);
        free(folder->waiting.at[i]);
    }
    for (int i = 0; i < folder->found.count; i++) free(folder->found.at[i].name);
    list_free(&folder->waiting);
    list_free(&folder->found);
}
