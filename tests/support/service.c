#include "support/service.h"

#include <signal.h>
#include <stdlib.h>

static invocation daemon_run;
static bool is_running;

const char *service_welcome(void) {
    ssize_t length = pread(daemon_run.out_file, daemon_run.out, sizeof daemon_run.out - 1, 0);
    daemon_run.out[length > 0 ? length : 0] = '\0';
    return daemon_run.out;
}

int service_start(const char *const *words) {
    static const char ADDRESS[] = "http://127.0.0.1:";
    invocation_start(&daemon_run, NULL,
                     words ? words : WORDS("serve", "--listen", "127.0.0.1:0", "--data", "data", "--threads", "2"));
    is_running = true;
    eventually(strstr(service_welcome(), "Ctrl-C"));
    assert_mentions(daemon_run.out, ADDRESS);
    int port = (int)strtol(strstr(daemon_run.out, ADDRESS) + strlen(ADDRESS), NULL, 10);
    web_use_port(port);
    return port;
}

void service_signal(int signal_number) { kill(daemon_run.process, signal_number); }

const invocation *service_wait(void) {
    is_running = false;
    invocation_wait(&daemon_run);
    return &daemon_run;
}

int service_enter(void **state) {
    if (workspace_enter(state) != 0) return -1;
    service_start(NULL);
    return 0;
}

int service_leave(void **state) {
    web_forget();
    int status = 0;
    if (is_running) {
        service_signal(SIGTERM);
        status = service_wait()->status;
    }
    return workspace_leave(state) | status;
}

const char *service_create(const char *text, const char *query) {
    const web_answer *made = web_expect(201, "POST", web_format("/v1/sessions?%s", query), text);
    return web_format("/v1/sessions/%s", web_string(made, "id"));
}

const web_answer *service_outcome(const char *session_path) {
    eventually(strcmp(web_string(web_expect(200, "GET", session_path, NULL), "state"), "running") != 0);
    return web_expect(200, "GET", session_path, NULL);
}

void service_check_frame(const char *session_path, int number, const web_answer *candidate) {
    const web_answer *fetched = web_expect(200, "GET", web_format("%s/frames/%d", session_path, number), NULL);
    assert_int_equal(candidate->size, fetched->size);
    assert_true(memcmp(candidate->body, fetched->body, fetched->size) == 0);
}
