/* drench serve: the daemon. */
#include "cli/input/scene_input.h"
#include "cli/welcome.h"
#include "net/server.h"
#include "record/disk/folder.h"
#include "scene/mesh/file.h"
#include "session/host/log.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { MOST_CLIENTS = 100000, MOST_SESSIONS = 1000000, LONGEST_TIMEOUT = 86400, BODIES_AT_ONCE = 4 };

static const double MOST_BYTES = 0x1p53;

static const cli_flag FLAGS[] = {
    {.name = "--listen",
     .value = "HOST:PORT",
     .help = "localhost or an IP address, or 0.0.0.0 for every network; port 0 picks a free one",
     .variable = "DRENCH_LISTEN",
     .fallback = "127.0.0.1:8080"},
    {.name = "--data", .value = "DIR", .help = "where sessions and assets are kept", .variable = "DRENCH_DATA"},
    THREADS_FLAG,
    {.name = "--token",
     .value = "T",
     .help = "what clients must show; without one, only this user and root are served",
     .variable = "DRENCH_TOKEN"},
    {.name = "--require-token",
     .help = "make a token if none is given, as --public-url and a --listen beyond loopback do"},
    {.name = "--public-url",
     .value = "URL",
     .help = "where a proxy shows the daemon, such as https://example.org/drench/",
     .variable = "DRENCH_PUBLIC_URL"},
    {.name = "--allow-host",
     .value = "NAME,...",
     .help = "more names by which a daemon on loopback may be reached",
     .variable = "DRENCH_ALLOW_HOST",
     .repeats = true},
    {.name = "--allow-origin",
     .value = "URL,...",
     .help = "other sites whose pages may use the API",
     .variable = "DRENCH_ALLOW_ORIGIN",
     .repeats = true},
    LIMIT_FLAG("--max-body", "SIZE", "DRENCH_MAX_BODY", "32MiB", "the largest body of a request"),
    LIMIT_FLAG("--max-asset", "SIZE", "DRENCH_MAX_ASSET", "256MiB", "the largest asset"),
    SCENE_LIMIT_FLAGS,
    LIMIT_FLAG("--max-sessions", "N", "DRENCH_MAX_SESSIONS", "100000", "the most sessions, in any state"),
    LIMIT_FLAG("--max-running", "N", "DRENCH_MAX_RUNNING", "64", "the most sessions that run at once"),
    LIMIT_FLAG("--max-memory", "SIZE", "DRENCH_MAX_MEMORY", NULL,
               "the memory that runs may take between them (default: 3/4 of the machine's)"),
    LIMIT_FLAG("--max-disk", "SIZE", "DRENCH_MAX_DISK", NULL,
               "the most that recordings and assets may take (default: 9/10 of the free space)"),
    LIMIT_FLAG("--max-viewers", "N", "DRENCH_MAX_VIEWERS", "256", "the most open streams"),
    LIMIT_FLAG("--max-connections", "N", "DRENCH_MAX_CONNECTIONS", "256", "the most other connections"),
    LIMIT_FLAG("--client-timeout", "SECONDS", "DRENCH_CLIENT_TIMEOUT", "60", "how long a client may be silent or slow"),
    {0},
};

typedef drench_status access_list_reader(access_policy *policy, const char *list, fault *why);

static drench_status read_lists(const cli_arguments *arguments, const char *flag, access_list_reader *allow,
                                access_policy *policy, fault *why) {
    int count = 0;
    const char *const *lists = cli_values(arguments, flag, &count);
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < count; i++) status = allow(policy, lists[i], why);
    return status;
}

static drench_status read_access(const cli_arguments *arguments, access_policy *policy, fault *why) {
    const char *url = cli_value(arguments, "--public-url");
    drench_status status = url ? access_set_public_url(policy, url, why) : DRENCH_OK;
    if (status == DRENCH_OK) status = read_lists(arguments, "--allow-host", access_allow_hosts, policy, why);
    if (status == DRENCH_OK) status = read_lists(arguments, "--allow-origin", access_allow_origins, policy, why);
    if (status != DRENCH_OK) return status;
    policy->wants_token = cli_value(arguments, "--require-token") != NULL;
    return access_set_listener(policy, cli_value(arguments, "--listen"), cli_value(arguments, "--token"), why);
}

