#include "support/web_client.h"

#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60, MAX_DESCRIPTORS = 1024 };

/* The example of RFC 6455, section 1.3. */
static const char KEY[] = "dGhlIHNhbXBsZSBub25jZQ==", ACCEPT[] = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";

typedef struct kept {
    web_answer answer;
    struct kept *next;
} kept;

static int server_port;
static kept *all_kept;
static bool is_open[MAX_DESCRIPTORS];

void web_use_port(int port) { server_port = port; }

static web_answer *new_answer(void) {
    kept *made = calloc(1, sizeof *made);
    assert(made);
    made->next = all_kept;
    all_kept = made;
    return &made->answer;
}

void web_forget(void) {
    while (all_kept) {
        kept *gone = all_kept;
        all_kept = gone->next;
        free(gone->answer.body);
        cJSON_Delete(gone->answer.json);
        free(gone);
    }
    for (int connection = 0; connection < MAX_DESCRIPTORS; connection++)
        if (is_open[connection]) web_close(connection);
}

const char *web_format(const char *format, ...) {
    web_answer *holder = new_answer();
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&holder->body, format, arguments) >= 0);
    va_end(arguments);
    return holder->body;
}

/* ---- Connections ---- */

int web_connect(void) {
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_in_range(connection, 0, MAX_DESCRIPTORS - 1);
    is_open[connection] = true;
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    /* Small, so that a viewer which does not read soon stalls. */
    setsockopt(connection, SOL_SOCKET, SO_RCVBUF, &(int){128 << 10}, sizeof(int));
    struct sockaddr_in place = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)server_port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(connect(connection, (struct sockaddr *)&place, sizeof place), 0);
    return connection;
}

void web_close(int connection) {
    is_open[connection] = false;
    close(connection);
}

void web_send(int connection, const char *text) {
    assert_int_equal(send(connection, text, strlen(text), MSG_NOSIGNAL), strlen(text));
}

static void read_exactly(int connection, void *out, size_t size) {
    for (size_t have = 0; have < size;) {
        ssize_t got = recv(connection, (char *)out + have, size - have, 0);
        if (got <= 0) fail_msg("the server said no more: %s", got ? strerror(errno) : "it closed the connection");
        have += (size_t)got;
    }
}

static void read_more_body(int connection, web_answer *answer, size_t size) {
    char *grown = realloc(answer->body, answer->size + size + 1);
    assert(grown);
    answer->body = grown;
    read_exactly(connection, grown + answer->size, size);
    answer->size += size;
    grown[answer->size] = '\0';
}

/* ---- HTTP ---- */

const char *web_header(const web_answer *answer, const char *name) {
    const char *line = strcasestr(answer->head, web_format("\r\n%s: ", name));
    if (!line) return "";
    const char *value = line + strlen(name) + 4;
    return web_format("%.*s", (int)strcspn(value, "\r"), value);
}

/* RFC 9112, section 7.1. */
static void read_chunks(int connection, web_answer *answer) {
    for (size_t size = 1; size > 0;) {
        char line[20] = "";
        answer->is_cut_off = recv(connection, line, 1, MSG_PEEK) == 0;
        if (answer->is_cut_off) return;
        for (size_t length = 0; !strchr(line, '\n'); length++) {
            assert_true(length < sizeof line - 1);
            read_exactly(connection, line + length, 1);
        }
        size = strtoull(line, NULL, 16);
        read_more_body(connection, answer, size);
        read_exactly(connection, line, 2);
    }
}

static const web_answer *receive_answer(int connection, bool has_body) {
    web_answer *answer = new_answer();
    for (size_t length = 0; length < 4 || strcmp(answer->head + length - 4, "\r\n\r\n") != 0; length++) {
        assert_true(length < sizeof answer->head - 1);
        read_exactly(connection, answer->head + length, 1);
    }
    answer->status = (int)strtol(answer->head + strlen("HTTP/1.1 "), NULL, 10);
    read_more_body(connection, answer, has_body ? strtoull(web_header(answer, "Content-Length"), NULL, 10) : 0);
    if (has_body && *web_header(answer, "Transfer-Encoding")) read_chunks(connection, answer);
    if (strstr(web_header(answer, "Content-Type"), "json")) answer->json = cJSON_Parse(answer->body);
    return answer;
}

const web_answer *web_receive(int connection) { return receive_answer(connection, true); }

static void send_request(int connection, const char *method, const char *path, const char *headers, const char *body) {
    const char *host = strstr(headers, "Host: ") ? "" : web_format("Host: 127.0.0.1:%d\r\n", server_port);
    const char *length = body ? web_format("Content-Length: %zu\r\n", strlen(body)) : "";
    web_send(connection,
             web_format("%s %s HTTP/1.1\r\n%s%s%s\r\n%s", method, path, host, length, headers, body ? body : ""));
}

