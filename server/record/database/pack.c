#include "record/database/pack.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Level 3 saves less than 1% more than level 1 on the example scenes. What is large is mostly particles, whose low
 * bytes are noise: there level -1, which has no entropy coding, is a fifth faster and costs 1% of room. */
enum { LEVEL = 1, LARGE_LEVEL = -1, LARGE_BYTES = 2 << 20 };

/* Words that are shuffled at a time: few enough to stay in the cache. */
enum { PIECE = 128 << 10, VECTOR = 32 };

/* One byte of each 4-byte word. In such planes the slowly changing bytes (signs and exponents) lie together. The inner
 * loop has a fixed length so that compilers vectorise it. */
static void gather_plane(const unsigned char *restrict words, size_t count, int plane, unsigned char *restrict out) {
    size_t done = 0;
    for (; done + VECTOR <= count; done += VECTOR) {
        for (size_t i = 0; i < VECTOR; i++) {
            uint32_t word;
            memcpy(&word, words + 4 * (done + i), sizeof word);
            out[done + i] = (unsigned char)(word >> 8 * plane);
        }
    }
    for (; done < count; done++) out[done] = words[4 * done + (size_t)plane];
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

/* With room for the worst case, zstd takes all that it is given. */
static bool compress_planes(ZSTD_CCtx *context, const unsigned char *plain, size_t size, unsigned char *piece,
                            ZSTD_outBuffer *out) {
    size_t words = size / 4;
    for (int plane = 0; plane < 4; plane++) {
        for (size_t first = 0; first < words; first += PIECE) {
            ZSTD_inBuffer in = {piece, words - first < PIECE ? words - first : PIECE, 0};
            gather_plane(plain + 4 * first, in.size, plane, piece);
            if (ZSTD_isError(ZSTD_compressStream2(context, out, &in, ZSTD_e_continue))) return false;
        }
    }
    return ZSTD_compressStream2(context, out, &(ZSTD_inBuffer){plain + 4 * words, size % 4, 0}, ZSTD_e_end) == 0;
}

drench_status pack_bytes(const unsigned char *plain, size_t size, packed *out) {
    ZSTD_outBuffer made = {.size = ZSTD_compressBound(size)};
    made.dst = malloc(made.size);
    unsigned char *piece = malloc(PIECE);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    bool done = made.dst && piece && context;
    if (done) {
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, size < LARGE_BYTES ? LEVEL : LARGE_LEVEL);
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
        ZSTD_CCtx_setPledgedSrcSize(context, size);
        done = compress_planes(context, plain, size, piece, &made);
    }
    ZSTD_freeCCtx(context);
    free(piece);
    *out = (packed){made.dst, made.pos};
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
