/* Ctrl-C and SIGTERM as a request to stop. */
#ifndef CLI_TERMINAL_STOP_H
#define CLI_TERMINAL_STOP_H

#include <stdatomic.h>

/* From now on either signal sets the flag that this returns. A second Ctrl-C ends the process at once. */
const atomic_bool *stop_on_signals(void);

#endif
