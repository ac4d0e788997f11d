#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>

drench_status fault_set(fault *why, drench_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    why->status = status;
    why->system_error = 0;
    return status;
}

drench_status fault_no_memory(fault *why, const char *what) {
    return fault_set(why, DRENCH_NO_MEMORY, "out of memory for %s", what);
}
