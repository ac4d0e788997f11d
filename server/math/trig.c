#include "math/trig.h"

#include <math.h>

/* Taylor's series, which within 45 degrees reaches double precision by the 19th power. */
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
    for (int turns = (int)(quarters - 4 * floor(quarters / 4)); turns > 0; turns--)
        angle = (trig){angle.cosine, -angle.sine};
    return angle;
}
