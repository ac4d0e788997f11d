/* The ledger is {"stats.csv": "SIZE CRC", "usd/run.usda": ...}. One that is lost or damaged lists nothing, which errs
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
static cJSON *read_ledger(const char *root) {
    attachment file = {0};
    bool is_read = scene_load_from_folder(root, LEDGER_NAME, SCENE_MAX_BYTES, &file, &(fault){0}) == DRENCH_OK;
    cJSON *ledger = is_read ? json_read(file.bytes, file.size, &(json_flaw){0}) : NULL;
    free(file.bytes);
    if (cJSON_IsObject(ledger)) return ledger;
    cJSON_Delete(ledger);
    return cJSON_CreateObject();
}

bool ledger_lists(const char *root, const char *path) {
    cJSON *ledger = read_ledger(root);
    bool lists = json_member(ledger, name_in(root, path)) != NULL;
    cJSON_Delete(ledger);
    return lists;
}

static bool is_listed(const char *root, const char *path, const checksum *sum) {
    cJSON *ledger = read_ledger(root);
    const char *listed = cJSON_GetStringValue(json_member(ledger, name_in(root, path)));
    bool is_same = listed && sum->text[0] && strcmp(listed, sum->text) == 0;
    cJSON_Delete(ledger);
    return is_same;
}

static drench_status list(const char *root, const char *path, const checksum *sum, fault *why) {
    cJSON *ledger = read_ledger(root);
    cJSON_DeleteItemFromObjectCaseSensitive(ledger, name_in(root, path));
    char *text = cJSON_AddStringToObject(ledger, name_in(root, path), sum->text) ? json_print(ledger, true) : NULL;
    cJSON_Delete(ledger);
    if (!text) return fault_no_memory(why, "the list of written files");
    char ledger_path[PATH_MAX];
    drench_status status = folder_join(ledger_path, root, LEDGER_NAME, why);
    if (status == DRENCH_OK) status = whole_file_write(ledger_path, text, strlen(text), WHOLE_FILE_CACHED, why);
    free(text);
    return status;
}

bool ledger_may_replace(const char *root, const char *path) {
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
    if (name_newer(path) && ledger_may_replace(root, path)) unlink(path);
}

/* Moves the draft to the first of NAME, NAME.new, NAME.new.new, ... that is not the user's. */
static drench_status move_draft(const char *root, const char *path, const char *draft, fault *why) {
    checksum sum = checksum_of(draft);
    char target[PATH_MAX];
    snprintf(target, sizeof target, "%s", path);
    bool is_there = false;
    while (!(is_there = whole_file_compare(target, draft) == WHOLE_FILE_SAME) && !ledger_may_replace(root, target)) {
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

drench_status ledger_publish(const char *root, const char *path, fault *why) {
    drench_status status = move_draft(root, path, whole_file_draft_of(path).text, why);
    whole_file_discard(path);
    return status;
}

drench_status ledger_adopt(const char *root, const char *path, bool may_lag, fault *why) {
    whole_file_name draft = whole_file_draft_of(path);
    bool lags = may_lag && whole_file_compare(path, draft.text) == WHOLE_FILE_SHORTER;
    checksum sum = checksum_of(lags ? path : draft.text);
    whole_file_discard(path);
    return ledger_may_replace(root, path) ? DRENCH_OK : list(root, path, &sum, why);
}
