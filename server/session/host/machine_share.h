/* The memory limit of runs outside a daemon. They share all the memory that the process may use. A run that outgrows it
 * fails with that cause; otherwise the kernel would kill the whole process with no message. */
#ifndef SESSION_HOST_MACHINE_SHARE_H
#define SESSION_HOST_MACHINE_SHARE_H

#include "base/fault.h"

typedef struct {
    double bytes, limit_bytes;
} machine_share;

/* Of nothing yet. */
machine_share machine_share_begin(void);

/* A world's `reserve`, whose context is a share. */
drench_status machine_share_reserve(void *context, double total_bytes, fault *why);

/* Once its world has been destroyed. */
void machine_share_end(machine_share *share);

#endif
