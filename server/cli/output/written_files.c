/* The list is {"stats.csv": "SIZE CRC", "usd/run.usda": ...}. One that is lost or damaged lists nothing, which errs
 * on the side of keeping files. So does a crash between publishing a file and listing it. */
#include "cli/output/written_files.h"

#include "base/check.h"
#include "cli/terminal/message.h"
#include "record/disk/folder.h"
#include "record/disk/system_fault.h"
#include "record/disk/whole_file.h"
#include "scene/json/json.h"
#include "scene/scene.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

typedef struct {
    char text[32]; /* "" for what cannot be read, which equals nothing */
} checksum;

static checksum checksum_of(const char *path) {
    checksum out = {""};
    struct stat found;
    FILE *in = stat(path, &found) == 0 && S_ISREG(found.st_mode) ? fopen(path, "re") : NULL;
    if (!in) return out;
    unsigned char piece[1 << 16];
    uLong crc = 0;
    while (!feof(in) && !ferror(in)) crc = crc32(crc, piece, (uInt)fread(piece, 1, sizeof piece, in));
    if (!ferror(in)) snprintf(out.text, sizeof out.text, "%" PRId64 " %08lx", (int64_t)found.st_size, crc);
    fclose(in);
    return out;
}

static const char *name_in(const char *root, const char *path) {
    ASSERT(strncmp(root, path, strlen(root)) == 0);
    path += strlen(root);
    return path + strspn(path, "/");
}

/* NULL if memory ran out. */
static cJSON *read_list(const char *root) {
    attachment file = {0};
    bool is_read = scene_load_from_folder(root, WRITTEN_FILES_NAME, SCENE_MAX_BYTES, &file, &(fault){0}) == DRENCH_OK;
    cJSON *entries = is_read ? json_read(file.bytes, file.size, &(json_flaw){0}) : NULL;
    free(file.bytes);
    if (cJSON_IsObject(entries)) return entries;
    cJSON_Delete(entries);
    return cJSON_CreateObject();
}

bool written_files_lists(const char *root, const char *path) {
    cJSON *entries = read_list(root);
    bool lists = json_member(entries, name_in(root, path)) != NULL;
    cJSON_Delete(entries);
    return lists;
}

static bool is_listed(const char *root, const char *path, const checksum *sum) {
    cJSON *entries = read_list(root);
    const char *listed = cJSON_GetStringValue(json_member(entries, name_in(root, path)));
    bool is_same = listed && sum->text[0] && strcmp(listed, sum->text) == 0;
    cJSON_Delete(entries);
    return is_same;
}

static drench_status list(const char *root, const char *path, const checksum *sum, fault *why) {
    cJSON *entries = read_list(root);
    cJSON_DeleteItemFromObjectCaseSensitive(entries, name_in(root, path));
    char *text = cJSON_AddStringToObject(entries, name_in(root, path), sum->text) ? json_print(entries, true) : NULL;
    cJSON_Delete(entries);
    if (!text) return fault_no_memory(why, "the list of written files");
    char list_path[PATH_MAX];
    drench_status status = folder_join(list_path, root, WRITTEN_FILES_NAME, why);
    if (status == DRENCH_OK) status = whole_file_write(list_path, text, strlen(text), WHOLE_FILE_CACHED, why);
    free(text);
    return status;
}

bool written_files_may_replace(const char *root, const char *path) {
    if (lstat(path, &(struct stat){0}) != 0) return errno == ENOENT;
    checksum found = checksum_of(path);
    return is_listed(root, path, &found);
}

/* "run.usda" becomes "run.new.usda". False if that is too long. */
static bool name_newer(char path[PATH_MAX]) {
    static const char MARK[] = ".new";
    char *extension = strrchr(path, '.');
    ASSERT(extension && !strchr(extension, '/'));
    if (strlen(path) + sizeof MARK > PATH_MAX) return false;
    memmove(extension + strlen(MARK), extension, strlen(extension) + 1);
    memcpy(extension, MARK, sizeof MARK - 1);
    return true;
}

/* Once a file is ours again, the one that stood in for it would only be out of date. */
static void remove_stand_in(const char *root, char path[PATH_MAX]) {
    if (name_newer(path) && written_files_may_replace(root, path)) unlink(path);
}

/* Moves the draft to the first of NAME, NAME.new, NAME.new.new, ... that is not the user's. */
static drench_status move_draft(const char *root, const char *path, const char *draft, fault *why) {
    checksum sum = checksum_of(draft);
    char target[PATH_MAX];
    snprintf(target, sizeof target, "%s", path);
    bool is_there = false;
    while (!(is_there = whole_file_compare(target, draft) == WHOLE_FILE_SAME) &&
           !written_files_may_replace(root, target)) {
        if (is_listed(root, target, &sum)) {
            message_line(stderr, "%s has been changed, and is left as it is", target);
            return list(root, target, &sum, why); /* for its date: see job_folder_is_complete */
        }
        if (!name_newer(target) || strlen(basename(target)) > NAME_MAX)
            return system_fault(why, ENAMETOOLONG, "cannot write %s", path);
    }
    if (!is_there && rename(draft, target) != 0) return system_fault(why, errno, "cannot write %s", target);
    if (strcmp(target, path) != 0)
        message_line(stderr, "%s may have been changed, and is left as it is: the run's own is %s", path, target);
    drench_status status = list(root, target, &sum, why);
    remove_stand_in(root, target);
    return status;
}

drench_status written_files_publish(const char *root, const char *path, fault *why) {
    drench_status status = move_draft(root, path, whole_file_draft_of(path).text, why);
    whole_file_discard(path);
    return status;
}

drench_status written_files_adopt(const char *root, const char *path, bool may_lag, fault *why) {
    whole_file_name draft = whole_file_draft_of(path);
    bool lags = may_lag && whole_file_compare(path, draft.text) == WHOLE_FILE_SHORTER;
    checksum sum = checksum_of(lags ? path : draft.text);
    whole_file_discard(path);
    return written_files_may_replace(root, path) ? DRENCH_OK : list(root, path, &sum, why);
}
