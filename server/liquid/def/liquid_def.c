#include "liquid/def/liquid_def.h"

#include "math/point.h"

static const double EARTH_GRAVITY = 9.81; /* m/s² */

/* In a fall time. Below this, the boundary layer is under a tenth of a cell thick, and viscosity changes nothing that
 * the grid can hold. */
static const float LEAST_DIFFUSION = 0.01F;

float liquid_def_fall_time(double cell, const double gravity[3]) {
    return (float)sqrt(cell / fmax(point_length(gravity), EARTH_GRAVITY));
}

bool liquid_def_is_viscous(const liquid_def *def, double cell, const double gravity[3]) {
    return liquid_def_diffusion_number(def, cell, liquid_def_fall_time(cell, gravity)) > LEAST_DIFFUSION;
}

double liquid_def_capillary_step(const liquid_def *def, double cell) {
    double tension = def->surface_tension;
    return tension > 0 ? sqrt(def->density * cell * cell * cell / (2 * M_PI * tension)) : INFINITY;
}
