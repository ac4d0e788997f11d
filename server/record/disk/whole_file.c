#include "record/disk/whole_file.h"

#include "record/disk/system_fault.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".drench-draft"

static drench_status cannot_write(const char *path, int cause, fault *why) {
    return system_fault(why, cause, "cannot write %s", path);
}

whole_file_name whole_file_draft_of(const char *path) {
    const char *name = basename(path);
    whole_file_name draft;
    snprintf(draft.text, sizeof draft.text, "%.*s.%s" DRAFT_SUFFIX, (int)(name - path), path, name);
    return draft;
}

bool whole_file_is_draft(const char *name) { return fnmatch(".*" DRAFT_SUFFIX, name, 0) == 0; }

drench_status whole_file_begin(whole_file *file, const char *path, fault *why) {
    file->path = path;
    file->draft = whole_file_draft_of(path);
    unlink(file->draft.text); /* left by a process that was killed */
    file->stream = fopen(file->draft.text, "wxe");
    return file->stream ? DRENCH_OK : cannot_write(path, errno, why);
}

void whole_file_sync_folder(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    (void)fsync(descriptor);
    close(descriptor);
}

drench_status whole_file_close(whole_file *file, whole_file_safety safety, fault *why) {
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                   (safety == WHOLE_FILE_CACHED || fsync(fileno(file->stream)) == 0);
    int cause = errno;
    bool closed = fclose(file->stream) == 0; /* a network disk may tell only now that it is full */
    if (written && closed) return DRENCH_OK;
    if (written) cause = errno;
    unlink(file->draft.text);
    return cannot_write(file->path, cause, why);
}

void whole_file_discard(const char *path) { unlink(whole_file_draft_of(path).text); }

drench_status whole_file_publish(const char *path, fault *why) {
    if (rename(whole_file_draft_of(path).text, path) == 0) return DRENCH_OK;
    int cause = errno;
    whole_file_discard(path);
    return cannot_write(path, cause, why);
}

drench_status whole_file_finish(whole_file *file, whole_file_safety safety, fault *why) {
    drench_status status = whole_file_close(file, safety, why);
    if (status == DRENCH_OK) status = whole_file_publish(file->path, why);
    if (status != DRENCH_OK || safety == WHOLE_FILE_CACHED) return status;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(file->path) - file->path), file->path);
    whole_file_sync_folder(folder);
    return DRENCH_OK;
}

void whole_file_abandon(whole_file *file) {
    fclose(file->stream);
    unlink(file->draft.text);
}

drench_status whole_file_settle(whole_file *file, drench_status status, fault *why) {
    if (status == DRENCH_OK) return whole_file_finish(file, WHOLE_FILE_DURABLE, why);
    whole_file_abandon(file);
    return status;
}

drench_status whole_file_settle_draft(whole_file *file, drench_status status, fault *why) {
    if (status == DRENCH_OK) return whole_file_close(file, WHOLE_FILE_DURABLE, why);
    whole_file_abandon(file);
    return status;
}

drench_status whole_file_write(const char *path, const void *bytes, size_t size, whole_file_safety safety, fault *why) {
    whole_file file;
    drench_status status = whole_file_begin(&file, path, why);
    if (status != DRENCH_OK) return status;
    fwrite(bytes, 1, size, file.stream);
    return whole_file_finish(&file, safety, why);
}

static whole_file_likeness compare_streams(FILE *part, FILE *other) {
    char piece[1 << 14], other_piece[sizeof piece];
    while (!feof(part)) {
        size_t got = fread(piece, 1, sizeof piece, part);
        if (ferror(part) || fread(other_piece, 1, got, other) != got || memcmp(piece, other_piece, got) != 0)
            return WHOLE_FILE_OTHER;
    }
    return fgetc(other) == EOF ? WHOLE_FILE_SAME : WHOLE_FILE_SHORTER;
}

whole_file_likeness whole_file_compare(const char *path, const char *other_path) {
    struct stat found;
    if (stat(path, &found) != 0) return WHOLE_FILE_ABSENT;
    FILE *part = S_ISREG(found.st_mode) ? fopen(path, "re") : NULL, *other = fopen(other_path, "re");
    whole_file_likeness likeness = part && other ? compare_streams(part, other) : WHOLE_FILE_OTHER;
    if (part) fclose(part);
    if (other) fclose(other);
    return likeness;
}
