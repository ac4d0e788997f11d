/* The layout is that of PKWARE's APPNOTE.TXT, section 4.3. Numbers are little-endian.
 *
 *     for each entry:  local header, data, data descriptor (the CRC-32 and sizes, known only afterwards)
 *     then:            a central header for each entry, the ZIP64 end record and its locator if needed, the end record
 *
 * A field too narrow for its value holds all ones, and the value goes in a ZIP64 record. Every byte of a repeatable
 * archive is chosen here, since archiving libraries change their headers from version to version. */
#include "export/output/zip.h"

#include "base/check.h"
#include "record/disk/system_fault.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    LOCAL_HEADER = 0x04034b50,
    DATA_DESCRIPTOR = 0x08074b50,
    CENTRAL_HEADER = 0x02014b50,
    ZIP64_END = 0x06064b50,
    ZIP64_LOCATOR = 0x07064b50,
    END = 0x06054b50,
};
enum { VERSION_PLAIN = 10, VERSION_ZIP64 = 45, MADE_ON_UNIX = 3 << 8, HAS_DESCRIPTOR = 1 << 3 };
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8, EXTRA_ZIP64 = 1, UNIX_MODE = 0100644 };
enum { MAX_NAME_BYTES = 255, DOS_EPOCH = 0x00210000 /* 1980-01-01 00:00 */ };

/* A header, as it is put together. */
typedef struct {
    unsigned char bytes[128 + MAX_NAME_BYTES];
    size_t size;
} record;

typedef struct {
    char name[MAX_NAME_BYTES + 1]; /* "" between entries */
    int64_t promised;              /* its size, or ZIP_SIZE_UNKNOWN */
    bool is_zip64;                 /* its sizes may pass 32 bits */
    uint64_t offset, data_offset, size;
    uint32_t crc;
} zip_entry;

struct zip {
    FILE *target, *stream;
    int method;
    z_stream deflater;
    uint32_t dos_time;
    record extras; /* the extra fields that every header has */
    zip_entry entry;
    uint64_t offset, entries; /* written so far */
    FILE *directory;          /* the central headers, in memory */
    char *directory_bytes;
    size_t directory_size;
    int error; /* the first errno; nothing is written after it */
};