/* These two print why and return false if a value is wrong. */
static bool read_server_limits(const cli_arguments *arguments, server_options *web) {
    double body = 0, asset = 0;
    bool sound = limit_flags_read_bytes(arguments, "--max-body", SCENE_MAX_BYTES, &body) &&
                 limit_flags_read_bytes(arguments, "--max-asset", MESH_FILE_MAX_BYTES, &asset) &&
                 limit_flags_read_scene(arguments, &web->scenes) &&
                 cli_integer(arguments, "--max-viewers", 1, MOST_CLIENTS, &web->max_viewers) &&
                 cli_integer(arguments, "--max-connections", 1, MOST_CLIENTS, &web->max_connections) &&
                 cli_integer(arguments, "--client-timeout", 1, LONGEST_TIMEOUT, &web->timeout_seconds);
    web->max_body_bytes = (size_t)body;
    web->max_bodies_bytes = BODIES_AT_ONCE * (size_t)SCENE_MAX_BYTES;
    web->max_asset_bytes = (size_t)asset;
    return sound;
}

static bool read_session_limits(const cli_arguments *arguments, registry_options *work) {
    return cli_integer(arguments, "--threads", 0, POOL_MAX_THREADS, &work->threads) &&
           cli_integer(arguments, "--max-sessions", 1, MOST_SESSIONS, &work->max_sessions) &&
           cli_integer(arguments, "--max-running", 1, MOST_SESSIONS, &work->max_running) &&
           limit_flags_read_bytes(arguments, "--max-memory", MOST_BYTES, &work->memory_bytes) &&
           limit_flags_read_bytes(arguments, "--max-disk", MOST_BYTES, &work->disk_bytes);
}

/* The usual soft limit of 1024 is for programs that use select, and would come before our own. */
static void allow_all_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

/* The XDG Base Directory Specification says to ignore a path that is not absolute. */
static drench_status default_data_folder(char out[PATH_MAX], fault *why) {
    const char *shared = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (shared && *shared == '/') return folder_join(out, shared, "drench", why);
    if (home && *home) return folder_join(out, home, ".local/share/drench", why);
    return fault_set(why, DRENCH_INVALID, "neither HOME nor XDG_DATA_HOME is set: name a data folder with --data");
}

/* Afterwards a second signal ends the process at once, which loses nothing that a restart cannot replay. */
static void await_signal(const sigset_t *stops) {
    int received = 0;
    sigwait(stops, &received);
    log_event("stopping", NULL, "%s", received == SIGINT ? "SIGINT" : "SIGTERM");
    pthread_sigmask(SIG_UNBLOCK, stops, NULL);
}

static drench_status serve(const server_options *web, access_policy *policy, const registry_options *work, fault *why) {
    sigset_t stops; /* blocked before any thread starts, so that only sigwait sees them */
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);

    server *front = NULL;
    registry *sessions = NULL;
    job_queue *jobs = NULL;
    assets *store = NULL;
    drench_status status = server_create(web, &front, why);
    if (status == DRENCH_OK) status = registry_open(work, &sessions, why);
    if (status == DRENCH_OK) status = access_settle(policy, work->data_folder, why);
    if (status == DRENCH_OK) status = assets_open(work->data_folder, sessions, &store, why);
    if (status == DRENCH_OK) registry_start(sessions);
    if (status == DRENCH_OK) status = job_queue_open(sessions, work, &web->scenes, &jobs, why);
    if (status == DRENCH_OK) status = server_start(front, sessions, jobs, store, why);
    if (status == DRENCH_OK) {
        log_event("listening", NULL, "%s, with a memory budget of %.0f MB", server_address(front),
                  work->memory_bytes / 1e6);
        welcome_print(stdout, server_address(front), work->data_folder, policy);
        await_signal(&stops);
    }
    job_queue_halt(jobs);
    registry_halt(sessions);
    server_destroy(front);
    job_queue_close(jobs);
    assets_close(store);
    registry_close(sessions);
    return status;
}

static int run_serve(const cli_arguments *arguments) {
    access_policy policy = {0};
    server_options web = {.listen = cli_value(arguments, "--listen"), .access = &policy};
    registry_options work = registry_defaults();
    work.data_folder = cli_value(arguments, "--data");
    if (!read_server_limits(arguments, &web) || !read_session_limits(arguments, &work)) return CLI_BAD_INPUT;
    work.max_particles = web.scenes.particles;
    fault why;
    if (read_access(arguments, &policy, &why) != DRENCH_OK) return cli_fail_with(&why);
    char fallback[PATH_MAX];
    if (!work.data_folder) {
        if (default_data_folder(fallback, &why) != DRENCH_OK) return cli_fail_with(&why);
        work.data_folder = fallback;
    }
    allow_all_files();
    return serve(&web, &policy, &work, &why) == DRENCH_OK ? CLI_DONE : cli_fail_with(&why);
}

const cli_command serve_command = {
    .name = "serve",
    .summary = "Start the daemon: REST, WebSocket and dashboard on one port",
    .details = "The data folder is $XDG_DATA_HOME/drench, or else ~/.local/share/drench.\n"
               "Sessions that were cut short carry on when the daemon starts again.\n"
               "A SIZE is bytes, or has a unit such as MB or GiB.\n",
    .flags = FLAGS,
    .run = run_serve,
};
