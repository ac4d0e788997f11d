/* Why a call failed, in words fit for a user. */
#ifndef BASE_FAULT_H
#define BASE_FAULT_H

#include <drench/status.h>

enum { FAULT_MESSAGE_SIZE = 512 };

typedef struct {
    drench_status status;
    char message[FAULT_MESSAGE_SIZE];
    int system_error; /* the errno behind it, or 0 */
} fault;

/* Fills *why and returns `status`, so that a function can end with `return fault_set(...)`. */
drench_status fault_set(fault *why, drench_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* DRENCH_NO_MEMORY, with the message "out of memory for `what`". */
drench_status fault_no_memory(fault *why, const char *what);

#endif
