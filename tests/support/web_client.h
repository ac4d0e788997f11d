/* A small HTTP and WebSocket client, for a server of the test's own on 127.0.0.1. It shares no code with the server.
 * Anything unexpected fails the test. */
#ifndef SUPPORT_WEB_CLIENT_H
#define SUPPORT_WEB_CLIENT_H

#include "support/workspace.h"

#include <cjson/cJSON.h>

/* An HTTP answer, or a WebSocket message. */
typedef struct {
    int status; /* of a message: one of the opcodes below */
    char head[4096];
    char *body; /* with a terminator after it */
    size_t size;
    bool is_cut_off; /* the server closed the connection before a chunked body's end */
    cJSON *json;     /* NULL if the body is not JSON */
} web_answer;

enum { WEB_TEXT = 1, WEB_BINARY = 2, WEB_CLOSE = 8 };

/* Chooses the server. Answers and formatted texts last until web_forget, which also closes every connection. */
void web_use_port(int port);
void web_forget(void);

const char *web_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

int web_connect(void);
void web_close(int connection);
void web_send(int connection, const char *text);
const web_answer *web_receive(int connection);

/* One request on a connection of its own. `headers` is whole lines, which may include Host; `body` may be NULL. */
const web_answer *web_ask(const char *method, const char *path, const char *headers, const char *body);

/* The same with no headers, and it must get that status; from 400 up, as a well-formed problem. */
const web_answer *web_expect(int status, const char *method, const char *path, const char *body);

/* Checks that the answer is a well-formed problem of that status, and returns its detail. */
const char *web_problem(const web_answer *answer, int status);

/* "" if the answer has none. */
const char *web_header(const web_answer *answer, const char *name);

/* By a dotted path such as "items.0.id". web_value gives NULL for what is not there; the others fail the test. */
const cJSON *web_value(const web_answer *answer, const char *path);
const char *web_string(const web_answer *answer, const char *path);
double web_number(const web_answer *answer, const char *path);

/* Sends a WebSocket handshake, and returns the answer. */
const web_answer *web_handshake(int connection, const char *path, const char *headers);

/* A connection whose handshake has succeeded. */
int web_open_stream(const char *path);

/* The next whole message. A ping is answered. A close is echoed, and the connection closed. */
const web_answer *web_message(int stream);
int web_close_code(const web_answer *message);

#endif
