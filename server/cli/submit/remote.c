#include "cli/submit/remote.h"

#include "base/clock.h"
#include "cli/terminal/message.h"
#include "net/access/token.h"
#include "record/disk/system_fault.h"
#include "scene/json/json.h"

#include <curl/curl.h>
#include <drench/version.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ANSWER_BYTES = 16 << 20, CONNECT_SECONDS = 20 };

/* A server that has never answered is more likely misnamed than restarting, and one that answers "no room" is there. */
static const double BRIEF_PATIENCE_SECONDS = 3;

struct remote {
    remote_options options;
    CURL *handle;
    struct curl_slist *headers;
    struct curl_slist *creation_headers; /* the same, and a condition */
    char *root;
    bool has_answered;
    char error[CURL_ERROR_SIZE];
};

typedef struct {
    const remote *server;
    FILE *file, *memory;
    char *text;
    size_t length, taken;
    int write_error;
} receipt;

static bool is_success(long status) { return status >= 200 && status < 300; }

static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    receipt *got = context;
    long status = 0;
    curl_easy_getinfo(got->server->handle, CURLINFO_RESPONSE_CODE, &status);
    FILE *destination = got->file && is_success(status) ? got->file : got->memory;
    got->taken += size * count;
    if (destination == got->memory && got->taken > MAX_ANSWER_BYTES)
        got->write_error = EMSGSIZE;
    else if (fwrite(bytes, size, count, destination) != count)
        got->write_error = errno;
    return got->write_error ? 0 : size * count;
}

static int check_stop(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent) {
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return *((const remote *)context)->options.stop;
}

static bool has_part(CURLU *url, CURLUPart part) {
    char *text = NULL;
    bool has = curl_url_get(url, part, &text, 0) == CURLUE_OK;
    curl_free(text);
    return has;
}

static drench_status read_root(remote *server, fault *why) {
    CURLU *url = curl_url();
    char *text = NULL;
    bool is_sound = url && curl_url_set(url, CURLUPART_URL, server->options.url, CURLU_GUESS_SCHEME) == CURLUE_OK &&
                    !has_part(url, CURLUPART_USER) && !has_part(url, CURLUPART_QUERY) &&
                    !has_part(url, CURLUPART_FRAGMENT) && curl_url_get(url, CURLUPART_URL, &text, 0) == CURLUE_OK &&
                    (strncmp(text, "http://", 7) == 0 || strncmp(text, "https://", 8) == 0);
    if (is_sound && asprintf(&server->root, "%s%s", text, text[strlen(text) - 1] == '/' ? "" : "/") < 0)
        server->root = NULL;
    curl_free(text);
    curl_url_cleanup(url);
    if (is_sound) return server->root ? DRENCH_OK : fault_no_memory(why, "a request");
    return fault_set(why, DRENCH_INVALID,
                     "--server must be the daemon's URL, such as http://127.0.0.1:8080, with no user, ? or # in it");
}

/* NULL if memory ran out. */
static struct curl_slist *list_headers(const char *authorization, const char *condition) {
    struct curl_slist *list = curl_slist_append(NULL, authorization);
    if (list && curl_slist_append(list, "Content-Type: application/octet-stream") &&
        (!condition || curl_slist_append(list, condition)))
        return list;
    curl_slist_free_all(list);
    return NULL;
}

static drench_status make_headers(remote *server, fault *why) {
    const char *token = server->options.token;
    char accepted[TOKEN_SIZE] = "";
    if (token && token_accept(token, accepted, why) != DRENCH_OK) return why->status;
    char line[TOKEN_SIZE + 32]; /* libcurl leaves out a header with no value */
    snprintf(line, sizeof line, "Authorization:%s%s", token ? " Bearer " : "", accepted);
    server->headers = list_headers(line, NULL);
    server->creation_headers = list_headers(line, "If-None-Match: *");
    return server->headers && server->creation_headers ? DRENCH_OK : fault_no_memory(why, "a request");
}

drench_status remote_open(const remote_options *options, remote **out, fault *why) {
    remote *server = *out = calloc(1, sizeof *server);
    if (!server) return fault_no_memory(why, "a request");
    server->options = *options;
    server->handle = curl_easy_init();
    drench_status status = server->handle ? read_root(server, why) : fault_no_memory(why, "a request");
    if (status == DRENCH_OK) status = make_headers(server, why);
    if (status == DRENCH_OK) return status;
    remote_close(server);
    *out = NULL;
    return status;
}

void remote_close(remote *server) {
    if (!server) return;
    curl_easy_cleanup(server->handle);
    curl_slist_free_all(server->headers);
    curl_slist_free_all(server->creation_headers);
    free(server->root);
    free(server);
}

const char *remote_root(const remote *server) { return server->root; }

drench_status remote_pause(const remote *server, double seconds, fault *why) {
    double until = clock_seconds() + seconds;
    while (!*server->options.stop && clock_seconds() < until) usleep(10000);
    return *server->options.stop ? fault_set(why, DRENCH_CANCELLED, "stopped") : DRENCH_OK;
}

