#include "record/pack.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

/* ROW is part of the stored format. It is a row of three floats, so that each plane gathers one byte of one axis. */
enum { ROW = 12, LEVEL = 1 };

/* Transposes a matrix of bytes, a band at a time so that both sides stay in the cache. */
static void transpose(const unsigned char *restrict from, unsigned char *restrict to, size_t rows, bool to_planes) {
    enum { BAND = 1024 };
    for (size_t first = 0; first < rows; first += BAND) {
        size_t end = first + BAND < rows ? first + BAND : rows;
        for (size_t plane = 0; plane < ROW; plane++) {
            if (to_planes)
                for (size_t row = first; row < end; row++) to[plane * rows + row] = from[row * ROW + plane];
            else
                for (size_t row = first; row < end; row++) to[row * ROW + plane] = from[plane * rows + row];
        }
    }
}

static void shuffle(const unsigned char *from, unsigned char *to, size_t size, bool to_planes) {
    size_t rows = size / ROW;
    transpose(from, to, rows, to_planes);
    memcpy(to + rows * ROW, from + rows * ROW, size % ROW);
}

drench_status pack_bytes(const unsigned char *plain, size_t size, packed *out) {
    size_t room = ZSTD_compressBound(size);
    *out = (packed){.bytes = malloc(room)};
    unsigned char *planes = malloc(size);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    bool done = out->bytes && planes && context;
    if (done) {
        shuffle(plain, planes, size, true);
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
    if (result == size) shuffle(planes, plain, size, false);
    free(planes);
    if (result == size) return DRENCH_OK;
    return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? DRENCH_NO_MEMORY : DRENCH_INVALID;
}
