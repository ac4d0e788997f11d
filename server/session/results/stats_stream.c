#include "session/results/stats_stream.h"

#include "record/recording/stats_csv.h"
#include "scene/json/lint.h"
#include "session/host/log.h"
#include "session/session_internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct stats_stream {
    session *subject;
    recording *file;
    stats_csv *table;     /* NULL for JSON */
    int64_t frames, next; /* `next` counts on to frames + 1, since the text's end is made like one more row */
    FILE *pending;        /* the text that has been made, of which `taken` bytes have been read */
    char *text;
    size_t size, taken;
};

/* A recording from before the rows had checksums can hand out a damaged one, which must not spoil the list. */
static drench_status write_json_row(stats_stream *stream, int64_t number, fault *why) {
    char *stats = NULL;
    drench_status status = recording_read_stats(stream->file, number, &stats, why);
    if (status != DRENCH_OK) return status;
    if (json_lint(stats, strlen(stats)).status == DRENCH_OK)
        (void)fprintf(stream->pending, "%s\n%s", number ? "," : "", stats);
    else
        status = fault_set(why, DRENCH_INVALID, "the recorded stats of frame %" PRId64 " are damaged", number);
    free(stats);
    return status;
}

static drench_status write_next(stats_stream *stream, fault *why) {
    int64_t number = stream->next++;
    if (number < stream->frames)
        return stream->table ? stats_csv_write_row(stream->table, number, stream->pending, why)
                             : write_json_row(stream, number, why);
    if (!stream->table) (void)fputs("\n]\n", stream->pending);
    return DRENCH_OK;
}

/* Adds whole rows until there are `wanted` bytes. */
static drench_status fill(stats_stream *stream, size_t wanted, fault *why) {
    drench_status status = DRENCH_OK;
    while (status == DRENCH_OK && stream->next <= stream->frames && (size_t)ftell(stream->pending) < wanted)
        status = write_next(stream, why);
    if (fflush(stream->pending) != 0 || ferror(stream->pending)) return fault_no_memory(why, "the stats");
    return status;
}

static drench_status begin_table(stats_stream *stream, session_client client, fault *why) {
    stream->table = stats_csv_create(stream->file);
    if (!stream->table) return fault_no_memory(why, "the stats");
    for (int64_t number = 0; number < stream->frames; number++) {
        if (atomic_load(&stream->subject->cancel) || session_client_has_left(client))
            return fault_set(why, DRENCH_CANCELLED, "the client has left, or the session has been stopped");
        drench_status status = stats_csv_survey(stream->table, number, why);
        if (status != DRENCH_OK) return status;
    }
    stats_csv_write_header(stream->table, stream->pending);
    return DRENCH_OK;
}

static drench_status begin(stats_stream *stream, stats_format format, session_client client, fault *why) {
    stream->pending = open_memstream(&stream->text, &stream->size);
    if (!stream->pending) return fault_no_memory(why, "the stats");
    drench_status status = session_open_recording(stream->subject, &stream->file, why);
    if (status != DRENCH_OK) return status;
    stream->frames = recording_progress_of(stream->file).frames;
    if (format == STATS_CSV)
        status = begin_table(stream, client, why);
    else
        (void)fputc('[', stream->pending);
    return status == DRENCH_OK ? fill(stream, 0, why) : status;
}

drench_status stats_stream_open(session *subject, stats_format format, session_client client, stats_stream **out,
                                fault *why) {
    stats_stream *stream = *out = calloc(1, sizeof *stream);
    if (!stream) return fault_no_memory(why, "the stats");
    stream->subject = session_retain(subject);
    drench_status status = begin(stream, format, client, why);
    if (status == DRENCH_OK) return status;
    stats_stream_close(stream);
    *out = NULL;
    return status;
}

drench_status stats_stream_read(stats_stream *stream, char *buffer, size_t room, size_t *size, fault *why) {
    *size = 0;
    if (session_status_of(stream->subject, NULL).state == SESSION_DELETED)
        return fault_set(why, DRENCH_NOT_FOUND, "the session is gone");
    if (stream->taken == stream->size) {
        rewind(stream->pending);
        stream->taken = 0;
        if (fill(stream, room, why) != DRENCH_OK) {
            log_event("error", session_manifest(stream->subject)->id, "the stats broke off: %s", why->message);
            return why->status;
        }
    }
    *size = stream->size - stream->taken < room ? stream->size - stream->taken : room;
    memcpy(buffer, stream->text + stream->taken, *size);
    stream->taken += *size;
    return DRENCH_OK;
}

void stats_stream_close(stats_stream *stream) {
    if (!stream) return;
    stats_csv_destroy(stream->table);
    if (stream->pending) (void)fclose(stream->pending);
    free(stream->text);
    if (stream->file) session_close_recording(stream->subject);
    session_release(stream->subject);
    free(stream);
}
