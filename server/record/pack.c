#include "record/pack.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Level 3 saves less than 1% more on the example scenes. */
enum { LEVEL = 1 };

/* Gathers the bytes of 4-byte words into planes, where the slowly changing ones (signs and exponents) lie together. */
static void shuffle(const unsigned char *restrict plain, unsigned char *restrict planes, size_t size) {
    size_t words = size / 4;
    for (size_t i = 0; i < words; i++) {
        planes[i] = plain[4 * i];
        planes[words + i] = plain[4 * i + 1];
        planes[2 * words + i] = plain[4 * i + 2];
        planes[3 * words + i] = plain[4 * i + 3];
    }
    memcpy(planes + 4 * words, plain + 4 * words, size % 4);
}

static void unshuffle(const unsigned char *restrict planes, unsigned char *restrict plain, size_t size) {
    size_t words = size / 4;
    for (size_t i = 0; i < words; i++) {
        plain[4 * i] = planes[i];
        plain[4 * i + 1] = planes[words + i];
        plain[4 * i + 2] = planes[2 * words + i];
        plain[4 * i + 3] = planes[3 * words + i];
    }
    memcpy(plain + 4 * words, planes + 4 * words, size % 4);
}

drench_status pack_bytes(const unsigned char *plain, size_t size, packed *out) {
    size_t room = ZSTD_compressBound(size);
    *out = (packed){.bytes = malloc(room)};
    unsigned char *planes = malloc(size);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    bool done = out->bytes && planes && context;
    if (done) {
        shuffle(plain, planes, size);
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
        out->size = ZSTD_compress2(context, out->bytes, room, planes, size);
        done = !ZSTD_isError(out->size);
    }
    ZSTD_freeCCtx(context);
    free(planes);
    return done ? DRENCH_OK : DRENCH_NO_MEMORY;
}

unsigned long long pack_plain_size(const packed *stored) {
    return ZSTD_getFrameContentSize(stored->bytes, stored->size);
}

drench_status pack_restore(const packed *stored, unsigned char *plain, size_t size) {
    unsigned char *planes = malloc(size);
    if (!planes) return DRENCH_NO_MEMORY;
    size_t result = ZSTD_decompress(planes, size, stored->bytes, stored->size);
    if (result == size) unshuffle(planes, plain, size);
    free(planes);
    if (result == size) return DRENCH_OK;
    return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? DRENCH_NO_MEMORY : DRENCH_INVALID;
}
