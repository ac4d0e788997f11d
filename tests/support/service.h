/* The real daemon, on a free loopback port and with "data" in the test's workspace. One at a time. */
#ifndef SUPPORT_SERVICE_H
#define SUPPORT_SERVICE_H

#include "support/invocation.h"
#include "support/sample_sessions.h"
#include "support/web_client.h"

/* A test that starts with the daemon running. A daemon that is still running at its end must stop cleanly. */
#define service_test(test) cmocka_unit_test_setup_teardown(test, service_enter, service_leave)

/* A test that starts the daemon itself, perhaps with service_start_with. */
#define service_own_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, service_leave)

#define service_start_with(...) \
    service_start(WORDS("serve", "--listen", "127.0.0.1:0", "--data", "data", "--threads", "2", __VA_ARGS__))

int service_enter(void **state);
int service_leave(void **state);

/* Points the web client at it, and returns the port. `words` is NULL for the usual ones. */
int service_start(const char *const *words);

/* What it has printed on standard output. */
const char *service_welcome(void);

/* Stopping is two steps, so that a test can read its streams in between. */
void service_signal(int signal_number);
const invocation *service_wait(void);

/* Posts a scene, and returns the session's path. */
const char *service_create(const char *text, const char *query);

/* Waits until the session has stopped running, and returns it. */
const web_answer *service_outcome(const char *session_path);

/* Fails the test unless this is the frame that the session gives for that number. */
void service_check_frame(const char *session_path, int number, const web_answer *candidate);

#endif
