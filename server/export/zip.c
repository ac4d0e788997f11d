#include "export/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct zip {
    struct archive *library;
    struct archive_entry *entry;
    FILE *target, *stream;
    int error; /* the first errno; nothing is written after it */
};

/* The library is never told of a failure, after which it would not free all that it holds. */
static la_ssize_t pass_on(struct archive *library, void *context, const void *bytes, size_t size) {
    (void)library;
    zip *packer = context;
    if (!packer->error && fwrite(bytes, 1, size, packer->target) != size) packer->error = errno ? errno : EIO;
    return (la_ssize_t)size;
}

static void note(zip *packer, bool succeeded) {
    if (!succeeded && !packer->error) packer->error = ENOMEM;
}

static ssize_t take_in(void *context, const char *bytes, size_t size) {
    enum { LARGEST_WRITE = 1 << 20 };
    zip *packer = context;
    for (size_t done = 0; done < size && !packer->error; done += LARGEST_WRITE) {
        size_t piece = size - done < LARGEST_WRITE ? size - done : LARGEST_WRITE;
        note(packer, archive_write_data(packer->library, bytes + done, piece) == (la_ssize_t)piece);
    }
    errno = packer->error;
    return packer->error ? 0 : (ssize_t)size;
}

drench_status zip_create(FILE *target, zip_manner manner, zip **out, fault *why) {
    const char *options = manner == ZIP_DOWNLOAD ? "compression-level=1" : "compression=store";
    zip *packer = *out = calloc(1, sizeof *packer);
    if (!packer) return fault_no_memory(why, "a zip");
    *packer = (zip){archive_write_new(), archive_entry_new(), target,
                    fopencookie(packer, "w", (cookie_io_functions_t){.write = take_in}), 0};
    if (packer->library && packer->entry && packer->stream &&
        archive_write_set_format_zip(packer->library) == ARCHIVE_OK &&
        archive_write_set_options(packer->library, options) == ARCHIVE_OK &&
        archive_write_set_bytes_per_block(packer->library, 0) == ARCHIVE_OK &&
        archive_write_open(packer->library, packer, NULL, pass_on, NULL) == ARCHIVE_OK) {
        archive_entry_set_mode(packer->entry, AE_IFREG | 0644);
        if (manner == ZIP_DOWNLOAD) archive_entry_set_mtime(packer->entry, time(NULL), 0);
        return DRENCH_OK;
    }
    zip_destroy(packer);
    *out = NULL;
    return fault_no_memory(why, "a zip");
}

FILE *zip_add(zip *packer, const char *name, int64_t size) {
    fflush(packer->stream);
    archive_entry_copy_pathname(packer->entry, name);
    if (size == ZIP_SIZE_UNKNOWN)
        archive_entry_unset_size(packer->entry);
    else
        archive_entry_set_size(packer->entry, size);
    if (!packer->error) note(packer, archive_write_header(packer->library, packer->entry) == ARCHIVE_OK);
    return packer->stream;
}

drench_status zip_finish(zip *packer, fault *why) {
    fflush(packer->stream);
    if (!packer->error) note(packer, archive_write_close(packer->library) == ARCHIVE_OK);
    if (!packer->error) return DRENCH_OK;
    return fault_set(why, DRENCH_IO, "cannot write the archive: %s", strerror(packer->error));
}

void zip_destroy(zip *packer) {
    if (!packer) return;
    packer->error = ECANCELED;
    if (packer->stream) fclose(packer->stream);
    archive_write_free(packer->library);
    archive_entry_free(packer->entry);
    free(packer);
}
