/* Handing a reply to libmicrohttpd, with the headers that every reply has. */
#ifndef NET_HTTP_REPLY_H
#define NET_HTTP_REPLY_H

#include "net/http/connections.h"
#include "net/http/http.h"

#include <microhttpd.h>

/* Takes over what the reply owns, whatever the answer. */
enum MHD_Result reply_send(struct MHD_Connection *connection, connection_slot *slot, const http_request *request,
                           http_reply *reply);

#endif
