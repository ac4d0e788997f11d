/* Requests to a daemon, asked again while it is away. They go to the server that was named and to no other: through
 * no proxy, and after no redirect. */
#ifndef CLI_SUBMIT_REMOTE_H
#define CLI_SUBMIT_REMOTE_H

#include "base/fault.h"

#include <cjson/cJSON.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct remote remote;

typedef struct {
    const char *url, *token; /* the token may be NULL */
    const char *authority;   /* a file of certificates to trust in place of the system's, or NULL */
    int patience_seconds;    /* for a server that has answered before */
    const atomic_bool *stop;
} remote_options;

/* DRENCH_INVALID for a URL or a token that cannot be used. *out is NULL on failure. */
drench_status remote_open(const remote_options *options, remote **out, fault *why);

/* Accepts NULL. */
void remote_close(remote *server);

/* With a slash at its end. */
const char *remote_root(const remote *server);

/* It must do no harm to make one twice. */
typedef struct {
    const char *method, *path; /* the path is from the root, with no slash first */
    const char *body;
    size_t size;
    bool is_creation; /* the server is to refuse it, with 412, if the path is taken */
    FILE *file;       /* an empty file for the body of a success, or NULL */
    long status;      /* out: 0 if there was no answer */
    cJSON *answer;    /* out, for the caller to delete; NULL unless the body is JSON and went to no file */
} remote_request;

/* Any status but 2xx is a fault, with the server's words: DRENCH_NOT_FOUND for 404, and DRENCH_INVALID for the
 * client's other mistakes. */
drench_status remote_ask(remote *server, remote_request *request, fault *why);

/* Sleeps, and answers DRENCH_CANCELLED as soon as it is told to stop. */
drench_status remote_pause(const remote *server, double seconds, fault *why);

#endif
