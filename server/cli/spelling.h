/* The known word that a mistyped one was most likely meant to be. */
#ifndef CLI_SPELLING_H
#define CLI_SPELLING_H

#include <stddef.h>

/* Set `typed` and `length`, and zero the rest. */
typedef struct {
    const char *typed;
    size_t length;
    const char *nearest; /* NULL until a candidate is near enough */
    size_t distance;
} spelling;

void spelling_consider(spelling *guess, const char *candidate);

#endif
