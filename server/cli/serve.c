/* drench serve: the daemon. */
#include "cli/scene_input.h"
#include "net/server.h"
#include "record/folder.h"
#include "session/log.h"

#include <drench/version.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cli_flag FLAGS[] = {
    {.name = "--listen",
     .value = "HOST:PORT",
     .help = "a loopback address; port 0 picks a free one",
     .variable = "DRENCH_LISTEN",
     .fallback = "127.0.0.1:8080"},
    {.name = "--data", .value = "DIR", .help = "where recorded sessions are kept", .variable = "DRENCH_DATA"},
    THREADS_FLAG,
    {.name = "--token", .value = "T", .variable = "DRENCH_TOKEN"},
    {0},
};

/* The XDG Base Directory Specification says to ignore a path that is not absolute. */
static drench_status default_data_folder(char out[PATH_MAX], fault *why) {
    const char *shared = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (shared && *shared == '/') return folder_join(out, shared, "drench", why);
    if (home && *home) return folder_join(out, home, ".local/share/drench", why);
    return fault_set(why, DRENCH_INVALID, "neither HOME nor XDG_DATA_HOME is set: name a data folder with --data");
}

static void print_welcome(const char *address, const char *data_folder) {
    const char *quote = *address == '[' ? "'" : ""; /* a shell would take [::1] for a pattern */
    printf("Drench %s is at http://%s/ and keeps its sessions in %s\n\n", DRENCH_VERSION, address, data_folder);
    printf("In another terminal, pour water into a tarp, and open the \"url\" in the answer:\n\n");
    if (access("scenes/tarp.json", R_OK) == 0)
        printf("  curl --json @scenes/tarp.json ");
    else
        printf("  curl -s %shttp://%s/v1/scenes/tarp%s | curl -sS --json @- ", quote, address, quote);
    printf("%shttp://%s/v1/sessions%s\n\nCtrl-C stops the daemon.\n", quote, address, quote);
    (void)fflush(stdout);
}

/* Afterwards a second signal ends the process at once, which loses nothing that a restart cannot replay. */
static void await_signal(const sigset_t *stops) {
    int received = 0;
    sigwait(stops, &received);
    log_event("stopping", NULL, "%s", received == SIGINT ? "SIGINT" : "SIGTERM");
    pthread_sigmask(SIG_UNBLOCK, stops, NULL);
}

static drench_status serve(const server_options *web, const registry_options *work, fault *why) {
    sigset_t stops; /* blocked before any thread starts, so that only sigwait sees them */
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);

    server *front = NULL;
    registry *sessions = NULL;
    drench_status status = server_create(web, &front, why);
    if (status == DRENCH_OK) status = registry_open(work, &sessions, why);
    if (status == DRENCH_OK) status = server_start(front, sessions, why);
    if (status == DRENCH_OK) {
        log_event("listening", NULL, "%s, with a memory budget of %.0f MB", server_address(front),
                  work->memory_bytes / 1e6);
        print_welcome(server_address(front), work->data_folder);
        await_signal(&stops);
    }
    server_destroy(front);
    registry_close(sessions);
    return status;
}

static int run_serve(const cli_arguments *arguments) {
    if (cli_value(arguments, "--token"))
        return cli_fail(CLI_BAD_INPUT, "DRENCH_TOKEN is set, but this release has no access tokens: unset it");
    server_options web = server_defaults();
    registry_options work = registry_defaults();
    web.listen = cli_value(arguments, "--listen");
    work.data_folder = cli_value(arguments, "--data");
    if (!cli_integer(arguments, "--threads", 0, POOL_MAX_THREADS, &work.threads)) return CLI_BAD_INPUT;
    fault why;
    char fallback[PATH_MAX];
    if (!work.data_folder) {
        if (default_data_folder(fallback, &why) != DRENCH_OK) return cli_fail_with(&why);
        work.data_folder = fallback;
    }
    return serve(&web, &work, &why) == DRENCH_OK ? CLI_DONE : cli_fail_with(&why);
}

const cli_command serve_command = {
    .name = "serve",
    .summary = "Start the daemon: REST, WebSocket and dashboard on one port",
    .details = "The data folder is $XDG_DATA_HOME/drench, or else ~/.local/share/drench.\n"
               "Sessions that were cut short carry on when the daemon starts again.\n",
    .flags = FLAGS,
    .run = run_serve,
};
