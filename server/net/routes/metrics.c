/* /metrics, in Prometheus's text format. docs/monitoring.md lists the families. */
#include "net/http/connections.h"
#include "net/routes/routes.h"
#include "net/routes/traffic.h"
#include "net/stream/hub.h"

#include <drench/version.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void begin_family(FILE *out, const char *name, const char *help) {
    const char *type = strstr(name, "_total") ? "counter" : "gauge";
    (void)fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_value(FILE *out, const char *name, const char *help, double value) {
    begin_family(out, name, help);
    (void)fprintf(out, "%s %.16g\n", name, value);
}

static void write_sessions(FILE *out, const registry_usage *usage) {
    begin_family(out, "drench_sessions", "Sessions, by state.");
    for (int state = 0; state < SESSION_DELETED; state++)
        (void)fprintf(out, "drench_sessions{state=\"%s\"} %d\n", SESSION_STATES[state], usage->sessions[state]);
    write_value(out, "drench_frames_total", "Frames simulated.", (double)usage->frames);
    begin_family(out, "drench_stage_seconds_total", "Wall time spent simulating, by stage of the step.");
    for (int stage = 0; stage < WORLD_STAGES; stage++)
        (void)fprintf(out, "drench_stage_seconds_total{stage=\"%s\"} %.6f\n", world_stage_name(stage),
                      usage->stage_seconds[stage]);
    write_value(out, "drench_memory_reserved_bytes", "Memory that sessions hold of the budget.", usage->memory_bytes);
    write_value(out, "drench_memory_limit_bytes", "The memory budget.", usage->max_memory_bytes);
    write_value(out, "drench_disk_used_bytes", "Size of the recordings and assets.", usage->disk_bytes);
    write_value(out, "drench_disk_limit_bytes", "The most that they may take.", usage->max_disk_bytes);
}

/* 0 where /proc is not mounted. */
static double resident_bytes(void) {
    char line[128] = "", *after_total = NULL;
    FILE *pages = fopen("/proc/self/statm", "re");
    if (!pages) return 0;
    if (!fgets(line, sizeof line, pages)) *line = '\0';
    (void)fclose(pages);
    (void)strtod(line, &after_total);
    return strtod(after_total, NULL) * (double)sysconf(_SC_PAGESIZE);
}

static void write_process(FILE *out) {
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    write_value(out, "process_cpu_seconds_total", "User and system time.",
                (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                    (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6);
    write_value(out, "process_resident_memory_bytes", "Memory in use.", resident_bytes());
    begin_family(out, "drench_build_info", "The release.");
    (void)fputs("drench_build_info{version=\"" DRENCH_VERSION "\"} 1\n", out);
}

static drench_status print_metrics(const void *context, FILE *out, fault *why) {
    (void)why;
    const http_request *request = context;
    const registry_usage usage = registry_usage_of(request->sessions);
    const hub_usage streaming = hub_usage_of(request->streams);
    write_sessions(out, &usage);
    write_value(out, "drench_viewers", "Open streams.", streaming.viewers);
    write_value(out, "drench_stream_sent_bytes_total", "Frames and events sent to viewers.",
                (double)streaming.sent_bytes);
    write_value(out, "drench_connections", "Open connections, streams aside.", connections_count(request->clients));
    traffic_write(request->tally, out);
    write_process(out);
    return DRENCH_OK;
}

http_reply metrics_report(const http_request *request) {
    return http_print("text/plain; version=0.0.4; charset=utf-8", "the metrics", print_metrics, request);
}
