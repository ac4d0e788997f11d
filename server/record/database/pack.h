/* How the bytes of a frame or a file are stored: shuffled, then compressed by zstd with a checksum (docs/formats.md).
 */
#ifndef RECORD_DATABASE_PACK_H
#define RECORD_DATABASE_PACK_H

#include <drench/status.h>
#include <stddef.h>

typedef struct {
    unsigned char *bytes; /* the holder frees them */
    size_t size;
} packed;

/* DRENCH_OK or DRENCH_NO_MEMORY. */
drench_status pack_bytes(const unsigned char *plain, size_t size, packed *out);

/* The size that it claims to unpack to. Past any real size if it makes no such claim. */
unsigned long long pack_plain_size(const packed *stored);

/* DRENCH_OK, DRENCH_NO_MEMORY, or DRENCH_INVALID unless it holds exactly `size` undamaged bytes. */
drench_status pack_restore(const packed *stored, unsigned char *plain, size_t size);

#endif
