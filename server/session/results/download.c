/* An export pushes its bytes and a connection pulls them, so the export has a thread, and a socket between the two
 * holds it to the client's pace. */
#include "session/results/download.h"

#include "record/disk/folder.h"
#include "record/disk/system_fault.h"
#include "record/recording/copy.h"
#include "session/host/log.h"
#include "session/session_internal.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WAIT_MILLISECONDS = 200 };

struct download {
    int source; /* the copy, or the reading end of the socket */
    int64_t size;
    session *subject; /* while its recording is open */
    recording *file;
    download_order order;
    char folder[PATH_MAX];   /* the recording's, which takes the scratch files */
    double least_free_bytes; /* that they must leave on its disk */
    bool lacks_room;

    exporter *zip_export;
    int outlet; /* the writing end */
    pthread_t writer;
    bool has_writer;
    atomic_bool abandoned, broken;
    fault failure; /* once it is broken */
};

static atomic_int in_progress;

static void close_recording(download *flow) {
    export_close(flow->zip_export);
    flow->zip_export = NULL;
    if (flow->subject) session_close_recording(flow->subject);
    session_release(flow->subject);
    flow->subject = NULL;
}

/* ---- The writer ---- */

static ssize_t send_bytes(void *context, const char *bytes, size_t size) {
    const download *flow = context;
    if (flow->broken) return 0;
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(flow->outlet, bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return 0;
        if (sent > 0) done += (size_t)sent;
    }
    return (ssize_t)size;
}

static bool is_wanted(download *flow) {
    return !flow->abandoned && session_status_of(flow->subject, NULL).state != SESSION_DELETED;
}

/* The size of an export's scratch file is not known beforehand, so the disk is watched as it grows. */
static bool zip_goes_on(void *context, int64_t done, int64_t total) {
    (void)done, (void)total;
    download *flow = context;
    flow->lacks_room = export_has_scratch(flow->zip_export) && folder_free_bytes(flow->folder) < flow->least_free_bytes;
    return !flow->lacks_room && is_wanted(flow);
}

static drench_status write_zip(download *flow, FILE *out, fault *why) {
    export_output output = {.folder = flow->folder};
    drench_status status = zip_create(out, ZIP_DOWNLOAD, &output.packer, why);
    if (status == DRENCH_OK) status = export_write(flow->zip_export, &output, (export_watcher){zip_goes_on, flow}, why);
    if (flow->lacks_room) status = system_fault(why, ENOSPC, "no scratch space to spare for the export");
    if (status == DRENCH_OK) status = export_outcome_of(flow->zip_export, &(export_outcome){0}, why);
    if (status == DRENCH_OK) status = zip_finish(output.packer, why);
    zip_destroy(output.packer);
    return status;
}

static void *write_export(void *context) {
    download *flow = context;
    fault *why = &flow->failure;
    FILE *out = fopencookie(flow, "w", (cookie_io_functions_t){.write = send_bytes});
    drench_status status = out ? write_zip(flow, out, why) : fault_no_memory(why, "an export");
    if (status == DRENCH_OK && fflush(out) != 0) status = system_fault(why, errno, "cannot send the export");
    flow->broken = status != DRENCH_OK;
    if (out) fclose(out);
    if (status != DRENCH_OK && is_wanted(flow))
        log_event("error", session_manifest(flow->subject)->id, "an export failed: %s", why->message);
    close_recording(flow);
    shutdown(flow->outlet, SHUT_WR);
    return NULL;
}

static drench_status start_zip(download *flow, fault *why) {
    drench_status status = export_open(flow->order.format, flow->file, &flow->zip_export, why);
    if (status != DRENCH_OK || flow->order.is_dry) return status;
    flow->least_free_bytes = (1 - BUDGET_DISK_SHARE) * folder_free_bytes(flow->folder);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fault_set(why, DRENCH_NO_MEMORY, "cannot start an export: %s", strerror(errno));
    flow->source = ends[0];
    flow->outlet = ends[1];
    flow->has_writer = pthread_create(&flow->writer, NULL, write_export, flow) == 0;
    return flow->has_writer ? DRENCH_OK : fault_no_memory(why, "an export's thread");
}

static bool has_news(const download *flow) {
    return poll(&(struct pollfd){.fd = flow->source, .events = POLLIN}, 1, WAIT_MILLISECONDS) > 0;
}

/* An answer cannot change its status once it has begun, so it waits for the zip's first byte. A format that needs much
 * scratch space has taken all of it by then, and a full disk is a refusal rather than half a download. */
static drench_status await_first_byte(download *flow, const session *subject, fault *why) {
    while (!has_news(flow))
        if (atomic_load(&subject->cancel) || session_client_has_left(flow->order.client))
            return fault_set(why, DRENCH_CANCELLED, "stopped");
    if (recv(flow->source, &(char){0}, 1, MSG_PEEK) > 0 || !flow->broken) return DRENCH_OK;
    *why = flow->failure;
    return why->status;
}

static bool copy_goes_on(void *context) {
    const download *flow = context;
    return !atomic_load(&flow->subject->cancel) && !session_client_has_left(flow->order.client);
}

static drench_status start_copy(download *flow, fault *why) {
    budget *room = &flow->subject->shared->room;
    flow->size = recording_progress_of(flow->file).bytes;
    drench_status status = budget_reserve_scratch(room, (double)flow->size, folder_free_bytes(flow->folder), why);
    if (status != DRENCH_OK) return status;
    if (!flow->order.is_dry) status = recording_copy(flow->file, copy_goes_on, flow, &flow->source, why);
    budget_unreserve_scratch(room, (double)flow->size);
    close_recording(flow);
    struct stat copy;
    if (flow->source >= 0 && fstat(flow->source, &copy) == 0) flow->size = copy.st_size;
    return status;
}

/* ---- The reader ---- */

drench_status download_start(session *subject, download_order order, download **out, fault *why) {
    download *flow = *out = calloc(1, sizeof *flow);
    if (!flow) return fault_no_memory(why, "an export");
    flow->source = flow->outlet = -1;
    flow->size = -1;
    flow->order = order;
    drench_status status = DRENCH_OK;
    if (atomic_fetch_add(&in_progress, 1) >= DOWNLOAD_MAX_AT_ONCE)
        status = fault_set(why, DRENCH_NO_MEMORY, "the limit of %d exports at once is reached", DOWNLOAD_MAX_AT_ONCE);
    if (status == DRENCH_OK) status = session_open_recording(subject, &flow->file, why);
    if (status == DRENCH_OK) {
        flow->subject = session_retain(subject);
        recording_folder(flow->file, flow->folder);
        status = order.format ? start_zip(flow, why) : start_copy(flow, why);
    }
    if (status == DRENCH_OK && flow->has_writer) status = await_first_byte(flow, subject, why);
    if (status == DRENCH_OK) return status;
    download_end(flow);
    *out = NULL;
    return status;
}

int64_t download_size(const download *flow) { return flow->size; }

ssize_t download_read(download *flow, char *buffer, size_t room) {
    if (!has_news(flow)) return 0;
    ssize_t got = read(flow->source, buffer, room);
    if (got > 0) return got;
    return got < 0 || flow->broken ? DOWNLOAD_BROKEN : DOWNLOAD_WHOLE;
}

void download_end(download *flow) {
    if (!flow) return;
    flow->abandoned = true;
    if (flow->source >= 0) close(flow->source);
    if (flow->has_writer) pthread_join(flow->writer, NULL);
    if (flow->outlet >= 0) close(flow->outlet);
    close_recording(flow);
    free(flow);
    atomic_fetch_sub(&in_progress, 1);
}
