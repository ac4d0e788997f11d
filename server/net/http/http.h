/* A request and its reply, apart from the library that carries them. */
#ifndef NET_HTTP_HTTP_H
#define NET_HTTP_HTTP_H

#include "session/assets.h"
#include "session/jobs/queue.h"

#include <stdio.h>
#include <sys/types.h>

enum { HTTP_MAX_PARAMETERS = 16, HTTP_MAX_SEGMENT = 256, HTTP_URL_SIZE = 512, HTTP_HEADER_VALUE_SIZE = 2560 };

typedef struct access_policy access_policy;
typedef struct connections connections;
typedef struct hub hub;
typedef struct route route;
typedef struct traffic traffic;

typedef struct {
    const char *name, *value; /* decoded; the value is "" if there is none */
} http_parameter;

/* Its strings are borrowed from the connection. */
typedef struct {
    registry *sessions;
    job_queue *jobs;
    assets *store;
    const scene_files *files; /* to read a scene with: the assets, and the limits */
    hub *streams;
    traffic *tally;
    connections *clients;
    int socket;

    const char *method, *path;
    http_parameter query[HTTP_MAX_PARAMETERS];
    int query_count;  /* may pass the limit, and then the router refuses the request */
    const char *host; /* the daemon's own address if the client named none */
    const char *origin, *authorization, *preflight_method, *accept;               /* NULL if absent */
    const char *upgrade, *websocket_key, *websocket_version, *websocket_protocol; /* likewise */
    const char *if_match, *if_none_match, *if_unmodified_since;                   /* likewise */
    bool is_forwarded; /* a proxy says that it sends the request for another */
    const char *body;
    size_t body_size;
    asset_draft *upload; /* the body, for a route that takes an asset */

    /* The router fills these in. */
    char root[HTTP_URL_SIZE]; /* the daemon's URL as the client knows it, with a slash at its end */
    bool is_cross_origin;     /* it comes from another site's page, which is allowed to read the answer */
    const route *matched;
    char id[HTTP_MAX_SEGMENT], name[HTTP_MAX_SEGMENT]; /* what stood for {id}, and for any other {name} */
    session *subject;                                  /* the session that `id` names; borrowed by the handler */
} http_request;

/* It has left once it has closed its side of the connection, which cannot be told from closing both. It borrows the
 * request. */
session_client http_client(const http_request *request);

#define HTTP_SIZE_UNKNOWN SIZE_MAX
#define HTTP_CSV "text/csv; charset=utf-8"
#define HTTP_DATE_FORMAT "%a, %d %b %Y %T GMT" /* for strftime and strptime */

enum { HTTP_READ_END = -1, HTTP_READ_FAILED = -2 };

typedef struct {
    unsigned status; /* 101 once the socket has been given to the hub */
    const char *content_type;
    const void *body;
    /* In place of `body`, for one that is made as it is sent. It returns how many bytes it wrote, 0 to be called again,
     * or one of the above; a failure breaks the connection. `size` may then be HTTP_SIZE_UNKNOWN. */
    ssize_t (*read)(void *owner, char *buffer, size_t room);
    size_t size;
    void (*release)(void *owner); /* called once the body has been sent; or NULL */
    void *owner;
    const char *header_name; /* one more header, or NULL */
    char header_value[HTTP_HEADER_VALUE_SIZE];
    bool may_be_framed; /* by any site */
} http_reply;

/* Takes over `text`, which is from malloc or NULL, and adds a newline. */
http_reply http_json_text(unsigned status, char *text);

/* Deletes `value`. If it is NULL, the reply says that memory ran out. */
http_reply http_json(unsigned status, cJSON *value);

/* A whole list, as {"items", "next": null}. Takes over `items`, which is NULL if memory ran out. */
http_reply http_list(cJSON *items);

/* The same for one page of a list. The format gives the link to the next page, which counts only if it `has_more`. */
http_reply http_page(cJSON *items, bool has_more, const char *format, ...) __attribute__((format(printf, 3, 4)));

typedef drench_status http_printer(const void *context, FILE *out, fault *why);

/* 200, with all that `print` writes; or else its fault. `what` names the text, should memory run out. */
http_reply http_print(const char *content_type, const char *what, http_printer *print, const void *context);

/* A problem (RFC 9457) to which the caller may add, and then its reply. The detail may hold any bytes. */
cJSON *http_problem_json(unsigned status, const char *detail);
http_reply http_problem_reply(unsigned status, cJSON *problem);

/* Both of those at once. */
http_reply http_problem(unsigned status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define HTTP_TYPE_STOPPING "urn:drench:stopping"

/* 503, with that `type`: the same request may succeed once the daemon is back. */
http_reply http_stopping(void);

/* 507 for a full disk, 404 for DRENCH_NOT_FOUND, 503 for DRENCH_NO_MEMORY, and otherwise 500. It logs 507 and 500. */
http_reply http_fault(const fault *why);

http_reply http_with_header(http_reply reply, const char *name, const char *value);

/* For a reply that will not be sent. Accepts a zeroed one. */
void http_reply_discard(http_reply *reply);

/* Moves *list past any commas and spaces, and returns the length of the word that is there. */
size_t http_next_word(const char **list);

/* Whether a comma-separated list, which may be NULL, holds `word` in any case. */
bool http_lists(const char *list, const char *word);

#endif
