/* One request on a libmicrohttpd connection, from its head to its reply. */
#ifndef NET_EXCHANGE_H
#define NET_EXCHANGE_H

#include "net/access/address.h"
#include "net/http/connections.h"
#include "net/http/http.h"
#include "net/options.h"

#include <microhttpd.h>

/* What a server's exchanges share. */
typedef struct {
    server_options limits;
    char address[ADDRESS_SIZE];
    registry *sessions;
    job_queue *jobs;
    assets *store;
    scene_files files;
    hub *streams;
    traffic *tally;
    connections *clients;
    int null_device;
    atomic_int exchanges;
    atomic_size_t bodies_bytes;
} exchange_host;

/* The library's callbacks. `host` is an exchange_host. */
enum MHD_Result exchange_advance(void *host, struct MHD_Connection *connection, const char *path, const char *method,
                                 const char *version, const char *upload, size_t *upload_size, void **state);
void exchange_count_connection(void *host, struct MHD_Connection *connection, void **state,
                               enum MHD_ConnectionNotificationCode what);
void exchange_end(void *host, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode how);

#endif
