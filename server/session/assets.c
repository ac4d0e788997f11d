#include "session/assets.h"

#include "record/disk/folder.h"
#include "record/disk/system_fault.h"
#include "record/disk/whole_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* No asset's name starts with a dot, so a draft is out of every client's reach. */
static const char DRAFT_PREFIX[] = ".draft-";

/* What a file is charged beyond its bytes, so that the limit on disk bounds the number of empty ones too. */
enum { FILE_OVERHEAD = 4096 };

struct assets {
    registry *owner;
    char path[PATH_MAX];
    int folder;
    atomic_uint drafts;
    pthread_mutex_t naming; /* held to replace or remove a file, so that what it was is known */
};

struct asset_draft {
    assets *store;
    char name[ASSET_NAME_SIZE], hidden_name[32];
    int file;
    double size, reserved; /* bytes of the budget: what it takes so far, and what is set aside for it */
    asset_condition condition;
    bool is_published;
};

static bool is_name(const char *name) {
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.");
    return length > 0 && length < ASSET_NAME_SIZE && name[length] == '\0' && name[0] != '.';
}

static drench_status refuse_name(fault *why) {
    return fault_set(why, DRENCH_INVALID,
                     "an asset's name is 1 to %d letters, digits, '_', '-' and '.', does not start with a dot, and is "
                     "never a path",
                     ASSET_NAME_SIZE - 1);
}

static drench_status cannot(const char *verb, const char *name, fault *why) {
    if (errno == ENOENT)
        return fault_set(why, DRENCH_NOT_FOUND, "there is no such asset: upload it with PUT /v1/assets/%s", name);
    return system_fault(why, errno, "cannot %s the asset %s", verb, name);
}

static asset_info info_of(const char *name, const struct stat *found) {
    asset_info info = {.size = found->st_size, .modified = found->st_mtime};
    (void)snprintf(info.name, sizeof info.name, "%.*s", ASSET_NAME_SIZE - 1, name);
    (void)snprintf(info.tag, sizeof info.tag, "%" PRIx64 "-%" PRIx64 "-%" PRIx64 ".%08" PRIx32, (uint64_t)found->st_ino,
                   (uint64_t)found->st_size, (uint64_t)found->st_mtim.tv_sec, (uint32_t)found->st_mtim.tv_nsec);
    return info;
}

static bool look_up(const assets *store, const char *name, asset_info *info) {
    struct stat found;
    if (fstatat(store->folder, name, &found, 0) != 0 || !S_ISREG(found.st_mode)) return false;
    *info = info_of(name, &found);
    return true;
}

static double cost_of(const asset_info *info) { return (double)info->size + FILE_OVERHEAD; }

static drench_status test_condition(asset_condition condition, const char *name, const asset_info *present,
                                    fault *why) {
    if (!condition.holds || condition.holds(condition.context, present)) return DRENCH_OK;
    return fault_set(why, DRENCH_CANCELLED, present ? "the asset %s is left as it is" : "there is no asset %s", name);
}

/* ---- The folder ---- */

static drench_status cannot_list(const assets *store, fault *why) {
    return system_fault(why, errno, "cannot read %s", store->path);
}