static CURLcode perform(remote *server, const remote_request *request, const char *url, receipt *got) {
    CURL *handle = server->handle;
    curl_easy_reset(handle); /* which keeps the connection */
    server->error[0] = '\0';
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "drench/" DRENCH_VERSION);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, request->is_creation ? server->creation_headers : server->headers);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, server->error);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L); /* checking a large job takes long, so there is no timeout */
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, got);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, check_stop);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, server);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    if (server->options.authority) curl_easy_setopt(handle, CURLOPT_CAINFO, server->options.authority);
    if (request->body) {
        curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->size);
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body);
    }
    curl_easy_setopt(handle, CURLOPT_NOBODY, (long)(strcmp(request->method, "HEAD") == 0));
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    return curl_easy_perform(handle);
}

/* Each of the next three may set *patience to how long it is worth asking again. */
static drench_status explain_silence(const remote *server, CURLcode code, double *patience, fault *why) {
    if (code == CURLE_ABORTED_BY_CALLBACK) return fault_set(why, DRENCH_CANCELLED, "stopped");
    bool is_lasting = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    if (!is_lasting) *patience = server->has_answered ? server->options.patience_seconds : BRIEF_PATIENCE_SECONDS;
    return fault_set(why, DRENCH_IO, "no answer from %s: %s", server->root,
                     *server->error ? server->error : curl_easy_strerror(code));
}

static drench_status explain_refusal(const remote *server, const remote_request *request, double *patience,
                                     fault *why) {
    long status = request->status;
    const char *detail = cJSON_GetStringValue(json_member(request->answer, "detail"));
    /* Some proxies answer 404, in words of their own, while the daemon is away. */
    bool is_away = status == 404 && !detail && server->has_answered && strcmp(request->method, "HEAD") != 0;
    bool may_pass = is_away || status == 429 || status == 507 || (status >= 502 && status <= 504);
    const char *type = cJSON_GetStringValue(json_member(request->answer, "type"));
    bool is_limit = detail && request->body && !(type && strcmp(type, HTTP_TYPE_STOPPING) == 0);
    if (may_pass)
        *patience = server->has_answered && !is_limit ? server->options.patience_seconds : BRIEF_PATIENCE_SECONDS;
    if (status == 401)
        detail = server->options.token ? "the token is wrong" : "it needs a token: give --token, or set DRENCH_TOKEN";
    if (status >= 300 && status < 400) detail = "it points elsewhere, and is not followed: give --server the final URL";
    drench_status kind = may_pass        ? DRENCH_IO
                         : status == 404 ? DRENCH_NOT_FOUND
                         : status < 500  ? DRENCH_INVALID
                                         : DRENCH_FAILED;
    return fault_set(why, kind, "%s answered %ld%s%s", server->root, status, detail ? ": " : "", detail ? detail : "");
}

static drench_status ask_once(remote *server, remote_request *request, const char *url, double *patience, fault *why) {
    cJSON_Delete(request->answer);
    request->answer = NULL;
    request->status = 0;
    if (request->file && (fseek(request->file, 0, SEEK_SET) != 0 || ftruncate(fileno(request->file), 0) != 0))
        return system_fault(why, errno, "cannot keep what the server sent");
    receipt got = {.server = server, .file = request->file};
    got.memory = open_memstream(&got.text, &got.length);
    if (!got.memory) return fault_no_memory(why, "an answer");
    CURLcode code = perform(server, request, url, &got);
    json_flaw flaw;
    if (fclose(got.memory) == 0 && code == CURLE_OK) request->answer = json_read(got.text, got.length, &flaw);
    free(got.text);
    if (got.write_error) return system_fault(why, got.write_error, "cannot keep what the server sent");
    if (code != CURLE_OK) return explain_silence(server, code, patience, why);
    curl_easy_getinfo(server->handle, CURLINFO_RESPONSE_CODE, &request->status);
    if (!is_success(request->status)) return explain_refusal(server, request, patience, why);
    server->has_answered = true;
    return DRENCH_OK;
}

drench_status remote_ask(remote *server, remote_request *request, fault *why) {
    char *url = NULL;
    if (asprintf(&url, "%s%s", server->root, request->path) < 0) return fault_no_memory(why, "a request");
    drench_status status = DRENCH_OK;
    double first_failure = 0;
    for (int tries = 0; status == DRENCH_OK; tries++) {
        double patience = 0;
        status = ask_once(server, request, url, &patience, why);
        if (tries == 0) first_failure = clock_seconds();
        if (status == DRENCH_OK || clock_seconds() - first_failure >= fmin(patience, server->options.patience_seconds))
            break;
        if (tries == 0 && patience > BRIEF_PATIENCE_SECONDS)
            message_line(stderr, "%s; trying again for up to %.0f s", why->message, patience);
        status = remote_pause(server, fmin(0.1 * (tries + 1), 2), why);
    }
    free(url);
    return status;
}
