#include "net/server.h"

#include "base/clock.h"
#include "net/exchange.h"
#include "net/routes/traffic.h"
#include "net/stream/hub.h"
#include "session/host/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The spare connections are there to be told that there are too many. Past those, the library closes in silence. */
enum { SPARE_CONNECTIONS = 32, DRAIN_SECONDS = 2 };

struct server {
    exchange_host host;
    int listener;
    struct MHD_Daemon *daemon;
};

drench_status server_create(const server_options *options, server **out, fault *why) {
    *out = NULL;
    server *self = calloc(1, sizeof *self);
    if (!self) return fault_no_memory(why, "the server");
    self->host.limits = *options;
    self->host.null_device = -1;
    drench_status status = address_listen(options->listen, &self->listener, self->host.address, why);
    if (status == DRENCH_OK) self->host.null_device = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (status == DRENCH_OK && self->host.null_device < 0)
        status = fault_set(why, DRENCH_IO, "cannot open /dev/null: %s", strerror(errno));
    if (status == DRENCH_OK)
        *out = self;
    else
        server_destroy(self);
    return status;
}

/* The library takes each socket that we give to the hub for a failure of ours. */
__attribute__((format(printf, 2, 0))) static void log_library(void *unused, const char *format, va_list arguments) {
    (void)unused;
    char line[256];
    (void)vsnprintf(line, sizeof line, format, arguments);
    if (!strstr(line, "Application reported internal error"))
        log_event("http", NULL, "%.*s", (int)strcspn(line, "\n"), line);
}

/* An escaped NUL would cut a name short, and an escaped slash would split it. Left as they are, they match nothing. */
static size_t unescape(void *unused, struct MHD_Connection *connection, char *text) {
    (void)unused, (void)connection;
    return strstr(text, "%00") || strcasestr(text, "%2f") ? strlen(text) : MHD_http_unescape(text);
}

drench_status server_start(server *self, registry *sessions, job_queue *jobs, assets *store, fault *why) {
    exchange_host *host = &self->host;
    host->sessions = sessions;
    host->jobs = jobs;
    host->store = store;
    host->files = (scene_files){assets_load, store, &host->limits.scenes};
    host->tally = traffic_create();
    if (!host->tally) return fault_no_memory(why, "the server");
    drench_status status = hub_start(host->limits.max_viewers, &host->streams, why);
    if (status == DRENCH_OK)
        status = connections_start(host->limits.max_connections, host->limits.timeout_seconds, &host->clients, why);
    if (status != DRENCH_OK) return status;
    /* It must be poll: with epoll, the library aborts when a socket is swapped for a stand-in. */
    unsigned flags = MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL | MHD_USE_ITC |
                     MHD_USE_ERROR_LOG;
    /* clang-format off */
    self->daemon = MHD_start_daemon(flags, 0, NULL, NULL, exchange_advance, host,
        MHD_OPTION_EXTERNAL_LOGGER, log_library, NULL,
        MHD_OPTION_LISTEN_SOCKET, self->listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(host->limits.max_connections + SPARE_CONNECTIONS),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)host->limits.timeout_seconds,
        MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, exchange_count_connection, host,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_end, host,
        MHD_OPTION_END);
    /* clang-format on */
    return self->daemon ? DRENCH_OK : fault_set(why, DRENCH_IO, "cannot start the HTTP server on %s", host->address);
}

const char *server_address(const server *self) { return self->host.address; }

/* Stopping the library would drop them. */
static void await_answers(const exchange_host *host) {
    double deadline = clock_seconds() + DRAIN_SECONDS;
    while (atomic_load(&host->exchanges) > 0 && clock_seconds() < deadline) usleep(10000);
}

void server_destroy(server *self) {
    if (!self) return;
    if (self->daemon) MHD_quiesce_daemon(self->daemon); /* which leaves the listener for us to close */
    hub_stop(self->host.streams);
    await_answers(&self->host);
    if (self->daemon) MHD_stop_daemon(self->daemon);
    hub_destroy(self->host.streams);
    connections_destroy(self->host.clients);
    traffic_destroy(self->host.tally);
    if (self->listener >= 0) close(self->listener);
    if (self->host.null_device >= 0) close(self->host.null_device);
    free(self);
}