static drench_status take_stock(assets *store, fault *why) {
    store->folder = open(store->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = store->folder < 0 ? NULL : opendir(store->path);
    if (!listing) return cannot_list(store, why);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        asset_info info;
        if (strncmp(entry->d_name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0)
            unlinkat(store->folder, entry->d_name, 0);
        else if (look_up(store, entry->d_name, &info))
            registry_count_disk(store->owner, cost_of(&info));
    }
    closedir(listing);
    return DRENCH_OK;
}

drench_status assets_open(const char *data_folder, registry *owner, assets **out, fault *why) {
    *out = NULL;
    assets *store = calloc(1, sizeof *store);
    if (!store) return fault_no_memory(why, "the assets");
    store->owner = owner;
    store->folder = -1;
    pthread_mutex_init(&store->naming, NULL);
    drench_status status = folder_join(store->path, data_folder, "assets", why);
    if (status == DRENCH_OK) status = folder_create(store->path, why);
    if (status == DRENCH_OK) status = take_stock(store, why);
    if (status != DRENCH_OK) {
        assets_close(store);
        return status;
    }
    whole_file_sync_folder(data_folder);
    *out = store;
    return DRENCH_OK;
}

void assets_close(assets *store) {
    if (!store) return;
    if (store->folder >= 0) close(store->folder);
    pthread_mutex_destroy(&store->naming);
    free(store);
}

/* ---- Assets ---- */

drench_status assets_read(const assets *store, const char *name, int *descriptor, asset_info *info, fault *why) {
    if (!is_name(name)) return refuse_name(why);
    struct stat found;
    *descriptor = openat(store->folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*descriptor < 0) return cannot("read", name, why);
    if (fstat(*descriptor, &found) != 0 || !S_ISREG(found.st_mode)) {
        close(*descriptor);
        return fault_set(why, DRENCH_IO, "the asset %s is not a plain file", name);
    }
    *info = info_of(name, &found);
    return DRENCH_OK;
}

drench_status assets_load(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const assets *store = context;
    if (!is_name(name)) {
        refuse_name(why);
        return why->status = DRENCH_NOT_FOUND; /* a run may still hold a file of that name */
    }
    drench_status status = scene_load_from_folder(store->path, name, most, out, why);
    errno = ENOENT;
    return status == DRENCH_NOT_FOUND ? cannot("read", name, why) : status;
}

drench_status assets_delete(assets *store, const char *name, asset_condition condition, fault *why) {
    if (!is_name(name)) return refuse_name(why);
    asset_info old;
    pthread_mutex_lock(&store->naming);
    bool was_counted = look_up(store, name, &old);
    drench_status status = was_counted ? test_condition(condition, name, &old, why) : DRENCH_OK;
    if (status == DRENCH_OK && unlinkat(store->folder, name, 0) != 0) status = cannot("delete", name, why);
    if (status == DRENCH_OK && was_counted) registry_count_disk(store->owner, -cost_of(&old));
    pthread_mutex_unlock(&store->naming);
    if (status == DRENCH_OK) whole_file_sync_folder(store->path);
    return status;
}

static int by_name(const struct dirent **a, const struct dirent **b) { return strcmp((*a)->d_name, (*b)->d_name); }

drench_status assets_list(const assets *store, const char *after, asset_info *page, int limit, int *count, fault *why) {
    struct dirent **entries = NULL;
    int total = scandir(store->path, &entries, NULL, by_name);
    if (total < 0) return cannot_list(store, why);
    *count = 0;
    for (int i = 0; i < total; i++) {
        const char *name = entries[i]->d_name;
        asset_info info;
        if (*count <= limit && is_name(name) && strcmp(name, after) > 0 && look_up(store, name, &info)) {
            if (*count < limit) page[*count] = info;
            ++*count;
        }
        free(entries[i]);
    }
    free(entries);
    return DRENCH_OK;
}

/* ---- Uploads ---- */

static drench_status cannot_store(const asset_draft *draft, fault *why) {
    return system_fault(why, errno, "cannot store the asset %s", draft->name);
}

static drench_status reserve_up_to(asset_draft *draft, double bytes, fault *why) {
    if (bytes <= draft->reserved) return DRENCH_OK;
    drench_status status = budget_reserve_disk(registry_budget(draft->store->owner), bytes - draft->reserved, why);
    if (status == DRENCH_OK) draft->reserved = bytes;
    return status;
}

static void unreserve(asset_draft *draft) {
    budget_unreserve_disk(registry_budget(draft->store->owner), draft->reserved);
    draft->reserved = 0;
}

drench_status asset_draft_begin(assets *store, const char *name, size_t expected, asset_draft **out, fault *why) {
    *out = NULL;
    if (!is_name(name)) return refuse_name(why);
    asset_draft *draft = calloc(1, sizeof *draft);
    if (!draft) return fault_no_memory(why, "an upload");
    draft->store = store;
    draft->size = FILE_OVERHEAD;
    (void)snprintf(draft->name, sizeof draft->name, "%s", name);
    (void)snprintf(draft->hidden_name, sizeof draft->hidden_name, "%s%u", DRAFT_PREFIX,
                   atomic_fetch_add(&store->drafts, 1));
    draft->file = openat(store->folder, draft->hidden_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    drench_status status =
        draft->file < 0 ? cannot_store(draft, why) : reserve_up_to(draft, draft->size + (double)expected, why);
    if (status == DRENCH_OK)
        *out = draft;
    else
        asset_draft_destroy(draft);
    return status;
}

drench_status asset_draft_require(asset_draft *draft, asset_condition condition, fault *why) {
    asset_info old;
    draft->condition = condition;
    return test_condition(condition, draft->name, look_up(draft->store, draft->name, &old) ? &old : NULL, why);
}

drench_status asset_draft_append(asset_draft *draft, const void *bytes, size_t size, fault *why) {
    draft->size += (double)size;
    if (reserve_up_to(draft, draft->size, why) != DRENCH_OK) return why->status;
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(draft->file, (const char *)bytes + done, size - done));
        if (written < 0) return cannot_store(draft, why);
        done += (size_t)written;
    }
    return DRENCH_OK;
}

/* With `naming` held. Runs may have taken the reserved room meanwhile, and then it is the upload that gives way. */
static drench_status take_name(asset_draft *draft, double freed_bytes, fault *why) {
    assets *store = draft->store;
    budget *room = registry_budget(store->owner);
    double growth = fmax(draft->size - freed_bytes, 0);
    if (growth > 0 && budget_charge_disk(room, growth, why) != DRENCH_OK) return why->status;
    unreserve(draft);
    draft->is_published = renameat(store->folder, draft->hidden_name, store->folder, draft->name) == 0;
    drench_status status = draft->is_published ? DRENCH_OK : cannot_store(draft, why);
    budget_count_disk(room, (draft->is_published ? draft->size - freed_bytes : 0) - growth);
    return status;
}

/* The kernel dates a file by a clock that ticks every few milliseconds, and reuses inodes, so two quick uploads of one
 * size could get one tag. A file system that refuses our finer time keeps its own. */
static void stamp(const asset_draft *draft) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    (void)futimens(draft->file, times);
}

drench_status asset_draft_publish(asset_draft *draft, asset_info *info, bool *replaced, fault *why) {
    assets *store = draft->store;
    struct stat found;
    stamp(draft);
    if (fsync(draft->file) != 0 || fstat(draft->file, &found) != 0) return cannot_store(draft, why);
    if (found.st_size == 0) return fault_set(why, DRENCH_INVALID, "the upload of %s is empty", draft->name);
    *info = info_of(draft->name, &found);
    asset_info old;
    pthread_mutex_lock(&store->naming);
    *replaced = look_up(store, draft->name, &old);
    drench_status status = test_condition(draft->condition, draft->name, *replaced ? &old : NULL, why);
    if (status == DRENCH_OK) status = take_name(draft, *replaced ? cost_of(&old) : 0, why);
    pthread_mutex_unlock(&store->naming);
    if (status == DRENCH_OK) whole_file_sync_folder(store->path);
    return status;
}

void asset_draft_destroy(asset_draft *draft) {
    if (!draft) return;
    if (draft->file >= 0) close(draft->file);
    if (!draft->is_published) unlinkat(draft->store->folder, draft->hidden_name, 0);
    unreserve(draft);
    free(draft);
}
