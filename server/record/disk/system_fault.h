/* Faults that the operating system reports. */
#ifndef RECORD_DISK_SYSTEM_FAULT_H
#define RECORD_DISK_SYSTEM_FAULT_H

#include "base/fault.h"

#include <stdbool.h>

/* DRENCH_IO, with the message "TEXT: CAUSE", where `cause` is an errno. */
drench_status system_fault(fault *why, int cause, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Whether the disk, or the user's quota on it, had no room. */
bool system_fault_is_full_disk(const fault *why);

#endif