static void put_bytes(record *out, const void *bytes, size_t size) {
    ASSERT(out->size + size <= sizeof out->bytes);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

/* A value that does not fit in `width` bytes is written as all ones. */
static void put(record *out, uint64_t value, int width) {
    if (width < 8 && value >> 8 * width) value = UINT64_MAX;
    for (int i = 0; i < width; i++) put_bytes(out, &(unsigned char){(unsigned char)(value >> 8 * i)}, 1);
}

static void emit(zip *packer, const void *bytes, size_t size) {
    if (!packer->error && fwrite(bytes, 1, size, packer->target) != size) packer->error = errno ? errno : EIO;
    packer->offset += size;
}

/* ---- An entry's data ---- */

static void emit_deflated(zip *packer, const char *bytes, size_t size, int flush) {
    unsigned char packed[1 << 14];
    z_stream *deflater = &packer->deflater;
    deflater->next_in = (const Bytef *)bytes;
    deflater->avail_in = (uInt)size;
    do {
        deflater->next_out = packed;
        deflater->avail_out = sizeof packed;
        deflate(deflater, flush); /* which cannot fail on a sound stream */
        emit(packer, packed, sizeof packed - deflater->avail_out);
    } while (deflater->avail_out == 0);
}

static ssize_t take_in(void *context, const char *bytes, size_t size) {
    enum { LARGEST_PIECE = 1 << 20 }; /* zlib counts in 32 bits */
    zip *packer = context;
    for (size_t done = 0; done < size && !packer->error; done += LARGEST_PIECE) {
        size_t piece = size - done < LARGEST_PIECE ? size - done : LARGEST_PIECE;
        packer->entry.crc = (uint32_t)crc32(packer->entry.crc, (const Bytef *)bytes + done, (uInt)piece);
        packer->entry.size += piece;
        if (packer->method == METHOD_DEFLATED)
            emit_deflated(packer, bytes + done, piece, Z_NO_FLUSH);
        else
            emit(packer, bytes + done, piece);
    }
    errno = packer->error;
    return packer->error ? 0 : (ssize_t)size;
}

/* ---- An entry's headers ---- */

/* The fields that a local and a central header share, up to the length of the extra fields. `wide` gets the ZIP64
 * extra field: the two sizes if the entry may be large, and then the offset if that is. */
static void put_shared_fields(record *out, const zip *packer, uint64_t packed, uint64_t size, uint64_t offset,
                              record *wide) {
    const zip_entry *entry = &packer->entry;
    int wide_count = 2 * entry->is_zip64 + (offset >= UINT32_MAX);
    if (wide_count > 0) {
        put(wide, EXTRA_ZIP64, 2);
        put(wide, 8 * (uint64_t)wide_count, 2);
    }
    if (entry->is_zip64) {
        put(wide, size, 8);
        put(wide, packed, 8);
    }
    if (offset >= UINT32_MAX) put(wide, offset, 8);

    put(out, HAS_DESCRIPTOR, 2);
    put(out, (uint64_t)packer->method, 2);
    put(out, packer->dos_time, 4);
    put(out, entry->crc, 4);
    put(out, entry->is_zip64 ? UINT32_MAX : packed, 4);
    put(out, entry->is_zip64 ? UINT32_MAX : size, 4);
    put(out, strlen(entry->name), 2);
    put(out, wide->size + packer->extras.size, 2);
}

static void put_name_and_extras(record *out, const zip *packer, const record *wide) {
    put_bytes(out, packer->entry.name, strlen(packer->entry.name));
    put_bytes(out, wide->bytes, wide->size);
    put_bytes(out, packer->extras.bytes, packer->extras.size);
}

static uint64_t version_needed(const zip_entry *entry) {
    return entry->is_zip64 || entry->offset >= UINT32_MAX ? VERSION_ZIP64 : VERSION_PLAIN;
}

static void list_entry(zip *packer, uint64_t packed) {
    const zip_entry *entry = &packer->entry;
    record header = {0}, wide = {0};
    put(&header, CENTRAL_HEADER, 4);
    put(&header, MADE_ON_UNIX | version_needed(entry), 2);
    put(&header, version_needed(entry), 2);
    put_shared_fields(&header, packer, packed, entry->size, entry->offset, &wide);
    put(&header, 0, 6); /* the comment's length, the disk's number, internal attributes */
    put(&header, (uint64_t)UNIX_MODE << 16, 4);
    put(&header, entry->offset, 4);
    put_name_and_extras(&header, packer, &wide);
    if (fwrite(header.bytes, 1, header.size, packer->directory) != header.size && !packer->error)
        packer->error = ENOMEM;
    packer->entries++;
}

static void end_entry(zip *packer) {
    zip_entry *entry = &packer->entry;
    if (!entry->name[0]) return;
    fflush(packer->stream);
    if (packer->method == METHOD_DEFLATED) {
        emit_deflated(packer, NULL, 0, Z_FINISH);
        deflateReset(&packer->deflater);
    }
    bool is_whole = entry->promised == ZIP_SIZE_UNKNOWN || entry->size == (uint64_t)entry->promised;
    if (!is_whole && !packer->error) packer->error = EIO;
    uint64_t packed = packer->offset - entry->data_offset;
    record descriptor = {0};
    put(&descriptor, DATA_DESCRIPTOR, 4);
    put(&descriptor, entry->crc, 4);
    put(&descriptor, packed, entry->is_zip64 ? 8 : 4);
    put(&descriptor, entry->size, entry->is_zip64 ? 8 : 4);
    emit(packer, descriptor.bytes, descriptor.size);
    list_entry(packer, packed);
    entry->name[0] = '\0';
}

FILE *zip_add(zip *packer, const char *name, int64_t size) {
    ASSERT(name[0] && strlen(name) <= MAX_NAME_BYTES);
    end_entry(packer);
    /* Only a stored entry's sizes can be told beforehand. A reader that cannot seek needs them to find its end. */
    bool is_known = packer->method == METHOD_STORED;
    ASSERT(!is_known || size != ZIP_SIZE_UNKNOWN);
    uint64_t told = is_known ? (uint64_t)size : 0;
    zip_entry *entry = &packer->entry;
    *entry = (zip_entry){.promised = size, .is_zip64 = !is_known || told >= UINT32_MAX, .offset = packer->offset};
    snprintf(entry->name, sizeof entry->name, "%s", name);

    record header = {0}, wide = {0};
    put(&header, LOCAL_HEADER, 4);
    put(&header, version_needed(entry), 2);
    put_shared_fields(&header, packer, told, told, 0, &wide);
    put_name_and_extras(&header, packer, &wide);
    emit(packer, header.bytes, header.size);
    entry->data_offset = packer->offset;
    return packer->stream;
}

/* ---- The archive ---- */

/* Info-ZIP's extra fields "UT", with no times, and "ux", with the owner and group 0. They say nothing, but every .npz
 * has had them, so one that was exported earlier is still known as its recording's. */
static void leave_undated(zip *packer) {
    static const unsigned char EXTRAS[] = {'U', 'T', 1, 0, 0, 'u', 'x', 11, 0, 1, 4, 0, 0, 0, 0, 4, 0, 0, 0, 0};
    packer->dos_time = DOS_EPOCH;
    put_bytes(&packer->extras, EXTRAS, sizeof EXTRAS);
}

/* The header's time is local and in steps of 2 s. "UT" gives it as Unix time too. */
static void date_now(zip *packer) {
    time_t now = time(NULL);
    struct tm at = {0};
    localtime_r(&now, &at);
    packer->dos_time =
        (uint32_t)(at.tm_year - 80) << 25 |
        (uint32_t)((at.tm_mon + 1) << 21 | at.tm_mday << 16 | at.tm_hour << 11 | at.tm_min << 5 | at.tm_sec / 2);
    put_bytes(&packer->extras, (unsigned char[]){'U', 'T', 5, 0, 1}, 5);
    put(&packer->extras, (uint32_t)now, 4);
}

drench_status zip_create(FILE *target, zip_manner manner, zip **out, fault *why) {
    enum { RAW_DEFLATE_WINDOW = -15, DEFAULT_MEMORY_LEVEL = 8 };
    zip *packer = *out = calloc(1, sizeof *packer);
    if (!packer) return fault_no_memory(why, "a zip");
    packer->target = target;
    packer->stream = fopencookie(packer, "w", (cookie_io_functions_t){.write = take_in});
    packer->directory = open_memstream(&packer->directory_bytes, &packer->directory_size);
    bool is_ready = packer->stream && packer->directory;
    if (manner == ZIP_DOWNLOAD) {
        packer->method = METHOD_DEFLATED;
        date_now(packer);
        is_ready = is_ready && deflateInit2(&packer->deflater, Z_BEST_SPEED, Z_DEFLATED, RAW_DEFLATE_WINDOW,
                                            DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
    } else {
        packer->method = METHOD_STORED;
        leave_undated(packer);
    }
    if (is_ready) return DRENCH_OK;
    zip_destroy(packer);
    *out = NULL;
    return fault_no_memory(why, "a zip");
}

static void put_zip64_end(record *out, const zip *packer, uint64_t directory_offset) {
    put(out, ZIP64_END, 4);
    put(out, 44, 8); /* the size of the rest of this record */
    put(out, MADE_ON_UNIX | VERSION_ZIP64, 2);
    put(out, VERSION_ZIP64, 2);
    put(out, 0, 8);               /* this disk's number, and the directory's */
    put(out, packer->entries, 8); /* on this disk */
    put(out, packer->entries, 8);
    put(out, packer->directory_size, 8);
    put(out, directory_offset, 8);

    put(out, ZIP64_LOCATOR, 4);
    put(out, 0, 4);
    put(out, packer->offset, 8);
    put(out, 1, 4); /* disks */
}

drench_status zip_finish(zip *packer, fault *why) {
    end_entry(packer);
    if (fflush(packer->directory) != 0 && !packer->error) packer->error = ENOMEM;
    uint64_t directory_offset = packer->offset;
    emit(packer, packer->directory_bytes, packer->directory_size);

    record end = {0};
    if (packer->entries >= UINT16_MAX || packer->offset >= UINT32_MAX) put_zip64_end(&end, packer, directory_offset);
    put(&end, END, 4);
    put(&end, 0, 4);               /* this disk's number, and the directory's */
    put(&end, packer->entries, 2); /* on this disk */
    put(&end, packer->entries, 2);
    put(&end, packer->directory_size, 4);
    put(&end, directory_offset, 4);
    put(&end, 0, 2); /* the comment's length */
    emit(packer, end.bytes, end.size);
    return packer->error ? system_fault(why, packer->error, "cannot write the archive") : DRENCH_OK;
}

void zip_destroy(zip *packer) {
    if (!packer) return;
    packer->error = ECANCELED;
    if (packer->stream) fclose(packer->stream);
    if (packer->directory) fclose(packer->directory);
    free(packer->directory_bytes);
    deflateEnd(&packer->deflater); /* which accepts one that never began */
    free(packer);
}
