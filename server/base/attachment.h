/* A file that a scene names, and that is kept with its recording. */
#ifndef BASE_ATTACHMENT_H
#define BASE_ATTACHMENT_H

#include <stddef.h>

typedef struct {
    char *name; /* as the scene has it */
    char *bytes;
    size_t size;
} attachment;

#endif
