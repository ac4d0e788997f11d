#include "export/output/spool.h"

#include "record/disk/folder.h"
#include "record/disk/system_fault.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

/* Comes before each piece of a strand in the file. */
typedef struct {
    int64_t size, next; /* `next` is 0 for the last */
} piece_head;

typedef struct {
    bool begun;
    int64_t first, last, size; /* the places of its pieces, and their bytes */
} strand_ends;

struct spool {
    FILE *file;
    const char *folder;
    int error;            /* the first errno */
    strand_ends *writing; /* whose last piece is still open, or NULL */
    strand_ends strands[];
};

static bool note(spool *store, bool succeeded) {
    if (!succeeded && !store->error) store->error = errno ? errno : EIO;
    return !store->error;
}

drench_status spool_create(const char *folder, int strands, spool **out, fault *why) {
    *out = NULL;
    char path[PATH_MAX];
    drench_status status = folder_join(path, folder, ".drench-spool-XXXXXX", why);
    if (status != DRENCH_OK) return status;
    spool *store = calloc(1, sizeof *store + (size_t)strands * sizeof *store->strands);
    if (!store) return fault_no_memory(why, "an export");
    store->folder = folder;
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (note(store, descriptor >= 0)) {
        unlink(path);
        store->file = fdopen(descriptor, "w+");
        if (!note(store, store->file != NULL)) close(descriptor);
    }
    status = spool_check(store, why);
    if (status == DRENCH_OK)
        *out = store;
    else
        free(store);
    return status;
}

void spool_destroy(spool *store) {
    if (store) fclose(store->file);
    free(store);
}

static void patch(spool *store, int64_t place, int64_t value) {
    note(store, pwrite(fileno(store->file), &value, sizeof value, place) == sizeof value);
}

static void close_piece(spool *store) {
    strand_ends *ends = store->writing;
    store->writing = NULL;
    if (!ends || !note(store, fflush(store->file) == 0 && !ferror(store->file))) return;
    int64_t size = ftello(store->file) - ends->last - (int64_t)sizeof(piece_head);
    patch(store, ends->last + (int64_t)offsetof(piece_head, size), size);
    ends->size += size;
}

drench_status spool_check(spool *store, fault *why) {
    close_piece(store);
    if (!store->error) return DRENCH_OK;
    return system_fault(why, store->error, "cannot use a scratch file in %s", store->folder);
}

FILE *spool_to(spool *store, int strand) {
    close_piece(store);
    strand_ends *ends = store->writing = &store->strands[strand];
    int64_t place = ftello(store->file);
    if (ends->begun)
        patch(store, ends->last + (int64_t)offsetof(piece_head, next), place);
    else
        ends->first = place;
    ends->begun = true;
    ends->last = place;
    fwrite(&(piece_head){0}, sizeof(piece_head), 1, store->file);
    return store->file;
}

int64_t spool_size(spool *store, int strand) {
    close_piece(store);
    return store->strands[strand].size;
}

static bool read_at(spool *store, int64_t place, void *bytes, size_t size) {
    return note(store, pread(fileno(store->file), bytes, size, place) == (ssize_t)size);
}

void spool_copy(spool *store, int strand, FILE *out) {
    if (spool_size(store, strand) == 0) return;
    char bytes[1 << 16];
    piece_head head = {.next = store->strands[strand].first};
    do {
        int64_t place = head.next + (int64_t)sizeof head;
        if (!read_at(store, head.next, &head, sizeof head)) return;
        for (size_t done = 0, size; done < (size_t)head.size; done += size) {
            size = (size_t)head.size - done < sizeof bytes ? (size_t)head.size - done : sizeof bytes;
            if (!read_at(store, place + (int64_t)done, bytes, size) || fwrite(bytes, 1, size, out) != size) return;
        }
    } while (head.next != 0);
}
