/* Wall time, for pacing, profiles and deadlines. No result may depend on it. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <pthread.h>
#include <time.h>

/* Seconds on CLOCK_MONOTONIC. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Makes a condition variable whose deadlines are times of clock_seconds. */
static inline void deadline_init_condition(pthread_cond_t *condition) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

/* Like any wait on a condition, it may end early. A far deadline would overflow time_t, so it waits an hour at most. */
static inline void deadline_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline) {
    double latest = clock_seconds() + 3600, wake = deadline < latest ? deadline : latest;
    time_t seconds = (time_t)wake;
    pthread_cond_timedwait(condition, lock, &(struct timespec){seconds, (long)(1e9 * (wake - (double)seconds))});
}

#endif