const web_answer *web_ask(const char *method, const char *path, const char *headers, const char *body) {
    int connection = web_connect();
    send_request(connection, method, path, headers, body);
    const web_answer *answer = receive_answer(connection, strcmp(method, "HEAD") != 0);
    web_close(connection);
    return answer;
}

const char *web_problem(const web_answer *answer, int status) {
    if (answer->status != status) fail_msg("the status was %d, not %d: %s", answer->status, status, answer->body);
    assert_string_equal(web_header(answer, "Content-Type"), "application/problem+json");
    assert_int_equal(web_number(answer, "status"), status);
    assert_true(strlen(web_string(answer, "title")) > 0);
    return web_string(answer, "detail");
}

const web_answer *web_expect(int status, const char *method, const char *path, const char *body) {
    const web_answer *answer = web_ask(method, path, "", body);
    if (answer->status != status)
        fail_msg("%s %s gave %d, not %d: %s", method, path, answer->status, status, answer->body);
    assert_false(answer->is_cut_off);
    if (status >= 400) web_problem(answer, status);
    return answer;
}

const cJSON *web_value(const web_answer *answer, const char *path) {
    const cJSON *at = answer->json;
    for (size_t length; at && *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        at = cJSON_IsArray(at) ? cJSON_GetArrayItem(at, (int)strtol(path, NULL, 10))
                               : cJSON_GetObjectItemCaseSensitive(at, web_format("%.*s", (int)length, path));
    }
    return at;
}

const char *web_string(const web_answer *answer, const char *path) {
    const cJSON *value = web_value(answer, path);
    if (!cJSON_IsString(value)) fail_msg("no string at %s in: %s", path, answer->body);
    return cJSON_GetStringValue(value);
}

double web_number(const web_answer *answer, const char *path) {
    const cJSON *value = web_value(answer, path);
    if (!cJSON_IsNumber(value)) fail_msg("no number at %s in: %s", path, answer->body);
    return cJSON_GetNumberValue(value);
}

/* ---- WebSocket ---- */

const web_answer *web_handshake(int connection, const char *path, const char *headers) {
    send_request(connection, "GET", path,
                 web_format("%sConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                            "Sec-WebSocket-Key: %s\r\n",
                            headers, KEY),
                 NULL);
    const web_answer *answer = web_receive(connection);
    if (answer->status == 101) assert_string_equal(web_header(answer, "Sec-WebSocket-Accept"), ACCEPT);
    return answer;
}

int web_open_stream(const char *path) {
    int stream = web_connect();
    const web_answer *answer = web_handshake(stream, path, "");
    if (answer->status != 101) fail_msg("%s gave %d: %s", path, answer->status, answer->body);
    return stream;
}

static size_t read_length(int stream, unsigned char first) {
    assert_true(first < 128); /* a server never masks */
    if (first < 126) return first;
    unsigned char bytes[8];
    size_t count = first == 126 ? 2 : 8, length = 0;
    read_exactly(stream, bytes, count);
    for (size_t i = 0; i < count; i++) length = length << 8 | bytes[i];
    return length;
}

enum { FINAL = 0x80, MASKED = 0x80, PING = 9, PONG = 10 };

/* With a mask of zeros. The server may be gone already. */
static void send_control(int stream, int opcode, const char *payload, size_t size) {
    unsigned char bytes[6 + 125] = {FINAL | opcode, MASKED | size};
    assert_true(size <= 125);
    memcpy(bytes + 6, payload, size);
    send(stream, bytes, 6 + size, MSG_NOSIGNAL);
}

const web_answer *web_message(int stream) {
    web_answer *message = new_answer();
    for (bool whole = false; !whole;) {
        unsigned char head[2];
        read_exactly(stream, head, sizeof head);
        int opcode = head[0] & 0x7f;
        web_answer *part = opcode == PING ? new_answer() : message;
        read_more_body(stream, part, read_length(stream, head[1]));
        if (opcode == PING) {
            send_control(stream, PONG, part->body, part->size);
            continue;
        }
        assert_int_equal(opcode == 0, message->status != 0); /* only a continuation may follow a first fragment */
        if (opcode) message->status = opcode;
        whole = head[0] & FINAL;
    }
    if (message->status == WEB_TEXT) message->json = cJSON_Parse(message->body);
    if (message->status == WEB_CLOSE) {
        send_control(stream, WEB_CLOSE, message->body, message->size);
        web_close(stream);
    }
    return message;
}

int web_close_code(const web_answer *message) {
    assert_int_equal(message->status, WEB_CLOSE);
    assert_true(message->size >= 2);
    return (unsigned char)message->body[0] << 8 | (unsigned char)message->body[1];
}
