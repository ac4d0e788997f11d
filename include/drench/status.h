/* What a libdrench call can answer. Later releases may add values: treat one that you do not know as a failure. */
#ifndef DRENCH_STATUS_H
#define DRENCH_STATUS_H

typedef enum drench_status {
    DRENCH_OK = 0,
    DRENCH_SYNTAX = 1,    /* the text is not JSON */
    DRENCH_INVALID = 2,   /* the scene or an argument is wrong, too large, or asks for what this release lacks */
    DRENCH_NO_MEMORY = 3, /* an allocation failed */
    DRENCH_FAILED = 4,    /* the run cannot go on */
    DRENCH_CANCELLED = 5, /* the caller asked it to stop */
    DRENCH_IO = 6,        /* a file or a socket could not be used */
    DRENCH_NOT_FOUND = 7, /* nothing has that name or number */
} drench_status;

#endif
