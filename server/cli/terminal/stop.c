#include "cli/terminal/stop.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

static atomic_bool requested;

static void request_stop(int number) {
    (void)number;
    atomic_store(&requested, true);
}

const atomic_bool *stop_on_signals(void) {
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    action.sa_flags |= SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
    return &requested;
}
