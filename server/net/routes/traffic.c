#include "net/routes/traffic.h"

#include "base/list.h"
#include "net/routes/routes.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

static const double BOUNDS[] = {0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10}; /* s */

enum { BUCKETS = sizeof BOUNDS / sizeof *BOUNDS };

/* Its labels come from the route table and never from a client, so there are few. */
typedef struct {
    const route *matched;
    unsigned status;
    int64_t count;
} series;

struct traffic {
    pthread_mutex_t lock;
    LIST(series) answers;
    int64_t within[BUCKETS], count;
    double seconds;
};

traffic *traffic_create(void) {
    traffic *tally = calloc(1, sizeof *tally);
    if (tally) pthread_mutex_init(&tally->lock, NULL);
    return tally;
}

void traffic_destroy(traffic *tally) {
    if (!tally) return;
    pthread_mutex_destroy(&tally->lock);
    list_free(&tally->answers);
    free(tally);
}

/* NULL if memory ran out. */
static series *series_of(traffic *tally, const route *matched, unsigned status) {
    for (int i = 0; i < tally->answers.count; i++)
        if (tally->answers.at[i].matched == matched && tally->answers.at[i].status == status)
            return &tally->answers.at[i];
    if (!list_push(&tally->answers, ((series){.matched = matched, .status = status}))) return NULL;
    return &tally->answers.at[tally->answers.count - 1];
}

void traffic_count(traffic *tally, const route *matched, unsigned status, double seconds) {
    pthread_mutex_lock(&tally->lock);
    series *alike = series_of(tally, matched, status);
    if (alike) alike->count++;
    for (int i = 0; i < BUCKETS; i++) tally->within[i] += seconds <= BOUNDS[i];
    tally->count++;
    tally->seconds += seconds;
    pthread_mutex_unlock(&tally->lock);
}

void traffic_write(traffic *tally, FILE *out) {
    pthread_mutex_lock(&tally->lock);
    (void)fputs("# HELP drench_requests_total HTTP requests answered.\n# TYPE drench_requests_total counter\n", out);
    for (int i = 0; i < tally->answers.count; i++) {
        const series *one = &tally->answers.at[i];
        (void)fprintf(out, "drench_requests_total{method=\"%s\",route=\"%s\",code=\"%u\"} %" PRId64 "\n",
                      one->matched ? one->matched->method : "other", one->matched ? one->matched->pattern : "other",
                      one->status, one->count);
    }
    (void)fputs("# HELP drench_request_duration_seconds Time from a whole request to the start of its answer.\n"
                "# TYPE drench_request_duration_seconds histogram\n",
                out);
    for (int i = 0; i < BUCKETS; i++)
        (void)fprintf(out, "drench_request_duration_seconds_bucket{le=\"%g\"} %" PRId64 "\n", BOUNDS[i],
                      tally->within[i]);
    (void)fprintf(out,
                  "drench_request_duration_seconds_bucket{le=\"+Inf\"} %" PRId64 "\n"
                  "drench_request_duration_seconds_sum %.6f\ndrench_request_duration_seconds_count %" PRId64 "\n",
                  tally->count, tally->seconds, tally->count);
    pthread_mutex_unlock(&tally->lock);
}
