#include "net/http/connections.h"

#include "base/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

struct connection_slot {
    connections *all;
    int socket;
    bool is_surplus;
    double deadline, stopped_at; /* by clock_seconds; `stopped_at` is 0 while the clock runs */
    LIST_ENTRY(connection_slot) link;
};

struct connections {
    int most, timeout_seconds;
    pthread_t thread;
    pthread_mutex_t lock; /* over what follows, and the slots' clocks */
    pthread_cond_t stop;
    bool stopping;
    int count;
    LIST_HEAD(, connection_slot) slots;
};

/* The library sees the end of the stream, and closes the connection as it would any other. */
static void cut_off_the_late(connections *all) {
    double now = clock_seconds();
    for (connection_slot *slot = LIST_FIRST(&all->slots); slot; slot = LIST_NEXT(slot, link))
        if (slot->stopped_at == 0 && now > slot->deadline) shutdown(slot->socket, SHUT_RDWR);
}

static void *keep_watch(void *context) {
    connections *all = context;
    pthread_mutex_lock(&all->lock);
    while (!all->stopping) {
        cut_off_the_late(all);
        deadline_wait(&all->stop, &all->lock, clock_seconds() + 1);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static void free_connections(connections *all) {
    pthread_cond_destroy(&all->stop);
    pthread_mutex_destroy(&all->lock);
    free(all);
}

drench_status connections_start(int most, int timeout_seconds, connections **out, fault *why) {
    *out = NULL;
    connections *all = malloc(sizeof *all);
    if (!all) return fault_no_memory(why, "the connections");
    *all = (connections){.most = most, .timeout_seconds = timeout_seconds};
    pthread_mutex_init(&all->lock, NULL);
    deadline_init_condition(&all->stop);
    if (pthread_create(&all->thread, NULL, keep_watch, all) != 0) {
        free_connections(all);
        return fault_no_memory(why, "the thread that watches connections");
    }
    *out = all;
    return DRENCH_OK;
}

void connections_destroy(connections *all) {
    if (!all) return;
    pthread_mutex_lock(&all->lock);
    all->stopping = true;
    pthread_cond_signal(&all->stop);
    pthread_mutex_unlock(&all->lock);
    pthread_join(all->thread, NULL);
    free_connections(all);
}

int connections_count(connections *all) {
    pthread_mutex_lock(&all->lock);
    int count = all->count;
    pthread_mutex_unlock(&all->lock);
    return count;
}

connection_slot *connection_open(connections *all, int socket) {
    connection_slot *slot = malloc(sizeof *slot);
    if (!slot) return NULL;
    *slot = (connection_slot){.all = all, .socket = socket, .deadline = clock_seconds() + all->timeout_seconds};
    pthread_mutex_lock(&all->lock);
    slot->is_surplus = all->count++ >= all->most;
    LIST_INSERT_HEAD(&all->slots, slot, link);
    pthread_mutex_unlock(&all->lock);
    return slot;
}

void connection_close(connection_slot *slot) {
    if (!slot) return;
    pthread_mutex_lock(&slot->all->lock);
    slot->all->count--;
    LIST_REMOVE(slot, link);
    pthread_mutex_unlock(&slot->all->lock);
    free(slot);
}

bool connection_is_surplus(const connection_slot *slot) { return slot->is_surplus; }

void connection_restart_clock(connection_slot *slot) {
    pthread_mutex_lock(&slot->all->lock);
    slot->deadline = clock_seconds() + slot->all->timeout_seconds;
    slot->stopped_at = 0;
    pthread_mutex_unlock(&slot->all->lock);
}

void connection_stop_clock(connection_slot *slot) {
    pthread_mutex_lock(&slot->all->lock);
    slot->stopped_at = clock_seconds();
    pthread_mutex_unlock(&slot->all->lock);
}

void connection_credit(connection_slot *slot, size_t bytes) {
    pthread_mutex_lock(&slot->all->lock);
    slot->deadline += (double)bytes / CONNECTIONS_LEAST_RATE;
    if (slot->stopped_at != 0) slot->deadline += clock_seconds() - slot->stopped_at;
    slot->stopped_at = 0;
    pthread_mutex_unlock(&slot->all->lock);
}
