/* The C library picks its sine by processor, and the last bits differ. These are the same everywhere. */
#ifndef MATH_TRIG_H
#define MATH_TRIG_H

typedef struct {
    double sine, cosine;
} trig;

/* Good to 2e-16, and exact at multiples of 90. */
trig trig_of_degrees(double degrees);

#endif
