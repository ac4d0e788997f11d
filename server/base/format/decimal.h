/* Numbers as text that loses nothing. Call this in the C locale. */
#ifndef BASE_FORMAT_DECIMAL_H
#define BASE_FORMAT_DECIMAL_H

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[32];
} decimal;

/* With 15, 16 or 17 significant digits: the fewest that read back to the same value. Trailing zeros are dropped. */
static inline decimal decimal_of(double value) {
    decimal out;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, value);
        if (strtod(out.text, NULL) == value) break;
    }
    return out;
}

#endif
