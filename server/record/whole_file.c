#include "record/whole_file.h"

#include "record/system_fault.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static drench_status cannot_write(const char *path, int cause, fault *why) {
    return system_fault(why, cause, "cannot write %s", path);
}

drench_status whole_file_begin(whole_file *file, const char *path, fault *why) {
    const char *name = basename(path);
    int folder_length = (int)(name - path);
    file->path = path;
    file->stream = NULL;
    if (snprintf(file->draft, PATH_MAX, "%.*s.%s.drench-draft", folder_length, path, name) >= PATH_MAX)
        return cannot_write(path, ENAMETOOLONG, why);
    snprintf(file->folder, PATH_MAX, "%.*s.", folder_length, path);
    unlink(file->draft); /* left by a process that was killed */
    file->stream = fopen(file->draft, "wxe");
    return file->stream ? DRENCH_OK : cannot_write(path, errno, why);
}

void whole_file_sync_folder(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    (void)fsync(descriptor);
    close(descriptor);
}

drench_status whole_file_finish(whole_file *file, whole_file_safety safety, fault *why) {
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                   (safety == WHOLE_FILE_CACHED || fsync(fileno(file->stream)) == 0);
    if (!written) {
        int cause = errno;
        whole_file_abandon(file);
        return cannot_write(file->path, cause, why);
    }
    if (fclose(file->stream) != 0 || rename(file->draft, file->path) != 0) {
        int cause = errno;
        unlink(file->draft);
        return cannot_write(file->path, cause, why);
    }
    if (safety == WHOLE_FILE_DURABLE) whole_file_sync_folder(file->folder);
    return DRENCH_OK;
}

void whole_file_abandon(whole_file *file) {
    fclose(file->stream);
    unlink(file->draft);
}

drench_status whole_file_settle(whole_file *file, drench_status status, fault *why) {
    if (status == DRENCH_OK) return whole_file_finish(file, WHOLE_FILE_DURABLE, why);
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
