#include "record/disk/system_fault.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

drench_status system_fault(fault *why, int cause, const char *format, ...) {
    char text[FAULT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fault_set(why, DRENCH_IO, "%s: %s", text, cause == ENOSPC ? "the disk is full" : strerror(cause));
    why->system_error = cause;
    return DRENCH_IO;
}

bool system_fault_is_full_disk(const fault *why) { return why->system_error == ENOSPC || why->system_error == EDQUOT; }
