/* A sine and a cosine that give the same bits on every machine. The C library's do not: it picks an implementation by
 * processor. */
#ifndef MATH_TRIG_H
#define MATH_TRIG_H

typedef struct {
    double sine, cosine;
} trig;

/* The error is at most 2e-16, and is 0 at multiples of 90°. */
trig trig_of_degrees(double degrees);

#endif
