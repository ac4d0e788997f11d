/* What a scene refers to by name: its things, and its files. */
#ifndef BASE_FORMAT_SCENE_NAMES_H
#define BASE_FORMAT_SCENE_NAMES_H

#include <stddef.h>

/* The name of a thing in a scene, in bytes: without its terminator, and with it. */
enum { NAME_MAX_LENGTH = 64, NAME_SIZE = NAME_MAX_LENGTH + 1 };

/* A file that a scene names, and that is kept with its recording. */
typedef struct {
    char *name; /* as the scene has it */
    char *bytes;
    size_t size;
} attachment;

#endif
