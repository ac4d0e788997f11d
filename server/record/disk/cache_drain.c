#include "record/disk/cache_drain.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Less than this is not worth a call, and a small recording stays in the cache for whoever reads it next. */
enum { LEAST_BYTES = 8 << 20 };

struct cache_drain {
    int file;
    int64_t drained;
};

cache_drain *cache_drain_open(const char *path) {
    cache_drain *drain = calloc(1, sizeof *drain);
    if (drain) drain->file = open(path, O_RDONLY | O_CLOEXEC);
    if (drain && drain->file >= 0) return drain;
    free(drain);
    return NULL;
}

void cache_drain_up_to(cache_drain *drain, int64_t stored) {
    if (!drain || stored - drain->drained < LEAST_BYTES) return;
    (void)posix_fadvise(drain->file, drain->drained, stored - drain->drained, POSIX_FADV_DONTNEED);
    drain->drained = stored;
}

void cache_drain_close(cache_drain *drain) {
    if (drain) close(drain->file);
    free(drain);
}
