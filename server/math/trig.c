/* The angle is reduced to x, within 45° of a multiple of 90°. That subtraction is exact, which it would not be in
 * radians. Then Taylor's series are summed in Horner's form:
 *
 *     sin x = x (1 − x² / (2·3) (1 − x² / (4·5) (1 − ...)))
 *     cos x =    1 − x² / (1·2) (1 − x² / (3·4) (1 − ...))
 *
 * They go up to x¹⁹ and x¹⁸. The first term that is left out is under (π/4)²⁰ / 20! = 4e-21, far below the rounding of
 * a double. */
#include "math/trig.h"

#include <math.h>

static trig near_zero(double radians) {
    double square = radians * radians, sine = 1, cosine = 1;
    for (int power = 18; power > 0; power -= 2) {
        sine = 1 - sine * square / (power * (power + 1));
        cosine = 1 - cosine * square / (power * (power - 1));
    }
    return (trig){radians * sine, cosine};
}

trig trig_of_degrees(double degrees) {
    double quarters = floor(degrees / 90 + 0.5);
    trig angle = near_zero((degrees - 90 * quarters) * (M_PI / 180));
    /* sin(x + 90°) = cos x, and cos(x + 90°) = −sin x. */
    for (int turns = (int)(quarters - 4 * floor(quarters / 4)); turns > 0; turns--)
        angle = (trig){angle.cosine, -angle.sine};
    return angle;
}
