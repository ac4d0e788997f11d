/* Files built into the program. The build writes the table. */
#ifndef NET_ROUTES_EMBEDDED_H
#define NET_ROUTES_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path; /* "web/index.html", "scenes/tarp.json", "api/openapi.json" */
    const char *data; /* followed by a NUL that `size` does not count */
    size_t size;
} embedded_file;

/* Sorted by path, and ended by an entry whose path is NULL. */
extern const embedded_file embedded_files[];

#endif
